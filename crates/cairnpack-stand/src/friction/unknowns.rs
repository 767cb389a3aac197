//! The unknown forces at contacts, and the cones that they must stay in.

use clarabel::solver::SupportedConeT::{NonnegativeConeT, SecondOrderConeT};
use glam::DVec3;

use super::conic::Program;
use crate::structure::Structure;

/// For each contact, the points and vectors of the forces on its first block.
pub type Forces = Vec<Vec<(DVec3, DVec3)>>;

/// What one unit of an unknown does at a contact: forces, by the index of their corner.
pub struct Column {
    pub contact: usize,
    pub forces: Vec<(usize, DVec3)>,
}

pub struct Unknowns {
    pub corners: Vec<Vec<DVec3>>,
    pub columns: Vec<Column>,
    /// The column of each push, and how many after it are shears that together can't exceed it.
    cones: Vec<(usize, usize)>,
}

impl Unknowns {
    pub fn new(structure: &Structure, friction: Option<f64>, delta: f64) -> Self {
        let (mut all_corners, mut columns, mut cones) = (Vec::new(), Vec::new(), Vec::new());
        for (index, contact) in structure.contacts.iter().enumerate() {
            let (normal, corners) = (contact.normal, contact.patch.corners(delta));
            let tangents = match structure.is_planar {
                true => vec![normal.cross(DVec3::Y)],
                false => <[DVec3; 2]>::from(normal.any_orthonormal_pair()).to_vec(),
            };
            let column = |forces| Column { contact: index, forces };
            // The cone's angle goes into the columns, none of which is longer than 1.
            let grip = friction.unwrap_or(0.0);
            let shears = if grip > 0.0 { &tangents[..] } else { &[] };
            for corner in 0..corners.len() {
                cones.push((columns.len(), shears.len()));
                columns.push(column(vec![(corner, normal / grip.max(1.0))]));
                columns
                    .extend(shears.iter().map(|way| column(vec![(corner, way * grip.min(1.0))])));
            }
            if friction.is_none() {
                columns.extend(free_shears(&corners, normal, &tangents).into_iter().map(column));
            }
            all_corners.push(corners);
        }
        Self { corners: all_corners, columns, cones }
    }

    /// Adds the cones to a program whose first unknowns these are.
    pub fn confine(&self, program: &mut Program) {
        for &(push, shears) in &self.cones {
            if shears == 1 {
                program.row(0.0, &[(push, 1.0), (push + 1, 1.0)]);
                program.row(0.0, &[(push, 1.0), (push + 1, -1.0)]);
            } else {
                (push..=push + shears).for_each(|column| program.row(0.0, &[(column, 1.0)]));
            }
            let cone = if shears == 2 { SecondOrderConeT } else { NonnegativeConeT };
            program.cones.push(cone(shears + 1));
        }
    }

    /// The forces for some values, which are first moved into their cones.
    pub fn forces(&self, mut values: Vec<f64>) -> Forces {
        for &(push, shears) in &self.cones {
            let shear: f64 = values[push + 1..=push + shears].iter().map(|it| it * it).sum();
            values[push] = values[push].max(shear.sqrt());
        }
        let unloaded = |corners: &Vec<DVec3>| corners.iter().map(|&at| (at, DVec3::ZERO)).collect();
        let mut forces: Forces = self.corners.iter().map(unloaded).collect();
        for (column, value) in self.columns.iter().zip(values) {
            for &(corner, force) in &column.forces {
                forces[column.contact][corner].1 += force * value;
            }
        }
        forces
    }
}

/// Where nothing slides, a patch needs only a shear along each tangent and a couple about its normal.
fn free_shears(corners: &[DVec3], normal: DVec3, tangents: &[DVec3]) -> Vec<Vec<(usize, DVec3)>> {
    let mut patterns: Vec<Vec<DVec3>> =
        tangents.iter().map(|&way| vec![way; corners.len()]).collect();
    if tangents.len() == 2 && corners.len() > 1 {
        let arms = corners.iter().map(|&at| at - corners[0]);
        let middle = arms.clone().sum::<DVec3>() / corners.len() as f64;
        patterns.push(arms.map(|arm| normal.cross(arm - middle)).collect());
    }
    let unit = |pattern: Vec<DVec3>| {
        let length = pattern.iter().map(|it| it.length_squared()).sum::<f64>().sqrt();
        pattern.iter().map(|force| force / length.max(f64::MIN_POSITIVE)).enumerate().collect()
    };
    patterns.into_iter().map(unit).collect()
}
