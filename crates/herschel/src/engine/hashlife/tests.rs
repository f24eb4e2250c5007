//! What is particular to HashLife: passing streams, and the sharing of tasks among threads.

use super::HashLife;
use crate::engine::tiles::TileEngine;
use crate::engine::{Engine, Pool, Resources};
use crate::kernel::Kernel;
use crate::oracle::{self, config, pattern_of};
use crate::os::Instant;
use crate::{Builtin, Document, Pattern, Rule, Topology, Transform};
use num_bigint::BigUint;
use proptest::prelude::*;

/// The deadline has always passed, so the engine is interrupted as often as it can be.
fn run(engine: &mut impl Engine, start: &Pattern, runs: &[u64], memory: usize, pool: &Pool) -> Pattern {
    let resources = Resources { deadline: Instant::now(), memory, pool };
    engine.load(start, false, &resources).unwrap();
    for &generations in runs {
        let mut left = BigUint::from(generations);
        while left != BigUint::ZERO {
            left -= engine.advance(&left, &resources).unwrap();
        }
    }
    engine.pattern()
}

fn by_tiles(rule: &Rule, start: &Pattern, generations: u64) -> Pattern {
    run(&mut TileEngine::new(Kernel::new(rule)), start, &[generations], usize::MAX, &Pool::new(1))
}

fn named(name: &str) -> Pattern {
    Builtin::named(name).unwrap().document().pattern
}

/// Ships at uneven distances along a lane through the origin, and the shift that leads to the next lane.
fn stream(ship: &str, count: i64, seed: u64) -> (Pattern, [i64; 2]) {
    let phases = [0, 1, 2, 3, 4].map(|generations| by_tiles(&Rule::LIFE, &named(ship), generations));
    let [now, later] = [0, 4].map(|at| phases[at].bounds().unwrap().small().unwrap());
    let [dx, dy] = [0, 1].map(|at| (later[at] - now[at]).signum());
    let (mut state, mut place) = (seed, -10 * count);
    let ships = (0..count).map(|_| {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        place += 12 + (state >> 60) as i64;
        phases[(state >> 40) as usize % 4].shifted(dx * place - now[0], dy * place - now[1])
    });
    (Pattern::union_of(ships), if dy == 0 { [0, 1] } else { [1, 0] })
}

/// Streams in these lanes, whose directions alternate.
fn passing(ship: &str, count: i64, lanes: &[i64], seed: u64) -> Pattern {
    Pattern::union_of(lanes.iter().zip(0..).map(|(&lane, at)| {
        let (ships, [dx, dy]) = stream(ship, count, seed.wrapping_add(at));
        let ships = if at % 2 == 0 { ships } else { ships.transformed(Transform::Rot180) };
        ships.shifted(dx * lane, dy * lane)
    }))
}

