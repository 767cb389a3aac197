//! Ways through the graph of loose curves: round the outside of each group, and along the rest.

use cairnpack_geom::UnionFind;

use super::figure::rough_frame;
use super::graph::{Graph, Step};

/// The simple cycles that bound each connected group of the `present` links.
pub fn outer_cycles(graph: &Graph, present: &[bool]) -> Vec<Vec<Step>> {
    let exits = graph.exits(|link| present[link]);
    let mut groups = UnionFind::new(exits.len());
    let mut outer: Vec<Option<(f64, Vec<Step>)>> = vec![None; exits.len()];
    let mut depths = vec![None; exits.len()];
    // Turning as far left as it can, a walk keeps one face on its left.
    let mut next = vec![None; graph.tails.len()];
    for mut exits in exits {
        if exits.len() > 2 {
            let mut headed: Vec<_> =
                exits.iter().map(|&step| (heading(graph, step), step)).collect();
            headed.sort_by(|a, b| a.0.total_cmp(&b.0));
            exits = headed.into_iter().map(|(_, step)| step).collect();
        }
        for (i, &step) in exits.iter().enumerate() {
            next[step ^ 1] = Some(exits[(i + exits.len() - 1) % exits.len()]);
            groups.link(graph.tails[step], graph.tails[step ^ 1]);
        }
    }
    for first in 0..next.len() {
        let face: Vec<Step> =
            std::iter::successors(next[first].take(), |&s| next[s].take()).collect();
        let Some(&step) = face.first() else { continue };
        let origin = graph.start(step);
        let area: f64 = face.iter().map(|&step| graph.curve(step).swept_area(origin)).sum();
        let best = &mut outer[groups.find(graph.tails[step])];
        if best.as_ref().is_none_or(|(least, _)| area < *least) {
            *best = Some((area, face));
        }
    }
    // Where a walk returns to a node, it has closed a cycle or come back from a dead end.
    let mut cycles = Vec::new();
    for (_, face) in outer.into_iter().flatten() {
        let mut trail = Vec::new();
        for step in face {
            depths[graph.tails[step]] = Some(trail.len());
            trail.push(step);
            if let Some(depth) = depths[graph.tails[step ^ 1]] {
                let cycle = trail.split_off(depth);
                cycle.iter().for_each(|&step| depths[graph.tails[step]] = None);
                if !matches!(cycle[..], [there, back] if there == back ^ 1) {
                    cycles.push(as_drawn(cycle));
                }
            }
        }
    }
    cycles
}

/// The direction in which a step sets out. A chord tells apart curves that share their tangent.
fn heading(graph: &Graph, step: Step) -> f64 {
    let (curve, mut points) = (graph.curve(step), Vec::new());
    curve.flatten(1e-4 * rough_frame([&curve]).size(), &mut points);
    let chord = points.iter().map(|&p| p - curve.start()).find(|chord| chord.length() > 0.0);
    chord.map_or(0.0, |chord| libm::atan2(chord.y, chord.x))
}

/// The cycle from its first link in the file, in that link's direction.
fn as_drawn(mut cycle: Vec<Step>) -> Vec<Step> {
    if cycle.iter().min().is_some_and(|step| step % 2 == 1) {
        cycle = cycle.into_iter().rev().map(|step| step ^ 1).collect();
    }
    let first = (0..cycle.len()).min_by_key(|&i| cycle[i]).unwrap_or(0);
    cycle.rotate_left(first);
    cycle
}

/// The `present` links as trails, which end wherever other than two of them meet.
pub fn trails(graph: &Graph, mut present: Vec<bool>) -> Vec<Vec<Step>> {
    let exits = graph.exits(|link| present[link]);
    let mut trails = Vec::new();
    for link in 0..present.len() {
        if !std::mem::take(&mut present[link]) {
            continue;
        }
        let mut onward = |&step: &Step| {
            let &[a, b] = &exits[graph.tails[step ^ 1]][..] else { return None };
            let next = if a == step ^ 1 { b } else { a };
            std::mem::take(&mut present[next / 2]).then_some(next)
        };
        let ahead: Vec<Step> = std::iter::successors(Some(2 * link), &mut onward).collect();
        let behind: Vec<Step> = std::iter::successors(Some(2 * link + 1), &mut onward).collect();
        trails.push(behind[1..].iter().rev().map(|step| step ^ 1).chain(ahead).collect());
    }
    trails
}
