//! What a proved formula says in the terms of guns and puffers: which ends are cores, their period, and their output.

use super::fit::Listed;
use super::formula::{Chain, Ends, Formula, Shift, carried};
use super::samples::Sample;
use super::{Growth, enter};
use crate::analysis::arithmetic::prime_factors;
use crate::analysis::parts::{Cell, Part, cells_at, clusters, pattern_of};
use crate::analysis::{Cutoff, FateSearch, TimedPattern};
use crate::pattern::Pattern;
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The longest period of an object that is told from a core.
const LONGEST_PART: i64 = 120;
/// The reaches of clusters, in ranges of the rule. At two, close gliders in a stream may be one cluster with their gun.
pub(super) const REACHES: [i64; 3] = [4, 2, 1];

/// Those at which an oscillator or a ship in many pieces is told from a core.
const SEPARATE_REACHES: [i64; 2] = [16, 64];

type Cluster = Vec<Cell>;

/// Cells that move alike, and make chains or use them up.
struct Core {
    cells: Vec<Cell>,
    shift: Shift,
}

/// `patterns` and `listed` are the first two samples, and `later` the last two, which are a period apart too.
pub(super) fn describe(
    search: &mut FateSearch,
    formula: &Formula,
    patterns: [&Pattern; 2],
    listed: Listed,
    later: &[Sample],
) -> Result<Growth, Cutoff> {
    let (mut parts, mut is_all_parts) = ([Vec::new(), Vec::new()], false);
    // Wider clusters hold a ship that is in loose pieces, but would join those of a dense stream.
    for ranges in [&REACHES[1..], &REACHES] {
        for (at, parts) in parts.iter_mut().enumerate() {
            let time = formula.time_after(later[at].periods);
            *parts = parts_among(search, listed[at], formula.time_after(at as i64), ranges, |part| {
                part.cells_at(time).all(|cell| later[at].has(cell))
            })?;
        }
        let rest = |at: usize| listed[at].len() - cells_at(&parts[at], formula.time_after(at as i64)).len();
        is_all_parts = rest(0) == rest(1);
        if is_all_parts {
            break;
        }
    }
    let (cores, separate, loose) =
        cores(search, formula, listed[0], &HashSet::from_iter(cells_at(&parts[0], formula.time)))?;
    // A part within a separate cluster, such as a shuttle's block, need not keep to its own cycle.
    let in_separate: HashSet<&Cell> = separate.iter().flatten().collect();
    let is_free = |part: &&Part| !part.cells_at(formula.time).any(|cell| in_separate.contains(&cell));
    let free = Vec::from_iter(parts[0].iter().filter(is_free).cloned());
    let periods =
        Makeup { formula, patterns, cores: &cores, parts: &free, separate, loose }.periods(search)?;
    Ok(Growth {
        period: formula.period / periods,
        shift: cores[0].shift.map(|shift| shift / periods),
        cells_per_period: formula.gain as f64 / periods as f64,
        parts: if is_all_parts { parts } else { Default::default() },
        periods,
    })
}

/// The clusters of ordered cells that repeat alone and are wanted, at each reach in turn.
pub(super) fn parts_among(
    search: &mut FateSearch,
    cells: &[Cell],
    time: i64,
    ranges: &[i64],
    is_wanted: impl Fn(&Part) -> bool,
) -> Result<Vec<Part>, Cutoff> {
    let (mut rest, mut parts) = (cells.to_vec(), Vec::new());
    for ranges in ranges {
        let reach = ranges * search.timeline.rule.range();
        for cluster in clusters(&std::mem::take(&mut rest), reach) {
            search.monitor.check()?;
            match search.recogniser.recognise(&cluster, time, LONGEST_PART).filter(&is_wanted) {
                Some(part) => parts.push(part),
                None => rest.extend(cluster),
            }
        }
        rest.sort_unstable_by_key(Cell::place);
    }
    Ok(parts)
}

/// At least one core: those that move before one at rest, and the largest first. Also the separate clusters, which repeat
/// alone but are no parts, and the loose cells, which are in none of these and in no growing chain.
///
/// The far end of a stream or a trail is no core. What moves with it, if anything, repeats alone.
fn cores(
    search: &mut FateSearch,
    formula: &Formula,
    cells: &[Cell],
    in_parts: &HashSet<Cell>,
) -> Result<(Vec<Core>, Vec<Cluster>, Pattern), Cutoff> {
    let (mut ends, mut singles) = (BTreeSet::new(), BTreeMap::<Shift, Vec<Cell>>::new());
    for chain in &formula.chains {
        if chain.ends.grows() {
            ends.extend([chain.ends.0, chain.ends.1]);
        } else {
            singles.entry(chain.ends.0).or_default().push(chain.first);
        }
    }
    let range = search.timeline.rule.range();
    let mut repeats_alone = |cells: &[Cell], shift: Shift| {
        let alone = TimedPattern { time: formula.time, pattern: pattern_of(cells.iter().copied()) };
        let later = search.timeline.later(&alone, formula.time_after(1), search.monitor)?;
        Ok(later.pattern == alone.pattern.shifted(shift[0], shift[1]))
    };
    let (mut shifts, mut separate) = (BTreeSet::new(), BTreeMap::<Shift, Vec<Cluster>>::new());
    for (&shift, own) in &mut singles {
        for ranges in SEPARATE_REACHES {
            own.sort_unstable_by_key(Cell::place);
            for cluster in clusters(&std::mem::take(own), ranges * range) {
                if !cluster.iter().all(|cell| in_parts.contains(cell)) && repeats_alone(&cluster, shift)? {
                    separate.entry(shift).or_default().push(cluster);
                } else {
                    own.extend(cluster);
                }
            }
        }
        own.retain(|cell| !in_parts.contains(cell));
        if ends.contains(&shift) && !repeats_alone(own, shift)? {
            shifts.insert(shift);
        }
    }
    // A bare line that grows has nothing but its ends.
    let wicks = ends_of_wicks(formula, cells, in_parts, range);
    let bare = if shifts.is_empty() && wicks.is_empty() { ends } else { wicks };
    for shift in bare.into_iter().filter(|&shift| shifts.insert(shift)) {
        let cells = separate.remove(&shift).into_iter().flatten().flatten();
        singles.entry(shift).or_default().extend(cells.filter(|cell| !in_parts.contains(cell)));
    }
    let core = |shift| Core { cells: singles.remove(&shift).unwrap_or_default(), shift };
    let mut cores: Vec<Core> = shifts.into_iter().map(core).collect();
    cores.sort_by_key(|core| (core.shift == [0, 0], Reverse(core.cells.len())));
    Ok((cores, separate.into_values().flatten().collect(), pattern_of(singles.into_values().flatten())))
}

