//! Where a body that falls straight down first meets the pile.

use cairnpack_collide::Frame;
use glam::DVec3;

use super::Pile;
use crate::body::Body;
use crate::container::Entry;
use crate::supply::Item;

/// How near to the pile a body starts, in its gauges.
pub const LANDING_GAP: f64 = 0.01;

const END: usize = usize::MAX;

/// Bodies by the square of floor that their centres are over. Far squares may share a chain.
pub struct Columns {
    /// Wide enough that only bodies of neighbouring columns can touch.
    side: f64,
    /// From one row of squares to the next.
    stride: usize,
    /// The latest entry of each chain.
    heads: Vec<usize>,
    entries: Vec<Listed>,
}

/// A body with the ball around it, which is all that most searches read.
struct Listed {
    id: usize,
    centre: DVec3,
    reach: f64,
    /// The entry before it in its chain.
    before: usize,
}

impl Columns {
    pub fn new(pile: &Pile) -> Self {
        let chains = (pile.present.len() / 2).max(32).next_power_of_two();
        let mut columns = Self {
            side: 2.0 * pile.setup.reach + 0.1,
            stride: chains.isqrt() | 1,
            heads: vec![END; chains],
            entries: Vec::with_capacity(2 * pile.present.len()),
        };
        pile.present.iter().for_each(|&id| columns.add(pile, id));
        columns
    }

    /// The chain of one of the nine squares around a place; 4 is its own.
    fn chain(&self, position: DVec3, around: usize) -> usize {
        // Made positive, so that the cast rounds down.
        let square = (position.truncate() / self.side + 1e6).as_uvec2();
        let row = (square.y as usize + around / 3).wrapping_mul(self.stride);
        row.wrapping_add(square.x as usize + around % 3) & (self.heads.len() - 1)
    }

    pub fn add(&mut self, pile: &Pile, id: usize) {
        let body = &pile.bodies[id];
        let (chain, reach) =
            (self.chain(body.position, 4), pile.setup.scaled(body.pose().item).reach());
        self.entries.push(Listed { id, centre: body.position, reach, before: self.heads[chain] });
        self.heads[chain] = self.entries.len() - 1;
    }

    /// Takes back the body that was added last, before it moves.
    pub fn remove_last(&mut self, body: &Body) {
        let chain = self.chain(body.position, 4);
        self.heads[chain] = self.entries.pop().map_or(END, |entry| entry.before);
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
        // Each with the height at which the two bounding balls would touch.
        let (mut in_the_way, own_reach) = (Vec::with_capacity(16), part.reach() + gap);
        for around in 0..9 {
            let mut next = self.heads[self.chain(frame.position, around)];
            while let Some(Listed { id, centre, reach, before }) = self.entries.get(next) {
                let (reach, clear) = (reach + own_reach, (floor - centre.z).max(0.0));
                let room = reach * reach - centre.truncate().distance_squared(fit.spot);
                if room > clear * clear && counts(&pile.bodies[*id]) {
                    in_the_way.push((centre.z + room.sqrt(), &pile.bodies[*id]));
                }
                next = *before;
            }
        }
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
