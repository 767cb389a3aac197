//! Which bodies touch each other or the wall, and where to look for the place.

use cairnpack_check::Probe;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::transform;
use cairnpack_geom::{Bounds, BoxTree};
use cairnpack_io::surfaces::{Bridge, LEVEL};
use glam::{DAffine3, DVec3};

use super::bridge::{Contact, Pair};
use crate::{Geometry, Layout};

/// Along each side of the grid of points from which contacts are sought.
const GRID: usize = 6;
/// How many of them are tried where there may be several contacts, and while none is found.
const STARTS: [usize; 2] = [12, 64];

struct Body {
    to_own: DAffine3,
    bounds: Bounds,
    gauge: f64,
    is_ball: bool,
    is_convex: bool,
}

/// A layout, ready for questions about its contacts.
pub struct Bed<'a> {
    layout: &'a Layout,
    probe: Probe<'a>,
    bodies: Vec<Body>,
}

impl<'a> Bed<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let probe = Probe::new(layout);
        let bodies = layout.placements.iter().map(|body| {
            let (metrics, to_world) = (probe.metrics(body.shape), transform::to_world(body));
            let geometry = &layout.shapes[body.shape].geometry;
            let is_ball = matches!(geometry, Geometry::Ball { .. });
            let bounds = match is_ball {
                true => Bounds::around(to_world.translation, metrics.bounds.high * body.scale),
                false => metrics.bounds.mapped(&to_world),
            };
            let is_convex = is_ball
                || matches!(
                    geometry,
                    Geometry::Box { .. }
                        | Geometry::Capsule { .. }
                        | Geometry::Cylinder { bore_radius: None, .. }
                );
            let gauge = metrics.gauge() * body.scale;
            Body { to_own: to_world.inverse(), bounds, gauge, is_ball, is_convex }
        });
        Self { layout, bodies: bodies.collect(), probe }
    }

    fn distance(&self, body: usize, point: DVec3) -> f64 {
        let (placement, to_own) = (&self.layout.placements[body], self.bodies[body].to_own);
        let own = self.probe.distance_to_shape(placement.shape, to_own.transform_point3(point));
        own * placement.scale
    }

    /// The pairs within a gap of each other, given for their smaller gauge; and that gauge.
    fn pairs(&self, gap: impl Fn(f64) -> f64) -> Vec<([usize; 2], f64)> {
        let (boxes, mut pairs) =
            (BoxTree::new(self.bodies.iter().map(|body| body.bounds)), Vec::new());
        let sheet = |body: usize| self.layout.placements[body].sheet;
        for (a, body) in self.bodies.iter().enumerate() {
            let mut near = Vec::new();
            boxes.visit(body.bounds.padded(gap(body.gauge)), &mut |b| near.push(b));
            for b in near.into_iter().filter(|&b| b > a && sheet(a) == sheet(b)) {
                let gauge = body.gauge.min(self.bodies[b].gauge);
                if self.probe.touch([a, b], DVec3::ZERO, gap(gauge) / gauge) {
                    pairs.push(([a, b], gauge));
                }
            }
        }
        pairs.sort_by_key(|pair| pair.0);
        pairs
    }

    /// How many contacts facets could close that stand out by `error`.
    pub fn touching(&self, error: f64) -> usize {
        let gap = |gauge: f64| error + 1e-9 * gauge;
        let at_wall = self.bodies.iter().enumerate().filter(|&(index, body)| {
            self.probe.touches_container(index, gap(body.gauge) / body.gauge)
        });
        self.pairs(|gauge| 2.0 * gap(gauge)).len() + at_wall.count()
    }

    /// Whether a contact with the container is at its inlet or outlet, which are open.
    fn is_at_an_end(&self, contact: &Contact, room: Bounds, gap: f64) -> bool {
        let up = self.layout.dimension - 1;
        let height = contact.point[up];
        let from_end = (height - room.low[up]).min(room.high[up] - height);
        from_end <= gap + LEVEL * room.size()[up] && contact.normal[up].abs() > 0.5
    }

    /// The bridges, and how many pairs touch at a place that wasn't found. Their width and the
    /// widest gap are fractions of the smaller gauge.
    pub fn bridges(&self, width: f64, gap: f64) -> (Vec<Bridge>, usize) {
        let (dimension, mut bridges, mut missed) = (self.layout.dimension, Vec::new(), 0);
        for ([a, b], gauge) in self.pairs(|gauge| gap * gauge) {
            let distances: [&dyn Fn(DVec3) -> f64; 2] =
                [&|point| self.distance(a, point), &|point| self.distance(b, point)];
            let pair = Pair { distances, dimension, radius: width * gauge / 2.0, gap: gap * gauge };
            let (first, second) = (&self.bodies[a], &self.bodies[b]);
            let contacts = if first.is_ball && second.is_ball {
                let [from, to] = [first, second].map(|body| body.bounds.centre());
                let between = from.lerp(to, first.gauge / (first.gauge + second.gauge));
                pair.contact_near(between).into_iter().collect()
            } else {
                let [one, other] = [first, second].map(|body| body.bounds.padded(pair.gap));
                let shared = Bounds { low: one.low.max(other.low), high: one.high.min(other.high) };
                search(
                    &pair,
                    shared,
                    if first.is_convex && second.is_convex { 1 } else { STARTS[0] },
                )
            };
            missed += usize::from(contacts.is_empty());
            bridges.extend(contacts.iter().map(|contact| pair.bridge(contact, a)));
        }
        let Some(container) = &self.layout.container else { return (bridges, missed) };
        let room = Metrics::of_container(container, dimension).bounds;
        let is_round = matches!(container, Geometry::Ball { .. });
        for (a, body) in self.bodies.iter().enumerate() {
            if !self.probe.touches_container(a, gap) {
                continue;
            }
            let distances: [&dyn Fn(DVec3) -> f64; 2] =
                [&|point| self.distance(a, point), &|point| self.probe.depth_in_container(point)];
            let (radius, gap) = (width * body.gauge / 2.0, gap * body.gauge);
            let pair = Pair { distances, dimension, radius, gap };
            let mut contacts = search(&pair, body.bounds, STARTS[1]);
            missed += usize::from(contacts.is_empty());
            contacts.retain(|contact| is_round || !self.is_at_an_end(contact, room, gap));
            bridges.extend(contacts.iter().map(|contact| pair.bridge(contact, a)));
        }
        (bridges, missed)
    }
}

/// The distinct contacts that are reached from the likeliest points of a region.
fn search(pair: &Pair, region: Bounds, starts: usize) -> Vec<Contact> {
    let cells = if pair.dimension == 2 { GRID * GRID } else { GRID * GRID * GRID };
    let point = |cell: usize| {
        let place = [cell, cell / GRID, cell / (GRID * GRID)].map(|i| (i % GRID) as f64 + 0.5);
        let point = region.low + region.size() * DVec3::from(place) / GRID as f64;
        if pair.dimension == 2 { point.with_z(0.0) } else { point }
    };
    let remoteness = |point: DVec3| (pair.distances[0](point).max(pair.distances[1](point)), point);
    let mut points: Vec<_> = (0..cells).map(point).map(remoteness).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut found: Vec<Contact> = Vec::new();
    for (tried, &(_, start)) in points.iter().take(STARTS[1]).enumerate() {
        if tried >= starts && !found.is_empty() {
            break;
        }
        let is_new = |new: &Contact| {
            found.iter().all(|old| old.point.distance(new.point) > 2.0 * pair.radius)
        };
        let contact = pair.contact_near(start).filter(is_new);
        found.extend(contact);
    }
    found
}
