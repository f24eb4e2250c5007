use super::*;
use crate::oracle::{self, Cells};
use crate::{Document, Generation, Options, Pattern, Rulestring, Simulation, Transform};
use proptest::prelude::*;
use std::ops::ControlFlow;
use std::time::Duration;

fn document(pattern: &str, rule: &str) -> Document {
    let Rulestring { rule, topology } = rule.parse().unwrap();
    Document { rule, topology: topology.unwrap_or_default(), ..Document::resolve(pattern).unwrap() }
}

/// A budget with no clock in it, so that a slow machine gets the same answer.
fn fate_within(document: &Document, generations: u64) -> Fate {
    let budget = Budget::default().generations(generations);
    Fate::of_with(document, &budget, &Options::default().threads(1), |_| ControlFlow::Continue(())).unwrap()
}

fn fate(pattern: &str, rule: &str) -> Fate {
    fate_within(&document(pattern, rule), 1 << 40)
}

fn small(generation: &Option<Generation>) -> u64 {
    generation.as_ref().unwrap().try_into().unwrap()
}

fn counts(objects: &Option<Vec<Object>>) -> Vec<String> {
    let count = |object: &Object| format!("{}:{}", object.apgcode.as_ref().unwrap(), object.count);
    objects.iter().flatten().map(count).collect()
}

fn after(document: &Document, generations: u64) -> Pattern {
    let mut simulation = Simulation::new(document).unwrap();
    simulation.advance(generations).unwrap();
    simulation.pattern()
}

#[test]
fn a_repeat_keeps_the_parities_that_the_rule_depends_on() {
    let facts = |pattern: &str, rule: &str| {
        let found = fate(pattern, rule);
        let (dx, dy) = found.shift.unwrap();
        format!("{} {} {dx},{dy}", found.fate.name(), small(&found.period))
    };
    let (billiards, rotation) =
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15");
    assert_eq!(facts("o!", billiards), "spaceship 2 2,2");
    assert_eq!(facts("o!", rotation), "oscillator 4 0,0");
    assert_eq!(facts("o!", &format!("{billiards}:T8,6")), "oscillator 24 0,0");
    assert_eq!(facts("2o$2o!", "B3/S23|B36/S23"), "still-life 2 0,0");
    assert_eq!(facts("3o!", "B3/S23|B/S012"), "oscillator 4 0,0");
    assert_eq!(facts("bo$2bo$3o!", "B3/S23|B/S012345678"), "spaceship 8 1,1");
}

#[test]
fn gives_the_fates_that_other_programs_computed() {
    for line in include_str!("../../tests/fixtures/fate.tsv").lines().skip(1) {
        let wanted: Vec<&str> = line.split('\t').collect();
        let found = fate(wanted[8], "Life");
        let text = |fact: Option<String>| fact.unwrap_or_default();
        let shift =
            found.shift.as_ref().map(|(dx, dy)| [dx, dy].map(|shift| i64::try_from(shift).unwrap().abs()));
        let facts = [
            found.fate.name().into(),
            text(found.lifespan.as_ref().map(ToString::to_string)),
            text(found.final_population.as_ref().map(ToString::to_string)),
            text(found.period.as_ref().map(ToString::to_string)),
            text(shift.map(|[dx, dy]| format!("{},{}", dx.max(dy), dx.min(dy)))),
            text(found.apgcode.clone()),
            counts(&found.census).join(" "),
        ];
        for (fact, &known) in facts.iter().zip(&wanted[1..]).filter(|(_, known)| **known != "-") {
            assert_eq!(fact, known, "{}", wanted[0]);
        }
        assert!(found.proved, "{}", wanted[0]);
    }
}

