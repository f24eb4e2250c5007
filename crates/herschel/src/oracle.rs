//! The plain definition of a generation, to which the tests hold everything else.

use crate::rule::LongRange;
use crate::{Pattern, Rule, State, Topology};
use proptest::test_runner::{Config, RngSeed};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) type Cells = BTreeMap<(i64, i64), State>;

/// A fixed seed, so that a failure can be run again. `PROPTEST_RNG_SEED` tries another.
pub(crate) fn config(cases: u32) -> Config {
    let config = Config::default();
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1103) } else { config.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, ..config }
}

pub(crate) fn pattern_of(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().map(|(&at, &state)| (at, state)))
}

pub(crate) fn cells_of(pattern: &Pattern) -> Cells {
    let small = |coord| i64::try_from(&coord).unwrap();
    pattern.cells().map(|(at, state)| ((small(at.x), small(at.y)), state)).collect()
}

/// The cells one generation after `generation`.
pub(crate) fn step(cells: &Cells, rule: &Rule, topology: &Topology, generation: u64) -> Cells {
    let odd = generation % 2 == 1;
    let rule = rule.at(odd);
    if let Some(rule) = rule.margolus() {
        return step_blocks(cells, rule.table_at(odd), topology, odd);
    } else if let Some(rule) = rule.long_range() {
        return step_far(cells, rule, topology, odd);
    }
    let table = rule.life_like().map(|rule| rule.table_at(odd));
    let span = |side: Option<u32>| side.map(i64::from).map(|side| -(side / 2)..side - side / 2);
    let (columns, rows) = (span(topology.width()), span(topology.height()));
    let [left, top] = [&columns, &rows].map(|span| span.as_ref().map_or(0, |span| span.start));
    let around = |(x, y): (i64, i64)| {
        let seen = move |i: i64| topology.seen_at(x - left + i % 3 - 1, y - top + i / 3 - 1);
        (0..9).map(move |i| seen(i).map(|(x, y)| (x + left, y + top)))
    };
    let state = |at| cells.get(&at).copied().unwrap_or(0);
    let next = |at| {
        let Some(table) = table else {
            let states: Vec<State> = around(at).map(|seen| seen.map_or(0, state)).collect();
            return rule.tabular().unwrap().diagram(odd).next(|place| states[place]);
        };
        let index = around(at).fold(0, |index, seen| index << 1 | usize::from(seen.map(state) == Some(1)));
        match (state(at), table.get(index)) {
            (0 | 1, true) => 1,
            (0, false) => 0,
            (state, _) => ((u16::from(state) + 1) % rule.states()) as State,
        }
    };
    let places: BTreeSet<_> = match (columns.clone(), rows.clone()) {
        (Some(columns), Some(rows)) if columns.end * rows.end < 10_000 => {
            columns.flat_map(|x| rows.clone().map(move |y| (x, y))).collect()
        }
        _ => cells.keys().flat_map(|&at| around(at).flatten()).collect(),
    };
    places.into_iter().map(|at| (at, next(at))).filter(|&(_, state)| state != 0).collect()
}

/// The cell at a place, on a grid with no twist or shift.
fn on_grid(x: i64, y: i64, topology: &Topology) -> Option<(i64, i64)> {
    let along = |at: i64, side: Option<u32>| {
        let Some(side) = side.map(i64::from) else { return Some(at) };
        let wrapped = (at + side / 2).rem_euclid(side) - side / 2;
        (wrapped == at || topology.is_plain_torus()).then_some(wrapped)
    };
    along(x, topology.width()).zip(along(y, topology.height()))
}

fn step_blocks(cells: &Cells, table: [u8; 16], topology: &Topology, odd: bool) -> Cells {
    let start = |at: i64| at - (at + i64::from(odd)).rem_euclid(2);
    let next = |&(x, y): &(i64, i64)| {
        let block = (0..4)
            .filter_map(move |bit| Some((bit, on_grid(start(x) + bit % 2, start(y) + bit / 2, topology)?)));
        let number: usize = block.clone().map(|(bit, at)| usize::from(cells.contains_key(&at)) << bit).sum();
        block.filter(move |(bit, _)| table[number] >> bit & 1 == 1).map(|(_, at)| (at, 1))
    };
    cells.keys().flat_map(next).collect()
}

fn step_far(cells: &Cells, rule: &LongRange, topology: &Topology, odd: bool) -> Cells {
    let (mut sums, values, reach) = (BTreeMap::<_, i32>::new(), rule.values(), rule.reach());
    if let Some(threshold) = rule.cyclic_threshold() {
        let around = |(x, y): (i64, i64)| {
            let offsets = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy)));
            offsets
                .filter(|&(dx, dy)| rule.weight(dx, dy) != 0)
                .map(move |(dx, dy)| on_grid(x + i64::from(dx), y + i64::from(dy), topology))
        };
        let state = |at: Option<(i64, i64)>| at.and_then(|at| cells.get(&at).copied()).unwrap_or(0);
        let next = |at| {
            let successor = ((u16::from(state(Some(at))) + 1) % rule.states) as State;
            let count = around(at).filter(|&seen| state(seen) == successor).count();
            (at, if count as i32 >= threshold { successor } else { state(Some(at)) })
        };
        let places: BTreeSet<_> = cells.keys().flat_map(|&at| around(at).flatten()).collect();
        return places.into_iter().map(next).filter(|&(_, state)| state != 0).collect();
    }
    for (&(x, y), &state) in cells {
        let value = values.as_ref().map_or((state == 1).into(), |values| values[usize::from(state)]);
        for (dx, dy) in (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy))) {
            if let Some((x, y)) = on_grid(x - i64::from(dx), y - i64::from(dy), topology) {
                let upside_down = rule.is_triangular() && (x + y) % 2 != 0;
                *sums.entry((x, y)).or_default() +=
                    value * rule.weight(dx, if upside_down { -dy } else { dy });
            }
        }
    }
    let outcomes = [0, 1].map(|state| rule.outcome(state, odd));
    let next = |(at, sum)| {
        let state = cells.get(&at).copied().unwrap_or(0);
        let lives = outcomes.get(usize::from(state)).is_some_and(|outcome| {
            outcome.sums.iter().any(|&(low, high)| (low..=high).contains(&sum)) != outcome.inverted
        });
        (at, if lives || state == 0 { lives.into() } else { ((u16::from(state) + 1) % rule.states) as State })
    };
    sums.into_iter().map(next).filter(|&(_, state)| state != 0).collect()
}
