//! PNG files as grids of values: heightmaps and the like.

use std::io::Cursor;
use std::path::Path;

use cairnpack_core::{Error, Result};

use crate::input::{self, SizeLimit};

/// Terrain tools make maps whose side is a power of two, plus one.
const MAX_SIDE: u64 = 8193;

/// An image's rows from the top, with white as 65,535.
pub struct Greys {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// One for each pixel.
    pub samples: Vec<u16>,
}

fn decode(bytes: &[u8]) -> Result<Greys> {
    let unreadable = |error: png::DecodingError| {
        let cause = format!("it can't be read as a PNG: {error}");
        Error::new(cause.trim_end_matches('.'), "save the map as a PNG of 8 or 16 bits")
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    let fits = u64::from(width) * u64::from(height) <= MAX_SIDE * MAX_SIDE;
    let Some(size) = reader.output_buffer_size().filter(|_| fits) else {
        let remedy = format!("scale it down to {MAX_SIDE} x {MAX_SIDE} or less");
        return Err(Error::new(format!("at {width} x {height} pixels it is too large"), remedy));
    };
    let mut buffer = vec![0; size];
    let frame = reader.next_frame(&mut buffer).map_err(unreadable)?;
    let depth = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let channels = frame.color_type.samples();
    let grey = |pixel: &[u8]| {
        // A byte taken twice is its value times 257.
        let channel =
            |i: usize| u32::from(pixel[i * depth]) << 8 | u32::from(pixel[(i + 1) * depth - 1]);
        match channels {
            ..3 => channel(0) as u16,
            _ => ((299 * channel(0) + 587 * channel(1) + 114 * channel(2) + 500) / 1000) as u16,
        }
    };
    let samples = buffer[..frame.buffer_size()].chunks_exact(channels * depth).map(grey).collect();
    Ok(Greys { width: frame.width as usize, height: frame.height as usize, samples })
}

/// Reads a PNG of any depth. A colour counts as its luma; transparency and gamma are ignored.
///
/// # Errors
/// If the file can't be read, is no PNG, or has more pixels than a square of 8,193.
pub fn read_greys(path: &Path) -> Result<Greys> {
    input::guarded(path, || decode(&input::read(path, SizeLimit::MAP)?))
}
