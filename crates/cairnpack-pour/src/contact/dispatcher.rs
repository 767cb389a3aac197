//! Hands our contacts to Rapier, as a shape type and a query dispatcher of our own.

use std::sync::Arc;

use cairnpack_core::metrics::Bounds;
use glam::{DQuat, DVec3};
use rapier3d::geometry::{ContactData, ContactManifold, ContactManifoldData};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::details::{NormalConstraints, TypedWorkspaceData, WorkspaceData};
use rapier3d::parry::query::{
    self, ContactManifoldsWorkspace, PersistentQueryDispatcher, PointProjection, PointQuery,
    QueryDispatcher, Ray, RayCast, RayIntersection, Unsupported,
};
use rapier3d::parry::shape::{FeatureId, Shape, ShapeType, TypedShape};

use super::convex::{Convex, Placed};
use super::cuboids;
use super::distance::separation;
use super::manifolds::Pair;
use super::patch::Patch;
use super::pruning::prune;
use super::shell::Shell;
use super::solid::{Frame, Solid};
use super::wall::Wall;

/// How far the box of a wall reaches where the wall has no end.
const ENDLESS: f64 = 1e7;

/// The shape of every collider in a 3D world.
#[derive(Clone, Debug)]
pub enum Collidable {
    Body { solid: Arc<Solid>, scale: f64 },
    Wall(Wall),
    Shell(Arc<Shell>),
}

/// A piece of each body, or a face of the container and a piece.
type Key = (u32, u32);

/// The last normal of each pair of pieces that was near, in order.
#[derive(Clone, Default)]
struct LastNormals(Vec<(Key, DVec3)>);

impl WorkspaceData for LastNormals {
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        TypedWorkspaceData::Custom
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(self.clone())
    }
}

/// The first piece must be at the origin, unturned.
fn piece_patch(a: Placed, b: Placed, hint: DVec3, prediction: f64) -> Patch {
    let found = match (a.convex, b.convex) {
        (Convex::Cuboid { half: first }, Convex::Cuboid { half: second }) => {
            cuboids::separation(first * a.frame.scale, second * b.frame.scale, b.frame, prediction)
        }
        _ => separation(&a, &b, hint, prediction + a.padding() + b.padding()),
    };
    Patch::between(&a, &b, found, prediction)
}

/// Finds the contacts of [`Collidable`] shapes.
pub struct Dispatcher;

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let (g1, g2) =
            g1.as_shape::<Collidable>().zip(g2.as_shape::<Collidable>()).ok_or(Unsupported)?;
        let swapped = !matches!(g2, Collidable::Body { .. });
        let (first, second, pose) =
            if swapped { (g2, g1, pos12.inverse()) } else { (g1, g2, *pos12) };
        let Collidable::Body { solid, scale } = second else { return Err(Unsupported) };
        let frame = Frame::new(pose.translation.as_dvec3(), pose.rotation.as_dquat(), *scale);
        let pair = Pair { second: frame, swapped };
        let placed = |j: usize| Placed { convex: &solid.pieces[j].convex, frame: &frame };
        let prediction = f64::from(prediction);
        let mut patches: Vec<Patch> = Vec::new();

        match first {
            Collidable::Wall(wall @ Wall::Plane { .. }) if solid.pieces.len() == 1 => {
                let mut only = None;
                wall.patches(&placed(0), prediction, |patch| only = Some(patch));
                pair.store(only.as_slice(), manifolds);
                return Ok(());
            }
            Collidable::Wall(wall) => {
                let is_near = |centre: DVec3, reach: f64| {
                    wall.clearance(frame.point(centre)).0 <= reach * scale + prediction
                };
                if manifolds.is_empty() && !is_near(DVec3::ZERO, solid.reach) {
                    return Ok(());
                }
                for (j, piece) in solid.pieces.iter().enumerate() {
                    if is_near(piece.bounds.centre(), piece.reach) {
                        wall.patches(&placed(j), prediction, |patch| patches.push(patch));
                    }
                }
            }
            Collidable::Shell(shell) => {
                let workspace = workspace.get_or_insert_with(|| LastNormals::default().into());
                let LastNormals(normals) = workspace.0.downcast_mut().ok_or(Unsupported)?;
                let last = std::mem::take(normals);
                let reach = DVec3::splat(solid.reach * scale + prediction);
                for face in shell.near(Bounds::around(frame.position, reach)) {
                    for j in 0..solid.pieces.len() {
                        let key = (face, j as u32);
                        let known = last.binary_search_by_key(&key, |entry| entry.0);
                        let hint = known.ok().map(|at| last[at].1);
                        let Some((normal, patch)) = shell.patch(face, &placed(j), hint, prediction)
                        else {
                            continue;
                        };
                        normals.push((key, normal));
                        patches.extend(patch.filter(|patch| !patch.touches.is_empty()));
                    }
                }
                normals.sort_unstable_by_key(|entry| entry.0);
            }
            Collidable::Body { solid: own, scale: own_scale } => {
                let own_frame = Frame::new(DVec3::ZERO, DQuat::IDENTITY, *own_scale);
                let own_placed =
                    |i: usize| Placed { convex: &own.pieces[i].convex, frame: &own_frame };
                let between_centres = |i: usize, j: usize| {
                    let from = own_frame.point(own.pieces[i].bounds.centre());
                    (frame.point(solid.pieces[j].bounds.centre()) - from).normalize_or(DVec3::Z)
                };
                if let ([a], [b]) = (&own.pieces[..], &solid.pieces[..]) {
                    let balls = matches!(
                        (&a.convex, &b.convex),
                        (Convex::Ball { .. }, Convex::Ball { .. })
                    );
                    let last = manifolds.first().filter(|_| !balls);
                    let last = last.and_then(|m| m.local_n1.as_dvec3().try_normalize());
                    let hint = last.unwrap_or_else(|| between_centres(0, 0));
                    let patch = piece_patch(own_placed(0), placed(0), hint, prediction);
                    pair.store(&[patch], manifolds);
                    return Ok(());
                }
                let workspace = workspace.get_or_insert_with(|| LastNormals::default().into());
                let LastNormals(normals) = workspace.0.downcast_mut().ok_or(Unsupported)?;
                let last = std::mem::take(normals);
                own.near_pieces(&own_frame, (solid, &frame), prediction, |i, j| {
                    let key = (i as u32, j as u32);
                    let known = last.binary_search_by_key(&key, |entry| entry.0);
                    let hint = known.map_or_else(|_| between_centres(i, j), |at| last[at].1);
                    let patch = piece_patch(own_placed(i), placed(j), hint, prediction);
                    normals.push((key, patch.normal));
                    if !patch.touches.is_empty() {
                        patches.push(patch);
                    }
                });
            }
        }
        pair.store(&prune(patches), manifolds);
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        _: &Pose,
        _: &dyn Shape,
        _: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        _: f32,
        _: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        Err(Unsupported)
    }
}

