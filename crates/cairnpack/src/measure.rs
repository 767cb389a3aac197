//! How dense and how ordered layouts are.

#[cfg(feature = "io")]
mod files;
#[cfg(feature = "io")]
mod plots;
#[cfg(feature = "io")]
mod tables;

/// How dense and how ordered is it?
///
/// ```
/// use cairnpack::{Geometry, Layout, MeasureOptions, Placement, Shape, Unwatched};
///
/// // Discs on a square lattice, in a box whose opposite sides are joined.
/// let disc = Shape::new("disc", Geometry::Ball { radius: 0.5 });
/// let mut layout = Layout::new(2, Some(Geometry::Box { size: vec![12.0; 2] }), vec![disc]);
/// let site = |i: u8| [i % 12, i / 12].map(|n| f64::from(n) + 0.5);
/// layout.placements = (0..144).map(|i| Placement::new(0, site(i), None)).collect();
///
/// let mut options = MeasureOptions::default();
/// options.periodic = true;
/// let report = cairnpack::measure(&[layout], &options, &Unwatched)?.expect("nothing stops it");
/// assert_eq!(report.contacts_per_body, Some(4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
pub use cairnpack_measure::measure;
pub use cairnpack_measure::{
    BondOrder, Contacts, Correlation, Entropy, MeasureOptions, MeasureReport, ObservationWindow,
    Orientations, Profile, Voidage,
};
#[cfg(feature = "io")]
pub use files::{check_measure_output, export_measure, measure_files};
#[cfg(feature = "cli")]
pub(crate) use files::{measure_outputs, measure_read};
