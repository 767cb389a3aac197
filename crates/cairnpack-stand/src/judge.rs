//! Puts each question to the solver that suits the layout.
//!
//! A level stack without friction has an exact answer. With friction that answer is still asked for
//! first, since vertical forces that hold a stack hold it on any surface.

use std::borrow::Cow;

use glam::DVec3;

use crate::equilibrium::{Collapse, Equilibrium, Tilt, Wanted};
use crate::model::{DRY_STONE, Model};
use crate::structure::{Contact, Finding, Forces, Loading, Stop, Structure, Twist, WORLD};
use crate::upright::{Proof, Solver};
use crate::{StandOptions, Verdict, thrust};

/// A shrinking by this share of the widest is more than the friction solver's tolerance. It is also
/// how precisely that solver finds a margin.
const CLEAR_OF_EDGES: f64 = 1e-5;

/// With this friction nothing slides below a tilt of 89.4°. More would drown the pushes in rounding.
const NO_SLIDING: f64 = 100.0;

/// A stack that bears this share of its friction, in g, may be falling only because it slides.
const ALMOST: f64 = 0.95;

pub struct Judge<'a> {
    pub model: &'a Model,
    pub options: &'a StandOptions,
    pub stop: Stop<'a>,
}

/// The structure with only its first blocks and the fixed ones. The others are fixed out of reach.
fn first_of(whole: &Structure, count: usize) -> Cow<'_, Structure> {
    if count == whole.blocks.len() {
        return Cow::Borrowed(whole);
    }
    let mut part = whole.clone();
    let is_there = |&block: &usize| block < count || block == WORLD || whole.blocks[block].is_fixed;
    part.contacts.retain(|contact| contact.blocks.iter().all(is_there));
    part.blocks[count..].iter_mut().for_each(|block| block.is_fixed = true);
    Cow::Owned(part)
}

/// A fall of blocks as one under vertical forces, with its sideways motion, if no friction can prevent
/// it: they touch others only from above and at one height.
fn toppling(structure: &Structure, twists: &[Twist]) -> Option<Vec<Twist>> {
    let moves = |block: usize| twists.get(block).is_some_and(Twist::moves);
    let outer = structure
        .contacts
        .iter()
        .filter(|contact| moves(contact.blocks[0]) != moves(contact.blocks[1]));
    let mut heights = outer.map(|contact| {
        (moves(contact.blocks[0]) && contact.normal == DVec3::Z)
            .then(|| contact.patch.corners(0.0)[0].z)
    });
    let height = heights.next().unwrap_or(Some(0.0))?;
    let is_hinged = heights.all(|other| other == Some(height));
    let turned = |(twist, block): (&Twist, &crate::structure::Block)| Twist {
        velocity: twist.velocity + twist.spin.cross(DVec3::Z * (block.centre.z - height)),
        ..*twist
    };
    is_hinged.then(|| twists.iter().zip(&structure.blocks).map(turned).collect())
}