// Rapier's traits ask for everything below, but a step without sensors or sweeps uses only boxes.

macro_rules! unsupported {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$result, Unsupported> {
            Err(Unsupported)
        })*
    };
}

impl QueryDispatcher for Dispatcher {
    unsupported! {
        intersection_test(&Pose, &dyn Shape, &dyn Shape) -> query::ShapeIntersection;
        distance(&Pose, &dyn Shape, &dyn Shape) -> query::ShapeDistance;
        contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Option<query::Contact>;
        closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> query::ClosestPoints;
        cast_shapes(&Pose, Vector, &dyn Shape, &dyn Shape, query::ShapeCastOptions)
            -> Option<query::ShapeCastHit>;
        cast_shapes_nonlinear(
            &query::NonlinearRigidMotion, &dyn Shape, &query::NonlinearRigidMotion, &dyn Shape,
            f32, f32, bool
        ) -> Option<query::ShapeCastHit>;
    }
}

impl Shape for Collidable {
    fn compute_local_aabb(&self) -> Aabb {
        let endless = Bounds::around(DVec3::ZERO, DVec3::splat(ENDLESS));
        let Bounds { low, high } = match *self {
            Self::Body { ref solid, scale } => {
                Bounds { low: solid.bounds.low * scale, high: solid.bounds.high * scale }
            }
            Self::Wall(Wall::Plane { point, normal }) => Bounds {
                low: DVec3::select(normal.cmplt(DVec3::ZERO), point, endless.low),
                high: DVec3::select(normal.cmpgt(DVec3::ZERO), point, endless.high),
            },
            Self::Wall(_) | Self::Shell(_) => endless,
        };
        Aabb::new(low.as_vec3(), high.as_vec3())
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        let Self::Body { solid, scale } = self else { return self.compute_local_aabb() };
        let Aabb { mins, maxs } = self.compute_local_aabb().transform_by(pose);
        let reach = (solid.reach * scale) as f32;
        Aabb::new(mins.max(pose.translation - reach), maxs.min(pose.translation + reach))
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    /// Mass comes from the true shape, and is set on the body.
    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.compute_local_aabb().half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_4
    }
}

impl PointQuery for Collidable {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.compute_local_aabb().project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.compute_local_aabb().project_local_point_and_get_feature(point)
    }
}

impl RayCast for Collidable {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        limit: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.compute_local_aabb().cast_local_ray_and_get_normal(ray, limit, solid)
    }
}
