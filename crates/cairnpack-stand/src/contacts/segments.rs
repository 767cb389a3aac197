//! Nearest points of line segments.

use glam::DVec3;

pub type Segment = [DVec3; 2];

/// The nearest point of a segment, which is exactly its end if it lies there.
pub fn nearest([from, to]: Segment, point: DVec3) -> DVec3 {
    let along = (point - from).dot(to - from);
    if along <= 0.0 {
        from
    } else if along >= from.distance_squared(to) {
        to
    } else {
        from.lerp(to, along / from.distance_squared(to))
    }
}

/// The nearest points of two segments, if both lie between the ends.
pub fn crossing(first: Segment, second: Segment) -> Option<[DVec3; 2]> {
    let (u, v, offset) = (first[1] - first[0], second[1] - second[0], second[0] - first[0]);
    let square = u.cross(v);
    let [s, t] = [v, u].map(|other| offset.cross(other).dot(square) / square.length_squared());
    let is_skew = square.length() > 1e-9 * u.length() * v.length();
    (is_skew && 0.0 < s && s < 1.0 && 0.0 < t && t < 1.0)
        .then(|| [first[0] + u * s, second[0] + v * t])
}

/// Pairs of points, among which are the nearest and both ends of a stretch that runs side by side.
pub fn approaches(first: Segment, second: Segment) -> impl Iterator<Item = [DVec3; 2]> {
    let from_first = first.map(|end| [end, nearest(second, end)]);
    let from_second = second.map(|end| [nearest(first, end), end]);
    from_first.into_iter().chain(from_second).chain(crossing(first, second))
}
