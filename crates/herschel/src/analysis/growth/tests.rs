use crate::{Budget, Document, Fate, FateKind, Options, Pattern, Rulestring, Simulation, Transform, oracle};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::ops::ControlFlow;

type Placed<'a> = (&'a str, Transform, i64, i64);
const GUN: Placed = ("gosper glider gun", Transform::Identity, 0, 0);

fn together(things: &[Placed]) -> Document {
    let place = |&(name, turn, x, y): &Placed| {
        Document::resolve(name).unwrap().pattern.transformed(turn).at_origin().shifted(x, y)
    };
    Pattern::union_of(things.iter().map(place)).into()
}

fn fate_within(document: &Document, generations: u64) -> Fate {
    let budget = Budget::default().generations(generations);
    Fate::of_with(document, &budget, &Options::default().threads(1), |_| ControlFlow::Continue(())).unwrap()
}

fn meeting(fate: &Fate) -> u64 {
    fate.observation.as_ref().unwrap().meeting.as_ref().unwrap().try_into().unwrap()
}

#[test]
fn a_ship_that_will_cross_the_stream_is_waited_for() {
    let hit = fate_within(&together(&[GUN, ("lwss", Transform::Identity, 2400, 400)]), 1 << 20);
    assert_eq!((hit.fate, hit.lifespan), (FateKind::Settles, Some(7600u32.into())));
    assert_eq!(hit.final_population, Some(806u32.into()));
    let missed = fate_within(&together(&[GUN, ("lwss", Transform::Identity, -2400, 400)]), 1 << 13);
    assert_eq!(missed.fate, FateKind::Gun);
}

#[test]
fn a_meeting_past_the_budget_is_told() {
    // The ship flies left at c/2, and the stream is near x = y + 14.
    let ship = fate_within(&together(&[GUN, ("lwss", Transform::Identity, 1_000_414, 400)]), 10_000);
    assert!(meeting(&ship).abs_diff(2_000_000) < 50, "{ship}");
    assert!(ship.to_string().contains(&format!("until about generation {}, when", meeting(&ship))));
    // The streams cross halfway.
    let streams = fate_within(&together(&[GUN, (GUN.0, Transform::FlipX, 40_000, 3)]), 10_000);
    assert!(meeting(&streams).abs_diff(80_000) < 200, "{streams}");
}

#[test]
fn a_trail_that_is_yet_to_be_laid_is_in_the_way() {
    // The puffer flies up, and has passed long before the ship crosses its path.
    let puffer = ("pufferfish", Transform::Identity, 0, 0);
    let across = fate_within(&together(&[puffer, ("lwss", Transform::Identity, 90_000, -50_000)]), 10_000);
    assert_eq!(across.fate, FateKind::Undecided);
    // This one has gone before the puffer comes.
    let ahead = fate_within(&together(&[puffer, ("lwss", Transform::Identity, 20_000, -50_000)]), 10_000);
    assert_eq!(ahead.fate, FateKind::Puffer);
}

#[test]
fn a_ship_that_flies_away_does_not_make_a_gun_a_puffer() {
    for ship in [
        ("ecologist", Transform::Identity, -3000, 0),
        ("2-engine Cordership", Transform::Identity, -3000, -3000),
    ] {
        let found = fate_within(&together(&[GUN, ship]), 100_000);
        assert_eq!(
            (found.fate, found.period, found.cells_per_period),
            (FateKind::Gun, Some(30u32.into()), Some(5.0))
        );
    }
}

#[test]
fn a_separate_oscillator_in_pieces_is_not_in_the_period() {
    let found = fate_within(&together(&[GUN, ("twin bees shuttle", Transform::Identity, -500, 0)]), 1 << 16);
    assert_eq!(
        (found.fate, found.period, found.cells_per_period),
        (FateKind::Gun, Some(30u32.into()), Some(5.0))
    );
}

#[test]
fn a_ladder_whose_head_looks_like_its_body_is_a_puffer() {
    let document = Document { rule: "B3/S012345678".parse().unwrap(), .."obo$3o$o!".parse().unwrap() };
    let found = fate_within(&document, 1 << 14);
    assert_eq!((found.fate, found.period), (FateKind::Puffer, Some(12u32.into())));
}

#[test]
fn streams_may_fly_opposite_ways() {
    for turn in Transform::ALL {
        let both = together(&[("space rake", Transform::Identity, 0, 0), (GUN.0, turn, -3000, 30_000)]);
        let found = fate_within(&both, 1 << 13);
        assert!(found.proved || found.observation.as_ref().unwrap().meeting.is_some(), "{turn:?}: {found}");
    }
}

