//! The contacts of rectangles, by their four separating axes.

use glam::Vec2;

/// The second rectangle's side must part the two by this much more than the first's to be chosen,
/// so that two which lie flat don't take turns.
const BIAS: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub half: Vec2,
    /// Where its own x axis points.
    pub heading: Vec2,
}

impl Rectangle {
    fn local(&self, vector: Vec2) -> Vec2 {
        Vec2::new(self.heading.dot(vector), self.heading.perp_dot(vector))
    }

    /// From its centre to the ends of the side that faces most nearly along a direction.
    fn side(&self, direction: Vec2) -> [Vec2; 2] {
        let local = self.local(direction);
        let corner = self.half.copysign(local);
        let flip =
            if local.x.abs() > local.y.abs() { Vec2::new(1.0, -1.0) } else { Vec2::new(-1.0, 1.0) };
        [self.heading.rotate(corner), self.heading.rotate(corner * flip)]
    }

    /// Gives `add` the lever, normal and gap of its corners on a plane, and returns the least gap.
    pub fn on_plane(
        self,
        clearance: f32,
        normal: Vec2,
        mut add: impl FnMut(Vec2, Vec2, f32),
    ) -> f32 {
        let corners = self.side(-normal);
        corners.into_iter().for_each(|lever| add(lever, normal, clearance + lever.dot(normal)));
        clearance + corners[0].dot(normal)
    }

    /// The same on another rectangle, from whose centre its own is `apart`. The gap is understated
    /// between corners.
    pub fn on(
        self,
        other: Self,
        apart: Vec2,
        margin: f32,
        mut add: impl FnMut(Vec2, Vec2, f32),
    ) -> f32 {
        let turn = other.local(self.heading).abs();
        let spans = |half: Vec2| Vec2::new(turn.dot(half), turn.x * half.y + turn.y * half.x);
        let others = other.local(apart).abs() - other.half - spans(self.half);
        let own = self.local(apart).abs() - self.half - spans(other.half);
        let gap = others.max_element().max(own.max_element());
        if gap >= margin {
            return gap;
        }
        let is_own = own.max_element() > others.max_element() + BIAS;
        let (face, gaps, corners, towards) =
            if is_own { (self, own, other, -apart) } else { (other, others, self, apart) };
        let (axis, [height, width]) = match gaps.x > gaps.y {
            true => (face.heading, [face.half.x, face.half.y]),
            false => (face.heading.perp(), [face.half.y, face.half.x]),
        };
        let up = axis * axis.dot(towards).signum();
        let ends = corners.side(-up).map(|end| end + towards);
        let [from, to] = ends.map(|end| up.perp_dot(end));
        if from.min(to) > width || from.max(to) < -width {
            return gap;
        }
        for along in [from, to] {
            let share = (along.clamp(-width, width) - from) / (to - from);
            let point = ends[0].lerp(ends[1], share);
            let gap = point.dot(up) - height;
            if is_own { add(point - up * gap, -up, gap) } else { add(point - apart, up, gap) }
        }
        gap
    }
}
