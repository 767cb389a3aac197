//! A region's objects as a layout, with their figures.

use std::f64::consts::PI;

use cairnpack_core::{Geometry, Layout, Monitor, Placement, Provenance, Result, Rotation, Shape};
use serde::Serialize;

use crate::{Object, Region, World};

/// What a region holds. It serialises to what `cairnpack scatter --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScatterReport {
    /// The number of objects.
    pub count: usize,
    /// The number of clusters that have an object in it.
    pub clusters: usize,
    /// The area of the objects' personal spaces over that of the region.
    pub coverage: f64,
    /// The number of each kind, in the order of [`Scene::all_kinds`](crate::Scene::all_kinds).
    pub counts: Vec<usize>,
    /// Whether it was stopped, so that part of the region is missing.
    pub interrupted: bool,
}

impl World {
    /// Counts a region's objects, and passes them to `take`, some thousands at a time.
    ///
    /// # Errors
    /// As for [`estimate`](Self::estimate).
    pub fn report(
        &self,
        region: Region,
        monitor: &dyn Monitor,
        mut take: impl FnMut(&[Object]),
    ) -> Result<ScatterReport> {
        let (mut counts, mut clusters) = (vec![0; self.scene().all_kinds().count()], Vec::new());
        let (mut squares, mut interrupted) = (0.0, false);
        self.stream(region, |objects, done| {
            for object in objects {
                counts[object.kind] += 1;
                squares += object.radius * object.radius;
                clusters.extend(object.cluster.filter(|cluster| clusters.last() != Some(cluster)));
            }
            take(objects);
            let flow = monitor.report(done);
            interrupted = flow.is_break() && done < 1.0;
            flow
        })?;
        clusters.sort_unstable();
        clusters.dedup();
        let coverage = PI * squares / region.size().element_product();
        Ok(ScatterReport {
            count: counts.iter().sum(),
            clusters: clusters.len(),
            coverage,
            counts,
            interrupted,
        })
    }

    /// The objects of a region as a view from above, in which each is a disc of its kind's name. The
    /// provenance has the `region` and the `scene` among its options.
    pub fn layout(&self, region: Region, objects: &[Object]) -> Layout {
        let scene = self.scene();
        let shapes =
            scene.all_kinds().map(|kind| Shape::new(&kind.name, Geometry::Ball { radius: 1.0 }));
        let (mut layout, has_heights) =
            (Layout::new(2, None, shapes.collect()), scene.terrain.heightmap.is_some());
        layout.placements.extend(objects.iter().map(|object| {
            let mut body =
                Placement::new(object.kind, object.position, Some(Rotation::Angle(object.heading)));
            (body.scale, body.id, body.group) = (object.radius, Some(object.id), object.cluster);
            (body.elevation, body.normal) =
                has_heights.then_some((object.elevation, object.normal)).unzip();
            body
        }));
        layout.units = scene.units;
        let options = serde_json::json!({"region": region.low.iter().chain(&region.high).collect::<Vec<_>>(), "scene": scene});
        layout.provenance = Some(Provenance::new("scatter", scene.seed, options));
        layout
    }
}
