//! The walls of a container that is made of triangles.
//!
//! A body that slides over a seam must not catch on it. So a triangle pushes along its own normal,
//! unless it is touched at an edge or a corner that really stands out of the wall.

use std::collections::BTreeMap;

use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use cairnpack_geom::{Bounds, MeshTree};
use glam::DVec3;

use crate::convex::{Convex, Feature, Placed};
use crate::distance::{Separation, separation};
use crate::frame::Frame;
use crate::patch::{Candidates, Patch, Touch, over_face};
use crate::solid::approach;

/// Directions that agree to this sine are the same.
const PARALLEL: f64 = 2e-3;
/// How near to a wall a body's travel ends.
const TRAVEL_GAP: f64 = 2e-3;
const SWEEP_ADVANCES: usize = 12;
const GRAZING: f64 = 1e-6;
/// A face this near to a box counts as in it, so that resting bodies keep their walls.
const BOX_SLACK: f64 = 2e-3;

#[derive(Debug)]
struct Face {
    triangle: Convex,
    /// Towards the free space; zero for a face without area.
    normal: DVec3,
    /// For each side, the direction in which the wall goes on beyond it.
    beyond: [DVec3; 3],
}

#[derive(Debug)]
pub struct Shell {
    /// Of the free space.
    pub surface: MeshTree,
    faces: Vec<Face>,
    /// For each vertex, the directions of its edges.
    spokes: Vec<Vec<DVec3>>,
}

impl Shell {
    /// From the surface of the free space.
    pub fn new(mesh: Mesh) -> Self {
        let at = |vertex: u32| mesh.vertices[vertex as usize];
        let mut spokes = vec![Vec::new(); mesh.vertices.len()];
        let mut inwards = BTreeMap::new();
        for (face, &triangle) in mesh.faces().zip(&mesh.triangles) {
            for (a, b) in sides(triangle) {
                spokes[a as usize].push((at(b) - at(a)).normalize_or_zero());
                inwards.insert((a, b), area_vector(face).cross(at(b) - at(a)).normalize_or_zero());
            }
        }
        let face = |(face, &triangle): ([DVec3; 3], &[u32; 3])| Face {
            triangle: Convex::Triangle(face),
            normal: -area_vector(face).normalize_or_zero(),
            beyond: sides(triangle).map(|(a, b)| inwards.get(&(b, a)).copied().unwrap_or_default()),
        };
        let faces = mesh.faces().zip(&mesh.triangles).map(face).collect();
        Self { surface: MeshTree::new(mesh), faces, spokes }
    }

    /// The faces that may reach into a box.
    pub fn near(&self, bounds: Bounds) -> Vec<u32> {
        let has_area = |&face: &u32| self.faces[face as usize].normal != DVec3::ZERO;
        self.surface.near(bounds.padded(BOX_SLACK)).filter(has_area).collect()
    }