#[test]
fn says_it_in_words() {
    assert_eq!(
        fate("r-pentomino", "Life").to_string(),
        "It settles at generation 1103 into 116 cells: 8 blocks, 6 gliders, 4 beehives, 4 blinkers, a boat, a loaf \
         and a ship.\nThe gliders escape, and what stays cycles with period 2."
    );
    assert!(
        fate("gosper glider gun", "Life").to_string().contains("period 30. Each period it emits a glider.")
    );
    assert!(fate("sir robin", "Life").to_string().contains("(2,1)c/6"));
    assert_eq!(fate("empty", "Life").to_string(), "It has no cells.");
}

#[test]
fn a_long_list_ends_in_several_other_objects_or_none() {
    assert!(fate("lidka", "Life").to_string().contains("2 tubs, a beacon, a long boat and a toad."));
    assert!(fate("blom", "Life").to_string().contains("2 ship-ties and 2 other objects."));
}

#[test]
fn names_hold_in_other_rules_for_what_behaves_alike() {
    assert_eq!(["block", "glider"].map(|name| fate(name, "B36/S23").name), [Some("block"), Some("glider")]);
    assert_eq!(name_of("xp2_7", &"B2/S".parse().unwrap()), None);
}

#[test]
fn measures_what_repeats() {
    let pulsar = fate("pulsar", "Life").portrait.unwrap();
    assert_eq!((pulsar.rotor.clone(), pulsar.stator.clone()), (Some(64u32.into()), Some(24u32.into())));
    assert_eq!(format!("{:.1} {:.2}", pulsar.heat, pulsar.volatility().unwrap()), "42.7 0.73");
    assert_eq!((pulsar.width, pulsar.max_population), (15.into(), 72u32.into()));
    let glider = fate("glider", "Life").portrait.unwrap();
    assert_eq!((glider.modulus, glider.heat, glider.rotor), (2, 4.0, None));
}

#[test]
fn separates_objects_as_catagolue_does() {
    for (pattern, objects) in [
        ("xs8_rr", "xs4_33:2"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "xp2_7:4"),
        // An aircraft carrier's halves are apart, and need each other.
        ("xs6_39c", "xs6_39c:1"),
        ("2b2o$2b2o2$4o$o2bo!", "xs10_32qr:1"),
        ("lwss", "xq4_6frc:1"),
    ] {
        assert_eq!(counts(&fate(pattern, "Life").census).join(" "), objects);
    }
    // Gabriel Nivasch's still life cannot be cut in two, yet each of its five islands stands alone.
    let triple = fate("6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!", "Life");
    assert_eq!(counts(&triple.census), ["xs6_bd:2", "xs8_32qk:2", "xs4_33:1"]);
}

#[test]
fn a_far_meeting_is_waited_for() {
    let (glider, block) = (document("glider", "Life"), document("block", "Life").pattern);
    let beside = |near: &Document, x: i64, y: i64| near.pattern.union(&block.shifted(x, y)).into();
    let far = 1_000_000_000;
    assert_eq!(fate_within(&beside(&glider, far + 1, far), 1 << 20).fate, FateKind::Undecided);
    let hit = fate_within(&beside(&glider, far + 1, far), 1 << 40);
    assert_eq!((hit.fate, small(&hit.lifespan)), (FateKind::Dies, 4 * far as u64 - 7));
    let missed = fate_within(&beside(&glider, far + 20, far), 1000);
    assert_eq!((missed.fate, small(&missed.lifespan), missed.escaping()), (FateKind::Settles, 0, Some(1)));

    // A gun whose gliders are bound to hit something is not yet known to be a gun.
    let gun = document("gosper glider gun", "Life");
    let lane = after(&gun, 4000).bounds().unwrap();
    let [x, y] = [lane.right(), lane.bottom()].map(|end| i64::try_from(&end).unwrap() + 100_000);
    assert_eq!(fate_within(&beside(&gun, x, y), 10_000).fate, FateKind::Undecided);
    assert_eq!(fate_within(&beside(&gun, x + 50, y), 10_000).fate, FateKind::Gun);
}

