//! Short descriptions of patterns. The other commands of `life` print the same ones.

use herschel::text::grouped;
use herschel::{Builtin, Document, Rect, Rule, Rulestring};
use std::fmt::Display;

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

/// `spaceship, period 4, c/4 diagonal` or `methuselah, settles at generation 1103` or `soup in Anneal`
pub fn kind(builtin: Builtin) -> String {
    let kind = match builtin.rule() {
        life if life == Rule::LIFE => builtin.kind().to_string(),
        rule => format!("{} in {}", builtin.kind(), rule.name().map_or(rule.to_string(), Into::into)),
    };
    match (builtin.period(), builtin.shift(), builtin.lifespan()) {
        (Some(period @ 2..), None, _) => format!("{kind}, period {period}"),
        (Some(period), Some((dx, dy)), _) => {
            let speed = herschel::Speed::new(dx.into(), dy.into(), period.into());
            format!("{kind}, period {period}, {speed}")
        }
        (.., Some(lifespan @ 1..)) => {
            let ends = if builtin.final_population() == Some(0) { "dies" } else { "settles" };
            format!("{kind}, {ends} at generation {lifespan}")
        }
        _ => kind,
    }
}

/// `Bill Gosper, 1970`
pub fn discovery(builtin: Builtin) -> Option<String> {
    let facts = [builtin.discoverer().map(String::from), builtin.year().map(|year| year.to_string())];
    facts.into_iter().flatten().reduce(|who, when| format!("{who}, {when}"))
}

/// `text (Bill Gosper, 1970)`, as far as that is known.
pub fn with_discovery(text: &str, builtin: Builtin) -> String {
    discovery(builtin).map_or(text.into(), |discovery| format!("{text} ({discovery})"))
}

/// What a picture that frames only the bulk does not show.
pub fn left_out(picture: &herschel::Picture) -> Option<String> {
    let some = if picture.frames > 1 { "up to " } else { "" };
    let cells = if picture.left_out == 1u32.into() { "cell" } else { "cells" };
    (!picture.left_out.is_zero())
        .then(|| format!("the picture leaves out {some}{} {cells} far from the rest", picture.left_out))
}

/// `5,206`, or beyond fifteen digits about `1.234e30`.
pub fn count(number: impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    if digits.len() <= 15 {
        return format!("{sign}{}", grouped(digits));
    }
    let (mantissa, power) = (format!("{}.{}", &digits[..1], &digits[1..4]), digits.len() - 1);
    if digits[4..].bytes().all(|digit| digit == b'0') {
        format!("{sign}{}e{power}", mantissa.trim_end_matches('0').trim_end_matches('.'))
    } else {
        format!("~{sign}{mantissa}e{power}")
    }
}

/// The text with commas in each number that is a word of its own, and has more than four digits.
pub(crate) fn with_separators(text: &str) -> String {
    let separated = |word: &str| {
        let (digits, rest) = word.split_at(word.trim_end_matches(['.', ',', ':', ';', ')']).len());
        let is_long = digits.len() > 4 && digits.bytes().all(|digit| digit.is_ascii_digit());
        if is_long { grouped(digits) + rest } else { word.into() }
    };
    text.split(' ').map(separated).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_whole_numbers_get_separators() {
    let text = "xs12_33033 settles at 17410, in B35678/S5678, into 1103 of 2500000.";
    assert_eq!(
        with_separators(text),
        "xs12_33033 settles at 17,410, in B35678/S5678, into 1103 of 2,500,000."
    );
}

#[test]
fn a_rounded_number_says_so() {
    let counts = [0, 999, -5206, 10i128.pow(14), 10i128.pow(30), 25 * 10i128.pow(20), 1 << 100].map(count);
    assert_eq!(counts, ["0", "999", "-5,206", "100,000,000,000,000", "1e30", "2.5e21", "~1.267e30"]);
}
