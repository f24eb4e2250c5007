//! The rules in which a pattern works, its cycle, its components and its objects.

use super::*;
use crate::oracle::{self, Cells};
use crate::rule::{LifeLike, Table};
use crate::{Coord, Document, Options, Pattern, Rule, Rulestring, RunError, Simulation, Topology, Transform};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

const BRAIN_SHIP: &str = "x = 2, y = 2, rule = /2/3\n2A$2B!";

fn document(pattern: &str, rule: &str) -> Document {
    let Rulestring { rule, topology } = rule.parse().unwrap();
    Document { rule, topology: topology.unwrap_or_default(), ..Document::resolve(pattern).unwrap() }
}

fn fate(document: &Document) -> Fate {
    let budget = Budget::default().generations(1u32 << 14);
    Fate::of_with(document, &budget, &Options::default().threads(1), |_| Continue(())).unwrap()
}

fn cycle(document: &Document) -> Result<Cycle, AnalysisError> {
    let budget = Budget::default().generations(1u32 << 14);
    Cycle::of_with(document, &budget, &Options::default().threads(1), |_| Continue(()))
}

fn after(document: &Document, generations: u64) -> Document {
    let mut simulation = Simulation::new(document).unwrap();
    simulation.advance(generations).unwrap();
    simulation.document()
}

/// The 102 transitions, each as the neighbourhoods that it covers.
fn transitions() -> Vec<Table> {
    let turned = |cells: usize, turn: Transform| {
        let bit = |at: i32| turn.apply(at % 3 - 1, at / 3 - 1);
        (0..9).filter(|at| cells >> at & 1 == 1).map(bit).map(|(x, y)| 1 << (3 * y + x + 4)).sum()
    };
    let classes: BTreeSet<BTreeSet<usize>> =
        (0..512).map(|cells| Transform::ALL.map(|turn| turned(cells, turn)).into()).collect();
    classes.iter().map(|class| Table::from_fn(|cells| class.contains(&cells))).collect()
}

/// Both rules give the pattern's phases. A transition in which they differ is free, and no other is.
fn check_rules_by_brute_force(document: &Document) {
    let found = fate(document);
    let [least, greatest] = [found.min_rule, found.max_rule].map(|rule| rule.unwrap().life_like().unwrap());
    let (start, period) = (u64::try_from(&document.generation).unwrap(), found.period.unwrap());
    let step = |cells: &Cells, rule: &Rule, age| oracle::step(cells, rule, &document.topology, start + age);
    let mut phases = vec![oracle::cells_of(&document.pattern)];
    for age in 0..u64::try_from(&period).unwrap() {
        phases.push(step(&phases[age as usize], &document.rule, age));
    }
    let works = |table| {
        let rule = LifeLike { table, ..least }.into();
        phases.windows(2).zip(0..).all(|(pair, age)| step(&pair[0], &rule, age) == pair[1])
    };
    let own = document.rule.life_like().unwrap();
    assert!(works(least.table) && works(greatest.table) && least.states == own.states);
    assert!((least.table & !own.table | own.table & !greatest.table).is_never_set());
    for transition in transitions() {
        let is_free = !((least.table ^ greatest.table) & transition).is_never_set();
        if transition.get(0) || transition.get(Table::FULL) && own.table.get(0) {
            assert!(!is_free, "the background stays as it is");
        } else {
            assert_eq!([least, greatest].map(|rule| works(rule.table ^ transition)), [is_free; 2]);
        }
    }
}

fn small_grids() -> impl Strategy<Value = Topology> {
    (2..8u32, 2..8u32, 0..7usize).prop_map(|(w, h, kind)| {
        let spellings = [
            format!("P{w},{h}"),
            format!("T{w},{h}"),
            format!("T{w}+1,{h}"),
            format!("K{w}*,{h}"),
            format!("K{w},{}*+1", 2 * h),
            format!("C{w},{h}"),
            format!("S{w}"),
        ];
        spellings[kind].parse().unwrap()
    })
}

/// Some of the cells of a small board.
fn filling(topology: Topology, bits: u128) -> Document {
    let board = Pattern::filled(&topology.board().unwrap(), 1);
    let cells = board.cells().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, (place, _))| place);
    Document { topology, ..Pattern::from_iter(cells).into() }
}

