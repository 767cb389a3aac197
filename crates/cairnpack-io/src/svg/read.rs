//! From the elements that show to strokes, in millimetres with y up.

use std::collections::BTreeMap;

use cairnpack_core::drawing::{Curve, Pen, Stroke};
use cairnpack_core::{Result, Unit};
use cairnpack_geom::Bounds;
use glam::{DAffine2, DVec2};
use roxmltree::Node;

use super::cascade::Declared;
use super::document::{self, MAX_DEPTH, Tree, at, name};
use super::path_data::{Subpath, closing_line};
use super::space::{self, MILLIMETRES_PER_PIXEL};
use super::style::{Style, WHITE, is_hidden};
use super::{INKSCAPE, figures, fill};
use crate::Sketch;
use crate::assemble::holds_dimensions;

const LONGEST_LAYER_NAME: usize = 255;

/// What a user would miss, or should know was decided for them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Text,
    Image,
    Clipped,
    Background,
    DimensionLayer,
    Arrow,
    PaintedOver,
    CutThroughFill,
}

impl Remark {
    fn note(self, count: usize) -> String {
        let some = |noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match self {
            Self::Text => format!("left out {}; convert text to paths to keep it", some("text")),
            Self::Image => format!("left out {}; trace an image to keep it", some("image")),
            Self::Clipped => format!("ignored the clip or mask of {}", some("element")),
            Self::Background => "left out the rectangle that is the page's background".into(),
            Self::DimensionLayer => format!("left out {} named for dimensions", some("layer")),
            Self::Arrow => format!("left out {} with arrowheads, as dimensions", some("line")),
            Self::PaintedOver => format!(
                "left out {} that the nonzero fill rule paints over; use evenodd for holes",
                some("inner loop")
            ),
            Self::CutThroughFill => format!(
                "kept {} that the nonzero fill rule paints over, since a cutter follows the stroke",
                some("inner loop")
            ),
        }
    }
}

/// What an element gets from those around it.
#[derive(Clone, Copy)]
struct Context<'a> {
    to_page: DAffine2,
    /// What percentages are of.
    viewport: Option<DVec2>,
    /// The width and height that a `use` gives to what it shows.
    shown_at: [Option<f64>; 2],
    style: Style,
    layer: &'a str,
    depth: usize,
}

struct Reader<'a, 'input> {
    tree: Tree<'a, 'input>,
    /// In millimetres.
    page: Option<DVec2>,
    strokes: Vec<Stroke>,
    /// Whether the first stroke fills the whole page with white.
    starts_with_background: bool,
    remarks: BTreeMap<Remark, usize>,
}

pub fn parse(text: &str) -> Result<Sketch> {
    let document = document::parse(text)?;
    let root = document.root_element();
    let pixels = space::page_size(root).map_err(at(root))?;
    let page = pixels.map(|size| size * MILLIMETRES_PER_PIXEL);
    let context = Context {
        to_page: DAffine2::from_translation(DVec2::Y * page.unwrap_or_default().y)
            * DAffine2::from_scale(DVec2::new(1.0, -1.0) * MILLIMETRES_PER_PIXEL),
        viewport: pixels,
        shown_at: [None; 2],
        style: Style::default(),
        layer: "",
        depth: 0,
    };
    let mut reader = Reader {
        tree: Tree::new(&document)?,
        page,
        strokes: Vec::new(),
        starts_with_background: false,
        remarks: BTreeMap::new(),
    };
    reader.visit(root, context)?;
    if reader.starts_with_background && reader.strokes.len() > 1 {
        reader.strokes.remove(0);
        reader.remark(Remark::Background);
    }
    let mut notes: Vec<String> = reader.remarks.iter().map(|(own, &n)| own.note(n)).collect();
    if !space::has_true_size(root) {
        notes.insert(0, "its size is in pixels, which are read as 96 to the inch".into());
    }
    Ok(Sketch { strokes: reader.strokes, unit: Some(Unit::Millimetre), notes })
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
    /// The context within an element.
    fn entering(self, node: Node<'a, '_>, declared: &Declared) -> Result<Self> {
        if self.depth > MAX_DEPTH {
            return Err(document::too_deep());
        }
        let mut inner = Self {
            to_page: self.to_page * space::own_transform(declared, self.viewport)?,
            shown_at: [None; 2],
            style: self.style.with(declared),
            layer: layer_name(node, self.depth).unwrap_or(self.layer),
            depth: self.depth + 1,
            ..self
        };
        if !["use", "svg", "symbol"].contains(&name(node)) {
            return Ok(inner);
        }
        let mut own_size = [None; 2];
        if self.depth > 0 {
            let corner = space::point(node, ["x", "y"], self.viewport)?;
            inner.to_page *= DAffine2::from_translation(corner);
            own_size = space::pair(node, ["width", "height"], self.viewport)?;
        }
        if name(node) == "use" {
            return Ok(Self { shown_at: own_size, ..inner });
        }
        let side = |i: usize| self.shown_at[i].or(own_size[i]).or(self.viewport.map(|v| v[i]));
        let (map, viewport) = space::viewport(node, side(0).zip(side(1)).map(DVec2::from))?;
        Ok(Self { to_page: inner.to_page * map, viewport, ..inner })
    }
}

