//! What a misspelt name was meant to be.

/// A name this like a known one, by Jaro and Winkler's measure, is taken for a slip.
const ALIKE: f64 = 0.7;

/// The remedy for an unknown name: the meaning of the `known` spelling that is most like it, or else
/// `otherwise`.
pub fn did_you_mean<'a>(
    unknown: &str,
    known: impl IntoIterator<Item = (&'a str, &'a str)>,
    otherwise: String,
) -> String {
    let unknown = format!("{unknown:.40}").to_lowercase();
    let rated = known
        .into_iter()
        .map(|(spelling, meant)| (strsim::jaro_winkler(&unknown, spelling), meant));
    match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, meant)) if likeness > ALIKE => format!("did you mean `{meant}`?"),
        _ => otherwise,
    }
}
