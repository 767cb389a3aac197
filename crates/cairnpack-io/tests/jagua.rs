//! Instances in the two schemas of jagua-rs.

use std::path::Path;

use cairnpack_core::Result;
use cairnpack_io::{PartsFile, read_parts};

const TRIANGLE: &str = r#"{"type": "simple_polygon", "data": [[0, 0], [4, 0], [0, 3], [0, 0]]}"#;

fn read(keys: &str, item: &str, shape: &str) -> Result<PartsFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.json");
    let text =
        format!("\u{FEFF}{{{keys}\r\n\"items\": [{{\"id\": 7, {item}, \"shape\": {shape}}}]}}");
    std::fs::write(&path, text).unwrap();
    read_parts(&path)
}

#[test]
fn both_schemas_give_their_rotations() {
    let mode = |mode: &str| format!(r#""orientation": {{"rotation": {{"mode": {mode}}}}}"#);
    for (turns, expected) in [
        (r#""dxf": "a.dxf""#.into(), None),
        (r#""allowed_orientations": null"#.into(), None),
        (r#""allowed_orientations": []"#.into(), Some(vec![0.0])),
        (r#""allowed_orientations": [0, 180.0]"#.into(), Some(vec![0.0, 180.0])),
        (mode(r#""continuous""#), None),
        (mode(r#""discrete", "angles": [90]"#), Some(vec![90.0])),
        (mode(r#""stepped", "step": 120"#), Some(vec![0.0, 120.0, 240.0])),
    ] {
        let keys = r#""strip_height": 10, "min_item_separation": 0.5,"#;
        let file = read(keys, &format!(r#""demand": 3, {turns}"#), TRIANGLE).unwrap();
        assert_eq!((file.strip, file.spacing, file.unit), (Some(10.0), Some(0.5), None));
        let part = &file.parts[0];
        assert_eq!((part.quantity, part.shape.area(), &part.rotations), (3, 6.0, &expected));
        assert_eq!(part.shape.name, "job 7");
    }
}

#[test]
fn every_kind_of_shape_has_its_area() {
    let frame = r#"{"outer": [[0,0],[9,0],[9,9],[0,9]], "inner": [[[1,1],[3,1],[1,3]]]}"#;
    for (kind, data, area) in [
        ("rectangle", r#"{"x_min": 1, "y_min": 1, "width": 2, "height": 5}"#, 10.0),
        ("polygon", frame, 79.0),
        ("multi_polygon", &format!("[{frame}]"), 79.0),
    ] {
        let shape = format!(r#"{{"type": "{kind}", "data": {data}}}"#);
        assert_eq!(read("", r#""demand": 1"#, &shape).unwrap().parts[0].shape.area(), area);
    }
}

#[test]
fn faults_are_named() {
    let stepped = r#""demand": 1, "orientation": {"rotation": {"mode": "stepped", "step": 1e-9}}"#;
    let crossed = r#"{"type": "simple_polygon", "data": [[0, 0], [4, 4], [4, 0], [0, 3]]}"#;
    for (keys, item, shape, message) in [
        ("", r#""demand": 1.5"#, TRIANGLE, "items[0]: the `demand` is 1.5"),
        ("", r#""demand": 0"#, TRIANGLE, "none of its `items`"),
        ("", r#""demnd": 1"#, TRIANGLE, "missing field `demand`"),
        ("", stepped, TRIANGLE, "the `step` is"),
        ("", r#""demand": 1"#, crossed, "items[0]: the outline crosses"),
        (r#""strip_height": 0,"#, r#""demand": 1"#, TRIANGLE, "`strip_height` is 0"),
    ] {
        let error = read(keys, item, shape).unwrap_err().to_string();
        assert!(error.contains("job.json") && error.contains(message), "{error}");
    }
}

#[test]
fn the_esicup_instances_have_their_published_counts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/public/esicup");
    let Ok(table) = std::fs::read_to_string(folder.join("best_known.csv")) else {
        return eprintln!("skipped: {} is absent", folder.display());
    };
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    for row in rows {
        let cell = |name| row[header.iter().position(|&own| own == name).unwrap()].parse::<f64>();
        let file = read_parts(&folder.join(format!("{}.json", row[0]))).unwrap();
        let count: usize = file.parts.iter().map(|part| part.quantity).sum();
        assert_eq!(
            (count as f64, file.strip),
            (cell("pieces").unwrap(), cell("strip_height").ok())
        );
    }
}
