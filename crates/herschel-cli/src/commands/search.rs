//! `life search`

use super::fate::duration;
use crate::args::{Destination, Input, MachineArgs, sides};
use crate::memory::advice;
use crate::report::{self, Failure, Outcome, finds, json_line};
use crate::terminal::{Screen, interrupt, progress::Progress};
use herschel::{Document, Rulestring};
use herschel_search::{Drawing, Find, Goal, Question, Search, SearchError, Speed, Symmetry, Wanted};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How often Ctrl-C, the timeout and the progress bar are attended to.
const PATIENCE: Duration = Duration::from_millis(50);
/// No drawing that can be searched is longer.
const LONGEST_DRAWING: u64 = 1 << 24;

#[derive(clap::Subcommand)]
pub enum SearchCommand {
    /// A still life in a box
    #[command(group = one_of_these(["sides", "known"]))]
    StillLife {
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        args: SearchArgs,
    },
    /// An oscillator with all its phases in a box
    #[command(group = one_of_these(["sides", "known"]))]
    Oscillator {
        /// Its least period
        #[arg(long, value_name = "P")]
        period: u32,
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        args: SearchArgs,
    },
    /// A spaceship of a given width and any length, or in a box
    #[command(group = one_of_these(["width", "sides", "known"]))]
    Spaceship {
        /// Such as c/3, 2c/4, "c/4 diagonal" or "(2,1)c/6". The denominator is the least period
        #[arg(long, value_name = "S")]
        speed: Speed,
        /// The columns that hold all the phases of an orthogonal ship, which may have any length
        #[arg(long, value_name = "W")]
        width: Option<u32>,
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        args: SearchArgs,
    },
    /// Cells that become a pattern, or the proof that it is a Garden of Eden
    Parent {
        /// How many generations later they become it
        #[arg(short, long, value_name = "N", default_value_t = 1)]
        generations: u32,
        /// How far beyond the pattern's box to look [default: as far as needed, up to 4 cells for each generation]
        #[arg(long, value_name = "N")]
        margin: Option<u32>,
        /// Let them leave other cells too, outside the pattern's box
        #[arg(long)]
        junk: bool,
        #[command(flatten)]
        args: SearchArgs,
        #[command(flatten)]
        input: Input,
    },
}

