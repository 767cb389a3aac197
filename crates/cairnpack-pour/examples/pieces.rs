//! Prints the convex pieces and the mass of a layout's first shape as JSON, so that the benchmarks
//! can give another engine the very same body.

use std::error::Error;

use cairnpack_core::Layout;
use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use cairnpack_pour::{Job, PourOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a layout")?;
    let layout: Layout = serde_json::from_slice(&std::fs::read(path)?)?;
    let shape = layout.shapes.first().ok_or("the layout has no shape")?;
    let container = layout.container.clone().ok_or("the layout has no container")?;
    let options = PourOptions::new(shape.clone(), container);
    let pieces = Job::new(&options)?.piece_corners(0).ok_or("the shape is not a mesh")?;
    let moments = Moments::of(&shape.geometry, 3);
    let body = serde_json::json!({
        "length": Metrics::of(&shape.geometry, 3).length(),
        "centre": moments.centre.to_array(),
        "inertia": moments.inertia().to_cols_array_2d(),
        "pieces": pieces,
    });
    println!("{body}");
    Ok(())
}
