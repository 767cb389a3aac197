//! The triangles of a shape, at several levels of detail.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::{Mesh, area_vector};
use cairnpack_geom::polygon;
use glam::{DVec3, Vec3};

use super::blob::Blob;
use crate::picture::view::Model as Shaded;

/// The facets around a round shape, at each level.
const FACETS: [usize; 4] = [96, 32, 12, 6];
/// The cells along a mesh, at each level after the true one. All corners in a cell become one.
const CELLS: [f64; 5] = [128.0, 48.0, 16.0, 8.0, 4.0];
/// A mesh of no more triangles than this is not made coarser.
const FEW_TRIANGLES: usize = 40;

/// Triangles or lines. A vertex is a point, then a word of its normal and whether it is bark.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Elements {
    pub vertices: Blob,
    pub indices: Blob,
}

impl Elements {
    /// Corners that are alike share a vertex.
    pub fn new(corners: impl IntoIterator<Item = (DVec3, Vec3, bool)>) -> Self {
        let (mut elements, mut known) = (Self::default(), BTreeMap::new());
        for (point, normal, is_bark) in corners {
            let word = normal.extend(is_bark.into()).to_array().map(|n| (n * 127.0).round() as i8);
            let next = known.len();
            let key = (point.as_vec3().to_array().map(f32::to_bits), word);
            let index = *known.entry(key).or_insert(next);
            if index == next {
                elements.vertices.point(point).word(word.map(i8::cast_unsigned));
            }
            elements.indices.whole(index);
        }
        elements
    }

    /// Smooth, but for its sharp edges.
    pub fn shaded(mesh: Mesh) -> Self {
        let Shaded { mesh, normals } = Shaded::new(mesh);
        let corners = mesh.faces().flatten().zip(normals.into_iter().flatten());
        Self::new(corners.map(|(point, normal)| (point, normal, false)))
    }

    pub fn lines(lines: impl IntoIterator<Item = [DVec3; 2]>) -> Self {
        Self::new(lines.into_iter().flatten().map(|point| (point, Vec3::Z, false)))
    }
}

/// What bodies of one form share, whatever their size.
#[derive(Default)]
pub struct Model {
    /// From fine to coarse, each with about how far it strays from the true surface. With none, it
    /// is a ball of diameter 1, which the page draws exactly.
    pub levels: Vec<(Elements, f64)>,
    pub lines: Elements,
}

pub fn surface(geometry: &Geometry, dimension: usize, facets: usize) -> Mesh {
    if dimension == 3 {
        return boundary::surface(geometry, facets);
    }
    let rings = boundary::rings(geometry, facets);
    let vertices = rings.iter().flatten().map(|point| point.extend(0.0)).collect();
    Mesh { vertices, triangles: polygon::triangles(&rings) }
}

impl Model {
    /// Of a geometry that `fit` brings to a length of 1.
    pub fn of(geometry: &Geometry, dimension: usize, fit: impl Fn(DVec3) -> DVec3) -> Self {
        let fitted = |facets: usize| {
            let mut mesh = surface(geometry, dimension, facets);
            mesh.vertices.iter_mut().for_each(|point| *point = fit(*point));
            mesh
        };
        let levels = match geometry {
            Geometry::Ball { .. } => Vec::new(),
            Geometry::Cylinder { .. } | Geometry::Capsule { .. } => {
                let sagitta = |facets: usize| (1.0 - libm::cos(PI / facets as f64)) / 2.0;
                FACETS.map(|facets| (Elements::shaded(fitted(facets)), sagitta(facets))).into()
            }
            _ => {
                let mesh = fitted(0);
                let coarser = coarser(&mesh);
                [(Elements::shaded(mesh), 0.0)].into_iter().chain(coarser).collect()
            }
        };
        Self { levels, lines: Elements::default() }
    }
}

/// The levels after the true one, each with at most half the triangles of the last.
pub fn coarser(mesh: &Mesh) -> Vec<(Elements, f64)> {
    let (mut levels, mut last) = (Vec::new(), mesh.triangles.len());
    for cells in CELLS {
        if last <= FEW_TRIANGLES {
            break;
        }
        let merged = clustered(mesh, cells);
        if (1..=last / 2).contains(&merged.triangles.len()) {
            last = merged.triangles.len();
            levels.push((Elements::shaded(merged), 1.0 / cells));
        }
    }
    levels
}

/// Moves the corners in each cell to their mean, which keeps a closed surface closed.
fn clustered(mesh: &Mesh, cells: f64) -> Mesh {
    let (mut known, mut sums) = (BTreeMap::new(), Vec::new());
    let mut cluster = |point: &DVec3| {
        let cell = (point * cells).round().to_array().map(|index| index as i64);
        let index = *known.entry(cell).or_insert(sums.len());
        if index == sums.len() {
            sums.push((DVec3::ZERO, 0.0));
        }
        sums[index] = (sums[index].0 + point, sums[index].1 + 1.0);
        index as u32
    };
    let clusters: Vec<u32> = mesh.vertices.iter().map(&mut cluster).collect();
    let vertices: Vec<DVec3> = sums.into_iter().map(|(sum, count)| sum / count).collect();
    let has_area = |own: &[u32; 3]| area_vector(own.map(|i| vertices[i as usize])) != DVec3::ZERO;
    let triangles = mesh.triangles.iter().map(|own| own.map(|i| clusters[i as usize]));
    Mesh { triangles: triangles.filter(has_area).collect(), vertices }
}
