//! The further columns of a list of boxes. None that may change the answer is passed over.

use cairnpack_core::words::as_decimal;
use cairnpack_core::{Error, Layout, MassUnit, Result, Unit};

use super::box_columns::Columns;
use super::box_titles::{Meaning, Title, Weight, answer, is_one_of};
use super::up::{ALLOWANCE, bounds_of};
use crate::spreadsheet::{Measure, Numerals, Row};
use crate::text::some_of;

/// Refuses any column that isn't read and may matter, and gives the notes on the others.
pub fn unread(columns: &Columns, rows: &[&Row], numerals: &Numerals) -> Result<Vec<String>> {
    let weight = columns.weights.first().and_then(|&own| columns.read[own].meaning);
    let mut ignored = Vec::new();
    for (column, title) in
        columns.titles.iter().enumerate().filter(|own| !columns.weights.contains(&own.0))
    {
        let cells: Vec<&str> =
            rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).collect();
        if let Some((cause, remedy)) = objection(columns, columns.read[column], &cells, numerals) {
            return Err(Error::new(format!("`{title:.40}` {cause}"), remedy));
        }
        let is_idle = |own| {
            use Meaning::*;
            matches!(own, Harmless | Unclear | Weight(_) | Tare | Density | Quantity)
        };
        if columns.read[column].meaning.is_none_or(is_idle) && !title.is_empty() {
            ignored.push(title.as_str());
        }
    }
    let weighed = match (weight, &columns.weights[..]) {
        (None, _) => {
            Some("no column is named `weight` or `mass`, so a box weighs its volume".into())
        }
        (Some(Meaning::Weight(Weight::Gross | Weight::Plain)), _) => None,
        (_, all) => Some(format!(
            "took the weights from {}",
            some_of(all.iter().map(|&own| columns.titles[own].as_str()))
        )),
    };
    let ignored =
        (!ignored.is_empty()).then(|| format!("ignored {}", some_of(ignored.into_iter())));
    Ok(weighed.into_iter().chain(ignored).collect())
}

/// Why a column with these cells can't be passed over, and what to do.
fn objection(
    columns: &Columns,
    title: Title,
    cells: &[&str],
    numerals: &Numerals,
) -> Option<(&'static str, &'static str)> {
    let weight = columns.weights.first().map(|&own| columns.read[own]);
    let has = |meaning| columns.read.iter().any(|own| own.meaning == Some(meaning));
    // With its unit, or with a doubtful mark, it is a number all the same.
    let number = |cell: &str| {
        let bare = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
        numerals.read(bare, None).unwrap_or(Some(f64::NAN))
    };
    let has_numbers = cells.iter().any(|cell| number(cell).is_some_and(|own| own != 0.0));
    let has_corners = columns.extent.iter().all(|own| own.1);
    let is_turned = |cell: &&str| match number(cell) {
        // Up to 5, it is the number of a way to lie.
        Some(degrees) if has_corners => degrees % 90.0 != 0.0 && degrees.abs() > 5.0,
        Some(degrees) if columns.centre_of_mass.iter().all(Option::is_none) => {
            degrees % 180.0 != 0.0
        }
        Some(degrees) => degrees != 0.0,
        None => {
            answer(cell) != Some(false)
                && !has_corners
                && !is_one_of(&cell.to_lowercase(), "none|upright|normal|default|lwh")
        }
    };
    let are_units = cells.iter().all(|cell| cell.parse::<Unit>().is_ok())
        || cells.iter().all(|cell| cell.parse::<MassUnit>().is_ok());
    let is_each = match weight.and_then(|own| own.meaning) {
        Some(Meaning::Weight(Weight::Plain | Weight::Net)) => has(Meaning::Weight(Weight::Total)),
        other => other == Some(Meaning::Weight(Weight::Each)),
    };
    Some(match title.meaning {
        Some(Meaning::Name(_)) => return None,
        _ if are_units && cells.iter().any(|cell| !cell.eq_ignore_ascii_case(cells[0])) => {
            ("gives the rows different units", "convert them to one, and name it in the header")
        }
        Some(Meaning::Rotation) if cells.iter().any(is_turned) => (
            "turns some boxes, and the sizes may be those before or after",
            "give each box's sizes along x, y and z as it lies, and remove the column",
        ),
        Some(Meaning::Quantity) if is_each && cells.iter().any(|cell| *cell != "1") => {
            ("may multiply the weights", "give the weight of each whole box, as `gross weight`")
        }
        Some(Meaning::Unclear | Meaning::Weight(Weight::Other))
            if has_numbers || cells.iter().any(|cell| answer(cell) == Some(true)) =>
        {
            (
                "may change the answer, but isn't understood",
                "give it as `weight`, `max load` or `cog_x` if it is one of those, or remove it",
            )
        }
        None | Some(Meaning::Density | Meaning::Tare) if weight.is_none() && has_numbers => (
            "may give the weights, and no other column does",
            "give the weights in a column `weight`, or remove this one",
        ),
        Some(Meaning::MaxLoad) if weight.is_none() && has_numbers => {
            ("needs the weights of the boxes", "add a column `weight`")
        }
        Some(Meaning::MaxLoad)
            if matches!(title.unit, Some(Measure::Force(_))) && weight?.unit.is_none() =>
        {
            ("is a force, and the weights have no unit", "name it, as in `weight (kg)`")
        }
        Some(Meaning::CentreOfMass(_)) if title.unit.is_some() && columns.unit.is_none() => {
            ("has a unit, and the boxes have none", "name theirs too, as in `x (mm)`")
        }
        _ => return None,
    })
}

