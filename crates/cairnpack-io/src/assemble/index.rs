//! Finding what lies near a place, without looking at everything.

use cairnpack_geom::polygon::Edge;
use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};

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

    pub fn centre(self) -> DVec2 {
        self.low.midpoint(self.high)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn holds(self, other: Self) -> bool {
        self.low.cmple(other.low).all() && self.high.cmpge(other.high).all()
    }

    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && self.high.cmpge(other.low).all()
    }

    /// The longer side.
    pub fn size(self) -> f64 {
        self.sides().max_element()
    }
}

type Entry = GeomWithData<Rectangle<[f64; 2]>, usize>;

/// What lies within a distance of an edge.
struct Band(Edge, f64);

impl SelectionFunction<Entry> for Band {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        let Self((a, b), distance) = *self;
        let corners = Frame { low: envelope.lower().into(), high: envelope.upper().into() };
        let (frame, across) = (corners.padded(distance), (b - a).perp());
        frame.low.cmple(a.max(b)).all()
            && frame.high.cmpge(a.min(b)).all()
            && across.dot(frame.low.midpoint(frame.high) - a).abs()
                <= across.abs().dot(frame.sides()) / 2.0
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}

/// Frames, known by their position in the list that they came from.
pub struct Index(RTree<Entry>);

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

    /// The frames within `distance` of an edge, which are far fewer than meet a diagonal's frame.
    pub fn along(&self, edge: Edge, distance: f64) -> impl Iterator<Item = usize> {
        self.0.locate_with_selection_function(Band(edge, distance)).map(|entry| entry.data)
    }

    /// All frames, the nearest first.
    pub fn nearest(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.0.nearest_neighbor_iter(point.into()).map(|entry| entry.data)
    }
}
