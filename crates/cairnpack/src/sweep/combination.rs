//! One value of each setting, and the pour that it stands for.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cairnpack_core::random::run_seed;

use crate::file_cache::FileCache;
use crate::{Error, PourInputs, PourRequest, Result};

/// One value of each setting.
pub struct Combination {
    /// For each varied setting, the index of its value.
    pub choices: Vec<usize>,
    /// Those values as text.
    pub labels: Vec<String>,
    pub request: PourRequest,
    /// Shared by all of a sweep's combinations.
    pub files: Arc<FileCache>,
    /// A value that `request` refused. It fails this combination alone.
    pub fault: Option<Error>,
    pub runs: usize,
}

/// The inputs, without what changes no single run, and the seeds of the runs.
pub fn read(combination: &Combination) -> Result<(PourInputs, Vec<u64>)> {
    combination.fault.clone().map_or(Ok(()), Err)?;
    let mut inputs = combination.request.read_from(&combination.files)?;
    let options = &mut inputs.options;
    let seeds = (0..combination.runs).map(|index| run_seed(options.seed, index)).collect();
    (options.runs, options.seed, options.threads) = (1, 1, None);
    Ok((inputs, seeds))
}

/// Turns a bug that one input sets off into that input's failure, so that the others go on.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::bug("the program failed")))
}
