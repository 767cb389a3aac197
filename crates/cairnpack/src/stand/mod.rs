//! Whether a stack stays up.

#[cfg(feature = "io")]
mod picture;

pub use cairnpack_stand::*;
#[cfg(feature = "io")]
pub use picture::export_stand_picture;
