//! `export`, and the files that a layout of several sheets goes to.

use serde_json::json;

use crate::Folder;

fn folder_with_sheets(sheets: &[usize]) -> Folder {
    let placed = |sheet| json!({"shape": 0, "position": [20, 15], "sheet": sheet});
    let layout = json!({
        "format": "cairnpack-layout", "version": 1, "dimension": 2, "units": "mm",
        "container": {"type": "box", "size": [100, 50]},
        "shapes": [{"name": "washer", "type": "ball", "radius": 10}],
        "placements": sheets.iter().map(placed).collect::<Vec<_>>(),
    });
    let folder = Folder::new();
    folder.write("job.json", layout.to_string());
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn each_sheet_gets_a_file_and_the_picture_shows_them_all() {
    let folder = folder_with_sheets(&[0, 4]);
    let report = folder.json("export job.json -o cut.svg --picture all.svg", 0);
    assert_eq!(report, json!({"count": 2, "files": ["cut-1.svg", "cut-2.svg", "all.svg"]}));
    let cut = text(&folder, "cut-2.svg");
    assert!(cut.contains(r#"width="100mm" height="50mm" viewBox="0 0 100 50""#), "{cut}");
    assert!(cut.contains(r#"<circle cx="20" cy="35" r="10" fill="none""#), "{cut}");
    assert!(cut.matches("<circle").count() == 1 && !cut.contains("<path"), "{cut}");
    assert_eq!(text(&folder, "all.svg").matches("<title>container<").count(), 2);
}

#[test]
fn one_sheet_keeps_the_name_and_sheets_of_an_earlier_job_are_pointed_out() {
    let folder = folder_with_sheets(&[3]);
    folder.write("cut-2.svg", "earlier");
    let (summary, notes) = folder.run("export job.json -o cut.svg", 0);
    assert_eq!(summary, "exported 1 body to cut.svg\n");
    assert!(notes.contains("left alone: cut-2.svg"), "{notes}");
    assert!(
        text(&folder, "cut.svg").contains("<circle") && text(&folder, "cut-2.svg") == "earlier"
    );
}

#[test]
fn a_sheet_never_replaces_an_input_or_the_picture() {
    let folder = folder_with_sheets(&[0, 1]);
    let layout = folder.read("job.json");
    folder.write("cut-2.svg", &layout);
    let (_, error) = folder.run("export cut-2.svg -o cut.svg", 2);
    assert!(error.contains("cut-2.svg: it is an input"), "{error}");
    assert_eq!(folder.read("cut-2.svg"), layout);
    let (_, error) = folder.run("export job.json -o new.svg --picture ./new-1.svg", 2);
    assert!(error.contains("-o may write this file too"), "{error}");
}

#[test]
fn no_sheet_is_replaced_unless_all_can_be() {
    let folder = folder_with_sheets(&[0, 1]);
    folder.write("cut-1.svg", "earlier");
    std::fs::create_dir(folder.0.path().join("cut-2.svg")).unwrap();
    assert!(folder.run("export job.json -o cut.svg", 2).1.contains("cut-2.svg"));
    assert_eq!(text(&folder, "cut-1.svg"), "earlier");
}
