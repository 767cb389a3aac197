//! Points that fill a cube more evenly than random ones, for integrals with no closed form.

use glam::DVec3;

fn mirrored_digits<const BASE: u32>(mut index: u32) -> f64 {
    let (mut digits, mut power) = (0u64, 1u64);
    while index > 0 {
        digits = digits * u64::from(BASE) + u64::from(index % BASE);
        power *= u64::from(BASE);
        index /= BASE;
    }
    digits as f64 / power as f64
}

/// Point `index` of Halton's sequence in the unit cube, in the bases 2, 3 and 5.
pub fn point(index: usize) -> DVec3 {
    let n = index as u32 + 1;
    DVec3::new(mirrored_digits::<2>(n), mirrored_digits::<3>(n), mirrored_digits::<5>(n))
}

/// The same point's next two coordinates, in the bases 7 and 11.
pub fn further(index: usize) -> [f64; 2] {
    let n = index as u32 + 1;
    [mirrored_digits::<7>(n), mirrored_digits::<11>(n)]
}
