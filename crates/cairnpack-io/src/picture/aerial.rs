//! A landscape from above: its shaded ground, its clearings, and a disc for each personal space.

use cairnpack_core::Result;
use cairnpack_core::drawing::Rgb;
use glam::{DVec2, DVec3};
use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Stroke, Transform};

use super::poster::Poster;
use super::{Image, PICTURE_SIDE, blended, cannot_draw, plan};
use crate::landscape::{Clearing, GROUND, Landscape};
use crate::svg::markup::{escape, hex};

const CLEARING: Rgb = [196, 164, 120];
const SHADOW: Rgb = [84, 92, 88];
/// Towards the light, which is in the north-west as on maps.
const LIGHT: DVec3 = DVec3::new(-0.5, 0.5, std::f64::consts::FRAC_1_SQRT_2);
/// The darker edge of a disc: the most that it takes of the radius, and in pixels.
const RIM: (f64, f64) = (0.15, 1.2);
/// The most kinds in the legend, and letters of a name.
const LEGEND: (usize, usize) = (10, 20);

struct View<'a> {
    landscape: &'a Landscape<'a>,
    /// Of the region, at the top left.
    corner: DVec2,
    /// Pixels to a unit.
    zoom: f64,
    size: DVec2,
}

fn shaded(normal: DVec3) -> Rgb {
    match normal.dot(LIGHT) - LIGHT.z {
        lit @ 0.0.. => blended(GROUND, [255, 255, 245], (2.5 * lit).min(1.0)),
        unlit => blended(GROUND, SHADOW, (-0.8 * unlit).min(1.0)),
    }
}

fn rim(colour: Rgb, radius: f64) -> (Rgb, f64) {
    (blended(colour, [0; 3], 0.4), (RIM.0 * radius).min(RIM.1))
}

/// The share of a pixel that a disc covers, roughly, so that discs below a pixel still add up.
fn cover(radius: f64, distance: f64) -> f64 {
    let drawn = radius.max(0.6);
    (drawn + 0.5 - distance).clamp(0.0, 1.0) * (radius / drawn) * (radius / drawn)
}

fn draw_disc(image: &mut Image, centre: DVec2, radius: f64, colour: Rgb) {
    let (edge, width) = rim(colour, radius);
    let span =
        |at: f64, end: usize| (at - radius - 1.0) as usize..end.min((at + radius + 2.0) as usize);
    for y in span(centre.y, image.height) {
        for x in span(centre.x, image.width) {
            let distance = centre.distance(DVec2::new(x as f64, y as f64) + 0.5);
            let (whole, inner) = (cover(radius, distance), cover(radius - width, distance));
            if whole > 0.0 {
                let (own, pixel) =
                    (blended(edge, colour, inner / whole), &mut image.pixels[y * image.width + x]);
                // Rounded to the nearest, or a million specks would darken the ground.
                *pixel = [0, 1, 2].map(|i| {
                    (f64::from(pixel[i]) * (1.0 - whole) + f64::from(own[i]) * whole + 0.5) as u8
                });
            }
        }
    }
}

impl<'a> View<'a> {
    fn new(landscape: &'a Landscape) -> Self {
        let [low, high] = landscape.region;
        let zoom = PICTURE_SIDE / (high - low).max_element();
        let size = ((high - low) * zoom).round().clamp(DVec2::ONE, DVec2::splat(PICTURE_SIDE));
        Self { landscape, corner: DVec2::new(low.x, high.y), zoom, size }
    }

    fn pixel(&self, point: DVec2) -> DVec2 {
        (point - self.corner) * DVec2::new(self.zoom, -self.zoom)
    }

