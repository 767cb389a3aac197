//! The JSON Schema of a study, from the options of `pour`.

use cairnpack_core::request::{Field, Form};
use serde_json::{Map, Value, json};

use super::setting::{fields, key_of};
use super::study::DEFAULT_RUNS;

/// Any value may also be given as the text that would follow its flag.
fn of_form(form: Form) -> Value {
    match form {
        Form::Switch => json!({ "enum": [true, false, "true", "false"] }),
        Form::Choice(words) => json!({ "enum": words }),
        Form::Whole => {
            json!({ "type": ["integer", "string"], "minimum": 0, "pattern": r"^\s*\+?[0-9]+\s*$" })
        }
        Form::Number => {
            json!({ "type": ["number", "string"], "pattern": r"^\s*[-+]?[0-9.]+([eE][-+]?[0-9]+)?\s*%?\s*$" })
        }
        Form::Quantity => json!({ "type": ["number", "string"], "exclusiveMinimum": 0 }),
        Form::List(&item) => {
            let list = json!({ "type": "array", "items": of_form(item), "minItems": 1 });
            json!({ "anyOf": [of_form(item), of_form(Form::Text), list] })
        }
        _ => json!({ "type": "string", "minLength": 1 }),
    }
}

fn of_field(field: &Field) -> Value {
    let mut schema = of_form(field.form);
    schema["description"] = field.help().into();
    if let Some([low, high]) = field.range {
        (schema["minimum"], schema["maximum"]) = (low.into(), high.into());
    }
    let default = field.usual().map(|own| own.number().map_or(json!(own.to_string()), Value::from));
    if let Some(default) = default.or((field.name == "runs").then(|| DEFAULT_RUNS.into())) {
        schema["default"] = default;
    }
    schema
}

pub fn study_schema() -> String {
    let (mut definitions, mut fixed, mut varied) = (Map::new(), Map::new(), Map::new());
    for field in fields() {
        let key = key_of(field);
        definitions.insert(key.into(), of_field(field));
        let one = json!({ "$ref": format!("#/$defs/{key}") });
        for spelling in [key.into(), key.replace('_', "-")] {
            fixed.insert(spelling.clone(), one.clone());
            varied.insert(spelling, json!({ "$ref": "#/$defs/values", "items": one }));
        }
    }
    varied.remove("threads");
    let values = json!({ "description": "The values to try.", "type": "array", "minItems": 1, "uniqueItems": true });
    definitions.insert("values".into(), values);
    fixed.insert("version".into(), json!({ "description": "Of this format.", "enum": [1, "1"] }));
    let vary = json!({
        "description": "Settings with a list of values each. Every combination is poured. A key is either fixed or varied.",
        "type": "object",
        "properties": varied,
        "additionalProperties": false,
    });
    fixed.insert("vary".into(), vary);
    let once = |key: &str| {
        let is_varied =
            json!({ "required": ["vary"], "properties": { "vary": { "required": [key] } } });
        json!({ "oneOf": [{ "required": [key] }, is_varied] })
    };
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "cairnpack study",
        "description": "The settings of a pour, some of which take several values.",
        "type": "object",
        "properties": fixed,
        "additionalProperties": false,
        "allOf": [once("shape"), once("container")],
        "$defs": definitions,
    });
    format!("{schema:#}\n")
}
