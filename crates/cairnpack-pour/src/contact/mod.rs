//! Contacts between solids in space, which Rapier's solver then resolves.
//!
//! Parry's own contacts use four corners of a face at most, have no hollow cylinder, and push a
//! thin sheet out by the nearest side, which may be the wrong one. These follow each pair's last
//! normal, clip whole faces, and treat cylinders and tubes exactly.

mod convex;
mod cuboids;
mod dispatcher;
mod distance;
mod manifolds;
mod patch;
mod polytope;
mod pruning;
mod shell;
mod solid;
#[cfg(test)]
mod tests;
mod wall;

pub use convex::{Convex, Placed};
pub use dispatcher::{Collidable, Dispatcher};
pub use polytope::Polytope;
pub use shell::Shell;
pub use solid::{Frame, Solid};
pub use wall::{Wall, outermost};
