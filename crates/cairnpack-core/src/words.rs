//! Shapes and containers written as words, such as `cube:16mm` or `box:12x8x6in`.
//!
//! Sizes are edges and diameters, as a caliper reads them.

use std::f64::consts::PI;

use cairnpack_geom::polygon;
use cairnpack_geom::solids::Platonic;

use crate::limits::require_size;
use crate::{Error, Geometry, Result, Unit};

const MAX_SIDES: f64 = 10_000.0;

/// Each word, with an example that shows how many sizes it takes.
const EXAMPLES: [(&str, &str); 14] = [
    ("square", "square:2"),
    ("rect", "rect:2x1"),
    ("disc", "disc:1"),
    ("ngon", "ngon:5x1 (sides x edge)"),
    ("cube", "cube:1"),
    ("box", "box:2x1x1, or box:2x1 in 2D"),
    ("sphere", "sphere:1"),
    ("cylinder", "cylinder:1x2 (diameter x height)"),
    ("ring", "ring:10x10x7 (diameter x height x bore)"),
    ("capsule", "capsule:1x2 (diameter x whole length)"),
    ("tetrahedron", "tetrahedron:1"),
    ("octahedron", "octahedron:1"),
    ("dodecahedron", "dodecahedron:1"),
    ("icosahedron", "icosahedron:1"),
];

/// What a word describes.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// The form, in the word's own unit.
    pub geometry: Geometry,
    /// 2 or 3.
    pub dimension: usize,
    /// The unit that the word carries.
    pub unit: Option<Unit>,
}

/// Whether the text is meant as a word, and not as the name of a file.
pub fn is_word(text: &str) -> bool {
    match text.split_once(':') {
        // One letter before the colon is a Windows drive.
        Some((name, _)) => name.len() > 1 && name.trim().chars().all(char::is_alphabetic),
        None => EXAMPLES.iter().any(|(word, _)| text.eq_ignore_ascii_case(word)),
    }
}

/// Reads a word.
pub fn parse(text: &str) -> Result<Word> {
    build(text).map_err(|error| error.at(format!("`{text}`")))
}

fn build(text: &str) -> Result<Word> {
    let (name, sizes) = text.split_once(':').unwrap_or((text, ""));
    let name = name.trim().to_lowercase();
    let Some((_, example)) = EXAMPLES.iter().find(|(word, _)| *word == name) else {
        let words = EXAMPLES.map(|(word, _)| word).join(", ");
        return Err(Error::new("there is no such shape", format!("name a file, or use {words}")));
    };
    let usage = format!("write it like {example}");
    if sizes.trim().is_empty() {
        return Err(Error::new("the sizes are missing", usage));
    }
    let (sizes, unit) = parse_sizes(sizes)?;
    let cylinder = |diameter: f64, height, bore: Option<f64>| Geometry::Cylinder {
        radius: diameter / 2.0,
        height,
        bore_radius: bore.map(|bore| bore / 2.0),
    };
    let geometry = match (name.as_str(), &sizes[..]) {
        ("square", &[edge]) => Geometry::Box { size: vec![edge; 2] },
        ("cube", &[edge]) => Geometry::Box { size: vec![edge; 3] },
        ("rect" | "box", [_, _]) | ("box", [_, _, _]) => Geometry::Box { size: sizes },
        ("disc" | "sphere", &[diameter]) => Geometry::Ball { radius: diameter / 2.0 },
        ("ngon", &[sides, edge]) => regular_polygon(sides, edge)?,
        ("cylinder", &[diameter, height]) => cylinder(diameter, height, None),
        ("ring", &[diameter, height, bore]) => cylinder(diameter, height, Some(bore)),
        ("capsule", &[diameter, length]) if length < diameter => {
            return Err(Error::new("the capsule is shorter than its diameter", usage));
        }
        ("capsule", &[diameter, length]) => {
            Geometry::Capsule { radius: diameter / 2.0, length: length - diameter }
        }
        ("tetrahedron", &[edge]) => Platonic::Tetrahedron.mesh(edge).into(),
        ("octahedron", &[edge]) => Platonic::Octahedron.mesh(edge).into(),
        ("dodecahedron", &[edge]) => Platonic::Dodecahedron.mesh(edge).into(),
        ("icosahedron", &[edge]) => Platonic::Icosahedron.mesh(edge).into(),
        _ => return Err(Error::new("this is the wrong number of sizes", usage)),
    };
    let dimension = geometry.dimension().unwrap_or(if name == "disc" { 2 } else { 3 });
    geometry.validate(dimension)?;
    Ok(Word { geometry, dimension, unit })
}

fn regular_polygon(sides: f64, edge: f64) -> Result<Geometry> {
    if sides.fract() != 0.0 || !(3.0..=MAX_SIDES).contains(&sides) {
        let remedy = format!("give a whole number from 3 to {MAX_SIDES}");
        return Err(Error::new(format!("a polygon can't have {sides} sides"), remedy));
    }
    let corners = polygon::circle(edge / (2.0 * libm::sin(PI / sides)), sides as usize);
    Ok(Geometry::Polygon { outline: corners.into_iter().map(Into::into).collect(), holes: vec![] })
}

/// Splits `16mm` into its number and what follows it.
pub fn split_quantity(text: &str) -> Result<(f64, &str)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = number.trim().parse().map_err(|_| {
        Error::new(format!("`{text}` is not a number"), "write numbers like 12, 0.5 or 1e-3")
    })?;
    Ok((value, &text[number.len()..]))
}

/// A sum or product of decimals without its binary rounding: to 15 significant digits of itself,
/// or of its `term` if that is larger.
pub fn as_decimal(value: f64, term: f64) -> f64 {
    let larger = format!("{:e}", value.abs().max(term.abs()));
    let exponent = larger.split_once('e').and_then(|(_, power)| power.parse::<i32>().ok());
    let decimals = exponent.and_then(|exponent| usize::try_from(14 - exponent).ok());
    decimals.and_then(|decimals| format!("{value:.decimals$}").parse().ok()).unwrap_or(value) + 0.0
}

/// Reads positive sizes such as `300x200x150mm`. The last unit holds for every size without one.
pub fn parse_sizes(text: &str) -> Result<(Vec<f64>, Option<Unit>)> {
    let parts = text.split(['x', 'X', '×']).map(|part| {
        let (value, suffix) = split_quantity(part)?;
        require_size("size", value)?;
        Ok((value, (!suffix.is_empty()).then(|| suffix.parse::<Unit>()).transpose()?))
    });
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let unit = parts.iter().rev().find_map(|part| part.1);
    let in_unit = |&(value, own): &(f64, Option<Unit>)| {
        own.zip(unit).map_or(value, |(own, unit)| value * own.in_units_of(unit))
    };
    Ok((parts.iter().map(in_unit).collect(), unit))
}
