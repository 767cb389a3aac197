//! How far a convex piece stands proud of the true solid.

use std::collections::BinaryHeap;

use cairnpack_geom::MeshTree;
use cairnpack_geom::mesh::Mesh;
use glam::DVec3;

/// The point of a surface that is farthest outside the solid, and how far.
///
/// The true distance is at most 10% more, or else at most 25% above `target`. The search ends
/// early once it finds more than `give_up`.
pub fn farthest_outside(
    solid: &MeshTree,
    surface: &Mesh,
    target: f64,
    give_up: f64,
) -> (f64, DVec3) {
    let mut best = (0.0, DVec3::ZERO);
    let mut facets: Vec<[DVec3; 3]> = surface.faces().collect();
    let mut queue = BinaryHeap::new();
    let mut unseen = 0..facets.len();
    loop {
        for index in unseen {
            let facet = facets[index];
            let centre = facet.iter().sum::<DVec3>() / 3.0;
            let (nearest, distance) = solid.nearest_face(centre);
            let distance = if solid.contains(centre) { -distance } else { distance };
            if distance > best.0 {
                best = (distance, centre);
            }
            // The distance to one triangle is convex, so it too bounds that of the whole facet.
            let (mut by_slope, mut by_nearest) = (0.0, 0.0_f64);
            for corner in facet {
                by_slope = (distance + corner.distance(centre)).max(by_slope);
                by_nearest = solid.distance_to_face(nearest, corner).max(by_nearest);
            }
            queue.push((by_slope.min(by_nearest).to_bits(), index));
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

/// Cuts a triangle across its longest side.
fn halves([a, b, c]: [DVec3; 3]) -> [[DVec3; 3]; 2] {
    let longer = |x: [DVec3; 3], y: [DVec3; 3]| {
        if y[0].distance_squared(y[1]) > x[0].distance_squared(x[1]) { y } else { x }
    };
    let [a, b, c] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
    [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
}
