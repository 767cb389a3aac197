//! What a measurement finds. `docs/measure.md` defines each figure.

use cairnpack_core::Unit;
use serde::Serialize;

/// How dense and how ordered layouts are. A figure is `None` where it has no meaning.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MeasureReport {
    /// The number of bodies in all layouts.
    pub count: usize,
    /// 2 or 3.
    pub dimension: usize,
    /// The unit of every length: that of the first layout.
    pub units: Option<Unit>,
    /// The mean of the bodies' lengths.
    pub body_length: Option<f64>,
    /// The volume of the bodies over that of the container; the mean over the layouts.
    pub density: Option<f64>,
    /// The solid fraction from two lengths above the floor to two below the pile's top.
    pub bed_density: Option<f64>,
    /// The same, also two lengths clear of the walls.
    pub bulk_density: Option<f64>,
    /// How many other bodies a body touches, on average over all.
    pub contacts_per_body: Option<f64>,
    /// From 0 for random orientations to 1 for aligned ones. For balls, the global bond order.
    pub order: Option<f64>,
    /// The two-body excess entropy.
    pub entropy: Entropy,
    /// g(r) and g_m(r).
    pub correlation: Correlation,
    /// Where the correlations, the entropy and the bond order were measured.
    pub window: ObservationWindow,
    /// More on the contacts.
    pub contacts: Contacts,
    /// How regularly the nearest neighbours lie.
    pub bond_order: BondOrder,
    /// How the bodies lie, for each kind whose orientations can be compared, the commonest first.
    pub orientations: Vec<Orientations>,
    /// The void fraction from place to place.
    pub voidage: Voidage,
    /// What a reader of the figures should know.
    pub notes: Vec<String>,
}

impl MeasureReport {
    /// The report as one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has no maps and no custom serialisers")
    }
}

/// The two-body excess entropy per body, in units of Boltzmann's constant: 0 without order, and
/// negative with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entropy {
    /// The part due to where the bodies are.
    pub translational: Option<f64>,
    /// The part due to how they are turned against each other; 0 for balls.
    pub orientational: Option<f64>,
    /// The sum.
    pub total: Option<f64>,
}

/// Functions of the distance between centres of mass. The lists are equally long.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Correlation {
    /// The distances.
    pub r: Vec<f64>,
    /// The radial distribution function.
    pub g: Vec<f64>,
    /// The orientational correlation; `None` where no two oriented bodies of a kind lie so far apart.
    pub g_m: Vec<Option<f64>>,
    /// The translational entropy, integrated up to each distance.
    pub translational_entropy: Vec<f64>,
    /// The orientational entropy, integrated up to each distance.
    pub orientational_entropy: Vec<f64>,
    /// The standard deviation of the kernel.
    pub kernel_width: Option<f64>,
}

/// The part of the piles that stands for their inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObservationWindow {
    /// How many mean body lengths it keeps clear of the walls and the pile's surface.
    pub margin: f64,
    /// The number of centres in it.
    pub count: usize,
    /// Its volume; in 2D, its area.
    pub volume: f64,
    /// The side of the cube or square that holds one centre on average.
    pub mean_spacing: Option<f64>,
}

/// Which bodies touch.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contacts {
    /// The widest gap that was counted, as a fraction of the smaller gauge.
    pub gap: f64,
    /// Contacts per body in the observation window: the coordination number away from walls.
    pub in_window: Option<f64>,
    /// The same without the rattlers, those bodies that touch fewer than two others.
    pub in_window_without_rattlers: Option<f64>,
    /// The share of the bodies that touch the container.
    pub touching_container: Option<f64>,
    /// How many bodies touch 0, 1, 2 and so on others.
    pub bodies: Vec<usize>,
    /// The same within the observation window.
    pub bodies_in_window: Vec<usize>,
}

/// The sixfold order of the directions to the nearest neighbours: ψ₆ in 2D, Steinhardt's Q₆ in 3D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BondOrder {
    /// Of all bonds together; large only for a single crystal.
    pub global: Option<f64>,
    /// The mean of each body's own.
    pub local: Option<f64>,
}

/// How the bodies of one kind lie.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Orientations {
    /// The names of the kind's shapes.
    pub shapes: Vec<String>,
    /// Its rotation group, such as `4-fold`, `axial` or `cubic`.
    pub symmetry: String,
    /// The m of its g_m; in 3D, the degree of the invariant.
    pub m: usize,
    /// The number of its bodies.
    pub count: usize,
    /// Its own order parameter.
    pub order: Option<f64>,
    /// What the angle is measured between.
    pub angle_of: String,
    /// The middle of each bin, in degrees.
    pub angle: Vec<f64>,
    /// The share of the bodies in each bin.
    pub share: Vec<f64>,
    /// The share that random orientations would give.
    pub random_share: Vec<f64>,
}

/// The void fraction against three coordinates. A profile without meaning is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Voidage {
    /// Against the height over the floor.
    pub height: Profile,
    /// Against the distance from the nearest wall.
    pub wall: Profile,
    /// Against the distance from the upright axis.
    pub radius: Profile,
}

/// The void fraction in bins of one coordinate. The lists are equally long.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The middle of each bin.
    pub at: Vec<f64>,
    /// The share of the bin's test points that lie in no body.
    pub voidage: Vec<f64>,
    /// The number of those test points.
    pub points: Vec<u64>,
}

/// A mean, if there is anything to average.
pub(crate) fn ratio(sum: f64, count: f64) -> Option<f64> {
    (count > 0.0).then(|| sum / count)
}
