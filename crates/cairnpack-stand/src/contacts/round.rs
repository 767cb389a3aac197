//! Where balls, capsules and the sides of cylinders touch, from their true surfaces.

use cairnpack_geom::Bounds;
use glam::DVec3;

use super::facets::Skin;
use super::patches::Touch;
use super::segments::{Segment, approaches};
use super::tolerance::Tolerance;

/// The points at one distance from a segment, which for a ball has no length.
#[derive(Clone, Copy)]
pub struct Rod {
    pub ends: Segment,
    pub radius: f64,
    /// Whether it has round ends. The ends of a cylinder are left to its facets.
    pub is_capped: bool,
}

impl Rod {
    pub fn span(&self) -> DVec3 {
        self.ends[1] - self.ends[0]
    }

    /// Whether the surface has this normal beside a point of the segment.
    fn leads(&self, point: DVec3, direction: DVec3, tolerance: Tolerance) -> bool {
        match self.ends.iter().position(|&end| end == point) {
            Some(k) if self.is_capped => tolerance.trails(self.ends[1 - k] - point, direction),
            _ => tolerance.is_level(self.span(), direction),
        }
    }

    /// The touch of something that lies a distance from a point of the segment, against `normal`.
    fn touch(
        &self,
        from: DVec3,
        normal: DVec3,
        distance: f64,
        tolerance: Tolerance,
    ) -> Option<Touch> {
        let apart = distance - self.radius;
        (apart.abs() <= tolerance.reach() && self.leads(from, -normal, tolerance)).then_some(
            Touch { at: from - normal * distance, normal, apart, breadth: tolerance.size },
        )
    }

    pub fn on_rod(&self, other: &Self, tolerance: Tolerance) -> Vec<Touch> {
        let touch = |[own, theirs]: [DVec3; 2]| {
            let normal = (own - theirs).try_normalize()?;
            let touch = self.touch(own, normal, own.distance(theirs) - other.radius, tolerance)?;
            other.leads(theirs, normal, tolerance).then_some(touch)
        };
        approaches(self.ends, other.ends).filter_map(touch).collect()
    }

    pub fn on_skin(&self, skin: &Skin, tolerance: Tolerance) -> Vec<Touch> {
        let mut found = Vec::new();
        // A ball has one nearest point, so nothing near to that need count.
        let edgewise = if self.span() == DVec3::ZERO { Tolerance::EXACT } else { tolerance };
        for face in skin.faces_near(Bounds::of(self.ends).padded(self.radius + tolerance.reach())) {
            let hair = 1e-9 * face.width * face.width;
            for end in
                self.ends.into_iter().filter(|&end| (0..3).all(|k| face.inset(k, end) >= -hair))
            {
                found.extend(self.touch(end, face.normal, face.height(end), tolerance));
            }
            for ridge in skin.own_ridges(&face) {
                found.extend(approaches(self.ends, ridge.ends).filter_map(|[own, theirs]| {
                    let normal = (own - theirs).try_normalize()?;
                    let touch = self.touch(own, normal, own.distance(theirs), tolerance)?;
                    let leads = match ridge.ends.iter().position(|&end| end == theirs) {
                        Some(k) => skin.vertex_leads(ridge.vertices[k], normal, edgewise),
                        None => ridge.leads(normal, edgewise),
                    };
                    leads.then_some(touch)
                }));
            }
        }
        found
    }
}
