//! A fate in plain words.

use super::search::LAST_TIME;
use super::{Cutoff, Fate, FateKind, Object, Observation, Speed, Trend};
use crate::num::Generation;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// A sentence names this many kinds of object, and sums up the rest if there are several.
const KINDS_NAMED: usize = 12;

impl Fate {
    /// The speed of a spaceship or puffer.
    pub fn speed(&self) -> Option<Speed> {
        Speed::of(self.shift.as_ref()?, self.period.as_ref()?)
    }

    /// The fate in words, as `Display` gives it, for a pattern that was at generation `start`. Without `lists_census`
    /// the objects are left out, for a caller that shows them in a table.
    ///
    /// ```
    /// let fate = herschel::Fate::of(&herschel::Document::resolve("r-pentomino")?)?;
    /// assert!(fate.describe(&0u32.into(), true).contains("beehive"));
    /// assert!(!fate.describe(&0u32.into(), false).contains("beehive"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn describe(&self, start: &Generation, lists_census: bool) -> String {
        self.sentences(start, lists_census, "settles at")
    }

    /// The same as [`Self::describe`], for a pattern that had been running before `start`. If it is settled from the
    /// first, it may have settled earlier, and the words allow for that.
    ///
    /// ```
    /// let fate = herschel::Fate::of(&"2o$2o3$6bo$7bo$5b3o!".parse()?)?;
    /// assert!(fate.describe_midway(&40u32.into(), false).starts_with("It has settled by generation 40"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn describe_midway(&self, start: &Generation, lists_census: bool) -> String {
        let was_settled = self.lifespan.as_ref().is_some_and(Generation::is_zero);
        self.sentences(start, lists_census, if was_settled { "has settled by" } else { "settles at" })
    }

    fn sentences(&self, start: &Generation, lists_census: bool, settles: &str) -> String {
        if let Some(seen) = &self.observation {
            return seen.sentences(start);
        }
        let [lifespan, period] = [&self.lifespan, &self.period].map(|it| it.clone().unwrap_or_default());
        let flight = self.speed().map(|speed| format!(" that moves at {speed}")).unwrap_or_default();
        let (end, listed) = (start + &lifespan, self.census.as_deref().filter(|_| lists_census));
        let words = match self.fate {
            FateKind::Dies if lifespan.is_zero() => "It has no cells.".into(),
            FateKind::Dies => format!("It dies out at generation {end}."),
            FateKind::StillLife => "It is a still life: it never changes.".into(),
            FateKind::Oscillator if self.on_plane => format!("It is an oscillator of period {period}."),
            FateKind::Oscillator => format!("It is a cycle: the board repeats with period {period}."),
            FateKind::Spaceship => format!("It is a spaceship of period {period}{flight}."),
            FateKind::Settles => {
                let cells = counted(self.final_population.clone().unwrap_or_default(), "cell");
                let objects = listed.map(|census| format!(": {}", list(census))).unwrap_or_default();
                format!("It {settles} generation {end} into {cells}{objects}.\n{}", self.aftermath(&period))
            }
            FateKind::Gun | FateKind::Puffer => {
                let (kind, growth) = (self.fate.name(), self.growth());
                format!("It is a {kind} of period {period}{flight}. Each period it {growth}.\n")
                    + "That it goes on for ever is proved."
            }
            FateKind::Undecided => String::new(),
        };
        let is_several = |census: &&[Object]| census.iter().map(|object| object.count).sum::<u64>() > 1;
        let parts = listed.filter(is_several).filter(|_| self.fate != FateKind::Settles);
        let parts = parts.map(|census| format!("\nIt is made of {}.", list(census))).unwrap_or_default();
        let caveat = match self.cutoff {
            Some(Cutoff::Time) => "\nTime ran out before all its facts were found.",
            Some(Cutoff::Memory) => "\nMemory ran out before all its facts were found.",
            Some(_) => "\nIt was stopped before all its facts were found.",
            None => "",
        };
        let rules = self.rules_in_words().map(|rules| format!("\n{rules}")).unwrap_or_default();
        words + &parts + &rules + caveat
    }

    /// What it does once it has settled.
    fn aftermath(&self, period: &Generation) -> String {
        let census = self.census.as_deref().unwrap_or_default();
        let ships: Vec<&Object> = census.iter().filter(|object| object.moves()).collect();
        let ending =
            if *period == 1u32.into() { "is still".into() } else { format!("cycles with period {period}") };
        if !self.on_plane {
            let flight = self.speed().map(|speed| format!(", moving at {speed}")).unwrap_or_default();
            return format!("From then on the whole board {ending}{flight}.");
        }
        let count = self.escaping().unwrap_or(0);
        let name = if let [only] = ships[..] { only.label() } else { "spaceship".into() };
        let escape =
            if count == 1 { format!("The {name} escapes") } else { format!("The {} escape", plural(&name)) };
        match (count, ships.len() == census.len()) {
            (0, _) => format!("From then on it {ending}."),
            (_, true) => format!("{escape}, and nothing stays."),
            (_, false) => format!("{escape}, and what stays {ending}."),
        }
    }

    /// What a gun or puffer does in each period.
    fn growth(&self) -> String {
        let cells = counted((self.cells_per_period.unwrap_or_default() * 100.0).round() / 100.0, "cell");
        let (ships, rest): (Vec<Object>, _) = self.output.iter().flatten().cloned().partition(Object::moves);
        match (ships.is_empty(), rest.is_empty()) {
            (true, true) => format!("grows by {cells}"),
            (false, true) => format!("emits {}", list(&ships)),
            (true, false) => format!("leaves {}", list(&rest)),
            (false, false) => format!("emits {}, and leaves {}", list(&ships), list(&rest)),
        }
    }
}

