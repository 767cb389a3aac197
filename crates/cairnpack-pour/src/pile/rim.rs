//! Which bodies reach above the rim.

use std::ops::ControlFlow;

use super::Pile;
use crate::body::Body;
use crate::load::Load;
use crate::progress::Progress;
use crate::rim::sticks_out;

/// A body that sticks out is given this many ticks to fall or slide in.
const MAX_WAIT: usize = 30;

impl Pile<'_> {
    fn present(&self) -> impl Iterator<Item = (usize, &Body)> {
        self.present.iter().map(|&id| (id, &self.bodies[id]))
    }

    /// The numbers of the bodies that aren't wholly inside, in the order of their coming.
    pub fn sticking_out(&self) -> Vec<usize> {
        let out = self.bodies().filter(|(_, body)| sticks_out(self.setup, &body.pose(), false));
        out.map(|(id, _)| id).collect()
    }

    /// Whether no body could stick out, however it turned, and if it were lifted by half a length.
    pub fn is_clear_of_rim(&self) -> bool {
        let highest = self.setup.container.height - self.setup.reach - 0.5;
        self.present().all(|(_, body)| body.position.z < highest)
    }

    /// Whether twice the job's count or mass limit lies inside.
    pub fn has_plenty(&self) -> bool {
        let is_twice = |load: Load| {
            Load { count: load.count / 2, mass: load.mass / 2.0 }.is_too_much(self.setup)
        };
        let inside = || {
            let mut load = self.load;
            let out = self
                .present()
                .filter(|(_, body)| body.falling || sticks_out(self.setup, &body.pose(), false));
            out.for_each(|(_, body)| load.take(self.setup, body.pose().item));
            load
        };
        is_twice(self.load) && is_twice(inside())
    }

    /// Runs until all but a `share` of the bodies that stick out have come to a halt.
    pub fn watch_rim(&mut self, share: f64, progress: &mut Progress) -> ControlFlow<()> {
        let mut first = None;
        for _ in 0..MAX_WAIT {
            self.tick_while_fed(self.setup.container.height);
            progress(0.0)?;
            let out =
                self.present().filter(|(_, body)| sticks_out(self.setup, &body.pose(), false));
            let moving = out.filter(|(_, body)| body.slow == 0).count() as f64;
            if moving <= share * *first.get_or_insert(moving) {
                break;
            }
        }
        ControlFlow::Continue(())
    }
}
