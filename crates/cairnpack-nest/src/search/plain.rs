//! Valid layouts that take no search: rows and columns, and layouts laid end to end.

use glam::DVec2;

use crate::arrangement::Arrangement;
use crate::pose::Pose;
use crate::problem::Problem;

/// The shortest grid of bounding boxes.
pub fn grid(problem: &Problem, count: usize) -> Option<Arrangement> {
    let grids = problem.boxes().filter_map(|(pose, [low, high])| {
        let pitch = high - low + problem.spacing;
        let rows = ((problem.height + problem.spacing + problem.touching) / pitch.y) as usize;
        (rows > 0).then(|| {
            (count.div_ceil(rows) as f64 * pitch.x, rows, pitch, Pose { at: -low, ..pose })
        })
    });
    let (length, rows, pitch, first) = grids.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let place = |i: usize| Pose {
        at: first.at + DVec2::new((i / rows) as f64, (i % rows) as f64) * pitch,
        ..first
    };
    Some(Arrangement::new((0..count).map(place).collect(), [0.0, length - problem.spacing], false))
}

/// The shortest row of the valid `blocks` that holds `count` parts.
pub fn end_to_end(problem: &Problem, blocks: &[Arrangement], count: usize) -> Option<Arrangement> {
    // For each number of parts, the least length and the last block of that row.
    let mut rows = vec![(0.0, 0)];
    for parts in 1..=count {
        let ending_in = |(i, block): (usize, &Arrangement)| {
            (rows[parts.saturating_sub(block.poses.len())].0 + block.length() + problem.spacing, i)
        };
        rows.push(blocks.iter().enumerate().map(ending_in).min_by(|a, b| a.0.total_cmp(&b.0))?);
    }
    let (mut poses, mut start) = (Vec::with_capacity(count), 0.0);
    while poses.len() < count {
        let left = count - poses.len();
        let block = &blocks[rows[left].1];
        poses.extend(block.poses.iter().take(left).map(|pose| pose.shifted(start - block.ends[0])));
        start += block.length() + problem.spacing;
    }
    Some(Arrangement::tight(problem, poses))
}
