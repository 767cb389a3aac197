//! A data file for LAMMPS, of `atom_style sphere`.

use std::f64::consts::PI;

use cairnpack_core::{Error, Geometry, Layout, Result, Unit};

use super::{Cell, numbers};

/// Refuses any shape that is used and is no ball; before there are bodies, any at all.
pub fn require_balls(layout: &Layout) -> Result<()> {
    let mut used = vec![layout.placements.is_empty(); layout.shapes.len()];
    layout.placements.iter().for_each(|body| used[body.shape] = true);
    let mut shapes = layout.shapes.iter().zip(used).filter_map(|(own, used)| used.then_some(own));
    match shapes.find(|shape| !matches!(shape.geometry, Geometry::Ball { .. })) {
        Some(shape) => Err(Error::new(
            format!("LAMMPS data holds spheres and discs, and `{}` is neither", shape.name),
            "write .xyz, .csv or .stl",
        )),
        None => Ok(()),
    }
}

pub fn encode(layout: &Layout, sheet: usize) -> Result<Vec<u8>> {
    require_balls(layout)?;
    let Cell { bodies, bounds } = Cell::new(layout, sheet);
    let factor = layout.units.map_or(1.0, |unit| unit.in_units_of(Unit::Metre));
    let mass_factor = layout.units.and(layout.mass_units).map_or(1.0, |unit| unit.grams() / 1e3);
    let style = if layout.units.is_some() { "si" } else { "lj" };
    let mut text = format!(
        "LAMMPS data file via cairnpack {}, dimension {}, units = {style}\n\n{} atoms\n{} atom types\n\n",
        env!("CARGO_PKG_VERSION"),
        layout.dimension,
        bodies.len(),
        layout.shapes.len().max(1),
    );
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let ends = numbers([bounds.low[axis] * factor, bounds.high[axis] * factor]);
        text += &format!("{ends} {name}lo {name}hi\n");
    }
    if !bodies.is_empty() {
        text += "\nAtoms # sphere\n\n";
    }
    for body in &bodies {
        let diameter = 2.0 * body.radius * factor;
        // LAMMPS takes the mass of a sphere, in 2D too.
        let volume = PI / 6.0 * diameter * diameter * diameter;
        let density = body.placement.mass.map_or(1.0, |mass| mass * mass_factor / volume);
        let values =
            numbers([diameter, density].into_iter().chain((body.centre * factor).to_array()));
        text += &format!("{} {} {values}\n", body.index + 1, body.placement.shape + 1);
    }
    Ok(text.into_bytes())
}
