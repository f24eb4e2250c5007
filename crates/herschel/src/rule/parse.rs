//! Every spelling of a rule.

use super::neighbourhood::Neighbourhood;
use super::{
    Family, LifeLike, LongRange, Margolus, Marks, Rule, Table, Tabular, alternating, map, mcell, names,
    unsupported,
};
use crate::geometry::{Topology, TopologyError};
use crate::text::quoted;
use std::str::FromStr;

/// Why some text is no rule that can be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// It is no spelling and no well-known name. It may be that of a rule file, which
    /// [`ReadOptions::rulestring`](crate::ReadOptions::rulestring) finds.
    #[error("unknown rule {}; write a rule as in B3/S23", quoted(.0))]
    Unknown(String),
    /// It starts as a spelling does, and goes wrong.
    #[error("{} is not a valid rule: {cause}", quoted(text))]
    #[non_exhaustive]
    Malformed {
        /// The rule as it was given.
        text: String,
        /// What is wrong with it.
        cause: String,
    },
    /// It belongs to a family that Herschel does not run.
    #[error("{} is {family}, which is not supported", quoted(text))]
    #[non_exhaustive]
    Unsupported {
        /// The rule as it was given.
        text: String,
        /// The family, in words.
        family: &'static str,
    },
    /// It is a long-range, triangular or Margolus rule, and cannot run on the grid.
    #[error("this rule runs on the plane, or on a finite :P or :T with no shift, and not on {0}")]
    UnsuitableGrid(Topology),
    /// The grid after its colon is at fault.
    #[error(transparent)]
    Grid(#[from] TopologyError),
}

impl FromStr for Rule {
    type Err = RuleError;

    /// Reads a rule without a grid. [`Rulestring`](super::Rulestring) reads one with or without.
    fn from_str(text: &str) -> Result<Rule, RuleError> {
        let text = text.trim();
        Rule::spelt(text).or_else(|error| {
            let malformed = |cause| RuleError::Malformed { text: text.into(), cause };
            let unsupported = |family| RuleError::Unsupported { text: text.into(), family };
            let aliases = if text.len() > MAX_LENGTH { Vec::new() } else { names::aliases_like(text) };
            match aliases[..] {
                [] => Err(unsupported::family_of(text).map_or(error, unsupported)),
                [(_, spelling)] => spelling.parse().map_err(|error| match error {
                    RuleError::Unsupported { family, .. } => unsupported(family),
                    RuleError::Malformed { cause, .. } => malformed(format!("it is {spelling}, and {cause}")),
                    other => other,
                }),
                [(first, _), (second, _), ..] => Err(malformed(format!("it may mean {first} or {second}"))),
            }
        })
    }
}