#[test]
fn the_place_and_generation_of_a_document_change_nothing() {
    let mut far = document("r-pentomino", "Life");
    far.pattern = far.pattern.shifted("1e40".parse::<crate::Coord>().unwrap(), -7);
    far.generation = "3^99".parse().unwrap();
    let found = fate_within(&far, 2000);
    assert_eq!(small(&found.lifespan), 1103);
    let blocks = &found.census.unwrap()[0];
    assert_eq!(blocks.cells_at(1103).difference(&after(&far, 1103)), Pattern::empty());
    assert_eq!(blocks.places_at(1103).len(), 8);
}

#[test]
fn a_glider_on_a_torus_is_a_cycle() {
    for (grid, period) in
        [("T10,10", 40), ("T12,18", 144), ("T1000000000,999999999", 3_999_999_996_000_000_000)]
    {
        let found = fate("glider", &format!("Life:{grid}"));
        assert_eq!((found.fate, small(&found.period), found.apgcode), (FateKind::Oscillator, period, None));
    }
    let mut pair = document("glider", "Life:T20,20");
    pair.pattern = pair.pattern.union(&pair.pattern.shifted(-10, -10));
    assert_eq!(small(&fate_within(&pair, 1000).period), 40);
    assert_eq!(counts(&fate("glider", "Life:P10,10").census), ["xs4_33:1"]);
}

#[test]
fn a_stream_of_ships_whose_population_varies_is_a_gun_s() {
    let growth =
        growth::population_period(&(0..100).map(|time| time / 10 * (9 + 3 * (time % 2))).collect::<Vec<_>>());
    assert_eq!(growth, Some(10));
}

/// A to E are a gun of period 5. F and G are its ship, which has a spark, H, in every second generation.
/// I and J are a filter, which stops a ship above it in every second generation.
fn in_a_rule_of_pulses(cells: &str) -> Fate {
    let table = "1,0,a,0,0,2 2,0,0,0,0,3 3,0,0,0,0,4 4,0,0,0,0,5 5,0,0,0,0,1 \
                 0,0,0,0,5,6 0,0,0,b,6,7 0,0,0,b,7,6 0,0,0,6,0,8 6,0,0,c,d,0 7,0,0,c,0,0 8,0,0,0,0,0 \
                 9,a,0,0,0,10 10,a,0,0,0,9";
    let text = format!(
        "x = 1, y = 1, rule = Pulses\n{cells}\n@RULE Pulses\n@TABLE\nn_states:11\nneighborhood:vonNeumann\n\
         symmetries:none\nvar a={{0,6,7}}\nvar b={{0,9}}\nvar c={{0,9,10}}\nvar d={{0,1}}\n{}\n",
        table.replace(' ', "\n")
    );
    fate_within(&Document::resolve(&text).unwrap(), 1 << 20)
}

#[test]
fn a_gun_s_period_is_the_least_in_which_it_and_its_output_repeat() {
    for (cells, period, cells_per_period) in [("A!", 5, 1.5), ("A$12.I!", 10, 1.0), ("A9$I!", 5, 1.5)] {
        let found = in_a_rule_of_pulses(cells);
        assert_eq!((found.fate, small(&found.period)), (FateKind::Gun, period), "{cells}");
        assert_eq!(found.cells_per_period, Some(cells_per_period), "{cells}");
        assert_eq!(found.output.unwrap().iter().map(|ship| ship.count).collect::<Vec<_>>(), [1], "{cells}");
    }
}

