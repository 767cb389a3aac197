//! From a depth buffer to colours: light, shade in the hollows, and outlines.

use cairnpack_core::composition::Composition;
use cairnpack_core::palette::{BACKGROUND, CONTAINER, INK};
use glam::{Vec2, Vec3};

use super::Image;
use super::raster::{Raster, Sample, Seen};

/// Samples along each side of a pixel.
pub const OVERSAMPLING: usize = 2;
/// Towards the light, in screen coordinates: up, to the left and in front.
const LIGHT: Vec3 = Vec3::new(-0.36, -0.70, 0.62);
/// Looks around each sample for what hides the sky from it.
const HOLLOW_PROBES: usize = 8;
/// Bodies that span fewer samples than this would be lost in their outlines.
const LEAST_OUTLINED: f32 = 16.0;

pub fn shade(raster: &Raster, scene: &Composition, body_size: f32) -> Image {
    let radius = (0.45 * body_size).clamp(6.0, 110.0);
    // A sunflower spiral covers a disc evenly.
    let count = OVERSAMPLING * OVERSAMPLING * HOLLOW_PROBES;
    let probe = |i: usize| {
        let distance = radius * ((i as f32 + 0.5) / count as f32).sqrt();
        (Vec2::from_angle(2.399_963 * i as f32) * distance).round()
    };
    let probes: Vec<Vec2> = (0..count).map(probe).collect();
    let colour = |x: usize, y: usize, turn: usize| {
        let (x, y) = (x as isize, y as isize);
        let sample = raster.at(x, y);
        let normal = sample.normal.normalize_or(Vec3::Z);
        let lit = normal.dot(LIGHT).max(0.0);
        let rgb = |colour: [u8; 3]| Vec3::from_array(colour.map(f32::from));
        // Each sample of a pixel takes its own share of the probes.
        let probes = probes.iter().skip(turn).step_by(OVERSAMPLING * OVERSAMPLING);
        let open = || {
            1.0 - probes.map(|&by| blocked(raster, (x, y), normal, by, radius)).sum::<f32>()
                / HOLLOW_PROBES as f32
        };
        match sample.seen {
            Seen::Nothing => rgb(BACKGROUND),
            Seen::Line => rgb(INK),
            Seen::Container => rgb(CONTAINER) * (0.92 + 0.1 * lit) * (0.4 + 0.6 * open()),
            Seen::Body(index) => {
                let edge = body_size >= LEAST_OUTLINED
                    && [(1, 0), (0, 1)]
                        .iter()
                        .any(|(dx, dy)| parted(sample, raster.at(x + dx, y + dy)));
                let brightness = (0.58 + 0.52 * lit) * open() * if edge { 0.4 } else { 1.0 };
                rgb(scene.bodies[index as usize].colour) * brightness
            }
        }
    };
    let (width, height) = (raster.width / OVERSAMPLING, raster.height / OVERSAMPLING);
    let pixel = |i: usize| {
        let (x, y) = (i % width * OVERSAMPLING, i / width * OVERSAMPLING);
        let samples = (0..OVERSAMPLING * OVERSAMPLING)
            .map(|k| colour(x + k % OVERSAMPLING, y + k / OVERSAMPLING, k));
        (samples.sum::<Vec3>() / (OVERSAMPLING * OVERSAMPLING) as f32)
            .to_array()
            .map(|level| level.round() as u8)
    };
    Image { width, height, pixels: (0..width * height).map(pixel).collect() }
}

/// How much of the sky is hidden from a pixel by what is seen `by` away from it, from 0 to 1.
fn blocked(raster: &Raster, (x, y): (isize, isize), normal: Vec3, by: Vec2, radius: f32) -> f32 {
    let other = raster.at(x + by.x as isize, y + by.y as isize);
    if !matches!(other.seen, Seen::Body(_)) {
        return 0.0;
    }
    let (direction, distance) =
        by.extend(other.depth - raster.at(x, y).depth).normalize_and_length();
    let rise = if distance > 0.0 { (direction.dot(normal) - 0.1).max(0.0) } else { 0.0 };
    (1.2 * rise).min(1.0) * (4.0 * radius / distance.max(1.0)).min(1.0)
}

/// Whether an outline or a sharp edge runs between two neighbouring samples.
fn parted(one: &Sample, other: &Sample) -> bool {
    one.seen != other.seen
        || one.normal.dot(other.normal) < 0.75
        || (one.depth - other.depth).abs() > 12.0
}
