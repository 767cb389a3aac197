//! Finding what lies near a place, without looking at everything.

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub low: DVec2,
    pub high: DVec2,
}

impl Frame {
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |all, p| Self { low: all.low.min(p), high: all.high.max(p) })
    }

    pub fn padded(self, distance: f64) -> Self {
        Self { low: self.low - distance, high: self.high + distance }
    }

    pub fn sides(self) -> DVec2 {
        self.high - self.low
    }

    /// The longer side.
    pub fn size(self) -> f64 {
        self.sides().max_element()
    }
}

/// Frames, known by their position in the list that they came from.
pub struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    pub fn new(frames: impl IntoIterator<Item = Frame>) -> Self {
        let entry = |(i, frame): (usize, Frame)| {
            GeomWithData::new(Rectangle::from_corners(frame.low.into(), frame.high.into()), i)
        };
        Self(RTree::bulk_load(frames.into_iter().enumerate().map(entry).collect()))
    }

    pub fn of_points(points: &[DVec2]) -> Self {
        Self::new(points.iter().map(|&point| Frame::of([point])))
    }

    /// The frames that share a point with this one.
    pub fn meeting(&self, frame: Frame) -> impl Iterator<Item = usize> {
        let envelope = AABB::from_corners(frame.low.into(), frame.high.into());
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| entry.data)
    }

    /// All frames, the nearest first.
    pub fn nearest(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.0.nearest_neighbor_iter(point.into()).map(|entry| entry.data)
    }
}
