//! Covers a solid with a few convex pieces: exactly if it is simple, and otherwise with some to spare.

use cairnpack_geom::MeshTree;
use cairnpack_geom::hull::hull;
use cairnpack_geom::mesh::{Mesh, area_vector, clip_ring};
use glam::{DMat3, DVec3};

use crate::shape::Solid;

const MOST_PIECES: usize = 12;
/// The planes of so many of a cell's deepest faces are tried as cuts.
const MOST_CUTS: usize = 8;
/// In lengths.
const HAIR: f64 = 1e-7;

/// A convex polytope.
pub struct Piece {
    pub corners: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    /// The normals of the two faces at each edge.
    pub edges: Vec<[DVec3; 2]>,
}

/// The points `p` with `normal · p ≤ offset`.
type Plane = (DVec3, f64);

/// The solid within a convex cell, in lengths.
struct Cell {
    planes: Vec<Plane>,
    /// The solid's faces, as far as they are in the cell.
    faces: Vec<(DVec3, Vec<DVec3>)>,
    hull: Mesh,
}

pub fn cover(solid: &Solid) -> Vec<Piece> {
    if solid.is_convex() {
        return vec![Piece::of(&solid.hull, 1.0)];
    }
    // Nothing can be put into a closed cavity.
    let mut mesh = Mesh {
        vertices: solid.mesh.vertices.iter().map(|own| own / solid.length).collect(),
        triangles: Vec::new(),
    };
    for shell in solid.mesh.shells() {
        if cairnpack_geom::mesh::volume_of(shell.iter().map(|&i| solid.mesh.face(i))) > 0.0 {
            mesh.triangles.extend(shell.iter().map(|&i| solid.mesh.triangles[i]));
        }
    }
    let faces = mesh
        .faces()
        .filter_map(|face| Some((area_vector(face).try_normalize()?, face.to_vec())))
        .collect();
    let (planes, tree) = (
        DVec3::AXES.iter().flat_map(|&axis| [(axis, 2.0), (-axis, 2.0)]).collect(),
        MeshTree::new(mesh),
    );
    let (mut open, mut done): (Vec<Cell>, Vec<Cell>) =
        (Cell::new(planes, faces, &tree).into_iter().collect(), Vec::new());
    while open.len() + done.len() < MOST_PIECES {
        open.sort_by(|a, b| a.hull.volume().total_cmp(&b.hull.volume()));
        let Some(cell) = open.pop() else { break };
        let halves = cell.cuts().into_iter().map(|(normal, offset)| {
            [(normal, offset), (-normal, -offset)].map(|own| cell.half(own, &tree))
        });
        let volume = |halves: &[Option<Cell>; 2]| {
            halves.iter().flatten().map(|own| own.hull.volume()).sum::<f64>()
        };
        match halves
            .filter(|own| own.iter().all(Option::is_some))
            .min_by(|a, b| volume(a).total_cmp(&volume(b)))
        {
            Some(halves) => open.extend(halves.into_iter().flatten()),
            None => done.push(cell),
        }
    }
    open.iter().chain(&done).map(|cell| Piece::of(&cell.hull, solid.length)).collect()
}

impl Cell {
    fn new(planes: Vec<Plane>, faces: Vec<(DVec3, Vec<DVec3>)>, tree: &MeshTree) -> Option<Self> {
        let mut corners = Vec::new();
        for (k, a) in planes.iter().enumerate() {
            for (b, c) in (0..k)
                .flat_map(|j| (0..j).map(move |i| (j, i)))
                .map(|(j, i)| (planes[j], planes[i]))
            {
                let normals = DMat3::from_cols(a.0, b.0, c.0).transpose();
                let corner = normals.inverse() * DVec3::new(a.1, b.1, c.1);
                if normals.determinant().abs() > 1e-9
                    && planes.iter().all(|own| own.0.dot(corner) <= own.1 + HAIR)
                {
                    corners.push(corner);
                }
            }
        }
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        corners
            .retain(|&own| tree.contains(own + (middle - own).normalize_or_zero() * 100.0 * HAIR));
        corners.extend(faces.iter().flat_map(|face| face.1.iter().copied()));
        let hull = hull(&corners, 0.0).filter(|hull| hull.volume() > HAIR * hull.area())?;
        Some(Self { planes, faces, hull })
    }

    fn half(&self, (normal, offset): Plane, tree: &MeshTree) -> Option<Self> {
        let clipped = |(own, ring): &(DVec3, Vec<DVec3>)| {
            let depths = || ring.iter().map(|point| offset - normal.dot(*point));
            if depths().all(|depth| depth.abs() <= HAIR) {
                return (own.dot(normal) > 0.0).then(|| (*own, ring.clone()));
            }
            depths()
                .any(|depth| depth > HAIR)
                .then(|| (*own, clip_ring(ring, |point| offset - normal.dot(point))))
        };
        Self::new(
            [&self.planes[..], &[(normal, offset)]].concat(),
            self.faces.iter().filter_map(clipped).collect(),
            tree,
        )
    }

    /// The planes of the faces that lie deepest in the hull, and those that halve the cell; none if it is convex.
    fn cuts(&self) -> Vec<Plane> {
        let rim: Vec<Plane> = self
            .hull
            .faces()
            .filter_map(|face| area_vector(face).try_normalize().map(|own| (own, own.dot(face[0]))))
            .collect();
        let mut hollow: Vec<(f64, Plane)> = Vec::new();
        for (normal, ring) in self.faces.iter().step_by(self.faces.len().div_ceil(500).max(1)) {
            let middle = ring.iter().sum::<DVec3>() / ring.len() as f64;
            let depth = rim.iter().map(|own| own.1 - own.0.dot(middle)).fold(f64::MAX, f64::min);
            hollow.extend((depth > 100.0 * HAIR).then_some((depth, (*normal, normal.dot(middle)))));
        }
        hollow.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut cuts: Vec<Plane> = Vec::new();
        for (_, plane) in hollow {
            if cuts.len() < MOST_CUTS
                && !cuts.iter().any(|own| own.0.distance(plane.0) + (own.1 - plane.1).abs() < 1e-3)
            {
                cuts.push(plane);
            }
        }
        let (centre, is_convex) = (self.hull.bounds().centre(), cuts.is_empty());
        cuts.extend(
            DVec3::AXES.map(|axis| (axis, axis.dot(centre))).into_iter().filter(|_| !is_convex),
        );
        cuts
    }
}

impl Piece {
    fn of(hull: &Mesh, scale: f64) -> Self {
        let (mut normals, mut edges) = (Vec::<DVec3>::new(), Vec::new());
        let normal = |face: usize| area_vector(hull.face(face)).normalize_or_zero();
        let mut faces: Vec<usize> = (0..hull.triangles.len()).collect();
        faces.sort_by(|&a, &b| {
            area_vector(hull.face(b)).length().total_cmp(&area_vector(hull.face(a)).length())
        });
        for own in faces.into_iter().map(normal).filter(|&own| own != DVec3::ZERO) {
            if normals.len() < 256 && normals.iter().all(|known| known.distance(own) > 1e-6) {
                normals.push(own);
            }
        }
        hull.visit_edges(|_, sides| {
            if let [a, b] = sides {
                let pair = [normal(a.triangle()), normal(b.triangle())];
                edges.extend((pair[0].cross(pair[1]).length() > 1e-6).then_some(pair));
            }
        });
        Self { corners: hull.vertices.iter().map(|own| own * scale).collect(), normals, edges }
    }
}
