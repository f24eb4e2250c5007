mod examples;

use super::*;
use crate::geometry::Rect;
use crate::simulation::Simulation;

fn after(pattern: &Pattern, generations: u32) -> Pattern {
    let mut simulation = Simulation::new(&pattern.clone().into()).unwrap();
    simulation.advance(generations).unwrap();
    simulation.pattern()
}

fn of_kinds(kinds: &[BuiltinKind]) -> impl Iterator<Item = Builtin> {
    Builtin::all().filter(|builtin| builtin.is_life() && kinds.contains(&builtin.kind()))
}

fn names(builtins: Vec<Builtin>) -> Vec<&'static str> {
    builtins.into_iter().map(Builtin::name).collect()
}

#[test]
fn each_name_apgcode_and_shape_leads_back_to_its_own_pattern() {
    assert!(Builtin::all().count() > 250);
    for builtin in Builtin::all() {
        assert!(builtin.description().ends_with('.'), "{builtin:?}");
        for name in builtin.names() {
            assert_eq!(Builtin::named(name), Some(builtin));
        }
        let moved = builtin.pattern().transformed(Transform::Rot90).shifted(7, -300);
        let found = builtin.apgcode().map_or_else(|| Builtin::with_cells(&moved), Builtin::with_apgcode);
        assert_eq!(found == Some(builtin), builtin.is_life(), "{builtin:?}");
        assert_eq!(builtin.pattern(), builtin.pattern().at_origin());
    }
}

#[test]
fn still_lifes_oscillators_and_ships_first_repeat_at_their_period_and_speed() {
    for builtin in of_kinds(&[BuiltinKind::StillLife, BuiltinKind::Oscillator, BuiltinKind::Spaceship]) {
        let (start, period) = (builtin.pattern(), builtin.period().unwrap());
        let (dx, dy) = builtin.shift().unwrap_or_default();
        assert_eq!(after(&start, period), start.shifted(dx, dy), "{builtin:?}");
        for sooner in (1..period).filter(|sooner| period % sooner == 0) {
            assert_ne!(after(&start, sooner).at_origin(), start, "{builtin:?}");
        }
        let (kind, prefix) = match (period, dx, dy) {
            (1, ..) => (BuiltinKind::StillLife, format!("xs{}_", start.population())),
            (_, 0, 0) => (BuiltinKind::Oscillator, format!("xp{period}_")),
            _ => (BuiltinKind::Spaceship, format!("xq{period}_")),
        };
        assert_eq!(builtin.kind(), kind, "{builtin:?}");
        assert!(builtin.apgcode().unwrap().starts_with(&prefix), "{builtin:?}");
    }
}

#[test]
fn guns_and_puffers_grow_from_a_core_with_their_period_and_speed() {
    for builtin in of_kinds(&[BuiltinKind::Gun, BuiltinKind::Puffer]) {
        let (start, period) = (builtin.pattern(), builtin.period().unwrap());
        let (dx, dy) = builtin.shift().unwrap_or_default();
        assert_eq!(builtin.kind() == BuiltinKind::Gun, (dx, dy) == (0, 0));
        // By now an engine that starts from a seed has left the seed's debris behind.
        let laps = 3000 / period + 1;
        let now = after(&start, laps * period);
        let next = after(&now, period);
        let Rect { width, height, .. } = start.bounds().unwrap();
        let core = Rect::new(dx * laps as i32, dy * laps as i32, width, height).grown(40);
        assert!(!now.cropped(&core).is_empty(), "{builtin:?}");
        assert_eq!(next.shifted(-dx, -dy).cropped(&core), now.cropped(&core), "{builtin:?}");
        assert!(now.population() > start.population() + 100u32, "{builtin:?}");
    }
}

#[test]
fn the_rest_have_their_population_at_their_generation() {
    for builtin in
        of_kinds(&[BuiltinKind::Growth, BuiltinKind::Methuselah, BuiltinKind::Seed, BuiltinKind::Soup])
    {
        let [generation, population] =
            [TsvColumn::Generation, TsvColumn::Population].map(|at| builtin.number(at));
        let reached = after(&builtin.pattern(), generation.unwrap()).population();
        assert_eq!(reached, population.unwrap().into(), "{builtin:?}");
    }
}

#[test]
fn a_name_is_found_however_it_is_typed() {
    for (typed, name) in [
        ("Gosper's glider gun", "Gosper glider gun"),
        ("GOSPER’S_GLIDER-GUN", "Gosper glider gun"),
        ("rpentomino", "R-pentomino"),
        ("lwss", "lightweight spaceship"),
        ("koks galaxy", "Kok's galaxy"),
        ("kok galaxy", "Kok's galaxy"),
    ] {
        assert_eq!(Builtin::named(typed).map(Builtin::name), Some(name));
    }
    for typed in ["", "-", "glider.rle", "gliders"] {
        assert_eq!(Builtin::named(typed), None);
    }
}

#[test]
fn a_near_miss_gets_suggestions_and_nonsense_gets_none() {
    assert_eq!(names(Builtin::nearest("glidr"))[0], "glider");
    assert_eq!(names(Builtin::nearest("plusar"))[0], "pulsar");
    assert_eq!(names(Builtin::nearest("robin")), ["Sir Robin"]);
    assert_eq!(Builtin::nearest("qwertyuiop"), []);
}

#[test]
fn a_search_needs_every_word() {
    assert_eq!(names(Builtin::search("guns p30")), ["Gosper glider gun"]);
    assert_eq!(names(Builtin::search("conway 1970 p15")), ["pentadecathlon"]);
    assert_eq!(names(Builtin::search("boat"))[0], "boat");
    assert_eq!(Builtin::search("").len(), Builtin::all().count());
}

#[test]
fn a_search_understands_periods_and_rules() {
    for typed in ["period 3", "Period-3", "period3"] {
        assert_eq!(Builtin::search(typed), Builtin::search("p3"));
    }
    for (typed, first) in [
        ("period 3", "pulsar"),
        ("random", "random soup"),
        ("wireworld", "WireWorld spiral"),
        ("wire world", "WireWorld spiral"),
        ("hexagonal", "hexagonal snowflake"),
        ("highlife", "HighLife replicator"),
        ("23/36", "HighLife replicator"),
        ("brians brain", "Brian's Brain soup"),
        ("seeds", "Seeds explosion"),
        ("day and night", "Day & Night soup"),
        ("servie", "Persian rug"),
    ] {
        assert_eq!(names(Builtin::search(typed)).first(), Some(&first), "{typed}");
    }
}

#[test]
fn a_dozen_come_first_and_each_pattern_is_on_one_other_shelf() {
    let shelves = Shelf::all();
    assert_eq!(shelves[0].patterns, Builtin::search("")[..12]);
    for builtin in Builtin::all() {
        assert_eq!(
            shelves[1..].iter().filter(|shelf| shelf.patterns.contains(&builtin)).count(),
            1,
            "{builtin:?}"
        );
    }
}