    fn mark(&self, clearing: &Clearing, mask: &mut Mask) -> Option<()> {
        let (is_area, same) = (clearing.path.is_empty(), Transform::identity());
        let points = if is_area { &clearing.polygon } else { &clearing.path };
        // With its first point twice, a lone point is a line, which has round ends.
        let line = points.first().into_iter().chain(points).map(|&p| self.pixel(p.into()));
        let path = plan::traced([line.collect()].into_iter(), 1.0, is_area)?;
        if is_area {
            mask.fill_path(&path, FillRule::EvenOdd, true, same);
        }
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let width = (clearing.width * self.zoom) as f32;
        let band = path.stroke(&Stroke { width, line_cap, line_join, ..Stroke::default() }, 1.0)?;
        mask.fill_path(&band, FillRule::Winding, true, same);
        Some(())
    }

    fn ground(&self) -> Result<Image> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let mut clear = Mask::new(width as u32, height as u32)
            .ok_or_else(|| cannot_draw("it has no extent"))?;
        for clearing in &self.landscape.clearings {
            // One that has no extent at this scale is left out.
            let _ = self.mark(clearing, &mut clear);
        }
        let pixels = clear.data().iter().enumerate().map(|(i, &clear)| {
            let offset = DVec2::new((i % width) as f64 + 0.5, -((i / width) as f64) - 0.5);
            let (at, relief) = (self.corner + offset / self.zoom, self.landscape.relief.as_ref());
            let open = relief.map_or(GROUND, |relief| shaded(relief(at.into()).1.into()));
            blended(open, CLEARING, 0.6 * f64::from(clear) / 255.0)
        });
        Ok(Image { width, height, pixels: pixels.collect() })
    }

    /// The centre, the radius and the kind of each.
    fn discs(&self) -> impl Iterator<Item = (DVec2, f64, usize)> {
        let things = self.landscape.things.iter();
        things.map(|own| (self.pixel(own.position.truncate()), own.radius * self.zoom, own.kind))
    }

    fn framed<T>(&self, finish: impl FnOnce(Poster) -> T) -> T {
        let Landscape { region: [low, high], units, things, looks, .. } = self.landscape;
        let (count, unit) =
            (things.len(), units.map(|unit| format!(" {unit}")).unwrap_or_default());
        let noun = if count == 1 { "object" } else { "objects" };
        let caption =
            format!("{count} {noun} from {}, {} to {}, {}{unit}", low.x, low.y, high.x, high.y);
        let entries = looks.iter().take(LEGEND.0);
        let legend: Vec<(Rgb, String)> =
            entries.map(|look| (look.colour, look.name.chars().take(LEGEND.1).collect())).collect();
        finish(Poster::new(self.size, Vec::new(), &caption, &legend))
    }
}

pub fn png(landscape: &Landscape) -> Result<Vec<u8>> {
    let view = View::new(landscape);
    let mut image = view.ground()?;
    for (centre, radius, kind) in view.discs() {
        draw_disc(&mut image, centre, radius, landscape.looks[kind].colour);
    }
    view.framed(|poster| poster.image(&image))
        .ok_or_else(|| cannot_draw("it has no extent"))?
        .encode()
}

/// Circles over an image of the ground.
pub fn svg(landscape: &Landscape) -> Result<Vec<u8>> {
    let view = View::new(landscape);
    let mut markup = format!("<svg width=\"{}\" height=\"{}\">\n", view.size.x, view.size.y);
    markup += &view.ground()?.markup()?;
    for (DVec2 { x, y }, radius, kind) in view.discs() {
        let look = &landscape.looks[kind];
        let (edge, width) = rim(look.colour, radius);
        markup += &format!(
            "<circle cx=\"{x:.3}\" cy=\"{y:.3}\" r=\"{:.3}\" fill=\"{}\" stroke=\"{}\" \
             stroke-width=\"{width:.3}\"><title>{}</title></circle>\n",
            radius - width / 2.0,
            hex(look.colour),
            hex(edge),
            escape(&look.name),
        );
    }
    Ok(view.framed(|poster| poster.svg(&(markup + "</svg>\n"))).into_bytes())
}
