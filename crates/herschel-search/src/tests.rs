//! Whole searches, held to brute force, to each other, and to themselves however they are run.

use crate::check::{cells_of, pattern_of, shape};
use crate::oracle::{Random, brute_force, identity, random_rule, step};
use crate::problem::Problem;
use crate::table::Table;
use crate::*;
use herschel::{Document, Options, Rule, Topology};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

type Answer = (Vec<Find>, Outcome);

fn options(threads: usize) -> Options {
    Options::default().threads(threads).memory(32 << 20)
}

fn finish(mut search: Search, mut advance: impl FnMut(&mut Search)) -> Answer {
    let mut finds = Vec::new();
    loop {
        finds.extend(std::iter::from_fn(|| search.next_find()));
        match search.outcome() {
            Some(outcome) => return (finds, outcome),
            None => advance(&mut search),
        }
    }
}

fn take_step(effort: u64) -> impl Fn(&mut Search) {
    move |search| search.step(effort, &AtomicBool::new(false)).unwrap()
}

fn answer(question: &Question) -> Answer {
    finish(Search::new(question, &options(1)).unwrap(), take_step(2000))
}

fn ask(goal: Goal, symmetry: &str, wanted: Wanted) -> Question {
    Question { symmetry: symmetry.parse().unwrap(), wanted, ..Question::new(goal) }
}

fn oscillator(period: u32, width: u32, height: u32) -> Goal {
    Goal::Oscillator { period, within: Drawing::free(width, height) }
}

fn ship(speed: &str, width: u32, height: u32) -> Goal {
    Goal::Spaceship { speed: speed.parse().unwrap(), within: Drawing::free(width, height) }
}

fn long_ship(speed: &str, width: u32) -> Goal {
    Goal::LongSpaceship { speed: speed.parse().unwrap(), width }
}

fn parent(pattern: herschel::Pattern, margin: Option<u32>) -> Goal {
    Goal::Parent { pattern, topology: Topology::PLANE, generations: 1, margin, junk: false }
}

/// Random rules, which seldom have ships, and rules that differ from one that has only where cells are crowded.
fn rules_around(rule: &str, seed: u64, each: u64) -> Vec<Rule> {
    let ((births, survivals), mut random) = (rule.split_once('/').unwrap(), Random(seed));
    let mut crowded = || "678".chars().filter(|_| random.below(2) == 0).collect::<String>();
    let variants =
        (0..each).map(|_| format!("{births}{}/{survivals}{}", crowded(), crowded()).parse().unwrap());
    variants.chain((0..each).map(|more| random_rule(100 * seed + more))).collect()
}

fn names(finds: &[Find]) -> BTreeSet<&str> {
    finds.iter().map(|find| find.document.name.as_deref().unwrap_or("?")).collect()
}

/// Checks that no two finds are alike, and that the outcome agrees with their number.
fn identities(question: &Question) -> BTreeSet<String> {
    let (table, (finds, outcome)) = (Table::of(&question.rule).unwrap(), answer(question));
    let of =
        |find: &Find| identity(&table, &cells_of(&find.document.pattern), find.period.unwrap_or(1) as i32);
    let identities: BTreeSet<_> = finds.iter().map(of).collect();
    assert_eq!(identities.len(), finds.len(), "{question:?}");
    assert_eq!(outcome, if finds.is_empty() { Outcome::None } else { Outcome::Found }, "{question:?}");
    identities
}

/// Gives the number of finds, or `None` if the question is refused.
fn hold_to_brute_force(question: &Question) -> Option<usize> {
    let Problem::Box(problems) = question.problem().ok()? else { unreachable!() };
    let (table, period) = (&problems[0].table, problems[0].period);
    let all: Vec<_> = problems.iter().flat_map(brute_force).collect();
    let expected: BTreeSet<_> = all.iter().map(|cells| identity(table, cells, period)).collect();
    assert_eq!(identities(question), expected, "{question:?}");

    let phases = |cells: &Vec<Cell>| std::iter::successors(Some(cells.clone()), |it| Some(step(table, it)));
    let least =
        all.iter().flat_map(|cells| phases(cells).take(period as usize)).map(|it| it.len() as u32).min();
    let (smallest, _) = answer(&Question { wanted: Wanted::Smallest, ..question.clone() });
    assert_eq!(
        Vec::from_iter(smallest.iter().map(|it| it.min_population)),
        Vec::from_iter(least),
        "{question:?}"
    );
    Some(expected.len())
}

