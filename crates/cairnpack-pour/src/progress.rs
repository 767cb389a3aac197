//! How a run reports its progress.

use std::ops::ControlFlow;

/// Reports the fraction of a run that is done, and says whether to go on.
pub type Progress<'a> = dyn FnMut(f64) -> ControlFlow<()> + 'a;
