//! Rational Bézier curves, of which every spline is made.

use cairnpack_geom::polygon::distance_to_edge;
use glam::{DVec2, DVec3};

/// Bounds the work that a tolerance near zero could ask for.
const MOST_HALVINGS: u32 = 12;
/// Gauss and Legendre's rule of three points on 0..1, exact up to degree 5.
const QUADRATURE: [(f64, f64); 3] = [
    (0.112_701_665_379_258_3, 5.0 / 18.0),
    (0.5, 8.0 / 18.0),
    (0.887_298_334_620_741_7, 5.0 / 18.0),
];

/// Control points as (weight · x, weight · y, weight).
#[derive(Clone)]
pub struct Bezier(pub Vec<DVec3>);

fn projected(point: DVec3) -> DVec2 {
    point.truncate() / point.z
}

impl Bezier {
    pub fn point(&self, index: usize) -> DVec2 {
        projected(self.0[index])
    }

    fn degree(&self) -> usize {
        self.0.len() - 1
    }

    fn is_plain_cubic(&self) -> bool {
        self.degree() <= 3 && self.0.iter().all(|p| (p.z / self.0[0].z - 1.0).abs() < 1e-14)
    }

    /// De Casteljau's construction.
    fn split(&self, t: f64) -> [Self; 2] {
        let (mut before, mut after) = (vec![self.0[0]], self.0.clone());
        for count in (1..after.len()).rev() {
            (0..count).for_each(|i| after[i] = after[i].lerp(after[i + 1], t));
            before.push(after[0]);
        }
        [Self(before), Self(after)]
    }

    /// The point at `t` below 1, and the derivative there.
    fn at(&self, t: f64) -> (DVec2, DVec2) {
        let [_, rest] = self.split(t);
        (rest.point(0), rest.slope(0, 1) / (1.0 - t))
    }

    /// The derivative at an end, pointing to the control point next to it.
    fn slope(&self, end: usize, next: usize) -> DVec2 {
        (self.point(next) - self.point(end)) * self.degree() as f64 * self.0[next].z / self.0[end].z
    }

    /// Halves the curve until `accept` takes each piece. It is told when it has to.
    fn halve(&self, halvings: u32, accept: &mut dyn FnMut(&Self, bool) -> bool) {
        if !accept(self, halvings == 0) {
            self.split(0.5).iter().for_each(|half| half.halve(halvings - 1, accept));
        }
    }

    pub fn pieces(&self, tolerance: f64, visit: &mut dyn FnMut(&[DVec2])) {
        self.halve(MOST_HALVINGS, &mut |piece, last| {
            let points: Vec<DVec2> = piece.0.iter().copied().map(projected).collect();
            let chord = (points[0], points[piece.degree()]);
            let flat = last || points.iter().all(|&p| distance_to_edge(p, chord) <= tolerance);
            if flat {
                visit(&points);
            }
            flat
        });
    }

    pub fn cubics(&self, tolerance: f64) -> Vec<[DVec2; 4]> {
        let mut cubics = Vec::new();
        self.halve(MOST_HALVINGS, &mut |piece, last| {
            let n = piece.degree();
            let (from, to) = (piece.point(0), piece.point(n));
            if n == 3 && piece.is_plain_cubic() {
                cubics.push([from, piece.point(1), piece.point(2), to]);
                return true;
            }
            let cubic =
                [from, from + piece.slope(0, 1) / 3.0, to + piece.slope(n, n - 1) / 3.0, to];
            let stand_in = Self(cubic.map(|p| p.extend(1.0)).to_vec());
            // Half the tolerance is kept for what lies between the samples.
            let near = |t: f64| stand_in.at(t).0.distance(piece.at(t).0) <= tolerance / 2.0;
            let close = last || piece.is_plain_cubic() || (1..8).all(|i| near(f64::from(i) / 8.0));
            cubics.extend(close.then_some(cubic));
            close
        });
        cubics
    }

    pub fn swept_area(&self, origin: DVec2) -> f64 {
        let mut area = 0.0;
        self.halve(4, &mut |piece, last| {
            let exact_enough = last || piece.is_plain_cubic();
            for (t, weight) in QUADRATURE.into_iter().filter(|_| exact_enough) {
                let (point, slope) = piece.at(t);
                area += weight * (point - origin).perp_dot(slope) / 2.0;
            }
            exact_enough
        });
        area
    }
}
