//! From the elements that show to strokes, in millimetres with y up.

use std::collections::BTreeMap;

use cairnpack_core::drawing::{Curve, Pen, Stroke, Text};
use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::Bounds;
use cairnpack_geom::polygon::Ring;
use glam::{DAffine2, DVec2, Vec3Swizzles};
use roxmltree::Node;

use super::cascade::Declared;
use super::context::Context;
use super::document::{self, Tree, at, name};
use super::page::{self, Page};
use super::path_data::{Subpath, closing_line};
use super::space::{Lengths, unreadable};
use super::style::{Style, is_hidden};
use super::{figures, fill, lettering};
use crate::assemble::{Clip, DrawnIn, Sketch, Within};
use crate::colours::WHITE;

/// What a user would miss, or should know was decided for them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Text,
    Image,
    Clipped,
    Background,
    Arrow,
    PaintedOver,
    CutThroughFill,
}

impl Remark {
    fn note(self, count: usize) -> String {
        let some = |noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        match self {
            Self::Text => format!(
                "left out {} along a path or in a frame; convert text to paths to keep it",
                some("text")
            ),
            Self::Image => format!("left out {}; trace an image to keep it", some("image")),
            Self::Clipped => format!("left out {} that a clip or a mask hides", some("line")),
            Self::Background => "left out the rectangle that is the page's background".into(),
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

struct Reader<'t, 'a, 'input> {
    tree: &'t Tree<'a, 'input>,
    sketch: Sketch,
    /// How many figures have been drawn.
    elements: usize,
    /// The first figure, if it fills the whole page with white.
    background: Option<usize>,
    remarks: BTreeMap<Remark, usize>,
}

pub fn parse(text: &str, drawn_in: Option<DrawnIn>) -> Result<Sketch> {
    let document = document::parse(text)?;
    let (root, tree) = (document.root_element(), Tree::new(&document)?);
    let (inch, program) = page::resolution(&document);
    let (style, declared) = (Style::new(inch), tree.cascade.declared(root)?);
    let rulers = style.with(&declared).rulers;
    let lengths = Lengths { node: root, declared: &declared, viewport: None, rulers };
    let Page { size, pixel, note } = Page::of(lengths, program, drawn_in).map_err(at(root))?;
    let page = size.map(|size| size * pixel);
    let context = Context {
        to_page: DAffine2::from_translation(DVec2::Y * page.unwrap_or_default().y)
            * DAffine2::from_scale(DVec2::new(1.0, -1.0) * pixel),
        viewport: size,
        shown_at: [None; 2],
        style,
        variables: Default::default(),
        layer: "",
        within: Within::Drawing,
        is_clip: false,
        depth: 0,
    };
    let mut reader = Reader::new(&tree);
    reader.sketch.page = page;
    reader.visit(root, &context)?;
    if let [(_, first), _, ..] = reader.sketch.strokes[..]
        && reader.background == Some(first.element)
    {
        reader.sketch.strokes.remove(0);
        reader.remark(Remark::Background);
    }
    let notes =
        note.into_iter().chain(reader.remarks.iter().map(|(own, &n)| own.note(n))).collect();
    Ok(Sketch { unit: Some(Unit::Millimetre), notes, ..reader.sketch })
}

impl<'t, 'a, 'input> Reader<'t, 'a, 'input> {
    fn new(tree: &'t Tree<'a, 'input>) -> Self {
        Self {
            tree,
            sketch: Sketch::default(),
            elements: 0,
            background: None,
            remarks: BTreeMap::new(),
        }
    }

    fn remark(&mut self, remark: Remark) {
        *self.remarks.entry(remark).or_default() += 1;
    }

    fn visit(&mut self, node: Node<'a, 'input>, outer: &Context<'a>) -> Result<()> {
        let mut declared = self.tree.cascade.declared(node)?;
        if is_hidden(&declared) {
            return Ok(());
        }
        let clips = self.tree.clips(&declared);
        let (context, window) = outer.entering(node, &mut declared).map_err(at(node))?;
        if is_hidden(&declared) || context.to_page.matrix2.determinant() == 0.0 {
            return Ok(());
        }
        let first = (self.sketch.strokes.len(), self.sketch.texts.len());
        match name(node) {
            "text" => match lettering::lines(self.tree, node, &context).map_err(at(node))? {
                Some(lines) => {
                    let source = context.source(node, 0);
                    self.sketch.texts.extend(lines.into_iter().map(|line| (line, source)));
                }
                None => self.remark(Remark::Text),
            },
            "flowRoot" | "foreignObject" if context.style.visible => self.remark(Remark::Text),
            "image" if context.style.visible => self.remark(Remark::Image),
            _ => self.draw(node, &declared, &context).map_err(at(node))?,
        }
        self.tree.contents(node)?.into_iter().try_for_each(|inner| self.visit(inner, &context))?;
        if first == (self.sketch.strokes.len(), self.sketch.texts.len()) {
            return Ok(());
        }
        if let Some(form) =
            declared.get("clip-path").filter(|own| own.contains('(') && !own.starts_with("url("))
        {
            return Err(at(node)(unreadable(
                "clip-path",
                form,
                "only a link to a clipPath is supported",
            )));
        }
        let mut all: Vec<Clip> =
            window.map(|ring| Clip::new(vec![vec![ring]], Vec::new())).into_iter().collect();
        for clip in clips {
            all.push(self.clip(clip, &context, first.0)?);
        }
        all.iter().try_for_each(|clip| self.apply(clip, first)).map_err(at(node))
    }

    /// What a `clipPath` or a `mask` lets through of the strokes from `first` on.
    fn clip(&self, node: Node<'a, 'input>, user: &Context<'a>, first: usize) -> Result<Clip> {
        let is_clip = name(node) == "clipPath";
        let mut context =
            Context { style: Style::new(user.style.rulers.inch), is_clip, ..user.clone() };
        let units = node.attribute(if is_clip { "clipPathUnits" } else { "maskContentUnits" });
        if units == Some("objectBoundingBox") {
            let to_user = user.to_page.inverse();
            let points =
                self.sketch.strokes[first..].iter().flat_map(|own| fill::ring(&own.0.curves));
            let own = Bounds::of(points.map(|point| to_user.transform_point2(point).extend(0.0)));
            if !own.size().is_finite() {
                return Ok(Clip::new(Vec::new(), Vec::new()));
            }
            context.to_page *=
                DAffine2::from_scale_angle_translation(own.size().xy(), 0.0, own.low.xy());
        }
        let mut reader = Self::new(self.tree);
        reader.visit(node, &context)?;
        if !reader.sketch.texts.is_empty() || reader.remarks.contains_key(&Remark::Image) {
            let cause =
                "a text or an image is used as a clip or a mask, and has no outline to cut along";
            return Err(at(node)(Error::new(
                cause,
                "convert it to paths, and intersect them with the figure",
            )));
        }
        let declared = self.tree.cascade.declared(node)?;
        let is_by_lightness = !is_clip && declared.is("mask-type", "alpha") != Some(true);
        let (mut windows, mut shades) = (Vec::new(), Vec::new());
        for figure in reader.sketch.strokes.chunk_by(|a, b| a.1.element == b.1.element) {
            let rings: Vec<Ring> = figure.iter().map(|own| fill::ring(&own.0.curves)).collect();
            let pen = &figure[0].0.pen;
            if !is_by_lightness
                || pen.fill.or(pen.colour).is_some_and(|own| own.iter().any(|&light| light > 25))
            {
                windows.push(rings);
            } else if !windows.is_empty() {
                shades.push(rings);
            }
        }
        Ok(Clip::new(windows, shades))
    }

    fn apply(&mut self, clip: &Clip, (strokes, texts): (usize, usize)) -> Result<()> {
        for own in self.sketch.strokes.split_off(strokes) {
            if clip.shows(&own.0)? {
                self.sketch.strokes.push(own);
            } else {
                self.remark(Remark::Clipped);
            }
        }
        let is_hidden = |text: &Text| !text.is_proper() || !clip.shows_middle(text.corners());
        self.sketch.texts.extract_if(texts.., |own| is_hidden(&own.0)).for_each(drop);
        Ok(())
    }

    fn draw(&mut self, node: Node, declared: &Declared, context: &Context) -> Result<()> {
        let is_window = context.is_clip && context.style.visible;
        let pen =
            if is_window { Pen { fill: Some(WHITE), ..Pen::default() } } else { context.pen() };
        let Pen { colour, fill, .. } = pen;
        if colour.is_none() && fill.is_none() {
            return Ok(());
        }
        let mut subpaths = figures::subpaths(context.lengths(node, declared))?;
        for curve in subpaths.iter_mut().flatten() {
            *curve = curve.mapped(&context.to_page);
        }
        subpaths.iter().flatten().try_for_each(Curve::validate)?;
        let has_arrows = declared.link("marker-start").or(declared.link("marker-end")).is_some();
        if has_arrows && matches!(&subpaths[..], [only] if closing_line(only).is_some()) {
            self.remark(Remark::Arrow);
            return Ok(());
        }
        if colour.is_none() {
            subpaths.iter_mut().for_each(fill::close);
        }
        let covered = match fill {
            Some(_) if !context.style.even_odd && !is_window => fill::painted_over(&subpaths),
            _ => vec![false; subpaths.len()],
        };
        self.elements += 1;
        let source = context.source(node, self.elements);
        let is_blank = self.sketch.strokes.is_empty() && colour.is_none() && fill == Some(WHITE);
        if is_blank && matches!(&subpaths[..], [only] if self.fills_page(only)) {
            self.background = Some(source.element);
        }
        for (curves, covered) in subpaths.into_iter().zip(covered) {
            if covered && colour.is_none() {
                self.remark(Remark::PaintedOver);
                continue;
            } else if covered {
                self.remark(Remark::CutThroughFill);
            }
            let fill = fill.filter(|_| closing_line(&curves).is_none());
            self.sketch.strokes.push((Stroke { pen: Pen { fill, ..pen.clone() }, curves }, source));
        }
        Ok(())
    }

    fn fills_page(&self, subpath: &Subpath) -> bool {
        let Some(page) = self.sketch.page.filter(|_| subpath.len() == 4) else { return false };
        let own = fill::bounds(&fill::ring(subpath)).padded(1e-3 * page.length());
        own.union(Bounds::of([DVec2::ZERO, page].map(|p| p.extend(0.0)))) == own
    }
}
