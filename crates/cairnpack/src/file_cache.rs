//! Files that are read once, so that a long job doesn't change with one that is saved meanwhile.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cairnpack_core::reading::ContainerIs;
use cairnpack_io::ShapeFile;
#[cfg(feature = "pour")]
use cairnpack_io::SieveFile;

use crate::Result;

/// What each file gave, or why it gave nothing.
#[derive(Default)]
pub struct FileCache {
    parts: Readings<PathBuf, ShapeFile>,
    containers: Readings<(PathBuf, Option<ContainerIs>), ShapeFile>,
    #[cfg(feature = "pour")]
    sieves: Readings<PathBuf, SieveFile>,
}

type Readings<K, T> = Mutex<Vec<(K, Result<T>)>>;

fn once<K: PartialEq, T: Clone>(
    readings: &Readings<K, T>,
    key: K,
    read: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut readings = readings.lock().unwrap_or_else(PoisonError::into_inner);
    let index = readings.iter().position(|own| own.0 == key).unwrap_or_else(|| {
        readings.push((key, read()));
        readings.len() - 1
    });
    readings[index].1.clone()
}

impl FileCache {
    pub fn part(&self, path: &Path) -> Result<ShapeFile> {
        once(&self.parts, path.into(), || cairnpack_io::read_shape(path))
    }

    pub fn container(&self, path: &Path, is: Option<ContainerIs>) -> Result<ShapeFile> {
        once(&self.containers, (path.into(), is), || cairnpack_io::read_container(path, is))
    }

    #[cfg(feature = "pour")]
    pub fn sieve(&self, path: &Path) -> Result<SieveFile> {
        once(&self.sieves, path.into(), || cairnpack_io::read_sieve(path))
    }
}
