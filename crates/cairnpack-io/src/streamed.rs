//! A list in JSON that is made as it is written, since it may have millions of items.

use serde::{Serialize, Serializer};

pub struct Streamed<F>(pub F);

impl<I: Iterator<Item: Serialize>, F: Fn() -> I> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}