fn one_of_these<const N: usize>(options: [&'static str; N]) -> clap::ArgGroup {
    clap::ArgGroup::new("room").args(options).required(true)
}

/// Where and under which rule to look for what repeats.
#[derive(clap::Args)]
pub struct Room {
    /// The box that holds every phase. An orthogonal ship flies along H
    #[arg(long = "box", value_name = "WxH", value_parser = sides, allow_hyphen_values = true)]
    sides: Option<(u64, u64)>,
    /// Finish this drawing of generation 0, in rows of O (alive), . (dead) and ? (free). `-` is standard input
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// A Life-like or isotropic rule with two states and no B0
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: String,
}

#[derive(clap::Args)]
#[command(mut_arg("engine", |engine| engine.hide(true)))]
pub struct SearchArgs {
    /// C1, C2, C4, D2_+ (left and right), D2_x, D4_+, D4_x or D8, about the middle; for ships also glide or gutter
    #[arg(long, value_name = "S", default_value = "C1")]
    symmetry: Symmetry,
    /// The most cells in the sparsest phase
    #[arg(long, value_name = "N")]
    max_population: Option<u32>,
    /// Go on until the least population is proved, and give one find that has it
    #[arg(long, conflicts_with_all = ["count", "all"])]
    smallest: bool,
    /// How many finds to seek. Two that differ only by place, phase or orientation are one
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Seek every one
    #[arg(long, conflicts_with = "count")]
    all: bool,
    /// Give up after so many seconds, or a time such as 90s, 5m or 2h [default: never]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    timeout: Option<Duration>,
    /// Keep the search in this file as it goes. The same command goes on from it
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Save the finds in this file: .rle, or for a single find also .mc, .cells or .lif. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON for each find, and one for the outcome
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

impl SearchCommand {
    pub fn execute(self) -> Outcome {
        match self {
            Self::StillLife { room, args } => {
                room.search(args, |within| Goal::Oscillator { period: 1, within })
            }
            Self::Oscillator { period, room, args } => {
                room.search(args, |within| Goal::Oscillator { period, within })
            }
            Self::Spaceship { speed, width, room, args } => room.search(args, |within| match width {
                Some(width) => Goal::LongSpaceship { speed, width },
                None => Goal::Spaceship { speed, within },
            }),
            Self::Parent { generations, margin, junk, args, input } => {
                let output = args.open_output(None)?;
                let sink = output.as_ref().map(|destination| &destination.sink);
                let Document { pattern, rule, topology, .. } =
                    input.open(args.machine.limit(), sink)?.document;
                let mut question =
                    Question::new(Goal::Parent { pattern, topology, generations, margin, junk });
                question.rule = rule;
                args.search(question, output)
            }
        }
    }
}

impl Room {
    fn search(self, args: SearchArgs, goal: impl FnOnce(Drawing) -> Goal) -> Outcome {
        let Rulestring { rule, topology } = self.rule.parse().map_err(Failure::new)?;
        if topology.is_some_and(|grid| !grid.is_plane()) {
            return Err(Failure::new("this search is on the plane, so --rule cannot end in a grid"));
        }
        let output = args.open_output(self.known.as_deref())?;
        let [width, height] =
            <[u64; 2]>::from(self.sides.unwrap_or_default()).map(|side| side.try_into().unwrap_or(u32::MAX));
        let within = self.known.as_deref().map_or(Ok(Drawing::free(width, height)), read_drawing)?;
        let mut question = Question::new(goal(within));
        question.rule = rule;
        args.search(question, output)
    }
}

fn read_drawing(path: &Path) -> Outcome<Drawing> {
    let read = || -> Result<Drawing, Box<dyn std::error::Error>> {
        let input: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let text = io::read_to_string(input.take(LONGEST_DRAWING))?;
        if text.len() as u64 == LONGEST_DRAWING { Err("it is too large".into()) } else { Ok(text.parse()?) }
    };
    read().map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))
}

impl SearchArgs {
    fn wanted(&self) -> Wanted {
        match (self.smallest, self.all) {
            (true, _) => Wanted::Smallest,
            (_, true) => Wanted::All,
            _ => Wanted::Count(self.count),
        }
    }

    fn wants_several(&self) -> bool {
        self.all || self.count > 1
    }

    fn open_output(&self, known: Option<&Path>) -> Outcome<Option<Destination>> {
        let Some(path) = &self.output else { return Ok(None) };
        let destination = Destination::new(path.clone(), None, self.json.then_some("--json"))?;
        let sink = &destination.sink;
        let is_same = |other: &Path| other == path || same_file::is_same_file(other, path).unwrap_or(false);
        if !sink.is_stdout() && known.into_iter().chain(self.state.as_deref()).any(is_same) {
            return Err(sink.refusal("the search itself uses it").hint("save to another file"));
        }
        let is_rle = sink.is_stdout() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rle"));
        if self.wants_several() && !is_rle {
            return Err(sink.refusal("only a file that ends in .rle can hold several finds"));
        }
        Ok(Some(destination))
    }