#[test]
fn a_gun_beside_a_puffer_counts_in_its_period_and_its_fate() {
    let with_gun = |others: &[(&str, Transform, i64, i64)], generations| {
        let mut both = document("gosper glider gun", "Life");
        for &(name, turn, x, y) in others {
            both.pattern = both
                .pattern
                .union(&document(name, "Life").pattern.transformed(turn).at_origin().shifted(x, y));
        }
        fate_within(&both, generations)
    };
    let found = with_gun(&[("space rake", Transform::Rot180, -200, -200)], 1 << 20);
    assert_eq!((found.fate, small(&found.period)), (FateKind::Puffer, 60));
    assert_eq!(counts(&found.output), ["xq4_153:5"]);

    let (aimed, aside) =
        (("pufferfish", Transform::Identity, 10, 100_000), ("pufferfish", Transform::Identity, -200, -200));
    assert_eq!(with_gun(&[aside], 10_000).fate, FateKind::Puffer);
    assert_eq!(with_gun(&[aimed], 10_000).fate, FateKind::Undecided);
    assert_eq!(
        with_gun(&[aside, ("lwss", Transform::Rot270, 17, -100_000)], 10_000).fate,
        FateKind::Undecided
    );
    let head_on =
        [("pufferfish", Transform::Identity, -200, 100_000), ("pufferfish", Transform::Rot180, -200, 300)];
    assert_eq!(with_gun(&head_on, 10_000).fate, FateKind::Undecided);
}

#[test]
fn undecided_says_how_far_it_looked() {
    let seen = fate_within(&document("r-pentomino", "Life"), 1000).observation.unwrap();
    assert_eq!((seen.cutoff, seen.generations), (Cutoff::Generations, 1000u32.into()));
    let seen = fate_within(&document("2o!", "B12345678/S012345678"), 512).observation.unwrap();
    assert_eq!(seen.trend(), Trend::Quadratic);
    // It has four cells at every power of two, and hundreds just before.
    assert_eq!(fate_within(&document("o!", "B1/S1"), 1024).observation.unwrap().trend(), Trend::Irregular);

    let stopped = Fate::of_with(&document("acorn", "Life"), &Budget::default(), &Options::default(), |_| {
        ControlFlow::Break(())
    });
    assert_eq!(stopped.unwrap().observation.unwrap().cutoff, Cutoff::Stopped);
}

const RULES: [&str; 10] = [
    "B3/S23",
    "B3/S23",
    "B36/S125",
    "B2-a/S12",
    "B3-j4a/S2-i34q",
    "B2/S34H",
    "23/3/3",
    "345/3/6",
    "B013468/S02",
    "B0123478/S01234678",
];
const GRIDS: [&str; 10] = ["", "", "", "", ":P13,12", ":T12,14", ":K12*,13", ":S12", ":T12+3,12", ":T0,12"];

/// Holds a proved fate to what the pattern then does.
fn check(document: &Document, found: &Fate) {
    let (lifespan, is_plane) = (small(&found.lifespan), document.topology.is_plane());
    assert_eq!(Some(after(document, lifespan).population()), found.final_population);
    if found.fate == FateKind::Dies {
        return assert!(lifespan == 0 || !after(document, lifespan - 1).is_empty());
    }
    let (period, (dx, dy)) = (small(&found.period), found.shift.clone().unwrap());
    if found.fate != FateKind::Settles || !is_plane {
        let repeats =
            |from, period| after(document, from).shifted(&dx, &dy) == after(document, from + period);
        assert!(repeats(lifespan, period) && (lifespan == 0 || !repeats(lifespan - 1, period)));
        let stride = 1 + u64::from(document.rule.strobes());
        assert!(
            !(1..period.min(200))
                .any(|less| period % less == 0 && less % stride == 0 && repeats(lifespan, less))
        );
        assert_eq!(lifespan == 0, found.fate != FateKind::Settles);
    }
    if !is_plane {
        return;
    }
    let census = found.census.as_ref().unwrap();
    let objects = |generation| Pattern::union_of(census.iter().map(|object| object.cells_at(generation)));
    let mut simulation = Simulation::new(document).unwrap();
    simulation.advance(lifespan).unwrap();
    let mut generation = lifespan;
    for stride in [1; 30].into_iter().chain([101, 1001, 20_001, 1 << 30]) {
        assert_eq!(simulation.pattern(), objects(generation), "at {generation}");
        simulation.advance(stride).unwrap();
        generation += stride;
    }
    assert_eq!(simulation.pattern(), objects(generation));
    if lifespan > 0 {
        // A generation sooner, the objects are not there or would lie on each other.
        let apart: u64 =
            census.iter().map(|object| object.cells_at(lifespan - 1).cells().count() as u64).sum();
        let before = after(document, lifespan - 1);
        assert!(before != objects(lifespan - 1) || before.population() != apart.into());
    }
}

