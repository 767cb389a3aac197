//! Where a body that falls straight down first meets the pile.

use std::collections::HashMap;

use glam::{DVec3, IVec2};

use super::{Body, Pile};
use crate::contact::Frame;
use crate::supply::Item;
use crate::vessel::Entry;

/// How near to the pile a body starts, in its gauges.
pub const LANDING_GAP: f64 = 0.01;

/// Bodies by the square of floor that their centres are over.
pub struct Columns {
    /// Wide enough that only bodies of neighbouring columns can touch.
    side: f64,
    members: HashMap<IVec2, Vec<usize>>,
}

impl Columns {
    pub fn new(pile: &Pile) -> Self {
        let mut columns = Self { side: 2.0 * pile.setup.reach + 0.1, members: HashMap::new() };
        pile.present.iter().for_each(|&id| columns.add(id, &pile.bodies[id]));
        columns
    }

    fn cell(&self, position: DVec3) -> IVec2 {
        (position.truncate() / self.side).floor().as_ivec2()
    }

    pub fn add(&mut self, id: usize, body: &Body) {
        self.members.entry(self.cell(body.position)).or_default().push(id);
    }

    /// Takes back the body that was added last, before it moves.
    pub fn remove_last(&mut self, body: &Body) {
        self.members.entry(self.cell(body.position)).or_default().pop();
    }

    /// The height of the centre at which a body that falls as `entry` says first touches one of the
    /// bodies that `counts`, or else the floor.
    pub fn landing(
        &self,
        pile: &Pile,
        item: Item,
        Entry { fit, floor, ceiling }: Entry,
        counts: impl Fn(&Body) -> bool,
    ) -> f64 {
        let parts = &pile.setup.parts;
        let part = pile.setup.scaled(item);
        let (solid, gap) = (&part.part.solid, LANDING_GAP * part.gauge());
        let frame = Frame::new(fit.spot.extend(0.0), fit.rotation, item.scale);
        let around = (0..9).map(|i| self.cell(frame.position) + IVec2::new(i % 3, i / 3) - 1);
        let near = around.filter_map(|cell| self.members.get(&cell)).flatten();
        // Each with the height at which the two bounding balls would touch.
        let mut in_the_way: Vec<(f64, &Body)> = (near.map(|&id| &pile.bodies[id]))
            .filter_map(|body| {
                let reach = part.reach() + parts[body.part].solid.reach * body.scale + gap;
                let room = reach * reach - body.position.truncate().distance_squared(fit.spot);
                (room > 0.0 && counts(body)).then(|| (body.position.z + room.sqrt(), body))
            })
            .collect();
        in_the_way.sort_by(|a, b| b.0.total_cmp(&a.0));
        in_the_way.into_iter().fold(floor, |highest, (at_most, body)| match at_most > highest {
            true => solid.landing(
                &frame,
                (&parts[body.part].solid, &body.frame()),
                gap,
                [highest, ceiling],
            ),
            false => highest,
        })
    }
}
