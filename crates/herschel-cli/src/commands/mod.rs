//! A file for each command: its arguments, and what it does with them.

mod convert;
mod fate;
mod info;
mod manual;
mod patterns;
mod plot;
mod render;
mod run;
mod search;
mod soup;
mod view;

use crate::report::Outcome;

#[derive(clap::Subcommand)]
pub enum CliCommand {
    /// Advance a pattern; show, print or save the result
    Run(run::RunArgs),
    /// Say what a pattern is and what becomes of it
    Fate(fate::FateArgs),
    /// Run random soups and count the objects they leave
    Soup(soup::SoupArgs),
    /// Find a still life, an oscillator, a spaceship or a parent, or prove that there is none
    #[command(subcommand)]
    Search(search::SearchCommand),
    /// Watch a pattern and draw in it, in the terminal or the browser
    View(view::ViewArgs),
    /// Draw a pattern as a PNG, an SVG, an animated GIF or a video, or put it in a page
    Render(render::RenderArgs),
    /// Graph a pattern's population over time, or write it as CSV
    Plot(plot::PlotArgs),
    /// Give a pattern's facts and its rule in words, without running it
    Info(info::InfoArgs),
    /// Write a pattern in another format
    Convert(convert::ConvertArgs),
    /// List and search the built-in patterns
    Patterns(patterns::PatternsArgs),
    /// Print a script that lets a shell complete commands and options
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

impl CliCommand {
    /// `life` describes the whole command line.
    pub fn execute(self, life: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Run(args) => args.execute(),
            Self::Fate(args) => args.execute(),
            Self::Soup(args) => args.execute(),
            Self::Search(command) => command.execute(),
            Self::View(args) => args.execute(),
            Self::Render(args) => args.execute(),
            Self::Plot(args) => args.execute(),
            Self::Info(args) => args.execute(),
            Self::Convert(args) => args.execute(),
            Self::Patterns(args) => args.execute(),
            Self::Completions { shell } => manual::completions(shell, life()),
            Self::Man => manual::man(life()),
        }
    }
}