/// Components by flooding, given the places that are one step from each.
fn flooded(pattern: &Pattern, near: impl Fn((i64, i64)) -> Vec<(i64, i64)>) -> Vec<Pattern> {
    let mut rest: BTreeSet<_> = oracle::cells_of(pattern).into_keys().map(|(x, y)| (y, x)).collect();
    let mut components = Vec::new();
    while let Some((y, x)) = rest.pop_first() {
        let (mut found, mut next) = (vec![(x, y)], 0);
        while let Some(&place) = found.get(next) {
            found.extend(near(place).into_iter().filter(|&(x, y)| rest.remove(&(y, x))));
            next += 1;
        }
        components.push(Pattern::from_iter(found));
    }
    components
}

fn offsets(nearness: Nearness) -> Vec<(i64, i64)> {
    let is_near = |&(x, y): &(i64, i64)| match nearness {
        Nearness::Moore(steps) => x.abs().max(y.abs()) <= steps.into(),
        Nearness::VonNeumann(steps) => x.abs() + y.abs() <= steps.into(),
    };
    (-9..=9).flat_map(|x| (-9..=9).map(move |y| (x, y))).filter(is_near).collect()
}

/// Each object is made again from its shape, transform, place and phase, and together they are the pattern.
fn check_objects(document: &Document) -> Vec<PlacedObject> {
    let objects = document.objects().unwrap();
    for object in &objects {
        let pattern =
            object.shape.transformed(object.transform).at_origin().shifted(&object.at.x, &object.at.y);
        let made = after(&Document { rule: document.rule.clone(), ..pattern.into() }, object.phase);
        assert_eq!(made.pattern, object.pattern());
        assert!(object.phase < object.period);
        if let Some(apgcode) = object.apgcode.as_ref().filter(|_| document.rule == Rule::LIFE) {
            assert_eq!(object.shape, Document::resolve(apgcode).unwrap().pattern);
        }
    }
    assert_eq!(Pattern::union_of(objects.iter().map(PlacedObject::pattern)), document.pattern);
    objects
}

proptest! {
    // Each random rule needs a circuit of its own, which is slow to make.
    #![proptest_config(oracle::config(20))]

    #[test]
    fn the_rules_of_a_cycle_on_a_board_match_brute_force(
        topology in small_grids(), cells: u128, chosen: u128, sparse: u128, states in prop_oneof![Just(2u16), 2..5u16],
    ) {
        let picked = transitions().into_iter().enumerate().filter(|(at, _)| (chosen & sparse) >> at & 1 == 1);
        let table = picked.fold(Table::LIFE, |table, (_, transition)| table ^ transition);
        let table = Table::from_fn(|cells| table.get(cells) && (cells > 0 || states == 2));
        let rule = Rule::from_table(table, states);
        let mut history = vec![oracle::cells_of(&filling(topology, cells).pattern)];
        for generation in 0..100 {
            history.push(oracle::step(&history[generation], &rule, &topology, generation as u64));
        }
        let last = history.pop().unwrap();
        prop_assume!(!last.is_empty() && history[40..].iter().step_by(2).any(|cells| *cells == last));
        check_rules_by_brute_force(&Document { rule, topology, ..oracle::pattern_of(&last).into() });
    }
}

proptest! {
    #![proptest_config(oracle::config(60))]

    #[test]
    fn components_match_flooding(
        cells in prop::collection::vec((-40..40i64, -20..20i64), 0..300), steps in 0..9u32, is_moore: bool,
    ) {
        let nearness = if is_moore { Nearness::Moore(steps) } else { Nearness::VonNeumann(steps) };
        let (pattern, offsets) = (Pattern::from_iter(cells), offsets(nearness));
        let wanted = flooded(&pattern, |(x, y)| offsets.iter().map(|(dx, dy)| (x + dx, y + dy)).collect());
        prop_assert_eq!(Vec::from_iter(Document::from(pattern).components(nearness).unwrap()), wanted);
    }

    #[test]
    fn components_touch_across_joined_edges(topology in small_grids(), bits: [u128; 2], is_moore: bool) {
        let nearness = if is_moore { Nearness::Moore(1) } else { Nearness::VonNeumann(1) };
        let (document, (left, top)) = (filling(topology, bits[0] & bits[1]), topology.corner());
        let wanted = flooded(&document.pattern, |(x, y)| {
            let seen = offsets(nearness).into_iter().filter_map(|(dx, dy)| topology.seen_at(x - left + dx, y - top + dy));
            seen.map(|(x, y)| (x + left, y + top)).collect()
        });
        prop_assert_eq!(Vec::from_iter(document.components(nearness).unwrap()), wanted);
    }

    #[test]
    fn the_objects_of_ash_are_those_of_its_census(cells: u128) {
        let soup = Document { topology: Topology::PLANE, ..filling("P11,11".parse().unwrap(), cells) };
        let found = fate(&soup);
        let (Some(lifespan), Some(census)) = (found.lifespan, found.census) else { return Ok(()) };
        let mut counts = std::collections::BTreeMap::new();
        for object in check_objects(&after(&soup, u64::try_from(&lifespan).unwrap())) {
            *counts.entry(object.apgcode).or_default() += 1;
        }
        prop_assert_eq!(counts, census.into_iter().map(|object| (object.apgcode, object.count)).collect());
    }
}

