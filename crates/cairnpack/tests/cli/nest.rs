//! `cairnpack nest`.

use crate::Folder;

/// Clockwise, with repeated points.
const TROMINO: &str = r#"{"name": "L", "polygon": [[0,0], [0,20], [10,20], [10,20], [10,10], [20,10], [20,0], [0,0]]}"#;

#[test]
fn the_strip_is_reported_saved_and_drawn() {
    let folder = Folder::new();
    folder.write("l.json", TROMINO);
    let job = "nest l.json --copies 4 --strip 3.4cm --units mm --margin 2mm --iterations 5000";
    let report = folder.json(&format!("{job} -o strip.json --picture strip.svg"), 0);
    for (key, value) in [
        ("placed", 4.0),
        ("unplaced", 0.0),
        ("sheets", 1.0),
        ("length", 4.4),
        ("length_bound", 4.4),
        ("part_area", 12.0),
        ("density", 12.0 / 4.4 / 3.4),
    ] {
        assert!((report[key].as_f64().unwrap() - value).abs() < 1e-9, "{key}: {report}");
    }
    folder.run("check strip.json --tolerance 1e-9", 0);
    assert_eq!(
        String::from_utf8(folder.read("strip.svg")).unwrap().matches("<title>L<").count(),
        4
    );
    let (summary, _) = folder.run(job, 0);
    assert!(
        summary.starts_with("length        4.4 cm") && summary.contains("area bound"),
        "{summary}"
    );
}

#[test]
fn bad_input_exits_2_with_its_place() {
    let folder = Folder::new();
    folder.write("l.json", TROMINO);
    folder.write("bow.json", r#"{"polygon": [[0,0], [2,2], [2,0], [0,2]]}"#);
    folder.write("line.json", r#"{"polygon": [[0,0], [1,1], [2,2]]}"#);
    for (command, cause) in [
        ("bow.json --strip 9", "bow.json: the outline crosses or touches itself at (1, 1)"),
        ("line.json --strip 9", "line.json: the outline has no area"),
        (
            "l.json --strip 19",
            "`L`: the part fits the strip in no allowed rotation: it needs a height of 20",
        ),
        ("rect:5x1 --strip 2 --rotations 90,270", "needs a height of 5"),
        ("square:1 --strip 1 --margin 0.6", "needs a height of 2.2"),
        ("cube:1 --strip 9", "only outlines"),
        ("square:1 --strip 0", "height can't be 0"),
        ("square:1 --strip 9 --copies 0", "copies can't be 0"),
        ("square:1 --strip 9 --spacing -1", "spacing can't be -1"),
        ("square:1 --strip 9 --spacing 2mm", "--spacing: `2mm` has a unit"),
        ("square:1 --strip 9 --time nan", "time can't be NaN"),
        ("square:1 --strip 9 --time -1", "time can't be -1"),
        ("square:1 --strip 9 --rotations 0,up", "`up` is not an angle"),
        ("l.json --strip 9in", "--units"),
    ] {
        let (printed, message) = folder.run(&format!("nest {command}"), 2);
        assert!(printed.is_empty() && message.contains(cause), "{command}: {message}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_best_layout_so_far() {
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let mut command =
        folder.command("nest ngon:5x1 --copies 30 --strip 5 --time 600 -o strip.json");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(2));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let (_, message) = crate::finished(child.wait_with_output().unwrap(), 130);
    assert!(message.contains("interrupted"), "{message}");
    assert_eq!(folder.json("check strip.json --tolerance 1e-9", 0)["count"], 30);
}
