//! Shares the work of one run with the threads that have no run of their own.

use rayon::prelude::*;

/// Whether another thread may take a share. Outside a pool, the caller has asked for none.
pub fn may_help() -> bool {
    rayon::current_thread_index().is_some() && rayon::current_num_threads() > 1
}

/// Does some work for each item, in any order.
pub fn for_each<T: Send>(items: impl ExactSizeIterator<Item = T>, work: impl Fn(T) + Sync + Send) {
    if items.len() > 1 && may_help() {
        items.collect::<Vec<T>>().into_par_iter().for_each(work);
    } else {
        items.for_each(work);
    }
}
