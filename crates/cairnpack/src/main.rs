//! The `cairnpack` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(cairnpack::cli::run(std::env::args_os()))
}