impl Rule {
    /// Reads a spelling, or one of the usual names.
    fn spelt(text: &str) -> Result<Rule, RuleError> {
        let malformed = |cause| RuleError::Malformed { text: text.into(), cause };
        if text.contains(':') {
            return Err(malformed("a grid cannot be given here".into()));
        }
        let spelling = names::spelling_of(text).unwrap_or(text);
        if let Some((even, odd)) = spelling.split_once('|') {
            return alternating::read(even, odd).map_err(malformed);
        }
        // Only a neighbourhood that is given cell by cell makes a spelling long.
        if let Some(rule) = LongRange::read(spelling) {
            return Ok(rule.map_err(malformed)?.into());
        }
        if let Some(rule) = mcell::game_of(text).and_then(|game| Rule::of_mcell(game, text)) {
            return rule;
        }
        if text.len() > MAX_LENGTH {
            return Err(RuleError::Unknown(text.chars().take(MAX_LENGTH).collect()));
        }
        if let Some(rule) = Tabular::von_neumann(text) {
            return Ok(rule.into());
        }
        if let Some(plain) = names::before_suffix(text, "Investigator") {
            let plain = Some(plain_under(text, plain, "Investigator")?).filter(|plain| !plain.strobes());
            let cause = || malformed("Investigator follows no rule whose background flashes".into());
            return Ok(Tabular::investigator(plain.ok_or_else(cause)?).into());
        }
        if let Some((plain, marks)) = Marks::split(text) {
            return Ok(Tabular::marked(plain_under(text, plain, &marks.to_string())?, marks).into());
        }
        if names::is_same("WireWorld", text) {
            return Ok(Tabular::wireworld().into());
        }
        let tight: String = spelling.split_whitespace().collect();
        let lower = tight.to_ascii_lowercase().replace('_', "/");
        if lower.starts_with("map") && tight.len() >= "MAP".len() + 6 {
            let cause = "MAP is followed by 86, 22 or 6 characters of base64";
            let (table, states) = map::read(&tight[3..]).ok_or_else(|| malformed(cause.into()))?;
            with_states(table, states).map_err(malformed)
        } else if let Some(number) = lower.strip_prefix('w').filter(|rest| is_number(rest)) {
            let number = number.parse().ok().filter(|number: &u8| number.is_multiple_of(2));
            let cause = || malformed("Wolfram's number must be even, from 0 to 254".into());
            Ok(LifeLike::wolfram(number.ok_or_else(cause)?).into())
        } else if let Some(rule) = Margolus::read(&lower) {
            Ok(Rule(Family::Margolus(rule.map_err(malformed)?)))
        } else if let Some(rule) = triangular(&lower) {
            rule.map_err(malformed)
        } else if looks_like_counts(&lower) {
            from_counts(&lower).map_err(malformed)
        } else {
            Err(RuleError::Unknown(text.into()))
        }
    }
}

/// Reads the rule of two states that stands before a suffix in `text`.
fn plain_under(text: &str, plain: &str, suffix: &str) -> Result<LifeLike, RuleError> {
    let malformed = |cause| RuleError::Malformed { text: text.into(), cause };
    let plain = plain.strip_suffix(['-', '_']).and_then(names::spelling_of).unwrap_or(plain);
    let plain = plain.parse::<Rule>().map_err(|error| match error {
        RuleError::Malformed { cause, .. } => malformed(cause),
        _ => RuleError::Unknown(text.into()),
    })?;
    let plain = plain.life_like().filter(|plain| plain.states == 2);
    plain.ok_or_else(|| {
        malformed(format!("{suffix} follows a rule of two states that is life-like, with range 1"))
    })
}

/// Several times the longest spelling.
const MAX_LENGTH: usize = 1000;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it starts as `b3…`, `s/…`, `g4…`, `23/…` or `bs` do, rather than as a name.
fn looks_like_counts(text: &str) -> bool {
    let rest = text.trim_start_matches(['b', 's', 'g', 'c']);
    !text.is_empty() && rest.chars().next().is_none_or(|c| c.is_ascii_digit() || c == '/')
}

/// Reads `b3/s23`, `23/3`, `g4b2s345` and their kin, in lower case.
fn from_counts(text: &str) -> Result<Rule, String> {
    let (text, around) = without_neighbourhood(text);
    let [survival, birth, states] = fields(&text)?;
    let (birth, survival) = (arrangements(birth, around)?, arrangements(survival, around)?);
    let table = Table::from_fn(|cells| {
        if cells & Table::CENTRE == 0 { &birth } else { &survival }.get(cells & around.mask())
    });
    with_states(table, states)
}

/// Reads the same with a suffix for triangles, or returns `None` if it has none.
fn triangular(text: &str) -> Option<Result<Rule, String>> {
    let (text, suffix) = LongRange::split_triangles(text)?;
    let starts_past_nine = text.contains('/') && looks_like_counts(&text.replace(['x', 'y', 'z'], "0"));
    (looks_like_counts(&text) || starts_past_nine).then(|| {
        let [survival, birth, states] = fields(&text)?;
        let counts = [survival, birth].map(Option::unwrap_or_default);
        Ok(LongRange::triangular(suffix, counts, number_of_states(states)?)?.into())
    })
}

