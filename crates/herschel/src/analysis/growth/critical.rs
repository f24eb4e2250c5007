//! The periods in which a formula has to be tested. In any other, the surroundings of every place are a copy of some
//! in an earlier period. docs/fate.md gives the argument, in the terms that are used here.

use super::formula::{Ends, Formula};
use super::zone::{Zone, overlap};
use crate::analysis::parts::{Cell, clusters};
use crate::analysis::{Cutoff, Monitor};
use foldhash::{HashMap, HashSet};
use num_integer::Integer;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// A set of frames, with a bit for each. Leaving frames out only makes more periods critical.
type Frames = u128;
/// A frame that takes more periods than this is left out.
const LONGEST_FRAME: i128 = 256;
/// Cells at least this close share a zone, which keeps zones few.
const NEAR: i64 = 64;

/// A shift of space and time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Frame {
    periods: i128,
    shift: [i128; 2],
}

impl Frame {
    fn of(shift: [i64; 2]) -> Frame {
        Frame { periods: 1, shift: shift.map(i128::from) }
    }

    /// How far it gets ahead of something that has this shift in each period.
    fn lead(self, shift: [i64; 2]) -> [i128; 2] {
        [0, 1].map(|axis| self.shift[axis] - self.periods * i128::from(shift[axis]))
    }

    fn times(self, factor: i128) -> Frame {
        Frame { periods: self.periods * factor, shift: self.shift.map(|shift| shift * factor) }
    }

    /// How many times it must be repeated to take such chains onto themselves, but for their ends. `None` unless its
    /// velocity is that of an end or lies between them.
    fn repeats_to_keep(self, ends: Ends) -> Option<i128> {
        let ([first, last], step) = ([ends.0, ends.1].map(|it| self.lead(it)), ends.step().map(i128::from));
        let is_between = cross(first, last) == 0 && first[0] * last[0] <= 0 && first[1] * last[1] <= 0;
        let axis = usize::from(step[0] == 0);
        is_between.then(|| if ends.grows() { step[axis].abs() / step[axis].gcd(&first[axis]) } else { 1 })
    }

    /// That of the place where two kinds of chain will cross for ever, if there is one.
    fn of_crossing(a: Ends, b: Ends) -> Option<Frame> {
        let [along, against, gap] = [a, b, Ends(a.0, b.0)].map(|ends| ends.step().map(i128::from));
        let sign = cross(along, against).signum();
        let [whole, of_a, of_b] =
            [(along, against), (gap, against), (gap, along)].map(|(u, v)| sign * cross(u, v));
        (0 < of_a.min(of_b) && of_a.max(of_b) < whole).then(|| {
            let shift = [0, 1].map(|axis| whole * i128::from(a.0[axis]) + of_a * along[axis]);
            let common = whole.gcd(&shift[0]).gcd(&shift[1]);
            Frame { periods: whole / common, shift: shift.map(|shift| shift / common) }
        })
    }
}

fn cross(a: [i128; 2], b: [i128; 2]) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

