//! Exact deposition: one body at a time falls, pivots and rolls to its first stable place.
//!
//! `plane` moves polygons and discs, and `spheres` moves spheres, both in 64 bits and on the true
//! shapes. Here they are fed, and the lid rule is kept.

mod columns;
mod plane;
mod spheres;
mod turn;

use std::ops::ControlFlow;

use cairnpack_core::Geometry;
use cairnpack_core::random::Random;

use crate::filling::{self, Filling};
use crate::load::Load;
use crate::progress::Progress;
use crate::rim::EXACT_LID_SLACK;
use crate::setup::{Pose, Setup};
use crate::supply::{Item, Supply};
use crate::{Method, Stop};

/// How many ways in are tried for a body, where the pile may have closed some.
const ENTRY_TRIES: usize = 4;
/// How often an entering body is pushed out of the walls before its way in is given up.
const PUSHES: usize = 6;
/// Bodies this many lengths below the surface no longer help to find it.
const SURFACE_DEPTH: f64 = 3.0;
const BODIES_PER_REPORT: usize = 16;

/// The bodies at rest, and a way to add to them.
trait Heap {
    /// Lets a body in, through a `band` of heights, and carries it to rest. `None` if the way that
    /// it tried is closed.
    fn settle(&mut self, item: Item, band: [f64; 2], random: &mut Random) -> Option<Resting>;

    /// Fixes the body that has just settled.
    fn keep(&mut self, pose: &Pose);
}

struct Resting {
    pose: Pose,
    /// The height of the true shape's highest point.
    top: f64,
}

/// Whether this job is a deposition that has an exact method. Other jobs go through the engine.
pub fn is_exact(setup: &Setup) -> bool {
    let is_ball = |geometry: &Geometry| matches!(geometry, Geometry::Ball { .. });
    let are_balls = setup.options.shapes.iter().all(|shape| is_ball(&shape.geometry));
    setup.options.method == Method::Deposit
        && (setup.dimension == 2 || are_balls && spheres::walls(setup).is_some())
}

/// The bodies of one run, in the order in which they came to rest.
pub fn run(setup: &Setup, seed: u64, progress: &mut Progress) -> ControlFlow<(), Vec<Pose>> {
    match setup.dimension {
        2 => fill(plane::Feeder::new(setup), setup, seed, progress),
        _ => fill(spheres::Feeder::new(setup), setup, seed, progress),
    }
}

fn fill(
    mut heap: impl Heap,
    setup: &Setup,
    seed: u64,
    progress: &mut Progress,
) -> ControlFlow<(), Vec<Pose>> {
    let options = setup.options;
    let (mut supply, mut random) =
        (Supply::new(&setup.recipe, options.count, seed), Random::new(seed));
    let (mut filling, mut surface) = (Filling::new(setup, setup.top()), Surface::default());
    let (mut kept, expected) = (Vec::new(), setup.expected_count());
    let mut load = Load::default();
    for tried in 0.. {
        if tried % BODIES_PER_REPORT == 0 {
            progress((kept.len() as f64 / expected).min(0.99))?;
        }
        let (item, band) = (supply.next(), filling.band(surface.height));
        if !load.admits(setup, item) {
            break;
        }
        let rim = setup.container.height + EXACT_LID_SLACK * setup.scaled(item).gauge();
        let inside = (0..ENTRY_TRIES)
            .find_map(|_| heap.settle(item, band, &mut random))
            .filter(|resting| options.count.is_some() || resting.top <= rim);
        match &inside {
            Some(Resting { pose, .. }) => {
                heap.keep(pose);
                surface.add(setup, pose.position.z);
                kept.push(*pose);
                load.add(setup, item);
            }
            None if options.stop == Stop::First => break,
            None => {}
        }
        if filling.is_full_after(item, inside.is_some(), surface.height, &mut supply) {
            break;
        }
    }
    ControlFlow::Continue(kept)
}

/// The height at which the pile closes, brought up to date four times a layer.
#[derive(Default)]
struct Surface {
    height: f64,
    centres: Vec<f64>,
    unseen: usize,
}

impl Surface {
    fn add(&mut self, setup: &Setup, centre: f64) {
        // Between upright walls, bodies come from above whatever the height.
        if setup.container.section().is_some() {
            return;
        }
        self.centres.push(centre);
        self.unseen += 1;
        if self.unseen as f64 >= setup.bodies_per_layer(self.height) / 4.0 {
            self.height = self.height.max(filling::surface(setup, self.centres.clone()));
            self.centres.retain(|&centre| centre >= self.height - SURFACE_DEPTH);
            self.unseen = 0;
        }
    }
}
