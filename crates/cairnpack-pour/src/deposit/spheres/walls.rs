//! A container as the obstacles that it puts in a sphere's way.

use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::area_vector;
use glam::DVec3;

use super::obstacle::Obstacle;
use crate::container::{self, Section};
use crate::deposit::turn::FLAT;
use crate::setup::Setup;

/// Every move looks at every wall, so a finer mesh is left to the engine.
const MAX_TRIANGLES: usize = 5000;
/// How far a convex mesh may be dented by the rounding of its file, as a share of its size.
const MAX_DENT: f64 = 2e-6;

/// The walls, which go on above a mouth. `None` for a container that isn't convex.
pub fn walls(setup: &Setup) -> Option<Vec<Obstacle>> {
    let floor = Obstacle::Plane { normal: DVec3::Z, offset: 0.0 };
    match (setup.container.section(), &setup.options.container) {
        (Some(Section::Rectangle(half)), _) => {
            let sides = [0, 1].into_iter().flat_map(|axis| {
                let facing = [DVec3::AXES[axis], -DVec3::AXES[axis]];
                facing.map(|normal| Obstacle::Plane { normal, offset: -half[axis] })
            });
            Some(sides.chain([floor]).collect())
        }
        (Some(Section::Circle(radius)), _) => Some(vec![floor, Obstacle::Tube { radius }]),
        (_, Geometry::Ball { .. }) => {
            let radius = setup.container.height / 2.0;
            Some(vec![Obstacle::Bowl { centre: DVec3::Z * radius, radius }])
        }
        (_, Geometry::Mesh { triangles, .. }) if triangles.len() <= MAX_TRIANGLES => planes(setup),
        _ => None,
    }
}

/// A convex cavity is the space in front of all its faces' planes.
fn planes(setup: &Setup) -> Option<Vec<Obstacle>> {
    let (height, size) =
        (setup.container.height, setup.container.height.max(setup.container.width));
    let raised = container::raised(&setup.options.container.scaled(1.0 / setup.unit), 3, size);
    let mut mesh = boundary::surface(&raised, 0);
    mesh.vertices.iter_mut().for_each(|vertex| *vertex -= setup.container.middle);
    let is_lid = |face: &[DVec3; 3]| face.iter().all(|corner| corner.z > height + size / 2.0);
    let mut planes: Vec<Obstacle> = Vec::new();
    for face in mesh.faces().filter(|face| !is_lid(face)) {
        let holds_it = |plane: &Obstacle| face.iter().all(|&p| plane.gap(p).abs() <= FLAT);
        if planes.iter().rev().any(holds_it) {
            continue;
        }
        let Some(normal) = (-area_vector(face)).try_normalize() else { continue };
        let plane = Obstacle::Plane { normal, offset: normal.dot(face[0]) };
        if mesh.vertices.iter().any(|&vertex| plane.gap(vertex) < -MAX_DENT * size) {
            return None;
        }
        planes.push(plane);
    }
    Some(planes)
}
