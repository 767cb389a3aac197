//! Blocks of unit cells, added one by one, and the patches on which they meet.

use cairnpack_geom::{UnionFind, polygon};
use glam::{DVec2, I64Vec3};

use super::stack::{Corner, Stack, Weight};
use crate::structure::WORLD;

const EMPTY: u32 = u32::MAX;
const HALF: DVec2 = DVec2::splat(0.5);

/// Why a block can't be added.
#[derive(Debug, PartialEq)]
pub enum Fault {
    NoCells,
    Mass,
    BelowGround([i32; 3]),
    /// The block that has the cell already, which may be the new one itself.
    Taken([i32; 3], usize),
    /// A cell that no chain of faces joins to the first.
    Loose([i32; 3]),
}

/// The square between two cells of different blocks: the one on its high side, the other, its place
/// along the axis, and along the next two.
pub type Face = ([usize; 2], i64, [i64; 2]);

#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub stack: Stack,
    /// The ground's width and depth, unless it has no end.
    pub base: Option<[i64; 2]>,
    /// Each with its block.
    cells: Vec<(I64Vec3, usize)>,
    /// A hash table of their indices. Cells leave in the reverse of the order in which they came, so
    /// an entry can simply be cleared.
    slots: Vec<u32>,
    faces: Vec<Face>,
}

/// The corners of the hull of faces that share a plane and are sorted, measured from an origin.
pub fn with_hull<T>(faces: &[Face], origin: [i64; 2], take: impl FnOnce(&[Corner]) -> T) -> T {
    let low_of =
        |face: &Face| DVec2::new((face.2[0] - origin[0]) as f64, (face.2[1] - origin[1]) as f64);
    let lows = faces.iter().map(low_of);
    let (low, high) = lows
        .clone()
        .fold((DVec2::MAX, DVec2::MIN), |(low, high), p| (low.min(p), high.max(p + 1.0)));
    if (high - low).element_product() == faces.len() as f64 {
        return take(&Corner::of_rectangle(low, high, HALF));
    }
    let all = lows.flat_map(|low| Corner::of_rectangle(low, low + 1.0, HALF));
    let mut hull: Vec<Corner> = (polygon::convex_hull(all.map(|corner| corner.at)).into_iter())
        .map(|at| Corner { at, inwards: HALF })
        .collect();
    // A corner of the hull belongs to one face only, which lies within its angle.
    for i in 0..hull.len() {
        let [before, after] =
            [hull.len() - 1, 1].map(|step| hull[(i + step) % hull.len()].at - hull[i].at);
        let is_within = |way: &DVec2| {
            [way.with_x(0.0), way.with_y(0.0)]
                .iter()
                .all(|&side| after.perp_dot(side) >= 0.0 && side.perp_dot(before) >= 0.0)
        };
        let mut ways =
            Corner::of_rectangle(low, high, HALF).map(|corner| corner.inwards).into_iter();
        hull[i].inwards = ways.find(is_within).unwrap_or(HALF);
    }
    take(&hull)
}

impl Cells {
    pub fn with_capacity(blocks: usize) -> Self {
        let mut new = Self::default();
        new.stack.weights.reserve(blocks);
        new.stack.supports.reserve(2 * blocks);
        new.stack.corners.reserve(8 * blocks);
        new.cells.reserve(4 * blocks);
        new.slots = vec![EMPTY; (16 * blocks).next_power_of_two()];
        new
    }