/// Streams that collide, graze or pass, with perhaps a block in their way or another stream across it.
fn traffic() -> impl Strategy<Value = Pattern> {
    let gaps = prop::collection::vec(prop_oneof![1 => 0..16i64, 3 => 16..30i64, 1 => 30..150i64], 1..4);
    // Near the origin, the first stream runs along the edges of squares.
    let offset = || prop_oneof![-300..300i64, -4..4i64];
    let ship = prop::sample::select(vec!["glider", "LWSS"]);
    (ship, gaps, any::<u64>(), 0..8usize, 0..4u8, [offset(), offset()]).prop_map(
        |(ship, gaps, seed, turn, extra, [x, y])| {
            let lanes = [0]
                .into_iter()
                .chain(gaps)
                .scan(0, |lane, gap| Some(*lane + gap).inspect(|&next| *lane = next));
            let streams = passing(ship, 30, &Vec::from_iter(lanes), seed);
            let extra = match extra {
                0 => named("block").shifted(x, x + y / 30),
                1 => stream("glider", 3, seed).0.transformed(Transform::Rot90).shifted(x, y),
                _ => Pattern::empty(),
            };
            streams.union(&extra).transformed(Transform::ALL[turn]).shifted(y, x)
        },
    )
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn streams_agree_with_tiles(start in traffic(), level in 0..3usize, threads in 1..4usize, runs in [200..1100u64, 0..100u64], rule in prop::sample::select(vec!["Life", "HighLife"])) {
        let (rule, levels) = (rule.parse().unwrap(), Kernel::levels());
        let mut engine = HashLife::new(Kernel::at_level(&rule, levels[level % levels.len()]));
        let end = run(&mut engine, &start, &runs, usize::MAX, &Pool::eager(threads));
        prop_assert_eq!(end, by_tiles(&rule, &start, runs.iter().sum()));
    }
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn streams_match_the_oracle(start in traffic()) {
        let cells = oracle::cells_of(&start);
        let expected = (0..127).fold(cells, |cells, at| oracle::step(&cells, &Rule::LIFE, &Topology::PLANE, at));
        let end = run(&mut HashLife::new(Kernel::new(&Rule::LIFE)), &start, &[127], usize::MAX, &Pool::eager(1));
        prop_assert_eq!(end, pattern_of(&expected));
    }

    #[test]
    fn sixteen_threads_and_collections_change_nothing(start in traffic(), mebibytes in 16..18usize) {
        let start = start.union(&Document::resolve("random:1000x1000:0.4:1").unwrap().pattern.shifted(0, 1500));
        let mut engine = HashLife::new(Kernel::new(&Rule::LIFE));
        let end = run(&mut engine, &start, &[3001], mebibytes << 20, &Pool::eager(16));
        prop_assert_eq!(end, by_tiles(&Rule::LIFE, &start, 3001));
        // A leaf takes 128 bytes, and most stages make one.
        prop_assert!(engine.step.work_and_rounds()[0] * 64 > mebibytes << 20);
    }
}

/// Wherever it lies among the small squares, even on a seam or in a margin.
#[test]
fn a_flaw_anywhere_in_a_stream_is_noticed() {
    let streams = passing("glider", 30, &[0, 24], 1);
    for at in 0..64 {
        let start = streams.union(&named("r-pentomino").shifted(at + 12, at));
        let end =
            run(&mut HashLife::new(Kernel::new(&Rule::LIFE)), &start, &[255], usize::MAX, &Pool::eager(1));
        assert_eq!(end, by_tiles(&Rule::LIFE, &start, 255), "{at}");
    }
}

#[test]
fn passing_streams_are_found_and_take_less_than_quadratic_work() {
    // The last has a stream on a seam of every size of square.
    for (ship, lanes) in [("glider", &[20, 65, 321][..]), ("LWSS", &[20, 65, 321]), ("LWSS", &[0, 30])] {
        let [short, long] = [2000, 8000].map(|count| {
            let (mut engine, generations) = (HashLife::new(Kernel::new(&Rule::LIFE)), 32 * count as u64);
            let start = passing(ship, count, lanes, 5);
            run(&mut engine, &start, &[generations], usize::MAX, &Pool::new(1));
            assert!(engine.step.has_overlays(), "{count} of {ship}");
            engine.step.work_and_rounds()[0]
        });
        assert!(long < 6 * short, "{ship}: {short} and {long}");
    }
}

/// The stages of one round are independent, so the critical path is no longer than the number of rounds.
#[test]
#[ignore = "a measurement of the pattern in PATTERN, run for GENERATIONS"]
fn parallelism() {
    let [pattern, generations] = ["PATTERN", "GENERATIONS"].map(|name| std::env::var(name).expect(name));
    let document = Document::resolve(&pattern).unwrap();
    let mut engine = HashLife::new(Kernel::new(&document.rule));
    run(&mut engine, &document.pattern, &[generations.parse().unwrap()], 4 << 30, &Pool::new(1));
    let [work, rounds] = engine.step.work_and_rounds();
    println!("{work} stages in {rounds} rounds: work over critical path is at least {}", work / rounds);
}
