//! Towers, lists of boxes and assemblies, as people save them.

mod assemblies;
mod boxes;
mod towers;

use cairnpack_core::Result;
use cairnpack_io::{StackFile, read_stack};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<StackFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let stack = read_stack(path)?;
    stack.layout.validate().unwrap();
    Ok(stack)
}

fn assert_refused(name: &str, text: &str, cause: &str) {
    let message = read(name, text).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(cause), "{text}: {message}");
}

/// A Latin-1 text with each line ending, in each encoding.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let encoded = |ending| {
        let plain = text.replace('\n', ending);
        let marked = format!("\u{FEFF}{plain}");
        [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            plain.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
            marked.into_bytes(),
            plain.into_bytes(),
        ]
    };
    ["\n", "\r\n", "\r"].into_iter().flat_map(encoded).collect()
}

fn names(stack: &StackFile) -> Vec<&str> {
    stack.layout.placements.iter().map(|body| body.name.as_deref().unwrap_or("")).collect()
}

#[test]
fn an_exported_stack_reads_back_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    for example in ["tower.json", "pallet.csv"] {
        let path = format!("{}/../../examples/{example}", env!("CARGO_MANIFEST_DIR"));
        let (layout, saved) = (read_stack(path).unwrap().layout, folder.path().join("saved.json"));
        cairnpack_io::export(&layout, &saved).unwrap();
        assert_eq!(read_stack(saved).unwrap().layout, layout);
    }
}
