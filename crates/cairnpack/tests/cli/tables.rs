//! Sieve analyses and lists of boxes, as laboratories and warehouses keep them.

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::fuzzed::targets::workbook;
use crate::{Folder, checkout};

const PLAIN: &str = "Sieve (mm),% passing\n16,100\n8,38.5\n4,7.7\n2,0\n";
const POUR: &str = "pour sphere:1mm --container box:60x60x40mm --method deposit --runs 2 --scale";

fn poured(name: &str, bytes: impl AsRef<[u8]>) -> Value {
    let folder = Folder::new();
    folder.write(name, bytes);
    folder.json(&format!("{POUR} {name}"), 0)
}

/// As XlsxWriter saves one: a title, a row of units, formulas, formats, and four sheets, one hidden.
fn saved_workbook() -> Vec<u8> {
    std::fs::read(checkout().join("fuzz/seeds/xlsx/workbook")).unwrap()
}

#[test]
fn a_sieve_analysis_gives_the_same_pile_however_it_is_written() {
    let plain = poured("a.csv", PLAIN);
    let with_limits = "Sieve (mm),Spec min passing,Spec max passing,% passing\n\
                       16,100,100,100\n8,60,90,38.5\n4,30,60,7.7\n2,0,10,0\n";
    assert_eq!(poured("a.csv", with_limits), plain);
    assert_eq!(poured("a.csv", "Sieve,% passing\n16 mm,100\n8 mm,38.5\n4 mm,7.7\n2 mm,0\n"), plain);
    assert_eq!(poured("a.XLSX", saved_workbook()), plain);
    assert_eq!(
        poured("a.csv", "Sieve size,% passing\n3/4\",100\n3/8\",38.5\nNo. 4,7.7\nNo. 10,0\n"),
        poured("a.csv", "mm,passing\n19.05,100\n9.525,38.5\n4.75,7.7\n2,0\n")
    );
}

#[test]
fn a_list_of_boxes_in_a_workbook_has_the_units_that_its_cells_show() {
    let folder = Folder::new();
    folder.write("a.xlsx", saved_workbook());
    let text = "name,x_cm,y,z,width,depth,height,weight_kg\ntins,0,0,0,60,40,30,24.125\njars,10,0,30,40,40,12.5,8";
    folder.write("b.csv", text);
    folder.run("stand a.xlsx -o a.json", 0);
    folder.run("stand b.csv -o b.json", 0);
    assert_eq!(String::from_utf8(folder.read("a.json")), String::from_utf8(folder.read("b.json")));
}

#[test]
fn a_workbook_that_is_damaged_or_swells_is_refused() {
    let sheet = |rows: String| {
        workbook(format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").as_bytes())
    };
    let far_cells =
        (1..2000).map(|row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#));
    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    (0..257).for_each(|_| bomb.write_all(&vec![b' '; 1 << 20]).unwrap());
    let seed = std::fs::read_to_string(checkout().join("fuzz/seeds/xlsx/sheet")).unwrap();
    let failed = seed.replace(r#""B2"><v>100"#, r#""B2" t="e"><v>#DIV/0!"#);
    let folder = Folder::new();
    for (bytes, cause) in [
        (PLAIN.into(), "no workbook"),
        (saved_workbook()[..3000].into(), "no workbook"),
        (sheet(far_cells.collect()), "with every cell written out: it is larger than the limit"),
        (bomb.finish().unwrap().into_inner(), "unzipped: it is larger than the limit"),
        (workbook(failed.as_bytes()), "sheet `A`, row 2: its `passing`, `#DIV/0!`"),
    ] {
        folder.write("a.xlsx", bytes);
        let (_, message) = folder.run(&format!("{POUR} a.xlsx"), 2);
        assert!(message.contains("a.xlsx: ") && message.contains(cause), "{message}");
    }
}
