//! A range in a scene: a pair, or one number for both.

use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number or a pair such as [8, 20]; counts are whole numbers from 0 up"
)]
enum Range<T> {
    Pair([T; 2]),
    One(T),
}

/// A pair, or one number for both.
pub fn range<'a, D: Deserializer<'a>, T: Deserialize<'a> + Copy>(
    from: D,
) -> std::result::Result<[T; 2], D::Error> {
    Ok(match Range::deserialize(from)? {
        Range::Pair(pair) => pair,
        Range::One(both) => [both; 2],
    })
}

pub fn optional_range<'a, D: Deserializer<'a>, T: Deserialize<'a> + Copy>(
    from: D,
) -> std::result::Result<Option<[T; 2]>, D::Error> {
    range(from).map(Some)
}
