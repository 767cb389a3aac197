//! A job in the engine's units, and the way back to the user's.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::polygon::{self, Ring};
use cairnpack_core::random::Random;
use cairnpack_core::{Error, Geometry, Placement, Result, Rotation};
use glam::DVec2;

use crate::arrangement::Pose;
use crate::part::Part;
use crate::{NestOptions, Rotations};

/// A disc is nested as the polygon around it, which touches it in rows and in a honeycomb.
const DISC_SIDES: usize = 48;
/// Parts that overlap by less than this many gauges only touch.
const TOUCHING: f64 = 1e-10;
const LEAST_EDGE: f64 = 1e-11;
/// The narrowest way of a finely drawn part is looked for across so many of its edges.
const WIDTHS_TRIED: usize = 1000;
const MAX_NEAR_PAIRS: f64 = 3e5;
/// So many of the longest edges are tried along and across the strip.
const ALIGNED_EDGES: usize = 12;

#[derive(Clone)]
pub struct Problem {
    /// The part, and its mirror image if that is allowed.
    pub parts: Vec<Part>,
    pub copies: usize,
    pub height: f64,
    pub spacing: f64,
    /// The allowed angles, unless all are.
    pub turns: Option<Vec<f64>>,
    /// For each part, allowed angles that are worth trying, the likeliest first.
    pub aligned: Vec<Vec<f64>>,
    /// How far a part reaches from its centre.
    pub radius: f64,
    /// The depth up to which an overlap is only rounding.
    pub touching: f64,
    /// The user's length that is 1 inside.
    pub unit: f64,
    /// The outline's centre of mass, in the user's coordinates.
    centre: DVec2,
}

/// The difference of two angles, from −π to π.
pub fn angle_between(from: f64, to: f64) -> f64 {
    libm::remainder(to - from, TAU)
}

/// The angles that lay an edge of a ring along the x axis, the longest edge first.
fn level_angles(ring: &[DVec2]) -> Vec<(f64, f64)> {
    let level = |(a, b): polygon::Edge| (a.distance(b), -libm::atan2(b.y - a.y, b.x - a.x));
    polygon::edges(ring).map(level).collect()
}

fn aligned_angles(part: &Part, outline: &[DVec2]) -> Vec<f64> {
    let mut edges = [level_angles(outline), level_angles(&part.hull)].concat();
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut angles: Vec<f64> = Vec::new();
    for (_, angle) in edges {
        let is_new = angles.iter().all(|&known| angle_between(known, angle).abs() > 1e-9);
        if is_new && angles.len() < 4 * ALIGNED_EDGES {
            angles.extend((0..4).map(|quarter| angle + f64::from(quarter) * FRAC_PI_2));
        }
    }
    // A convex outline is narrowest across one of its edges.
    let height = |angle: f64| part.bounds(angle)[1].y - part.bounds(angle)[0].y;
    let heights = level_angles(&part.hull)
        .into_iter()
        .step_by(part.hull.len().div_ceil(WIDTHS_TRIED))
        .map(|(_, angle)| (height(angle), angle));
    angles.extend(heights.min_by(|a, b| a.0.total_cmp(&b.0)).map(|least| least.1));
    angles
}

