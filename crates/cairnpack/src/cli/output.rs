//! Where results go: files, standard output, and messages on standard error.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use cairnpack::{Error, Layout, Result};
use serde::Serialize;

/// The flags that every command shares.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
#[group(skip)]
pub struct Output {
    /// Write the layout (.json) or its picture (.png, .svg)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a picture (.png, .svg)
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
    /// Show no progress and no notes
    #[arg(short, long)]
    pub quiet: bool,
}

fn is_layout(path: &&PathBuf) -> bool {
    path.extension().is_some_and(|e| e.eq_ignore_ascii_case("json"))
}

impl Output {
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.picture)
    }

    /// How many of the files are pictures.
    pub fn pictures(&self) -> usize {
        self.files().filter(|path| !is_layout(path)).count()
    }

    /// Refuses, before any long work, files that can't be written or would replace an input.
    pub fn prepare(&self, inputs: &[impl AsRef<Path>]) -> Result<()> {
        if let Some(path) = self.picture.as_ref().filter(is_layout) {
            let error = Error::new(
                "a picture can't be JSON",
                "end it in .png or .svg, or use -o for the layout",
            );
            return Err(error.in_file(path.display()));
        }
        for path in self.files() {
            cairnpack::check_output(path)?;
            let same = |real: PathBuf| {
                inputs.iter().any(|input| input.as_ref().canonicalize().is_ok_and(|i| i == real))
            };
            if path.canonicalize().is_ok_and(same) {
                let error =
                    Error::new("it is an input, and would be overwritten", "write to another file");
                return Err(error.in_file(path.display()));
            }
        }
        Ok(())
    }

    /// Writes every file that it can, even if one fails.
    pub fn save(&self, layout: &Layout) -> Result<()> {
        self.files().map(|path| cairnpack::export(layout, path)).fold(Ok(()), Result::and)
    }

    pub fn print(&self, result: &impl Serialize, summary: impl FnOnce() -> String) -> Result<()> {
        print(self.json, result, summary)
    }

    pub fn note(&self, note: &str) {
        if !self.quiet {
            tell(note);
        }
    }
}

/// Prints a result, as JSON or as its summary. A reader that has gone away is no error.
pub fn print(
    as_json: bool,
    result: &impl Serialize,
    summary: impl FnOnce() -> String,
) -> Result<()> {
    let text =
        if as_json { serde_json::to_string(result).map(|json| json + "\n") } else { Ok(summary()) };
    match text.map_err(Into::into).and_then(|text| std::io::stdout().write_all(text.as_bytes())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            format!("the result can't be printed: {error}"),
            "check where the output goes",
        )),
        _ => Ok(()),
    }
}

/// Users' text without the characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// Writes a line on standard error. If that fails, there is nowhere left to say so.
pub fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}
