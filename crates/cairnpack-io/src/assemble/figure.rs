//! A path, with what is needed to find its place among the others.

use std::cell::OnceCell;
use std::f64::consts::FRAC_PI_4;

use cairnpack_core::drawing::{Curve, Path, Pen, Role, Stroke, Text, control_points};
use cairnpack_geom::polygon::{self, distance_to_edge};
use glam::DVec2;

use super::index::Frame;
use super::purpose::Purpose;
use super::region::{Region, Shares};
use super::sketch::Source;
use crate::colours::are_alike;

/// Curves are compared by chords that stay within this share of their size.
const CHORD_ERROR: f64 = 1e-4;
/// Straight lines that are closer than this share of their size coincide.
const ROUNDING: f64 = 1e-6;
/// An open line whose ends are nearer than this share of its length was meant to be closed.
const NEARLY_CLOSED: f64 = 0.25;

/// Where a stroke is in its file, and what is known of it.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub order: usize,
    pub purpose: Purpose,
    pub source: Source,
}

/// A stroke that is not chained to others yet.
pub struct Line {
    pub stroke: Stroke,
    pub origin: Origin,
}

impl Line {
    pub fn all_of(figure: Figure) -> impl Iterator<Item = Self> {
        let drawn = figure.path.strokes.into_iter().filter(|stroke| !stroke.pen.lifted);
        drawn.map(move |stroke| Self { stroke, origin: figure.origin })
    }
}

pub struct Figure {
    pub path: Path,
    /// That of its first stroke in the file.
    pub origin: Origin,
    /// The text whose room the path goes round, if it is no line.
    pub text: Option<Box<Text>>,
    /// From its start to its end.
    pub points: Vec<DVec2>,
    pub frame: Frame,
    /// Inside a closed path; negative if that runs clockwise.
    pub area: f64,
    slack: f64,
    region: OnceCell<Box<Region>>,
}

/// A frame around curves, which may be somewhat too large.
pub fn rough_frame<'a>(curves: impl IntoIterator<Item = &'a Curve>) -> Frame {
    Frame::of(control_points(curves))
}

impl Figure {
    pub fn new(strokes: Vec<Stroke>, closed: bool, origin: Origin) -> Self {
        let path = Path { role: Role::Engraving, closed, strokes };
        let size = rough_frame(path.curves()).size();
        let points = path.flattened(CHORD_ERROR * size);
        let straight = path.curves().all(|curve| matches!(curve, Curve::Line { .. }));
        Self {
            area: path.curves().filter(|_| closed).map(|curve| curve.swept_area(points[0])).sum(),
            frame: Frame::of(points.iter().copied()),
            slack: size * if straight { ROUNDING } else { CHORD_ERROR / 2.0 },
            path,
            origin,
            text: None,
            points,
            region: OnceCell::new(),
        }
    }

    pub fn of_text(text: Text, origin: Origin) -> Self {
        let corners = text.corners();
        let curves = polygon::edges(&corners).map(|(from, to)| Curve::Line { from, to }).collect();
        let room = Stroke { pen: text.pen.clone(), curves };
        Self { text: Some(text.into()), ..Self::new(vec![room], true, origin) }
    }

    pub fn pen(&self) -> &Pen {
        &self.path.drawn().next().unwrap_or(&self.path.strokes[0]).pen
    }

    /// Whether a machine would do the same along it as along some of another figure.
    pub fn is_drawn_like(&self, other: &Self) -> bool {
        let are_alike = |a: &Pen, b: &Pen| {
            let colours =
                a.colour.zip(b.colour).or(a.fill.zip(b.fill).filter(|_| a.colour == b.colour));
            a.layer == b.layer
                && a.line_type.is_some() == b.line_type.is_some()
                && colours.map_or(a.colour == b.colour, |(a, b)| are_alike(a, b))
        };
        self.path.drawn().all(|own| other.path.drawn().any(|other| are_alike(&own.pen, &other.pen)))
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    /// The distance between its ends.
    pub fn opening(&self) -> f64 {
        self.ends()[0].distance(self.ends()[1])
    }

    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }

    /// Whether it is closed, and more than a line that was drawn there and back.
    pub fn is_loop(&self) -> bool {
        let hull = || polygon::convex_hull(self.points.iter().copied());
        let least = ROUNDING * self.frame.sides().length_squared();
        self.path.closed && (self.area.abs() > least || polygon::signed_area(&hull()) > least)
    }

    pub fn is_nearly_closed(&self) -> bool {
        self.opening() <= NEARLY_CLOSED * self.length()
    }

    /// Whether an open line goes round something, unlike a zigzag or a hatching.
    pub fn is_hollow(&self) -> bool {
        let area = polygon::signed_area(&self.points).abs();
        self.opening() > 0.0 && area > 0.02 * self.length().powi(2)
    }

    pub fn is_straight(&self) -> bool {
        !self.path.closed && self.length() < (1.0 + ROUNDING) * self.opening()
    }

    /// Whether it is a circle, or a polygon that stands for one.
    pub fn is_circle(&self) -> bool {
        let (centre, size) = (self.frame.centre(), self.frame.size());
        self.area.abs() > 0.98 * FRAC_PI_4 * size * size
            && self.points.iter().all(|point| point.distance(centre) < 0.505 * size)
    }

    /// Whether it is a rectangle along the axes.
    pub fn is_rectangle(&self) -> bool {
        self.area.abs() > 0.9999 * self.frame.sides().element_product()
    }

    pub fn is_concentric_with(&self, outer: &Self) -> bool {
        self.frame.centre().distance(outer.frame.centre()) <= 0.01 * outer.frame.size()
    }

    fn region(&self) -> &Region {
        self.region.get_or_init(|| Region::new(polygon::edges(&self.points)).into())
    }

    /// How it lies to the inside of a loop.
    pub fn shares_in(&self, other: &Self) -> Shares {
        other.region().shares(&self.points, self.slack + other.slack)
    }

    /// Whether this loop has all of another figure within it.
    pub fn holds(&self, other: &Self) -> bool {
        self.area.abs() > other.area.abs()
            && self.frame.padded(self.slack + other.slack).holds(other.frame)
            && matches!(other.shares_in(self), Shares { outside: 0.0, inside, .. } if inside > 0.0)
    }

    /// Whether this loop runs through a point.
    pub fn passes(&self, point: DVec2) -> bool {
        self.region().has_edge_near(point, 2.0 * self.slack)
    }

    /// Whether a point is outside this loop, and not on it.
    pub fn leaves_out(&self, point: DVec2) -> bool {
        !self.region().contains(point) && !self.passes(point)
    }
}

/// Drops the corners of a ring that lie within `slack` of the edge that replaces them.
pub fn straightened(ring: &[DVec2], slack: f64) -> Vec<DVec2> {
    // Looking further back would make a long straight run take quadratic time.
    const LONGEST_RUN: usize = 64;
    let mut kept: Vec<DVec2> = ring.iter().take(1).copied().collect();
    let mut anchor = 0;
    for i in 1..ring.len() {
        let shortcut = (ring[anchor], ring[(i + 1) % ring.len()]);
        let skipped = &ring[anchor + 1..=i];
        if skipped.len() > LONGEST_RUN
            || skipped.iter().any(|&p| distance_to_edge(p, shortcut) > slack)
        {
            kept.push(ring[i]);
            anchor = i;
        }
    }
    if let [first, second, _, .., last] = kept[..]
        && distance_to_edge(first, (last, second)) <= slack
    {
        kept.remove(0);
    }
    kept
}
