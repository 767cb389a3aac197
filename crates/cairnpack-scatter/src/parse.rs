//! A scene from its TOML text.

use cairnpack_core::{Error, Result};
use serde::{Deserialize, Deserializer};

use crate::Scene;
use crate::scene::VERSION;

/// A name this like a known one is taken for a slip.
const ALIKE: f64 = 0.7;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number or a pair such as [8, 20]; counts are whole numbers from 0 up"
)]
enum Range<T> {
    Pair([T; 2]),
    One(T),
}

/// A pair, or one number for both.
pub fn range<'a, D: Deserializer<'a>, T: Deserialize<'a> + Copy>(
    from: D,
) -> std::result::Result<[T; 2], D::Error> {
    Ok(match Range::deserialize(from)? {
        Range::Pair(pair) => pair,
        Range::One(both) => [both; 2],
    })
}

pub fn optional_range<'a, D: Deserializer<'a>, T: Deserialize<'a> + Copy>(
    from: D,
) -> std::result::Result<Option<[T; 2]>, D::Error> {
    range(from).map(Some)
}

fn explained(error: &toml::de::Error, text: &str) -> Error {
    // serde lists the unknown name and then the known ones, each between backticks.
    let message = error.message().trim();
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let explained = match (message.split(' ').take(2).collect::<Vec<_>>().as_slice(), &names[..]) {
        (["unknown", what @ ("field" | "variant")], [unknown, known @ ..]) => {
            let likeness = |name: &&&str| strsim::jaro_winkler(&unknown.to_lowercase(), name);
            let remedy = match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
                Some(nearest) if likeness(&nearest) > ALIKE => format!("did you mean `{nearest}`?"),
                _ => format!("use one of {}", known.join(", ")),
            };
            let what = if *what == "field" { "key" } else { "choice" };
            Error::new(format!("there is no {what} `{unknown}` here"), remedy)
        }
        (["missing", "field"], [key]) => {
            Error::new(format!("`{key}` is missing"), "add it to this table")
        }
        _ => Error::new(
            message.replace('\n', "; "),
            "correct it; the manual's page on scattering lists the keys",
        ),
    };
    match error.span().and_then(|span| text.get(..span.start)) {
        Some(before) => explained.at(format!("line {}", before.matches('\n').count() + 1)),
        None => explained,
    }
}

pub fn require_known(version: u32) -> Result<()> {
    if (1..=VERSION).contains(&version) {
        return Ok(());
    }
    let cause =
        format!("the scene is of version {version}, and this program knows up to {VERSION}");
    Err(Error::new(cause, "use a newer cairnpack, or correct the version"))
}

impl Scene {
    /// Reads the text of a scene file. The rasters of its maps are left for the caller to load.
    ///
    /// # Errors
    /// If it is no TOML, is of a newer version, or has an unknown key or a value that makes no sense.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let text = text.trim_start_matches('\u{FEFF}');
        // First, since a newer scene may have keys that are unknown here.
        let versioned: Versioned = toml::from_str(text).map_err(|error| explained(&error, text))?;
        require_known(versioned.version.unwrap_or(1))?;
        let scene: Self = toml::from_str(text).map_err(|error| explained(&error, text))?;
        scene.validate()?;
        Ok(scene)
    }
}
