//! `TEXT` and `MTEXT`, and the codes within them.

use cairnpack_core::Result;
use cairnpack_core::drawing::{Align, Level, Text, Width};
use glam::{DAffine3, DVec2, DVec3};

use super::planes;
use super::records::Record;

const ALIGNS: [Align; 3] = [Align::Left, Align::Centre, Align::Right];
pub const BACKWARDS: i64 = 2;
const UPSIDE_DOWN: i64 = 4;
pub const FIT: i64 = 5;

/// A `TEXT` or an `ATTRIB` in its own plane, whose content is decoded already.
pub fn line(record: &Record, content: &str) -> Result<Text> {
    const ALIGNED: i64 = 3;
    const MIDDLE: i64 = 4;
    let (height, flags) = (record.number(40, 1.0)?, record.integer(71, 0)?);
    let (across, mut level) =
        (record.integer(72, 0)?, record.integer(if record.kind == "TEXT" { 73 } else { 74 }, 0)?);
    let (first, second) = (record.point(10)?, record.point(11)?);
    let has_second = record.all(11).next().is_some();
    let is_fitted = matches!(across, ALIGNED | FIT) && has_second && first != second;
    let mut aim = DVec2::from_angle(record.number(50, 0.0)?.to_radians());
    if is_fitted {
        (aim, level) = ((second - first).normalize(), 0);
    }
    let sign = |flag| if flags & flag == 0 { height } else { -height };
    let (forwards, slant) =
        (aim * sign(BACKWARDS), libm::tan(record.number(51, 0.0)?.to_radians()));
    let along = forwards * record.number(41, 1.0)?;
    let levels = [Level::Baseline, Level::Bottom, Level::Middle, Level::Top];
    Ok(Text {
        content: with_symbols(content),
        at: if has_second && !is_fitted && (across, level) != (0, 0) { second } else { first },
        along,
        up: aim.perp() * sign(UPSIDE_DOWN) + forwards * slant,
        align: if across == MIDDLE { Align::Centre } else { pick(ALIGNS, across) },
        level: if across == MIDDLE { Level::Middle } else { pick(levels, level) },
        width: if is_fitted {
            Width::Fitted(first.distance(second) / along.length())
        } else {
            Width::Natural
        },
        ..Text::default()
    })
}

/// An `MTEXT`, and the map from its plane.
pub fn paragraph(record: &Record, content: &str) -> Result<(Text, DAffine3)> {
    let own = planes::of_normal(record.extrusion()?);
    let turned = own.matrix3 * DVec2::from_angle(record.number(50, 0.0)?.to_radians()).extend(0.0);
    let x = record.spatial(11)?.try_normalize().unwrap_or(turned);
    let normal: DVec3 = own.z_axis;
    let plane = DAffine3::from_cols(x, normal.cross(x), normal, record.spatial(10)?);
    let (corner, mut height) = (record.integer(71, 1)?.clamp(1, 9) - 1, record.number(40, 1.0)?);
    let mut text = Text::default();
    unformat(content, &mut text, &mut height);
    Ok((
        Text {
            content: with_symbols(&text.content),
            along: DVec2::X * height,
            up: DVec2::Y * height,
            align: pick(ALIGNS, corner % 3),
            level: pick([Level::Top, Level::Middle, Level::Bottom], corner / 3),
            width: Width::Wrapped(record.number(41, 0.0)?.abs() / height),
            ..text
        },
        plane,
    ))
}

fn pick<T: Copy, const N: usize>(choices: [T; N], position: i64) -> T {
    *usize::try_from(position).ok().and_then(|i| choices.get(i)).unwrap_or(&choices[0])
}

/// Takes the codes out of an `MTEXT`. The font and the height that it starts with hold for all of it.
fn unformat(content: &str, text: &mut Text, height: &mut f64) {
    let mut letters = content.chars();
    while let Some(letter) = letters.next() {
        let code = match letter {
            '{' | '}' => continue,
            '\\' => letters.next().unwrap_or('\\'),
            _ => {
                text.content.push(letter);
                continue;
            }
        };
        let takes_value = "fFHWQTACcpS".contains(code);
        let value: String = letters
            .by_ref()
            .take(if takes_value { usize::MAX } else { 0 })
            .take_while(|&own| own != ';')
            .collect();
        match code {
            'P' | 'N' | 'X' => text.content.push('\n'),
            '~' => text.content.push('\u{a0}'),
            'S' => text.content.push_str(&value.replace(['^', '#'], "/")),
            'f' | 'F' if text.content.is_empty() => {
                text.font = value.split('|').next().unwrap_or_default().into();
                (text.bold, text.italic) = (value.contains("|b1"), value.contains("|i1"));
            }
            'H' if text.content.is_empty() => {
                let (number, base) =
                    value.strip_suffix('x').map_or((&*value, 1.0), |own| (own, *height));
                *height = number.parse().map_or(*height, |own: f64| own * base);
            }
            'L' | 'l' | 'O' | 'o' | 'K' | 'k' => {}
            _ if takes_value => {}
            _ => text.content.push(code),
        }
    }
}

/// With `%%d` and the like as the letters that they stand for.
fn with_symbols(content: &str) -> String {
    let (mut plain, mut rest) = (String::new(), content);
    while let Some((before, after)) = rest.split_once("%%") {
        let (symbol, used) = match after.chars().next().map(|own| own.to_ascii_lowercase()) {
            Some('c') => ("Ø", 1),
            Some('d') => ("°", 1),
            Some('p') => ("±", 1),
            Some('%') => ("%", 1),
            Some('u' | 'o' | 'k') => ("", 1),
            _ => ("%%", 0),
        };
        plain.extend([before, symbol]);
        rest = &after[used..];
    }
    (plain + rest).replace("^J", "\n").replace("^I", " ").replace("^ ", "^")
}

/// A user's text as the value of a `TEXT` or an `MTEXT`, with nothing in it read as a code.
pub fn escaped(content: &str, is_paragraph: bool) -> String {
    let mut value = content.replace('^', "^ ");
    if value.contains("%%") {
        value = value.replace('%', "%%%");
    }
    if is_paragraph {
        value =
            value.replace('\\', r"\\").replace('{', r"\{").replace('}', r"\}").replace('\n', r"\P");
    }
    value.replace(r"\U+", r"\U+005CU+").replace(char::is_control, " ")
}
