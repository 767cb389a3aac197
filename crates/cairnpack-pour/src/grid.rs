//! How many bodies fit when they are set in rows, columns and layers, all the same way up.

use glam::{DQuat, DVec2, Vec3Swizzles};

use crate::container::{Fit, Form, Prism, SNUG, Scaled, Section};
use crate::part::{Part, right_angle_turns};
use crate::setup::Setup;

/// Shifts of the grid that are tried along each axis in a round container.
const SHIFTS: usize = 8;

/// The most that a plain grid of the part's bounding box holds; `None` for a mixture, and in any
/// container but a box or a cylinder.
pub fn count(setup: &Setup) -> Option<usize> {
    let ([part], Form::Prism(container), None) =
        (&setup.parts[..], &setup.container.form, &setup.options.scale)
    else {
        return None;
    };
    let count = |rotation: DQuat| {
        let cell = part.tight_bounds(rotation).size();
        let along = |room: f64, side: f64| (room / (side - SNUG)).floor();
        let per_layer = match container.section {
            Section::Rectangle(half) => (0..container.dimension - 1)
                .map(|axis| along(2.0 * half[axis], cell[axis]))
                .product(),
            Section::Circle(radius) => in_circle(container, radius, part, rotation) as f64,
        };
        (per_layer * along(setup.container.height, cell.z)) as usize
    };
    right_angle_turns(container.dimension).into_iter().map(count).max()
}

/// The most cells of one layer whose bodies are clear of a round wall, over shifts of the grid.
fn in_circle(container: &Prism, radius: f64, part: &Part, rotation: DQuat) -> usize {
    let bounds = part.tight_bounds(rotation);
    let cell = bounds.size().xy() - SNUG;
    let [columns, rows] = (radius / cell).to_array().map(|cells| cells as i64 + 1);
    let with_shift = |shift: DVec2| {
        let row = |y: i64| {
            let centre = |x: i64| (DVec2::new(x as f64, y as f64) + shift) * cell;
            let clear = |x: &i64| {
                let spot = centre(*x) - bounds.centre().xy();
                container.overhang(Scaled::new(part, 1.0), Fit { rotation, spot }) <= SNUG
            };
            // The clear cells of a row are in one stretch, and their middles are inside.
            let half_chord = (radius * radius - centre(0).y * centre(0).y).max(0.0).sqrt();
            let last = columns.min((half_chord / cell.x) as i64 + 1);
            let ends = (-last..=last).find(clear).zip((-last..=last).rev().find(clear));
            ends.map_or(0, |(first, last)| (last - first + 1) as usize)
        };
        (-rows..=rows).map(row).sum()
    };
    let shift = |i: usize| DVec2::new((i % SHIFTS) as f64, (i / SHIFTS) as f64) / SHIFTS as f64;
    (0..SHIFTS * SHIFTS).map(|i| with_shift(shift(i))).max().unwrap_or(0)
}