/// Sorts the rows by the column of their steps, and says if that moved any.
pub fn put_in_sequence(columns: &Columns, rows: &mut [&Row]) -> Result<Option<String>> {
    let Some(column) =
        columns.sequence.filter(|&own| rows.iter().any(|row| !row.cell(own).is_empty()))
    else {
        return Ok(None);
    };
    let (step, title) = (
        |row: &&Row| {
            row.cell(column)
                .parse::<f64>()
                .ok()
                .filter(|own| own.fract() == 0.0)
                .map(|own| own as i64)
        },
        &columns.titles[column],
    );
    if let Some(row) = rows.iter().find(|row| step(row).is_none()) {
        let error =
            Error::new(format!("its `{title:.40}` is not a whole number"), "number every step");
        return Err(error.at(row.place()));
    }
    let note = (!rows.is_sorted_by_key(step))
        .then(|| format!("put the boxes in the order of `{title:.40}`"));
    rows.sort_by_key(step);
    Ok(note)
}

/// Centres of mass count from the origin or from each box's low corner, whichever alone puts them all inside.
pub fn place_centres_of_mass(
    columns: &Columns,
    given: &[[Option<f64>; 3]],
    layout: &mut Layout,
) -> Result<Option<String>> {
    let used: Vec<usize> = columns.centre_of_mass.iter().flatten().copied().collect();
    if used.is_empty() {
        return Ok(None);
    }
    let boxes = bounds_of(layout);
    let offsets = |from_corner: bool| -> Option<Vec<Vec<f64>>> {
        let each = given.iter().zip(&boxes).map(|(given, own)| {
            let offset = |axis: usize| {
                let (size, centre) = (own.size()[axis], own.centre()[axis]);
                let middle = if from_corner { size / 2.0 } else { centre };
                let offset = given[axis].map_or(0.0, |given| as_decimal(given - middle, middle));
                (offset.abs() < (0.5 - ALLOWANCE) * size).then_some(offset)
            };
            (0..3).map(offset).collect()
        });
        each.collect()
    };
    let titles = some_of(used.iter().map(|&own| columns.titles[own].as_str()));
    let stated = used.iter().find_map(|&own| columns.read[own].from_corner);
    let readings = [(false, "the origin"), (true, "each box's low corner")].into_iter();
    let readings = readings.filter(|own| stated.is_none_or(|stated| stated == own.0));
    let mut found: Vec<_> =
        readings.filter_map(|(from_corner, from)| Some((offsets(from_corner)?, from))).collect();
    found.dedup_by(|a, b| a.0 == b.0);
    let Ok([(offsets, from)]) = <[_; 1]>::try_from(found) else {
        return Err(Error::new(
            format!(
                "it is unclear where {titles} count from, or a centre of mass is not inside its box"
            ),
            "name the columns like `cog_x absolute` or `cog_x from corner`",
        ));
    };
    for (body, offset) in layout.placements.iter_mut().zip(offsets) {
        body.centre_of_mass = Some(offset).filter(|own| own.iter().any(|&part| part != 0.0));
    }
    Ok(Some(format!("read {titles} as the centre of mass, counted from {from}")))
}
