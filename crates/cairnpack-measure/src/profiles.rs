//! Voidage against height, wall distance and radius, from test points.

use cairnpack_check::DISTURBED_LENGTHS;
use cairnpack_core::Geometry;
use cairnpack_geom::{Bounds, halton};
use glam::DVec3;

use crate::direction::direction;
use crate::grid::SizedGrids;
use crate::sample::{Member, Sample};
use crate::window::{self, Window};
use crate::work::{Tally, Work};
use crate::{Profile, Voidage};

const BINS_PER_LENGTH: f64 = 20.0;
const MAX_BINS: f64 = 400.0;
/// Test points for each profile, shared among the samples.
const POINTS_PER_BODY: usize = 1024;
const POINTS: std::ops::RangeInclusive<usize> = 1 << 17..=1 << 20;
const LEAST_POINTS_PER_SAMPLE: usize = 1 << 14;
/// A bin with fewer test points is left out.
const LEAST_POINTS_PER_BIN: u64 = 32;

/// The space that a sample's profiles cover: its container, or on open ground its own hull.
struct Space<'a> {
    sample: &'a Sample<'a>,
    hull: Option<Window<'a>>,
    grids: SizedGrids,
    /// From the floor to the pile's top.
    pile: Bounds,
    /// The part that the floor and the top leave undisturbed, or all if the pile is too low.
    bed: Bounds,
}

impl<'a> Space<'a> {
    fn new(sample: &'a Sample<'a>) -> Self {
        let up = sample.up();
        let container = sample.container_bounds();
        let hull = container.is_none().then(|| Window::new(sample, &window::outline(sample), 0.0));
        let mut pile = container.or(hull.as_ref().map(|hull| hull.bounds)).unwrap_or(Bounds::EMPTY);
        let tops = sample.members.iter().map(|m| sample.probe.extent(m.placement, DVec3::AXES[up]));
        pile.high[up] = tops.fold(pile.low[up], f64::max).min(pile.high[up]);
        let (clear, mut bed) = (DISTURBED_LENGTHS * sample.length, pile);
        if pile.size()[up] >= (2.0 * clear + sample.length) * (1.0 - 1e-9) {
            bed.low[up] += clear;
            bed.high[up] -= clear;
        }
        Self { sample, hull, grids: SizedGrids::new(sample, 0.0), pile, bed }
    }

    fn holds(&self, point: DVec3) -> bool {
        self.sample.probe.is_in_container(point) && self.hull.iter().all(|own| own.contains(point))
    }

    fn is_void(&self, point: DVec3) -> bool {
        let mut void = true;
        for (reach, grid) in self.grids.iter() {
            grid.near(point, *reach, |member, offset| {
                let Member { placement, reach, .. } = self.sample.members[member];
                let is_near = offset.length_squared() <= reach * reach;
                void = void && !(is_near && self.sample.probe.covers(placement, point));
            });
        }
        void
    }

    /// Half the space's horizontal sides.
    fn half_floor(&self) -> DVec3 {
        self.pile.size() * (1.0 - DVec3::AXES[self.sample.up()]) / 2.0
    }

    /// The greatest height, wall distance and radius.
    fn extents(&self) -> [f64; 3] {
        let (half, up) = (self.half_floor(), self.sample.up());
        let narrowest = half.to_array()[..up].iter().copied().fold(f64::MAX, f64::min);
        let is_round = matches!(
            self.sample.container,
            Some(Geometry::Ball { .. } | Geometry::Cylinder { .. })
        );
        [self.pile.size()[up], narrowest, if is_round { half.x } else { half.length() }]
    }

    /// A box's or a tube's floor and lid are no walls.
    fn wall_distance(&self, point: DVec3) -> Option<f64> {
        Some(match *self.sample.container? {
            Geometry::Box { ref size } => {
                let sides = (0..self.sample.up()).map(|i| point[i].min(size[i] - point[i]));
                sides.fold(f64::MAX, f64::min)
            }
            Geometry::Cylinder { radius, bore_radius, .. } => {
                let r = point.truncate().length();
                (radius - r).min(bore_radius.filter(|&b| b > 0.0).map_or(f64::MAX, |b| r - b))
            }
            _ => self.sample.probe.depth_in_container(point),
        })
    }

    /// A test point, and its coordinate along a profile that reaches to `extent`.
    fn test_point(&self, profile: usize, extent: f64, unit: DVec3) -> Option<(DVec3, f64)> {
        let up = self.sample.up();
        let mut point = self.bed.low + unit * self.bed.size();
        let coordinate = match profile {
            0 => {
                point[up] = self.pile.low[up] + unit[up] * extent;
                unit[up] * extent
            }
            1 => self.wall_distance(point)?,
            // Evenly in the radius, or the bins near the axis would get next to no points.
            _ => {
                let outwards = match self.sample.dimension {
                    2 => DVec3::X * (unit.z - 0.5).signum(),
                    _ => direction([unit.y, 0.0], 2),
                };
                let height = point[up];
                point = self.bed.centre() + outwards * unit.x * extent;
                point[up] = height;
                unit.x * extent
            }
        };
        self.holds(point).then_some((point, coordinate))
    }
}

/// `length` is the mean over all bodies.
pub fn measure(samples: &[Sample], length: f64, work: Work) -> Voidage {
    let spaces: Vec<Space> = samples.iter().map(Space::new).collect();
    let bodies: usize = samples.iter().map(|sample| sample.members.len()).sum();
    let points = (POINTS_PER_BODY * bodies).clamp(*POINTS.start(), *POINTS.end());
    let points = (points / samples.len().max(1)).max(LEAST_POINTS_PER_SAMPLE);
    let [height, wall, radius] = [0, 1, 2].map(|profile| {
        let extent = spaces.iter().map(|space| space.extents()[profile]).fold(0.0, f64::max);
        let bin = (length / BINS_PER_LENGTH).max(extent / MAX_BINS);
        let empty = vec![(0u64, 0u64); (extent / bin).ceil() as usize];
        let mut sums = empty.clone();
        let work = work.part(profile as f64 / 3.0, (profile + 1) as f64 / 3.0);
        for (number, (work, space)) in work.shared(&spaces).enumerate() {
            sums.merge(&work.tally(points, &empty, |bins, index| {
                let unit = halton::point(number * points + index);
                if let Some((point, at)) = space.test_point(profile, extent, unit)
                    && let Some((voids, all)) = bins.get_mut((at / bin) as usize)
                {
                    *voids += u64::from(space.is_void(point));
                    *all += 1;
                }
            }));
        }
        let mut found = Profile::default();
        for (index, (voids, all)) in sums.into_iter().enumerate() {
            if all >= LEAST_POINTS_PER_BIN {
                found.at.push((index as f64 + 0.5) * bin);
                found.voidage.push(voids as f64 / all as f64);
                found.points.push(all);
            }
        }
        found
    });
    Voidage { height, wall, radius }
}
