//! Contacts, bond order and voidage of lattices.

use std::f64::consts::{PI, SQRT_2};

use super::*;

#[test]
fn crystals_have_their_contacts_and_bond_order() {
    let cubic = measured(layout("sphere:1", "box:8x8x20", lattice(8, 3, 1.0)));
    assert_eq!(cubic.contacts_per_body, Some(6.0 * 7.0 / 8.0));
    assert_eq!(cubic.contacts.in_window, Some(6.0));
    assert_eq!(cubic.contacts.touching_container, Some(1.0 - (6.0 * 6.0 * 7.0) / 512.0));
    assert_near(cubic.window.mean_spacing, 1.0, 1e-9);

    let side = 8.0 / SQRT_2;
    let even = lattice(8, 3, 1.0).filter(|p| (p.iter().sum::<f64>() - 1.5) % 2.0 == 0.0);
    let container = format!("box:{side}x{side}x{side}");
    let fcc = periodic(layout("sphere:1", &container, even.map(|p| p.map(|x| x / SQRT_2))));
    assert_eq!(fcc.contacts_per_body, Some(12.0));
    assert_near(fcc.bulk_density, PI / 18f64.sqrt(), 1e-9);
    assert_near(fcc.order, 13.0 / 16.0 / SQRT_2, 1e-9);
    assert_near(fcc.bond_order.local, 13.0 / 16.0 / SQRT_2, 1e-9);

    let sheared = lattice(20, 2, 1.0).map(|[x, y, _]| [x + y / 2.0, y * 0.75f64.sqrt(), 0.0]);
    let hexagonal = measured(layout("disc:1", "", sheared));
    assert_eq!(hexagonal.contacts.in_window, Some(6.0));
    assert_near(hexagonal.order, 1.0, 1e-9);
}

#[test]
fn contacts_of_mixed_sizes_match_a_search_of_all_pairs() {
    let mut discs = layout("disc:2", "", strewn(1, 0.0, 40.0).take(600));
    let mut random = Random::new(2);
    discs.placements.iter_mut().for_each(|own| own.scale = 0.05 / random.between(0.01, 1.0));
    let touch = |a: &Placement, b: &Placement| {
        let apart = (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
        apart - a.scale - b.scale <= 0.5 * 2.0 * a.scale.min(b.scale)
    };
    let all = &discs.placements;
    let pairs = all.iter().flat_map(|a| all.iter().filter(move |b| a != *b && touch(a, b))).count();
    let report = measured_with(&[discs], |options| options.contact_gap = 0.5);
    assert_eq!(report.contacts_per_body, Some(pairs as f64 / 600.0));
}

#[test]
fn voidage_follows_the_sections_of_the_bodies() {
    let voidage = measured(layout("sphere:1", "box:6x6x20", lattice(6, 3, 1.0))).voidage;
    let section = |at: f64| 1.0 - PI * (0.25 - (at.fract() - 0.5).powi(2));
    assert_eq!(voidage.height.at.len(), 120);
    for (&at, &found) in voidage.height.at.iter().zip(&voidage.height.voidage) {
        assert_near(found, section(at), 0.03);
    }

    // A column of rings on a tube's axis.
    let column = (0..9).map(|i| [0.0, 0.0, 1.0 + 2.0 * f64::from(i)]);
    let voidage = measured(layout("ring:2x2x1", "cylinder:5x30", column)).voidage;
    for (profile, solid) in [(voidage.radius, 0.5..1.0), (voidage.wall, 1.5..2.0)] {
        assert_eq!(profile.at.len(), 25);
        for (at, found) in profile.at.iter().zip(profile.voidage) {
            assert_eq!(found, f64::from(!solid.contains(at)), "{at}");
        }
    }
}
