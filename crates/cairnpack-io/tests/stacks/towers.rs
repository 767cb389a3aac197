use cairnpack_core::Geometry;

use crate::{assert_refused, names, read, savings};

#[test]
fn a_block_is_a_polycube_at_the_origin() {
    let text = "{\"blocks\": [\n{\"name\": \"Säule\", \"cells\": [[-1, 0, 0], [-1.0, 0, 1]]},\n\
                {\"cells\": [[-1, 0, 2]], \"mass\": 15, \"fixed\": true}]}\n";
    for bytes in savings(text) {
        let stack = read("tower.JSON", bytes).unwrap();
        assert_eq!(names(&stack), ["Säule", ""]);
        let [column, top] = &stack.layout.placements[..] else { panic!() };
        assert_eq!([column.mass, top.mass], [Some(2.0), Some(15.0)]);
        assert!(top.fixed && !column.fixed && top.position == [0.0; 3] && stack.notes.is_empty());
        let cells = vec![[-1, 0, 0], [-1, 0, 1]];
        assert_eq!(stack.layout.shapes[column.shape].geometry, Geometry::Polycube { cells });
    }
    assert!(read("empty.json", r#"{"blocks": []}"#).unwrap().layout.placements.is_empty());
}

#[test]
fn a_misspelt_key_gets_a_note() {
    let stack = read("t.json", r#"{"blocks": [{"cells": [[0, 0, 0]], "weight": 9}]}"#).unwrap();
    assert!(stack.notes[0].starts_with("ignored `weight`"), "{:?}", stack.notes);
}

#[test]
fn a_faulty_block_is_named() {
    for (keys, cause) in [
        (r#""cells": []"#, "it has no list of `cells`"),
        (r#""mass": 1"#, "it has no list of `cells`"),
        (r#""cells": [[0, 0, 1], [0, 0, 1]]"#, "it lists the cell [0, 0, 1] twice"),
        (r#""cells": [[0, 0.5, 1]]"#, "`[0,0.5,1]` is not a cell"),
        (r#""cells": [[0, 1]]"#, "`[0,1]` is not a cell"),
        (r#""cells": [[0, 0, 4000000000]]"#, "`[0,0,4000000000]` is not a cell"),
        (r#""cells": [[0, 0, 1]], "mass": 0"#, "the mass is 0"),
        (r#""cells": [[0, 0, 1]], "mass": -2"#, "the mass is -2"),
        (r#""cells": [[0, 0, 1]], "mass": "2""#, "the mass `\"2\"` is not a number"),
    ] {
        let text = format!(r#"{{"blocks": [{{"cells": [[0, 0, 0]]}}, {{"name": "L", {keys}}}]}}"#);
        assert_refused("t.json", &text, &format!("blocks[1] (`L`): {cause}"));
    }
    assert_refused("t.json", r#"{"blocks": [7]}"#, "blocks[0]");
    assert_refused("t.json", r#"{"block": []}"#, "neither a tower's `blocks`");
    assert_refused("t.json", r#"{"blocks": [{"cells": [[0,"#, "ends too soon");
}
