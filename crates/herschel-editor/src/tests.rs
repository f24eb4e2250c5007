//! The editor alone, driven by keys and a pointer, with its jobs run inline.

#![allow(clippy::disallowed_methods, reason = "the tests are the caller")]

mod calls;
mod commands;
mod jobs;
mod lattices;
mod moves;
mod parents;
mod previews;
mod scenes;
mod scripts;
mod starting;
mod undo;
mod why;
mod work;

use super::keys::{Action, action, bindings};
use super::*;
use herschel::{Builtin, Pattern, Point, Rect, Simulation};
use std::cell::Cell;
use std::time::Duration;

const TEXT: Surface =
    Surface { width: 160, height: 88, is_smooth: false, drawing_zoom: 2.0, closest_zoom: 5.0, density: 1.0 };

struct User {
    editor: Editor,
    executor: Executor,
    job_clock: JobClock,
    /// The editor's time, which passes only when a test says so.
    now: Duration,
}

/// Each look at it takes a millisecond.
#[derive(Default)]
struct JobClock(Cell<Duration>);

impl JobContext for JobClock {
    fn now(&self) -> Duration {
        self.0.replace(self.0.get() + Duration::from_millis(1))
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

impl User {
    fn of(source: &str) -> User {
        User::with(source, TEXT, Options::default().threads(1))
    }

    fn with(source: &str, surface: Surface, options: Options) -> User {
        let read_options = ReadOptions::default();
        let reading = read_options.resolve(source).unwrap();
        let (path, theme, skip) = (None, Theme::Dark, 0u32.into());
        let setup = Setup { reading, path, theme, options, read_options, skip, is_running: false, seed: 1 };
        let editor = Editor::new(setup, surface);
        User { editor, executor: Executor::default(), job_clock: JobClock::default(), now: Duration::ZERO }
    }

    fn run(&mut self, job: Job) -> Result<(), Refusal> {
        self.editor.finish(self.executor.run(job, &self.job_clock).unwrap())
    }

    /// The one job that the editor has started.
    #[track_caller]
    fn job(&mut self) -> Job {
        let Ok([job]) = <[Job; 1]>::try_from(self.editor.take_jobs()) else { panic!("there is not one job") };
        job
    }

    fn run_all_jobs(&mut self) -> Result<(), Refusal> {
        loop {
            let jobs = self.editor.take_jobs();
            if jobs.is_empty() {
                return Ok(());
            }
            jobs.into_iter().try_for_each(|job| self.run(job))?;
        }
    }

    fn tries(&mut self, command: Command) -> Result<(), Refusal> {
        self.editor.expect_input(self.now);
        self.run_all_jobs()?;
        self.editor.apply(command).and_then(|()| self.run_all_jobs())
    }

    #[track_caller]
    fn does(&mut self, command: Command) -> &mut User {
        self.tries(command).unwrap();
        self
    }

    /// Lets a running pattern take its next step.
    fn watches_a_step(&mut self) -> &mut User {
        self.now = self.now.max(self.editor.deadline().unwrap());
        self.editor.tick(self.now);
        self.run_all_jobs().unwrap();
        self
    }

    /// The keys' names stand between commas.
    #[track_caller]
    fn types(&mut self, keys: &str) -> &mut User {
        for key in keys.split(',') {
            self.does(match action(key) {
                Some(Action::Do(command)) => command,
                Some(Action::Show(keys::DialogKind::New)) => Command::New,
                _ => panic!("{key} is no command"),
            });
        }
        self
    }

    #[track_caller]
    fn is_refused(&mut self, command: Command, words: &str) {
        let before = self.editor.document().clone();
        let why = self.tries(command).unwrap_err();
        assert!(why.contains(words), "{why}");
        assert_eq!(*self.editor.document(), before);
    }

    fn goes_to(&mut self, generation: &str) -> &mut User {
        self.does(Command::GoTo(generation.into()))
    }

    fn points_at(&mut self, (x, y): (i32, i32)) -> &mut User {
        let [left, top, right, bottom] = self.editor.camera.outline(&Rect::new(x, y, 1, 1)).unwrap();
        self.does(Command::Hover((left + right) / 2.0, (top + bottom) / 2.0))
    }

    fn drags(&mut self, from: (i32, i32), to: (i32, i32)) -> &mut User {
        self.points_at(from).does(Command::Press(Button::Main)).points_at(to).does(Command::Release)
    }

    fn saves(&mut self, name: &str) -> &mut User {
        let save = self.editor.begin_save().unwrap();
        self.editor.mark_saved(&save, name.as_ref());
        self
    }

    fn asks(&mut self) -> Answer {
        self.types("w").editor.status().answer.unwrap()
    }

    fn notice(&self) -> String {
        self.editor.status().notice.unwrap().text
    }

    fn pattern(&self) -> Pattern {
        self.editor.document().pattern.clone()
    }
}

/// A linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

fn cells(cells: &[(i32, i32)]) -> Pattern {
    cells.iter().copied().collect()
}

fn after(document: &Document, generations: u64) -> Document {
    let mut simulation = Simulation::new(document).unwrap();
    simulation.advance(generations).unwrap();
    simulation.document()
}
