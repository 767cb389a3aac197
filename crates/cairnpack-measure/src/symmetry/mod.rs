//! Rotational symmetry: finding a shape's, and comparing orientations modulo it.

mod detect;
mod invariant;
mod kind;
mod outline;
mod tilt;

use cairnpack_core::{Error, Geometry, Result, Shape};
use glam::{DMat3, DQuat, DVec3};
pub use kind::{ANGLE_BINS, Kind};

/// Two turns whose quaternions' product is nearer to 1 than this, about 1.6°, are the same.
const SAME_TURN: f64 = 1e-4;

/// The rotations that leave a shape as it is, in its reference frame.
#[derive(Clone, Debug)]
pub enum Symmetry {
    /// In the plane, those by multiples of a whole turn over `fold`.
    Planar { fold: usize },
    /// Any about z, and unless the two ends differ, those that swap them.
    Axial { is_polar: bool },
    /// A finite group in space.
    Finite {
        turns: Vec<DQuat>,
        /// The outward normal of the largest flat face.
        face: DVec3,
        /// The spread of the mass at unit volume, which tells unlike shapes of one group apart.
        spread: DMat3,
    },
}

fn is_same_turn(a: DQuat, b: DQuat) -> bool {
    a.dot(b).abs() > 1.0 - SAME_TURN
}

impl Symmetry {
    pub fn name(&self) -> String {
        match self {
            Self::Planar { fold } => format!("{fold}-fold"),
            Self::Axial { is_polar } => if *is_polar { "polar" } else { "axial" }.into(),
            Self::Finite { turns, .. } => match (turns.len(), highest_fold(turns)) {
                (1, _) => "none".into(),
                (4, 2) => "box".into(),
                (12, 3) => "tetrahedral".into(),
                (24, 4) => "cubic".into(),
                (60, 5) => "icosahedral".into(),
                (order, fold) if order == fold => format!("{fold}-fold cyclic"),
                (_, fold) => format!("{fold}-fold dihedral"),
            },
        }
    }

    /// Whether it means something to say that a body of each is turned the same way.
    fn is_comparable(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Planar { fold }, Self::Planar { fold: other }) => fold == other,
            (Self::Axial { is_polar }, Self::Axial { is_polar: other }) => is_polar == other,
            (
                Self::Finite { turns, face, spread },
                Self::Finite { turns: t, face: f, spread: s },
            ) => {
                spread.abs_diff_eq(*s, 1e-6)
                    && turns.len() == t.len()
                    && turns.iter().all(|&own| t.iter().any(|&turn| is_same_turn(own, turn)))
                    && turns.iter().any(|&turn| (turn * *face).abs_diff_eq(*f, 1e-3))
            }
            _ => false,
        }
    }
}

/// How many times the smallest of some turns goes into a whole one.
fn highest_fold(turns: &[DQuat]) -> usize {
    let proper = turns.iter().filter(|&&turn| !is_same_turn(turn, DQuat::IDENTITY));
    let half_angle =
        proper.map(|turn| libm::acos(turn.w.abs())).fold(std::f64::consts::PI, f64::min);
    (std::f64::consts::PI / half_angle).round() as usize
}

/// How a body is turned from the reference frame of its kind.
#[derive(Clone, Copy)]
pub struct Pose {
    pub kind: usize,
    pub turn: DQuat,
}

impl Pose {
    pub fn turned(self, rotation: DQuat) -> Self {
        Self { turn: rotation * self.turn, ..self }
    }
}

/// The kinds of body met so far.
pub struct Kinds {
    pub kinds: Vec<Kind>,
    pub notes: Vec<String>,
    /// The user's m.
    imposed: Option<usize>,
    /// Pooled layouts mostly share their shapes, and a search for symmetry is slow.
    known: Vec<(Shape, bool, Option<Pose>)>,
}

impl Kinds {
    pub fn new(imposed: Option<usize>) -> Self {
        Self { kinds: Vec::new(), notes: Vec::new(), imposed, known: Vec::new() }
    }

    /// The pose of an unturned body of a shape; `None` if it has no orientation. `distance` is the
    /// signed distance to the shape.
    pub fn admit(
        &mut self,
        shape: &Shape,
        mirror: bool,
        dimension: usize,
        distance: impl Fn(DVec3) -> f64,
    ) -> Result<Option<Pose>> {
        if let Some(known) = self.known.iter().find(|own| own.1 == mirror && own.0 == *shape) {
            return Ok(known.2);
        }
        let mut found = detect::symmetry(&shape.geometry, mirror, dimension, &distance);
        if let (Some(fold), 2) = (self.imposed, dimension) {
            if let Some((Symmetry::Planar { fold: own }, _)) = found
                && fold % own != 0
            {
                self.note(format!(
                    "a shape is {own}-fold and {fold} is no multiple of that, so g_{fold} depends \
                     on which of its equal sides the file takes for the first"
                ));
            }
            found = Some((Symmetry::Planar { fold }, found.map_or(DQuat::IDENTITY, |own| own.1)));
        } else if found.is_none() && !matches!(shape.geometry, Geometry::Ball { .. }) {
            self.note("a shape is so round that its orientation is ignored".into());
        } else if found.is_none() && self.imposed.is_some() {
            self.note("spheres have no orientation, so the symmetry doesn't apply to them".into());
        }
        let pose = found.map(|(symmetry, turn)| {
            Ok::<_, Error>(Pose { kind: self.kind_for(symmetry, &shape.name)?, turn })
        });
        let pose = pose.transpose()?;
        self.known.push((shape.clone(), mirror, pose));
        Ok(pose)
    }

    fn kind_for(&mut self, symmetry: Symmetry, name: &String) -> Result<usize> {
        let known = self.kinds.iter().position(|kind| kind.symmetry.is_comparable(&symmetry));
        let index = known.unwrap_or(self.kinds.len());
        if known.is_none() {
            self.kinds.push(Kind::new(symmetry, self.imposed)?);
        }
        if !self.kinds[index].shapes.contains(name) {
            self.kinds[index].shapes.push(name.clone());
        }
        Ok(index)
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
