//! The answer, and the way to ask for it.

use super::census::DocumentFrame;
use super::parts::Recogniser;
use super::search::{LAST_TIME, MOST_RUNS};
use super::{
    Budget, Cutoff, FateSearch, Law, Monitor, Object, Observation, Portrait, TimedPattern, Timeline, marks,
};
use crate::catalogue::Builtin;
use crate::format::Document;
use crate::geometry::Point;
use crate::num::{Coord, Generation, Population};
use crate::os::Instant;
use crate::rule::Rule;
use crate::simulation::{Options, RunError};
use std::ops::ControlFlow;

/// The most cells that are listed one by one: in a pattern that is cut into parts, or in all phases of a part.
const MOST_LISTED_CELLS: usize = 1 << 21;
/// What a listed cell may take, in all the lists and maps that hold it at once.
const BYTES_PER_LISTED_CELL: usize = 256;

/// The kinds of [`Fate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FateKind {
    /// No cell is left.
    Dies,
    /// The pattern as given never changes.
    StillLife,
    /// The pattern as given repeats in place.
    Oscillator,
    /// The pattern as given repeats elsewhere.
    Spaceship,
    /// It becomes still lifes, oscillators and spaceships that never meet again, or on a bounded grid a cycle.
    Settles,
    /// It grows for ever from a core that repeats in place.
    Gun,
    /// It grows for ever from a core that repeats and moves. Rakes and switch engines are puffers.
    Puffer,
    /// The budget ended first.
    #[default]
    Undecided,
}

impl FateKind {
    /// Its name in JSON, such as `still-life`.
    pub fn name(self) -> &'static str {
        match self {
            FateKind::Dies => "dies",
            FateKind::StillLife => "still-life",
            FateKind::Oscillator => "oscillator",
            FateKind::Spaceship => "spaceship",
            FateKind::Settles => "settles",
            FateKind::Gun => "gun",
            FateKind::Puffer => "puffer",
            FateKind::Undecided => "undecided",
        }
    }

    /// Whether the pattern as given repeats.
    pub(super) fn repeats(self) -> bool {
        matches!(self, FateKind::StillLife | FateKind::Oscillator | FateKind::Spaceship)
    }
}

/// What a pattern is and what becomes of it. It displays as plain words.
///
/// A fact is `None` if it does not apply, or if the budget or the memory ran out before it was found.
///
/// Generations are counted from the pattern as given, whatever generation its document shows. In a History or
/// Super rule it is the fate of the live cells, whose trails would never repeat.
///
/// ```
/// use herschel::{Builtin, Fate, FateKind};
///
/// let fate = Fate::of(&Builtin::named("R-pentomino").unwrap().document())?;
/// assert_eq!((fate.fate, fate.proved), (FateKind::Settles, true));
/// assert_eq!(fate.lifespan, Some(1103u32.into()));
/// let commonest = &fate.census.unwrap()[0];
/// assert_eq!((commonest.count, commonest.name), (8, Some("block")));
/// # Ok::<(), herschel::RunError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fate {
    /// The kind of fate.
    pub fate: FateKind,
    /// Whether that is certain, as every fate but [`FateKind::Undecided`] is.
    pub proved: bool,
    /// The name of the pattern as given, if it is a known one of Conway's rule.
    pub name: Option<&'static str>,
    /// The first generation without cells, or from which it has settled. It is 0 for a pattern that repeats.
    pub lifespan: Option<Generation>,
    /// The population at the end of the lifespan.
    pub final_population: Option<Population>,
    /// The period of a pattern that repeats or of a core. For one that settles it is that of what stays, or on
    /// a bounded grid that of the whole board.
    pub period: Option<Generation>,
    /// How far it moves in that period, right and down.
    pub shift: Option<(Coord, Coord)>,
    /// Catagolue's code for a pattern that repeats, if the rule has two states and the square's symmetry.
    pub apgcode: Option<String>,
    /// Measures of a pattern that repeats, if its period could be followed within the budget.
    pub portrait: Option<Portrait>,
    /// The least isotropic rule in which a pattern that repeats goes through the same phases, on the same grid and
    /// background. It is `None` if its own rule is not isotropic, or if its phases would take long to look at.
    pub min_rule: Option<Rule>,
    /// The greatest such rule. It works in those between the two, and in no other.
    pub max_rule: Option<Rule>,
    /// The objects that it is or settles into, commonest first. It is `None` if they are too large to tell apart within
    /// the budget, or depend on a grid's edge.
    pub census: Option<Vec<Object>>,
    /// The objects that a gun or puffer adds in each period, if they can be told apart.
    pub output: Option<Vec<Object>>,
    /// The cells that a gun or puffer adds in a period, on average: its output may differ in phase.
    pub cells_per_period: Option<f64>,
    /// How far the search got, if it is undecided.
    pub observation: Option<Observation>,
    /// What ended the search early, if it is undecided or if the time or the caller stopped it before every fact was
    /// found.
    pub cutoff: Option<Cutoff>,
    pub(super) on_plane: bool,
}

impl Fate {
    /// Finds a document's fate, with the default budget and options.
    pub fn of(document: &Document) -> Result<Fate, RunError> {
        Self::of_with(document, &Budget::default(), &Options::default(), |_| ControlFlow::Continue(()))
    }

