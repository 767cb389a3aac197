//! A body as a set of convex pieces.

use cairnpack_core::metrics::Bounds;
use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::convex::{Convex, Placed};
use super::distance::separation;

const MAX_ADVANCES: usize = 24;

/// Where a body lies, and how large it is.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub rotation: DMat3,
    pub position: DVec3,
    pub scale: f64,
}

impl Frame {
    pub const WORLD: Self = Self { rotation: DMat3::IDENTITY, position: DVec3::ZERO, scale: 1.0 };

    pub fn new(position: DVec3, rotation: DQuat, scale: f64) -> Self {
        Self { rotation: DMat3::from_quat(rotation), position, scale }
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.rotation * (local * self.scale) + self.position
    }

    #[inline]
    pub fn local_direction(&self, direction: DVec3) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.rotation;
        DVec3::new(x_axis.dot(direction), y_axis.dot(direction), z_axis.dot(direction))
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.rotation * self.scale, self.position)
    }
}

#[derive(Debug)]
pub struct Piece {
    pub convex: Convex,
    pub bounds: Bounds,
    /// The radius of a ball about the centre of the bounds that holds the piece.
    pub reach: f64,
}

#[derive(Debug)]
pub struct Solid {
    pub pieces: Vec<Piece>,
    pub bounds: Bounds,
    /// The radius of a ball about the origin that holds every piece.
    pub reach: f64,
}

impl Solid {
    pub fn new(convexes: Vec<Convex>) -> Self {
        let reach = convexes.iter().map(|c| c.reach_from(DVec3::ZERO)).fold(0.0, f64::max);
        let piece = |convex: Convex| {
            let bounds = convex.bounds();
            Piece { reach: convex.reach_from(bounds.centre()), bounds, convex }
        };
        let pieces: Vec<Piece> = convexes.into_iter().map(piece).collect();
        let bounds = pieces.iter().fold(Bounds::EMPTY, |all, piece| all.union(piece.bounds));
        Self { pieces, bounds, reach }
    }

    /// Visits the pairs of pieces, in order, whose boxes are within `reach` as seen from either
    /// body.
    pub fn near_pieces(
        &self,
        frame: &Frame,
        (other, other_frame): (&Self, &Frame),
        reach: f64,
        mut visit: impl FnMut(usize, usize),
    ) {
        let to_own = frame.affine().inverse() * other_frame.affine();
        let to_other = to_own.inverse();
        let seen_from = |solid: &Self, map: &DAffine3, reach: f64, whole: Bounds| {
            let boxes = solid.pieces.iter().map(|piece| piece.bounds.mapped(map).padded(reach));
            boxes.enumerate().filter(|(_, bounds)| bounds.meets(whole)).collect::<Vec<_>>()
        };
        let own = seen_from(self, &to_other, reach / other_frame.scale, other.bounds);
        if own.is_empty() {
            return;
        }
        let others = seen_from(other, &to_own, reach / frame.scale, self.bounds);
        for &(i, in_other) in &own {
            for &(j, in_own) in &others {
                if in_other.meets(other.pieces[j].bounds) && in_own.meets(self.pieces[i].bounds) {
                    visit(i, j);
                }
            }
        }
    }

    /// The height at which this body, falling straight down from `ceiling`, comes within about
    /// `gap` of another; or `floor`, if that is higher. The height of `frame` plays no part.
    pub fn landing(
        &self,
        frame: &Frame,
        (other, below): (&Self, &Frame),
        gap: f64,
        [floor, ceiling]: [f64; 2],
    ) -> f64 {
        let mut highest = floor;
        let mut frame = Frame { position: frame.position.with_z(0.0), ..*frame };
        let own_centres: Vec<DVec3> =
            self.pieces.iter().map(|p| frame.point(p.bounds.centre())).collect();
        for obstacle in &other.pieces {
            let centre = below.point(obstacle.bounds.centre());
            for (piece, own_centre) in self.pieces.iter().zip(&own_centres) {
                let reach = piece.reach * frame.scale + obstacle.reach * below.scale + gap;
                let apart = centre - *own_centre;
                let room = reach * reach - apart.truncate().length_squared();
                if room <= 0.0 || apart.z - room.sqrt() > ceiling {
                    continue;
                }
                // From where their balls touch.
                frame.position.z = (apart.z + room.sqrt()).min(ceiling);
                let hint = (apart - DVec3::Z * frame.position.z).normalize_or(DVec3::NEG_Z);
                let falling = Placed { convex: &piece.convex, frame: &frame };
                let lying = Placed { convex: &obstacle.convex, frame: below };
                highest = approach(&falling, &lying, hint, gap, -1.0, highest);
            }
        }
        highest
    }
}

/// Moves a piece up (`way` 1) or down (−1), each time as far as the plane between the two allows,
/// and gives the height at which it is within about `gap` of the obstacle; or `end`, if that comes
/// first.
pub fn approach(
    piece: &Placed,
    obstacle: &Placed,
    hint: DVec3,
    gap: f64,
    way: f64,
    end: f64,
) -> f64 {
    let (mut frame, mut normal) = (*piece.frame, hint);
    for advance in 1.. {
        if way * frame.position.z >= way * end {
            break;
        }
        let found = separation(&Placed { frame: &frame, ..*piece }, obstacle, normal, f64::MAX);
        let clear = found.gap - piece.padding() - obstacle.padding();
        normal = found.normal;
        if clear <= gap || advance == MAX_ADVANCES {
            return frame.position.z;
        } else if way * normal.z < 1e-9 {
            break;
        }
        frame.position.z += (clear - gap / 2.0) / normal.z;
    }
    end
}
