//! Sheets to cut from, read back.

use cairnpack_core::drawing::Role;
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Placement, Provenance, Rotation, Shape, Unit, transform};
use cairnpack_io::{export, read_parts};
use glam::{DVec2, Vec3Swizzles};

use crate::{area, assert_near, extent, in_checkout, paths, read, read_bytes};

fn on_sheet(shape: Shape, placement: Placement) -> Layout {
    let mut layout = Layout::new(2, Some(Geometry::Box { size: vec![600.0, 400.0] }), vec![shape]);
    (layout.units, layout.placements) = (Some(Unit::Millimetre), vec![placement]);
    layout
}

fn written(layout: &Layout) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read_to_string(&export(layout, folder.path().join("cut.svg")).unwrap()[0]).unwrap()
}

#[test]
fn a_part_comes_back_in_its_place_however_it_is_turned() {
    let lid = read_parts(&in_checkout("examples/lid.svg")).unwrap().parts.remove(0).shape;
    let odd = "<path d='M0 0Q20-20 40 0A30 12 50 1 1 9 30z M25 10a4 2 20 1 0 0 .01z' fill-rule='evenodd'/>";
    let mut random = Random::new(1);
    for shape in [lid, read(odd).parts.remove(0).shape] {
        for mirror in [false, true, false, true] {
            let turn = Rotation::Angle(random.between(-4.0, 4.0));
            let mut placement =
                Placement::new(0, [300.0, random.between(150.0, 250.0)], Some(turn));
            placement.mirror = mirror;
            let to_world = transform::to_world(&placement);
            let back = read_bytes(written(&on_sheet(shape.clone(), placement))).unwrap();
            assert_near(area(&back), shape.area(), "the area");
            let [part] = &back.parts[..] else { panic!("{} parts", back.parts.len()) };
            for role in [Role::Outline, Role::Hole, Role::Engraving] {
                let pens = |shape| paths(shape, role).map(|path| path.strokes[0].pen.layer.clone());
                assert!(pens(&shape).eq(pens(&part.shape)));
            }
            let outline = paths(&shape, Role::Outline).flat_map(|path| path.flattened(1e-5));
            let placed = outline.map(|p| to_world.transform_point3(p.extend(0.0)).xy());
            let low = placed.fold(DVec2::MAX, DVec2::min);
            assert_near(low.distance(DVec2::from_slice(&extent(&back))), 0.0, "the corner");
        }
    }
}

#[test]
fn curves_and_colours_are_the_originals_and_the_outline_is_cut_last() {
    let lid = read_parts(&in_checkout("examples/lid.svg")).unwrap().parts.remove(0).shape;
    let svg = written(&on_sheet(lid, Placement::new(0, [100.0, 100.0], None)));
    let count = |text: &str| svg.matches(text).count();
    assert_eq!((count("<circle"), count("\"#ff0000\""), count("\"#0000ff\"")), (1, 5, 2), "{svg}");
    assert_eq!(count("fill=\"none\""), 7);
    assert!(svg.find("ENGRAVE").unwrap() < svg.find("CUT").unwrap() && svg.len() < 3000, "{svg}");
    let last = svg.lines().rfind(|line| line.starts_with("<path")).unwrap();
    assert_eq!(last.matches('C').count(), 2, "{last}");
}

#[test]
fn every_unit_gives_the_true_size_and_the_page_is_the_remnant() {
    for unit in [Unit::Micrometre, Unit::Centimetre, Unit::Metre, Unit::Inch, Unit::Foot] {
        let plate = Shape::new("", Geometry::Box { size: vec![2.0, 1.0] });
        let mut layout = on_sheet(plate, Placement::new(0, [12.0, -4.0], None));
        let outline = vec![[10.0, -5.0], [20.0, -5.0], [10.0, 5.0]];
        (layout.units, layout.container) =
            (Some(unit), Some(Geometry::Polygon { outline, holes: vec![] }));
        let found = extent(&read_bytes(written(&layout)).unwrap());
        for (found, expected) in found.into_iter().zip([1.0, 0.5, 3.0, 1.5]) {
            assert_near(found / unit.in_units_of(Unit::Millimetre), expected, &unit.to_string());
        }
    }
}

#[test]
fn names_stay_text() {
    let content = "<g data-name='\"&gt;&lt;b a=\"&amp;'><circle r='5'/></g>";
    let mut shape = read(content).parts.remove(0).shape;
    shape.name = "</title><script>".into();
    let svg = written(&on_sheet(shape, Placement::new(0, [50.0, 50.0], None)));
    assert!(!svg.contains("<script") && !svg.contains("<b "), "{svg}");
    let back = read_bytes(svg).unwrap();
    let outline = paths(&back.parts[0].shape, Role::Outline).next().unwrap();
    assert_eq!(outline.strokes[0].pen.layer, "\"><b a=\"&");
}

#[test]
fn a_pile_is_drawn_and_not_cut() {
    let disc = Shape::new("", Geometry::Ball { radius: 5.0 });
    let mut layout = on_sheet(disc, Placement::new(0, [5.0, 5.0], None));
    assert!(!cairnpack_io::is_picture(&layout, "pile.svg".as_ref()));
    layout.provenance = Some(Provenance::new("pour", 1, serde_json::Value::Null));
    assert!(cairnpack_io::is_picture(&layout, "pile.svg".as_ref()));
}

#[test]
fn a_part_in_a_hole_is_cut_before_the_part_around_it() {
    let ring = read("<circle r='50'/><circle r='48' fill='white'/>").parts.remove(0).shape;
    let mut layout = on_sheet(ring, Placement::new(0, [60.0, 0.0], None));
    layout.shapes.push(Shape::new("disc", Geometry::Ball { radius: 40.0 }));
    layout.placements.push(Placement::new(1, [60.0, 100.0], None));
    let svg = written(&layout);
    let radii: Vec<&str> = svg.split(" r=\"").skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(radii, ["40", "48", "50"]);
}