proptest! {
    #![proptest_config(oracle::config(250))]

    #[test]
    fn what_is_proved_comes_true(
        rule in prop::sample::select(&RULES[..]),
        grid in prop::sample::select(&GRIDS[..]),
        places in prop::collection::vec((-3..3i64, -3..3i64), 3..25),
        first in 0..2u32,
    ) {
        let cells: Cells = places.into_iter().map(|place| (place, 1)).collect();
        let document = Document { pattern: oracle::pattern_of(&cells), generation: first.into(), ..document("o!", &format!("{rule}{grid}")) };
        prop_assume!(after(&document, 200).population() < 1000u32.into());
        let found = fate_within(&document, 1500);
        if found.lifespan.is_some() {
            check(&document, &found);
        }
    }

    /// Near misses are where a proof by distance alone would give the wrong lifespan.
    #[test]
    fn ships_that_graze_things_are_followed_exactly(
        things in prop::collection::vec((0..7usize, 0..8usize, -14..14, -14..14, 0..4u64), 2..5),
    ) {
        let names = ["glider", "glider", "lwss", "block", "blinker", "beehive", "pentadecathlon"];
        let place = |(name, turn, x, y, phase): (usize, usize, i32, i32, u64)| {
            after(&document(names[name], "Life"), phase).transformed(Transform::ALL[turn]).shifted(x, y)
        };
        let document: Document = Pattern::union_of(things.into_iter().map(place)).into();
        let found = fate_within(&document, 1 << 15);
        prop_assert!(found.proved);
        check(&document, &found);
    }
}

#[test]
fn speeds_are_in_lowest_terms() {
    let speeds = [(1, 1, 4), (0, -2, 4), (2, 0, 5), (1, 2, 6), (3, 0, 3)]
        .map(|(x, y, p)| Speed::new(x, y, p).to_string());
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "2c/5 orthogonal", "(2,1)c/6", "c orthogonal"]);
}

#[test]
fn a_marked_pattern_has_the_fate_of_its_live_cells() {
    let marked = |rule: &str, body: &str| {
        fate_within(&format!("x = 0, y = 0, rule = {rule}\n{body}!").parse().unwrap(), 1 << 20)
    };
    let glider = marked("LifeHistory", "DC$2BA$3E");
    assert_eq!((glider.fate, glider.name), (FateKind::Spaceship, Some("glider")));
    let walled_in = marked("LifeHistory", ".A$2.A$3A3$9F");
    assert_eq!((walled_in.fate, walled_in.census.unwrap().len()), (FateKind::Dies, 0));
    let flying_off = marked("LifeSuper", "9F3$.I$2.I$3I");
    assert_eq!((flying_off.escaping(), flying_off.final_population), (Some(1), Some(5u32.into())));
    assert_eq!((flying_off.fate, flying_off.name), (FateKind::Spaceship, Some("glider")));

    let block = marked("LifeHistory", "2A$2A40.F");
    assert_eq!((block.name, block.apgcode.as_deref()), (Some("block"), Some("xs4_33")));
    assert_eq!(block.portrait.unwrap().width, 2.into());
    // The wall kills the left block, and the three cells on the right become one.
    let ash = marked("LifeHistory", "F2A20.2A20.3A$.2A20.A").census.unwrap();
    let mut ash: Vec<_> =
        ash.iter().map(|object| (object.name, object.apgcode.as_deref(), object.count)).collect();
    ash.sort();
    assert_eq!(ash, [(Some("blinker"), Some("xp2_7"), 1), (Some("block"), Some("xs4_33"), 1)]);
}