#[test]
fn the_rules_of_what_repeats_on_the_plane_or_a_tube_match_brute_force() {
    let cases = [
        ("glider", "Life"),
        ("glider", "B3/S23:T0,7"),
        ("glider", "B0123478/S01234678"),
        ("lwss", "B3/S23:P0,9"),
        ("pulsar", "Life"),
        ("block", "B36/S23"),
        ("o!", "B2/S0V"),
        (BRAIN_SHIP, "/2/3"),
        ("o!", "B0/S"),
    ];
    for (pattern, rule) in cases {
        // At some of these places it lies across the corner of a leaf, or of the whole tree.
        for (corner, generation) in [(-1, 0), (30, 1)] {
            let mut document = document(pattern, rule);
            let down = if document.topology.is_plane() { corner } else { -2 };
            document.pattern = document.pattern.at_origin().shifted(corner, down);
            check_rules_by_brute_force(&after(&document, generation));
        }
    }
}

#[test]
fn the_rules_are_in_the_words_and_are_left_out_where_they_do_not_apply() {
    let glider = fate(&document("glider", "Life"));
    assert_eq!(glider.min_rule.as_ref().unwrap().to_string(), "B3aijn/S2ae3jnr");
    assert!(glider.to_string().contains("isotropic rules, from B3aijn/S2ae3jnr to B"));
    assert_eq!(fate(&document("glider", "LifeHistory")).max_rule, glider.max_rule);
    assert!(fate(&document("block", "Life")).to_string().contains("2^98 isotropic rules, from B/S3a to "));
    for (pattern, rule) in [
        ("r-pentomino", "Life"),
        ("empty", "Life"),
        ("o!", "B2/S0H"),
        ("x = 1, y = 1, rule = WireWorld\nC!", "WireWorld"),
    ] {
        assert_eq!(fate(&document(pattern, rule)).min_rule, None, "{pattern} in {rule}");
    }
}

#[test]
fn the_rules_cost_what_the_distinct_squares_do() {
    let mut blocks = document("block", "Life");
    for doubling in 2..30 {
        blocks.pattern = blocks.pattern.union(&blocks.pattern.shifted(1 << doubling, 0));
    }
    assert_eq!(fate(&blocks).min_rule.unwrap().to_string(), "B/S3a");
    let long = fate(&document("glider", "B3/S23:T1009,1013"));
    assert_eq!((long.period, long.min_rule), (Some((4 * 1009 * 1013u32).into()), None));
}

#[test]
fn a_cycle_agrees_with_the_fate_and_runs_both_ways() {
    let cases = [
        ("block", "Life"),
        ("pentadecathlon", "Life"),
        ("sir robin", "Life"),
        ("glider", "B3/S23:T8,9"),
        ("glider", "B3/S23:T0,8"),
        ("blinker", "B3/S23:P9,9"),
        (BRAIN_SHIP, "/2/3"),
        ("o!", "B0/S"),
    ];
    for (pattern, rule) in cases {
        let document = after(&document(pattern, rule), 1);
        let (found, cycle) = (fate(&document), cycle(&document).unwrap());
        assert_eq!(
            (Some(cycle.period()), Some(cycle.shift())),
            (found.period.as_ref(), found.shift.as_ref())
        );
        assert_eq!(
            (cycle.speed(), cycle.apgcode()),
            (found.speed(), Ok(found.apgcode)),
            "{pattern} in {rule}"
        );
        let phases: Vec<_> = cycle.phases().map(Result::unwrap).collect();
        assert_eq!(*cycle.period(), phases.len().into());
        assert!(phases.iter().zip(0..).all(|(phase, age)| *phase == after(&document, age)));
        for generations in [0, 1, 2, 7, 1001] {
            assert_eq!(cycle.at(generations), Ok(after(&document, generations)));
            let earlier = cycle.at(-Coord::from(generations)).unwrap();
            assert_eq!(after(&earlier, generations).pattern, document.pattern, "{pattern} in {rule}");
        }
    }
}

