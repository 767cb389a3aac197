//! Panels side by side, as a file.

use std::sync::LazyLock;

use cairnpack_core::{Error, Result};
use plotters::prelude::*;

use super::bitmap::Bitmap;
use super::style::{FINE, FONT};
use super::{Panel, frame};

/// The side of the squares that are averaged into a PNG's pixels, which smooths its edges.
const SAMPLES: usize = 2;
const PANEL_HEIGHT: i32 = 440;
const MOST_PANELS: usize = 24;

fn cannot_draw(why: impl std::fmt::Display) -> Error {
    Error::new(format!("the plot can't be drawn: {why}"), "plot less in one picture")
}

struct Page<'a> {
    panels: &'a [Panel],
    rows_and_columns: (usize, usize),
    size: (u32, u32),
}

impl<'a> Page<'a> {
    fn new(panels: &'a [Panel]) -> Result<Self> {
        if !(1..=MOST_PANELS).contains(&panels.len()) {
            return Err(cannot_draw(format!("it must have from 1 to {MOST_PANELS} panels")));
        }
        let columns = match panels.len() {
            1 => 1,
            2..=4 => 2,
            _ => 3,
        };
        let rows = panels.len().div_ceil(columns);
        let width = panels.iter().map(frame::width).max().unwrap_or_default();
        let size = |count: usize, side: i32| count as u32 * (side * FINE) as u32;
        let size = (size(columns, width), size(rows, PANEL_HEIGHT));
        Ok(Self { panels, rows_and_columns: (rows, columns), size })
    }

    fn draw<B: DrawingBackend>(&self, backend: B) -> Result<()> {
        static HAS_FONT: LazyLock<bool> = LazyLock::new(|| {
            plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()).is_ok()
        });
        if !*HAS_FONT {
            return Err(cannot_draw("its font is damaged"));
        }
        let root = backend.into_drawing_area();
        root.fill(&WHITE).map_err(cannot_draw)?;
        for (panel, area) in self.panels.iter().zip(root.split_evenly(self.rows_and_columns)) {
            frame::draw(panel, &area).map_err(cannot_draw)?;
        }
        root.present().map_err(cannot_draw)
    }
}

/// The panels in rows; an error if there are over 24.
pub fn svg(panels: &[Panel]) -> Result<Vec<u8>> {
    let page = Page::new(panels)?;
    let mut text = String::new();
    page.draw(SVGBackend::with_string(&mut text, page.size))?;
    let size = |by: u32| format!(r#"width="{}" height="{}""#, page.size.0 / by, page.size.1 / by);
    Ok(text.replacen(&size(1), &size(FINE as u32), 1).into_bytes())
}

/// The same as pixels.
pub fn png(panels: &[Panel]) -> Result<Vec<u8>> {
    let page = Page::new(panels)?;
    let (width, height) = (page.size.0 as usize, page.size.1 as usize);
    let mut fine = vec![0; 3 * width * height];
    page.draw(Bitmap(BitMapBackend::with_buffer(&mut fine, page.size)))?;

    let mut pixels = Vec::with_capacity(fine.len() / SAMPLES.pow(2));
    for band in fine.chunks_exact(3 * width * SAMPLES) {
        for left in (0..width).step_by(SAMPLES) {
            pixels.extend((0..3).map(|channel| {
                let sample = |i| band[3 * (i / SAMPLES * width + left + i % SAMPLES) + channel];
                let sum: usize = (0..SAMPLES.pow(2)).map(|i| usize::from(sample(i))).sum();
                (sum / SAMPLES.pow(2)) as u8
            }));
        }
    }
    let mut bytes = Vec::new();
    let [width, height] = [width, height].map(|side| (side / SAMPLES) as u32);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let written = encoder.write_header().and_then(|mut file| file.write_image_data(&pixels));
    written.map_err(cannot_draw)?;
    Ok(bytes)
}
