//! Reading the scene that a page's call opens.

use super::read::{ReadFailure, Source};
use crate::placement;
use crate::protocol::Open;
use crate::scene::Scene;
use crate::scene::link::{self, Link};
use crate::scene::stored::{self, Origin};
use herschel::{Document, Generation, ReadOptions};
use std::fmt::Display;
use std::sync::Arc;

#[derive(Clone)]
pub enum SceneSource {
    /// With the bytes that came after the call.
    Options(Box<Open>, Arc<[u8]>),
    Link(Arc<str>),
    Storage {
        bytes: Arc<[u8]>,
        advances: bool,
    },
}

impl SceneSource {
    /// Whether the user is asked before it replaces unsaved work.
    pub fn asks(&self) -> bool {
        match self {
            SceneSource::Options(open, _) => !open.force,
            SceneSource::Link(_) => true,
            SceneSource::Storage { .. } => false,
        }
    }

    pub(super) fn read(self, options: ReadOptions) -> Result<Scene, ReadFailure> {
        match self {
            SceneSource::Options(open, bytes) => open.read(bytes, options),
            SceneSource::Link(fragment) => match link::read(&fragment, options.memory)? {
                Link::Scene(scene) => Ok(*scene),
                Link::Options(open) => open.read(Arc::default(), options),
            },
            SceneSource::Storage { bytes, advances } => {
                let mut scene = stored::read(&bytes, Origin::Storage, options.memory)?;
                let last = scene.drawings.last().map(|drawing| &drawing.document.generation);
                if let Some(last) = last.filter(|last| !advances && **last != scene.generation) {
                    // The view was of another generation.
                    (scene.generation, scene.view) = (last.clone(), None);
                }
                Ok(scene)
            }
        }
    }
}

impl Open {
    #[expect(clippy::disallowed_methods, reason = "this is a job")]
    fn read(self, bytes: Arc<[u8]>, mut options: ReadOptions) -> Result<Scene, ReadFailure> {
        let rule = self.rule.map(|rule| options.rulestring(&rule, None)).transpose()?;
        let sides = parse("board", self.board, placement::sides)?;
        if self.wrap && sides.is_none() {
            return Err(String::from("wrap needs a board").into());
        }
        let board = sides.map(|sides| placement::board(sides, self.wrap)).transpose();
        let board = board.map_err(|error| format!("board: {error}"))?;
        placement::apply(&mut options, rule, board, parse("at", self.at, placement::point)?)?;
        (options.size, options.invert) = (parse("size", self.size, str::parse)?, self.invert);
        let generation =
            parse("generation", self.generation, |text| text.replace(',', "").parse::<Generation>())?;
        let theme = parse("theme", self.theme, str::parse)?;

        let reading = match (self.pattern, self.name) {
            (Some(text), _) => Source::Typed(text).read(&options)?,
            _ if bytes.is_empty() => options.place("", Document::default(), None)?,
            (_, Some(name)) => Source::Uploaded { name, bytes, is_theme_dark: false }.read(&options)?,
            _ => options.read("", &bytes[..])?,
        };
        let mut scene =
            Scene { theme, follows: self.follows, follows_script: self.follows_script, ..reading.into() };
        if let Some(generation) = generation {
            if generation < scene.generation {
                return Err(format!("this pattern starts at generation {}", scene.generation).into());
            }
            scene.generation = generation;
        }
        Ok(scene)
    }
}

/// An option's value, if it was given.
fn parse<T, E: Display>(
    option: &str,
    text: Option<String>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, String> {
    text.map(|text| parse(&text)).transpose().map_err(|error| format!("{option}: {error}"))
}
