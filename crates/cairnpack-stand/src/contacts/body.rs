//! A body in its place, and where it touches another.

use std::f64::consts::PI;

use cairnpack_core::Geometry;
use glam::{DAffine3, DVec3};

use super::facets::{CYLINDER_FACETS, Facets, Skin};
use super::flat;
use super::patches::Touch;
use super::round::Rod;
use super::tolerance::Tolerance;

/// Half the angle of a cylinder's facet.
const HALF_FACET: f64 = PI / CYLINDER_FACETS as f64;
/// Of the search for the depth of a cylinder or a capsule, in its lengths.
const ROUND_ACCURACY: f64 = 1e-5;

/// A ball or a capsule is a rod, a cylinder is both, and anything else is a skin.
pub struct Body<'a> {
    pub skin: Option<Skin<'a>>,
    pub rod: Option<Rod>,
}

impl<'a> Body<'a> {
    pub fn new(geometry: &Geometry, facets: Option<&'a Facets>, to_world: DAffine3) -> Self {
        let rod = |radius: f64, length: f64, is_capped| Rod {
            ends: [-0.5, 0.5].map(|end| to_world.transform_point3(DVec3::Z * end * length)),
            radius: radius * to_world.matrix3.x_axis.length(),
            is_capped,
        };
        let rod = match *geometry {
            Geometry::Ball { radius } => Some(rod(radius, 0.0, true)),
            Geometry::Capsule { radius, length } => Some(rod(radius, length, true)),
            Geometry::Cylinder { radius, height, .. } => Some(rod(radius, height, false)),
            _ => None,
        };
        Self { skin: facets.map(|facets| Skin::new(facets, to_world, false)), rod }
    }

    fn cylinder(&self) -> Option<Rod> {
        self.rod.filter(|rod| !rod.is_capped)
    }

    /// How far its facets lie from its true surface.
    pub fn sag(&self) -> f64 {
        self.cylinder().map_or(0.0, |rod| rod.radius * HALF_FACET * HALF_FACET / 2.0)
    }

    /// By how much the depth of an overlap with it may be overstated.
    pub fn blur(&self) -> f64 {
        let long = self.rod.filter(|rod| rod.span() != DVec3::ZERO);
        self.sag()
            + long.map_or(0.0, |rod| ROUND_ACCURACY * (rod.span().length() + 2.0 * rod.radius))
    }

    /// The points at which the other pushes this one.
    pub fn touches(&self, other: &Self, is_planar: bool, tolerance: Tolerance) -> Vec<Touch> {
        let sagging = |sag| Tolerance { sag, ..tolerance };
        let on_skin = |own: &Self, theirs: &Self| {
            let found = own
                .rod
                .zip(theirs.skin)
                .map(|(rod, skin)| rod.on_skin(&skin, sagging(theirs.sag())));
            let reversed = found.unwrap_or_default().into_iter().map(Touch::reversed);
            reversed.filter(|touch| theirs.keeps(touch, own.sag(), tolerance)).collect::<Vec<_>>()
        };
        let mut found = on_skin(other, self);
        found.extend(on_skin(self, other).into_iter().map(Touch::reversed));
        if let (Some(own), Some(theirs)) = (self.rod, other.rod) {
            found.extend(own.on_rod(&theirs, tolerance));
        }
        if let (Some(own), Some(theirs)) = (self.skin, other.skin) {
            let faceted =
                flat::touches(&own, &theirs, is_planar, sagging(self.sag() + other.sag()));
            let kept = faceted.into_iter().filter(|touch| {
                self.keeps(touch, other.sag(), tolerance)
                    && other.keeps(&touch.reversed(), self.sag(), tolerance)
            });
            found.extend(kept.map(|touch| other.trued(self.trued(touch).reversed()).reversed()));
        }
        found
    }

    /// Whether a touch of the facets holds: the side of a cylinder is left to its rod, and its flat
    /// ends don't sag.
    fn keeps(&self, touch: &Touch, other_sag: f64, tolerance: Tolerance) -> bool {
        let Some(rod) = self.cylinder() else { return true };
        let (axis, slope) = (rod.span().normalize(), tolerance.slope(rod.span().length()));
        if touch.normal.cross(axis).length() <= slope {
            return touch.apart.abs() <= tolerance.gap + other_sag;
        }
        touch.normal.dot(axis).abs() > slope / 2.0 || touch.normal.dot(touch.at - rod.ends[0]) > 0.0
    }

    /// A touch on a corner of a cylinder's rim, moved to where the true rim has its normal.
    /// Otherwise the force would roll the cylinder.
    fn trued(&self, touch: Touch) -> Touch {
        let Some(rod) = self.cylinder() else { return touch };
        let end = rod.ends[usize::from(touch.normal.dot(rod.span()) < 0.0)];
        let sideways = -touch.normal.reject_from(rod.span());
        let shift = end + sideways.normalize_or_zero() * rod.radius - touch.at;
        let most = 1.01 * HALF_FACET * rod.radius + touch.apart.abs();
        let is_near = sideways.length() > HALF_FACET && shift.length() <= most;
        let at = touch.at + shift.reject_from_normalized(touch.normal);
        if is_near { Touch { at, ..touch } } else { touch }
    }
}
