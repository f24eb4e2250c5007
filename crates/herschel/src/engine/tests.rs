//! Holds every engine, vector level, rule family and grid to the oracle.

use super::auto::build;
use super::dense::Dense;
use super::{Auto, Engine, EngineKind, Patches, Pool, Resources};
use crate::kernel::Kernel;
use crate::oracle::{self, Cells, config, pattern_of};
use crate::os::Instant;
use crate::rule::{AutomatonStates, Diagram, RuleOrigin, StateStyle, Table, Tabular};
use crate::{Pattern, Rect, Rule, Topology, Transform};
use num_bigint::BigUint;
use proptest::prelude::*;
use std::ops::Range;
use std::time::Duration;

const KINDS: [EngineKind; 3] = [EngineKind::Tiles, EngineKind::Dense, EngineKind::HashLife];

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn rules() -> impl Strategy<Value = Rule> {
    let totalistic = any::<u32>().prop_map(|bits| {
        Table::from_fn(|cells| {
            bits >> ((cells & !Table::CENTRE).count_ones() * 2 + (cells >> 4 & 1) as u32) & 1 == 1
        })
    });
    let map = any::<[u64; 8]>()
        .prop_map(|words| Table::from_fn(|cells| words[cells / 64] >> (cells % 64) & 1 == 1));
    let states = prop_oneof![Just(2u16), 3..9u16, 3..=256u16];
    let any_table = (prop_oneof![totalistic, map], states).prop_map(|(table, states)| {
        Rule::from_table(Table::from_fn(|cells| table.get(cells) && (cells > 0 || states == 2)), states)
    });
    let named = [
        "B3-j4a/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        "B0123478/S34678",
        "B013568/S01",
        "345/2/4",
        "B/S",
        "B0/S8",
        "B2o/S2m34H",
        "B1/S12HT",
    ];
    let one_of = |names: &[&'static str]| prop::sample::select(names.to_vec()).prop_map(rule);
    let built_in = [
        "WireWorld",
        "LifeHistory",
        "LifeSuper",
        "B2-a/S12History",
        "B013/S01History",
        "W110",
        "LifeInvestigator",
        "B2/S34HInvestigator",
        "JvN29",
        "Nobili32",
        "Hutton32",
        "2,1,1,0,2,1,0,3,0,0,0,0,0,3,2,1,1,0,2,0,0,0,0,1,3,2,0,2,0,0,0,0,0,0,1,3,2",
    ];
    prop_oneof![3 => Just(Rule::LIFE), 3 => any_table, 3 => one_of(&named), 2 => one_of(&built_in), 1 => rule_files(), 1 => one_of(&ALTERNATING)]
}

const ALTERNATING: [&str; 5] =
    ["B3/S23|B/S1c2345678", "B13/S3|B/S345678", "B/S012345678|B3/S23", "345/2/4|23/3/4", "2m3/2o/9H|34/2/9H"];

/// A rule that mixes each neighbour's state into a small hash, and is quiet where that is 0.
fn rule_files() -> impl Strategy<Value = Rule> {
    let orders: Vec<&[u8]> = vec![&[1, 3, 5, 7, 4], &[4, 1, 2, 5, 8, 7, 6, 3, 0], &[4, 3, 5]];
    (prop_oneof![3..20usize, 3..=256usize], prop::sample::select(orders), 1..1000usize).prop_map(
        |(states, order, seed)| {
            let read = |&(centre, hash): &(usize, usize), depth: usize, next: &mut AutomatonStates<_>| {
                let centre = |state| if order[depth] == 4 { state } else { centre };
                Ok((0..states)
                    .map(|state| next.number((centre(state) % 4, (2 * hash + state) % 3)))
                    .collect())
            };
            let answer =
                |&(centre, hash): &(usize, usize)| ((centre + hash * (seed + centre)) % states) as u8;
            let diagram = Diagram::of_machine(states, order, (0, 0), read, answer).ok().unwrap();
            let styles = vec![StateStyle::default(); states];
            Tabular::new("Mix", RuleOrigin::Golly(String::new()), diagram, false, styles).into()
        },
    )
}

/// Each kind of neighbourhood, with counts that keep a soup going.
fn long_range_rules() -> impl Strategy<Value = Rule> {
    let shapes = prop::sample::select("M N C 2 B D + X * # H A 3 L G".split(' ').collect::<Vec<_>>());
    let shaped = (1..5u32, shapes, prop_oneof![Just(2), 3..=256u32], 1..4u32, 0..4u32).prop_map(
        |(range, shape, states, birth, survival)| {
            format!("R{range},C{states},S{survival}-3,B{birth},3,N{shape}")
        },
    );
    let others = vec![
        "Bosco",
        "R1/T1/C256/NN",
        "R1/T2/C4/NM",
        "R3/T4/C3/NN",
        "R2,C2,S5-9,B0-3,7",
        "R2,C2,S3,20-24,B0-19",
        "R2,C0,S1-3,B2,N@891891L",
        "R1,C2,S10-40,B18-26,NW0810080a850a081008",
        "R1,C4,S3-20,B7-12,NW12340132b,012A",
        "R1,C2,S3-22,B7-19,NW123401323,12",
        // Its sums need more than 16 bits.
        "R2,C2,S9000-40000,B5000-9000,NW7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f7f,0f",
    ];
    let suffixes = prop::sample::select(vec!["L", "LE", "LV", "LI", "LO", "LB", "LR"]);
    let counts = prop::sample::select(vec!["B2/S12", "B13/S03", "B02/S1", "12/2/5"]);
    let triangles = (counts, suffixes).prop_map(|(counts, suffix)| format!("{counts}{suffix}"));
    let blocks = |flashes: bool| {
        prop::array::uniform16(0..16u8).prop_map(move |mut table| {
            (table[0], table[15]) = if flashes { (15, 0) } else { (0, table[15]) };
            format!("M{}", table.map(|block| block.to_string()).join(","))
        })
    };
    let alternating = prop_oneof![
        (blocks(false), blocks(false)).prop_map(|(even, odd)| format!("{even}|{odd}")),
        Just("R1,C3,S2-3,B3|R4,C3,S3-9,B4-5,NC".into()),
        Just("B45/S34L|B1/S12LE".into()),
    ];
    let others = prop::sample::select(others).prop_map(String::from);
    prop_oneof![4 => shaped, 2 => others, 2 => triangles, 1 => blocks(false), 1 => blocks(true), 1 => alternating]
        .prop_map(|text| rule(&text))
}

fn grids() -> impl Strategy<Value = Topology> {
    let side = || prop_oneof![1..8u32, 8..100u32];
    (side(), side(), 0..12usize, 1..5u32).prop_map(|(w, h, kind, shift)| {
        let spellings = [
            format!("P{w},{h}"),
            format!("T{w},{h}"),
            format!("T{w}+{shift},{h}"),
            format!("T{w},{h}-{shift}"),
            format!("K{w}*,{h}"),
            format!("K{w},{h}*"),
            format!("K{}*+1,{h}", 2 * w),
            format!("K{w},{}*+1", 2 * h),
            format!("C{w},{h}"),
            format!("S{w}"),
            format!("T0,{h}"),
            format!("P{w},0"),
        ];
        spellings[kind].parse().unwrap()
    })
}

/// A soup somewhere near the origin, wrapped onto the grid, in the states that the rule has.
fn soup(seed: u64, side: i64, rule: &Rule, topology: &Topology) -> Cells {
    let mut state = seed | 1;
    let mut random = move || {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (state >> 40) as i64
    };
    let (left, top) = (random() % 100 - 70, random() % 100 - 70);
    let wrap =
        |at: i64, side: Option<u32>| side.map(i64::from).map_or(at, |side| at.rem_euclid(side) - side / 2);
    let cell = |_| {
        let at =
            (wrap(left + random() % side, topology.width()), wrap(top + random() % side, topology.height()));
        (at, if random() % 2 == 0 { 1 } else { 1 + (random() % (i64::from(rule.states()) - 1)) as u8 })
    };
    (0..side * side / 2 + 1).map(cell).collect()
}

/// Runs with a deadline that has always passed, so that the engine is interrupted as often as it can be.
fn run(engine: &mut dyn Engine, generations: u64, memory: usize, pool: &Pool) {
    run_within(engine, generations, &Resources { deadline: Instant::now(), memory, pool });
}

fn run_within(engine: &mut dyn Engine, generations: u64, resources: &Resources) {
    let mut left = BigUint::from(generations);
    while left != BigUint::ZERO {
        left -= engine.advance(&left, resources).unwrap();
    }
}

fn loaded(
    kind: EngineKind,
    kernel: &Kernel,
    topology: Topology,
    pattern: &Pattern,
    odd: bool,
    memory: usize,
    pool: &Pool,
) -> Box<dyn Engine> {
    let mut engine = build(kind, kernel, topology);
    engine
        .load(pattern, odd, &Resources { deadline: Instant::now() + Duration::from_secs(1), memory, pool })
        .unwrap();
    engine
}

fn after(
    kind: EngineKind,
    rule: &Rule,
    topology: Topology,
    pattern: &Pattern,
    generations: u64,
    memory: usize,
    pool: &Pool,
) -> Pattern {
    let mut engine = loaded(kind, &Kernel::new(rule), topology, pattern, false, memory, pool);
    run(&mut *engine, generations, memory, pool);
    engine.pattern()
}

fn check_against_oracle(rule: &Rule, topology: Topology, start: Cells, first: u64, runs: &[u64]) {
    let (mut cells, mut generation) = (start.clone(), first);
    let expected = runs.iter().map(|&generations| {
        for _ in 0..generations {
            cells = oracle::step(&cells, rule, &topology, generation);
            generation += 1;
        }
        pattern_of(&cells)
    });
    let expected: Vec<Pattern> = expected.collect();
    let pools = [Pool::new(1), Pool::eager(2)];
    for kind in KINDS.into_iter().filter(|&kind| kind != EngineKind::Dense || topology.board().is_some()) {
        for level in Kernel::levels() {
            let kernel = Kernel::at_level(rule, level);
            for pool in &pools {
                let mut engine =
                    loaded(kind, &kernel, topology, &pattern_of(&start), first % 2 == 1, usize::MAX, pool);
                for (&generations, expected) in runs.iter().zip(&expected) {
                    run(&mut *engine, generations, usize::MAX, pool);
                    assert_eq!(&engine.pattern(), expected, "{kind:?} at {level:?} in {rule} on {topology}");
                    assert_eq!(engine.population(), expected.population());
                    assert_eq!(engine.bounds(), expected.bounds());
                    let window = Rect::new(generations as i64 * 3 - 50, -9 - generations as i64, 37, 23);
                    assert_eq!(engine.pattern_in(&window), expected.cropped(&window));
                }
            }
        }
    }
}

/// The second load must leave nothing of the first run.
fn check_reloaded(
    mut engine: impl Engine,
    rule: &Rule,
    grid: Topology,
    seed: u64,
    generations: Range<u64>,
    pool: &Pool,
) {
    let (cells, resources) =
        (soup(seed, 50, rule, &grid), Resources { deadline: Instant::now(), memory: usize::MAX, pool });
    for Range { start, end } in [0..5, generations.clone()] {
        engine.load(&pattern_of(&cells), start % 2 == 1, &resources).unwrap();
        run(&mut engine, end - start, usize::MAX, pool);
    }
    let expected = generations.fold(cells, |cells, at| oracle::step(&cells, rule, &grid, at));
    let expected = pattern_of(&expected);
    assert_eq!(engine.pattern(), expected, "{rule} on {grid}");
    assert_eq!((engine.population(), engine.bounds()), (expected.population(), expected.bounds()));
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn match_the_oracle_on_the_plane(rule in rules(), seed: u64, side in 1..50i64, first in 0..2u64, runs in prop::array::uniform3(0..20u64)) {
        check_against_oracle(&rule, Topology::PLANE, soup(seed, side, &rule, &Topology::PLANE), first, &runs);
    }
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn long_range_matches_the_oracle(rule in long_range_rules(), grid in 0..3u32, w in 1..50u32, h in 1..50u32, seed: u64, side in 1..30i64, first in 0..2u64) {
        let grid = rule.fit(if grid == 0 { Topology::PLANE } else { Topology::with_sides(w, h, grid == 1) }).unwrap();
        let start = soup(seed, side, &rule, &grid);
        let expected = (first..first + 4).fold(start.clone(), |cells, at| oracle::step(&cells, &rule, &grid, at));
        for (level, threads) in Kernel::levels().into_iter().zip(1..) {
            let (mut engine, pool) = (Patches::new(&rule, grid, level), Pool::eager(threads));
            engine.fill(&pattern_of(&start), first == 1, usize::MAX).unwrap();
            run(&mut engine, 4, usize::MAX, &pool);
            prop_assert_eq!(engine.pattern(), pattern_of(&expected));
            prop_assert_eq!(engine.count(), expected.len());
        }
    }

    #[test]
    fn long_range_patches_part_and_meet(rule in long_range_rules(), on_torus: bool, seeds: [u64; 6], side in 1..12i64) {
        let grid = rule.fit(if on_torus { Topology::with_sides(150, 90, true) } else { Topology::PLANE }).unwrap();
        let start: Cells = seeds.iter().flat_map(|&seed| soup(seed, side, &rule, &grid)).collect();
        let expected = (0..5).fold(start.clone(), |cells, at| oracle::step(&cells, &rule, &grid, at));
        let mut engine = Patches::new(&rule, grid, fearless_simd::Level::new());
        engine.fill(&pattern_of(&start), false, usize::MAX).unwrap();
        run(&mut engine, 5, usize::MAX, &Pool::new(1));
        prop_assert_eq!(engine.pattern(), pattern_of(&expected));
        prop_assert_eq!(engine.count(), expected.len());
    }

    #[test]
    fn layouts_and_temporal_blocks_match_the_oracle(rule in rules(), grid in grids(), seed: u64, layout: usize, depth in 1..9u64, threads in 1..4usize, first in 0..2u64, generations in 1..30u64) {
        prop_assume!(grid.board().is_some());
        let pool = Pool::eager(threads);
        let dense = Dense::new(Kernel::at_level(&rule, Kernel::levels()[0]), grid).with_layout(layout, depth, &pool);
        check_reloaded(dense, &rule, grid, seed, first..first + generations, &pool);
    }

    #[test]
    fn match_the_oracle_on_grids(rule in rules(), grid in grids(), seed: u64, side in 1..70i64, first in 0..2u64, runs in prop::array::uniform2(0..14u64)) {
        check_against_oracle(&rule, grid, soup(seed, side, &rule, &grid), first, &runs);
    }
}

/// Runs soups all along a board.
fn check_against_tiles(mut engine: impl Engine, rule: &Rule, grid: Topology, seed: u64, pool: &Pool) {
    let (w, h) = (grid.width().unwrap(), grid.height().unwrap());
    // A soup that was wrapped round a low board would fill it, and die at once.
    let torus = Topology::with_sides(w.max(150), h.max(150), true);
    let patch = pattern_of(&soup(seed, 150, rule, &torus));
    let patches = (0..w.div_ceil(160)).map(|at| patch.shifted_on(&torus, (at * 160).into(), 0.into()));
    let start = Pattern::union_of(patches).cropped(&grid.board().unwrap());
    // With time to spare, a run takes in several temporal blocks.
    let resources =
        Resources { deadline: Instant::now() + Duration::from_secs(3600), memory: usize::MAX, pool };
    engine.load(&start, false, &resources).unwrap();
    run_within(&mut engine, 53, &resources);
    assert_eq!(
        engine.pattern(),
        after(EngineKind::Tiles, rule, grid, &start, 53, usize::MAX, &Pool::new(1)),
        "{grid}"
    );
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn match_the_oracle_while_a_soup_settles(seed: u64) {
        check_against_oracle(&Rule::LIFE, Topology::PLANE, soup(seed, 24, &Rule::LIFE, &Topology::PLANE), 0, &[301, 1, 256]);
    }

    #[test]
    fn agree_on_large_odd_boards(rule in rules(), seed: u64, w in 520..1200u32, h in 520..1200u32, kind in 0..5usize) {
        let grids = [format!("P{w},{h}"), format!("T{w},{h}"), format!("K{w}*,{h}"), format!("C{w},{h}"), format!("S{w}")];
        let grid: Topology = grids[kind].parse().unwrap();
        let patch = pattern_of(&soup(seed, 100, &rule, &Topology::PLANE));
        let [left, top, width, height] = grid.board().unwrap().small().unwrap();
        let patches = (0..9).map(|at| patch.shifted(left + at % 3 * width / 2, top + at / 3 * height / 2));
        let start = Pattern::union_of(patches).cropped(&grid.board().unwrap());
        let [dense, tiles] = [EngineKind::Dense, EngineKind::Tiles].map(|kind| after(kind, &rule, grid, &start, 21, usize::MAX, &Pool::eager(3)));
        prop_assert_eq!(dense, tiles);
    }

    #[test]
    fn deep_temporal_blocks_agree_with_single_generations(rule in rules(), seed: u64, w in 300..900u32, h in 30..140u32, layout in 0..3usize, depth in 2..=16u64, threads in 1..4usize) {
        for grid in [format!("P{w},{h}"), format!("T{w},{h}"), format!("T{w},{h}+7"), format!("K{w},{h}*"), format!("K{w}*,{h}")] {
            let (grid, pool): (Topology, _) = (grid.parse().unwrap(), Pool::eager(threads));
            let start = pattern_of(&(0..3).flat_map(|at| soup(seed ^ 2 << at, 120, &rule, &grid)).collect());
            let start = Pattern::union_of((0..8).map(|at| start.shifted_on(&Topology::with_sides(w, h, true), (at * 111).into(), 0.into())));
            let mut dense = Dense::new(Kernel::new(&rule), grid).with_layout(layout, depth, &pool);
            dense.load(&start, false, &Resources { deadline: Instant::now(), memory: usize::MAX, pool: &pool }).unwrap();
            run(&mut dense, 37, usize::MAX, &pool);
            prop_assert_eq!(dense.pattern(), after(EngineKind::Dense, &rule, grid, &start, 37, usize::MAX, &Pool::new(1)));
        }
    }

    #[test]
    fn twisted_and_shifted_boards_agree_with_tiles(rule in rules(), seed: u64, w in 1..1500u32, layout in 0..6usize, depth in 2..=16u64, more in 0..90u32, threads in 1..4usize) {
        let h = 4 * depth as u32 + more;
        for grid in [format!("T{w}-7,{h}"), format!("K{w}*,{h}"), format!("K{}*+1,{h}", w + w % 2), format!("C{w},{h}"), format!("S{h}")] {
            let (grid, pool) = (grid.parse().unwrap(), Pool::eager(threads));
            check_against_tiles(Dense::new(Kernel::new(&rule), grid).with_layout(layout, depth, &pool), &rule, grid, seed, &pool);
        }
    }

    #[test]
    fn a_tiny_memory_changes_nothing(seed: u64, threads in 1..=2usize) {
        let start = pattern_of(&soup(seed, 90, &Rule::LIFE, &Topology::PLANE));
        let [tiles, hashlife] = [(EngineKind::Tiles, usize::MAX), (EngineKind::HashLife, 200_000)]
            .map(|(kind, memory)| after(kind, &Rule::LIFE, Topology::PLANE, &start, 3001, memory, &Pool::eager(threads)));
        prop_assert_eq!(tiles, hashlife);
    }

    #[test]
    fn tiles_shared_among_threads_agree(seed: u64, threads in 2..=5usize) {
        let patch = pattern_of(&soup(seed, 60, &Rule::LIFE, &Topology::PLANE));
        let start = Pattern::union_of((0..36).map(|at| patch.shifted(at % 6 * 83, at / 6 * 71)));
        let [alone, shared] = [Pool::new(1), Pool::eager(threads)]
            .map(|pool| after(EngineKind::Tiles, &Rule::LIFE, Topology::PLANE, &start, 101, usize::MAX, &pool));
        prop_assert_eq!(alone, shared);
    }

    #[test]
    fn symmetry_is_kept(seed: u64, turn in 1..8usize) {
        let (rule, start) = (rule("B3-j4a/S2-i34q"), pattern_of(&soup(seed, 60, &Rule::LIFE, &Topology::PLANE)));
        for kind in [EngineKind::Tiles, EngineKind::HashLife] {
            let later = |pattern: &Pattern| after(kind, &rule, Topology::PLANE, pattern, 500, usize::MAX, &Pool::new(1));
            prop_assert_eq!(later(&start.transformed(Transform::ALL[turn])), later(&start).transformed(Transform::ALL[turn]));
        }
    }

    #[test]
    fn skipped_cycles_change_nothing(seed: u64, w in 5..14u32, h in 5..14u32, wrap: bool, generations in 20_000..30_000u64) {
        let grid = Topology::with_sides(w, h, wrap);
        let mut history = vec![soup(seed, 8, &Rule::LIFE, &grid)];
        let start = loop {
            let next = oracle::step(&history[history.len() - 1], &Rule::LIFE, &grid, 0);
            match history.iter().position(|cells| *cells == next) {
                Some(start) => break start as u64,
                None => history.push(next),
            }
        };
        let generations = generations * 1_000_000_007;
        let expected = pattern_of(&history[(start + (generations - start) % (history.len() as u64 - start)) as usize]);
        for kind in KINDS {
            prop_assert_eq!(&after(kind, &Rule::LIFE, grid, &pattern_of(&history[0]), generations, usize::MAX, &Pool::new(1)), &expected);
        }
    }

    #[test]
    fn switching_changes_nothing(rule in rules(), grid in prop_oneof![Just(Topology::PLANE), grids()], seed: u64) {
        let start = soup(seed, 30, &rule, &grid);
        let mut auto = Auto::new(&pattern_of(&start), false, grid, usize::MAX, Pool::eager(2));
        auto.start(&rule, &BigUint::from(1u8), &KINDS).unwrap();
        let mut cells = start;
        for (generations, first) in (1..8u64).zip([0, 1, 3, 6, 10, 15, 21]) {
            let mut left = BigUint::from(generations);
            auto.force_trial(generations > 3);
            while left != BigUint::ZERO {
                left -= auto.advance(&left).unwrap();
            }
            cells = (first..first + generations).fold(cells, |cells, generation| oracle::step(&cells, &rule, &grid, generation));
            prop_assert_eq!(auto.leader().pattern(), pattern_of(&cells));
        }
    }
}

/// How the run is sliced decides where checkpoints fall.
#[test]
fn a_long_cycle_is_skipped() {
    let (grid, pool) = ("K101*,103".parse().unwrap(), Pool::new(1));
    let glider = crate::Builtin::named("glider").unwrap().document().pattern;
    let expected = after(EngineKind::Dense, &Rule::LIFE, grid, &glider, 1001, usize::MAX, &pool);
    for slice in [Duration::ZERO, Duration::from_secs(3600)] {
        let mut engine =
            loaded(EngineKind::Dense, &Kernel::new(&Rule::LIFE), grid, &glider, false, usize::MAX, &pool);
        let resources = Resources { deadline: Instant::now() + slice, memory: usize::MAX, pool: &pool };
        run_within(&mut *engine, 83_224 * 1_000_000_007 + 1001, &resources);
        assert_eq!(engine.pattern(), expected);
    }
}

/// Ash of periods 2, 3 and 15.
#[test]
fn an_idle_board_is_noticed_and_changes_nothing() {
    let grid = Topology::with_sides(256, 256, true);
    let named = |name| crate::Builtin::named(name).unwrap().document().pattern;
    let blocks = (0..3000).map(|at| named("block").shifted(at % 60 * 4 - 128, at / 60 * 4 - 128));
    let others =
        [named("blinker").shifted(0, 90), named("pulsar").shifted(20, 90), named("PD").shifted(50, 90)];
    let ash = Pattern::union_of(blocks.chain(others));
    let pool = Pool::new(1);
    for (start, is_idle) in [(ash.clone(), true), (pattern_of(&soup(1, 200, &Rule::LIFE, &grid)), false)] {
        let mut dense = Dense::new(Kernel::new(&Rule::LIFE), grid);
        let resources = Resources { deadline: Instant::now(), memory: usize::MAX, pool: &pool };
        dense.load(&start, false, &resources).unwrap();
        run(&mut dense, 1, usize::MAX, &pool);
        assert_eq!(dense.is_idling(), is_idle);
    }
    let later =
        |generations| after(EngineKind::Dense, &Rule::LIFE, grid, &ash, generations, usize::MAX, &pool);
    assert_eq!(later(30 * 1_000_000_007 + 7), later(7));
}

/// Soups seldom have the most crowded ones.
#[test]
fn rules_of_counts_are_right_for_every_neighbourhood() {
    let place = |cells: i64, at: i64| (cells % 16 * 3 + at % 3 - 24, cells / 16 * 3 + at / 3 - 48);
    let all = || (0..512).flat_map(|cells| (0..9).map(move |at| (place(cells, at), cells >> at & 1 == 1)));
    for name in ["Life", "B8/S", "B/S7", "B/S8", "B1/S0", "B3678/S34678", "B1357/S02468", "WireWorld"] {
        let dead = (name == "WireWorld").then_some(3);
        // Rows are stepped in pairs, and each must be seen as the upper and the lower.
        for down in 0..2 {
            let cells =
                all().filter_map(|((x, y), is_on)| Some(((x, y + down), is_on.then_some(1).or(dead)?)));
            check_against_oracle(&rule(name), Topology::with_sides(50, 100, false), cells.collect(), 0, &[1]);
        }
    }
}

/// The properties draw rules at random, and these have code of their own.
#[test]
fn each_built_in_rule_of_many_states_matches_the_oracle() {
    for rule in ["WireWorld", "LifeHistory", "LifeSuper", "B013/S01History"].map(rule) {
        for grid in [Topology::PLANE, Topology::with_sides(45, 37, true)] {
            check_against_oracle(&rule, grid, soup(7, 40, &rule, &grid), 1, &[1, 16, 2]);
        }
    }
}

#[test]
fn alternating_rules_match_the_oracle() {
    for (rule, first) in ALTERNATING.map(rule).into_iter().zip(0..) {
        for grid in [Topology::PLANE, "K21*,17".parse().unwrap()] {
            check_against_oracle(&rule, grid, soup(7, 20, &rule, &grid), first, &[1, 9, 2]);
        }
    }
}

/// The cell is soon back but for a shift, after which it goes another way unless the shift is even.
#[test]
fn a_skipped_cycle_keeps_to_the_blocks() {
    let rule = rule("M0,8,1,3,2,5,6,7,4,9,10,11,12,13,14,15|M0,2,4,3,8,5,6,7,1,9,10,11,12,13,14,15");
    let grid = Topology::with_sides(12, 8, true);
    for start in [(0, 0), (1, 0), (0, 1), (1, 1)].map(|at| Cells::from([(at, 1)])) {
        let later = |generations| {
            (0..generations).fold(start.clone(), |cells, at| oracle::step(&cells, &rule, &grid, at))
        };
        let period = (1..100).map(|half| 2 * half).find(|&period| later(period) == start).unwrap();
        let document = crate::Document { rule: rule.clone(), topology: grid, ..pattern_of(&start).into() };
        let mut simulation = crate::Simulation::new(&document).unwrap();
        simulation.advance(period * 1_000_000_007 + 5).unwrap();
        assert_eq!(simulation.pattern(), pattern_of(&later(5)));
    }
}

#[test]
fn long_range_with_many_uneven_weights_matches_the_oracle() {
    let weights: String = (0..49u32 * 49).map(|at| format!("{:02x}", at.wrapping_pow(3) % 251)).collect();
    for (ending, grid) in
        [("", Topology::with_sides(90, 48, true)), ("L", Topology::with_sides(48, 100, false))]
    {
        let rule = rule(&format!("R24,C3,S100-900,B700-2000,NW{weights}{ending}"));
        let start = soup(5, 40, &rule, &grid);
        let expected = (0..2).fold(start.clone(), |cells, at| oracle::step(&cells, &rule, &grid, at));
        let mut engine = Patches::new(&rule, grid, fearless_simd::Level::new());
        engine.fill(&pattern_of(&start), false, usize::MAX).unwrap();
        run(&mut engine, 2, usize::MAX, &Pool::eager(2));
        assert!(expected.values().filter(|&&state| state == 1).count() > 100);
        assert_eq!(engine.pattern(), pattern_of(&expected));
    }
}

#[test]
fn long_range_wakes_what_a_ship_reaches_and_skips_its_flight() {
    let after = |pattern: &Pattern, rule: &str, generations: u128| {
        let document = crate::Document { rule: self::rule(rule), ..pattern.clone().into() };
        let mut simulation = crate::Simulation::new(&document).unwrap();
        simulation.advance(generations).map(|()| simulation.pattern()).unwrap()
    };
    let glider: Pattern = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect();
    let block: Pattern = [(300, 300), (301, 300), (300, 301), (301, 301)].into_iter().collect();
    let both = glider.union(&block).shifted(1i128 << 70, 1);
    assert_eq!(after(&both, "R1,C2,S2-3,B3", 1300), after(&both, "Life", 1300));
    assert_eq!(after(&glider, "R1,C2,S2-3,B3", 1 << 100), glider.shifted(1i128 << 98, 1i128 << 98));
}

/// The other tests here would pass on plain integers too.
#[cfg(target_arch = "aarch64")]
#[test]
fn arm_runs_on_neon() {
    for level in Kernel::levels().into_iter().chain([Kernel::new(&Rule::LIFE).level()]) {
        assert!(level.as_neon().is_some(), "{level:?}");
    }
}
