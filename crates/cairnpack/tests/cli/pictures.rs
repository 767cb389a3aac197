//! Pictures of layouts.

use cairnpack::{Layout, Result};

use crate::Folder;

const LAYOUT: &str = include_str!("../../../cairnpack-io/tests/files/layout.json");

fn parsed(text: &str) -> Result<Layout> {
    cairnpack_io::parse_layout(text)
}

fn exported(layout: &Layout, name: &str) -> Vec<u8> {
    let folder = Folder::new();
    cairnpack::export_picture(layout, folder.0.path().join(name)).unwrap();
    folder.read(name)
}

#[test]
fn an_svg_picture_is_at_true_size_with_y_up_and_keeps_names_as_text() {
    let svg = String::from_utf8(exported(&parsed(LAYOUT).unwrap(), "out.svg")).unwrap();
    assert!(svg.contains(r#"width="104mm" height="54mm" viewBox="0 0 104 54""#), "{svg}");
    assert!(
        svg.contains(r#"d="M42 42L12 42L42 22Z""#) && svg.contains(r#"cx="82" cy="22" r="10""#),
        "{svg}"
    );
    assert!(svg.contains("<title>&lt;script&gt;&amp;</title>") && !svg.contains("<script"));
}

/// The colour at a share of a PNG's width and height.
fn colour_at(bytes: Vec<u8>) -> impl Fn(f64, f64) -> [u8; 3] {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    move |x, y| {
        let [x, y] =
            [x * f64::from(frame.width), y * f64::from(frame.height)].map(|at| at as usize);
        pixels.as_chunks().0[y * frame.width as usize + x]
    }
}

fn is_coloured(rgb: [u8; 3]) -> bool {
    rgb[0].abs_diff(rgb[2]) > 30
}

#[test]
fn a_flat_picture_has_its_bodies_where_the_layout_does() {
    let colour = colour_at(exported(&parsed(LAYOUT).unwrap(), "out.png"));
    assert!(
        is_coloured(colour(82.0 / 104.0, 22.0 / 54.0))
            && is_coloured(colour(38.0 / 104.0, 38.0 / 54.0))
    );
    assert!(!is_coloured(colour(0.5, 0.2)));
}

#[test]
fn a_solid_is_shaded_inside_its_container_even_when_mirrored() {
    for mirror in [false, true] {
        let text = format!(
            r#"{{"format": "cairnpack-layout", "version": 1, "dimension": 3,
            "container": {{"type": "box", "size": [2, 2, 2]}}, "shapes": [{{"type": "ball", "radius": 0.9}}],
            "placements": [{{"shape": 0, "position": [1, 1, 1], "mirror": {mirror}}}]}}"#
        );
        let colour = colour_at(exported(&parsed(&text).unwrap(), "out.png"));
        let (lit, shaded, wall) = (colour(0.45, 0.33), colour(0.55, 0.72), colour(0.1, 0.5));
        assert!(
            is_coloured(lit) && is_coloured(shaded) && lit[0] > shaded[0] + 40,
            "{lit:?} {shaded:?}"
        );
        assert!(!is_coloured(wall) && wall != colour(0.01, 0.01), "{wall:?}");
    }
}
