//! Finding the centres near a point, also across the faces of a periodic box.

use std::ops::Range;

use cairnpack_geom::Bounds;
use glam::DVec3;

use crate::sample::Sample;

const MAX_CELLS_PER_POINT: f64 = 4.0;

/// Centres sorted into cells, row by row along x.
pub struct Grid {
    /// The centres and their periodic images, in the order of the cells.
    pub points: Vec<DVec3>,
    /// For each point, its index among the sample's members.
    pub members: Vec<u32>,
    /// The indices of the points that are no images.
    pub originals: Vec<u32>,
    period: Option<DVec3>,
    low: DVec3,
    side: f64,
    cells: [usize; 3],
    starts: Vec<u32>,
}

impl Grid {
    /// Sorts some members into cells of at least `side`. Periodic images are added up to `reach`
    /// beyond the box, and at most one box away.
    pub fn new(
        sample: &Sample,
        members: impl IntoIterator<Item = usize>,
        side: f64,
        reach: f64,
    ) -> Self {
        let period = sample.period;
        let entry = |i: usize| (wrapped(sample.members[i].centre, period), i as u32);
        let mut entries: Vec<(DVec3, u32)> = members.into_iter().map(entry).collect();
        let originals = entries.len();
        for (period, axis) in
            period.iter().flat_map(|&p| (0..sample.dimension).map(move |a| (p, a)))
        {
            let step = DVec3::AXES[axis] * period;
            for index in 0..entries.len() {
                let (point, member) = entries[index];
                entries.extend((point[axis] <= reach).then_some((point + step, member)));
                let near_end = point[axis] >= period[axis] - reach;
                entries.extend(near_end.then_some((point - step, member)));
            }
        }

        let bounds = Bounds::of(entries.iter().map(|entry| entry.0));
        let cells_at = |side: f64| (bounds.size().max(DVec3::ZERO) / side).floor() + 1.0;
        let mut side = side;
        while cells_at(side).element_product() > MAX_CELLS_PER_POINT * (entries.len() + 1) as f64 {
            side *= 1.25;
        }
        let cells = cells_at(side).to_array().map(|count| count as usize);
        let mut grid = Self {
            points: Vec::new(),
            members: Vec::new(),
            originals: Vec::new(),
            period,
            low: bounds.low,
            side,
            cells,
            starts: vec![0; cells.iter().product::<usize>() + 1],
        };
        let number = |point: DVec3| {
            let [x, y, z] = [0, 1, 2].map(|axis| grid.cell(axis, point[axis]));
            (z * cells[1] + y) * cells[0] + x
        };
        let mut order: Vec<(usize, usize)> = entries.iter().map(|e| number(e.0)).zip(0..).collect();
        order.sort_unstable();
        for (slot, (cell, index)) in order.into_iter().enumerate() {
            grid.starts[cell + 1] += 1;
            grid.points.push(entries[index].0);
            grid.members.push(entries[index].1);
            grid.originals.extend((index < originals).then_some(slot as u32));
        }
        (1..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        grid
    }

    fn cell(&self, axis: usize, coordinate: f64) -> usize {
        (((coordinate - self.low[axis]) / self.side) as usize).min(self.cells[axis] - 1)
    }

    /// Visits stretches of `points` that hold all those within `radius` of `centre`, and no
    /// lower than `floor` along any axis.
    pub fn rows(
        &self,
        centre: DVec3,
        radius: f64,
        floor: DVec3,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let span = |axis: usize| {
            let low = floor[axis].max(centre[axis] - radius);
            self.cell(axis, low)..self.cell(axis, centre[axis] + radius) + 1
        };
        let squared_gap = |axis: usize, cell: usize| {
            let middle = self.low[axis] + (cell as f64 + 0.5) * self.side;
            let gap = ((centre[axis] - middle).abs() - 0.5 * self.side).max(0.0);
            gap * gap
        };
        let ys = span(1);
        for z in span(2) {
            let left_over = radius * radius - squared_gap(2, z);
            for y in ys.clone() {
                let chord = left_over - squared_gap(1, y);
                if chord >= 0.0 {
                    let (row, half) = ((z * self.cells[1] + y) * self.cells[0], chord.sqrt());
                    let [first, last] = [-half, half].map(|x| row + self.cell(0, centre.x + x));
                    visit(self.starts[first] as usize..self.starts[last + 1] as usize);
                }
            }
        }
    }

    /// Visits each member within `radius` of `centre`, with the offset to it.
    pub fn near(&self, centre: DVec3, radius: f64, mut visit: impl FnMut(usize, DVec3)) {
        let centre = wrapped(centre, self.period);
        self.rows(centre, radius, DVec3::MIN, |row| {
            for slot in row {
                let offset = self.points[slot] - centre;
                if offset.length_squared() <= radius * radius {
                    visit(self.members[slot] as usize, offset);
                }
            }
        });
    }
}

fn wrapped(point: DVec3, period: Option<DVec3>) -> DVec3 {
    // A flat box has no period along z, where every point is at 0.
    period.map_or(point, |period| point.rem_euclid(period.max(DVec3::splat(f64::MIN_POSITIVE))))
}

/// A grid for each doubling of the bodies' reach, so that a few large bodies don't make every
/// search wide.
pub struct SizedGrids(Vec<(f64, Grid)>);

impl SizedGrids {
    pub fn new(sample: &Sample, periodic_reach: f64) -> Self {
        let mut classes = std::collections::BTreeMap::<i32, Vec<usize>>::new();
        for (index, member) in sample.members.iter().enumerate() {
            classes.entry(libm::ilogb(member.reach)).or_default().push(index);
        }
        let grid = |members: Vec<usize>| {
            let reach = members.iter().map(|&i| sample.members[i].reach).fold(0.0, f64::max);
            (reach, Grid::new(sample, members, 2.0 * reach, periodic_reach))
        };
        Self(classes.into_values().map(grid).collect())
    }

    /// Each grid, with the greatest reach of its bodies, the smallest first.
    pub fn iter(&self) -> impl Iterator<Item = &(f64, Grid)> {
        self.0.iter()
    }
}
