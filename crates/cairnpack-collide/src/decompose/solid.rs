//! Distances to the true solid.

use std::collections::BinaryHeap;

use cairnpack_geom::mesh::{Mesh, ray_crossing};
use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

/// A closed mesh with a search tree.
pub struct Solid<'a> {
    mesh: &'a Mesh,
    tree: Bvh,
}

impl<'a> Solid<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let boxes = mesh.faces().map(|face| Aabb::from_points(face.map(|p| p.as_vec3())));
        Self { mesh, tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()) }
    }

    fn triangle(&self, index: u32) -> Triangle {
        Triangle::from(self.mesh.face(index as usize).map(|p| p.as_vec3()))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        let ray = Aabb::new(point.as_vec3(), point.as_vec3().with_z(f32::MAX));
        let hits = self.tree.intersect_aabb(&ray);
        hits.map(|i| ray_crossing(self.mesh.face(i as usize), point)).sum::<i32>() > 0
    }

    fn nearest_triangle(&self, point: DVec3) -> (Triangle, f64) {
        let point = point.as_vec3();
        let found = self.tree.find_best(
            f32::MAX,
            |node, _| node.aabb().distance_to_local_point(point, true),
            |i, _| {
                Some(self.triangle(i).distance_to_local_point(point, true))
                    .filter(|d| d.is_finite())
            },
        );
        let (index, distance) = found.unwrap_or_default();
        (self.triangle(index), distance.into())
    }

    /// The nearest point of the surface.
    pub fn nearest(&self, point: DVec3) -> DVec3 {
        self.nearest_triangle(point).0.project_local_point(point.as_vec3(), true).point.as_dvec3()
    }

    /// The point of a surface that is farthest outside the solid, and how far.
    ///
    /// The true distance is at most 10% more, or else at most 25% above `target`. The search ends
    /// early once it finds more than `give_up`.
    pub fn farthest_from(&self, surface: &Mesh, target: f64, give_up: f64) -> (f64, DVec3) {
        let mut best = (0.0, DVec3::ZERO);
        let mut facets: Vec<[DVec3; 3]> = surface.faces().collect();
        let mut queue = BinaryHeap::new();
        let mut unseen = 0..facets.len();
        loop {
            for index in unseen {
                let facet = facets[index];
                let centre = facet.iter().sum::<DVec3>() / 3.0;
                let (nearest, distance) = self.nearest_triangle(centre);
                let distance = if self.contains(centre) { -distance } else { distance };
                if distance > best.0 {
                    best = (distance, centre);
                }
                // The distance to one triangle is convex, so it too bounds that of the whole facet.
                let (mut by_slope, mut by_nearest) = (0.0, 0.0);
                for corner in facet {
                    by_slope = (distance + corner.distance(centre)).max(by_slope);
                    by_nearest =
                        nearest.distance_to_local_point(corner.as_vec3(), true).max(by_nearest);
                }
                queue.push((by_slope.min(by_nearest.into()).to_bits(), index));
            }
            let settled = (1.1 * best.0).max(1.25 * target);
            match queue.pop() {
                Some((bound, index)) if f64::from_bits(bound) > settled && best.0 <= give_up => {
                    facets.extend(halves(facets[index]));
                    unseen = facets.len() - 2..facets.len();
                }
                _ => return best,
            }
        }
    }
}

/// Cuts a triangle across its longest side.
fn halves([a, b, c]: [DVec3; 3]) -> [[DVec3; 3]; 2] {
    let longer = |x: [DVec3; 3], y: [DVec3; 3]| {
        if y[0].distance_squared(y[1]) > x[0].distance_squared(x[1]) { y } else { x }
    };
    let [a, b, c] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
    [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
}