impl Judge<'_> {
    /// Where nothing slants and no friction is given, a push from the side can only tip things over.
    fn equilibrium<'b>(&'b self, structure: &'b Structure) -> Equilibrium<'b> {
        let is_pushed = self.model.loads.iter().any(|own| own.1.truncate().length() > 0.0);
        let friction = self.model.friction.unwrap_or(if is_pushed { NO_SLIDING } else { 0.0 });
        Equilibrium::new(structure, friction, self.stop)
    }

    /// The verdict on the whole, with the forces that springs would give.
    pub fn verdict(&self) -> (Verdict, Finding) {
        let structure = &self.model.structure;
        let (verdict, mut finding) = self.decide(structure.blocks.len(), Wanted::NaturalForces);
        if let Finding::Stands(forces) = &mut finding {
            for (contact, forces) in structure.contacts.iter().zip(forces) {
                if forces.iter().all(|own| own.1.truncate().length() == 0.0) {
                    *forces = Vec::from_iter(thrust::resultant(contact, forces));
                }
            }
        }
        (verdict, finding)
    }

    /// The verdict on the first blocks, and its reason.
    pub fn verdict_after(&self, count: usize) -> (Verdict, Finding) {
        self.decide(count, Wanted::AnyForces)
    }

    fn decide(&self, count: usize, wanted: Wanted) -> (Verdict, Finding) {
        let (Model { structure, friction, .. }, delta) = (self.model, self.options.delta);
        let Some(exact) = &self.model.exact else { return self.gripping(count, None, wanted) };
        let mut stack = Cow::Borrowed(&exact.stack);
        if count < stack.weights.len() {
            stack.to_mut().truncate(count);
        }
        let solver = Solver::new(&stack, self.stop);
        let (verdict, proof) = solver.verdict(delta);
        let mut finding = exact.finding(&proof, structure);
        if verdict.stands() && wanted == Wanted::NaturalForces && solver.has_choices() {
            let delta = if verdict == Verdict::Stable { delta } else { 0.0 };
            let natural = self.equilibrium(structure).vertical_forces(delta);
            finding = natural.map_or(finding, Finding::Stands);
        }
        if verdict != Verdict::Stable && friction.is_some() {
            return self.gripping(count, Some((verdict, finding, proof.is_rigid_fall())), wanted);
        }
        let natural = (verdict == Verdict::Unstable).then(|| solver.natural_fall()).flatten();
        (verdict, natural.map_or(finding, |rises| exact.finding(&Proof::Falls(rises), structure)))
    }

    /// The same with friction, given what is known exactly of the stack under vertical forces.
    fn gripping(
        &self,
        count: usize,
        vertical: Option<(Verdict, Finding, bool)>,
        wanted: Wanted,
    ) -> (Verdict, Finding) {
        let structure = first_of(&self.model.structure, count);
        let equilibrium = self.equilibrium(&structure);
        let decide = |delta: f64| equilibrium.decide(delta, Loading::UPRIGHT, wanted);
        let unknown = (Verdict::Undecided, Finding::Undecided);
        let is_clear = self.options.delta >= CLEAR_OF_EDGES * structure.most_margin;
        let strict = match decide(self.options.delta) {
            forces @ Finding::Stands(_) if is_clear || vertical.is_none() => {
                return (Verdict::Stable, forces);
            }
            Finding::Undecided if vertical.is_none() => {
                match self.without_sides(&structure, wanted) {
                    Some(forces) => return (Verdict::Stable, Finding::Stands(forces)),
                    None => Finding::Undecided,
                }
            }
            other => other,
        };
        let standing = |forces| match strict {
            Finding::Stands(_) => (Verdict::Stable, forces),
            Finding::Falls(_) => (Verdict::Marginal, forces),
            Finding::Undecided => unknown.clone(),
        };
        match (vertical, decide(0.0)) {
            (Some((Verdict::Marginal | Verdict::Stable, forces, _)), _)
            | (None, forces @ Finding::Stands(_)) => standing(forces),
            (_, fall @ Finding::Falls(_)) => (Verdict::Unstable, fall),
            (Some((_, exact, is_rigid)), _) => {
                // Forces on the very edge may be within tolerance of ones beyond it.
                let fall = match exact {
                    Finding::Falls(twists) if is_rigid => toppling(&structure, &twists),
                    _ => None,
                };
                match (fall, decide(CLEAR_OF_EDGES * structure.most_margin)) {
                    (Some(twists), _) => (Verdict::Unstable, Finding::Falls(twists)),
                    (None, forces @ Finding::Stands(_)) => standing(forces),
                    _ => unknown,
                }
            }
            (None, Finding::Undecided) => unknown,
        }
    }

    /// Forces that hold it with no help from upright contacts. Those tie many stacks that stand side by
    /// side into one problem, which may be too hard where each alone is not.
    fn without_sides(&self, whole: &Structure, wanted: Wanted) -> Option<Forces> {
        let mut apart = whole.clone();
        apart.contacts.retain(|contact| !contact.is_upright());
        let is_easier = apart.contacts.len() < whole.contacts.len();
        let finding = is_easier.then(|| {
            self.equilibrium(&apart).decide(self.options.delta, Loading::UPRIGHT, wanted)
        })?;
        let Finding::Stands(forces) = finding else { return None };
        let mut forces = forces.into_iter();
        let own = |contact: &Contact| {
            if contact.is_upright() { Vec::new() } else { forces.next().unwrap_or_default() }
        };
        Some(whole.contacts.iter().map(own).collect())
    }

    /// Of a stack that stands.
    pub fn margin(&self, verdict: Verdict) -> f64 {
        let (Model { structure, friction, .. }, delta) = (self.model, self.options.delta);
        let mut known =
            if verdict == Verdict::Stable { delta.min(structure.most_margin) } else { 0.0 };
        if let Some(exact) = &self.model.exact {
            let solver = Solver::new(&exact.stack, self.stop);
            let verdict = if friction.is_none() { verdict } else { solver.verdict(delta).0 };
            if verdict.stands() {
                known = known.max(solver.margin(structure.most_margin, (verdict, delta)));
            }
            if friction.is_none() {
                return known;
            }
        }
        let most = if verdict == Verdict::Stable {
            structure.most_margin
        } else {
            delta.min(structure.most_margin)
        };
        self.equilibrium(structure).margin([known, most], CLEAR_OF_EDGES * structure.most_margin)
    }

    /// With the friction that it was found for.
    pub fn tilt(&self, verdict: Verdict) -> Option<(Tilt, f64)> {
        if !verdict.stands() {
            return (verdict == Verdict::Unstable)
                .then_some((Tilt { degrees: 0.0, heading: None }, 0.0));
        }
        let heading = self.options.tilt_axis.map(|axis| axis.heading());
        let with = |friction| {
            Some((
                Equilibrium::new(&self.model.structure, friction, self.stop).tilt(heading)?,
                friction,
            ))
        };
        // More friction than keeps the whole from sliding would tie cartons together as none does.
        let mut frictions = self.model.friction.into_iter().chain([DRY_STONE, 2.0, NO_SLIDING]);
        let mut found = with(frictions.next()?)?;
        for friction in frictions.filter(|_| self.model.friction.is_none()) {
            if found.0.bears(ALMOST * found.1) {
                found =
                    with(friction).filter(|own| own.0.degrees > found.0.degrees).unwrap_or(found);
            }
        }
        Some(found)
    }

    /// How it falls under an acceleration that is more than its tilt bears.
    pub fn fall_under(&self, acceleration: f64, (tilt, friction): (Tilt, f64)) -> Finding {
        let equilibrium = Equilibrium::new(&self.model.structure, friction, self.stop);
        equilibrium.decide(0.0, tilt.accelerated(acceleration), Wanted::AnyForces)
    }

    pub fn collapse(&self) -> Option<Collapse> {
        self.equilibrium(&self.model.structure).collapse()
    }
}