/// The texts for survival, for birth and for the number of states.
fn fields(text: &str) -> Result<[Option<&str>; 3], String> {
    let [mut survival, mut birth, mut states] = [None; 3];
    let mut bare = Vec::new();
    for mut field in text.split('/') {
        if field.is_empty() {
            bare.push(field);
        }
        while let Some(label) = field.chars().next() {
            let rest = &field[label.len_utf8()..];
            let (value, rest) = rest.split_at(rest.find(['b', 's', 'g']).unwrap_or(rest.len()));
            let earlier = match label {
                'b' => birth.replace(value),
                's' => survival.replace(value),
                'g' | 'c' => states.replace(value),
                _ => {
                    bare.push(&field[..field.len() - rest.len()]);
                    None
                }
            };
            if earlier.is_some() {
                return Err(format!("it has {} twice", label.to_ascii_uppercase()));
            }
            field = rest;
        }
    }
    let mut bare = bare.into_iter();
    let labelled = birth.is_some() || survival.is_some();
    let [survival, birth, states] = [survival, birth, states].map(|field| field.or_else(|| bare.next()));
    if bare.next().is_some() || !labelled && birth.is_none() {
        return Err("write it as B3/S23, or with states as 345/2/4".into());
    }
    Ok([survival, birth, states])
}

/// Takes off the `h`, `ht` or `v`, which ends the text or stands before its number of states.
fn without_neighbourhood(text: &str) -> (String, Neighbourhood) {
    for around in [Neighbourhood::Hexagonal, Neighbourhood::Tripod, Neighbourhood::VonNeumann] {
        if let Some((before, after)) = text.split_once(&around.suffix().to_ascii_lowercase())
            && (after.is_empty() || after.starts_with('/'))
        {
            return (format!("{before}{after}"), around);
        }
    }
    (text.into(), Neighbourhood::Moore)
}

/// The arrangements of neighbours that a list such as `2-a34q` names.
fn arrangements(list: Option<&str>, around: Neighbourhood) -> Result<Table, String> {
    let (mut list, mut counts, mut classes) = (list.unwrap_or(""), [false; 9], Vec::new());
    while let Some(digit) = list.chars().next() {
        let count = digit.to_digit(10).ok_or_else(|| format!("{digit:?} is not a number of neighbours"))?;
        let (count, rest) = (count as usize, &list[1..]);
        if count > around.size() {
            return Err(format!("a cell has {} neighbours, not {count}", around.size()));
        }
        let (letters, rest) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (all_but, letters) = letters.strip_prefix('-').map_or((false, letters), |rest| (true, rest));
        let known = around.letters(count).into_iter();
        let next = rest.chars().next().and_then(|digit| digit.to_digit(10));
        if let Some(next) = next.filter(|&next| all_but && letters.is_empty() && next as usize > count + 1) {
            return Err(format!("{count}-{next} may be meant as a range; list each count"));
        } else if letters.is_empty() {
            counts[count] = true;
        } else if let Some(stray) = letters.chars().find(|&c| known.clone().all(|(letter, _)| letter != c)) {
            let known: String = known.map(|(letter, _)| letter).collect();
            let known = if known.is_empty() { "no letters".into() } else { format!("the letters {known}") };
            return Err(format!("{stray:?} cannot follow {count}, which takes {known}"));
        } else {
            let chosen = known.filter(|&(letter, _)| letters.contains(letter) != all_but);
            classes.extend(chosen.map(|(_, cells)| around.class(cells)));
        }
        list = rest;
    }
    let lettered = |cells| !classes.is_empty() && classes.contains(&around.class(cells));
    Ok(Table::from_fn(|cells| counts[around.count(cells)] || lettered(cells)))
}

fn with_states(table: Table, states: Option<&str>) -> Result<Rule, String> {
    match number_of_states(states)? {
        3.. if table.get(0) => Err("a Generations rule cannot have B0".into()),
        states => Ok(Rule::from_table(table, states)),
    }
}

fn number_of_states(text: Option<&str>) -> Result<u16, String> {
    let states = text.map_or(Ok(2), str::parse).ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| "the number of states must be from 2 to 256".into())
}
