//! GLB: a node for each named surface, and under it one for each piece. Metres, with y up.

use std::io::{self, Seek, Write};

use cairnpack_core::{Error, Unit};
use glam::{DQuat, DVec3};
use serde::Serialize;

use super::{Model, Piece};
use crate::gltf::{Document, Surface, linear, y_up};
use crate::streamed::Streamed;

#[derive(Serialize)]
#[serde(untagged)]
enum Node {
    Group {
        name: &'static str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        children: Vec<usize>,
    },
    Piece {
        name: String,
        mesh: usize,
        translation: [f64; 3],
        rotation: [f64; 4],
        scale: [f64; 3],
    },
}

pub fn write(model: &Model, out: &mut (impl Write + Seek)) -> io::Result<()> {
    let layout = model.layout;
    let metres = layout.units.map_or(1.0, |unit| unit.in_units_of(Unit::Metre));
    // A 2D pile has y up already; other 2D layouts are plans, and lie on the ground.
    let command = layout.provenance.as_ref().and_then(|provenance| provenance.command());
    let is_upright = layout.dimension == 2 && command == Some("pour");
    let turned = |vector: DVec3| if is_upright { vector } else { y_up(vector) };

    let mut document = Document::default();
    for form in &model.forms {
        let corners = form.mesh.vertices.iter().map(|&corner| turned(corner));
        let mut surface = Surface {
            colour: linear(form.colour),
            positions: corners.clone().map(|corner| (corner * metres).as_vec3()).collect(),
            indices: form.mesh.triangles.as_flattened().into(),
            ..Surface::default()
        };
        if !surface.positions.iter().all(|corner| corner.is_finite()) {
            return Err(io::Error::other(Error::new(
                "a shape's numbers exceed 32 bits",
                "correct the layout",
            )));
        }
        // Without normals, faces are shaded flat.
        if form.is_sphere {
            surface.normals = corners.map(|corner| corner.normalize().as_vec3()).collect();
        }
        document.mesh(&form.name, &surface);
    }
    let node = |(rank, piece): (usize, &Piece)| {
        let unnamed = || format!("{}_{rank}", piece.patch.name());
        let (rotation, [x, y, z]) = (piece.rotation, piece.scale.to_array());
        let rotation = DQuat::from_vec4(turned(rotation.xyz()).extend(rotation.w)).normalize();
        Node::Piece {
            name: piece.body.map_or_else(unnamed, |body| model.name(body)),
            mesh: piece.form,
            translation: (turned(piece.translation) * metres).into(),
            rotation: rotation.to_array().map(|part| part.clamp(-1.0, 1.0)),
            scale: if is_upright { [x, y, z] } else { [x, z, y] },
        }
    };
    let groups = model.patches().count();
    let nodes = Streamed(|| {
        let root = Node::Group { name: "layout", children: (1..=groups).collect() };
        let patches = model.patches().scan(groups + 1, |next, (patch, pieces)| {
            let first = std::mem::replace(next, *next + pieces.len());
            Some(Node::Group { name: patch.name(), children: (first..*next).collect() })
        });
        let pieces = model.patches().flat_map(|(_, pieces)| pieces.iter().enumerate().map(node));
        [root].into_iter().chain(patches).chain(pieces)
    });
    document.write(nodes, out)
}