    fn search(&self, mut question: Question, output: Option<Destination>) -> Outcome {
        (question.symmetry, question.max_population) = (self.symmetry, self.max_population);
        question.wanted = self.wanted();
        let (began, options) = (Instant::now(), self.machine.options());
        let search = match &self.state {
            Some(path) => Search::with_state(&question, &options, path),
            None => Search::new(&question, &options),
        };
        let mut search = search.map_err(|error| self.explain(error))?;
        interrupt::catch();

        let screen = Screen::of_stdout();
        let is_drawn = screen.is_terminal() && !output.as_ref().is_some_and(|to| to.sink.is_stdout());
        let file = output.filter(|to| !to.sink.is_stdout());
        let (mut last, mut all) = (None, String::new());
        let ended = self.watch(&mut search, began, |find| {
            let text = match (self.json, is_drawn, &file) {
                (true, ..) => json_line(&finds::json(&find)) + "\n",
                (_, true, _) => finds::picture(&find, screen),
                (.., None) => finds::rle(&find),
                (.., Some(_)) => String::new(),
            };
            all.extend(file.as_ref().map(|_| finds::rle(&find)));
            last = Some(find.document);
            Ok(io::stdout().write_all(text.as_bytes())?)
        });
        let saved = match file.zip(last) {
            Some((Destination { sink, .. }, _)) if self.wants_several() => sink
                .write(|output| output.write_all(all.as_bytes()).map_err(|error| sink.write_failure(error))),
            Some((file, document)) => file.write_result(&document),
            None => Ok(()),
        };
        let told = ended.and_then(|outcome| self.conclude(&question, &search, &outcome, is_drawn));
        report::both(told, saved)
    }

    /// Runs the search to its end, or until it is cut short, and passes on each find.
    fn watch(
        &self,
        search: &mut Search,
        began: Instant,
        mut show: impl FnMut(Find) -> Outcome,
    ) -> Outcome<herschel_search::Outcome> {
        let (mut progress, nodes_before) = (Progress::start(), search.progress().nodes);
        loop {
            let reason = match self.timeout {
                _ if interrupt::requested() => Some("it was interrupted"),
                Some(timeout) if began.elapsed() >= timeout => Some("its time ran out"),
                _ => None,
            };
            let ran = match reason {
                Some(reason) => search.give_up(reason),
                None => search.run(PATIENCE),
            };
            // A flood of finds must not hold off Ctrl-C.
            let due = Instant::now() + PATIENCE;
            while (ran.is_err() || Instant::now() < due)
                && let Some(find) = search.next_find()
            {
                progress.clear();
                show(find).inspect_err(|_| drop(search.give_up("nothing reads its finds")))?;
            }
            ran.map_err(|error| self.explain(error))?;
            if let Some(outcome) = search.outcome() {
                return Ok(outcome);
            }
            progress.update_with_picture(|| {
                let (now, smallest) = (search.progress(), search.latest().filter(|_| self.smallest));
                let rate = now.nodes.saturating_sub(nodes_before) as f64 / began.elapsed().as_secs_f64();
                let words = finds::status(&now, rate, smallest.as_ref());
                (now.done, words, smallest.map_or(now.partial, |find| find.document.pattern))
            });
        }
    }

    fn conclude(
        &self,
        question: &Question,
        search: &Search,
        outcome: &herschel_search::Outcome,
        is_drawn: bool,
    ) -> Outcome {
        let (progress, screen) = (search.progress(), Screen::of_stdout());
        let is_undecided = matches!(outcome, herschel_search::Outcome::Undecided(_));
        let advice = match &self.state {
            Some(_) => "the same command goes on from here",
            None => "with --state FILE a search can go on from where it stopped",
        };
        if self.json {
            writeln!(io::stdout(), "{}", finds::last_line(question, outcome, &progress))?;
        } else if let Some(verdict) =
            finds::verdict(question, outcome, &progress).filter(|_| !interrupt::requested())
        {
            let verdict = if is_undecided { format!("{verdict}; {advice}") } else { verdict };
            match is_drawn {
                true => writeln!(io::stdout(), "{}", screen.wrap(&finds::sentence(&verdict), 0))?,
                false => report::note(verdict),
            }
        }
        if is_undecided && interrupt::requested() {
            return Err(Failure::interrupted(format!("with {} found", progress.found)).hint(advice));
        }
        Ok(())
    }

    fn explain(&self, error: SearchError) -> Failure {
        match error {
            SearchError::Memory(_) => Failure::new(error).hint(advice(self.machine.limit())),
            SearchError::State { verb: "go on from", .. } => {
                Failure::new(error).hint("give another file to --state to start anew")
            }
            _ => Failure::new(error),
        }
    }
}
