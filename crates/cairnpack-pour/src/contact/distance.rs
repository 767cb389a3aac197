//! The gap between two convex cores, or how deep they overlap.
//!
//! Gaps come from the method of Gilbert, Johnson and Keerthi. For an overlap, the second core is
//! drawn back along the pair's last normal until there is a gap to measure. That is cheaper than
//! a search over all directions, and it sends a body back the way it came.

use glam::DVec3;

use super::convex::Placed;

/// The gap that overlapping cores are drawn back to.
const STANDOFF: f64 = 1e-3;
/// The error of a distance.
const ACCURACY: f64 = 2e-7;
const MAX_SUPPORTS: usize = 40;
const MAX_DRAWBACKS: usize = 8;

/// How two cores lie.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// The unit direction from the first towards the second.
    pub normal: DVec3,
    /// The gap along it; negative for an overlap.
    pub gap: f64,
    /// The point of the first that is nearest to, or deepest in, the second.
    pub witness: DVec3,
}

/// Measures two cores, starting from the unit direction `hint`. If their gap is above `limit`, the
/// result only gives a direction that proves it.
pub fn separation(a: &Placed, b: &Placed, hint: DVec3, limit: f64) -> Separation {
    let mut normal = hint;
    let mut found = None;
    for _ in 0..MAX_DRAWBACKS {
        let start = Vertex::towards(a, b, normal, DVec3::ZERO);
        let gap = start.difference.dot(normal);
        let along_normal = Separation { normal, gap, witness: start.on_first };
        if gap > limit {
            return along_normal;
        }
        if found.is_none() && gap < -10.0 * STANDOFF {
            // The hint may just be poor.
            if let Some(apart) = nearest(a, b, start, DVec3::ZERO, limit) {
                return apart;
            }
        }
        let shift = normal * (STANDOFF - gap).max(0.0);
        let start = Vertex { difference: start.difference + shift, ..start };
        let limit = if shift == DVec3::ZERO { limit } else { f64::MAX };
        let Some(drawn) = nearest(a, b, start, shift, limit) else {
            return found.unwrap_or(along_normal);
        };
        let better = Separation { gap: drawn.gap - shift.dot(drawn.normal), ..drawn };
        if shift == DVec3::ZERO || drawn.normal.dot(normal) > 0.9995 {
            return better;
        }
        (normal, found) = (drawn.normal, Some(better));
    }
    found.unwrap_or(Separation { normal, gap: f64::MAX, witness: DVec3::ZERO })
}

/// A point of the second core minus a point of the first.
#[derive(Clone, Copy)]
struct Vertex {
    difference: DVec3,
    on_first: DVec3,
}

impl Vertex {
    #[inline]
    fn towards(a: &Placed, b: &Placed, normal: DVec3, shift: DVec3) -> Self {
        let on_first = a.support(normal);
        Self { difference: b.support(-normal) + shift - on_first, on_first }
    }

    fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            difference: self.difference + (other.difference - self.difference) * share,
            on_first: self.on_first + (other.on_first - self.on_first) * share,
        }
    }
}

/// The nearest points with the second core shifted; `None` if the cores then meet.
fn nearest(a: &Placed, b: &Placed, start: Vertex, shift: DVec3, limit: f64) -> Option<Separation> {
    let mut simplex = Simplex::point(start);
    for round in 1.. {
        let distance = simplex.nearest.difference.length();
        if distance < 10.0 * ACCURACY {
            break;
        }
        let normal = simplex.nearest.difference / distance;
        let vertex = Vertex::towards(a, b, normal, shift);
        let gap = vertex.difference.dot(normal);
        let found = Separation { normal, gap, witness: simplex.nearest.on_first };
        if gap > limit || distance - gap < ACCURACY || round == MAX_SUPPORTS {
            return (gap > 0.0).then_some(found);
        }
        simplex = simplex.with(vertex)?;
    }
    None
}

/// The fewest vertices whose hull holds the point nearest to the origin so far.
#[derive(Clone, Copy)]
struct Simplex {
    vertices: [Vertex; 3],
    count: usize,
    nearest: Vertex,
}

impl Simplex {
    fn point(a: Vertex) -> Self {
        Self { vertices: [a; 3], count: 1, nearest: a }
    }

    fn nearer(self, other: Self) -> Self {
        let distance = |simplex: &Self| simplex.nearest.difference.length_squared();
        if distance(&other) < distance(&self) { other } else { self }
    }

    /// Adds a vertex, which is always part of the result; `None` if the origin is enclosed.
    fn with(&self, new: Vertex) -> Option<Self> {
        let [a, b, c] = self.vertices;
        match self.count {
            1 => Some(Self::segment(new, a)),
            2 => Some(Self::triangle(new, a, b)),
            _ => {
                let facing_origin = |&(p, q, far): &(Vertex, Vertex, Vertex)| {
                    let [p, q, far] = [p, q, far].map(|v| v.difference - new.difference);
                    let normal = p.cross(q);
                    normal.dot(new.difference) * normal.dot(far) >= 0.0
                };
                let faces = [(a, b, c), (b, c, a), (c, a, b)].into_iter().filter(facing_origin);
                faces.map(|(p, q, _)| Self::triangle(new, p, q)).reduce(Self::nearer)
            }
        }
    }

    fn segment(new: Vertex, old: Vertex) -> Self {
        let edge = old.difference - new.difference;
        let along = -new.difference.dot(edge);
        if along <= 0.0 {
            return Self::point(new);
        }
        let nearest = new.lerp(old, (along / edge.length_squared()).min(1.0));
        Self { vertices: [new, old, old], count: 2, nearest }
    }

    fn triangle(new: Vertex, p: Vertex, q: Vertex) -> Self {
        let (u, v) = (p.difference - new.difference, q.difference - new.difference);
        let normal = u.cross(v);
        let area = normal.length_squared();
        let (s, t) = (v.cross(new.difference).dot(normal), new.difference.cross(u).dot(normal));
        if s <= 0.0 || t <= 0.0 || s + t > area {
            return Self::segment(new, p).nearer(Self::segment(new, q));
        }
        let nearest = Vertex {
            // Along the normal, which keeps its direction exact however small the distance.
            difference: normal * (normal.dot(new.difference) / area),
            on_first: new.lerp(p, s / area).on_first + (q.on_first - new.on_first) * (t / area),
        };
        Self { vertices: [new, p, q], count: 3, nearest }
    }
}
