//! A tower of cells for a search loop.

use cairnpack_core::Result;

use crate::upright::{Cells, Solver};
use crate::{StandOptions, Verdict};

/// Blocks of unit cells on the ground z = 0, under vertical forces alone. It gives the verdicts of
/// [`stand`](crate::stand) without a layout or a report, and keeps its contacts from one to the next.
#[derive(Clone, Debug)]
pub struct Tower {
    cells: Cells,
    delta: f64,
}

impl Default for Tower {
    fn default() -> Self {
        Self::new()
    }
}

impl Tower {
    /// With no blocks, and the default `delta`.
    pub fn new() -> Self {
        Self { cells: Cells::with_capacity(12), delta: StandOptions::default().delta }
    }

    /// Sets how far the faces are shrunk for the tower to count as stable.
    ///
    /// # Errors
    /// If it is negative or not finite.
    pub fn set_delta(&mut self, delta: f64) -> Result<()> {
        StandOptions { delta, ..StandOptions::default() }.validate()?;
        self.delta = delta;
        Ok(())
    }

    /// The number of blocks.
    pub fn len(&self) -> usize {
        self.cells.stack.weights.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a block whose mass is spread evenly over its cells. Cell `[x, y, z]` spans to
    /// `[x + 1, y + 1, z + 1]`.
    ///
    /// # Errors
    /// If a cell is taken or below ground, the cells are disconnected, or the mass isn't positive.
    /// The tower is then unchanged.
    pub fn push(&mut self, cells: &[[i32; 3]], mass: f64) -> Result<()> {
        let block = self.len();
        self.cells
            .push(cells, mass)
            .map_err(|fault| fault.explain(block, &|block| block.to_string()))
    }

    /// Takes the last block off, if there is one.
    pub fn pop(&mut self) {
        self.cells.truncate(self.len().saturating_sub(1));
    }

    /// Whether it stays up.
    pub fn verdict(&self) -> Verdict {
        Solver::new(&self.cells.stack, &|| false).verdict(self.delta).0
    }

    /// The largest shrinking of the faces that it survives, up to 0.5; `None` if it doesn't stand.
    pub fn margin(&self) -> Option<f64> {
        let solver = Solver::new(&self.cells.stack, &|| false);
        let verdict = solver.verdict(self.delta).0;
        verdict.stands().then(|| solver.margin(0.5, (verdict, self.delta)))
    }
}
