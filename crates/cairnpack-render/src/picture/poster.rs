//! A picture with flat figures on it, under a caption and a legend. Lengths are pixels.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use cairnpack_core::drawing::Rgb;
use cairnpack_core::markup::{escape, hex};
use cairnpack_core::palette::{BACKGROUND, INK, blended};
use glam::DVec2;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Pixmap, Stroke, Transform};

use super::{Image, plan};

const HEADING: f64 = 84.0;
const INDENT: f64 = 24.0;
/// The size of the letters, and the depth of their baseline.
const CAPTION: (f64, f64) = (22.0, 36.0);
const LEGEND: (f64, f64) = (16.0, 66.0);

/// A filled polygon with an edge.
pub struct Figure {
    pub outline: Vec<DVec2>,
    pub fill: Rgb,
    pub opacity: f64,
    pub edge: Rgb,
    pub width: f64,
}

struct Text<'a> {
    words: &'a str,
    size: f64,
    start: DVec2,
}

impl Text<'_> {
    /// The letters in their places, and where they end.
    fn set(&self, font: &FontRef) -> (Vec<ab_glyph::Glyph>, f64) {
        let height = font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
        let font = font.as_scaled(PxScale::from(self.size as f32 * height));
        let mut x = self.start.x as f32;
        let place = |letter: char| {
            let mut glyph = font.scaled_glyph(if letter.is_control() { ' ' } else { letter });
            glyph.position = ab_glyph::point(x, self.start.y as f32);
            x += font.h_advance(glyph.id);
            glyph
        };
        (self.words.chars().map(place).collect(), f64::from(x))
    }

    fn draw(&self, font: &FontRef, image: &mut Image) {
        for glyph in self.set(font).0.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, cover| {
                let (x, y) = ((corner.x + x as f32) as usize, (corner.y + y as f32) as usize);
                if let Some(pixel) = image.pixels.get_mut(y * image.width + x) {
                    *pixel = blended(*pixel, INK, f64::from(cover.min(1.0)));
                }
            });
        }
    }
}

fn font() -> Option<FontRef<'static>> {
    FontRef::try_from_slice(dejavu::sans::regular()).ok()
}

pub struct Poster<'a> {
    size: DVec2,
    /// Of the picture.
    corner: DVec2,
    figures: Vec<Figure>,
    texts: Vec<Text<'a>>,
}

impl<'a> Poster<'a> {
    pub fn new(
        picture: DVec2,
        mut figures: Vec<Figure>,
        caption: &'a str,
        legend: &'a [(Rgb, String)],
    ) -> Self {
        let font = font();
        let end = |text: &Text| font.as_ref().map_or(0.0, |font| text.set(font).1);
        let mut texts =
            vec![Text { words: caption, size: CAPTION.0, start: DVec2::new(INDENT, CAPTION.1) }];
        let (mut swatches, mut x) = (Vec::new(), INDENT);
        for &(fill, ref words) in legend {
            let (foot, side) = (DVec2::new(x, LEGEND.1), 0.75 * LEGEND.0);
            let corners = [DVec2::ZERO, DVec2::X, DVec2::new(1.0, -1.0), -DVec2::Y];
            let outline = corners.map(|corner| foot + corner * side).to_vec();
            swatches.push(Figure { outline, fill, opacity: 1.0, edge: INK, width: 0.6 });
            let text = Text { words, size: LEGEND.0, start: foot + DVec2::X * 1.5 * side };
            x = end(&text) + INDENT;
            texts.push(text);
        }
        let width = texts.iter().map(|text| end(text) + INDENT).fold(picture.x, f64::max).ceil();
        let corner = DVec2::new(((width - picture.x) / 2.0).floor(), HEADING);
        figures.iter_mut().flat_map(|figure| &mut figure.outline).for_each(|p| *p += corner);
        figures.extend(swatches);
        Self { size: DVec2::new(width, picture.y + HEADING), corner, figures, texts }
    }

    pub fn image(&self, picture: &Image) -> Option<Image> {
        let mut pixmap = Pixmap::new(self.size.x as u32, self.size.y as u32)?;
        pixmap.fill(tiny_skia::Color::WHITE);
        let (width, corner) = (self.size.x as usize, self.corner);
        let rows = pixmap.data_mut().as_chunks_mut().0.chunks_mut(width).skip(corner.y as usize);
        for (row, own) in rows.zip(picture.pixels.chunks(picture.width.max(1))) {
            for (pixel, &[r, g, b]) in row[corner.x as usize..].iter_mut().zip(own) {
                *pixel = [r, g, b, 255];
            }
        }
        let paint = |[r, g, b]: Rgb, opacity: f64| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(r, g, b, (255.0 * opacity) as u8);
            paint
        };
        for figure in &self.figures {
            // With its first corner again, a lone point is a line, which has round ends.
            let line = figure.outline.iter().chain(figure.outline.first()).copied().collect();
            let Some(path) = plan::traced([line].into_iter(), 1.0, false) else { continue };
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let pen =
                Stroke { width: figure.width as f32, line_cap, line_join, ..Stroke::default() };
            let (fill, same) = (paint(figure.fill, figure.opacity), Transform::identity());
            pixmap.fill_path(&path, &fill, FillRule::Winding, same, None);
            pixmap.stroke_path(&path, &paint(figure.edge, 1.0), &pen, same, None);
        }
        let (mut image, font) = (Image::from(&pixmap), font()?);
        self.texts.iter().for_each(|text| text.draw(&font, &mut image));
        Some(image)
    }

    /// The poster, round the markup of its picture.
    pub fn svg(&self, picture: &str) -> String {
        let ([width, height], [x, y]) = (self.size.to_array(), self.corner.to_array());
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut svg = format!(
            "<svg {} {size} viewBox=\"0 0 {width} {height}\">\n<rect {size} fill=\"{}\"/>\n\
             <g transform=\"translate({x} {y})\">\n{picture}</g>\n\
             <g stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
            plan::NAMESPACES,
            hex(BACKGROUND),
        );
        for Figure { outline, fill, opacity, edge, width } in &self.figures {
            let corners: Vec<_> =
                outline.iter().map(|p| format!("{:.1} {:.1}", p.x, p.y)).collect();
            svg += &format!(
                "<path d=\"M{}Z\" fill=\"{}\" fill-opacity=\"{opacity}\" stroke=\"{}\" \
                 stroke-width=\"{width:.2}\"/>\n",
                corners.join("L"),
                hex(*fill),
                hex(*edge),
            );
        }
        svg +=
            &format!("</g>\n<g font-family=\"DejaVu Sans, sans-serif\" fill=\"{}\">\n", hex(INK));
        for Text { words, size, start } in &self.texts {
            let (x, y, words) = (start.x, start.y, escape(words));
            svg += &format!("<text x=\"{x:.1}\" y=\"{y}\" font-size=\"{size}\">{words}</text>\n");
        }
        svg + "</g>\n</svg>\n"
    }
}
