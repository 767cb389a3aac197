//! Points as the layout file holds them: `[x, y]`.

pub mod point {
    use glam::DVec2;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(point: &DVec2, out: S) -> Result<S::Ok, S::Error> {
        point.to_array().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<DVec2, D::Error> {
        <[f64; 2]>::deserialize(from).map(DVec2::from)
    }
}

pub mod points {
    use glam::DVec2;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(points: &[DVec2], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(points.iter().map(DVec2::to_array))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<DVec2>, D::Error> {
        Ok(Vec::<[f64; 2]>::deserialize(from)?.into_iter().map(DVec2::from).collect())
    }
}
