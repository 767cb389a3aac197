//! How a mesh is read, where its triangles leave that open.

/// What a container's mesh stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerIs {
    /// The space to fill.
    Cavity,
    /// The walls around it.
    Shell,
}

/// What the bodies of a part's mesh stand for, if they lie apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bodies {
    /// Each is a part.
    Mixture,
    /// They are one rigid part.
    One,
}
