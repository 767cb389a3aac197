//! Whether a stack stays up.

#[cfg(feature = "io")]
mod picture;

pub use cairnpack_stand::{
    Force, Motion, SequenceFailure, StandBlock, StandContact, StandOptions, StandReport, TiltAxis,
    Tower, Verdict, stand,
};
#[cfg(feature = "io")]
pub use picture::export_stand_picture;
