//! What `nest` makes of a workshop's drawings, and the flags that overrule it.

use crate::Folder;

/// A DXF file of rectangles, each with its layer and corners, in the unit of this code.
fn dxf(unit: u8, rectangles: &[(&str, [u32; 4])]) -> String {
    let polyline = |(layer, [a, b, c, d]): &(&str, [u32; 4])| {
        format!(
            "0 LWPOLYLINE 8 {layer} 70 1 10 {a} 20 {b} 10 {c} 20 {b} 10 {c} 20 {d} 10 {a} 20 {d} "
        )
    };
    let entities: String = rectangles.iter().map(polyline).collect();
    format!("0 SECTION 2 HEADER 9 $INSUNITS 70 {unit} 0 ENDSEC 0 SECTION 2 ENTITIES {entities}0 ENDSEC 0 EOF")
        .replace(' ', "\n")
}

#[test]
fn nothing_is_nested_in_a_pocket_or_a_scored_line_unless_it_is_said_to_be_cut() {
    let folder = Folder::new();
    folder.write(
        "tray.dxf",
        dxf(4, &[("PROFILE", [0, 0, 98, 98]), ("POCKET_6MM", [15, 15, 85, 85])]),
    );
    folder.write(
        "scored.svg",
        "<svg width='100mm' viewBox='0 0 100 100' fill='none'><rect x='1' y='1' width='98' height='98' \
         stroke='red'/><circle cx='50' cy='50' r='35' stroke='blue'/></svg>",
    );
    for (file, rule) in [("tray.dxf", "pocket_6mm=cut"), ("scored.svg", "blue=cut")] {
        let job = format!("nest {file} disc:30mm --sheet 101x101mm --sheets 1 --iterations 300");
        assert_eq!(folder.json(&job, 1)["unplaced"], 1);
        assert_eq!(folder.json(&format!("{job} --layer {rule}"), 0)["unplaced"], 0);
    }
    let job = "nest tray.dxf --sheet 200x200mm --iterations 1";
    let (_, error) = folder.run(&format!("{job} --layer PROFILE=cut --layer poket=cut"), 2);
    assert!(error.contains("`poket`") && error.contains("`POCKET_6MM`"), "{error}");
    for flag in ["--layer PROFILE", "--layer PROFILE=burn", "--drawn-in 0dpi", "--join=-1"] {
        let (_, error) = folder.run(&format!("{job} {flag}"), 2);
        assert!(error.contains(&flag[..6]), "{error}");
    }
}

#[test]
fn a_wrong_header_is_overruled_and_tabs_are_bridged() {
    let folder = Folder::new();
    folder.write("inches.dxf", dxf(1, &[("0", [0, 0, 20, 10])]));
    folder.write(
        "tabs.svg",
        "<svg width='100mm' viewBox='0 0 100 100'><path fill='none' stroke='red' \
         d='M50.5 0H100V60H50.5M49.5 60H0V0H49.5'/></svg>",
    );
    let area = |job: &str| {
        folder.json(&format!("nest {job} --iterations 1"), 0)["part_area"].as_f64().unwrap()
    };
    assert!((area("inches.dxf --drawn-in mm --sheet 600x400mm") - 200.0).abs() < 1e-9);
    assert!((area("tabs.svg --join 0.15 --sheet 60x40cm") - 60.0).abs() < 1e-9);
    folder.run("nest tabs.svg --join 0.9mm --sheet 600x400mm", 2);
}
