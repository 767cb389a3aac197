//! What the terrain is like at a point, and whether an object may be there.

use cairnpack_core::{Error, Result};
use cairnpack_geom::polygon::{self, Ring};
use glam::{DVec2, DVec3};

use crate::{Beyond, Map, Raster, Scene};

#[derive(Clone, Debug)]
struct Surface {
    map: Map,
    raster: Raster,
}

impl Surface {
    fn new(map: &Option<Map>) -> Result<Option<Self>> {
        let loaded = |map: &Map| match &map.raster {
            Some(raster) => Ok(Self { map: map.clone(), raster: raster.clone() }),
            None => Err(Error::new(
                format!("the map `{}` has not been loaded", map.file),
                "give it its raster",
            )),
        };
        map.as_ref().map(loaded).transpose()
    }

    /// Along one axis: the samples on either side of a point, how far between them it is, and how fast
    /// that grows.
    fn between(&self, axis: usize, at: f64) -> ([usize; 2], f64, f64) {
        let share = (at - self.map.origin[axis]) / self.map.size[axis];
        let (share, sense) = match self.map.beyond {
            Beyond::Repeat => (share - share.floor(), 1.0),
            Beyond::Clamp => (share.clamp(0.0, 1.0), f64::from((0.0..=1.0).contains(&share))),
            Beyond::Mirror => match share - 2.0 * (share / 2.0).floor() {
                back @ 1.0.. => (2.0 - back, -1.0),
                forth => (forth, 1.0),
            },
        };
        let last = self.raster.size[axis] - 1;
        let first = ((share * last as f64) as usize).min(last.saturating_sub(1));
        (
            [first, (first + 1).min(last)],
            share * last as f64 - first as f64,
            sense * last as f64 / self.map.size[axis],
        )
    }

    /// The value and its slope, by bilinear interpolation.
    fn at(&self, point: DVec2) -> (f64, DVec2) {
        let ((columns, u, du), (rows, v, dv)) =
            (self.between(0, point.x), self.between(1, point.y));
        let [width, height] = self.raster.size;
        let [[a, b], [c, d]] = rows.map(|row| {
            columns
                .map(|column| f64::from(self.raster.samples[(height - 1 - row) * width + column]))
        });
        let ([low, high], [near, far]) = (self.map.range, [a + (b - a) * u, c + (d - c) * u]);
        let slope = DVec2::new(((b - a) + ((d - c) - (b - a)) * v) * du, (far - near) * dv);
        (
            low + (high - low) * ((near + (far - near) * v) / 65535.0),
            slope * ((high - low) / 65535.0),
        )
    }
}

#[derive(Clone, Debug)]
struct Clearing {
    /// Of its edge or its path.
    points: [Ring; 1],
    is_area: bool,
    half_width: f64,
    bounds: [DVec2; 2],
}

impl Clearing {
    fn meets(&self, centre: DVec2, radius: f64) -> bool {
        let ([points], reach) = (&self.points, radius + self.half_width);
        let edges = if self.is_area { points.len() } else { (points.len() - 1).max(1) };
        (self.bounds[0] - centre).max(centre - self.bounds[1]).max_element() < reach
            && (polygon::edges(points).take(edges).any(|(a, b)| {
                let along = ((centre - a).dot(b - a)
                    / (b - a).length_squared().max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0);
                (centre - a - (b - a) * along).length_squared() < reach * reach
            }) || (self.is_area && polygon::contains(&self.points, centre)))
    }
}

/// The ranges of elevation, and of the normal's upward part, in which a kind grows.
#[derive(Clone, Copy, Debug)]
struct Habitat([[f64; 2]; 2]);

#[derive(Clone, Debug)]
pub struct Ground {
    heights: Option<Surface>,
    density: Option<Surface>,
    clearings: Vec<Clearing>,
    habitats: Vec<Habitat>,
}

impl Ground {
    pub fn new(scene: &Scene) -> Result<Self> {
        let clearing = |own: &crate::Clearing| {
            let points: Ring = own.polygon.iter().chain(&own.path).map(|&p| p.into()).collect();
            let bounds = points
                .iter()
                .fold([DVec2::MAX, DVec2::MIN], |[low, high], &p| [low.min(p), high.max(p)]);
            Clearing {
                points: [points],
                is_area: own.path.is_empty(),
                half_width: own.width / 2.0,
                bounds,
            }
        };
        let both = |ranges: [Option<[f64; 2]>; 2], all: [f64; 2]| {
            ranges
                .into_iter()
                .flatten()
                .fold(all, |[low, high], own| [low.max(own[0]), high.min(own[1])])
        };
        let habitats = scene.all_kinds().map(|kind| {
            let [gentlest, steepest] = both([kind.slope, scene.terrain.slope], [0.0, 90.0]);
            // Through 32 bits, so that the last bit of a library's cosine can't matter.
            let upwards = [steepest, gentlest]
                .map(|degrees| f64::from(libm::cos(degrees.to_radians()) as f32));
            Habitat([both([kind.altitude, scene.terrain.altitude], [f64::MIN, f64::MAX]), upwards])
        });
        Ok(Self {
            heights: Surface::new(&scene.terrain.heightmap)?,
            density: Surface::new(&scene.terrain.density)?,
            clearings: scene.clearings.iter().map(clearing).collect(),
            habitats: habitats.collect(),
        })
    }

    /// The elevation and the normal.
    #[inline]
    pub fn at(&self, point: DVec2) -> (f64, DVec3) {
        let Some((elevation, slope)) = self.heights.as_ref().map(|heights| heights.at(point))
        else {
            return (0.0, DVec3::Z);
        };
        (elevation, (0.0 - slope).extend(1.0) / (1.0 + slope.length_squared()).sqrt())
    }

    pub fn density(&self, point: DVec2) -> f64 {
        self.density.as_ref().map_or(1.0, |density| density.at(point).0)
    }

    pub fn is_clearing(&self, centre: DVec2, radius: f64) -> bool {
        self.clearings.iter().any(|clearing| clearing.meets(centre, radius))
    }

    #[inline]
    pub fn suits(&self, kind: usize, elevation: f64, normal: DVec3) -> bool {
        let Habitat([altitude, upwards]) = self.habitats[kind];
        (altitude[0]..=altitude[1]).contains(&elevation)
            && (upwards[0]..=upwards[1]).contains(&normal.z)
    }
}