#[test]
fn oscillators_are_those_of_brute_force() {
    let boxes = [
        ("C1", 4, 3),
        ("C2", 5, 4),
        ("C4", 6, 6),
        ("D2_+", 5, 4),
        ("D2_x", 4, 4),
        ("D4_+", 6, 7),
        ("D4_x", 5, 5),
        ("D8", 7, 7),
    ];
    for (index, (symmetry, width, height)) in (0..).zip(boxes) {
        let count = |seed: u64| {
            let goal = oscillator(1 + (seed / 2 % 3) as u32, width, height);
            let question =
                Question { rule: random_rule(100 * index + seed), ..ask(goal, symmetry, Wanted::All) };
            hold_to_brute_force(&question).unwrap()
        };
        let counts: Vec<_> = (0..8).map(count).collect();
        assert!(counts.iter().sum::<usize>() > 2, "{symmetry}: {counts:?}");
    }
}

#[test]
fn ships_in_a_box_are_those_of_brute_force() {
    let cases = [
        ("B2/S", "c/1", "C1", 4, 3),
        ("B2/S", "c/1", "D2_+", 4, 5),
        ("B2/S", "c/1", "gutter", 5, 4),
        ("B2ce3i/S1", "c/2", "D2_+", 5, 4),
        ("B2/S", "2c/2", "glide", 4, 3),
        ("B3/S23", "c/4 diagonal", "glide", 4, 4),
        ("B3/S23", "c/4 diagonal", "C1", 4, 4),
        ("B2/S", "c/2 diagonal", "D2_x", 4, 4),
        ("B2/S", "(2,1)c/3", "C1", 3, 4),
    ];
    let mut found = 0;
    for (index, (rule, speed, symmetry, width, height)) in (0..).zip(cases) {
        for rule in rules_around(
            rule,
            index,
            if width * height < 16 || symmetry.contains(['D', 'u']) { 3 } else { 1 },
        ) {
            let question = Question { rule, ..ask(ship(speed, width, height), symmetry, Wanted::All) };
            found += usize::from(hold_to_brute_force(&question) > Some(0));
        }
    }
    assert!(found >= 8, "{found}");
}

#[test]
fn a_drawing_is_finished_in_every_way_and_may_fly_in_any_direction() {
    let mut random = Random(1);
    let counts = (0..16).map(|seed| {
        let letter = |at| if at % 6 == 5 { '\n' } else { b"O....?????"[random.below(10)] as char };
        let within = (0..24).map(letter).collect::<String>().parse().unwrap();
        let goal = Goal::Oscillator { period: 1 + seed as u32 / 2 % 2, within };
        hold_to_brute_force(&Question { rule: random_rule(seed), ..ask(goal, "C1", Wanted::All) }).unwrap()
    });
    assert!(counts.sum::<usize>() > 5);

    for (drawing, shift) in [
        (".O..\n..O.\nO??.\n....", (1, 1)),
        ("..O.\n.O..\n.??O\n....", (-1, 1)),
        ("....\nO??.\n..O.\n.O..", (1, -1)),
        ("....\n.??O\n.O..\n..O.", (-1, -1)),
    ] {
        for symmetry in ["C1", "glide"] {
            let goal =
                Goal::Spaceship { speed: "c/4 diagonal".parse().unwrap(), within: drawing.parse().unwrap() };
            let (finds, _) = answer(&ask(goal, symmetry, Wanted::All));
            assert_eq!(Vec::from_iter(finds.iter().map(|find| find.shift)), [shift], "{symmetry}");
        }
    }
}

#[test]
fn rows_and_backtracking_find_the_same_ships() {
    let cases = [
        ("B2/S", "c/1", "C1", 4),
        ("B2/S", "c/1", "D2_+", 6),
        ("B2/S", "c/1", "gutter", 9),
        ("B2/S", "2c/2", "glide", 4),
        ("B3/S23", "c/2", "C1", 4),
        ("B3/S23", "c/3", "D2_+", 6),
        ("B3/S23", "2c/4", "glide", 5),
    ];
    let mut found = 0;
    for (index, (rule, speed, symmetry, width)) in (0..).zip(cases) {
        for rule in rules_around(rule, index, 4) {
            let question = |goal, wanted| Question { rule: rule.clone(), ..ask(goal, symmetry, wanted) };
            let by_rows = question(long_ship(speed, width), Wanted::Count(1));
            if by_rows.check().is_err() {
                continue;
            }
            let (finds, outcome) = answer(&by_rows);
            let bounds = finds.first().and_then(|find| find.document.pattern.bounds());
            // The other phases reach at most a period further.
            let height = bounds
                .map_or(8, |bounds| u32::try_from(&bounds.height).unwrap() + 2 * finds[0].period.unwrap());
            if height <= 16 {
                assert_eq!(
                    answer(&question(ship(speed, width, height), Wanted::Count(1))).1,
                    outcome,
                    "{by_rows:?}"
                );
                found += finds.len();
            }
        }
    }
    assert!(found > 4, "{found}");
}