impl Problem {
    pub fn new(options: &NestOptions) -> Result<Self> {
        let geometry = &options.shape.geometry;
        // No copy fits in a hole of another, so holes play no part.
        let outline: Ring = match *geometry {
            Geometry::Ball { radius } => {
                let half = PI / DISC_SIDES as f64;
                let corners = polygon::circle(radius / libm::cos(half), DISC_SIDES).into_iter();
                corners.map(|p| DVec2::from_angle(half).rotate(p)).collect()
            }
            _ => polygon::rings(geometry, 0).swap_remove(0),
        };
        let unit = polygon::signed_area(&outline).sqrt();
        let centre = Moments::of(geometry, 2).centre.truncate();
        let mut own: Ring = outline.iter().map(|&p| (p - centre) / unit).collect();
        // An edge this short has no direction to speak of, and may even have become a point.
        own.dedup_by(|next, kept| next.distance(*kept) < LEAST_EDGE);
        let first = own[0];
        own.pop_if(|last| last.distance(first) < LEAST_EDGE);
        let mirrored = own.iter().rev().map(|p| p.with_x(-p.x)).collect();
        let outlines = if options.mirror { vec![own, mirrored] } else { vec![own] };
        let parts: Vec<Part> =
            outlines.iter().map(|ring| Part::new(std::slice::from_ref(ring))).collect();
        let turns = match &options.rotations {
            Rotations::Any => None,
            Rotations::Only(degrees) => {
                Some(degrees.iter().map(|angle| angle.to_radians()).collect::<Vec<_>>())
            }
        };
        let aligned = |(part, outline): (&Part, &Ring)| {
            turns.clone().unwrap_or_else(|| aligned_angles(part, outline))
        };
        let problem = Self {
            aligned: parts.iter().zip(&outlines).map(aligned).collect(),
            radius: parts.iter().map(|part| part.radius).fold(0.0, f64::max),
            parts,
            copies: options.copies,
            height: (options.strip - 2.0 * options.margin) / unit,
            spacing: options.spacing / unit,
            turns,
            touching: TOUCHING * Metrics::of(geometry, 2).gauge() / unit,
            unit,
            centre,
        };
        let least = problem.boxes().map(|(_, [low, high])| high.y - low.y).fold(f64::MAX, f64::min);
        if least > problem.height + problem.touching {
            let cause = format!(
                "the part fits the strip in no allowed rotation: it needs a height of {}, and there is {}",
                (least * unit + 2.0 * options.margin) as f32,
                options.strip as f32
            );
            let remedy =
                "check the units, or allow a higher strip, a smaller margin or more rotations";
            return Err(Error::new(cause, remedy).at(format!("`{}`", options.shape.name)));
        }
        Ok(problem)
    }

    /// Each aligned pose, at the origin, with its bounds.
    pub fn boxes(&self) -> impl Iterator<Item = (Pose, [DVec2; 2])> {
        let kinds = self.aligned.iter().enumerate();
        kinds.flat_map(move |(kind, angles)| {
            angles.iter().map(move |&angle| {
                (Pose::new(kind, DVec2::ZERO, angle), self.parts[kind].bounds(angle))
            })
        })
    }

    /// The same on a share of the strip's height.
    pub fn narrowed(&self, share: f64) -> Self {
        Self { height: self.height * share, ..self.clone() }
    }

    /// Whether a part may lie at an angle.
    pub fn allows(&self, angle: f64) -> bool {
        self.turns
            .as_ref()
            .is_none_or(|turns| turns.iter().any(|&turn| angle_between(turn, angle).abs() < 1e-9))
    }

    /// About the room that a part takes up with its spacing, if nothing is wasted.
    pub fn footprint(&self) -> f64 {
        (1.0 + self.spacing) * (1.0 + self.spacing)
    }

    /// Whether a step on so many parts, in a cell or not, is quick enough for the time to be kept.
    pub fn is_workable(&self, count: usize, periodic: bool) -> bool {
        let across = 4.0 * self.radius + 2.0 * self.spacing;
        let near = across * across.min(self.height + self.spacing) / self.footprint();
        count as f64 * if periodic { near } else { near.min(count as f64) } <= MAX_NEAR_PAIRS
    }

    /// About the length of strip that some parts take up in a good layout.
    pub fn length_for(&self, count: usize) -> f64 {
        count as f64 * self.footprint() / (0.72 * (self.height + self.spacing))
    }

    /// A part at the origin, at an allowed angle: often one that lines an edge up with the strip.
    pub fn any_pose(&self, random: &mut Random) -> Pose {
        let kind = random.index(self.parts.len());
        let angle = match &self.turns {
            Some(turns) => turns[random.index(turns.len())],
            None if random.unit() < 0.7 => TAU * random.unit(),
            None => {
                let (aligned, rank) = (&self.aligned[kind], random.unit());
                aligned[(rank * rank * aligned.len() as f64) as usize]
            }
        };
        Pose::new(kind, DVec2::ZERO, angle)
    }

    /// A pose in the user's terms, with the strip's inner corner at `origin`.
    pub fn placement(&self, pose: &Pose, origin: DVec2) -> Placement {
        let mirror = pose.kind == 1;
        let centre = if mirror { self.centre.with_x(-self.centre.x) } else { self.centre };
        let listed =
            self.turns.iter().flatten().find(|&&turn| angle_between(turn, pose.angle).abs() < 1e-9);
        let angle = listed.copied().unwrap_or(angle_between(0.0, pose.angle));
        let position = origin + pose.at * self.unit - DVec2::from_angle(angle).rotate(centre);
        let mut placement = Placement::new(0, position.to_array(), Some(Rotation::Angle(angle)));
        placement.mirror = mirror;
        placement
    }
}
