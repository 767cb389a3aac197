//! How a line lies to a region: inside, outside, or along its edge.

use cairnpack_geom::polygon::{Edge, distance_to_edge, passes_right_of, turn};
use glam::DVec2;

use super::index::{Frame, Index};

/// What an odd number of rings enclose.
pub struct Region {
    edges: Vec<Edge>,
    index: Index,
    right: f64,
}

/// The lengths of a line on each side of a region's edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shares {
    pub inside: f64,
    pub outside: f64,
    /// Whether it meets the edge anywhere.
    pub meets: bool,
}

impl Shares {
    fn add(&mut self, inside: bool, length: f64) {
        *if inside { &mut self.inside } else { &mut self.outside } += length;
    }

    /// Whether enough of the line is in the region to belong to it. A notch that is drawn across
    /// an edge is half outside.
    pub fn belongs(self) -> bool {
        self.inside >= self.outside / 2.0
    }

    pub fn is_outside(self) -> bool {
        self.inside == 0.0 && self.outside > 0.0
    }

    pub fn retraces(self) -> bool {
        self.inside == 0.0 && self.outside == 0.0
    }
}

fn cross((a, b): Edge, (c, d): Edge) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

impl Region {
    pub fn new(edges: impl IntoIterator<Item = Edge>) -> Self {
        let edges: Vec<Edge> = edges.into_iter().collect();
        let index = Index::new(edges.iter().map(|&(a, b)| Frame::of([a, b])));
        Self { right: Frame::of(edges.iter().map(|edge| edge.0)).high.x, edges, index }
    }

    fn near(&self, frame: Frame) -> impl Iterator<Item = Edge> {
        self.index.meeting(frame).map(|i| self.edges[i])
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let ray = Frame::of([point, point.with_x(self.right)]);
        self.near(ray).filter(|&edge| passes_right_of(edge, point)).count() % 2 == 1
    }

    pub fn has_edge_near(&self, point: DVec2, slack: f64) -> bool {
        let mut close = self.near(Frame::of([point]).padded(slack));
        close.any(|edge| distance_to_edge(point, edge) <= slack)
    }

    /// Whether its edges cross each other more often than this.
    pub fn crossings_exceed(&self, most: usize) -> bool {
        let mut crossings = self.edges.iter().enumerate().flat_map(|(i, &edge)| {
            self.index.along(edge, 0.0).filter(move |&j| j < i && cross(edge, self.edges[j]))
        });
        crossings.nth(most).is_some()
    }

    /// How the line through `points` lies. Within `slack` of the edge is along it.
    pub fn shares(&self, points: &[DVec2], slack: f64) -> Shares {
        let mut shares = Shares::default();
        let apart = self.near(Frame::of(points.iter().copied()).padded(slack)).next().is_none();
        // The side can only change near an edge.
        let mut known_inside = None;
        for pair in points.windows(2) {
            let (a, b) = (pair[0], pair[1]);
            let mut near = Vec::new();
            if !apart {
                near.extend(self.index.along((a, b), slack).map(|i| self.edges[i]));
            }
            if near.is_empty() {
                let inside = *known_inside.get_or_insert_with(|| self.contains(a));
                shares.add(inside, a.distance(b));
            } else {
                known_inside = None;
                self.share_out((a, b), &near, slack, &mut shares);
            }
        }
        shares
    }

    fn share_out(&self, (a, b): Edge, near: &[Edge], slack: f64, shares: &mut Shares) {
        let mut cuts = Vec::new();
        for &(c, d) in near {
            if cross((a, b), (c, d)) {
                cuts.push((c - a).perp_dot(d - c) / (b - a).perp_dot(d - c));
            }
            if distance_to_edge(c, (a, b)) <= slack {
                cuts.push((c - a).dot(b - a) / a.distance_squared(b));
            }
            shares.meets |= distance_to_edge(a, (c, d)) <= slack;
        }
        shares.meets |= !cuts.is_empty();
        cuts.retain(|cut| (0.0..1.0).contains(cut));
        cuts.extend([0.0, 1.0]);
        cuts.sort_by(f64::total_cmp);
        for cut in cuts.windows(2) {
            let middle = a.lerp(b, (cut[0] + cut[1]) / 2.0);
            if !self.has_edge_near(middle, slack) {
                shares.add(self.contains(middle), a.distance(b) * (cut[1] - cut[0]));
            }
        }
    }
}