#[test]
fn parents_are_those_of_brute_force() {
    let mut found = 0;
    for seed in 0..6 {
        let (rule, target) = (random_rule(seed), if seed < 2 { vec![(0, 0), (1, 0)] } else { vec![(0, 0)] });
        let (table, width) = (Table::of(&rule).unwrap(), target.len() as i32 + 2);
        let cells = |set: i32| {
            Vec::from_iter((0..3 * width).filter(|at| set >> at & 1 == 1).map(|at| (at / 3 - 1, at % 3 - 1)))
        };
        let parents = (1..1 << (3 * width)).map(cells).filter(|cells| step(&table, cells) == target);
        let expected: BTreeSet<_> = parents.map(|cells| shape(&cells)).collect();
        let question = Question { rule, ..ask(parent(pattern_of(&target), Some(1)), "C1", Wanted::All) };
        assert_eq!(identities(&question), expected, "{question:?}");
        found += expected.len();
    }
    assert!(found > 6);
}

#[test]
fn the_known_small_things_are_found_and_named() {
    let all = |goal, symmetry| answer(&ask(goal, symmetry, Wanted::All)).0;
    assert_eq!(names(&all(oscillator(1, 3, 3), "C1")), ["block", "boat", "ship", "tub"].into());
    assert_eq!(names(&all(oscillator(2, 4, 4), "C1")), ["beacon", "blinker", "clock", "toad"].into());
    assert_eq!(names(&all(ship("c/4 diagonal", 4, 4), "glide")), ["glider"].into());
    let (finds, outcome) = answer(&Question {
        max_population: Some(10),
        ..ask(long_ship("2c/4", 5), "glide", Wanted::Smallest)
    });
    assert_eq!(
        (finds[0].apgcode.as_deref(), finds[0].min_population, outcome),
        (Some("xq4_6frc"), 9, Outcome::Found)
    );
    let bounded = Question { max_population: Some(4), ..ask(oscillator(1, 4, 4), "C1", Wanted::Count(9)) };
    assert_eq!(names(&answer(&bounded).0), ["block", "tub"].into());
}

/// One for each method, and one with several directions. Each takes many tasks and has several finds.
fn long_questions() -> [Question; 4] {
    let far = Document::resolve("block").unwrap().pattern.shifted(1i64 << 40, -7);
    let drawn = Goal::Spaceship {
        speed: "c/4 diagonal".parse().unwrap(),
        within: "??????\n??????\n??.???\n??????\n?????.".parse().unwrap(),
    };
    [
        ask(oscillator(2, 6, 5), "C1", Wanted::All),
        ask(drawn, "C1", Wanted::All),
        ask(long_ship("c/3", 15), "D2_+", Wanted::Count(3)),
        ask(parent(far, Some(1)), "C1", Wanted::Count(40)),
    ]
}

#[test]
fn threads_and_workers_change_nothing() {
    for question in long_questions() {
        let expected = answer(&question);
        assert_eq!(expected.1, Outcome::Found);
        for threads in [1, 5] {
            let search = Search::new(&question, &options(threads)).unwrap();
            assert_eq!(finish(search, |search| search.run(Duration::from_millis(1)).unwrap()), expected);
        }
        // Reports come late, out of order and twice.
        let (mut worker, mut out, mut random) =
            (Worker::new(&question, 32 << 20).unwrap(), Vec::new(), Random(0));
        let remote = finish(Search::new(&question, &options(1)).unwrap(), |search| {
            out.extend(std::iter::from_fn(|| search.next_task(300).unwrap()).take(2));
            if !out.is_empty() {
                let report = worker.run(&out.swap_remove(random.below(out.len()))).unwrap();
                (0..2).for_each(|_| search.accept(&report).unwrap());
            }
        });
        assert_eq!(remote, expected);
    }
}

