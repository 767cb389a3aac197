//! Contacts with the walls of a container. Walls have no far side, so nothing can pass through.

use std::f64::consts::TAU;

use cairnpack_geom::Bounds;
use glam::{DVec2, DVec3};

use crate::convex::{Convex, Feature, Placed, RIM};
use crate::patch::{Candidates, Patch, Touch, widest};

#[derive(Clone, Copy, Debug)]
pub enum Wall {
    /// A plane through `point`, with the free space on the side of `normal`, which is along an axis.
    Plane { point: DVec3, normal: DVec3 },
    /// The inside of an endless tube about the z axis.
    Tube { radius: f64 },
    /// The inside of a sphere.
    Globe { centre: DVec3, radius: f64 },
}

impl Wall {
    /// How far a point is from the wall, and the wall's normal there.
    pub fn clearance(&self, at: DVec3) -> (f64, DVec3) {
        match *self {
            Self::Plane { point, normal } => ((at - point).dot(normal), normal),
            Self::Tube { radius } | Self::Globe { radius, .. } => {
                let (outwards, distance) = self.offset(at).normalize_and_length();
                (radius - distance, -outwards)
            }
        }
    }

    /// From the axis or the centre of a round wall to a point.
    fn offset(&self, at: DVec3) -> DVec3 {
        match *self {
            Self::Globe { centre, .. } => at - centre,
            _ => at.with_z(0.0),
        }
    }

    /// Gives `emit` the patches between this wall, as the first, and a piece.
    pub fn patches(&self, piece: &Placed, prediction: f64, mut emit: impl FnMut(Patch)) {
        let limit = prediction + piece.padding();
        let touch = |at: DVec3| {
            let (gap, normal) = self.clearance(at);
            Touch { point: at - normal * gap, gap }
        };
        if let Self::Plane { normal, .. } = *self {
            let deepest = touch(piece.support(-normal));
            if deepest.gap <= limit {
                let (mut feature, mut near) = (Feature::default(), Candidates::new());
                piece.find_feature(-normal, &mut feature);
                near.extend(
                    feature.corners.iter().copied().map(touch).filter(|own| own.gap <= limit),
                );
                emit(Patch::of(normal, &mut near, Some(deepest)).padded(0.0, piece.padding()));
            }
            return;
        }
        // On a curved wall, every point has a normal of its own.
        let mut near: Vec<Touch> =
            outermost(piece, |at| self.offset(at)).into_iter().map(touch).collect();
        near.retain(|touch| touch.gap <= limit);
        for touch in widest(&near) {
            let normal = self.clearance(touch.point).1;
            emit(
                Patch { normal, touches: [touch].into_iter().collect() }
                    .padded(0.0, piece.padding()),
            );
        }
    }
}

/// Points of a core, among them each one whose `offset` is longer than that of those around it.
pub fn outermost(piece: &Placed, offset: impl Fn(DVec3) -> DVec3) -> Vec<DVec3> {
    let frame = piece.frame;
    match *piece.convex {
        Convex::Ball { .. } => vec![frame.position],
        Convex::Capsule { half_length, .. } => {
            [-half_length, half_length].map(|z| frame.point(DVec3::Z * z)).into()
        }
        Convex::Cuboid { half } => {
            Bounds::around(DVec3::ZERO, half).corners().map(|p| frame.point(p)).into()
        }
        Convex::Triangle(corners) => corners.map(|p| frame.point(p)).into(),
        Convex::Polytope(ref polytope) => {
            polytope.corners.iter().map(|&p| frame.point(p)).collect()
        }
        Convex::Cylinder { radius, half_height } => {
            let mut points = Vec::new();
            for z in [-half_height, half_height] {
                let on_rim = |direction: DVec2| frame.point((direction * radius).extend(z));
                let height = |direction: DVec2| offset(on_rim(direction)).length_squared();
                let heights: Vec<f64> = RIM.iter().map(|&direction| height(direction)).collect();
                let n = RIM.len();
                for i in (0..n)
                    .filter(|&i| heights[i] >= heights[(i + 1) % n].max(heights[(i + n - 1) % n]))
                {
                    points.push(on_rim(climb(RIM[i], TAU / n as f64, height)));
                }
            }
            points
        }
    }
}

/// Refines a direction that is within `step` radians of a peak, by fitting parabolas.
fn climb(mut direction: DVec2, mut step: f64, height: impl Fn(DVec2) -> f64) -> DVec2 {
    for _ in 0..3 {
        let turned = |by: f64| (direction + direction.perp() * by).normalize();
        let (before, here, after) =
            (height(turned(-step)), height(direction), height(turned(step)));
        let bend = 2.0 * here - before - after;
        if bend > 0.0 {
            direction = turned(step * ((after - before) / (2.0 * bend)).clamp(-1.0, 1.0));
        }
        step /= 4.0;
    }
    direction
}
