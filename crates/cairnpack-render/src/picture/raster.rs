//! A depth buffer. Coordinates are pixels: x to the right, y down, z towards the viewer.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// What is seen at a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Nothing,
    Container,
    Line,
    Body(u32),
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub seen: Seen,
    pub depth: f32,
    pub normal: Vec3,
}

pub struct Raster {
    pub width: usize,
    pub height: usize,
    pub samples: Vec<Sample>,
}

impl Raster {
    pub fn new(width: usize, height: usize) -> Self {
        let empty = Sample { seen: Seen::Nothing, depth: f32::MIN, normal: Vec3::Z };
        Self { width, height, samples: vec![empty; width * height] }
    }

    /// The sample at a pixel, or at the nearest one of the picture.
    pub fn at(&self, x: isize, y: isize) -> &Sample {
        let (x, y) = (x.clamp(0, self.width as isize - 1), y.clamp(0, self.height as isize - 1));
        &self.samples[y as usize * self.width + x as usize]
    }

    /// Offers each pixel whose centre is between two corners to `sample`, and keeps what is nearer.
    fn cover(&mut self, low: Vec2, high: Vec2, sample: impl Fn(Vec2) -> Option<Sample>) {
        let range = |low: f32, high: f32, end: usize| {
            (low + 0.5) as usize..((high + 0.5) as usize).min(end)
        };
        for y in range(low.y, high.y, self.height) {
            for x in range(low.x, high.x, self.width) {
                let old = &mut self.samples[y * self.width + x];
                if let Some(new) =
                    sample(Vec2::new(x as f32, y as f32) + 0.5).filter(|new| new.depth > old.depth)
                {
                    *old = new;
                }
            }
        }
    }

    pub fn triangle(&mut self, corners: [Vec3; 3], normals: [Vec3; 3], seen: Seen) {
        let [a, b, c] = corners.map(Vec3Swizzles::xy);
        let area = (b - a).perp_dot(c - a);
        self.cover(a.min(b).min(c), a.max(b).max(c), |p| {
            let shares = Vec3::new(
                (b - p).perp_dot(c - p),
                (c - p).perp_dot(a - p),
                (a - p).perp_dot(b - p),
            ) / area;
            let blend = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
            shares.cmpge(Vec3::ZERO).all().then(|| Sample {
                seen,
                depth: blend(corners).z,
                normal: blend(normals),
            })
        });
    }

    /// A round line, drawn a little in front of where it is so that its own faces don't hide it.
    pub fn line(&mut self, from: Vec3, to: Vec3, radius: f32) {
        let steps = (from.xy().distance(to.xy()) as usize).min(self.width + self.height) + 1;
        for centre in (0..=steps).map(|i| from.lerp(to, i as f32 / steps as f32)) {
            let dot = Sample { seen: Seen::Line, depth: centre.z + 4.0 * radius, normal: Vec3::Z };
            self.cover(centre.xy() - radius, centre.xy() + radius, |p| {
                (p.distance(centre.xy()) <= radius).then_some(dot)
            });
        }
    }
}
