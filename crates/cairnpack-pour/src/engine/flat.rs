//! The 2D world. Rapier's x and y are our x and z, so its angles turn about our −y.

use cairnpack_core::polygon;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use rapier2d::parry::shape::PolylineFlags;
use rapier2d::prelude::*;

use super::Motion;
use crate::contact::{Convex, Wall};
use crate::part::Part;
use crate::pile::Body;
use crate::setup::Setup;
use crate::vessel::{Form, Vessel};

super::rapier::rapier_world!();

fn empty_world() -> PhysicsWorld {
    PhysicsWorld::new()
}

fn walls(vessel: &Vessel, floor: f64) -> Vec<ColliderBuilder> {
    let plane = |wall: Wall| {
        let (clearance, normal) = wall.clearance(DVec3::ZERO);
        ColliderBuilder::new(SharedShape::halfspace(vector(normal)))
            .translation(vector(-normal * clearance))
    };
    // Oriented, so that bodies don't catch on the seams; its solid is on the left.
    let chain = |ring: &polygon::Ring| {
        let corners = ring.iter().rev().map(|p| (*p + DVec2::Y * floor).as_vec2()).collect();
        let count = ring.len() as u32;
        let sides = (0..count).map(|i| [i, (i + 1) % count]).collect();
        let line = Polyline::with_flags(corners, Some(sides), PolylineFlags::ORIENTED);
        ColliderBuilder::new(SharedShape::new(line))
    };
    match &vessel.form {
        Form::Prism(prism) => prism.walls(floor).into_iter().map(plane).collect(),
        Form::Shaped(shaped) => shaped.outline.iter().map(chain).collect(),
    }
}

fn shape(part: &Part, scale: f64) -> SharedShape {
    let flatten = |convex: &Convex| match convex {
        Convex::Polytope(prism) => {
            let ring =
                polygon::convex_hull(prism.corners.iter().map(|&p| vector(p * scale).as_dvec2()));
            SharedShape::convex_polyline_unmodified(ring.iter().map(|p| p.as_vec2()).collect())
        }
        Convex::Cuboid { half } => {
            let half = vector(half * scale);
            Some(SharedShape::cuboid(half.x, half.y))
        }
        _ => Some(SharedShape::ball((convex.padding() * scale) as f32)),
    };
    let mut pieces: Vec<_> = part.solid.pieces.iter().filter_map(|p| flatten(&p.convex)).collect();
    if pieces.len() == 1 {
        return pieces.remove(0);
    }
    let placed = pieces.into_iter().map(|piece| (Pose::IDENTITY, piece)).collect();
    // Without Parry's fix for inner edges, under which hooked outlines pass into each other.
    SharedShape::compound(placed)
}

fn mass(part: &Part, scale: f64) -> MassProperties {
    let mass = part.volume * scale * scale;
    MassProperties::new(
        Vector::ZERO,
        mass as f32,
        (mass * part.inertia.y_axis.y * scale * scale) as f32,
    )
}

fn vector(ours: DVec3) -> Vector {
    ours.xz().as_vec2()
}

fn our_vector(theirs: Vector) -> DVec3 {
    DVec3::new(theirs.x.into(), 0.0, theirs.y.into())
}

fn spin(ours: DVec3) -> f32 {
    -ours.y as f32
}

fn our_spin(theirs: f32) -> DVec3 {
    DVec3::NEG_Y * f64::from(theirs)
}

fn rotation(ours: DQuat) -> Rotation {
    let x_axis = vector(ours * DVec3::X);
    Rotation::from_cos_sin_unchecked(x_axis.x, x_axis.y)
}

fn our_rotation(theirs: Rotation) -> DQuat {
    DQuat::from_rotation_y(-libm::atan2(theirs.sin().into(), theirs.cos().into()))
}