    fn placed(&self, face: u32) -> Placed<'_> {
        Placed { convex: &self.faces[face as usize].triangle, frame: &Frame::WORLD }
    }

    /// How a face and a piece's core lie, unless the piece is more than `reach` in front of it.
    fn measure(
        &self,
        face: u32,
        piece: &Placed,
        hint: Option<DVec3>,
        reach: f64,
    ) -> Option<Separation> {
        let (normal, limit) = (self.faces[face as usize].normal, reach + piece.padding());
        let corner = self.surface.mesh.face(face as usize)[0];
        ((piece.support(-normal) - corner).dot(normal) <= limit)
            .then(|| separation(&self.placed(face), piece, hint.unwrap_or(normal), limit))
    }

    /// The move that takes a body out of the face that it reaches farthest behind; `None` if it is
    /// in none by more than `slack`.
    pub fn push_out(&self, body: &Placed, slack: f64) -> Option<DVec3> {
        let behind = |face: u32| {
            let (normal, corner) =
                (self.faces[face as usize].normal, self.surface.mesh.face(face as usize)[0]);
            (body.padding() + (corner - body.support(-normal)).dot(normal), face)
        };
        let mut faces: Vec<(f64, u32)> = self.near(body.bounds()).into_iter().map(behind).collect();
        faces.retain(|entry| entry.0 > slack);
        faces.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let is_in = |&(_, face): &(f64, u32)| {
            self.measure(face, body, None, 0.0)
                .is_some_and(|found| body.padding() - found.gap > slack)
        };
        faces.into_iter().find(is_in).map(|(depth, face)| self.faces[face as usize].normal * depth)
    }

    /// The height that a body's centre reaches when it goes straight up (`way` 1) or down (−1).
    pub fn travel(&self, body: &Placed, way: f64) -> f64 {
        let mut column = body.bounds();
        let far = DVec3::Z * way * f64::from(f32::MAX) / 4.0;
        column = column.union(Bounds { low: column.low + far, high: column.high + far });
        let lead = way * (body.support(DVec3::Z * way) - body.frame.position).z + body.padding();
        // Each with the travel before which it can't be met.
        let mut ahead: Vec<(f64, u32)> = (self.near(column).into_iter())
            .filter(|&face| way * self.faces[face as usize].normal.z < -1e-9)
            .map(|face| (way * self.placed(face).support(DVec3::NEG_Z * way).z - lead, face))
            .collect();
        ahead.sort_by(|a, b| a.0.total_cmp(&b.0));
        ahead.into_iter().fold(way * f64::MAX, |end, (at_least, face)| {
            let hint = -self.faces[face as usize].normal;
            match at_least < way * end {
                true => approach(body, &self.placed(face), hint, TRAVEL_GAP, way, end),
                false => end,
            }
        })
    }

    /// The share of a `stride` that a body makes before it meets the walls, and their normal there.
    pub fn sweep(&self, body: &Placed, stride: DVec3) -> (f64, Option<DVec3>) {
        let start = body.bounds();
        let swept = start.union(Bounds { low: start.low + stride, high: start.high + stride });
        let meets = |face: u32, end: f64| {
            let (mut frame, mut share) = (*body.frame, 0.0);
            let mut normal = self.faces[face as usize].normal;
            for _ in 0..SWEEP_ADVANCES {
                let found = separation(
                    &self.placed(face),
                    &Placed { frame: &frame, ..*body },
                    normal,
                    f64::MAX,
                );
                let (clear, closing) = (found.gap - body.padding(), -stride.dot(found.normal));
                normal = found.normal;
                // The plane between the two is not reached, but for rounding.
                if closing * (end - share) <= clear.max(0.0) + GRAZING {
                    return None;
                } else if clear <= TRAVEL_GAP {
                    break;
                }
                share += (clear - TRAVEL_GAP / 2.0) / closing;
                frame.position = body.frame.position + share * stride;
            }
            Some((share, Some(normal)))
        };
        self.near(swept)
            .into_iter()
            .fold((1.0, None), |end, face| meets(face, end.0).unwrap_or(end))
    }

    /// Whether the wall falls away all round the point of a face that is farthest along `direction`.
    fn stands_out(&self, face: u32, direction: DVec3) -> bool {
        let (own, corners) = (&self.faces[face as usize], self.surface.mesh.face(face as usize));
        let top = super::polytope::scan(&corners, direction);
        let is_level = |side: &usize| {
            let along = (corners[(side + 1) % 3] - corners[*side]).normalize_or_zero();
            along.dot(direction).abs() < PARALLEL
        };
        match [top, (top + 2) % 3].into_iter().find(is_level) {
            Some(side) => {
                let beyond = own.beyond[side];
                beyond.dot(own.normal) < -PARALLEL && beyond.dot(direction) < PARALLEL
            }
            None => {
                let spokes = &self.spokes[self.surface.mesh.triangles[face as usize][top] as usize];
                spokes.iter().all(|spoke| spoke.dot(direction) < PARALLEL)
            }
        }
    }

    /// The direction from a face to a piece that is near it, which is the `hint` for next time,
    /// and the points at which they may bear on each other.
    pub fn patch(
        &self,
        face: u32,
        piece: &Placed,
        hint: Option<DVec3>,
        prediction: f64,
    ) -> Option<(DVec3, Option<Patch>)> {
        let found = self.measure(face, piece, hint, prediction)?;
        let (normal, limit) = (self.faces[face as usize].normal, prediction + piece.padding());
        let aslant = found.normal.cross(normal).length() > PARALLEL;
        let patch = if found.gap > limit {
            None
        } else if aslant && self.stands_out(face, found.normal) {
            Some(Patch::between(&self.placed(face), piece, found, prediction))
        } else if found.normal.dot(normal) > 0.0 {
            let (mut wall, mut feature) = (Feature::default(), Feature::default());
            self.placed(face).find_feature(normal, &mut wall);
            piece.find_feature(-normal, &mut feature);
            let mut deepest = [piece.support(-normal)].into_iter().collect();
            let mut near = [Candidates::new(), Candidates::new()];
            for (corners, near) in [&mut feature.corners, &mut deepest].into_iter().zip(&mut near) {
                over_face(&wall, corners, normal, |point, gap| {
                    // What lies further behind the face than the piece is deep has gone round it.
                    if gap > 2.0 * found.gap.min(0.0) - TRAVEL_GAP && gap <= limit {
                        near.push(Touch { point: point - normal * gap, gap });
                    }
                });
            }
            let deepest = near[1].first().copied();
            Some(Patch::of(normal, &mut near[0], deepest).padded(0.0, piece.padding()))
        } else {
            None
        };
        Some((found.normal, patch))
    }
}