#[test]
fn a_cycle_reaches_any_generation_and_drops_trails() {
    let (glider, far) = (document("glider", "Life"), "-1e300".parse::<Coord>().unwrap());
    assert_eq!(cycle(&glider).unwrap().at(&far * 4).unwrap().pattern, glider.pattern.shifted(&far, &far));
    let traced = after(&document("glider", "LifeHistory"), 8);
    assert_eq!(cycle(&traced).unwrap().at(-8), Ok(document("glider", "LifeHistory")));
}

#[test]
fn what_has_no_cycle_says_why() {
    let error = |pattern| cycle(&document(pattern, "Life")).unwrap_err();
    assert_eq!(error("r-pentomino"), AnalysisError::NotRepeating(FateKind::Settles));
    assert_eq!(error("empty"), AnalysisError::NotRepeating(FateKind::Dies));
    assert_eq!(error("gosper glider gun").to_string(), "the pattern does not repeat: it keeps growing");
    let (acorn, options) = (document("acorn", "Life"), Options::default());
    let short = Cycle::of_with(&acorn, &Budget::default().generations(100u32), &options, |_| Continue(()));
    assert_eq!(short.unwrap_err().to_string(), "the pattern was not seen to repeat in 100 generations");
    let stopped = Cycle::of_with(&acorn, &Budget::default(), &options, |_| Break(()));
    assert!(matches!(stopped, Err(AnalysisError::Run(RunError::Stopped(_)))));
}

#[test]
fn objects_may_be_about_to_collide_and_a_loop_is_one() {
    let names =
        |document: &Document| Vec::from_iter(check_objects(document).iter().map(|object| object.name));
    let glider = document("glider", "Life").pattern;
    let collision = glider.union(&glider.transformed(Transform::FlipX).shifted(20, 1));
    assert_eq!(names(&collision.shifted("1e30".parse::<Coord>().unwrap(), 0).into()), [Some("glider"); 2]);
    assert_eq!(names(&document("2ob2o$2ob2o!", "Life")), [Some("block"); 2]);
    assert_eq!(names(&after(&document("queen bee shuttle", "Life"), 17)).len(), 1);
    assert_eq!(names(&after(&document(BRAIN_SHIP, "/2/3"), 3)), [None]);
    assert_eq!(names(&after(&document("o9bo!", "B0/S"), 1)).len(), 2);
    assert_eq!(names(&Document::default()), []);
    assert_eq!(document("acorn", "Life").objects().unwrap_err(), AnalysisError::NotObjects);
}

#[test]
fn an_object_may_lie_across_the_edge_of_a_torus() {
    let split = document("block", "B3/S23:T10,10").shifted(4, 4).unwrap();
    let objects = split.objects().unwrap();
    assert_eq!((objects.len(), objects[0].name, objects[0].pattern()), (1, Some("block"), split.pattern));
    let ring = filling("T5,5".parse().unwrap(), 0b11111);
    assert_eq!(ring.objects().unwrap_err(), AnalysisError::NotObjects);
}

#[test]
fn a_great_distance_costs_no_more_and_a_huge_pattern_is_refused() {
    let pair = Document::from(Pattern::from_iter([(0, 0), (4_000_000_000i64, 0)]));
    let count =
        |document: &Document, steps| document.components(Nearness::Moore(steps)).map(|found| found.len());
    assert_eq!([3_999_999_999, 4_000_000_000].map(|steps| count(&pair, steps)), [Ok(2), Ok(1)]);
    let tube = Document { topology: "T0,5".parse().unwrap(), ..pair };
    assert_eq!(count(&tube, 4_000_000_000), Ok(1));
    let stream = after(&document("gosper glider gun", "Life"), 1 << 40);
    assert!(count(&stream, 1).unwrap_err().to_string().ends_with("the limit is 16777216 cells"));
    assert!(matches!(stream.objects(), Err(AnalysisError::TooLarge(_))));
}
