use cairnpack_core::random::Random;
use cairnpack_geom::mesh::area_vector;
use cairnpack_geom::solids;
use glam::DVec2;

use super::*;

fn covers(found: &Decomposition, point: DVec3) -> bool {
    let behind = |face: [DVec3; 3]| (point - face[0]).dot(area_vector(face).normalize()) < 2e-4;
    found.hulls.iter().any(|hull| hull.faces().all(behind))
}

fn scaled(mut mesh: Mesh, factor: f64) -> Mesh {
    mesh.vertices.iter_mut().for_each(|p| *p *= factor);
    mesh
}

#[test]
fn an_l_falls_into_two_exact_pieces() {
    let mesh = scaled(solids::polycube(&[[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 1]]), 1.0 / 3.0);
    let found = decompose(&mesh, 0.02, 1e-4);
    assert_eq!(found.hulls.len(), 2);
    assert!(found.error < 1e-6);
    assert!((union_volume(&found.hulls) / mesh.volume() - 1.0).abs() < 1e-6);
}

#[test]
fn the_bore_of_a_slanting_tube_stays_open() {
    let profile = [[0.15, -0.5], [0.18, -0.5], [0.18, 0.5], [0.15, 0.5]].map(DVec2::from);
    let mut tube = solids::revolve(&profile, 48);
    let slant = Random::new(4).rotation();
    tube.vertices.iter_mut().for_each(|p| *p = slant * *p);
    let found = decompose(&tube, 0.012, 1e-4);
    assert!(found.error < 0.03, "error {} with {} pieces", found.error, found.hulls.len());
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let across = DVec2::from_angle(7.0 * random.unit()) * (0.15 - 1.3 * found.error.max(0.012));
        assert!(!covers(&found, slant * across.extend(random.between(-0.5, 0.5))));
    }
}

#[test]
fn the_pieces_enclose_every_cell_of_random_polycubes() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let cells: Vec<[i32; 3]> =
            (0..27).map(|i| [i % 3, i / 3 % 3, i / 9]).filter(|_| random.unit() < 0.7).collect();
        let found = decompose(&scaled(solids::polycube(&cells), 1.0 / 3.0), 0.02, 1e-4);
        for cell in &cells {
            for _ in 0..30 {
                let point = DVec3::from(cell.map(|x| f64::from(x) + random.unit())) / 3.0;
                assert!(covers(&found, point), "seed {seed}: {point} is left out");
            }
        }
    }
}
