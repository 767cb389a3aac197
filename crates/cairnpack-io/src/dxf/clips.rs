//! The boundaries that `XCLIP` puts on blocks.

use std::collections::BTreeMap;

use cairnpack_core::Result;
use glam::{DAffine2, DVec2};

use super::records::Record;

/// A boundary is an object in a dictionary, in a dictionary that belongs to its `INSERT`.
#[derive(Default)]
pub struct Clips {
    owners: BTreeMap<Vec<u8>, Vec<u8>>,
    /// In their blocks' coordinates, by the handle of their dictionary.
    boundaries: Vec<(Vec<u8>, Vec<DVec2>)>,
}

impl Clips {
    pub fn read(&mut self, record: &Record) -> Result<()> {
        let owner = || record.all(330).last().map(|own| own.text().to_vec()).unwrap_or_default();
        match record.kind.as_str() {
            "DICTIONARY" => drop(self.owners.insert(record.text(5).to_vec(), owner())),
            "SPATIAL_FILTER" if record.integer(71, 1)? != 0 => {
                self.boundaries.push((owner(), boundary(record)?));
            }
            _ => {}
        }
        Ok(())
    }

    /// The boundaries, by the handle of the dictionary that an `INSERT` names.
    pub fn by_dictionary(self) -> BTreeMap<Vec<u8>, Vec<DVec2>> {
        let owned = |(own, ring)| Some((self.owners.get(&own)?.clone(), ring));
        self.boundaries.into_iter().filter_map(owned).collect()
    }
}

fn boundary(record: &Record) -> Result<Vec<DVec2>> {
    let corners = match record.points(10)?[..] {
        [a, b] => vec![a, a.with_x(b.x), b, a.with_y(b.y)],
        ref corners => corners.to_vec(),
    };
    // Two matrices of three rows end it, and the first leads into the block.
    let numbers = record.numbers(40)?;
    let map = numbers.last_chunk::<24>().map_or(DAffine2::IDENTITY, |m| {
        DAffine2::from_cols_array(&[m[0], m[4], m[1], m[5], m[3], m[7]])
    });
    Ok(corners.into_iter().map(|corner| map.transform_point2(corner)).collect())
}
