//! 3D layouts, seen from above one corner. The container's near walls are shown by their edges.

use std::collections::BTreeMap;

use cairnpack_core::boundary;
use cairnpack_core::composition::Composition;
use cairnpack_geom::Bounds;
use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};

use super::raster::{Raster, Seen};
use super::shading::{self, OVERSAMPLING};
use super::{Image, PICTURE_SIDE};

/// From the scene towards the viewer.
const EYE: DVec3 = DVec3::new(0.48, -0.78, 0.44);
/// The same for a look into an open container.
const HIGH_EYE: DVec3 = DVec3::new(0.33, -0.66, 0.68);
const BORDER: f64 = 0.03;
const CONTAINER_FACETS: usize = 96;
/// Faces that meet at more than about 30° make an edge; others are shaded as one curve.
const SMOOTH_COSINE: f64 = 0.86;
/// Around a vertex of more faces than this, such as the middle of a disc, none are blended.
const MAX_BLENDED: usize = 64;

/// A mesh with a normal at each corner of each triangle.
pub struct Model {
    pub mesh: Mesh,
    pub normals: Vec<[Vec3; 3]>,
}

impl Model {
    pub fn new(mesh: Mesh) -> Self {
        let flat: Vec<DVec3> =
            mesh.faces().map(|face| area_vector(face).normalize_or_zero()).collect();
        // Each face counts by its angle at the vertex.
        let mut around = vec![Vec::new(); mesh.vertices.len()];
        for (i, (face, triangle)) in mesh.faces().zip(&mesh.triangles).enumerate() {
            for k in (0..3).filter(|_| flat[i] != DVec3::ZERO) {
                let angle =
                    (face[(k + 1) % 3] - face[k]).angle_between(face[(k + 2) % 3] - face[k]);
                around[triangle[k] as usize].push((flat[i], angle));
            }
        }
        let blended = |own: DVec3, vertex: u32| {
            let faces = Some(&around[vertex as usize]).filter(|faces| faces.len() <= MAX_BLENDED);
            let smooth =
                faces.into_iter().flatten().filter(|(normal, _)| normal.dot(own) > SMOOTH_COSINE);
            smooth.map(|&(normal, angle)| normal * angle).sum::<DVec3>().normalize_or(own).as_vec3()
        };
        let normals =
            mesh.triangles.iter().zip(&flat).map(|(t, &own)| t.map(|v| blended(own, v))).collect();
        Self { mesh, normals }
    }

    /// Draws the faces whose outer side is towards the viewer, or with `facing` −1 the others.
    fn draw(&self, raster: &mut Raster, to_screen: &DAffine3, seen: Seen, facing: f32) {
        let points: Vec<Vec3> =
            self.mesh.vertices.iter().map(|&p| to_screen.transform_point3(p).as_vec3()).collect();
        let turn = (to_screen.matrix3 / to_screen.x_axis.length()).as_mat3() * facing;
        let handed = turn.determinant().signum();
        for (triangle, normals) in self.mesh.triangles.iter().zip(&self.normals) {
            let corners @ [a, b, c] = triangle.map(|i| points[i as usize]);
            if (b - a).cross(c - a).z * handed > 0.0 {
                raster.triangle(corners, normals.map(|normal| turn * normal), seen);
            }
        }
    }

    /// Draws the sharp edges and the outline.
    fn draw_edges(&self, raster: &mut Raster, to_screen: &DAffine3, eye: DVec3) {
        for ends in edges(&self.mesh, eye) {
            let [from, to] = ends.map(|end| to_screen.transform_point3(end).as_vec3());
            raster.line(from, to, 1.1 * OVERSAMPLING as f32);
        }
    }
}

/// The sharp edges of a mesh, and its outline as seen from the direction `eye`, unless that is zero.
pub fn edges(mesh: &Mesh, eye: DVec3) -> Vec<[DVec3; 2]> {
    let mut normals = BTreeMap::new();
    for (face, &triangle) in mesh.faces().zip(&mesh.triangles) {
        normals.extend(sides(triangle).map(|side| (side, area_vector(face).normalize_or_zero())));
    }
    let edges = normals.iter().filter(|&(&(from, to), &own)| {
        let other = normals.get(&(to, from)).copied().unwrap_or(own);
        from < to && (own.dot(other) < SMOOTH_COSINE || own.dot(eye) * other.dot(eye) < 0.0)
    });
    edges.map(|(&(from, to), _)| [from, to].map(|i| mesh.vertices[i as usize])).collect()
}

/// The size of the image, and the map onto its pixels, with z towards the viewer.
pub fn projection(scene: &Composition) -> (DVec2, DAffine3) {
    projection_from(scene, EYE, PICTURE_SIDE)
}

fn projection_from(scene: &Composition, eye: DVec3, side: f64) -> (DVec2, DAffine3) {
    let (towards, right) = (eye.normalize(), DVec3::Z.cross(eye).normalize());
    let camera =
        DAffine3::from_mat3(DMat3::from_cols(right, right.cross(towards), towards).transpose());
    let seen: Bounds = scene.bounds.mapped(&camera);
    let seen = seen.padded(BORDER * seen.size().truncate().max_element());
    let zoom = side / seen.size().truncate().max_element();
    let to_pixels =
        DAffine3::from_scale(DVec3::splat(zoom)) * DAffine3::from_translation(-seen.low) * camera;
    ((seen.size() * zoom).round().truncate(), to_pixels)
}

pub fn image(scene: &Composition) -> Image {
    image_from(scene, EYE, PICTURE_SIDE)
}

/// From higher up, with a longer side of so many pixels.
pub fn from_above(scene: &Composition, side: f64) -> Image {
    image_from(scene, HIGH_EYE, side)
}

fn image_from(scene: &Composition, eye: DVec3, side: f64) -> Image {
    let (size, to_pixels) = projection_from(scene, eye, side);
    let [width, height] = size.to_array().map(|side| side as usize);
    let to_screen = DAffine3::from_scale(DVec3::splat(OVERSAMPLING as f64)) * to_pixels;

    let mut raster = Raster::new(width * OVERSAMPLING, height * OVERSAMPLING);
    let body_pixels = scene.body_length * to_screen.x_axis.length();
    // Enough for a circle to stay within a third of a pixel of its facets.
    let facets = (4 * (0.7 * body_pixels.sqrt()).ceil() as usize).clamp(8, 96);
    let shapes = scene.layout.shapes.iter();
    let models: Vec<Model> =
        shapes.map(|shape| Model::new(boundary::surface(&shape.geometry, facets))).collect();
    for (i, body) in scene.bodies.iter().enumerate() {
        models[body.shape].draw(
            &mut raster,
            &(to_screen * body.to_world),
            Seen::Body(i as u32),
            1.0,
        );
    }
    if let Some(container) = &scene.layout.container {
        let model = Model::new(boundary::surface(container, CONTAINER_FACETS));
        for to_world in &scene.containers {
            model.draw(&mut raster, &(to_screen * *to_world), Seen::Container, -1.0);
            model.draw_edges(&mut raster, &(to_screen * *to_world), eye);
        }
    }
    shading::shade(&raster, scene, body_pixels as f32)
}
