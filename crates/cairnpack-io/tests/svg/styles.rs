//! CSS, clips, and the true size of a page.

use std::f64::consts::PI;

use cairnpack_core::drawing::Role;
use cairnpack_io::Reading;

use crate::{SPACES, area, assert_near, extent, page, paths, read, read_bytes};

const PLATE: &str = "<rect width='30' height='20'/>";

#[test]
fn styles_follow_the_rules_of_css() {
    for (rules, style, shows) in [
        (".h{font:12px/1.2 Arial;display:none}", "", false),
        ("/* .x { */ .h { /* a; b */ display /**/ : none /* c */ }", "", false),
        ("", "/* fill:red; */display:none/* ; */", false),
        ("", "content:\"a;display:none;\"", true),
        (".h{display:none;display:sparkle}", "", false),
        (".h{display:none}", "display:12px", false),
        (".h{fill:none;fill:shimmer(3)}", "", false),
        ("@font-face{src:url(a;b)} .bad{{}} .h{opacity:0%}", "", false),
        ("@media screen{.h{display:none}}", "", false),
        ("@media print{.h{display:none}}", "", true),
        ("a:hover, circle:not(.on):nth-of-type(1){visibility:hidden}", "", false),
        ("rect ~ [class^=h]{fill:rgb(0 0 0 / 0)}", "", false),
        (":root{--paint:none} .h{fill:var(--paint, red)}", "", false),
        (".h{fill:var(--missing, none)}", "", false),
        ("svg{fill:none} rect{fill:black} .h{fill:initial}", "", true),
        (".h{display:none ! IMPORTANT}", "display:inline", false),
    ] {
        let file = read(&format!(
            "<style>{rules}</style>{PLATE}<circle class='h' cx='99' r='9' style='{style}'/>"
        ));
        assert_eq!(file.parts.len(), 1 + usize::from(shows), "{rules} {style}");
    }
}

#[test]
fn a_hole_has_its_outline_s_colour_however_that_is_written() {
    for (paint, is_hole) in [
        ("stroke:red;stroke:color(display-p3 1 0 0)", true),
        ("stroke:red;stroke:unheard-of(1 2)", true),
        ("stroke:hsl(0deg 100% 50%)", true),
        ("stroke:#FE0000", true),
        ("stroke:blue", false),
        ("stroke:red;stroke-dasharray:2 1", false),
        ("fill:blue", false),
        ("stroke:red;fill:gray", false),
        ("stroke:red;fill:white", true),
    ] {
        let file = read(&format!(
            "<g fill='none'><rect width='100' height='50' stroke='red'/><circle cx='30' cy='25' r='10' style='{paint}'/></g>"
        ));
        assert_near(area(&file), if is_hole { 5000.0 - 100.0 * PI } else { 5000.0 }, paint);
    }
    for (fill, is_hole) in [("white", true), ("black", false), ("red", false)] {
        let file = read(&format!("{PLATE}<circle cx='9' cy='9' r='5' fill='{fill}'/>"));
        assert_eq!(paths(&file.parts[0].shape, Role::Hole).count(), usize::from(is_hole), "{fill}");
    }
}

#[test]
fn lengths_in_em_follow_the_font() {
    for (style, width, expected) in [
        ("", "2em", 32.0),
        ("font-size:10px", "2em", 20.0),
        ("font:italic bold 12px/30px Georgia, serif", "2em", 24.0),
        ("font-size:50%", "2em", 16.0),
        ("font-size:9pt;font-size:huge", "2em", 24.0),
        ("font-size:10px", "2rem", 32.0),
    ] {
        assert_near(
            area(&read(&format!("<g style='{style}'><rect width='{width}' height='1'/></g>"))),
            expected,
            style,
        );
    }
    assert_near(
        area(&read("<rect width='5' height='1' style='width:7px'/>")),
        7.0,
        "a width as a style",
    );
}

