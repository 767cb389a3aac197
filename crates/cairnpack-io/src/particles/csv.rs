//! A table with a row for each body.

use cairnpack_core::{Layout, MassUnit, Result, Rotation, transform};

use super::{Particle, particles};
use crate::table::{Cell, encode_rows};

const HEADER_2D: &str = "x y angle centre_x centre_y area";
const HEADER_3D: &str = "x y z qx qy qz qw centre_x centre_y centre_z volume";

pub fn encode(layout: &Layout) -> Result<Vec<u8>> {
    let dimension = layout.dimension;
    let pose = if dimension == 2 { HEADER_2D } else { HEADER_3D };
    let header = format!(
        "body name shape kind {pose} diameter scale mirror sheet mass fixed id group units mass_units"
    );
    let row = |body: Particle| {
        let own = body.placement;
        let rotation = match own.rotation {
            Some(Rotation::Angle(angle)) => vec![angle.to_degrees()],
            _ if dimension == 2 => vec![0.0],
            _ => transform::rotation(own).to_array().into(),
        };
        let (centre, sizes) = (body.centre.to_array(), [body.volume, 2.0 * body.radius, own.scale]);
        let numbers = [&own.position[..], &rotation, &centre[..dimension], &sizes].concat();
        let mut row: Vec<Cell> = vec![body.index.into(), own.name.as_deref().into()];
        row.extend([own.shape.into(), body.shape.name.as_str().into()]);
        row.extend(numbers.into_iter().map(Cell::from));
        row.extend([own.mirror.into(), own.sheet.into(), own.mass.into(), own.fixed.into()]);
        row.extend([own.id.into(), own.group.into(), layout.units.map(String::from).into()]);
        row.push(layout.mass_units.map(MassUnit::symbol).into());
        row
    };
    let header = header.split(' ').map(Cell::from).collect();
    encode_rows([header].into_iter().chain(particles(layout).into_iter().map(row)))
}
