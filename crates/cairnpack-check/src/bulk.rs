//! The bulk density in a container whose inner region has no closed form.
//!
//! Bodies wholly inside count exactly. Only those that the region's boundary cuts, and the region's
//! own volume, are integrated numerically.

use cairnpack_core::Layout;
use cairnpack_geom::{Bounds, halton};
use glam::DVec3;

use crate::body::{Body, Form};

/// How often the region's bounding box is halved for its volume, in 2D and 3D.
const HALVINGS: [u32; 2] = [10, 6];
/// The points that are shared among the bodies that the boundary cuts.
const POINTS: usize = 1 << 17;
const POINTS_PER_BODY: std::ops::RangeInclusive<usize> = 4..=2048;
/// So many tries find the points of a shape that fills a thousandth of its bounding box.
const MAX_TRIES: usize = 1 << 21;
/// Cells along each axis, whose depths settle most bodies without a search of the walls.
const CELLS: i64 = 32;

/// What lies at least `clear` inside a cavity, and below `ceiling`.
pub struct Region<'a> {
    pub cavity: Body<'a>,
    pub clear: f64,
    pub ceiling: f64,
}

impl Region<'_> {
    /// Positive inside. It changes no faster than the point moves.
    fn depth(&self, point: DVec3) -> f64 {
        let below = self.ceiling - point[self.cavity.form.dimension - 1];
        below.min(-self.cavity.signed_distance(point) - self.clear)
    }

    fn bounds(&self) -> Bounds {
        let (mut bounds, dimension) = (self.cavity.bounds(), self.cavity.form.dimension);
        for axis in 0..dimension {
            bounds.low[axis] += self.clear;
            bounds.high[axis] -= self.clear;
        }
        bounds.high[dimension - 1] = bounds.high[dimension - 1].min(self.ceiling);
        bounds
    }

    /// The solid fraction of one sheet's region that all bodies make up; `None` if the region is
    /// nowhere `thickness` thick.
    pub fn solid_fraction(&self, layout: &Layout, forms: &[Form], thickness: f64) -> Option<f64> {
        let (bounds, dimension) = (self.bounds(), layout.dimension);
        let thin = (0..dimension).any(|axis| bounds.size()[axis] < thickness);
        if thin || !self.reaches(bounds, thickness / 2.0, HALVINGS[1]) {
            return None;
        }
        let room = self.volume_in(bounds, HALVINGS[dimension - 2]);
        (room > 0.0).then(|| self.solid(layout, forms) / room)
    }

    fn halves(&self, cell: Bounds) -> impl Iterator<Item = Bounds> {
        let corners = cell.corners().into_iter().take(1 << self.cavity.form.dimension);
        corners.map(move |corner| Bounds::of([corner, cell.centre()]))
    }

    /// Whether some point of a cell is `wanted` deep, to within the size of the last halves.
    fn reaches(&self, cell: Bounds, wanted: f64, halvings: u32) -> bool {
        let short = wanted - self.depth(cell.centre());
        short <= 0.0
            || short <= cell.size().length() / 2.0
                && (halvings == 0
                    || self.halves(cell).any(|half| self.reaches(half, wanted, halvings - 1)))
    }

    fn volume_in(&self, cell: Bounds, halvings: u32) -> f64 {
        let size = cell.size();
        let whole: f64 = size.to_array()[..self.cavity.form.dimension].iter().product();
        let (depth, reach) = (self.depth(cell.centre()), size.length() / 2.0);
        if depth.abs() >= reach {
            if depth > 0.0 { whole } else { 0.0 }
        } else if halvings > 0 {
            self.halves(cell).map(|half| self.volume_in(half, halvings - 1)).sum()
        } else {
            // The share inside grows evenly while a flat boundary crosses the cell.
            let across = (0..self.cavity.form.dimension).map(|axis| {
                let step = DVec3::AXES[axis] * size * 0.01;
                (self.depth(cell.centre() + step) - depth) * 100.0
            });
            let span = across.map(|change| change * change).sum::<f64>().sqrt();
            whole * (0.5 + depth / span.max(1e-9 * reach)).clamp(0.0, 1.0)
        }
    }

    fn solid(&self, layout: &Layout, forms: &[Form]) -> f64 {
        let bounds = self.bounds();
        let cell = bounds.size() / CELLS as f64;
        let mut known = vec![f64::NAN; CELLS.pow(3) as usize];
        let (mut solid, mut cut) = (0.0, Vec::new());
        for placement in &layout.placements {
            let body = Body::new(forms, placement);
            let own = body.form.metrics.bounds;
            let middle = body.to_world.transform_point3(own.centre());
            let reach = body.ball().unwrap_or(own.size().length() * body.scale / 2.0);
            let at = ((middle - bounds.low) / cell).as_i64vec3().map(|i| i.clamp(0, CELLS - 1));
            let landmark = bounds.low + (at.as_dvec3() + 0.5) * cell;
            let there = &mut known[((at.z * CELLS + at.y) * CELLS + at.x) as usize];
            if there.is_nan() {
                *there = self.depth(landmark);
            }
            let settled = there.abs() >= reach + landmark.distance(middle);
            let depth = if settled { *there } else { self.depth(middle) };
            if depth >= reach {
                solid += body.volume();
            } else if depth > -reach {
                cut.push(placement);
            }
        }

        let (fewest, most) = POINTS_PER_BODY.into_inner();
        let each = (POINTS / cut.len().max(1)).clamp(fewest, most);
        let mut inner_points = vec![None; forms.len()];
        for (k, placement) in cut.into_iter().enumerate() {
            let body = Body::new(forms, placement);
            let points =
                inner_points[placement.shape].get_or_insert_with(|| inside(body.form, most));
            // Each body takes the next stretch of points, so that their errors cancel.
            let own = (k * each..(k + 1) * each).map(|i| points[i % points.len()]);
            let within = own.filter(|&p| self.depth(body.to_world.transform_point3(p)) > 0.0);
            solid += body.volume() * within.count() as f64 / each as f64;
        }
        solid
    }
}

/// Up to `count` points spread evenly through a form, and at least one.
fn inside(form: &Form, count: usize) -> Vec<DVec3> {
    let bounds = form.metrics.bounds;
    let tries = (0..MAX_TRIES).map(|i| bounds.low + halton::point(i) * bounds.size());
    let points: Vec<DVec3> = tries.filter(|&point| form.contains(point)).take(count).collect();
    if points.is_empty() { vec![bounds.centre()] } else { points }
}
