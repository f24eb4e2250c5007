//! `life soup`

use crate::args::MachineArgs;
use crate::memory::{Bytes, advice};
use crate::report::{self, Failure, Outcome, haul, json_line};
use crate::terminal::{Screen, interrupt, progress::Progress};
use herschel::os::FileLock;
use herschel::text::{grouped, printable};
use herschel::{
    Diagnostic, Haul, HaulError, Population, ReadOptions, RootError, Rule, Rulestring, SeedRange, Symmetry,
    pattern_texts,
};
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The memory needed for each byte of a haul's file: its text, its parsed rows, and the copies made to merge and save.
const BYTES_PER_BYTE_READ: u64 = 16;

#[derive(clap::Args)]
#[command(mut_arg("engine", |engine| engine.help("Soups are small, so they run on tiles whatever this says")))]
pub struct SoupArgs {
    /// Soup number i has the seed ROOT followed by i [default: a random root]
    #[arg(long, value_name = "ROOT", value_parser = root)]
    seed: Option<String>,
    /// How many soups to run [default: until Ctrl-C]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    soups: Option<u64>,
    /// The number of the first soup [default: 0, or 1 with --stdin]
    #[arg(long, value_name = "I", value_parser = number, allow_hyphen_values = true)]
    first: Option<u64>,
    /// One of Catagolue's symmetries or shapes, such as C2_4, D8_1, 1x256 or D2_+1_gO1s0 [default: C1]
    #[arg(long, value_name = "S")]
    symmetry: Option<String>,
    /// Take the soups from standard input: patterns as RLE or apgcodes, one after another, numbered from 1
    #[arg(long, conflicts_with = "symmetry")]
    stdin: bool,
    /// A life-like or Generations rule with the square's symmetry [default: B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// Keep the haul in this file as it grows. If the file exists, go on from it. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add up these hauls, or show one, instead of searching
    #[arg(long, value_name = "HAUL", num_args = 1.., conflicts_with_all = ["seed", "soups", "first", "symmetry", "stdin", "rule"])]
    merge: Vec<PathBuf>,
    /// Print the haul as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

impl SoupArgs {
    pub fn execute(mut self) -> Outcome {
        self.json |= self.output.take_if(|path| path.as_os_str() == "-").is_some();
        let _lock = self.output.as_deref().map(lock).transpose()?;
        let saved =
            self.output.as_deref().filter(|path| path.is_file()).map(|path| self.open(path)).transpose()?;
        if !self.merge.is_empty() {
            let haul = self.merged(saved)?;
            self.save(&haul)?;
            return self.print(&haul);
        }
        let mut haul = self.haul_to_add_to(saved)?;
        let first = self.first.unwrap_or((haul.symmetry() == Symmetry::STDIN).into());
        let range =
            SeedRange { seed: self.root(&haul)?, first, soups: self.soups.unwrap_or(u64::MAX - first) };
        // An output that cannot be written should fail now, and not after the work.
        self.save(&haul)?;
        let mut refused = 0;
        let mut ended = self.search(&mut haul, &range, &mut refused).and_then(|()| self.save(&haul));
        if ended.is_ok() && interrupt::requested() {
            ended = Err(Failure::interrupted(format!("after {} soups", grouped(haul.soups()))));
        } else if ended.is_ok() && refused > 0 {
            ended =
                Err(Failure::new(format!("the census lacks {refused} of the patterns, which were refused")));
        }
        // A haul that could not be saved is at least shown.
        let is_shown = ended.is_ok() || interrupt::requested() || haul.soups() > 0;
        report::both(ended, if is_shown { self.print(&haul) } else { Ok(()) })
    }

    fn merged(&self, saved: Option<Haul>) -> Outcome<Haul> {
        let add = |sum: &mut Haul, path: &Path, haul: &Haul| {
            sum.merge(haul).map_err(|error| Failure::new(format!("cannot add {}: {error}", path.display())))
        };
        let mut sum = self.open(&self.merge[0])?;
        for path in &self.merge[1..] {
            add(&mut sum, path, &self.open(path)?)?;
        }
        // The output's own soups must not be lost, unless the sum has them all already.
        if let (Some(saved), Some(path)) = (saved, &self.output) {
            let is_alike = (saved.rule(), saved.symmetry()) == (sum.rule(), sum.symmetry());
            if !is_alike || saved.ranges().iter().any(|range| !sum.missing(range).is_empty()) {
                add(&mut sum, path, &saved)?;
            }
        }
        Ok(sum)
    }

    fn haul_to_add_to(&self, saved: Option<Haul>) -> Outcome<Haul> {
        let given = self.rule.as_deref().map(str::parse::<Rulestring>).transpose().map_err(Failure::new)?;
        if given.as_ref().and_then(|given| given.topology).is_some_and(|grid| !grid.is_plane()) {
            return Err(Failure::new("soups run on the plane, so --rule cannot end in a grid"));
        }
        let symmetry =
            self.symmetry.as_deref().map(str::parse::<Symmetry>).transpose().map_err(Failure::new)?;
        let rule = given.as_ref().map(|given| &given.rule).or(saved.as_ref().map(Haul::rule)).cloned();
        let symmetry = symmetry
            .or(self.stdin.then_some(Symmetry::STDIN))
            .or(saved.as_ref().map(Haul::symmetry))
            .unwrap_or_default();
        let wanted = Haul::new(&rule.unwrap_or(Rule::LIFE), symmetry).map_err(Failure::new)?;
        let Some(mut haul) = saved else { return Ok(wanted) };
        haul.merge(&wanted).map_err(|error| self.mismatch(error))?;
        Ok(haul)
    }

