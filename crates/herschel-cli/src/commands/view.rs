//! `life view`

use crate::args::{Machine, Setting};
use crate::editor::Setup;
use crate::report::{Failure, Outcome};
use crate::terminal::{Screen, viewer};
use herschel::{Format, Generation, ReadOptions, Theme};
use std::ffi::{OsStr, OsString};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// What `life run` takes, or a .rle or .mc file to start [default: Gosper's gun, running]
    pattern: Option<OsString>,
    /// Advance this many generations first
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Generation>,
    /// dark, light, age or go
    #[arg(long)]
    theme: Option<Theme>,
    /// How a terminal draws small cells
    #[arg(long, value_enum, default_value = "auto")]
    graphics: viewer::Graphics,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    machine: Machine,
}

impl Args {
    pub fn execute(self) -> Outcome {
        if !Screen::of_stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
            let failure = Failure::new("`life view` needs a terminal");
            return Err(failure.hint("`life run` prints generations into a pipe or a file"));
        }
        viewer::run(self.setup()?, self.graphics)
    }

    fn setup(&self) -> Outcome<Setup> {
        let (limit, path) = (self.machine.limit(), self.pattern.as_deref().map(Path::new));
        let first = self.setting.options(limit)?;
        let is_new = |path: &Path| {
            matches!(Format::of_path(path), Some(Format::Rle | Format::Macrocell))
                && path.symlink_metadata().is_err()
        };
        let has_board = first.topology.is_some_and(|grid| !grid.is_plane());
        let source = match path {
            Some(path) if !is_new(path) => path.as_os_str(),
            None if !has_board => OsStr::new("Gosper glider gun"),
            _ => OsStr::new("empty"),
        };
        let mut reading = self.setting.resolve(source, limit)?.reading;
        if source == "empty" {
            (reading.document.name, reading.document.comments) = Default::default();
        }
        let mut later = ReadOptions::default();
        (later.rule_dirs, later.memory) = (first.rule_dirs, first.memory / 8);
        Ok(Setup {
            reading,
            path: path.filter(|path| path.is_file() || is_new(path)).map(Path::to_owned),
            theme: self.theme.unwrap_or_default(),
            options: self.machine.options(),
            later,
            skip: self.from.clone().unwrap_or_default(),
            is_running: path.is_none() && !has_board,
        })
    }
}
