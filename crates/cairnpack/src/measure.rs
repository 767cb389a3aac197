//! How dense and how ordered layouts are.

#[cfg(feature = "io")]
mod files;
#[cfg(feature = "io")]
mod plots;
#[cfg(feature = "io")]
mod tables;

pub use cairnpack_measure::{
    BondOrder, Contacts, Correlation, Entropy, MeasureOptions, MeasureReport, ObservationWindow,
    Orientations, Profile, Voidage, measure,
};
#[cfg(feature = "cli")]
pub(crate) use files::measure_read;
#[cfg(feature = "io")]
pub use files::{check_measure_output, export_measure, measure_files};
