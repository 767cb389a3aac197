//! From a layout to its report.

use cairnpack_core::{Layout, Monitor, Result};

use crate::{StandOptions, StandReport};

/// Decides whether a layout's bodies stay where they are under gravity.
pub fn stand(_: &Layout, _: &StandOptions, _: &dyn Monitor) -> Result<StandReport> {
    unimplemented!()
}
