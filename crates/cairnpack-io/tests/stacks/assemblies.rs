use std::path::Path;

use cairnpack_core::metrics::Metrics;
use cairnpack_io::{StackFile, read_stack};

use crate::{assert_refused, names, read, savings};

/// An L of volume 3, whose caps are concave faces that begin beside the notch.
fn l_at(z: u8) -> String {
    let outline = ["2 1", "1 1", "1 2", "0 2", "0 0", "2 0"];
    let corners = [z, z + 1].map(|z| outline.map(|xy| format!("v {xy} {z}\n")).concat()).concat();
    let side = |i: i8| [i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6].map(|k| format!(" {}/1/1", k - 12));
    let sides: String = (0..6).map(|i| format!("f{}\n", side(i).concat())).collect();
    format!("{corners}f -6 -5 -4 -3 -2 -1\nf -7 -8 -9 -10 -11 -12\n{sides}")
}

fn volumes(stack: &StackFile) -> Vec<f64> {
    stack.layout.shapes.iter().map(|shape| Metrics::of(&shape.geometry, 3).volume).collect()
}

#[test]
fn each_object_or_else_each_group_is_a_block() {
    let [low, high] = [0, 1].map(l_at);
    let texts = [
        format!("mtllib gone.mtl\no Support 1\ng a\n{low}o lamp\no clé\ng a\nusemtl x\n{high}"),
        format!("g Support 1\n{low}g default\ng clé\n{high}"),
        format!("o all\ng Support 1\n{low}g clé\n{high}"),
    ];
    for bytes in texts.iter().flat_map(|text| savings(text)) {
        let stack = read("wall.OBJ", bytes).unwrap();
        assert_eq!(names(&stack), ["Support 1", "clé"]);
        assert!(stack.layout.placements[0].fixed && !stack.layout.placements[1].fixed);
        assert!(volumes(&stack) == [3.0; 2] && stack.notes.is_empty(), "{:?}", stack.notes);
    }
    let twins = read("wall.obj", format!("o brick\n{low}o brick\n{high}")).unwrap();
    assert_eq!(volumes(&twins), [3.0; 2]);
}

#[test]
fn solids_without_objects_are_one_block_with_a_note() {
    let stack = read("wall.obj", l_at(0) + &l_at(2)).unwrap();
    assert!(volumes(&stack) == [6.0] && stack.notes[0].contains("one rigid block"));
}

#[test]
fn a_block_that_is_no_solid_is_named() {
    let text = format!("o whole\n{}o sheet\nf 1 2 3\n", l_at(0));
    assert_refused("wall.obj", &text, "line 23 (`sheet`): the surface is not closed");
    assert_refused("wall.obj", "v 0 0 0\n", "no faces");
}

#[test]
fn published_assemblies_have_their_blocks_and_supports() {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/public/assemblies");
    let Ok(entries) = folder.read_dir() else {
        return eprintln!("skipped: there is no {}", folder.display());
    };
    let paths = entries.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|own| own == "obj")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let bodies = read_stack(&path).unwrap().layout.placements;
        assert_eq!(bodies.len(), text.matches("\no ").count());
        assert_eq!(bodies.iter().filter(|b| b.fixed).count(), text.matches("\no support").count());
    }
}
