//! What shows, in which colour and on which layer.

use cairnpack_core::drawing::Role;

use crate::{area, assert_near, paths, read};

const PLATE: &str = "<rect width='30' height='20'/>";

#[test]
fn what_is_hidden_is_no_part() {
    let disc = "<circle cx='100' r='9'/>";
    let group = |attributes: &str| format!("<g {attributes}>{disc}</g>");
    let sheet = |rules: &str, attributes| format!("<style>{rules}</style>{}", group(attributes));
    for (content, parts) in [
        (group("display='none'"), 1),
        (group("style='font:12px/14px serif; DISPLAY: none'"), 1),
        (group("visibility='hidden'"), 1),
        (group("opacity='0'"), 1),
        (group("fill='none'"), 1),
        (group("transform='scale(0)'"), 1),
        (format!("<defs>{disc}</defs><clipPath>{disc}</clipPath><symbol>{disc}</symbol>"), 1),
        (sheet("<![CDATA[ .a, .off { display: none } ]]>", "class='x off' display='inline'"), 1),
        (sheet("#top > circle { visibility: hidden }", "id='top'"), 1),
        (sheet("g { display: none !important }", "style='display:inline'"), 1),
        (sheet("#on { display: inline } .off { display: none }", "id='on' class='off'"), 2),
        (sheet(".off { display: none }", "class='off' style='display:inline'"), 2),
        ("<g visibility='hidden'><circle cx='100' r='9' visibility='visible'/></g>".into(), 2),
        (group("fill='none' stroke='red' stroke-width='0'"), 2),
    ] {
        assert_eq!(read(&format!("{PLATE}{content}")).parts.len(), parts, "{content}");
    }
}

#[test]
fn the_fill_rule_decides_what_is_a_hole() {
    let (same_way, other_way) = ("M10 10h10v10h-10z", "M10 10v10h10v-10z");
    for (paint, inner, expected, noted) in [
        ("fill-rule='evenodd'", same_way, 800.0, false),
        ("fill-rule='evenodd'", other_way, 800.0, false),
        ("fill-rule='nonzero'", same_way, 900.0, true),
        ("", same_way, 900.0, true),
        ("", other_way, 800.0, false),
        ("fill='none' stroke='red'", same_way, 800.0, false),
        ("stroke='red'", same_way, 800.0, true),
    ] {
        let content = format!("<path {paint} d='M0 0h30v30h-30z{inner}'/>");
        let file = read(&content);
        assert_near(area(&file), expected, &content);
        assert_eq!(file.notes.concat().contains("nonzero"), noted, "{content}");
    }
}

#[test]
fn what_is_left_out_gets_a_note() {
    for (before, note) in [
        ("<text x='90'>A<tspan>B</tspan></text><text x='70'>C</text>", "2 texts"),
        ("<text><textPath href='#way'>A</textPath></text>", "1 text along a path"),
        ("<circle cx='90' r='2' fill='white'/>", "white patch"),
        ("<image width='9' height='9' href='photo.png'/>", "1 image"),
        ("<rect width='100%' height='100%' fill='white'/>", "background"),
        ("<g id='Dimensions'><circle cx='90' r='2'/></g>", "dimension line"),
        ("<clipPath id='c'/><circle r='5' clip-path='url(#c)'/>", "a clip or a mask hides"),
        ("<path d='M5 5H25' stroke='black' marker-end='url(#tip)'/>", "arrowheads"),
    ] {
        let file = read(&format!("{before}{PLATE}"));
        assert_near(area(&file), 600.0, before);
        assert!(file.notes.len() == 1 && file.notes[0].contains(note), "{:?}", file.notes);
    }
    assert!(read(&format!("{PLATE}<text display='none'>A</text>")).notes.is_empty());
}

#[test]
fn layers_and_colours_are_kept() {
    let file = read(
        "<g inkscape:groupmode='layer' inkscape:label='Cut' fill='none' stroke='rgb(255,0,0)'>
           <g id='inner'><rect width='30' height='20'/></g></g>
         <g id='Score' color='blue'><path d='M5 5H25' style='stroke:currentColor'/></g>",
    );
    let pen = |role| {
        let pen = &paths(&file.parts[0].shape, role).next().unwrap().strokes[0].pen;
        (pen.layer.as_str(), pen.colour)
    };
    assert_eq!(pen(Role::Outline), ("Cut", Some([255, 0, 0])));
    assert_eq!(pen(Role::Engraving), ("Score", Some([0, 0, 255])));
}