#[test]
fn a_search_goes_on_from_its_state_wherever_it_stopped() {
    for question in long_questions() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Search::with_state(&question, &options(1), &folder.path().join("state")).unwrap();
        for steps in [0, 1, 2, 3, 5, 8] {
            let mut search = open();
            (0..steps).for_each(|_| take_step(50)(&mut search));
            // This one never comes back.
            search.next_task(50).unwrap();
            search.give_up("stopped").unwrap();
        }
        for _ in 0..2 {
            assert_eq!(finish(open(), take_step(2000)), answer(&question));
        }
    }
}

#[test]
fn states_of_version_1_can_be_gone_on_from() {
    let block = Document::resolve("block").unwrap().pattern;
    for (name, sample, question) in [
        ("box", include_str!("samples/box.state"), ask(oscillator(1, 4, 3), "C1", Wanted::All)),
        ("rows", include_str!("samples/rows.state"), ask(long_ship("2c/4", 5), "glide", Wanted::Count(1))),
        ("parent", include_str!("samples/parent.state"), ask(parent(block, Some(0)), "C1", Wanted::All)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, sample).unwrap();
        let search = Search::with_state(&question, &options(1), &path).unwrap();
        assert_eq!(finish(search, take_step(2000)), answer(&question), "{name}");
    }
}

fn refusal(question: &Question, path: &Path) -> String {
    Search::with_state(question, &options(1), path).err().unwrap().to_string()
}

