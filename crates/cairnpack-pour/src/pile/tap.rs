//! A tap on the container.

use std::f64::consts::TAU;
use std::ops::ControlFlow;

use cairnpack_core::random::Random;
use glam::DVec3;

use super::Pile;
use crate::engine::TICK;
use crate::experiment::Progress;
use crate::protocol::GRAVITY;

impl Pile<'_> {
    /// Moves the container out and back.
    pub fn tap(&mut self, random: &mut Random, progress: &mut Progress) -> ControlFlow<()> {
        self.shaken = true;
        self.thaw(|_| true);
        let (sin, cos) = libm::sincos(TAU * random.unit());
        let aside = if self.setup.dimension == 2 {
            DVec3::X * cos.signum()
        } else {
            DVec3::new(cos, sin, 0.0)
        };
        let direction = (DVec3::Z + aside).normalize();
        let push = direction * self.setup.options.shake_amplitude / (TICK * TICK);

        for way in [1.0, -1.0, -1.0, 1.0] {
            self.engine.set_gravity(DVec3::NEG_Z * GRAVITY - push * way);
            self.tick(&self.tuning());
            progress(0.0)?;
        }
        self.engine.set_gravity(DVec3::NEG_Z * GRAVITY);
        for _ in 0..5 {
            self.tick(&self.tuning());
        }
        ControlFlow::Continue(())
    }
}
