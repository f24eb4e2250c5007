//! `life run`

use crate::args::{Destination, Input, MachineArgs, PATTERN_FORMATS, one_of, stride};
use crate::report::{self, Failure, Outcome, facts, states::StatePrinter};
use crate::runner::Runner;
use crate::terminal::Screen;
use herschel::{Document, Format, Generation};
use std::io::{self, Write};
use std::path::PathBuf;

const DEFAULT_GENERATIONS: u32 = 100;

#[derive(clap::Args)]
pub struct RunArgs {
    /// How far to run: 5206, 1_000_000, 1e12, 10^30 or 2^100 [default: 100, but required with -o]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true)]
    generations: Option<Generation>,
    /// Advance N generations first
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Generation>,
    /// Print the first state and every Kth after it
    #[arg(long, value_name = "K", allow_hyphen_values = true, value_parser = stride)]
    every: Option<Generation>,
    /// Print boards in these two characters, dead then live, as in '.#'; a pipe gets nothing else
    #[arg(long, value_name = "DL", allow_hyphen_values = true, value_parser = characters, conflicts_with = "json")]
    chars: Option<String>,
    /// Save the result, in the format that the extension names
    #[arg(short, long, value_name = "FILE", requires = "generations")]
    output: Option<PathBuf>,
    /// The format to save or print
    #[arg(long, value_name = "FORMAT", value_parser = one_of(PATTERN_FORMATS), ignore_case = true)]
    to: Option<Format>,
    /// Print the facts as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: MachineArgs,
}

impl RunArgs {
    pub fn execute(self) -> Outcome {
        let screen = Screen::of_stdout();
        let destination = self.destination(screen)?;
        let from = self.from.clone().unwrap_or_default();
        let generations = self.generations.clone().unwrap_or(DEFAULT_GENERATIONS.into());
        let sink = destination.as_ref().map(|destination| &destination.sink);
        let document = self.input.open(self.machine.limit(), sink)?.document;
        let printer = self.printer(&document, screen)?;
        let mut runner = Runner::start(document, &self.machine, &from + &generations)?;

        let ran = runner.advance(&from).and_then(|()| match &self.every {
            Some(every) => self.show_every(every, generations, &mut runner, printer),
            None if self.chars.is_some() => {
                let ran = runner.advance(&generations);
                ran.and_then(|()| self.show_every(&1u32.into(), Generation::default(), &mut runner, printer))
            }
            None => runner.advance(&generations),
        });
        // However the run ended, it reached a whole generation. The engines are freed before it is written.
        let last = runner.simulation.document();
        drop(runner);
        let saved = destination.as_ref().map_or(Ok(()), |destination| destination.write_result(&last));
        report::both(ran, saved.and_then(|()| self.report(&last, destination.as_ref(), screen)))
    }

    /// Where the last state goes as a file, if anywhere.
    fn destination(&self, screen: Screen) -> Outcome<Option<Destination>> {
        let printer = self.json.then_some("--json").or(self.every.as_ref().map(|_| "--every"));
        let printer = printer.or(self.chars.as_ref().map(|_| "--chars"));
        let wants_file = self.to.is_some() || !screen.is_terminal() && printer.is_none();
        let path = self.output.clone().or(wants_file.then(|| "-".into()));
        path.map(|path| Destination::new(path, self.to, printer)).transpose()
    }

    fn printer(&self, document: &Document, screen: Screen) -> Outcome<StatePrinter> {
        let characters = self.chars.as_ref().map(|text| text.chars().collect::<Vec<_>>());
        let states = usize::from(document.rule.states());
        match characters.as_ref().map(Vec::len) {
            Some(count) if count != states => {
                let message = format!("--chars has {count} characters, and the rule has {states} states");
                Err(Failure::usage(message).hint("give one for each state, the dead one first"))
            }
            _ => Ok(StatePrinter::new(screen, self.json, characters)),
        }
    }

    fn show_every(
        &self,
        every: &Generation,
        generations: Generation,
        runner: &mut Runner,
        mut printer: StatePrinter,
    ) -> Outcome {
        let end = runner.simulation.generation() + generations;
        let mut shown = printer.add(runner.simulation.document(), &mut runner.progress);
        while shown.is_ok() && runner.simulation.generation() + every <= end {
            let before = runner.simulation.generation().clone();
            shown = runner.advance(every);
            if *runner.simulation.generation() != before {
                shown = shown.and(printer.add(runner.simulation.document(), &mut runner.progress));
            }
        }
        runner.progress.clear();
        match shown.and(printer.finish()) {
            // A closed pipe on standard output must not cancel the output file.
            Err(failure) if !failure.is_closed_pipe() => Err(failure),
            _ if self.output.is_some() => {
                runner.advance(&end.since(runner.simulation.generation()).unwrap_or_default())
            }
            _ => Ok(()),
        }
    }

    fn report(&self, last: &Document, destination: Option<&Destination>, screen: Screen) -> Outcome {
        let mut out = io::stdout().lock();
        match destination {
            Some(destination) if destination.sink.is_stdout() => {}
            _ if self.chars.is_some() => {}
            _ if self.json && self.every.is_none() => writeln!(out, "{}", facts::json(last))?,
            Some(_) if !self.json => writeln!(out, "{}", screen.wrap(&facts::line(last), 0))?,
            _ if self.every.is_some() => {}
            _ => {
                let picture = facts::picture(last, screen).map(|picture| picture.to_string());
                writeln!(out, "{}{}", picture.unwrap_or_default(), screen.wrap(&facts::line(last), 0))?;
            }
        }
        Ok(())
    }
}

fn characters(text: &str) -> Result<String, &'static str> {
    let is_fit = |(at, character): (usize, char)| !character.is_control() && !text[..at].contains(character);
    let are_fit = text.chars().count() >= 2 && text.char_indices().all(is_fit);
    are_fit.then(|| text.into()).ok_or("expected two different characters, dead then live, as in '.#'")
}
