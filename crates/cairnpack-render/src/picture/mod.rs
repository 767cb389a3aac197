//! Pictures of layouts: outlines in 2D, a shaded view in 3D. Nothing here needs a GPU.

pub mod aerial;
mod overlay;
mod plan;
mod poster;
mod raster;
mod shading;
pub(crate) mod view;

use base64::Engine;
use cairnpack_core::composition::Composition;
use cairnpack_core::{Error, Layout, Result};
use glam::DVec2;
pub use overlay::{Mark, Overlay};

/// The longer side of a PNG, in pixels.
const PICTURE_SIDE: f64 = 1200.0;

/// Rows of red, green and blue, from the top.
pub struct Image {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
}

impl From<&tiny_skia::Pixmap> for Image {
    fn from(opaque: &tiny_skia::Pixmap) -> Self {
        let pixels = opaque.pixels().iter().map(|p| [p.red(), p.green(), p.blue()]).collect();
        Self { width: opaque.width() as usize, height: opaque.height() as usize, pixels }
    }
}

impl Image {
    fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// As an element of an SVG.
    fn markup(&self) -> Result<String> {
        let data = base64::engine::general_purpose::STANDARD.encode(self.encode()?);
        let size = format!(r#"width="{}" height="{}""#, self.width, self.height);
        Ok(format!("<image {size} xlink:href=\"data:image/png;base64,{data}\"/>\n"))
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder
            .write_header()
            .and_then(|mut file| file.write_image_data(self.pixels.as_flattened()));
        written.map_err(|error| cannot_draw(&error.to_string()))?;
        Ok(bytes)
    }
}

fn cannot_draw(why: &str) -> Error {
    Error::new(
        format!("the picture can't be drawn: {why}"),
        "check the layout's sizes and positions",
    )
}

/// In 2D, outlines; in 3D, the shaded view.
pub fn png(layout: &Layout) -> Result<Vec<u8>> {
    let scene = Composition::new(layout);
    match layout.dimension {
        2 => plan::image(&scene).ok_or_else(|| cannot_draw("it has no extent"))?.encode(),
        _ => view::image(&scene).encode(),
    }
}

/// In 2D, outlines at true size. In 3D, the shaded view as an image within the SVG, since flat
/// polygons can't show bodies that hook into each other.
pub fn svg(layout: &Layout) -> Result<Vec<u8>> {
    let scene = Composition::new(layout);
    if layout.dimension == 2 {
        return Ok(plan::svg(&scene).into_bytes());
    }
    let image = view::image(&scene);
    let size = format!(r#"width="{}" height="{}""#, image.width, image.height);
    let view_box = format!(r#"viewBox="0 0 {} {}""#, image.width, image.height);
    let image = image.markup()?;
    Ok(format!("<svg {} {size} {view_box}>\n{image}</svg>\n", plan::NAMESPACES).into_bytes())
}
