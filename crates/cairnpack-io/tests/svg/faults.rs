//! Damaged files, and those past a limit.

use cairnpack_core::random::Random;

use crate::{area, in_checkout, page, read_bytes};

#[test]
fn faults_are_named_with_their_place() {
    for (text, message) in [
        (page("<path d='M0 0 L 5 x'/>"), "line 3, <path>: `d="),
        (page("\n<rect width='wide' height='3'/>"), "line 4, <rect>: `width=\"wide\"`"),
        (page("<circle r='-1'/>"), "negative"),
        (page("<polygon points='0 0 9 0 9'/>"), "the last has no y"),
        (page("<g transform='spin(3)'/>"), "`transform="),
        (page("<circle r='1e200'/>"), "out of range"),
        (page("<use href='other.svg#a'/>"), "not in this file"),
        (page("<g id='a'><use href='#a'/></g>"), "`use` of itself"),
        (page("<g></a>"), "line 3 column 4: this is not XML"),
        (page("<g/>").replace("</svg>", ""), "ends too soon"),
        ("<html/>".into(), "not SVG"),
        ("<svg><rect width='50%' height='9'/></svg>".into(), "the page has no size"),
    ] {
        let error = read_bytes(text).unwrap_err().to_string();
        assert!(error.contains("part.SVG") && error.contains(message), "{error}");
    }
}

#[test]
fn nesting_and_expansion_are_limited() {
    let nested =
        |depth| page(&format!("{}<circle r='1'/>{}", "<g>".repeat(depth), "</g>".repeat(depth)));
    assert!(read_bytes(nested(190)).is_ok());
    let level =
        |i: usize| format!("<g id='l{}'>{}</g>", i + 1, format!("<use href='#l{i}'/>").repeat(10));
    let levels: String = (0..12).map(level).collect();
    let clones = page(&format!("<defs><circle id='l0' r='1'/>{levels}</defs><use href='#l12'/>"));
    let long = format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>", "x".repeat(20_000));
    for (text, message) in [
        (nested(50_000), "nested over 200 deep"),
        (clones, "expands to over 1000000"),
        (long + &page(&format!("<desc>{}</desc>", "&a;".repeat(20_000))), "entities may expand"),
    ] {
        let error = read_bytes(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_outsize_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::with_suffix(".svg").unwrap();
    file.as_file().set_len(257 << 20).unwrap();
    assert!(cairnpack_io::read_parts(file.path()).unwrap_err().cause().contains("256 MB"));
}

#[test]
fn a_damaged_file_is_read_or_refused() {
    let whole = std::fs::read(in_checkout("examples/lid.svg")).unwrap();
    let (mut random, mut refused) = (Random::new(1), 0);
    for _ in 0..400 {
        let mut bytes = whole.clone();
        bytes[random.index(whole.len())] = b"0189-e. AzT\xFF"[random.index(12)];
        match read_bytes(bytes) {
            Ok(file) => assert!(area(&file) > 0.0 && area(&file).is_finite()),
            Err(_) => refused += 1,
        }
    }
    assert!((40..360).contains(&refused), "{refused}");
}
