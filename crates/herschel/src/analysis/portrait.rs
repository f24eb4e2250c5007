//! The measures by which oscillators and spaceships are listed.

use super::FateSearch;
use super::apgcode::{Canonical, WIDEST};
use super::parts::cells_of;
use crate::geometry::Transform;
use crate::num::{Coord, Generation, Population};
use crate::pattern::Pattern;

/// Longer periods are not followed generation by generation.
const LONGEST_PERIOD: i64 = 100_000;
/// Nor is a period in which the pattern's distinct leaves add up to more than this: a few seconds' work.
const MOST_LEAVES: u64 = 1 << 20;
/// An apgcode is sought among this many cells in all phases.
const MOST_CODED_CELLS: u64 = 1 << 24;

/// A repeating pattern, measured over one period.
///
/// Heat, rotor and stator count live cells. In a Generations rule those are the cells of state 1, and in a
/// rule table all cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Portrait {
    /// The *mod*: the first generation at which it has its shape again, perhaps turned or reflected. It is the
    /// period in a rule that lacks the square's symmetry.
    pub modulus: u64,
    /// The population of the phase with the fewest cells.
    pub min_population: Population,
    /// The population of the phase with the most.
    pub max_population: Population,
    /// The width of the box that all phases fill. For a spaceship, that of the widest phase.
    pub width: Coord,
    /// The height, likewise.
    pub height: Coord,
    /// The mean number of cells that are born or die in a generation.
    pub heat: f64,
    /// The number of cells that change, unless it moves.
    pub rotor: Option<Population>,
    /// The number of cells that are always alive, unless it moves.
    pub stator: Option<Population>,
}

impl Portrait {
    /// The share of its cells that are in the rotor.
    pub fn volatility(&self) -> Option<f64> {
        let (rotor, stator) = (self.rotor.as_ref()?.to_f64(), self.stator.as_ref()?.to_f64());
        Some(rotor / (rotor + stator))
    }
}

/// Whether it is quick to look at every generation of a period.
pub(super) fn can_follow(pattern: &Pattern, period: i64) -> bool {
    pattern.distinct_leaves().len() as u64 <= MOST_LEAVES / period.unsigned_abs()
}

/// The portrait of the pattern as given, and its apgcode if it has one, unless the budget ends first.
pub(super) fn measure(
    search: &mut FateSearch,
    period: &Generation,
    moves: bool,
    has_code: bool,
) -> Option<(Portrait, Option<String>)> {
    let period = i64::try_from(&period.0).ok().filter(|&period| period <= LONGEST_PERIOD)?;
    let (first, rule) = (&search.snapshots[0], &search.timeline.rule);
    if !can_follow(&first.pattern, period) {
        return None;
    }
    let live = |cells: &Pattern| {
        if rule.states() == 2 { cells.clone() } else { cells.map_states(|state| rule.is_alive(state).into()) }
    };
    let turns = &Transform::ALL[..if rule.is_isotropic() { 8 } else { 0 }];
    let images: Vec<Pattern> =
        turns.iter().map(|&turn| first.pattern.transformed(turn).at_origin()).collect();
    let is_near = first.pattern.bounds().is_some_and(|rect| rect.width.max(rect.height) <= WIDEST.into());
    let is_few = first.pattern.population() <= (MOST_CODED_CELLS / period.unsigned_abs()).into();
    let mut code =
        (has_code && is_near && is_few && Canonical::exists_in(rule)).then(|| Canonical::new(rule));

    let mut run = search.timeline.enter(first).ok()?;
    let mut alive = live(&first.pattern);
    let (mut ever, mut always, mut changes) = (alive.clone(), alive.clone(), Population::default());
    let (mut populations, mut boxes, mut modulus) = (Vec::new(), Vec::new(), period);
    for age in 1..=period {
        run.go_to(first.time + age, search.monitor).ok()?;
        let cells = run.snapshot().pattern;
        let before = std::mem::replace(&mut alive, live(&cells));
        changes += alive.symmetric_difference(&before).population();
        (ever, always) = (ever.union(&alive), always.intersection(&alive));
        let counted = rule.counted(&cells);
        populations.push(counted.population());
        boxes.extend(counted.bounds());
        let is_same_parity = |generations: i64| generations % 2 == 0 || !rule.strobes();
        if age < modulus && period % age == 0 && is_same_parity(age) && images.contains(&cells.at_origin()) {
            modulus = age;
        }
        if is_same_parity(run.time()) {
            code = code.and_then(|mut code| {
                code.offer(&cells_of(&cells, search.recogniser.most_cells())?);
                Some(code)
            });
        }
    }
    if !moves {
        boxes = boxes.into_iter().reduce(|all, more| all.union(&more)).into_iter().collect();
    }
    let portrait = Portrait {
        modulus: modulus.unsigned_abs(),
        min_population: populations.iter().min()?.clone(),
        max_population: populations.iter().max()?.clone(),
        width: boxes.iter().map(|rect| &rect.width).max()?.clone(),
        height: boxes.iter().map(|rect| &rect.height).max()?.clone(),
        heat: changes.to_f64() / period as f64,
        rotor: (!moves).then(|| ever.difference(&always).population()),
        stator: (!moves).then(|| always.population()),
    };
    Some((portrait, code.map(|code| code.finish(period, moves))))
}
