//! What the catalogue says of each example in another rule.

use crate::{Builtin, Document, Pattern, Rect, Rule, Simulation, Transform};
use std::collections::BTreeSet;

type Cells = BTreeSet<(i64, i64)>;

fn after(document: &Document, generations: u32) -> Pattern {
    let mut simulation = Simulation::new(document).unwrap();
    simulation.advance(generations).unwrap();
    simulation.pattern()
}

/// The first so many generations.
fn history(document: &Document, length: usize) -> Vec<Pattern> {
    let mut simulation = Simulation::new(document).unwrap();
    let next = |_| {
        let now = simulation.pattern();
        simulation.advance(1u32).unwrap();
        now
    };
    (0..length).map(next).collect()
}

fn cells(pattern: &Pattern) -> Cells {
    crate::oracle::cells_of(pattern).into_keys().collect()
}

fn count(pattern: &Pattern) -> usize {
    cells(pattern).len()
}

/// The generations of a circuit's first period in which an electron is at this place.
fn pulses(builtin: Builtin, at: (i32, i32)) -> Vec<usize> {
    let phases = history(&builtin.document(), builtin.period().unwrap() as usize);
    (0..phases.len()).filter(|&time| phases[time].get(at) == 1).collect()
}

fn copies(pattern: &Pattern, shifts: &[(i32, i32)]) -> Pattern {
    shifts.iter().fold(Pattern::empty(), |all, &(dx, dy)| all.union(&pattern.shifted(dx, dy)))
}

/// Whether far fewer live cells have a dead one on their left than at first, and both kinds are still common.
fn gathers(document: &Document) -> bool {
    let shore = |pattern: &Pattern| count(&pattern.difference(&pattern.shifted(1, 0)));
    let later = after(document, 200);
    4 * shore(&later) < shore(&document.pattern) && (3000..9000).contains(&count(&later))
}

/// The live cells of generation 1,000 that are still alive in the next few, and those that are not.
fn fixed_and_moving(document: &Document) -> (usize, usize) {
    let late = Document { pattern: after(document, 1000), ..document.clone() };
    let alive = history(&late, 20).into_iter().map(|it| cells(&it.map_states(|state| (state == 1).into())));
    let alive: Vec<_> = alive.collect();
    let fixed = alive[0].iter().filter(|cell| alive.iter().all(|later| later.contains(cell))).count();
    (fixed, alive[0].len() - fixed)
}

fn is_as_described(builtin: Builtin) -> bool {
    let document = builtin.document();
    let (start, at) = (&document.pattern, |generation| after(&document, generation));
    match builtin.name() {
        "WireWorld spiral" => pulses(builtin, (0, 23)).len() == 1,
        "WireWorld clock" => pulses(builtin, (19, 1)).len() == 1,
        "WireWorld diodes" => [(22, 1), (12, 5), (22, 5)].map(|at| pulses(builtin, at).len()) == [1, 1, 0],
        "WireWorld XOR gate" => {
            let [first, second] = [(12, 1), (12, 7)].map(|at| BTreeSet::from_iter(pulses(builtin, at)));
            let output = pulses(builtin, (24, 4)).into_iter().map(|time| (time + 36 - 12) % 36);
            !first.is_disjoint(&second) && &first ^ &second == output.collect()
        }
        "HighLife replicator" => {
            at(12) == copies(start, &[(-2, -2), (2, 2)]) && at(24) == copies(start, &[(-4, -4), (4, 4)])
        }
        "replicating smile" => {
            at(8) == copies(start, &[(-8, -8), (0, -8), (8, -8), (-8, 0), (8, 0), (-8, 8), (0, 8), (8, 8)])
        }
        "Brian's Brain soup" | "Fireworks soup" | "Bugs soup" => fixed_and_moving(&document).1 > 200,
        "Star Wars soup" => matches!(fixed_and_moving(&document), (10.., 100..)),
        "Anneal soup" => gathers(&document),
        "Day & Night soup" => {
            let opposite =
                |it: &Pattern| Pattern::filled(&document.topology.board().unwrap(), 1).difference(it);
            let night = Document { pattern: opposite(start), ..document.clone() };
            gathers(&document) && after(&night, 50) == opposite(&at(50))
        }
        "Persian rug" => {
            let rug = at(100).at_origin();
            count(&rug) > 5000 && Transform::ALL.iter().all(|&turn| rug.transformed(turn).at_origin() == rug)
        }
        "hexagonal snowflake" => {
            let flake = cells(&at(27));
            flake.len() > 1000 && flake.iter().all(|&(x, y)| flake.contains(&(x - y, x)))
        }
        "Seeds explosion" => count(&at(100)) > 2000 && cells(&at(100)).is_disjoint(&cells(&at(101))),
        "ink blot" => count(&at(200)) > 1000 && at(199).difference(&at(200)).is_empty(),
        "growing maze" => {
            at(1000).bounds() == document.topology.board() && count(&at(1000).difference(&at(1001))) < 50
        }
        "coral reef" => {
            let reach = Rect::new(0, 0, 16, 16).grown(100);
            count(&at(1000)) > 10_000 && reach.encloses(&at(1000).bounds().unwrap())
        }
        // The odd numbers of Pascal's triangle.
        "Sierpinski triangle" => {
            let row = |n: i64| (0..=n).filter(move |k| n & k == *k).map(move |k| (2 * k - n, n));
            cells(&at(63)) == (0..64).flat_map(row).collect()
        }
        // Its middle column has no short period.
        "Rule 30" => {
            let rows = at(300);
            let middle: Vec<_> = (100..300).map(|y| rows.get((0, y))).collect();
            (1..100).all(|period| middle[period..] != middle[..200 - period])
        }
        "R-pentomino trail" => {
            let life = history(&Document { rule: Rule::LIFE, ..document.clone() }, 101);
            cells(&at(100)) == life.iter().flat_map(cells).collect()
        }
        "Brian's Brain ship" | "hexagonal oscillator" => builtin.period().is_some(),
        name => panic!("nothing checks {name}"),
    }
}

#[test]
fn each_example_does_what_its_description_says() {
    for builtin in Builtin::all().filter(|builtin| !builtin.is_life()) {
        assert!(is_as_described(builtin), "{builtin:?}");
        if let Some(period) = builtin.period() {
            let (phases, (dx, dy)) = (history(&builtin.document(), 100), builtin.shift().unwrap_or_default());
            let again = phases[1..].iter().position(|phase| *phase == phases[0].shifted(dx, dy));
            assert_eq!(again, Some(period as usize - 1), "{builtin:?}");
        }
    }
}