#[test]
fn the_space_between_two_guns_is_free() {
    let pair = fate_within(&together(&[GUN, (GUN.0, Transform::Identity, 100_000, 200_000)]), 10_000);
    assert_eq!((pair.fate, pair.cells_per_period), (FateKind::Gun, Some(10.0)));
}

fn after(document: &Document, generations: u64) -> Pattern {
    let mut simulation = Simulation::with_options(document, &Options::default().threads(1)).unwrap();
    simulation.advance(generations).unwrap();
    simulation.pattern()
}

/// Holds an answer that was given within `budget` to the population from then on, at times a `lap` of periods apart.
/// Any disturbance shows in it, even one that the growth recovers from.
fn check_far_run(document: &Document, fate: &Fate, budget: u64, lap: u64, laps: &[u64]) {
    assert!(fate.proved);
    let period = fate.period.as_ref().map_or(1, |period| period.try_into().unwrap());
    let mut simulation = Simulation::with_options(document, &Options::default().threads(1)).unwrap();
    let mut population_after = |generations: u64| {
        simulation.advance(generations).unwrap();
        u64::try_from(&simulation.population()).unwrap()
    };
    let mut expected = population_after(budget);
    for laps in laps {
        expected += (fate.cells_per_period.unwrap_or(0.0) * (laps * lap) as f64).round() as u64;
        assert_eq!(population_after(laps * lap * period), expected, "{fate}");
    }
}

/// Whether each is proved to be a gun, or else foreseen to be disturbed near `meets`. Both are held to a run.
fn are_guns(cases: impl Iterator<Item = [Pattern; 2]>, meets: u64) -> Vec<bool> {
    let is_gun = |[gun, other]: [Pattern; 2]| {
        let both = gun.union(&other).into();
        let fate = fate_within(&both, 1 << 14);
        let is_undisturbed = |time| {
            after(&both, time) == after(&gun.clone().into(), time).union(&after(&other.clone().into(), time))
        };
        if fate.proved {
            assert!(fate.fate == FateKind::Gun && is_undisturbed(1 << 24));
        } else {
            let time = meeting(&fate);
            assert!(
                time.abs_diff(meets) < 500 && is_undisturbed(time - 60) && !is_undisturbed(time + 60),
                "{fate}"
            );
        }
        fate.proved
    };
    cases.map(is_gun).collect()
}

/// It fires up and left, seldom enough for other things to pass between its gliders.
fn sparse_gun() -> Document {
    together(&[("simkin glider gun", Transform::Identity, 0, 0)])
}

#[test]
fn streams_that_cross_are_proved_only_if_they_never_collide() {
    let gun = sparse_gun();
    let mirrored = |lead| after(&gun, lead).transformed(Transform::FlipX).shifted(-20_000, 0);
    let outcomes = are_guns((0..120).step_by(30).map(|lead| [gun.pattern.clone(), mirrored(lead)]), 40_000);
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "{outcomes:?}");
}

#[test]
fn a_ship_that_slips_through_the_stream_is_not_waited_for() {
    let ship = |lag: i64| together(&[("lwss", Transform::Identity, 10_000 + lag, -5000)]).pattern;
    let outcomes = are_guns((0..60).step_by(12).map(|lag| [sparse_gun().pattern, ship(lag)]), 30_000);
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "{outcomes:?}");
}

#[test]
fn one_period_of_a_slow_core_shows_the_period_that_it_shares_with_its_ships() {
    let ship = |age: i64| 60 + age * age % 7;
    let population = |time: i64| {
        (time % 500).pow(3) % 499 + (0..=time / 500).map(|made| ship(time - 500 * made)).sum::<i64>()
    };
    assert_eq!(super::population_period(&Vec::from_iter((5000..5800).map(population))), Some(3500));
}

#[test]
fn a_still_life_that_comes_and_goes_counts_in_the_period() {
    // The snake turns every second glider into a boat, which the next one takes away. Further from the second gun, the
    // first and its snake would be a separate oscillator.
    let mut snake =
        together(&[("snake", Transform::FlipX, 56, 40), GUN, (GUN.0, Transform::Rot180, -30, -16)]);
    for _ in 0..4 {
        let fate = fate_within(&snake, 1 << 14);
        assert_eq!((fate.period, fate.cells_per_period), (Some(60u32.into()), Some(10.0)));
        snake.pattern = after(&snake, 15);
    }
}