#[test]
fn clips_masks_and_inner_viewports_hide_figures() {
    let pair = format!("{PLATE}<circle cx='99' cy='20' r='9'/>");
    let window = |width| format!("<rect width='{width}' height='50' fill='white'/>");
    for (width, parts) in [(50, Some(1)), (150, Some(2)), (99, None)] {
        let window = window(width);
        let share = f64::from(width) / 108.0;
        for content in [
            format!("<clipPath id='c'>{window}</clipPath><g clip-path='url(#c)'>{pair}</g>"),
            format!(
                "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='{share}' height='1' fill='none'/></clipPath><g clip-path='url(#c)'>{pair}</g>"
            ),
            format!(
                "<mask id='m'><rect width='200' height='99'/>{window}</mask><g mask='url(#m)'>{pair}</g>"
            ),
            format!("<svg x='5' width='{width}' height='50'>{pair}</svg>"),
        ] {
            match read_bytes(page(&content)) {
                Ok(file) => assert_eq!(Some(file.parts.len()), parts, "{content}"),
                Err(error) => {
                    assert!(parts.is_none() && error.cause().contains("clip"), "{content}: {error}")
                }
            }
        }
    }
    assert_eq!(read(&format!("<svg width='50' overflow='visible'>{pair}</svg>")).parts.len(), 2);
    let endless = "<clipPath id='c'><circle r='1' clip-path='url(#c)'/></clipPath><circle r='1' clip-path='url(#c)'/>";
    assert!(read_bytes(page(endless)).is_err());
}

#[test]
fn a_page_s_background_is_no_part() {
    let part = "<g fill='none' stroke='red'><rect x='9' y='9' width='60' height='40'/><circle cx='20' cy='20' r='5'/></g>";
    for background in
        ["width='200' height='100' fill='silver'", "width='150' height='80' fill='white'"]
    {
        assert_near(
            area(&read(&format!("<rect {background}/>{part}"))),
            2400.0 - 25.0 * PI,
            background,
        );
    }
}

#[test]
fn pixels_are_those_of_the_program_that_a_file_names() {
    let illustrator = "<!-- Generator: Adobe Illustrator 24.0.0, SVG Export Plug-In -->";
    for (comment, root, told, millimetres) in [
        ("", "viewBox='0 0 900 900'", None, 25.4 / 96.0),
        (illustrator, "viewBox='0 0 900 900'", None, 25.4 / 72.0),
        (illustrator, "width='900px' height='900px' viewBox='0 0 900 900'", None, 25.4 / 72.0),
        (illustrator, "width='90mm' height='90mm' viewBox='0 0 900 900'", None, 0.1),
        (illustrator, "inkscape:version='1.3'", None, 25.4 / 96.0),
        ("", "id='Layer_1' data-name='Layer 1'", None, 25.4 / 72.0),
        ("", "width='210mm' height='297mm' inkscape:version='0.48.5 r10040'", None, 25.4 / 90.0),
        ("", "width='900' viewBox='0 0 900 900' inkscape:version='0.91 r13725'", None, 25.4 / 90.0),
        ("", "width='90mm' viewBox='0 0 900 900' inkscape:version='0.91'", None, 0.1),
        ("", "width='100%' viewBox='0 0 1182 591'", Some("300dpi"), 25.4 / 300.0),
        (illustrator, "width='90mm' viewBox='0 0 900 900'", Some("in"), 25.4),
        ("", "width='90mm' viewBox='0 0 900 900'", Some("72 DPI"), 25.4 / 72.0),
    ] {
        let file = tempfile::NamedTempFile::with_suffix(".svg").unwrap();
        std::fs::write(&file, format!("{comment}<svg {SPACES} {root}>{PLATE}</svg>")).unwrap();
        let reading = Reading::new(Vec::new(), told.map(|own| own.parse().unwrap()), None, None);
        let [left, _, right, _] =
            extent(&cairnpack_io::read_parts_with(file.path(), &reading).unwrap());
        assert_near(right - left, 30.0 * millimetres, root);
    }
}
