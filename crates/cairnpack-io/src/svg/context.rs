//! What an element gets from those around it.

use cairnpack_core::Result;
use cairnpack_core::drawing::{LineType, Pen};
use cairnpack_geom::polygon::Ring;
use glam::{DAffine2, DVec2};
use roxmltree::Node;

use super::cascade::{Declared, Variables};
use super::document::{self, MAX_DEPTH, name};
use super::space::{self, Lengths};
use super::style::Style;
use super::{INKSCAPE, LABEL};
use crate::assemble::{Source, Within, holds_border, holds_dimensions};

const LONGEST_LAYER_NAME: usize = 255;

#[derive(Clone)]
pub struct Context<'a> {
    pub to_page: DAffine2,
    /// What percentages are of.
    pub viewport: Option<DVec2>,
    /// The width and height that a `use` gives to what it shows.
    pub shown_at: [Option<f64>; 2],
    pub style: Style,
    pub variables: Variables,
    pub layer: &'a str,
    pub within: Within,
    /// Whether figures are the windows of a clip, which count whatever their paint.
    pub is_clip: bool,
    pub depth: usize,
}

/// Inkscape marks its layers. Other programs write each as a named group at the top.
fn layer_name<'a>(node: Node<'a, '_>, depth: usize) -> Option<&'a str> {
    let is_numbered = |id: &&str| id.strip_prefix('g').is_some_and(|n| n.parse::<u64>().is_ok());
    let label = if node.attribute((INKSCAPE, "groupmode")) == Some("layer") {
        node.attribute((INKSCAPE, "label")).or(node.attribute("id"))
    } else if depth == 1 && name(node) == "g" {
        node.attribute("data-name").or(node.attribute("id").filter(|id| !is_numbered(id)))
    } else {
        None
    };
    label.map(|label| &label[..label.floor_char_boundary(LONGEST_LAYER_NAME)])
}

impl<'a> Context<'a> {
    /// The context within an element, and the corners on the page of a viewport that clips it.
    pub fn entering(
        &self,
        node: Node<'a, '_>,
        declared: &mut Declared,
    ) -> Result<(Self, Option<Ring>)> {
        if self.depth > MAX_DEPTH {
            return Err(document::too_deep());
        }
        let mut inner = Self { shown_at: [None; 2], depth: self.depth + 1, ..self.clone() };
        declared.resolve(&mut inner.variables);
        inner.style = self.style.with(declared);
        if self.depth == 0 {
            inner.style.rulers.rem = inner.style.rulers.em;
        }
        if let Some(layer) = layer_name(node, self.depth) {
            inner.layer = layer;
            if holds_dimensions(layer) {
                inner.within = Within::Dimension;
            } else if holds_border(layer) {
                inner.within = Within::Border;
            }
        }
        let lengths = inner.lengths(node, declared);
        inner.to_page *= space::own_transform(lengths)?;
        if !["use", "svg", "symbol"].contains(&name(node)) {
            return Ok((inner, None));
        }
        let mut own_size = [None; 2];
        if self.depth > 0 {
            inner.to_page *= DAffine2::from_translation(lengths.point(["x", "y"])?);
            own_size = lengths.pair(["width", "height"])?;
        }
        if name(node) == "use" {
            return Ok((Self { shown_at: own_size, ..inner }, None));
        }
        let side = |i: usize| self.shown_at[i].or(own_size[i]).or(self.viewport.map(|v| v[i]));
        let size = side(0).zip(side(1)).map(DVec2::from);
        let overflows =
            ["visible", "auto"].iter().any(|own| declared.is("overflow", own) == Some(true));
        // What lies beside the page shows in the programs that people draw with.
        let window = size.filter(|_| self.depth > 0 && !overflows).map(|size| {
            let corners = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
            corners.map(|corner| inner.to_page.transform_point2(corner)).into()
        });
        let (map, viewport) = space::viewport(node, size)?;
        Ok((Self { to_page: inner.to_page * map, viewport, ..inner }, window))
    }

    pub fn lengths<'b>(&self, node: Node<'b, 'b>, declared: &'b Declared) -> Lengths<'b> {
        Lengths { node, declared, viewport: self.viewport, rulers: self.style.rulers }
    }

    pub fn pen(&self) -> Pen {
        let (colour, fill) = (self.style.stroke(), self.style.fill());
        let dashes = Some(&self.style.dashes).filter(|own| !own.is_empty() && colour.is_some());
        let line_type =
            dashes.map(|own| LineType { name: String::new(), dashes: own.to_vec() }.into());
        let pen = Pen { layer: self.layer.into(), colour, fill, line_type, ..Pen::default() };
        pen.scaled(self.to_page.matrix2.determinant().abs().sqrt())
    }

    pub fn source(&self, node: Node, element: usize) -> Source {
        let label = node.attribute(LABEL).and_then(|label| label.parse().ok());
        Source { element, within: self.within, label }
    }
}