    /// The slot that holds a cell, or else the one that would.
    fn slot(&self, cell: I64Vec3) -> usize {
        let [x, y, z] = cell.to_array().map(|coordinate| coordinate as u64);
        let mixed = x.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ y.wrapping_mul(0xC2B2_AE3D_27D4_EB4F);
        let mixed = mixed.wrapping_add(z).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let mut slot = (mixed >> (64 - self.slots.len().trailing_zeros())) as usize;
        while self.cells.get(self.slots[slot] as usize).is_some_and(|known| known.0 != cell) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn owner(&self, cell: I64Vec3) -> Option<usize> {
        self.cells.get(self.slots[self.slot(cell)] as usize).map(|known| known.1)
    }

    fn make_room(&mut self, more: usize) {
        if self.slots.len() < 3 * (self.cells.len() + more) {
            self.slots = vec![EMPTY; (6 * (self.cells.len() + more)).next_power_of_two()];
            for i in 0..self.cells.len() {
                let slot = self.slot(self.cells[i].0);
                self.slots[slot] = i as u32;
            }
        }
    }

    /// The cell from which x and y are measured, so that a far tower loses no digits.
    pub fn origin(&self) -> I64Vec3 {
        self.cells.first().map_or(I64Vec3::ZERO, |first| first.0.with_z(0))
    }

    /// A cell that the others from `start` on don't join.
    fn loose(&self, start: usize) -> Option<usize> {
        let own = &self.cells[start..];
        // Blocks are small and mostly listed in order, so this usually settles it.
        let follows = |i: usize| {
            own[..i].iter().rev().take(8).any(|other| (other.0 - own[i].0).abs().element_sum() == 1)
        };
        if (1..own.len()).all(follows) {
            return None;
        }
        let mut sets = UnionFind::new(own.len());
        for (i, (cell, _)) in own.iter().enumerate() {
            for next in I64Vec3::AXES.map(|axis| self.slots[self.slot(cell + axis)] as usize) {
                if (start..self.cells.len()).contains(&next) {
                    sets.link(i, next - start);
                }
            }
        }
        (1..own.len()).find(|&i| sets.find(i) != sets.find(0))
    }

    fn insert(&mut self, cells: &[[i32; 3]], block: usize) -> Result<(), Fault> {
        self.make_room(cells.len());
        for &cell in cells {
            let at = I64Vec3::from(cell.map(i64::from));
            let slot = self.slot(at);
            if at.z < 0 {
                return Err(Fault::BelowGround(cell));
            } else if let Some(known) = self.cells.get(self.slots[slot] as usize) {
                return Err(Fault::Taken(cell, known.1));
            }
            self.slots[slot] = self.cells.len() as u32;
            self.cells.push((at, block));
        }
        self.loose(self.cells.len() - cells.len()).map_or(Ok(()), |i| Err(Fault::Loose(cells[i])))
    }

    /// Adds a block, or else changes nothing.
    pub fn push(&mut self, cells: &[[i32; 3]], mass: f64) -> Result<(), Fault> {
        let (block, start) = (self.stack.weights.len(), self.cells.len());
        if cells.is_empty() {
            return Err(Fault::NoCells);
        } else if !(1e-30..=1e30).contains(&mass) {
            return Err(Fault::Mass);
        }
        self.insert(cells, block).inspect_err(|_| self.truncate(block))?;

        let (origin, mut faces) = (self.origin(), std::mem::take(&mut self.faces));
        let (mut sum, mut low, mut high) = (I64Vec3::ZERO, I64Vec3::MAX, I64Vec3::MIN);
        faces.clear();
        for &(cell, _) in &self.cells[start..] {
            let is_on_base = |[width, depth]: [i64; 2]| {
                (0..width).contains(&cell.x) && (0..depth).contains(&cell.y)
            };
            let lower = match cell.z {
                0 => self.base.is_none_or(is_on_base).then_some(WORLD),
                _ => self.owner(cell - I64Vec3::Z),
            };
            if let Some(lower) = lower.filter(|&lower| lower != block) {
                faces.push(([block, lower], cell.z, [cell.x, cell.y]));
            }
            if let Some(upper) = self.owner(cell + I64Vec3::Z).filter(|&upper| upper != block) {
                faces.push(([upper, block], cell.z + 1, [cell.x, cell.y]));
            }
            (sum, low, high) = (
                sum + 2 * (cell - origin) + 1,
                low.min(cell - origin),
                high.max(cell - origin + 1),
            );
        }
        faces.sort_unstable_by_key(|face| (face.0, face.1));
        for patch in faces.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            with_hull(patch, [origin.x, origin.y], |hull| {
                self.stack.add_support(patch[0].0, patch[0].1 as f64, hull)
            });
        }
        self.faces = faces;
        let size = (high - low).as_dvec3().length() / 4.0;
        self.stack.weights.push(Weight::new(mass, [sum.x, sum.y], 2 * cells.len() as i64, size));
        self.stack.reach = self.stack.reach.max(high.max(-low).truncate().max_element() as f64);
        Ok(())
    }

    /// Keeps only the first blocks.
    pub fn truncate(&mut self, count: usize) {
        while let Some(&(cell, _)) = self.cells.last().filter(|last| last.1 >= count) {
            let slot = self.slot(cell);
            self.slots[slot] = EMPTY;
            self.cells.pop();
        }
        self.stack.truncate(count);
    }

    /// The faces across x or y, sorted.
    pub fn side_faces(&self, axis: usize) -> Vec<Face> {
        let faces = self.cells.iter().filter_map(|&(cell, block)| {
            let other = self.owner(cell - I64Vec3::AXES[axis]).filter(|&other| other != block)?;
            let cell = cell - self.origin();
            Some(([block, other], cell[axis], [cell[(axis + 1) % 3], cell[(axis + 2) % 3]]))
        });
        let mut faces: Vec<Face> = faces.collect();
        faces.sort_unstable();
        faces
    }
}

impl Fault {
    /// In words, given the names of blocks and the new block's number.
    pub fn explain(&self, block: usize, name: &dyn Fn(usize) -> String) -> cairnpack_core::Error {
        let (cause, remedy) = match *self {
            Self::NoCells => ("it has no cells".to_owned(), "give it cells, or remove it"),
            Self::Mass => {
                ("its mass is not positive".to_owned(), "give a number from 1e-30 to 1e30")
            }
            Self::BelowGround(cell) => (
                format!("its cell {cell:?} is below ground"),
                "the ground is at z = 0; raise the block",
            ),
            Self::Taken(cell, other) if other == block => {
                (format!("it lists the cell {cell:?} twice"), "list each cell once")
            }
            Self::Taken(cell, other) => (
                format!("it overlaps `{}` in the cell {cell:?}", name(other)),
                "move one of the two",
            ),
            Self::Loose(cell) => (
                format!("its cells are disconnected: no faces join {cell:?} to the first"),
                "add the cells between them, or make two blocks of it",
            ),
        };
        cairnpack_core::Error::new(cause, remedy).at(format!("block `{}`", name(block)))
    }
}
