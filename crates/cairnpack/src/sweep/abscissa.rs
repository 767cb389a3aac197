//! Where the values of a varied setting lie along a plot's x axis.

/// What the numbers in a shape word are.
fn size_names(word: &str) -> &'static [&'static str] {
    match word {
        "square" | "cube" | "tetrahedron" | "octahedron" | "dodecahedron" | "icosahedron" => {
            &["edge"]
        }
        "disc" | "sphere" => &["diameter"],
        "cylinder" | "ring" => &["diameter", "height", "bore"],
        "capsule" => &["diameter", "length"],
        _ => &[],
    }
}

#[derive(Debug, PartialEq)]
pub struct Abscissa {
    pub title: String,
    /// The place of each value.
    pub places: Vec<f64>,
    /// The values, if they are no numbers; their places are then 0, 1, 2 and so on.
    pub categories: Option<Vec<String>>,
}

impl Abscissa {
    pub fn new(name: &str, values: Vec<String>) -> Self {
        let name = name.replace(['_', '-'], " ");
        match numeric(&name, &values) {
            Some((title, places)) => Self { title, places, categories: None },
            None => {
                let places = (0..values.len()).map(|index| index as f64).collect();
                Self { title: name, places, categories: Some(values) }
            }
        }
    }
}

/// The title and the places, if the values differ in just one number. That may occur several
/// times, as in `box:10x10` and `box:20x20`.
fn numeric(name: &str, values: &[String]) -> Option<(String, Vec<f64>)> {
    let split: Vec<_> = values.iter().map(|value| split(value)).collect();
    let (texts, numbers) = split.first()?;
    if split.iter().any(|(others, _)| others != texts) {
        return None;
    }
    let column = |i: usize| split.iter().map(|(_, numbers)| numbers[i]).collect::<Vec<_>>();
    let varies = |&i: &usize| column(i).iter().any(|&number| number != numbers[i]);
    let varying: Vec<usize> = (0..numbers.len()).filter(varies).collect();
    let places = column(*varying.first()?);
    if varying.iter().any(|&i| column(i) != places) {
        return None;
    }
    let in_brackets = |unit: &str| match unit.trim() {
        "" => String::new(),
        unit => format!(" ({unit})"),
    };
    let size_of = |text: &str| {
        let (word, &[only]) = (text.strip_suffix(':')?, &varying[..]) else { return None };
        let size = size_names(word).get(only)?;
        Some(format!("{size} of the {}", if name == "shape" { word } else { name }))
    };
    let title = match texts[..] {
        ["", unit] if unit.trim().chars().all(char::is_alphabetic) => {
            format!("{name}{}", in_brackets(unit))
        }
        [word, ref between @ .., unit]
            if between.iter().all(|&text| text == "x")
                && let Some(size) = size_of(word) =>
        {
            size + &in_brackets(unit)
        }
        _ => {
            let number = |i: usize| match numbers.get(i) {
                Some(_) if varying.contains(&i) => "⟨v⟩".into(),
                other => other.map(f64::to_string).unwrap_or_default(),
            };
            let pieces = texts.iter().enumerate().map(|(i, text)| format!("{text}{}", number(i)));
            format!("v in {name} {}", pieces.collect::<String>())
        }
    };
    Some((title, places))
}

/// The numbers in a value, and the texts before, between and after them.
fn split(mut rest: &str) -> (Vec<&str>, Vec<f64>) {
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    while let Some(digit) = rest.find(|c: char| c.is_ascii_digit()) {
        // The point of `.5` and the sign of `-1` belong to the number; the dots of `1..2` don't.
        let before = &rest[..digit];
        let has_point = before.ends_with('.') && !before.ends_with("..");
        let start = digit - usize::from(has_point || (before == "-" && numbers.is_empty()));
        let tail = &rest[start..];
        let reach = tail.bytes().take(40).take_while(|c| b"0123456789.eE+-".contains(c)).count();
        let ends = (1..=reach).rev().filter(|&end| tail.as_bytes()[end - 1].is_ascii_digit());
        let mut parsed = ends.filter_map(|end| Some((end, tail[..end].parse::<f64>().ok()?)));
        let Some((end, number)) = parsed.next() else { break };
        texts.push(&rest[..start]);
        numbers.push(number);
        rest = &tail[end..];
    }
    texts.push(rest);
    (texts, numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn abscissa(name: &str, values: &str) -> Abscissa {
        Abscissa::new(name, values.split(' ').map(String::from).collect())
    }

    #[test]
    fn values_that_differ_in_one_number_lie_at_that_number() {
        for (name, values, title, places) in [
            ("wall_friction", "0.5 1e-3", "wall friction", [0.5, 1e-3]),
            ("friction", "-1 2", "friction", [-1.0, 2.0]),
            ("max-mass", "2kg 10kg", "max mass (kg)", [2.0, 10.0]),
            ("shape", "cube:16mm cube:.5mm", "edge of the cube (mm)", [16.0, 0.5]),
            ("container", "box:10x10x5 box:20x20x5", "v in container box:⟨v⟩x⟨v⟩x5", [10.0, 20.0]),
            (
                "container",
                "cylinder:3x8in cylinder:3x9in",
                "height of the container (in)",
                [8.0, 9.0],
            ),
            ("scale", "uniform:1..2 uniform:1..2.5", "v in scale uniform:1..⟨v⟩", [2.0, 2.5]),
        ] {
            let expected =
                Abscissa { title: title.into(), places: places.into(), categories: None };
            assert_eq!(abscissa(name, values), expected);
        }
    }

    #[test]
    fn other_values_are_categories() {
        for values in ["cube:1 sphere:2", "box:1x2 box:2x1", "cube:1cm cube:2mm", "a.stl b.stl"] {
            let Abscissa { places, categories, .. } = abscissa("shape", values);
            assert_eq!((places, categories.unwrap().join(" ")), (vec![0.0, 1.0], values.into()));
        }
    }
}
