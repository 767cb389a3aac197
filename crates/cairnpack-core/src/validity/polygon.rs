//! Whether rings are a proper region.

use cairnpack_geom::polygon::{
    Edge, bounds_of, contains, convex_hull, edges, near_pairs, passes_right_of, turn, wound_rings,
};
use cairnpack_geom::{Bounds, BoxTree};

use crate::limits::require_size;
use crate::{Error, Result};

const MAX_CORNERS: usize = 10_000_000;

/// Checks that the rings are simple and apart, with every hole inside the outline alone.
pub fn validate(outline: &[[f64; 2]], holes: &[Vec<[f64; 2]>]) -> Result<()> {
    let name = |ring: usize| match ring {
        0 => "the outline".to_owned(),
        _ => format!("hole {}", ring - 1),
    };
    if !outline.iter().chain(holes.iter().flatten()).flatten().all(|x| x.abs() <= 1e30) {
        return Err(Error::new("a corner is not a finite number", "correct the coordinates"));
    }
    if outline.len() + holes.iter().map(Vec::len).sum::<usize>() > MAX_CORNERS {
        let cause = format!("it has more than the limit of {MAX_CORNERS} corners");
        return Err(Error::beyond_limit(cause, "simplify it"));
    }
    let rings = wound_rings(outline, holes);
    if let Some(ring) = rings.iter().position(|ring| convex_hull(ring.iter().copied()).len() < 3) {
        let remedy = "give at least three corners that are not in line";
        return Err(Error::new(format!("{} has no area", name(ring)), remedy));
    }
    require_size("extent", Bounds::of(rings[0].iter().map(|p| p.extend(0.0))).size().length())?;

    let all: Vec<Edge> = rings.iter().flat_map(|ring| edges(ring)).collect();
    let owners: Vec<(usize, usize)> = rings
        .iter()
        .enumerate()
        .flat_map(|(r, ring)| (0..ring.len()).map(move |i| (r, i)))
        .collect();
    let mut fault = None;
    near_pairs(&all, 0.0, |i, j| {
        let ((ring, first), (other, second)) = (owners[i], owners[j]);
        let adjacent = ring == other && [1, rings[ring].len() - 1].contains(&(second - first));
        let ((a, b), (c, d)) = (all[i], all[j]);
        let meet = if adjacent {
            turn(a, b, c) == 0.0 && turn(a, b, d) == 0.0 && (b - a).dot(d - c) < 0.0
        } else {
            turn(a, b, c) * turn(a, b, d) <= 0.0 && turn(c, d, a) * turn(c, d, b) <= 0.0
        };
        if meet {
            let along = (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
            fault.get_or_insert((
                ring,
                other,
                if along.is_finite() { a.lerp(b, along) } else { c },
            ));
        }
    });
    if let Some((ring, other, at)) = fault {
        let other = if ring == other { "itself".to_owned() } else { name(other) };
        let cause = format!("{} crosses or touches {other} at ({}, {})", name(ring), at.x, at.y);
        return Err(Error::new(cause, "redraw it so that its edges meet only at their ends"));
    }
    let outline = &all[..rings[0].len()];
    let sides = BoxTree::new(outline.iter().map(|&edge| bounds_of(edge)));
    let frames =
        BoxTree::new(rings.iter().map(|ring| Bounds::of(ring.iter().map(|p| p.extend(0.0)))));
    for hole in 1..rings.len() {
        let (point, mut is_inside, mut is_nested) = (rings[hole][0], false, false);
        sides.visit(bounds_of((point, point.with_x(f64::MAX))), &mut |i| {
            is_inside ^= passes_right_of(outline[i], point);
        });
        frames.visit(bounds_of((point, point)), &mut |other| {
            is_nested |= other != 0 && other != hole && contains(&rings[other..=other], point);
        });
        if !is_inside || is_nested {
            let cause = format!("{} lies outside the outline or inside another hole", name(hole));
            return Err(Error::new(cause, "move it into the solid, or remove it"));
        }
    }
    Ok(())
}