#[test]
fn a_state_that_is_not_this_searchs_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (path, question) = (folder.path().join("state"), Question::new(oscillator(2, 4, 4)));
    let search = Search::with_state(&question, &options(1), &path).unwrap();
    assert!(refusal(&question, &path).ends_with("another search is using it"));
    drop(search);
    let saved = std::fs::read_to_string(&path).unwrap();
    for (text, question, reason) in [
        (saved.clone(), &Question::new(oscillator(2, 4, 5)), "it is the state of another question"),
        (
            saved.clone(),
            &Question { rule: "B36/S23".parse().unwrap(), ..question.clone() },
            "another question",
        ),
        (
            saved.replacen("\"version\":1", "\"version\":2", 1),
            &question,
            "version 2, and this program reads 1",
        ),
        (saved.replace("\"issued\":0", "\"issued\":1"), &question, "it is damaged"),
        (saved[..saved.len() - 20].into(), &question, "it is damaged"),
        ("3o!".into(), &question, "it is not the state of a search"),
    ] {
        std::fs::write(&path, &text).unwrap();
        assert!(refusal(question, &path).ends_with(reason), "{reason}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn finds_that_fill_their_memory_leave_the_search_undecided() {
    let question = ask(oscillator(1, 7, 7), "C1", Wanted::All);
    let search = Search::new(&question, &options(1).memory(2 << 20)).unwrap();
    let (finds, outcome) = finish(search, take_step(2000));
    assert!(matches!(outcome, Outcome::Undecided(_)) && (100..2000).contains(&finds.len()));
}

#[test]
fn a_wrong_candidate_is_never_a_find() {
    let check = |goal, symmetry, cells: &[Cell]| {
        let question = ask(goal, symmetry, Wanted::All);
        check::Checker::new(&question, &question.problem().unwrap())
            .check(&[cells.to_vec()])
            .ok()
            .map(|finds| finds.len() == 1)
    };
    let (blinker, block) = ([(0, 1), (1, 1), (2, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]);
    assert_eq!(check(oscillator(2, 3, 3), "D4_+", &blinker), Some(true));
    assert_eq!(check(oscillator(2, 3, 3), "C1", &block), Some(false));
    assert_eq!(check(oscillator(2, 3, 2), "C1", &blinker), None);
    assert_eq!(check(oscillator(2, 4, 3), "D2_+", &blinker), None);
    assert_eq!(check(oscillator(3, 3, 3), "C1", &blinker), None);
    assert_eq!(check(long_ship("c/2", 3), "C1", &blinker), None);
    assert_eq!(check(parent(pattern_of(&block), None), "C1", &blinker), None);
}

#[test]
fn apgcodes_are_the_catalogues() {
    let table = Table::of(&Rule::LIFE).unwrap();
    for builtin in herschel::Builtin::all().filter(|it| it.apgcode().is_some() && it.period() < Some(16)) {
        let phases = std::iter::successors(Some(cells_of(&builtin.pattern())), |it| Some(step(&table, it)));
        let phases: Vec<_> = phases.take(builtin.period().unwrap_or(1) as usize).collect();
        let moves = builtin.shift().is_some_and(|shift| shift != (0, 0));
        assert_eq!(Some(&*herschel::apgcode_of(&phases, moves)), builtin.apgcode());
    }
    assert_eq!(shape(&[(0, 0), (45, 0)]), "1yzy11");
}

#[test]
fn the_speed_limit_is_the_rules_own() {
    let is_allowed = |rule: &str, speed: &str| {
        speed.parse::<Speed>().unwrap().check(&Table::of(&rule.parse().unwrap()).unwrap()).is_ok()
    };
    for (rule, allowed, refused) in [
        ("B3/S23", &["c/2", "2c/4", "c/4 diagonal", "(2,1)c/6"][..], &["c", "2c/3", "c/3d", "(1,2)c/5"][..]),
        ("B36/S245", &["c/3 diagonal"], &["c/2 diagonal", "3c/5"]),
        ("B2/S", &["c", "c/2 diagonal", "(2,1)c/3"], &["2c/1", "c diagonal"]),
        ("B4/S23", &[], &["c/100"]),
    ] {
        assert!(allowed.iter().all(|speed| is_allowed(rule, speed)), "{rule}");
        assert!(!refused.iter().any(|speed| is_allowed(rule, speed)), "{rule}");
    }
    // What is refused has no ship in a box.
    for rule in (0..40).map(random_rule) {
        let table = Table::of(&rule).unwrap();
        for (far, near, period) in [(1, 0, 1), (1, 1, 1), (1, 1, 2), (2, 0, 3), (1, 1, 3), (1, 0, 2)] {
            let Problem::Box(still) = Question::new(oscillator(period, 3, 3)).problem().unwrap() else {
                unreachable!()
            };
            let moving = problem::BoxProblem {
                table: table.clone(),
                shift: (near as i32, far as i32),
                ..still[0].clone()
            };
            assert!(
                Speed { far, near, period }.check(&table).is_ok() || brute_force(&moving).is_empty(),
                "{rule}"
            );
        }
    }
}

#[test]
fn what_cannot_be_asked_is_refused_with_the_reason() {
    let pattern = |name| Document::resolve(name).unwrap().pattern;
    for (goal, symmetry, reason) in [
        (oscillator(0, 3, 3), "C1", "period must be from 1 to 1024"),
        (oscillator(2, 0, 3), "C1", "width must be from 1"),
        (oscillator(2, 3, u32::MAX), "C1", "height must be from 1"),
        (oscillator(2, 3, 4), "D8", "needs a square box"),
        (oscillator(2, 3, 3), "glide", "only a spaceship"),
        (Goal::Oscillator { period: 1, within: "O?.".parse().unwrap() }, "D2_+", "row 1, column 1"),
        (ship("c/3", 5, 5), "C2", "use C1, D2_+, glide or gutter"),
        (ship("c/4d", 5, 5), "D2_+", "use C1, D2_x or glide"),
        (ship("c/4d", 5, 6), "glide", "needs a square box"),
        (ship("c/4", 5, 5), "glide", "an even shift"),
        (ship("4294967295c/4", 5, 5), "C1", "too fast"),
        (long_ship("c/3", 6), "gutter", "must be odd"),
        (long_ship("c/4d", 6), "C1", "needs a box"),
        (parent(pattern("glider"), None), "C2", "lacks the symmetry"),
        (parent(herschel::Pattern::empty(), None), "C1", "is empty"),
    ] {
        let error = ask(goal, symmetry, Wanted::All).check().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    for rule in ["B03/S23", "B2/S34H", "B2/S/C3", "LifeHistory", "WireWorld", "R2,C2,S5-9,B7-8"] {
        assert!(Table::of(&rule.parse::<Rule>().unwrap()).is_err(), "{rule}");
    }
    for speed in ["", "3", "c/0", "0c/3", "c/3 sideways", "(0,0)c/2", "(1,2c/5", "c/-1", "é"] {
        assert!(speed.parse::<Speed>().is_err(), "{speed}");
    }
    for drawing in ["", "!name", "OO\nO", "O\n\nO", "OX"] {
        assert!(drawing.parse::<Drawing>().is_err(), "{drawing}");
    }
}