/// The moving ends of chains that are all of a piece. Each is a core, even if it has no cells but those of its chains.
fn ends_of_wicks(formula: &Formula, cells: &[Cell], in_parts: &HashSet<Cell>, range: i64) -> BTreeSet<Shift> {
    let rest = Vec::from_iter(cells.iter().copied().filter(|cell| !in_parts.contains(cell)));
    let pieces = clusters(&rest, range).into_iter().zip(0..);
    let piece_of: HashMap<Cell, usize> =
        pieces.flat_map(|(cells, piece)| cells.into_iter().map(move |cell| (cell, piece))).collect();
    let is_wick = |chain: &&Chain| {
        chain.length > 2
            && piece_of.get(&chain.first).is_some_and(|piece| piece_of.get(&chain.last()) == Some(piece))
    };
    let ends = formula.chains.iter().filter(is_wick).flat_map(|chain| [chain.ends.0, chain.ends.1]);
    ends.filter(|&shift| shift != [0, 0]).collect()
}

/// The cells at a formula's time, by what they do.
struct Makeup<'a> {
    formula: &'a Formula,
    /// All cells then, and a period later.
    patterns: [&'a Pattern; 2],
    cores: &'a [Core],
    parts: &'a [Part],
    separate: Vec<Cluster>,
    loose: Pattern,
}

impl Makeup<'_> {
    /// How many times in the formula's period the cores repeat, with all that they make.
    fn periods(&self, search: &mut FateSearch) -> Result<i64, Cutoff> {
        let (stride, mut periods) = (1 + i64::from(search.timeline.rule.strobes()), 1);
        for factors in prime_factors(self.formula.period / stride).chunk_by(i64::eq) {
            for factor in factors {
                if !self.repeats(search, periods * factor)? {
                    break;
                }
                periods *= factor;
            }
        }
        Ok(periods)
    }

    /// Whether after this fraction of the formula's period, all has moved with a core or gone its own way.
    fn repeats(&self, search: &mut FateSearch, periods: i64) -> Result<bool, Cutoff> {
        let Makeup { formula, patterns, cores, parts, separate, loose } = self;
        if cores.iter().flat_map(|core| core.shift).any(|shift| shift % periods != 0) {
            return Ok(false);
        }
        let time = formula.time + formula.period / periods;
        let mut run_on = |pattern: &Pattern| {
            let mut run =
                enter(search.timeline, &TimedPattern { time: formula.time, pattern: pattern.clone() })?;
            run.go_to(time, search.monitor).map(|()| run.snapshot().pattern)
        };
        let later = run_on(patterns[0])?;
        let sample = Sample::new(0, &later);
        let follows =
            |core: &Core, cell: Cell| sample.has(carried(cell, core.shift.map(|it| it / periods), 1));

        // A filter may thin a stream, so its middle counts as well as its core.
        let recurs = |core: &Core| {
            let is_its_own = |ends: Ends| ends.grows() && [ends.0, ends.1].contains(&core.shift);
            let middles =
                formula.chains.iter().filter(|it| is_its_own(it.ends)).map(|it| it.cell(it.length / 2));
            middles.chain(core.cells.iter().copied()).all(|cell| follows(core, cell))
        };
        // What looks like a part may come and go, as a boat does that stores a bit.
        let stays = |part: &Part| {
            part.cells_at(time).all(|cell| sample.has(cell))
                || cores.iter().any(|core| part.cells_at(formula.time).all(|cell| follows(core, cell)))
        };
        if !cores.iter().all(recurs) || !parts.iter().all(stays) {
            return Ok(false);
        }
        let mut unexplained =
            later.difference(&run_on(loose)?).difference(&pattern_of(cells_at(*parts, time)));
        for cluster in separate {
            let alone = run_on(&pattern_of(cluster.iter().copied()))?;
            let is_carried = |core: &Core| cluster.iter().all(|&cell| follows(core, cell));
            if !alone.difference(&later).is_empty() && !cores.iter().any(is_carried) {
                return Ok(false);
            }
            unexplained = unexplained.difference(&alone);
        }
        let without_core = |cells: Pattern, core: &Core| {
            let [dx, dy] = core.shift.map(|shift| shift / periods - shift);
            cells.difference(&patterns[1].shifted(dx, dy))
        };
        Ok(cores.iter().fold(unexplained, without_core).is_empty())
    }
}