#[test]
fn tables_and_long_range_have_fates() {
    let monitor = fate("x = 4, y = 3, rule = WireWorld\n.BA$C2.C$.2C!", "WireWorld");
    assert_eq!((monitor.fate, small(&monitor.period)), (FateKind::Oscillator, 6));
    let far_life = fate("b2o$2o$bo!", "R1,C2,S2-3,B3");
    assert_eq!((small(&far_life.lifespan), far_life.escaping()), (1103, Some(6)));
    // Neighbours two apart make four games of Life that never meet, and one is played here.
    let stretched = fate("2bobo2$obo2$2bo!", "R2,C2,S2-3,B3,N@A82415");
    assert_eq!((small(&stretched.lifespan), stretched.escaping()), (1103, Some(6)));
}

/// A glider between two pentadecathlons, which takes over a thousand generations to cross.
const LONG_LOOP: &str = "327bo4bo$325b2ob4ob2o$327bo4bo299$16b2o$17b2o$16bo$2bo4bo$2ob4ob2o$2bo4bo";

fn periods(fate: &Fate) -> Vec<u64> {
    let mut periods: Vec<u64> = fate.census.iter().flatten().map(|object| object.period).collect();
    periods.sort_unstable();
    periods
}

#[test]
fn a_glider_loop_is_one_object_on_a_grid_too() {
    let long = fate(&format!("{LONG_LOOP}!"), "Life:P800,800");
    assert_eq!((periods(&long), long.escaping()), (vec![2460], Some(0)));

    let mut short = document("27bo4bo$16b2o7b2ob4ob2o$17b2o8bo4bo$16bo$2bo4bo$2ob4ob2o$2bo4bo!", "Life");
    short.pattern = short.pattern.shifted(-17, -3);
    let on_plane = fate_within(&short, 2000);
    assert_eq!((periods(&on_plane), on_plane.apgcode.is_some()), (vec![60], true));
    for grid in ["Life:P100,100", "Life:T100,100", "Life:K100*,100"] {
        let found = fate_within(&Document { pattern: short.pattern.clone(), ..document("o!", grid) }, 2000);
        assert_eq!((counts(&found.census), &found.apgcode), (counts(&on_plane.census), &on_plane.apgcode));
    }
}

#[test]
fn a_ship_escapes_from_a_long_glider_loop() {
    let document = document(&format!("{LONG_LOOP}94$101bo$102bo$100b3o!"), "Life");
    let found = fate_within(&document, 1 << 16);
    assert_eq!((found.fate, periods(&found), found.escaping()), (FateKind::Settles, vec![4, 2460], Some(1)));
    check(&document, &found);
}

#[test]
fn a_replicator_s_limit_and_crashes_are_told() {
    let replicator = document("o!", "B1/S");
    let words = fate_within(&replicator, 1024).to_string();
    let peak = after(&replicator, 960).population();
    assert!(
        words.ends_with(&format!("to 4 at generation 1024. At generation 960 it was {peak}.")),
        "{words}"
    );
}

#[test]
fn generations_end_the_default_timeout_but_not_a_chosen_one() {
    let (plain, eight) = (Budget::default, Duration::from_secs(8));
    assert_eq!((plain().timeout, plain().generations(5u32).timeout), (Some(eight), None));
    assert_eq!(plain().timeout(eight).generations(5u32).timeout, Some(eight));
    assert_eq!(plain().generations(5u32).timeout(eight).timeout, Some(eight));
}

#[test]
fn an_answer_that_time_ended_says_so() {
    // The scout reaches the last generation at once, and the watcher never does.
    let budget = Budget::default().generations(1u64 << 40).timeout(Duration::from_millis(300));
    let found =
        Fate::of_with(&document("o!", "B1/S"), &budget, &Options::default(), |_| ControlFlow::Continue(()));
    assert_eq!(found.unwrap().cutoff, Some(Cutoff::Time));
}