impl<'a, 'input> Reader<'a, 'input> {
    fn remark(&mut self, remark: Remark) {
        *self.remarks.entry(remark).or_default() += 1;
    }

    fn visit(&mut self, node: Node<'a, 'input>, outer: Context<'a>) -> Result<()> {
        let declared = self.tree.cascade.declared(node)?;
        if is_hidden(&declared) {
            return Ok(());
        }
        let context = outer.entering(node, &declared).map_err(at(node))?;
        if context.to_page.matrix2.determinant() == 0.0 {
            return Ok(());
        }
        if holds_dimensions(context.layer) {
            self.remark(Remark::DimensionLayer);
            return Ok(());
        }
        if declared.refers("clip-path") || declared.refers("mask") {
            self.remark(Remark::Clipped);
        }
        match name(node) {
            "text" | "flowRoot" | "foreignObject" if context.style.visible => {
                self.remark(Remark::Text);
            }
            "image" if context.style.visible => self.remark(Remark::Image),
            _ => self.draw(node, &declared, &context).map_err(at(node))?,
        }
        self.tree.contents(node)?.into_iter().try_for_each(|inner| self.visit(inner, context))
    }

    fn draw(&mut self, node: Node, declared: &Declared, context: &Context) -> Result<()> {
        let (colour, fill) = (context.style.stroke(), context.style.fill());
        if colour.is_none() && fill.is_none() {
            return Ok(());
        }
        let mut subpaths = figures::subpaths(node, context.viewport)?;
        for curve in subpaths.iter_mut().flatten() {
            *curve = curve.mapped(&context.to_page);
        }
        subpaths.iter().flatten().try_for_each(Curve::validate)?;
        let has_arrows = declared.refers("marker-start") || declared.refers("marker-end");
        if has_arrows && matches!(&subpaths[..], [only] if closing_line(only).is_some()) {
            self.remark(Remark::Arrow);
            return Ok(());
        }
        if colour.is_none() {
            subpaths.iter_mut().for_each(fill::close);
        }
        let covered = match fill {
            Some(_) if !context.style.even_odd => fill::painted_over(&subpaths),
            _ => vec![false; subpaths.len()],
        };
        if self.strokes.is_empty() && colour.is_none() && fill == Some(WHITE) {
            self.starts_with_background = matches!(&subpaths[..], [only] if self.fills_page(only));
        }
        for (curves, covered) in subpaths.into_iter().zip(covered) {
            if covered && colour.is_none() {
                self.remark(Remark::PaintedOver);
                continue;
            } else if covered {
                self.remark(Remark::CutThroughFill);
            }
            let fill = fill.filter(|_| closing_line(&curves).is_none());
            let pen = Pen { layer: context.layer.into(), colour, colour_index: None, fill };
            self.strokes.push(Stroke { pen, curves });
        }
        Ok(())
    }

    fn fills_page(&self, subpath: &Subpath) -> bool {
        let Some(page) = self.page.filter(|_| subpath.len() == 4) else { return false };
        let own = fill::bounds(&fill::ring(subpath)).padded(1e-3 * page.length());
        own.union(Bounds::of([DVec2::ZERO, page].map(|p| p.extend(0.0)))) == own
    }
}
