//! A scene from its TOML text.

use cairnpack_core::spelling::did_you_mean;
use cairnpack_core::{Error, ErrorKind, Result};
use serde::Deserialize;

use crate::Scene;
use crate::scene::VERSION;

fn explained(error: &toml::de::Error, text: &str) -> Error {
    // serde lists the unknown name and then the known ones, each between backticks.
    let message = error.message().trim();
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let explained = match (message.split(' ').take(2).collect::<Vec<_>>().as_slice(), &names[..]) {
        (["unknown", what @ ("field" | "variant")], [unknown, known @ ..]) => {
            let all = format!("use one of {}", known.join(", "));
            let remedy = did_you_mean(unknown, known.iter().map(|&own| (own, own)), all);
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
    Err(Error::new(cause, "use a newer cairnpack, or correct the version")
        .of_kind(ErrorKind::Version))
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
