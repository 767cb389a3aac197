//! How many others each body touches.

use crate::Contacts;
use crate::grid::SizedGrids;
use crate::report::ratio;
use crate::sample::Sample;
use crate::window::Window;
use crate::work::Work;

/// A body with fewer contacts than this can carry no force.
const LEAST_TO_BEAR: usize = 2;

/// The number of contacts of each member, and the number of members that touch the container.
fn count(sample: &Sample, gap: f64, work: Work) -> (Vec<usize>, usize) {
    let members = &sample.members;
    // A gauge is at most a length, which is at most twice a reach.
    let widened = 1.0 + 2.0 * gap;
    let widest = members.iter().map(|member| member.reach).fold(0.0, f64::max);
    let grids = SizedGrids::new(sample, 2.0 * widest * widened);
    // In the order of the cells, neighbours are close in memory too.
    let sorted = grids.iter().enumerate().flat_map(|(class, (_, grid))| {
        grid.originals.iter().map(move |&slot| (class, grid.members[slot as usize] as usize))
    });
    let sorted: Vec<(usize, usize)> = sorted.collect();
    let empty = (vec![0u64; members.len()], 0u64);
    let (counts, at_wall) = work.tally(sorted.len(), &empty, |(counts, at_wall), index| {
        let (class, i) = sorted[index];
        let own = &members[i];
        for (other_class, (reach, grid)) in grids.iter().enumerate().skip(class) {
            grid.near(own.centre, (own.reach + reach) * widened, |j, offset| {
                let other = &members[j];
                let shift = offset - (other.centre - own.centre);
                if (other_class > class || j > i)
                    && offset.length() <= (own.reach + other.reach) * widened
                    && sample.probe.touch([own.placement, other.placement], shift, gap)
                {
                    counts[i] += 1;
                    counts[j] += 1;
                }
            });
        }
        let near_wall = sample.period.is_none()
            && sample.probe.depth_in_container(own.centre) <= own.reach * widened;
        *at_wall += u64::from(near_wall && sample.probe.touches_container(own.placement, gap));
    });
    (counts.into_iter().map(|count| count as usize).collect(), at_wall as usize)
}

pub fn measure(windows: &[Window], gap: f64, work: Work) -> Contacts {
    let (mut bodies, mut bodies_in_window) = (Vec::new(), Vec::new());
    let (mut walled, mut at_wall) = (0, 0);
    for (work, Window { sample, members, .. }) in work.shared(windows) {
        let (counts, touching) = count(sample, gap, work);
        let longest = counts.iter().map(|count| count + 1).fold(bodies.len(), usize::max);
        bodies.resize(longest, 0);
        bodies_in_window.resize(longest, 0);
        counts.iter().for_each(|&count| bodies[count] += 1);
        members.iter().for_each(|&member| bodies_in_window[counts[member]] += 1);
        at_wall += touching;
        if sample.container.is_some() && sample.period.is_none() {
            walled += counts.len();
        }
    }
    Contacts {
        gap,
        in_window: mean(&bodies_in_window, 0),
        in_window_without_rattlers: mean(&bodies_in_window, LEAST_TO_BEAR),
        touching_container: ratio(at_wall as f64, walled as f64),
        bodies,
        bodies_in_window,
    }
}

/// The mean number of contacts of the bodies that have at least `least`.
pub fn mean(bodies: &[usize], least: usize) -> Option<f64> {
    let counted = bodies.iter().enumerate().skip(least);
    let contacts: usize = counted.clone().map(|(contacts, bodies)| contacts * bodies).sum();
    ratio(contacts as f64, counted.map(|entry| entry.1).sum::<usize>() as f64)
}
