//! What is said about a pattern, for people and for programs.

use crate::terminal::Screen;
use crate::terminal::picture::{Picture, is_readable};
use herschel::{Builtin, Document, Rect, Rulestring, internal};
use serde_json::{Value, json};
use std::fmt::Display;

/// A JSON integer with all its digits.
pub fn integer(number: impl Display) -> Value {
    number.to_string().parse().expect("an integer's digits are JSON")
}

pub fn rect(Rect { left, top, width, height }: Rect) -> Value {
    json!({"left": integer(left), "top": integer(top), "width": integer(width), "height": integer(height)})
}

pub fn json(document: &Document) -> Value {
    json!({
        "generation": integer(&document.generation),
        "population": integer(document.pattern.population()),
        "rule": rule(document),
        "bounds": document.pattern.bounds().map(rect),
        "board": document.topology.board().map(rect),
    })
}

/// The rule with its grid, as files and `--rule` have it.
pub fn rule(document: &Document) -> String {
    Rulestring { rule: document.rule.clone(), topology: Some(document.topology) }.to_string()
}

/// `generation 20, population 5`
pub fn moment(document: &Document) -> String {
    format!("generation {}, population {}", document.generation, document.pattern.population())
}

/// `3x3 at 5,5`. On a board the place is counted from its top-left cell, as `--at` counts it.
pub fn place(bounds: &Rect, document: &Document) -> String {
    let Rect { left, top, width, height } = bounds;
    match document.topology.board() {
        Some(board) => format!("{width}x{height} at {},{} on the board", left - board.left, top - board.top),
        None => format!("{width}x{height} at {left},{top}"),
    }
}

/// `generation 20, population 5, 3x3 at 5,5, rule B3/S23`
pub fn line(document: &Document) -> String {
    let place = document.pattern.bounds().map(|bounds| format!(", box {}", place(&bounds, document)));
    format!("{}{}, rule {}", moment(document), place.unwrap_or_default(), rule(document))
}

/// A picture for a terminal: of the board, unless the cells would be lost on it, else of the cells with a margin.
pub fn picture(document: &Document, screen: Screen) -> Option<Picture> {
    let cells = document.pattern.bounds().map(|bounds| bounds.grown(1));
    let board = document.topology.board().filter(|board| {
        is_readable(board, screen) || cells.as_ref().is_some_and(|cells| cells.encloses(board))
    });
    let bordered = board.is_some();
    Some(Picture::for_screen(&document.pattern, &board.or(cells)?, bordered, screen))
}

/// `spaceship, period 4, c/4 diagonal` or `methuselah, settles at generation 1103`
pub fn kind(builtin: Builtin) -> String {
    let kind = builtin.kind();
    match (builtin.period(), builtin.shift(), builtin.lifespan()) {
        (Some(period @ 2..), None, _) => format!("{kind}, period {period}"),
        (Some(period), Some((dx, dy)), _) => {
            let speed = internal::speed(dx.into(), dy.into(), period.into());
            format!("{kind}, period {period}, {speed}")
        }
        (.., Some(lifespan @ 1..)) => {
            let ends = if builtin.final_population() == Some(0) { "dies" } else { "settles" };
            format!("{kind}, {ends} at generation {lifespan}")
        }
        _ => kind.to_string(),
    }
}

/// `Bill Gosper, 1970`
pub fn discovery(builtin: Builtin) -> Option<String> {
    let facts: Vec<_> = builtin
        .discoverer()
        .map(String::from)
        .into_iter()
        .chain(builtin.year().map(|year| year.to_string()))
        .collect();
    (!facts.is_empty()).then(|| facts.join(", "))
}

/// What a picture that frames only the bulk does not show.
pub fn left_out(picture: &herschel::Picture) -> Option<String> {
    let some = if picture.frames > 1 { "up to " } else { "" };
    let cells = if picture.left_out == 1u32.into() { "cell" } else { "cells" };
    (!picture.left_out.is_zero())
        .then(|| format!("the picture leaves out {some}{} {cells} far from the rest", picture.left_out))
}
