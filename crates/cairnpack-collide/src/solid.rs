//! A body as a set of convex pieces.

use cairnpack_geom::Bounds;
use glam::{DVec3, Mat3A, Vec3A};

use crate::convex::{Convex, Placed};
use crate::distance::separation;
use crate::frame::Frame;

const MAX_ADVANCES: usize = 24;

/// A box along the axes, in the form that is quickest to turn and to compare.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    centre: Vec3A,
    half: Vec3A,
}

impl Block {
    fn of(bounds: Bounds) -> Self {
        Self { centre: bounds.centre().as_vec3a(), half: bounds.size().as_vec3a() / 2.0 }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.centre - other.centre).abs().cmple(self.half + other.half).all()
    }
}

#[derive(Debug)]
pub struct Piece {
    pub convex: Convex,
    pub block: Block,
    /// The centre and the radius of a ball that holds the piece.
    pub centre: DVec3,
    pub reach: f64,
}

#[derive(Debug)]
pub struct Solid {
    pub pieces: Vec<Piece>,
    /// The convex hull.
    pub envelope: Convex,
    pub bounds: Bounds,
    /// The radius of a ball about the origin that holds every piece.
    pub reach: f64,
}

impl Solid {
    pub fn new(convexes: Vec<Convex>, envelope: Convex) -> Self {
        let reach = convexes.iter().map(|c| c.reach_from(DVec3::ZERO)).fold(0.0, f64::max);
        let bounds = convexes.iter().fold(Bounds::EMPTY, |all, convex| all.union(convex.bounds()));
        let piece = |convex: Convex| {
            let (centre, block) = (convex.bounds().centre(), Block::of(convex.bounds()));
            Piece { reach: convex.reach_from(centre), centre, block, convex }
        };
        Self { pieces: convexes.into_iter().map(piece).collect(), envelope, bounds, reach }
    }

    /// Its piece, if it has just one.
    pub fn only(&self) -> Option<&Convex> {
        if let [piece] = &self.pieces[..] { Some(&piece.convex) } else { None }
    }

    /// The pieces that may be within `reach` of another solid, each with its box as the other sees
    /// it. None of the other is short of the plane that has this `normal` and `offset`.
    pub fn pieces_near(
        &self,
        frame: &Frame,
        (other, other_frame): (&Self, &Frame),
        (normal, offset): (DVec3, f64),
        reach: f64,
    ) -> Vec<(usize, Block)> {
        let seen = other_frame.sees(frame);
        let turn = Mat3A::from((seen.rotation * (seen.scale / other_frame.scale)).as_mat3());
        let (spread, shift) = (turn.abs(), (seen.position / other_frame.scale).as_vec3a());
        let (whole, padding) = (Block::of(other.bounds), (reach / other_frame.scale) as f32);
        let direction = frame.local_direction(normal);
        let least = (offset - reach - frame.position.dot(normal)) / frame.scale;
        let (along, mut near) = (direction.as_vec3a(), Vec::new());
        for (i, Piece { convex, block: Block { centre, half }, .. }) in
            self.pieces.iter().enumerate()
        {
            if centre.dot(along) + half.dot(along.abs()) < least as f32 {
                continue;
            }
            let block = Block { centre: turn * *centre + shift, half: spread * *half + padding };
            if block.meets(&whole)
                && convex.support(direction).dot(direction) + convex.padding() >= least
            {
                near.push((i, block));
            }
        }
        near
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
        let level = Frame { position: frame.position.with_z(0.0), ..*frame };
        // The height at which the balls around two pieces touch, and the way from one to the other.
        let meeting = |apart: DVec3, reach: f64| {
            let room = (reach + gap) * (reach + gap) - apart.truncate().length_squared();
            let rise =
                (room > 0.0).then(|| room.sqrt()).filter(|rise| apart.z - rise <= ceiling)?;
            let height = (apart.z + rise).min(ceiling);
            Some((height, apart - DVec3::Z * height))
        };
        let land = |own: &Convex, others: &Convex, (height, way): (f64, DVec3), end: f64| {
            let frame = Frame { position: level.position.with_z(height), ..level };
            let (falling, lying) =
                (Placed { convex: own, frame: &frame }, Placed { convex: others, frame: below });
            approach(&falling, &lying, way.normalize_or(DVec3::NEG_Z), gap, -1.0, end)
        };
        let reach = self.reach * frame.scale + other.reach * below.scale;
        let Some(start) = meeting(below.position - level.position, reach) else { return floor };
        let top = land(&self.envelope, &other.envelope, start, floor);
        if top <= floor || self.only().and(other.only()).is_some() {
            return top;
        }
        let centres: Vec<DVec3> =
            self.pieces.iter().map(|piece| level.point(piece.centre)).collect();
        let mut meetings = Vec::new();
        for obstacle in &other.pieces {
            let (centre, reach) = (below.point(obstacle.centre), obstacle.reach * below.scale);
            for (piece, own) in self.pieces.iter().zip(&centres) {
                let start = meeting(centre - own, reach + piece.reach * frame.scale);
                meetings.extend(
                    start.filter(|start| start.0 > floor).map(|start| (start, piece, obstacle)),
                );
            }
        }
        // The highest first, since they spare the search for all that are lower.
        meetings.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        meetings.into_iter().fold(floor, |highest, ((height, way), piece, obstacle)| {
            land(&piece.convex, &obstacle.convex, (height.min(top), way), highest)
        })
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
