//! Extended XYZ, with the names of columns that OVITO knows.

use cairnpack_core::{Geometry, Layout, Result, transform};
use glam::DVec3;

use super::{Cell, Particle, numbers, word};

/// What OVITO sizes a box, a cylinder or a spherocylinder by. Other shapes get their own box.
fn aspherical_shape(body: &Particle) -> DVec3 {
    let own = match body.shape.geometry {
        Geometry::Ball { radius } => DVec3::splat(radius),
        Geometry::Cylinder { radius, height: length, .. }
        | Geometry::Capsule { radius, length } => DVec3::new(radius, radius, length),
        _ => body.own_bounds.size() / 2.0,
    };
    own * body.placement.scale
}

pub fn encode(layout: &Layout, sheet: usize) -> Result<Vec<u8>> {
    let Cell { bodies, bounds } = Cell::new(layout, sheet);
    let are_balls = bodies.iter().all(|body| matches!(body.shape.geometry, Geometry::Ball { .. }));
    let lattice = numbers(DVec3::AXES.iter().flat_map(|&axis| (axis * bounds.size()).to_array()));
    let origin = numbers(bounds.low.to_array());
    let aspherical = if are_balls { "" } else { ":aspherical_shape:R:3" };
    let columns =
        format!("type:I:1:pos:R:3:id:I:1:radius:R:1:volume:R:1:orientation:R:4{aspherical}");
    let mut text = format!(
        "{}\nLattice=\"{lattice}\" Origin=\"{origin}\" Properties={columns} pbc=\"F F F\"",
        bodies.len()
    );
    text.extend(layout.units.map(|unit| format!(" units={unit}")));
    let kinds = (1..).zip(&layout.shapes).map(|(n, shape)| format!("{n}:{}", word(&shape.name)));
    // Readers limit the length of this line.
    text += &format!(" kinds=\"{}\"\n", kinds.take(50).collect::<Vec<_>>().join(" "));
    for body in &bodies {
        let own = body.placement;
        let middle = transform::to_world(own).transform_point3(body.own_bounds.centre());
        let mut values = vec![body.radius, body.volume];
        values.extend(transform::rotation(own).to_array());
        if !are_balls {
            let mut half = aspherical_shape(body);
            if half.z == 0.0 && layout.dimension == 2 {
                half.z = half.x.min(half.y) / 10.0;
            }
            values.extend(half.to_array());
        }
        let (middle, values) = (numbers(middle.to_array()), numbers(values));
        text += &format!("{} {middle} {} {values}\n", own.shape + 1, body.index + 1);
    }
    Ok(text.into_bytes())
}
