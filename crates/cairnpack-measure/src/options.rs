//! The settings of a measurement.

use cairnpack_core::tolerance::CONTACT_GAP;
use cairnpack_core::{Error, Result};

const MAX_FOLD: f64 = 360.0;

/// The settings of [`measure`](crate::measure). Distances are in the first layout's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasureOptions {
    /// The m of g_m in 2D, or the degree of its counterpart in 3D. By default each shape's own.
    pub symmetry: Option<usize>,
    /// Whether the container is a box whose opposite faces are joined.
    pub periodic: bool,
    /// The standard deviation of the kernel; by default a twentieth of the mean spacing.
    pub kernel_width: Option<f64>,
    /// How far the correlations and the entropy reach; by default five mean spacings.
    pub range: Option<f64>,
    /// The widest gap that counts as a contact, as a fraction of the smaller gauge. Default 0.001.
    pub contact_gap: f64,
    /// How many mean body lengths the observation window keeps clear of the walls and the pile's
    /// surface. By default the greatest of 2, 1 and 0 that leaves it a quarter of the bodies.
    pub margin: Option<f64>,
    /// How many threads work; by default one per core. It changes no result.
    pub threads: Option<usize>,
}

impl Default for MeasureOptions {
    fn default() -> Self {
        Self {
            symmetry: None,
            periodic: false,
            kernel_width: None,
            range: None,
            contact_gap: CONTACT_GAP,
            margin: None,
            threads: None,
        }
    }
}

impl MeasureOptions {
    pub(crate) fn validate(&self) -> Result<()> {
        let whole = |value: Option<usize>| value.map(|value| value as f64);
        let ranges = [
            ("symmetry", whole(self.symmetry), 1.0, MAX_FOLD, "from 1 to 360"),
            ("kernel width", self.kernel_width, 1e-30, 1e30, "that is positive and finite"),
            ("range", self.range, 1e-30, 1e30, "that is positive and finite"),
            ("contact gap", Some(self.contact_gap), 1e-9, 1.0, "from 1e-9 to 1"),
            ("margin", self.margin, 0.0, 1e30, "of body lengths, from 0 up"),
        ];
        for (name, value, low, high, wanted) in ranges {
            if let Some(value) = value.filter(|value| !(low..=high).contains(value)) {
                let remedy = format!("give a number {wanted}");
                return Err(Error::new(format!("the {name} is {value}"), remedy));
            }
        }
        if self.periodic && self.margin.is_some() {
            let cause = "a periodic box has no walls to keep a margin from";
            return Err(Error::new(cause, "leave out the margin"));
        }
        Ok(())
    }
}
