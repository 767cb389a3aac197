//! Hands our contacts to Rapier, as a shape type and a query dispatcher of our own.

use std::sync::Arc;

use cairnpack_core::metrics::Bounds;
use glam::{DQuat, DVec3};
use rapier3d::geometry::{Contact, ContactData, ContactManifold, ContactManifoldData};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::details::{NormalConstraints, TypedWorkspaceData, WorkspaceData};
use rapier3d::parry::query::{
    self, ContactManifoldsWorkspace, PersistentQueryDispatcher, PointProjection, PointQuery,
    QueryDispatcher, Ray, RayCast, RayIntersection, Unsupported,
};
use rapier3d::parry::shape::{FeatureId, PackedFeatureId, Shape, ShapeType, TypedShape};

use super::convex::{Convex, Placed};
use super::distance::separation;
use super::patch::Patch;
use super::solid::{Frame, Solid};
use super::wall::Wall;

/// How far the box of a wall reaches where the wall has no end.
const ENDLESS: f64 = 1e7;

/// The shape of every collider in a 3D world.
#[derive(Clone, Debug)]
pub enum Collidable {
    Body { solid: Arc<Solid>, scale: f64 },
    Wall(Wall),
}

/// Which piece of each body a patch joins; for a wall, which piece and which of its patches.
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

/// A pair of colliders, seen from the one that is measured first: the wall, if there is one.
struct Pair {
    second: Frame,
    /// Whether that is Rapier's second.
    swapped: bool,
}

impl Pair {
    /// Replaces a manifold's points. Each new one starts from the impulse of the nearest old one.
    fn store(&self, patch: &Patch, manifold: &mut ContactManifold) {
        let mut old: arrayvec::ArrayVec<Contact, 4> = manifold.points.drain(..).collect();
        let in_second = |point: DVec3| self.second.local_direction(point - self.second.position);
        let ordered = |first: DVec3, second: DVec3| {
            let (first, second) = (first.as_vec3(), second.as_vec3());
            if self.swapped { (second, first) } else { (first, second) }
        };
        (manifold.local_n1, manifold.local_n2) =
            ordered(patch.normal, self.second.local_direction(-patch.normal));
        manifold.points.extend(patch.touches.iter().map(|touch| {
            let (p1, p2) = ordered(touch.point, in_second(touch.point + patch.normal * touch.gap));
            Contact::new(
                p1,
                p2,
                PackedFeatureId::UNKNOWN,
                PackedFeatureId::UNKNOWN,
                touch.gap as f32,
            )
        }));
        old.retain(|contact| contact.data.impulse != 0.0);
        let mut taken = [false; 4];
        for contact in old {
            let free = manifold.points.iter().enumerate().filter(|&(i, _)| !taken[i]);
            let distances =
                free.map(|(i, new)| (new.local_p1.distance_squared(contact.local_p1), i));
            if let Some((_, i)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                (manifold.points[i].data, taken[i]) = (contact.data, true);
            }
        }
    }

    /// Stores the one patch that two convex things can have. Rapier needs its manifold to stay.
    fn store_only(&self, patch: Option<Patch>, manifolds: &mut Vec<ContactManifold>) {
        manifolds.resize_with(1, ContactManifold::new);
        match patch {
            Some(patch) => self.store(&patch, &mut manifolds[0]),
            None => manifolds[0].clear(),
        }
    }

    /// Stores any number of patches. Rapier allows that for a pair with a workspace.
    fn store_all(&self, patches: &[(Key, Patch)], manifolds: &mut Vec<ContactManifold>) {
        for (slot, (key, patch)) in patches.iter().enumerate() {
            let same = |m: &ContactManifold| (m.subshape1, m.subshape2) == *key;
            let known = manifolds[slot..].iter().position(same).map(|offset| slot + offset);
            let index = known.unwrap_or_else(|| {
                manifolds.push(ContactManifold::with_data(key.0, key.1, Default::default()));
                manifolds.len() - 1
            });
            manifolds.swap(slot, index);
            self.store(patch, &mut manifolds[slot]);
        }
        manifolds.truncate(patches.len());
    }
}

fn piece_patch(a: Placed, b: Placed, hint: DVec3, prediction: f64) -> Patch {
    let found = separation(&a, &b, hint, prediction + a.padding() + b.padding());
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
        let swapped = matches!(g2, Collidable::Wall(_));
        let (first, second, pose) =
            if swapped { (g2, g1, pos12.inverse()) } else { (g1, g2, *pos12) };
        let Collidable::Body { solid, scale } = second else { return Err(Unsupported) };
        let frame = Frame::new(pose.translation.as_dvec3(), pose.rotation.as_dquat(), *scale);
        let pair = Pair { second: frame, swapped };
        let placed = |j: usize| Placed { convex: &solid.pieces[j].convex, frame: &frame };
        let prediction = f64::from(prediction);
        let mut patches: Vec<(Key, Patch)> = Vec::new();

        match first {
            Collidable::Wall(wall @ Wall::Plane { .. }) if solid.pieces.len() == 1 => {
                let mut only = None;
                wall.patches(&placed(0), prediction, |patch| only = Some(patch));
                pair.store_only(only, manifolds);
                return Ok(());
            }
            Collidable::Wall(wall) => {
                let is_near = |centre: DVec3, reach: f64| {
                    wall.clearance(frame.point(centre)).0 <= reach * scale + prediction
                };
                if workspace.is_none() && !is_near(DVec3::ZERO, solid.reach) {
                    return Ok(());
                }
                workspace.get_or_insert_with(|| LastNormals::default().into());
                for (j, piece) in solid.pieces.iter().enumerate() {
                    if is_near(piece.bounds.centre(), piece.reach) {
                        let start = patches.len();
                        wall.patches(&placed(j), prediction, |patch| {
                            patches.push(((j as u32, (patches.len() - start) as u32), patch));
                        });
                    }
                }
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
                    pair.store_only(Some(patch), manifolds);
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
                        patches.push((key, patch));
                    }
                });
            }
        }
        pair.store_all(&patches, manifolds);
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
            Self::Wall(Wall::Tube { .. }) => endless,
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
