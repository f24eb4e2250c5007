use super::*;
use crate::analysis::census::DocumentFrame;
use crate::analysis::parts::Recogniser;
use crate::analysis::{Budget, Fate, FateKind};
use crate::oracle::{self, Cells};
use crate::{Coord, Document, Options, Rulestring, Simulation};
use proptest::prelude::*;
use std::ops::ControlFlow::Continue;

fn document(pattern: &str, rule: &str) -> Document {
    let Rulestring { rule, topology } = rule.parse().unwrap();
    Document { rule, topology: topology.unwrap_or_default(), ..Document::resolve(pattern).unwrap() }
}

/// Calls `then` with the strides once they alone have searched these generations.
fn after_strides<T>(
    document: &Document,
    generations: i64,
    then: impl FnOnce(&mut FateSearch, Strides) -> T,
) -> T {
    let (start, options) = (i64::from(document.generation.0.bit(0)), Options::default().threads(1));
    let mut search = FateSearch {
        timeline: &Timeline { rule: document.rule.clone(), topology: document.topology, options, start },
        recogniser: &mut Recogniser::new(&document.rule, 1 << 16),
        monitor: &mut Monitor::default(),
        horizon: start + generations,
        most_cells: None,
        snapshots: vec![TimedPattern { time: start, pattern: document.pattern.clone() }],
        populations: BTreeMap::new(),
        meeting: None,
    };
    let mut strides = Strides { due: i64::MAX, ..Strides::new(&search) };
    strides.finish(search.monitor).unwrap();
    then(&mut search, strides)
}

fn repeat_within(document: &Document, generations: i64) -> Option<(i64, [i64; 2])> {
    after_strides(document, generations, |_, strides| match strides.found? {
        Explanation::Repeats { period, shift, .. } => Some((period, shift)),
        _ => None,
    })
}

fn fate_within(document: &Document, budget: Budget) -> Fate {
    Fate::of_with(document, &budget, &Options::default().threads(1), |_| Continue(())).unwrap()
}

/// The first generation of the cycle and its period, if the oracle goes through it in time and cells are left.
fn cycle_by_oracle(
    mut cells: Cells,
    document: &Document,
    first: u64,
    generations: u64,
) -> Option<(u64, u64)> {
    let mut seen = HashMap::default();
    for age in 0..generations {
        let table = (first + age) % 2 == 1 && document.rule.strobes();
        if cells.is_empty() {
            break;
        } else if let Some(then) = seen.insert((oracle::pattern_of(&cells), table), age) {
            return Some((then, age - then));
        }
        cells = oracle::step(&cells, &document.rule, &document.topology, first + age);
    }
    None
}

proptest! {
    #![proptest_config(oracle::config(120))]

    #[test]
    fn the_strides_find_the_cycle_that_the_oracle_does(
        rule in prop::sample::select(&["B3/S23", "B36/S125", "B2-a/S12", "B1357/S1357", "345/2/4", "B013468/S02"][..]),
        grid in prop::sample::select(&["P7,6", "T6,7", "T9,8", "K7*,6", "K9*,8", "S7", "T7+2,6", "C6,7"][..]),
        places in prop::collection::vec((-3..3i64, -3..3i64), 5..20),
        first in 0..2u64,
    ) {
        let cells: Cells = places.into_iter().map(|place| (place, 1)).collect();
        let pattern = oracle::pattern_of(&cells);
        let document = Document { pattern, generation: first.into(), ..document("o!", &format!("{rule}:{grid}")) };
        let Some((lifespan, period)) = cycle_by_oracle(cells, &document, first, 700) else { return Ok(()) };
        let fate = after_strides(&document, 800, |search, strides| {
            let (start, topology) = (search.timeline.start, document.topology);
            search.conclude(strides.found.unwrap(), &DocumentFrame { start, origin: Default::default(), topology })
        });
        let fate = fate.unwrap();
        prop_assert_eq!((fate.lifespan, fate.period), (Some(lifespan.into()), Some(period.into())));
    }

    #[test]
    fn a_key_depends_on_the_cells_and_not_on_their_place(
        cells in prop::collection::vec(((-200..200i64, -200..200i64), 1..=255u8), 2..60),
        (dx, dy, power) in (any::<i64>(), any::<i64>(), 0..100u32),
    ) {
        let rule = "23/3/256".parse().unwrap();
        let timeline = Timeline { rule, topology: Default::default(), options: Options::default(), start: 0 };
        let key = |pattern: crate::Pattern| timeline.key(&TimedPattern { time: 0, pattern: pattern.clone() }, &pattern.bounds().unwrap());
        let mut changed: Cells = cells.iter().copied().collect();
        let pattern = oracle::pattern_of(&changed);
        let far = Coord(num_bigint::BigInt::from(dx) << power);
        prop_assert_eq!(key(pattern.shifted(far, dy)), key(pattern.clone()));
        changed.insert(cells[0].0, changed[&cells[0].0] % 255 + 1);
        prop_assert_ne!(key(oracle::pattern_of(&changed)), key(pattern));
    }

    #[test]
    fn a_multiple_gives_the_least_period_and_anything_else_none(
        (name, period) in prop::sample::select(&[("block", 1), ("lwss", 4), ("sir robin", 6), ("pentadecathlon", 15)][..]),
        multiple in 1..500i64,
    ) {
        let found = after_strides(&document(name, "Life"), 0, |search, _| {
            search.horizon = multiple;
            search.test_period(Some(&multiple.unsigned_abs().into())).unwrap()
        });
        let found = found.map(|it| matches!(it, Explanation::Repeats { period: least, .. } if least == period));
        prop_assert_eq!(found, (multiple % period == 0).then_some(true));
    }
}