/// The critical periods from `start` on, ordered by their first. The ranges may overlap. Light covers `range` cells in
/// a generation.
pub(super) fn critical_periods(
    formula: &Formula,
    start: i64,
    range: i64,
    monitor: &mut Monitor,
) -> Result<Vec<RangeInclusive<i128>>, Cutoff> {
    let kinds: BTreeSet<Ends> = formula.chains.iter().map(|chain| chain.ends).collect();
    let frames = frames(&kinds);
    let shifts = || kinds.iter().flat_map(|ends| [ends.0, ends.1]);
    let reach = shifts().flatten().map(i64::abs).fold(formula.period * range, i64::max);
    let leads = frames.iter().flat_map(|frame| shifts().flat_map(|shift| frame.lead(shift)));
    let margin = i128::from(reach) + leads.map(i128::abs).max().unwrap_or(0);
    let kept_by = |zone: &Zone| -> Frames {
        let keeps = |frame: &Frame| frame.repeats_to_keep(zone.ends) == Some(1);
        frames.iter().zip(0..).map(|(frame, bit)| Frames::from(keeps(frame)) << bit).sum()
    };
    let zones = zones(formula, margin);
    let zones: Vec<(&Zone, Frames)> = zones.iter().map(|zone| (zone, kept_by(zone))).collect();

    let (start, longest) = (i128::from(start), frames.iter().map(|frame| frame.periods).max().unwrap_or(1));
    let mut critical = HashSet::from_iter([start..=start + longest - 1]);
    let mut note = |zones: &[&Zone]| {
        let (first, last) = overlap(zones).into_inner();
        critical.extend(Some(first.max(start)..=last).filter(|periods| !periods.is_empty()));
    };
    for (index, (a, of_a)) in zones.iter().enumerate() {
        for (before, (b, of_b)) in zones[..index].iter().enumerate() {
            let shared = of_a & of_b;
            if shared == 0 {
                monitor.check()?;
                note(&[a, b]);
            } else if a.ends.grows() && b.ends.grows() {
                // Three that grow can share a frame two by two, and yet have none in common.
                monitor.check()?;
                let is_third = |&&(_, of_c): &&(&Zone, Frames)| {
                    of_c & shared == 0 && of_c & of_a != 0 && of_c & of_b != 0
                };
                zones[..before].iter().filter(is_third).for_each(|(c, _)| note(&[a, b, c]));
            }
        }
    }
    let mut critical = Vec::from_iter(critical);
    critical.sort_unstable_by_key(|periods| (*periods.start(), *periods.end()));
    Ok(critical)
}

/// One frame for the velocity of each end and each crossing. It keeps all chains that any of that velocity would.
fn frames(kinds: &BTreeSet<Ends>) -> Vec<Frame> {
    let of_ends = kinds.iter().flat_map(|ends| [ends.0, ends.1].map(Frame::of));
    let crossings = kinds.iter().flat_map(|&a| kinds.iter().filter_map(move |&b| Frame::of_crossing(a, b)));
    let lengthened = |frame: Frame| {
        kinds.iter().try_fold(frame, |frame, &ends| {
            let repeats = frame.repeats_to_keep(ends).unwrap_or(1);
            (frame.periods * repeats <= LONGEST_FRAME).then(|| frame.times(repeats))
        })
    };
    let short = of_ends.chain(crossings).filter(|frame| frame.periods <= LONGEST_FRAME);
    BTreeSet::from_iter(short).into_iter().filter_map(lengthened).take(Frames::BITS as usize).collect()
}

/// Zones for all chains, and for their ends as single cells. How they are grouped matters only for speed.
fn zones(formula: &Formula, margin: i128) -> Vec<Zone> {
    let side = NEAR.max(margin as i64);
    let square = |cell: Cell| Cell { x: cell.x.div_euclid(side), y: cell.y.div_euclid(side), state: 1 };
    let squares = formula.chains.iter().flat_map(|chain| [chain.first, chain.last()].map(square));
    let mut squares = Vec::from_iter(HashSet::from_iter(squares));
    squares.sort_unstable_by_key(Cell::place);
    let groups = clusters(&squares, 1).into_iter().enumerate();
    let group_of: HashMap<Cell, usize> =
        groups.flat_map(|(group, squares)| squares.into_iter().map(move |square| (square, group))).collect();

    let mut zones = BTreeMap::new();
    let mut include = |ends: Ends, cells: &[Cell]| {
        let zone =
            zones.entry((ends, group_of[&square(cells[0])])).or_insert_with(|| Zone::new(ends, margin));
        cells.iter().for_each(|&cell| zone.include(cell));
    };
    for chain in &formula.chains {
        let Ends(of_first, of_last) = chain.ends;
        include(chain.ends, &[chain.first, chain.last()]);
        include(Ends(of_first, of_first), &[chain.first]);
        include(Ends(of_last, of_last), &[chain.last()]);
    }
    zones.into_values().collect()
}