    /// Finds a document's fate, and calls `progress` with the generation reached many times a second. If that
    /// breaks, or the budget or the memory ends, the fate is undecided.
    ///
    /// It fails only if the document cannot be run at all.
    pub fn of_with(
        document: &Document,
        budget: &Budget,
        options: &Options,
        mut progress: impl FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Fate, RunError> {
        let (document, began) = (&marks::without_trails(document, options)?, Instant::now());
        let fate = Self::search(document, budget, options, &mut progress)?;
        let Some(alone) = marks::clear_of_walls(document, &fate) else { return Ok(fate) };
        let rest = budget.clone().timeout(budget.timeout.map(|time| time.saturating_sub(began.elapsed())));
        let plain = Self::search(&alone, &rest, options, &mut progress)?;
        let cutoff = plain.cutoff.filter(|&cutoff| cutoff != Cutoff::Generations).or(fate.cutoff);
        Ok(if plain.proved { plain } else { Fate { cutoff, ..fate } })
    }

    pub(super) fn search(
        document: &Document,
        budget: &Budget,
        options: &Options,
        progress: &mut dyn FnMut(&Generation) -> ControlFlow<()>,
    ) -> Result<Fate, RunError> {
        let Document { rule, topology, pattern, .. } = document;
        let start = i64::from(document.generation.0.bit(0));
        let origin = origin_of(document);
        let first = TimedPattern { time: start, pattern: pattern.shifted(-&origin.x, -&origin.y) };
        let most_listed = most_listed_cells(options.memory);
        let options =
            options.clone().memory((options.memory - most_listed * BYTES_PER_LISTED_CELL) / MOST_RUNS);
        let timeline = Timeline { rule: rule.clone(), topology: *topology, options, start };
        timeline.try_enter(&first)?;

        let generations =
            budget.generations.as_ref().and_then(|generations| i64::try_from(&generations.0).ok());
        let mut search = FateSearch {
            timeline: &timeline,
            recogniser: &mut Recogniser::new(rule, most_listed),
            monitor: &mut Monitor::new(budget.timeout, progress).metered(budget.work, rule),
            horizon: start + generations.map_or(LAST_TIME, |generations| generations.min(LAST_TIME)),
            most_cells: None,
            populations: Default::default(),
            snapshots: vec![first],
            meeting: None,
        };
        search.monitor.is_brief = budget.is_brief;
        search.populations.insert(start, pattern.population());
        let frame = DocumentFrame { start, origin, topology: *topology };
        let (explanation, law) = match search.test_period(budget.period.as_ref()).transpose() {
            Some(verdict) => (verdict, None),
            // Turns depend on timing, so there are none when work is counted.
            None if budget.work.is_some() => (search.run(), None),
            None => search.run_with_strides(),
        };
        let fate = match explanation.and_then(|explanation| search.conclude(explanation, &frame)) {
            Ok(mut fate) => {
                if !budget.is_brief && budget.work.is_none() {
                    (fate.min_rule, fate.max_rule) = search.rule_range(&fate).unzip();
                }
                Fate { cutoff: search.monitor.ended, ..fate }
            }
            Err(cutoff) => Fate::undecided(&search, cutoff, law),
        };
        let fate = marks::without_walls(fate, rule);
        let by_code = fate.apgcode.as_ref().and_then(|apgcode| super::name_of(apgcode, rule));
        let is_life = rule.plain() == Rule::LIFE;
        let by_cells = || is_life.then(|| Builtin::with_cells(&rule.counted(pattern)))?.map(Builtin::name);
        Ok(Fate { name: by_code.or_else(by_cells), on_plane: topology.is_plane(), ..fate })
    }

    /// The number of spaceships in the census.
    pub fn escaping(&self) -> Option<u64> {
        Some(self.census.as_ref()?.iter().filter(|object| object.moves()).map(|object| object.count).sum())
    }

    fn undecided(search: &FateSearch, cutoff: Cutoff, law: Option<Law>) -> Fate {
        let age = |time: i64| Generation::from((time - search.timeline.start).unsigned_abs());
        let populations =
            search.populations.iter().map(|(&time, cells)| (age(time), cells.clone())).collect();
        let generations = search.monitor.furthest.unsigned_abs().into();
        let (meeting, is_bounded) = (search.meeting.map(age), search.timeline.topology.board().is_some());
        let observation = Observation { cutoff, generations, populations, meeting, law, is_bounded };
        Fate { observation: Some(observation), cutoff: Some(cutoff), ..Fate::default() }
    }
}

/// The most cells that may be listed in a quarter of this much memory.
pub(super) fn most_listed_cells(memory: usize) -> usize {
    MOST_LISTED_CELLS.min(memory / 4 / BYTES_PER_LISTED_CELL)
}

/// An origin near the pattern, so that coordinates fit machine integers. A finite side of a grid keeps its own.
pub(super) fn origin_of(document: &Document) -> Point {
    let Some(bounds) = document.pattern.bounds() else { return Point::default() };
    let along = |corner: Coord, side: Option<u32>| {
        let is_far = side.is_none() && i32::try_from(&corner).is_err();
        if is_far { Coord(corner.0 >> 1 << 1) } else { Coord::default() }
    };
    Point::new(along(bounds.left, document.topology.width()), along(bounds.top, document.topology.height()))
}