#[test]
fn a_long_cycle_is_found_in_its_first_period() {
    let glider = document("glider", "Life:K101*,103");
    assert_eq!(repeat_within(&glider, 83_224), Some((83_224, [0, 0])));
    assert_eq!(repeat_within(&glider, 83_223), None);
    assert_eq!(repeat_within(&document("copperhead", "Life"), 10).map(|(period, _)| period), Some(10));
}

#[test]
fn undecided_waits_for_the_strides() {
    let glider = document("glider", "Life:K21*,23");
    let (period, _) = repeat_within(&glider, 1 << 20).unwrap();
    let fate = fate_within(&glider, Budget::default().generations(period.unsigned_abs()));
    assert_eq!((fate.fate, fate.period), (FateKind::Oscillator, Some(period.unsigned_abs().into())));
}

#[test]
fn a_wrong_period_changes_no_answer() {
    let (pentomino, budget) = (document("r-pentomino", "Life"), Budget::default().generations(5000u32));
    for period in [0u32, 2, 1103, 9999] {
        assert_eq!(fate_within(&pentomino, budget.clone().period(period)).lifespan, Some(1103u32.into()));
    }
}

#[test]
fn a_law_has_the_least_period_and_holds_further_on() {
    for (name, term, period) in
        [("max", "t²/4", 4), ("breeder", "t²/768", 960), ("gosper glider gun", "t/6", 30)]
    {
        let pattern = document(name, "Life");
        let law = after_strides(&pattern, if name == "max" { 512 } else { 8192 }, |_, strides| {
            strides.fits.iter().find_map(|fit| fit.law(&strides.populations, 0)).unwrap()
        });
        assert_eq!((law.to_string(), law.period), (term.into(), period), "{name}");

        let (mut run, span) = (Simulation::new(&pattern).unwrap(), period << 10);
        let mut differences =
            [(); 3].map(|()| run.advance(span).map(|()| run.population().to_f64()).unwrap());
        (0..law.degree)
            .for_each(|_| (0..2).for_each(|at| differences[at] = differences[at + 1] - differences[at]));
        let (cells, generations) = (law.coefficient.0.to_f64(), law.coefficient.1.to_f64());
        assert_eq!(differences[0] * generations, cells * f64::from(law.degree) * span.pow(law.degree) as f64);
    }
}

#[test]
fn a_law_that_a_later_population_breaks_or_outdates_is_dropped() {
    after_strides(&document("gosper glider gun", "Life"), 8192, |_, strides| {
        let has_law =
            |time: i64, cells: u32| strides.fits[0].law(&[(time, cells.into())].into(), 0).is_some();
        assert_eq!([has_law(9600, 1636), has_law(9600, 1637), has_law(96_001, 1)], [true, false, false]);
    });
}

#[test]
fn a_law_is_told_as_observed() {
    let max = document("max", "Life");
    let fate = fate_within(&max, Budget::default().generations(1024u32));
    assert_eq!((fate.fate, fate.proved), (FateKind::Undecided, false));
    assert!(
        fate.to_string().contains("From generation 128 to 1024 it was observed to grow as t²/4"),
        "{fate}"
    );
    let facts = r#""law":{"degree":2,"period":4,"coefficient":"1/4"},"law_generations":[128,1024]"#;
    assert!(fate.to_json(&max).contains(facts));

    let chaos = fate_within(&document("acorn", "Life"), Budget::default().generations(2048u32));
    assert_eq!(chaos.observation.unwrap().law, None);
}