    fn root(&self, haul: &Haul) -> Outcome<String> {
        let root = haul.choose_root(self.seed.as_deref()).map_err(|error| match error {
            RootError::Several => self.mismatch("it has several seeds, so --seed must pick one"),
            RootError::Supplied(_) => self.mismatch(error).hint("--seed gives it"),
            error => self.mismatch(error),
        })?;
        if self.seed.is_none() && haul.soups() == 0 {
            if haul.symmetry() != Symmetry::STDIN {
                report::note(format!("to get these soups again, use --seed {root}"));
            }
        } else if root.ends_with(|c: char| c.is_ascii_digit()) {
            report::warn(format!(
                "the seed {root} ends in a digit, so other seeds share its soups; {root}_ is safer"
            ));
        }
        Ok(root)
    }

    fn mismatch(&self, cause: impl Display) -> Failure {
        let path = self.output.clone().unwrap_or_default();
        let failure = Failure::new(format!("cannot go on from {}: {cause}", path.display()));
        failure.hint("give another file to -o to start a new haul")
    }

    fn search(&self, haul: &mut Haul, range: &SeedRange, refused: &mut u64) -> Outcome {
        let is_supplied = haul.symmetry() == Symmetry::STDIN;
        if is_supplied && io::stdin().is_terminal() {
            report::note("type or paste patterns, then press Ctrl-D on a line of its own".to_owned());
        }
        interrupt::catch();
        let (began, progress, mut saved) = (Instant::now(), RefCell::new(Progress::start()), Ok(()));
        let (mut soups_seen, mut announced) = (haul.soups(), HashSet::new());
        // What an earlier search found is not news.
        haul::new_finds(haul, &mut announced);
        let is_watched = self.soups.is_none() && !is_supplied || io::stderr().is_terminal();
        let wanted: u64 = haul.missing(range).iter().map(|gap| gap.soups).sum();
        let watch = |haul: &Haul, soups| {
            let mut progress = progress.borrow_mut();
            if std::mem::replace(&mut soups_seen, haul.soups()) != haul.soups() {
                saved = self.save(haul);
                for find in haul::new_finds(haul, &mut announced).into_iter().filter(|_| is_watched) {
                    progress.clear();
                    report::note(find);
                }
            }
            let share = self.soups.map(|_| soups as f64 / wanted as f64);
            progress.update(|| (share, haul::status(haul, soups, began.elapsed())));
            if saved.is_ok() { interrupt::check() } else { ControlFlow::Break(()) }
        };
        let refuse = |why: Diagnostic| {
            progress.borrow_mut().clear();
            Failure::from(why).report();
            *refused += 1;
        };
        let (options, mut read) = (self.machine.options(), ReadOptions::default());
        // Unless a rule was chosen, a pattern that names another is refused.
        read.rule = (self.rule.is_some() || *haul.rule() != Rule::LIFE).then(|| haul.rule().clone());
        let searched = match is_supplied {
            true => haul.search_texts(range, pattern_texts(io::stdin()), &read, &options, refuse, watch),
            false => haul.search_with(range, &options, watch),
        };
        let failure = |error| match error {
            HaulError::DifferentPattern(_) => self.mismatch(error).hint("new patterns need a new --seed"),
            error => Failure::new(error),
        };
        searched.map_err(failure).and(saved)
    }

    fn open(&self, path: &Path) -> Outcome<Haul> {
        let failure = |cause: &dyn Display| Failure::new(format!("cannot read {}: {cause}", path.display()));
        let (limit, size) = (self.machine.limit(), path.metadata().map_or(0, |facts| facts.len()));
        if size > limit.left_for_work() as u64 / BYTES_PER_BYTE_READ {
            return Err(
                failure(&format!("a haul of {} would not fit in memory", Bytes(size))).hint(advice(limit))
            );
        }
        Haul::open(path).map_err(|error| failure(&error))
    }

    fn save(&self, haul: &Haul) -> Outcome {
        let Some(path) = &self.output else { return Ok(()) };
        interrupt::catch();
        haul.save(path).map_err(|error| Failure::new(format!("cannot write {}: {error}", path.display())))
    }

    fn print(&self, haul: &Haul) -> Outcome {
        let text = match self.json {
            true => json_line(&haul.to_json().parse().expect("a haul is JSON")) + "\n",
            false => haul::text(haul, Screen::of_stdout()),
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

fn lock(path: &Path) -> Outcome<Option<FileLock>> {
    FileLock::acquire(path).map_err(|error| match error.kind() {
        io::ErrorKind::WouldBlock => Failure::new(format!("another search is writing {}", path.display()))
            .hint("give each search its own file and its own --seed, and add them up with --merge"),
        _ => Failure::new(format!("cannot write {}: {error}", path.display())),
    })
}

fn number(text: &str) -> Result<u64, String> {
    let number: Population = text.parse().map_err(|error: herschel::NumberError| error.to_string())?;
    u64::try_from(&number).map_err(|_| "it must be below 2^64".into())
}

fn root(text: &str) -> Result<String, &'static str> {
    (printable(text) == text).then(|| text.into()).ok_or("a seed cannot hold control characters")
}
