//! A search's finds, its progress and its outcome, in words and as JSON.

use crate::terminal::Screen;
use crate::terminal::picture::TextPicture;
use herschel::text::grouped;
use herschel::{Format, Speed};
use herschel_search::{Find, Goal, Outcome, Progress, Question, Wanted};
use serde_json::{Value, json};

pub fn rle(find: &Find) -> String {
    let mut text = Vec::new();
    find.document.write(&mut text, Format::Rle).expect("a find is small");
    String::from_utf8_lossy(&text).into()
}

pub fn json(find: &Find) -> Value {
    let population = find.document.pattern.cells().count();
    let shift = find.period.map(|_| find.shift);
    json!({
        "rle": rle(find),
        "population": population,
        "min_population": find.min_population,
        "period": find.period,
        "dx": shift.map(|(dx, _)| dx),
        "dy": shift.map(|(_, dy)| dy),
        "apgcode": find.apgcode,
        "name": find.document.name,
    })
}

/// The find in a picture, with a caption and then an empty line.
pub fn picture(find: &Find, screen: Screen) -> String {
    let (pattern, (dx, dy)) = (&find.document.pattern, find.shift);
    let Some(frame) = pattern.bounds() else { return String::new() };
    let kind = match find.period {
        None => "a parent".into(),
        Some(period) if (dx, dy) != (0, 0) => {
            format!("a {} spaceship of period {period}", Speed::new(dx.into(), dy.into(), period.into()))
        }
        Some(1) => "a still life".into(),
        Some(period) => format!("an oscillator of period {period}"),
    };
    let facts =
        format!("{kind}, with {} in {}x{}", cells(pattern.cells().count()), frame.width, frame.height);
    let caption = match &find.document.name {
        Some(name) => format!("{}: {facts}.", screen.bold(name)),
        None => sentence(&facts),
    };
    // A code is whole on its line, so that it can be copied.
    let code = find.apgcode.as_ref().map(|code| screen.dim(code) + "\n").unwrap_or_default();
    format!("{}{caption}\n{code}\n", TextPicture::for_screen(pattern, &frame, false, screen))
}

pub fn status(progress: &Progress, rate: f64, smallest: Option<&Find>) -> String {
    let short = |number: f64| match number {
        ..1e4 => grouped(number.round()),
        ..1e6 => format!("{:.0}k", number / 1e3),
        ..1e9 => format!("{:.1}M", number / 1e6),
        _ => format!("{:.1}G", number / 1e9),
    };
    let found = match smallest {
        Some(find) => format!("{} so far", cells(find.min_population as usize)),
        None if progress.found > 0 => format!("{} found", grouped(progress.found)),
        None => String::new(),
    };
    let work = format!("{} nodes, {} a second", short(progress.nodes as f64), short(rate));
    let parts: Vec<_> =
        [&*progress.stage, &found, &work].into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(", ")
}

pub fn last_line(question: &Question, outcome: &Outcome, progress: &Progress) -> Value {
    let mut line = json!({"outcome": outcome.name(), "found": progress.found});
    if matches!(question.goal, Goal::Parent { .. }) {
        line["orphan"] = progress.orphan.into();
    }
    if let Outcome::Undecided(reason) = outcome {
        line["reason"] = reason.as_str().into();
    }
    line
}

/// What there is to say beyond the finds themselves.
pub fn verdict(question: &Question, outcome: &Outcome, progress: &Progress) -> Option<String> {
    let found = grouped(progress.found);
    // A parent may lie further out than the search looks.
    let within = match question.goal {
        Goal::Parent { margin, generations, junk, .. } => {
            let margin = margin.unwrap_or(if junk { generations } else { 4 * generations });
            format!(" within {} of the pattern's box", cells(margin as usize))
        }
        _ => String::new(),
    };
    Some(match (outcome, question.wanted) {
        (Outcome::Found, Wanted::Count(count)) if count == progress.found => return None,
        (Outcome::Found, Wanted::Smallest) => format!("there is none with fewer cells{within}"),
        (Outcome::Found, _) => format!("everything{within} was searched, with {found} found"),
        (Outcome::None, _) if progress.orphan => {
            "there is none: the pattern is a Garden of Eden, whatever lies around it".into()
        }
        (Outcome::None, _) if within.is_empty() => "there is none: everything was searched".into(),
        (Outcome::None, _) => format!("there is none{within}"),
        (Outcome::Undecided(reason), Wanted::Smallest) if progress.found > 0 => {
            format!("there may be one with fewer cells, since the search was cut short: {reason}")
        }
        (Outcome::Undecided(reason), _) => format!("undecided, with {found} found: {reason}"),
    })
}

pub fn sentence(words: &str) -> String {
    format!("{}{}.", words[..1].to_uppercase(), &words[1..])
}

fn cells(count: usize) -> String {
    format!("{} {}", grouped(count), if count == 1 { "cell" } else { "cells" })
}
