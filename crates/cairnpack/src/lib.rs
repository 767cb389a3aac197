//! Put things in a space.
//!
//! [`pour`] throws objects of any shape into a container and tells how many fit with the lid
//! closed. Its pile is a [`Layout`], which [`check`] verifies, [`measure`] describes and
//! [`export`] saves or draws. [`sweep`] pours every combination of a study's settings.
//! [`nest()`] lays outlines on the least strip or sheets. [`stand()`] tells whether a stack stays up.
//! [`scatter`] strews clusters of objects over endless terrain.
//!
//! ```
//! # #[cfg(all(feature = "pour", feature = "io"))] {
//! use cairnpack::{CheckOptions, PourInputs, Unwatched};
//!
//! let mut options = PourInputs::read(&["cube:16mm"], "box:60x60x50mm", None)?.options;
//! options.runs = 5;
//! let report = cairnpack::pour(&options, &Unwatched)?;
//! assert!(report.safe_count < report.grid_count);
//!
//! let pile = report.layout.expect("a job that isn't stopped has a first run");
//! assert!(cairnpack::check(&pile, &CheckOptions::default())?.valid);
//! # }
//! # Ok::<(), cairnpack::Error>(())
//! ```
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `pour` | the pouring experiment |
//! | `io` | reading parts, stacks and layouts, writing layouts, meshes and pictures |
//! | `measure` | densities, profiles, correlations and entropy |
//! | `nest` | outlines on strips and sheets |
//! | `scatter` | natural clusters over endless terrain |
//! | `stand` | whether a stack stays up, and why |
//! | `sweep` | `pour` and `io`, and studies that vary a pour's settings |
//! | `cli` (default) | all of these, and the `cairnpack` command |

// For the binary and the Python package, and no promise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(any(feature = "pour", feature = "nest"), feature = "io"))]
mod flags;
#[cfg(all(feature = "pour", feature = "io"))]
mod inputs;
#[cfg(all(feature = "pour", feature = "io"))]
mod mass;
#[cfg(feature = "measure")]
mod measure;
#[cfg(feature = "io")]
mod mesh;
#[cfg(feature = "nest")]
mod nest;
#[cfg(all(feature = "pour", feature = "io"))]
mod replay;
#[cfg(all(feature = "pour", feature = "io"))]
mod request;
#[cfg(feature = "scatter")]
pub mod scatter;
#[cfg(all(feature = "pour", feature = "io"))]
mod source;
#[cfg(feature = "stand")]
mod stand;
#[cfg(feature = "sweep")]
mod sweep;

pub use cairnpack_core::drawing::Drawing;
pub use cairnpack_core::queries::{CheckOptions, CheckReport, Problem, ProblemKind, check};
pub use cairnpack_core::{
    Error, Geometry, Layout, Monitor, Placement, Provenance, Result, Rotation, Scale, Shape, Unit,
    Unwatched,
};
#[cfg(feature = "io")]
pub use cairnpack_io::{StackFile, check_output, export, export_picture, read_layout, read_stack};
#[cfg(feature = "pour")]
pub use cairnpack_pour::{
    Fits, Limit, Method, MixBy, PartReport, PourOptions, PourReport, Recording, Run, Stop, Summary,
    pour,
};
#[cfg(all(feature = "pour", feature = "io"))]
pub use inputs::PourInputs;
#[cfg(feature = "measure")]
pub use measure::*;
#[cfg(feature = "io")]
pub use mesh::{MeshOptions, MeshReport, export_mesh};
#[cfg(feature = "nest")]
pub use nest::*;
#[cfg(all(feature = "pour", feature = "io"))]
pub use replay::export_replay;
#[cfg(all(feature = "pour", feature = "io"))]
pub use request::PourRequest;
#[cfg(feature = "stand")]
pub use stand::*;
#[cfg(feature = "sweep")]
pub use sweep::*;
