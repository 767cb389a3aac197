//! A combination and its runs as text, for workers that share no disk with the sweep.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::combination::Combination;
use super::records;
use crate::{Error, Layout, PourOptions, PourRequest, Result, Run, Scale, Unit};

/// Flags that only say how to read the files, or which runs to make.
const SPENT: [&str; 6] = ["container", "container-is", "units", "runs", "seed", "threads"];

/// All of a pour but its container and shapes.
#[derive(Serialize, Deserialize)]
struct Settings {
    key: String,
    flags: Vec<(String, String)>,
    dimension: Option<usize>,
    units: Option<Unit>,
    sieve: Option<Vec<[f64; 2]>>,
    keeps_layouts: bool,
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Done { run: Run, layout: Option<Box<Layout>> },
    Failed { file: Option<String>, place: Option<String>, cause: String, remedy: String },
}

/// A run, with its layout if that is kept.
pub type Finished = (Run, Option<Layout>);

/// The settings, the container and each shape. They are apart so that a large mesh, which many
/// combinations share, can travel once.
pub fn pack(one: &Combination, options: &PourOptions, keeps_layouts: bool) -> Result<Vec<String>> {
    let sieve = match &options.scale {
        Some(Scale::Sieve { passing }) => Some(passing.clone()),
        _ => None,
    };
    let is_spent = |flag| SPENT.contains(&flag) || (flag == "scale" && sieve.is_some());
    let flags = one.flags.iter().filter(|(flag, _)| !is_spent(*flag));
    let settings = Settings {
        key: records::key(options),
        flags: flags.map(|(flag, value)| ((*flag).into(), value.clone())).collect(),
        dimension: options.dimension,
        units: options.units,
        sieve,
        keeps_layouts,
    };
    let first = [encode(&settings), encode(&options.container)];
    first.into_iter().chain(options.shapes.iter().map(encode)).collect()
}

/// The options that were packed, and whether layouts are kept.
pub fn unpack(parcel: &[String]) -> Result<(PourOptions, bool)> {
    let [settings, container, shapes @ ..] = parcel else { return Err(garbled("it is too short")) };
    let settings: Settings = decode(settings)?;
    // The flags are read as everywhere else, around stand-ins for what came from files.
    let mut request = PourRequest::new(&["sphere:1"]);
    request.set("container", "sphere:2")?;
    request.set("runs", "1")?;
    settings.flags.into_iter().try_for_each(|(flag, value)| request.set(&flag, value))?;
    let mut options = request.read()?.options;
    options.container = decode(container)?;
    options.shapes = shapes.iter().map(|shape| decode(shape)).collect::<Result<_>>()?;
    (options.dimension, options.units) = (settings.dimension, settings.units);
    options.scale = settings.sieve.map(|passing| Scale::Sieve { passing }).or(options.scale);
    if records::key(&options) != settings.key {
        return Err(garbled("the worker reads other settings than were sent"));
    }
    Ok((options, settings.keeps_layouts))
}

pub fn pack_answer(result: Result<Finished>) -> Result<String> {
    encode(&match result {
        Ok((run, layout)) => Answer::Done { run, layout: layout.map(Box::new) },
        Err(error) => Answer::Failed {
            file: error.file().map(String::from),
            place: error.place().map(String::from),
            cause: error.cause().into(),
            remedy: error.remedy().into(),
        },
    })
}

pub fn unpack_answer(text: &str) -> Result<Finished> {
    match decode(text)? {
        Answer::Done { run, layout } => Ok((run, layout.map(|layout| *layout))),
        Answer::Failed { file, place, cause, remedy } => {
            let error = place.into_iter().fold(Error::new(cause, remedy), Error::at);
            Err(file.into_iter().fold(error, Error::in_file))
        }
    }
}

fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(garbled)
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(garbled)
}

fn garbled(why: impl std::fmt::Display) -> Error {
    let cause = format!("a message between the sweep and a worker is garbled: {why}");
    Error::new(cause, "install the same build of cairnpack on every machine")
}
