//! The bodies of one sheet of one layout, as centres, sizes and orientations.

use std::collections::btree_map::{BTreeMap, Entry};

use cairnpack_check::Probe;
use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, Layout, Result, transform};
use cairnpack_geom::Bounds;
use glam::DVec3;

use crate::symmetry::{Kinds, Pose};

/// What the statistics need of a body.
#[derive(Clone, Copy)]
pub struct Member {
    /// Its index among the layout's placements.
    pub placement: usize,
    /// Its centre of mass.
    pub centre: DVec3,
    /// How far it reaches from its centre.
    pub reach: f64,
    /// `None` for a ball.
    pub pose: Option<Pose>,
}

/// One or more bodies that share a space.
pub struct Sample<'a> {
    pub probe: &'a Probe<'a>,
    pub dimension: usize,
    pub container: Option<&'a Geometry>,
    /// The sides of a periodic box.
    pub period: Option<DVec3>,
    pub members: Vec<Member>,
    /// The means of the longest and the shortest side of each body's own bounding box.
    pub length: f64,
    pub width: f64,
}

impl<'a> Sample<'a> {
    /// A sample for each sheet that is used. The shapes join `kinds`.
    pub fn all(
        layout: &'a Layout,
        probe: &'a Probe<'a>,
        periodic: bool,
        kinds: &mut Kinds,
    ) -> Result<Vec<Self>> {
        let (dimension, container) = (layout.dimension, layout.container.as_ref());
        let period = container.filter(|_| periodic).map(|own| Metrics::of(own, dimension));
        let period = period.map(|metrics| metrics.bounds.size());
        let (mut sheets, mut shapes) = (BTreeMap::new(), BTreeMap::new());
        for (index, placement) in layout.placements.iter().enumerate() {
            let (number, mirror) = (placement.shape, placement.mirror);
            if let Entry::Vacant(entry) = shapes.entry((number, mirror)) {
                let shape = &layout.shapes[number];
                let centre = Moments::of(&shape.geometry, dimension).centre;
                let frame = kinds.admit(shape, mirror, dimension, |point| {
                    probe.distance_to_shape(number, point)
                });
                let frame = frame.map_err(|error| error.at(format!("shapes[{number}]")))?;
                entry.insert((centre, probe.reach(number, centre), frame));
            }
            let (centre, reach, frame) = shapes[&(number, mirror)];
            let sample = sheets.entry(placement.sheet).or_insert_with(|| Self {
                probe,
                dimension,
                container,
                period,
                members: Vec::new(),
                length: 0.0,
                width: 0.0,
            });
            let size = probe.metrics(number).bounds.size() * placement.scale;
            sample.length += size.max_element();
            sample.width += size.to_array()[..dimension].iter().copied().fold(f64::MAX, f64::min);
            sample.members.push(Member {
                placement: index,
                centre: transform::to_world(placement).transform_point3(centre),
                reach: reach * placement.scale,
                pose: frame.map(|frame| frame.turned(transform::rotation(placement))),
            });
        }
        let averaged = |sample: Self| {
            let count = sample.members.len() as f64;
            Self { length: sample.length / count, width: sample.width / count, ..sample }
        };
        Ok(sheets.into_values().map(averaged).collect())
    }

    /// The axis that points up.
    pub fn up(&self) -> usize {
        self.dimension - 1
    }

    /// 1 along the axes that exist.
    pub fn axes(&self) -> DVec3 {
        DVec3::new(1.0, 1.0, (self.dimension - 2) as f64)
    }

    pub fn container_bounds(&self) -> Option<Bounds> {
        self.container.map(|container| Metrics::of_container(container, self.dimension).bounds)
    }

    /// The volume of a box, or in 2D its area.
    pub fn volume_of(&self, bounds: Bounds) -> f64 {
        bounds.size().max(DVec3::ZERO).to_array()[..self.dimension].iter().product()
    }
}
