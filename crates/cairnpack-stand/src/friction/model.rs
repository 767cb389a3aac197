//! The three programs that are solved on a group's equations of balance.

use clarabel::solver::SupportedConeT::{NonnegativeConeT, SecondOrderConeT, ZeroConeT};
use glam::DVec3;

use super::conic::{Point, Program};
use super::unknowns::{Forces, Unknowns};
use crate::structure::{Structure, Twist, WORLD};

const TOLERANCE: f64 = 1e-10;
/// A force below this share of the lighter block's weight is the solver's noise.
const NOISE: f64 = 1e-10;

/// Forces and a motion, neither of them checked.
pub struct Attempt {
    pub forces: Forces,
    pub twists: Vec<Twist>,
    /// What the program optimised.
    pub value: f64,
}

pub struct Model<'a> {
    structure: &'a Structure,
    unknowns: Unknowns,
    /// The size of the forces expected on each block, which is the unit of its equations.
    loads: Vec<f64>,
    mean_mass: f64,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> Model<'a> {
    pub fn new(
        structure: &'a Structure,
        friction: Option<f64>,
        delta: f64,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let count = structure.blocks.len();
        let mean_mass = structure.blocks.iter().map(|block| block.mass / count as f64).sum();
        let unknowns = Unknowns::new(structure, friction, delta);
        Self { structure, unknowns, loads: vec![mean_mass; count], mean_mass, should_stop }
    }

    /// Takes its units from the forces of an attempt that was too coarse for some block.
    pub fn rescale(&mut self, forces: &Forces) {
        self.loads = self.structure.blocks.iter().map(|block| block.mass).collect();
        let whole = self.mean_mass * self.loads.len() as f64;
        for (contact, forces) in self.structure.contacts.iter().zip(forces) {
            let load: f64 = forces.iter().map(|(_, force)| force.length()).sum();
            for block in contact.blocks.into_iter().filter(|&block| block != WORLD) {
                self.loads[block] = self.loads[block].max(load.min(whole));
            }
        }
    }

    /// The balancing forces with the least sum of squares or, if there are none, some way to fall.
    pub fn least_forces(&self, gravity: DVec3) -> Option<Attempt> {
        let mut program = self.balance(gravity, &self.loads);
        for (square, column) in program.squares.iter_mut().zip(&self.unknowns.columns) {
            *square = column.forces.iter().map(|(_, force)| force.length_squared()).sum();
        }
        program.cones.push(ZeroConeT(program.offsets.len()));
        self.unknowns.confine(&mut program);
        let point = program.solve(TOLERANCE, self.should_stop)?;
        Some(self.read(&point, 0, &self.loads, self.mean_mass))
    }

    /// The forces that leave the least unbalanced, and how much that is. If `by_mass`, this is
    /// Gauss's principle of least constraint, and the motion is the blocks' acceleration. Otherwise
    /// each block counts by its own load, so that a light one isn't lost among the heavy.
    pub fn least_imbalance(&self, gravity: DVec3, by_mass: bool) -> Option<Attempt> {
        let inertias =
            self.structure.blocks.iter().map(|it| it.mass.sqrt() * self.mean_mass.sqrt());
        let units = if by_mass { inertias.collect() } else { self.loads.clone() };
        // The norm, not its square, or an imbalance of 1e-6 would be below the solver's tolerance.
        let mut program = self.balance(gravity, &units);
        let norm = program.unknown(0.0, 1.0);
        program.offsets.insert(0, 0.0);
        program.entries.iter_mut().for_each(|entry| entry.0 += 1);
        program.entries.push((0, norm, 1.0));
        program.cones.push(SecondOrderConeT(program.offsets.len()));
        self.unknowns.confine(&mut program);
        let point = program.solve(TOLERANCE, self.should_stop)?;
        let value = point.primal[norm].max(TOLERANCE);
        Some(Attempt { value, ..self.read(&point, 1, &units, value * self.mean_mass) })
    }

    /// The share of the straight way from one gravity to another that can be borne, the forces
    /// there, and the motion that sets in beyond.
    pub fn furthest(&self, from: DVec3, to: DVec3) -> Option<Attempt> {
        let mut program = self.balance(from, &self.loads);
        let share = program.unknown(0.0, -1.0);
        let change = self.weights(to - from, &self.loads).into_iter().enumerate();
        program.entries.extend(change.map(|(row, value)| (row, share, value)));
        program.cones.push(ZeroConeT(program.offsets.len()));
        self.unknowns.confine(&mut program);
        program.row(1.0, &[(share, -1.0)]);
        program.cones.push(NonnegativeConeT(1));
        let point = program.solve(TOLERANCE, self.should_stop)?;
        let value = point.primal[share];
        Some(Attempt { value, ..self.read(&point, 0, &self.loads, self.mean_mass) })
    }

    /// Which parts of a force and a torque each block has an equation for.
    fn freedoms(&self) -> &'static [usize] {
        if self.structure.is_planar { &[0, 2, 4] } else { &[0, 1, 2, 3, 4, 5] }
    }

    fn weights(&self, gravity: DVec3, units: &[f64]) -> Vec<f64> {
        let wrench = [gravity.x, gravity.y, gravity.z, 0.0, 0.0, 0.0];
        let shares = self.structure.blocks.iter().zip(units).map(|(block, unit)| block.mass / unit);
        shares
            .flat_map(|share| self.freedoms().iter().map(move |&way| wrench[way] * share))
            .collect()
    }

    /// The unit of the forces at a contact.
    fn unit(&self, contact: usize) -> f64 {
        let [first, second] = self.structure.contacts[contact].blocks;
        self.loads.get(second).map_or(self.loads[first], |load| load.min(self.loads[first]))
    }

    /// Rows for what is unbalanced on each block, in that block's unit.
    fn balance(&self, gravity: DVec3, units: &[f64]) -> Program {
        let mut program = Program { offsets: self.weights(gravity, units), ..Program::default() };
        let freedoms = self.freedoms();
        for column in &self.unknowns.columns {
            let unknown = program.unknown(0.0, 0.0);
            let sides = self.structure.contacts[column.contact].blocks.into_iter().zip([1.0, -1.0]);
            for (index, sign) in sides.filter(|side| side.0 != WORLD) {
                let block = &self.structure.blocks[index];
                let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
                for &(corner, part) in &column.forces {
                    let arm = self.unknowns.corners[column.contact][corner] - block.centre;
                    force += part;
                    torque += arm.cross(part) / block.size;
                }
                let wrench = [force.x, force.y, force.z, torque.x, torque.y, torque.z];
                let scale = sign * self.unit(column.contact) / units[index];
                let rows = (index * freedoms.len()..).zip(freedoms);
                program.entries.extend(rows.map(|(row, &way)| (row, unknown, wrench[way] * scale)));
            }
        }
        program
    }

    /// The motion is the dual of the equations of balance, which start at `first_row`.
    fn read(&self, point: &Point, first_row: usize, units: &[f64], pace: f64) -> Attempt {
        let Structure { blocks, contacts, .. } = self.structure;
        let values = self.unknowns.columns.iter().zip(&point.primal);
        let values = values.map(|(column, value)| value * self.unit(column.contact));
        let mut forces = self.unknowns.forces(values.collect());
        for (contact, forces) in contacts.iter().zip(&mut forces) {
            let masses = contact.blocks.iter().filter_map(|&block| Some(blocks.get(block)?.mass));
            let noise = NOISE * masses.fold(f64::INFINITY, f64::min);
            forces.retain(|(_, force)| force.length() > noise);
        }
        let duals = point.dual[first_row..].chunks(self.freedoms().len());
        let twists = blocks.iter().zip(units).zip(duals).map(|((block, unit), duals)| {
            let mut parts = [0.0; 6];
            for (&way, dual) in self.freedoms().iter().zip(duals) {
                parts[way] = -dual * pace / unit;
            }
            let spin = DVec3::from_slice(&parts[3..]) / block.size;
            Twist { velocity: DVec3::from_slice(&parts), spin }
        });
        Attempt { forces, twists: twists.collect(), value: 0.0 }
    }
}
