//! The command `life`: a thin shell around the `herschel` library.

// Each layer uses only those above it.
mod ffmpeg;
mod inputs;
mod memory;
mod rescue;
mod terminal;

mod report;

mod args;

mod job_threads;
mod runner;
mod session;

mod tui;
mod web;

mod commands;

use clap::{CommandFactory, Parser};
use commands::CliCommand;
use herschel::Builtin;
use herschel::text::printable;
use report::{Failure, Outcome};
use std::ffi::OsString;
use std::process::ExitCode;

const ABOUT: &str = "\
Conway's Game of Life: exact, fast, and at any scale.

Each cell has eight neighbours, and in each generation:
  1. A live cell with two or three live neighbours survives.
  2. Any other live cell dies.
  3. A dead cell with exactly three live neighbours is born.";

const EXAMPLES: &str = "\
Try these:
  life run glider --board 10x10 --at 0,0 -g 20 --every 1
  life fate r-pentomino
  life run \"gosper glider gun\" -g 1e30
  life run random:60x30 --board 60x30 --wrap -g 200
  life patterns";

#[derive(Parser)]
#[command(name = "life", bin_name = "life", version, about = ABOUT, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let Err(failure) = execute(&words) else { return ExitCode::SUCCESS };
    name_hint(&words).into_iter().fold(failure, Failure::hint).report()
}

fn execute(words: &[OsString]) -> Outcome {
    match Cli::try_parse_from(words) {
        Ok(Cli { command: Some(command) }) => command.execute(Cli::command),
        Ok(Cli { command: None }) => Ok(Cli::command().print_help()?),
        Err(help) if !help.use_stderr() => Ok(help.print()?),
        Err(error) => {
            // Clap quotes the arguments as they are, so it is asked again with harmless ones.
            let harmless = words.iter().map(|word| printable(&word.to_string_lossy()));
            Err(Cli::try_parse_from(harmless).map_or_else(Failure::from, |_| Failure::usage(error.kind())))
        }
    }
}

/// A hint, if a built-in pattern's name lacks its quotes or stands where the command should.
fn name_hint(words: &[OsString]) -> Option<String> {
    let words: Vec<_> = words.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    let runs = (2..=5).rev().flat_map(|length| words.windows(length));
    let names = runs.filter(|run| run.iter().all(|word| word.starts_with(char::is_alphanumeric)));
    match names.map(|run| run.join(" ")).find(|name| Builtin::named(name).is_some()) {
        Some(name) => Some(format!("a name with spaces needs quotes: \"{name}\"")),
        None => Builtin::named(words.first()?)
            .map(|_| format!("a command comes first: life run \"{}\"", words[0])),
    }
}
