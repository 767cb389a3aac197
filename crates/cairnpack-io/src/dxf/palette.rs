//! DXF's colours: 255 by number, and true colours.

use cairnpack_core::Result;
use cairnpack_core::drawing::Rgb;

use super::records::Record;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    ByLayer,
    ByBlock,
    Numbered(u8),
    True(Rgb),
}

impl Colour {
    /// Black on paper, white on a dark screen.
    pub const FOREGROUND: Self = Self::Numbered(7);

    pub fn of(record: &Record) -> Result<Self> {
        if let Some(packed) = record.all(420).next() {
            let [.., red, green, blue] = (packed.number()? as i64).to_be_bytes();
            return Ok(Self::True([red, green, blue]));
        }
        Ok(match u8::try_from(record.integer(62, 256)?.unsigned_abs()) {
            Ok(0) => Self::ByBlock,
            Ok(number) => Self::Numbered(number),
            Err(_) => Self::ByLayer,
        })
    }
}

/// The colour of a number, on paper.
pub fn rgb(number: u8) -> Rgb {
    match number {
        1..=6 => rgb(number * 40 - 30),
        0 | 7 => [0; 3],
        8 => [128; 3],
        9 => [192; 3],
        250.. => [[51, 91, 132, 173, 214, 255][usize::from(number - 250)]; 3],
        // 24 hues in five shades, each full and pale.
        _ => {
            let shade = [255.0, 165.0, 127.0, 76.0, 38.0][usize::from(number % 10 / 2)];
            [0, 8, 16].map(|primary| {
                let away = (i32::from(number / 10) - 1 - primary).rem_euclid(24);
                let full = f64::from((8 - away.min(24 - away)).clamp(0, 4)) / 4.0;
                (shade * if number % 2 == 1 { (1.0 + full) / 2.0 } else { full }) as u8
            })
        }
    }
}

/// The number whose colour is most like this one.
pub fn nearest(colour: Rgb) -> u8 {
    let distance = |&number: &u8| -> u32 {
        rgb(number).iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (1..=255).min_by_key(distance).unwrap_or(7)
}