impl Display for Fate {
    /// A few sentences, on a few lines.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.describe(&Generation::default(), true))
    }
}

impl Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.sentences(&Generation::default()))
    }
}

impl Observation {
    fn sentences(&self, start: &Generation) -> String {
        let reason = match self.cutoff {
            Cutoff::Generations if self.generations == LAST_TIME.unsigned_abs().into() => {
                ", the most that it looks at"
            }
            Cutoff::Generations => "",
            Cutoff::Time => ", when time ran out",
            Cutoff::Memory => ", when memory ran out",
            Cutoff::Stopped => ", when it was stopped",
        };
        let generations = counted(&self.generations, "generation");
        let mut words = format!("Its fate is undecided after {generations}{reason}.");
        if let Some(meeting) = &self.meeting {
            let is_ahead = *meeting > self.generations;
            let (grows, meet) =
                if is_ahead { ("grows", "are on course to meet") } else { ("grew", "came together") };
            let until = format!("until about generation {}", start + meeting);
            words += &format!("\nIt {grows} like a gun or puffer {until}, when parts of it {meet}.");
        }
        let [(_, first), .., (generation, last)] = &self.populations[..] else { return words };
        let trend = match self.trend() {
            Trend::Steady => ", and by then was steady",
            Trend::Sublinear => ", and by then still grew, but more slowly than linearly",
            Trend::Linear => ", and by then grew linearly",
            Trend::Quadratic => ", and by then grew quadratically",
            Trend::Irregular => "",
        };
        let end = start + generation;
        words += &format!("\nThe population went from {first} to {last} at generation {end}{trend}.");
        // The ends alone would hide a crash, such as a replicator's at every power of two.
        let peak = self.populations.iter().max_by_key(|&(_, cells)| cells);
        if let Some((generation, cells)) = peak.filter(|(_, cells)| cells.0 > &first.max(last).0 * 2u32) {
            words += &format!(" At generation {} it was {cells}.", start + generation);
        }
        if let Some(law) = &self.law {
            let [first, last] = [law.generations.start(), law.generations.end()].map(|age| start + age);
            let steps = counted(law.period, "generation");
            words += &format!(
                "\nFrom generation {first} to {last} it was observed to grow as {law}: in steps of {steps}, every \
                 population that was looked at fits a polynomial exactly. That is not proved to go on."
            );
        }
        words
    }
}

impl Object {
    /// Its name, or else what it is: `period-3 oscillator`.
    ///
    /// ```
    /// let fate = herschel::Fate::of(&herschel::Document::resolve("r-pentomino")?)?;
    /// assert!(fate.census.iter().flatten().any(|object| object.label() == "glider"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn label(&self) -> String {
        let Object { period, shift: (dx, dy), .. } = *self;
        match self.name {
            Some(name) => name.into(),
            None if self.moves() => format!("{} spaceship", Speed::new(dx, dy, period)),
            None if period == 1 => format!("{}-cell still life", self.pattern.population()),
            None => format!("period-{period} oscillator"),
        }
    }
}

fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { noun.into() } else { plural(noun) })
}

/// `8 blocks, 6 gliders, a boat and a loaf`
fn list(objects: &[Object]) -> String {
    let mut counts = BTreeMap::<String, u64>::new();
    objects.iter().for_each(|object| *counts.entry(object.label()).or_default() += object.count);
    let mut kinds = Vec::from_iter(counts);
    kinds.sort_by_cached_key(|&(_, count)| Reverse(count));
    if kinds.len() > KINDS_NAMED + 1 {
        let others = kinds.drain(KINDS_NAMED..).map(|(_, count)| count).sum();
        kinds.push(("other object".into(), others));
    }
    let phrase = |(noun, count): (String, u64)| match count {
        1 => format!("{} {noun}", article(&noun)),
        _ => counted(count, &noun),
    };
    let mut phrases: Vec<String> = kinds.into_iter().map(phrase).collect();
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) }
}

fn article(noun: &str) -> &'static str {
    let vowel =
        noun.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', '8']) && !noun.starts_with("uni");
    if vowel || noun.starts_with("11-") || noun.starts_with("18-") { "an" } else { "a" }
}

/// `loaves`, `boats with long tail`, `eater 1s`
fn plural(noun: &str) -> String {
    let head_ends = [" with ", " on ", " at "].iter().filter_map(|word| noun.find(word)).min();
    let (head, tail) = noun.split_at(head_ends.unwrap_or(noun.len()));
    if let Some(stem) = head.strip_suffix("loaf") {
        format!("{stem}loaves{tail}")
    } else if let Some(stem) = head.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        format!("{stem}ies{tail}")
    } else if ["s", "x", "ch", "sh"].iter().any(|end| head.ends_with(end)) {
        format!("{head}es{tail}")
    } else {
        format!("{head}s{tail}")
    }
}
