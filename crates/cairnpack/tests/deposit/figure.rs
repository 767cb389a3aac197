//! Plane geometry for the tests alone: the figures of a layout, their depths and their contacts.

use std::ops::{Add, Mul, Sub};

use cairnpack::{Geometry, Layout, Placement, Rotation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub f64, pub f64);

pub const ORIGIN: Point = Point(0.0, 0.0);

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl Point {
    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    pub fn cross(self, other: Self) -> f64 {
        self.0 * other.1 - self.1 * other.0
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    pub fn left(self) -> Self {
        Self(-self.1, self.0)
    }

    pub fn turned(self, angle: f64) -> Self {
        self * angle.cos() + self.left() * angle.sin()
    }
}

/// A solid, or for a container all that is outside one.
#[derive(Clone, Debug)]
pub enum Figure {
    /// A negative radius stands for a round container.
    Round(Point, f64),
    /// Each edge has the solid on its left.
    Edges { edges: Vec<[Point; 2]>, hollow: bool },
}

fn ring(corners: &[[f64; 2]], anticlockwise: bool) -> Vec<[Point; 2]> {
    let at = |i: usize| Point(corners[i % corners.len()][0], corners[i % corners.len()][1]);
    let area: f64 = (0..corners.len()).map(|i| at(i).cross(at(i + 1))).sum();
    let edge =
        |i| if (area > 0.0) == anticlockwise { [at(i), at(i + 1)] } else { [at(i + 1), at(i)] };
    (0..corners.len()).map(edge).collect()
}

pub fn nearest_on(&[a, b]: &[Point; 2], point: Point) -> Point {
    a + (b - a) * ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0)
}

impl Figure {
    fn of(geometry: &Geometry, hollow: bool) -> Self {
        let edges = match geometry {
            Geometry::Ball { radius } => {
                return Self::Round(ORIGIN, if hollow { -radius } else { *radius });
            }
            Geometry::Box { size } => {
                let low = if hollow { 0.0 } else { -0.5 };
                let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
                ring(&corners.map(|[x, y]| [(x + low) * size[0], (y + low) * size[1]]), !hollow)
            }
            Geometry::Polygon { outline, holes } => {
                let holes = holes.iter().flat_map(|hole| ring(hole, hollow));
                holes.chain(ring(outline, !hollow)).collect()
            }
            other => panic!("{other:?} isn't flat"),
        };
        Self::Edges { edges, hollow }
    }

    pub fn walls(layout: &Layout) -> Self {
        Self::of(layout.container.as_ref().unwrap(), true)
    }

    pub fn body(layout: &Layout, placement: &Placement) -> Self {
        let Some(Rotation::Angle(angle)) = placement.rotation else { panic!("no angle") };
        let position = Point(placement.position[0], placement.position[1]);
        let shape = layout.shapes[placement.shape].geometry.scaled(placement.scale);
        Self::of(&shape, false).moved(|point| position + point.turned(angle))
    }

    pub fn moved(&self, map: impl Fn(Point) -> Point) -> Self {
        match self {
            Self::Round(centre, radius) => Self::Round(map(*centre), *radius),
            Self::Edges { edges, hollow } => Self::Edges {
                edges: edges.iter().map(|edge| edge.map(&map)).collect(),
                hollow: *hollow,
            },
        }
    }

    pub fn edges(&self) -> &[[Point; 2]] {
        match self {
            Self::Round(..) => &[],
            Self::Edges { edges, .. } => edges,
        }
    }

    /// The centre of mass, and the greatest distance from it.
    pub fn circle(&self) -> (Point, f64) {
        if let Self::Round(centre, radius) = *self {
            return (centre, radius);
        }
        let base = self.edges()[0][0];
        let (area, moment) = self.edges().iter().fold((0.0, ORIGIN), |(area, moment), &[a, b]| {
            let piece = (a - base).cross(b - base);
            (area + piece, moment + (a + b - base * 2.0) * (piece / 3.0))
        });
        let centre = base + moment * (1.0 / area);
        (centre, self.edges().iter().map(|edge| (edge[0] - centre).length()).fold(0.0, f64::max))
    }

    /// How far a point is inside the solid; negative outside.
    fn inset(&self, point: Point) -> f64 {
        match self {
            Self::Round(centre, radius) => radius - (point - *centre).length() * radius.signum(),
            Self::Edges { edges, hollow } => {
                let passes_right = |&&[a, b]: &&[Point; 2]| {
                    (a.1 > point.1) != (b.1 > point.1)
                        && ((b - a).cross(point - a) > 0.0) == (b.1 > a.1)
                };
                let inside = (edges.iter().filter(passes_right).count() % 2 == 1) != *hollow;
                let distances = edges.iter().map(|edge| (nearest_on(edge, point) - point).length());
                distances.fold(f64::MAX, f64::min) * if inside { 1.0 } else { -1.0 }
            }
        }
    }

    /// How far the two reach into each other, by their corners, edges and edges' middles.
    pub fn depth(&self, other: &Self) -> f64 {
        let into = |one: &Self, other: &Self| match *one {
            Self::Round(centre, radius) if radius > 0.0 => other.inset(centre) + radius,
            _ => {
                let along = |&[a, b]: &[Point; 2]| [a, (a + b) * 0.5];
                one.edges().iter().flat_map(along).map(|p| other.inset(p)).fold(f64::MIN, f64::max)
            }
        };
        let straddles = |&[a, b]: &[Point; 2], edge: &[Point; 2]| {
            let [p, q] = edge.map(|end| (b - a).unit().cross(end - a));
            p.max(q).min(-p.min(q))
        };
        let crossings = self.edges().iter().flat_map(|own| {
            other.edges().iter().map(move |edge| straddles(own, edge).min(straddles(edge, own)))
        });
        crossings.fold(into(self, other).max(into(other, self)), f64::max)
    }
}
