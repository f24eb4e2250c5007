//! `life fate`

use crate::args::{MachineArgs, ReadArgs};
use crate::memory::advice;
use crate::report::{Failure, Outcome, fate, json_line, note};
use crate::runner::explain;
use crate::terminal::{Screen, interrupt, progress::Progress};
use herschel::{Budget, Cutoff, Document, Entry, Fate, FateKind, Generation};
use std::ffi::{OsStr, OsString};
use std::io::{self, BufWriter, Write};
use std::iter::once;
use std::time::Duration;

#[derive(clap::Args)]
pub struct FateArgs {
    /// Files, built-in names, apgcodes, recipes or text, as for `life run`
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// Answer for each pattern of a file or zip that holds several, and not only for the first
    #[arg(long)]
    all: bool,
    /// Look no more than so many generations ahead
    #[arg(short, long, value_name = "N", allow_hyphen_values = true)]
    generations: Option<Generation>,
    /// Give up on a pattern after so many seconds, or a time such as 90s, 5m or 2h [default: 8, or none with -g]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    timeout: Option<Duration>,
    /// Test this period and its divisors first, which is quicker for a giant whose period is known
    #[arg(long, value_name = "N", value_parser = period, allow_hyphen_values = true)]
    period: Option<Generation>,
    /// Print the facts as JSON, a line for each pattern; null if one does not apply, or time or memory ran out
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read_args: ReadArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl FateArgs {
    /// A pattern that cannot be read is reported in its turn, and the others still get their answers.
    pub fn execute(self) -> Outcome {
        let (mut answers, mut failures) = (0, 0);
        for pattern in &self.patterns {
            for entry in self.entries(pattern) {
                let number = entry.iter().flatten().find(|entry| !entry.is_alone()).map(Entry::number);
                let input =
                    pattern.display().to_string() + &number.map(|it| format!("#{it}")).unwrap_or_default();
                match entry.and_then(|entry| self.find_fate(pattern, entry.as_ref())) {
                    Ok((document, fate)) => {
                        self.print(&input, &document, &fate, answers > 0)?;
                        answers += 1;
                    }
                    Err(failure) if self.patterns.len() == 1 && number.is_none() => return Err(failure),
                    Err(failure) => {
                        failures += 1;
                        failure.report();
                    }
                }
                if interrupt::requested() {
                    return Err(Failure::interrupted(format!("while looking at {input}")));
                }
            }
        }
        match failures {
            0 => Ok(()),
            _ => Err(Failure::new(format!("{failures} of {} patterns got no answer", answers + failures))),
        }
    }

    /// What to answer for: with --all each pattern of a file, and otherwise the argument as it is.
    fn entries(&self, pattern: &OsStr) -> Box<dyn Iterator<Item = Outcome<Option<Entry>>>> {
        match self.all.then(|| self.read_args.entries(pattern, self.machine.limit())) {
            Some(Ok(Some(entries))) => Box::new(entries.map(|entry| Ok(Some(entry)))),
            Some(Err(failure)) => Box::new(once(Err(failure))),
            _ => Box::new(once(Ok(None))),
        }
    }

    fn print(&self, input: &str, document: &Document, fate: &Fate, has_gap: bool) -> Outcome {
        let (screen, mut out) = (Screen::of_stdout(), BufWriter::new(io::stdout().lock()));
        if self.json {
            writeln!(out, "{}", json_line(&fate::json(input, document, fate)))?;
        } else {
            let gap = if has_gap { "\n" } else { "" };
            write!(out, "{gap}{}", fate::text(&self.read_args.title(input), document, fate, screen))?;
            match fate.cutoff {
                Some(Cutoff::Time) => writeln!(out, "{}", screen.dim("--timeout gives it longer."))?,
                Some(Cutoff::Memory) => writeln!(out, "{}", screen.dim(advice(self.machine.limit())))?,
                _ => {}
            }
        }
        out.flush()?;
        if lacks_census(document, fate) {
            note(format!("{input} has no census: it met a limit of time, memory or size"));
        }
        Ok(())
    }

    fn find_fate(&self, pattern: &OsStr, entry: Option<&Entry>) -> Outcome<(Document, Fate)> {
        let document = self.read_args.resolve_entry(pattern, entry, self.machine.limit())?.0.document;
        let mut budget = match (&self.generations, self.timeout) {
            (Some(generations), timeout) => Budget::default().generations(generations).timeout(timeout),
            (None, Some(timeout)) => Budget::default().timeout(timeout),
            (None, None) => Budget::default(),
        };
        budget.period = self.period.clone();
        interrupt::catch();
        let mut progress = Progress::start();
        let fate = Fate::of_with(&document, &budget, &self.machine.options(), |generation| {
            progress.update(|| (None, format!("undecided so far, at generation {generation}")));
            interrupt::check()
        });
        Ok((document, fate.map_err(|error| explain(error, &self.machine))?))
    }
}

/// Whether this kind of fate should have a census but has none. A bounded grid may rightly lack one, and none is
/// taken of triangles or blocks.
fn lacks_census(document: &Document, fate: &Fate) -> bool {
    use FateKind::{Oscillator, Settles, Spaceship, StillLife};
    let is_due =
        document.topology.is_plane() && matches!(fate.fate, StillLife | Oscillator | Spaceship | Settles);
    is_due && fate.census.is_none() && document.rule.parity_of(&(1, 0).into()) == [0, 0]
}

fn period(text: &str) -> Result<Generation, &'static str> {
    text.parse().ok().filter(|period: &Generation| !period.is_zero()).ok_or("expected a whole number above 0")
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let in_seconds =
        |(unit, seconds): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds);
    let seconds = units.into_iter().find_map(in_seconds).filter(|&seconds| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a time above 0, such as 30, 0.5, 90s, 5m or 2h")
}
