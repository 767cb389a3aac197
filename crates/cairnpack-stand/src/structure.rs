//! Blocks of any shape and the patches on which they touch.
//!
//! Lengths and masses are the layout's, and z is up: a 2D layout is stood up in the plane y = 0.

use glam::DVec3;

/// Stands for the ground or a wall where the index of a block is expected.
pub const WORLD: usize = usize::MAX;

/// The slope up to which a contact is level.
const LEVEL: f64 = 1e-12;
/// A normal this near to level or upright is so, as far as a file's digits tell.
const SQUARE: f64 = 1e-6;
/// A point or a line is as stiff as a square of this side, in radii of gyration.
const POINT_WIDTH: f64 = 0.2;

/// Says when to drop everything.
pub type Stop<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Debug)]
pub struct Block {
    pub mass: f64,
    /// Of mass.
    pub centre: DVec3,
    /// Its radius of gyration.
    pub size: f64,
    pub is_fixed: bool,
    /// The user's loads on it: their sum, and their moment about its centre.
    pub load: [DVec3; 2],
}

impl Block {
    pub fn free(mass: f64, centre: DVec3, size: f64) -> Self {
        Self { mass, centre, size, is_fixed: false, load: [DVec3::ZERO; 2] }
    }
}

/// What acts on the blocks, apart from their contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loading {
    /// Of length about 1.
    pub gravity: DVec3,
    /// On the user's loads.
    pub factor: f64,
}

impl Loading {
    pub const UPRIGHT: Self = Self::under(DVec3::NEG_Z);

    pub const fn under(gravity: DVec3) -> Self {
        Self { gravity, factor: 1.0 }
    }

    /// The force on a block, and the moment about its centre.
    pub fn on(self, block: &Block) -> [DVec3; 2] {
        [self.gravity * block.mass + block.load[0] * self.factor, block.load[1] * self.factor]
    }

    /// The size of that, with nothing cancelled.
    pub fn size_on(self, block: &Block) -> f64 {
        let load = block.load[0].length() + block.load[1].length() / block.size;
        self.gravity.length() * block.mass + self.factor.abs() * load
    }

    pub fn lerp(self, other: Self, share: f64) -> Self {
        let factor = self.factor + (other.factor - self.factor) * share;
        Self { gravity: self.gravity.lerp(other.gravity, share), factor }
    }
}

/// For each contact, the points and vectors of the forces on its first block.
pub type Forces = Vec<Vec<(DVec3, DVec3)>>;

/// A corner of a patch whose edges run along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub at: DVec3,
    /// To the centre of the face that it belongs to, which is as far as it shrinks.
    pub inwards: DVec3,
}

/// A flat, convex place of contact, with its corners in order.
#[derive(Clone, Debug)]
pub enum Patch {
    /// The hull of some faces of cells or boxes, each of which shrinks by itself.
    Faces(Vec<Corner>),
    /// A point, a line or a polygon.
    Outline(Vec<DVec3>),
}

#[derive(Clone, Debug)]
pub struct Contact {
    /// The first is never [`WORLD`], and not both are fixed.
    pub blocks: [usize; 2],
    /// The way in which the second pushes the first, of length 1.
    pub normal: DVec3,
    pub patch: Patch,
}

#[derive(Clone, Debug)]
pub struct Structure {
    /// Whether everything lies and moves in the plane y = 0.
    pub is_planar: bool,
    /// One for each placement.
    pub blocks: Vec<Block>,
    pub contacts: Vec<Contact>,
    /// No margin is larger: half the width of the widest contact, and at most 0.5 for cells.
    pub most_margin: f64,
    /// The share of its own weight by which a block may be out of balance, beyond rounding.
    pub slack: f64,
    /// Whether it is a pile that is known to have come to rest with no more friction than it has now.
    /// Then gravity has produced whatever squeeze holds it upright.
    pub is_pressed: bool,
}

impl Contact {
    /// Whether it is neither level nor upright.
    pub fn slants(&self) -> bool {
        self.normal.z.abs() > SQUARE && self.normal.truncate().length() > SQUARE
    }

    pub fn is_upright(&self) -> bool {
        self.normal.z.abs() <= SQUARE
    }

    pub fn is_level(&self) -> bool {
        self.normal.truncate().length() < LEVEL
    }
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Outline(corners) if corners.is_empty())
    }
}

impl Structure {
    /// With no contacts yet.
    pub fn new(is_planar: bool, blocks: Vec<Block>) -> Self {
        Self {
            is_planar,
            blocks,
            contacts: Vec::new(),
            most_margin: 0.0,
            slack: 0.0,
            is_pressed: false,
        }
    }

    /// The same, with no corners on the contacts that aren't level.
    pub fn without_slants(&self) -> Self {
        let mut level = self.clone();
        for contact in level.contacts.iter_mut().filter(|contact| !contact.is_level()) {
            contact.patch = Patch::Outline(Vec::new());
        }
        level
    }

    /// How the first block of a contact moves against the second, at a point.
    pub fn relative(&self, contact: &Contact, twists: &[Twist], at: DVec3) -> DVec3 {
        let velocity = |block: usize| match block {
            WORLD => DVec3::ZERO,
            _ => twists[block].velocity + twists[block].spin.cross(at - self.blocks[block].centre),
        };
        velocity(contact.blocks[0]) - velocity(contact.blocks[1])
    }

    /// The stiffness of a contact, which its corners share. It is its area, or in 2D its length, as
    /// for a thin elastic layer between the blocks.
    pub fn stiffness(&self, contact: &Contact) -> f64 {
        let corners = contact.patch.corners(0.0);
        let sizes = contact.blocks.iter().filter_map(|&block| Some(self.blocks.get(block)?.size));
        let least = POINT_WIDTH * sizes.fold(f64::MAX, f64::min);
        let arms = corners.iter().map(|at| at - corners[0]);
        if self.is_planar {
            return arms.map(DVec3::length).fold(least, f64::max);
        }
        let fan = arms.clone().zip(arms.skip(1)).map(|(a, b)| a.cross(b));
        (fan.sum::<DVec3>().length() / 2.0).max(least * least)
    }

    /// Whether each free block is the upper one of some contact that `counts`.
    pub fn is_borne(&self, counts: impl Fn(&Contact) -> bool) -> bool {
        let mut is_borne: Vec<bool> = self.blocks.iter().map(|block| block.is_fixed).collect();
        for contact in self.contacts.iter().filter(|contact| counts(contact)) {
            let upper = contact.blocks[usize::from(contact.normal.z < 0.0)];
            if upper != WORLD {
                is_borne[upper] = true;
            }
        }
        !is_borne.contains(&false)
    }
}

/// How a block moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Twist {
    /// Of its centre of mass.
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Twist {
    /// About that of the block's surface.
    pub fn speed(&self, block: &Block) -> f64 {
        self.velocity.length() + self.spin.length() * block.size
    }

    pub fn moves(&self) -> bool {
        self.velocity != DVec3::ZERO || self.spin != DVec3::ZERO
    }
}

/// An answer, with the reason that passed its check.
#[derive(Clone, Debug)]
pub enum Finding {
    Stands(Forces),
    /// For each block; all zero for one that stays.
    Falls(Vec<Twist>),
    Undecided,
}