#[test]
fn a_pause_changes_no_answer() {
    for (pattern, rule, generations) in
        [("random:64x64:0.5:1", "Life:T64,64", 7110u32), ("acorn", "Life", 5300), ("breeder", "Life", 1500)]
    {
        let (mut document, budget) = (document(pattern, rule), Budget::default().generations(generations));
        if !document.topology.is_plane() {
            document.pattern = document.pattern.at_origin().shifted(-32, -32);
        }
        let answers = [0, 1, 4].map(|mut pauses| {
            let pause = |_: &Generation| {
                std::thread::sleep(Duration::from_millis(if pauses > 0 { 60 } else { 0 }));
                pauses -= 1;
                ControlFlow::Continue(())
            };
            let fate = Fate::of_with(&document, &budget, &Options::default(), pause).unwrap();
            let objects = fate.census.iter().flatten().map(|it| (it.pattern.clone(), it.places_at(9000)));
            (fate.to_json(&document), Vec::from_iter(objects))
        });
        assert!(answers[0] == answers[1] && answers[0] == answers[2], "{answers:?}");
    }
}

#[test]
fn only_what_has_stopped_growing_is_steady() {
    let trend = |doublings: u32, cells: &dyn Fn(u64, u32) -> u64| {
        let sample = |power: u32| ((1u64 << power).into(), cells(1 << power, power).into());
        let populations = (5..6 + doublings).map(sample).collect();
        let (cutoff, generations) = (Cutoff::Generations, Generation::default());
        Observation { cutoff, generations, populations, meeting: None, law: None, is_bounded: false }.trend()
    };
    let phase = |power: u32| [0, 54, 13, 31][power as usize % 4];
    assert_eq!(trend(50, &|_, power| 800 + phase(power)), Trend::Steady);
    assert_eq!(trend(50, &|_, power| 800 + phase(power) + 5 * u64::from(power)), Trend::Sublinear);
    assert_eq!(trend(20, &|time, power| 800 + phase(power) + time.isqrt()), Trend::Sublinear);
    // A timeout may end the search at any doubling, in either of two phases.
    for doublings in 14..50 {
        let logarithmic = |_, power| 800 + 54 * u64::from(power % 2) + 10 * u64::from(power);
        assert_eq!(trend(doublings, &logarithmic), Trend::Sublinear, "{doublings}");
    }
    // Too little is seen of the first, and the second is linear but for the many cells beside it.
    assert_eq!(trend(8, &|_, power| 800 + phase(power) + 5 * u64::from(power)), Trend::Irregular);
    assert_eq!(trend(10, &|time, _| 1_000_000 + time), Trend::Irregular);
    // An early peak must not hide slow growth.
    let with_peak = |_, power| 800 + phase(power) + 5 * u64::from(power) + if power == 8 { 300 } else { 0 };
    assert_eq!(trend(11, &with_peak), Trend::Irregular);
    assert_eq!(trend(11, &|time, _| time.min(16_000) + time), Trend::Irregular);
    assert_eq!(trend(12, &|time, _| 1000 * time.min(2000) + time), Trend::Irregular);
}

#[test]
fn a_claimed_period_is_judged_by_work() {
    let has = |name, period, moves| {
        has_period(&document(name, "Life").pattern, &crate::Rule::LIFE, period, moves, 1 << 30)
    };
    assert_eq!(
        [15, 30, 5, 0].map(|period| has("pentadecathlon", period, false)),
        [true, false, false, false].map(Some)
    );
    assert_eq!([true, false].map(|moves| has("glider", 4, moves)), [Some(true), Some(false)]);
    assert_eq!([has("blinker", 1 << 60, false), has("breeder", u64::MAX, false)], [Some(false), None]);
}

#[test]
fn a_still_life_has_period_2_where_rules_alternate() {
    let Document { pattern, rule, .. } = document("block", "Life|B36/S23");
    assert_eq!(
        [2, 4].map(|period| has_period(&pattern, &rule, period, false, 1 << 30)),
        [Some(true), Some(false)]
    );
}