#[test]
fn growth_is_proved_in_other_kinds_of_rule() {
    let stretched = |name| {
        let cells = oracle::cells_of(&Document::resolve(name).unwrap().pattern);
        oracle::pattern_of(&cells.into_iter().map(|((x, y), state)| ((2 * x, 2 * y), state)).collect())
    };
    let of = |cells| Document::resolve(cells).unwrap().pattern;
    for (rule, pattern, period) in [
        ("345/2/4", of("2o$o2$bo$2o$o!"), 1u32),
        ("/2/3", of("2bo$b2o$bo$2o!"), 2),
        // Wolfram's rule 57 in each row, whose background strobes.
        ("MAPw/DD8A", of("o!"), 6),
        // Neighbours two apart play Life on every second row and column.
        ("R2,C2,S2-3,B3,N@A82415", stretched("space rake"), 20),
    ] {
        let Rulestring { rule, .. } = rule.parse().unwrap();
        let document = Document { rule, ..pattern.into() };
        let fate = fate_within(&document, 2000);
        assert_eq!((fate.fate, &fate.period), (FateKind::Puffer, &Some(period.into())));
        check_far_run(&document, &fate, 2000, 12, &[1, 10]);
    }
}

#[test]
fn a_ship_that_grows_has_the_period_of_both_its_cores() {
    let ship = "10b4o$10bo3bo$10bo$b2o8bo2bo$2ob2o$b4o3bo$2b2o3bob2o8bo4b3o$6bo3bo8bo4bobo$2b2o3bob2o8bo4b3o$b4o3bo$\
                2ob2o$b2o8bo2bo$10bo$10bo3bo$10b4o!";
    let fate = fate_within(&ship.parse().unwrap(), 1 << 14);
    assert_eq!(
        (fate.fate, fate.period, fate.cells_per_period),
        (FateKind::Puffer, Some(156u32.into()), Some(3.0))
    );
}

#[test]
fn lines_that_will_merge_without_a_trace_are_waited_for() {
    let lines = |cells: &str| {
        let rule = "@RULE Lines\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:reflect\n0,1,0,1\n0,1,1,1\n";
        Document::resolve(format!("x = 1, y = 1, rule = Lines\n{cells}\n{rule}")).unwrap()
    };
    let two = lines("o9999bo!");
    assert!(meeting(&fate_within(&two, 2000)).abs_diff(5000) < 5);
    assert_eq!(fate_within(&two, 20_000).cells_per_period, Some(2.0));
}

/// Each thing after the first is put where, long after the budget has ended, one of its cells will be at or near one of
/// the first's. So only foresight can tell.
#[test]
fn every_answer_holds_in_a_far_run() {
    const BUDGET: u64 = 1 << 13;
    let sources = [GUN.0, "simkin glider gun", "space rake", "pufferfish"];
    let others =
        [&sources[..], &["glider", "glider", "lwss", "lwss", "copperhead", "block", "block", "blinker"]]
            .concat();
    let thing = |names: Vec<&'static str>| {
        let aim = (any::<Index>(), any::<Index>(), -12..12i64, -12..12i64);
        (select(names), select(&Transform::ALL[..]), 0..120u64, aim)
    };
    let cases = (thing(sources.to_vec()), prop::collection::vec(thing(others), 1..3), 20_000..30_000u64);
    let (proved, foreseen) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(oracle::config(64)).run(&cases, |(first, others, time)| {
        let now_and_later = |(name, turn, phase, _)| {
            let now = after(&together(&[(name, turn, 0, 0)]), phase);
            let later = Vec::from_iter(oracle::cells_of(&after(&now.clone().into(), time)).into_keys());
            (now, later)
        };
        let (mut cells, targets) = now_and_later(first);
        for other @ (.., (own, target, dx, dy)) in others {
            let (now, later) = now_and_later(other);
            let (own, target) = (own.get(&later), target.get(&targets));
            cells = cells.union(&now.shifted(target.0 - own.0 + dx, target.1 - own.1 + dy));
        }
        let document = cells.into();
        let fate = fate_within(&document, BUDGET);
        if let Some(seen) = &fate.observation {
            foreseen.set(foreseen.get() + u32::from(seen.meeting.is_some()));
        } else {
            proved.set(proved.get() + 1);
            check_far_run(&document, &fate, BUDGET, 120, &[16, 1 << 20]);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(proved.get() >= 8 && foreseen.get() >= 8, "{proved:?} proved, {foreseen:?} foreseen");
}
