//! The planes that entities, and whole sketches, are drawn in.

use glam::{DAffine2, DAffine3, DVec3, Vec3Swizzles};

/// Points lie in a plane within this share of their extent.
const FLATNESS: f64 = 1e-5;

/// From the plane of a normal to the world, by DXF's "arbitrary axis" rule.
pub fn of_normal(normal: DVec3) -> DAffine3 {
    let helper = if normal.xy().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z };
    let x = helper.cross(normal).normalize();
    DAffine3::from_cols(x, normal.cross(x), normal, DVec3::ZERO)
}

/// The plane that all points lie in, if there is one: seen from above, the front or the right.
pub fn through(points: &[DVec3]) -> Option<DAffine3> {
    let first = *points.first()?;
    let farthest = |away: &dyn Fn(DVec3) -> DVec3| {
        let offsets = points.iter().map(|&point| away(point - first));
        offsets
            .fold(DVec3::ZERO, |a, b| if b.length_squared() > a.length_squared() { b } else { a })
    };
    let along = farthest(&|offset| offset);
    let aim = along.try_normalize()?;
    let across = farthest(&|offset| offset.reject_from_normalized(aim));
    let slack = FLATNESS * along.length();
    let is_line = across.length() <= 1e-12 * along.length();
    let normal = if is_line { aim.any_orthonormal_vector() } else { aim.cross(across).normalize() };
    if points.iter().any(|&point| (point - first).dot(normal).abs() > slack) {
        return None;
    }
    let facing = [normal.z, -normal.y, normal.x].into_iter().find(|own| own.abs() > 1e-3)?;
    let normal = normal * facing.signum();
    Some(DAffine3 { translation: (normal * first.dot(normal)), ..of_normal(normal) })
}

/// What a map does to the plane z = 0, as seen from above.
pub fn from_above(map: &DAffine3) -> DAffine2 {
    DAffine2::from_cols(map.x_axis.xy(), map.y_axis.xy(), map.translation.xy())
}

/// Whether a map keeps the plane z = 0 level.
pub fn is_level(map: &DAffine3) -> bool {
    [map.x_axis, map.y_axis].iter().all(|axis| axis.z.abs() <= 1e-4 * axis.length())
}
