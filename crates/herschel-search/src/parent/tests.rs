use super::*;
use crate::check::{cells_of, pattern_of};
use crate::oracle::{Random, random_rule, step};
use crate::problem::Problem;
use crate::table::Table;
use crate::{Question, Symmetry};
use herschel::{Document, Pattern, Rule, Simulation};
use std::collections::{BTreeMap, BTreeSet};

const ORPHAN: &str = "3b2o3bo$2bo2bobobo$bobo2bo3bo$obobo2bobo$o2bobo2bo$bo2b3o2bo$2bo2bobo2bo$bobo2bobobo$\
                      o3bo2bobo$bobobo2bo$2bo3b2o!";

fn question(pattern: Pattern, generations: u32, margin: Option<u32>, junk: bool) -> Question {
    Question::new(crate::Goal::Parent { pattern, topology: Topology::PLANE, generations, margin, junk })
}

fn named(name: &str, generations: u32) -> Question {
    question(Document::resolve(name).unwrap().pattern, generations, None, false)
}

fn problem_of(question: &Question) -> ParentProblem {
    let Ok(Problem::Parent(problem)) = question.problem() else { panic!("{question:?}") };
    problem
}

/// The first `most` candidates, and whether the target is an orphan. Reports come in batches, last first, and the plan
/// is stored and read again after each batch.
fn search(problem: &ParentProblem, conflicts: u64, batch: usize, most: usize) -> (Vec<Vec<Cell>>, bool) {
    let method = Parent::new(problem.clone(), Resources { memory: 1 << 28, threads: 1 }).unwrap();
    let (method, bounds) = (Parent { conflicts, ..method }, Bounds { effort: 1, max_population: None });
    let (mut plan, mut found) = (method.plan(), Vec::new());
    loop {
        let tasks: Vec<_> = std::iter::from_fn(|| method.next_task(&mut plan, bounds)).take(batch).collect();
        if tasks.is_empty() || found.len() >= most {
            found.truncate(most);
            return (found, method.status(&plan).orphan);
        }
        for task in tasks.into_iter().rev() {
            let report = method.run(&mut 0, &task, bounds, &AtomicBool::new(false)).unwrap();
            method.accept(&mut plan, task, report);
        }
        found.extend(std::iter::from_fn(|| method.next_candidate(&mut plan)));
        plan = serde_json::from_str(&serde_json::to_string(&plan).unwrap()).unwrap();
    }
}

fn rectangle(width: i32, height: i32, margin: i32) -> Vec<Cell> {
    (-margin..width + margin).flat_map(|x| (-margin..height + margin).map(move |y| (x, y))).collect()
}

/// Every set of cells with the symmetry, each sorted.
fn subsets(cells: &[Cell], maps: &[crate::symmetry::Map]) -> impl Iterator<Item = Vec<Cell>> + use<> {
    let orbit = |&cell: &Cell| maps.iter().map(|map| map.apply(cell)).chain([cell]).collect();
    let orbits: BTreeSet<BTreeSet<Cell>> = cells.iter().map(orbit).collect();
    (0..1u32 << orbits.len()).map(move |set| {
        let chosen = orbits.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
        let mut cells: Vec<_> = chosen.flat_map(|(_, orbit)| orbit).copied().collect();
        cells.sort_unstable();
        cells
    })
}

fn outcome(problem: &ParentProblem, parent: &[Cell]) -> Vec<Cell> {
    let mut cells = (0..problem.generations).fold(parent.to_vec(), |cells, _| step(&problem.table, &cells));
    cells.retain(|(x, y)| !problem.junk || (0..problem.width).contains(x) && (0..problem.height).contains(y));
    cells
}

/// Holds each kind of search to the true set of parents, also with so few conflicts that cubes are split.
fn assert_parents(problem: &ParentProblem, parents: &BTreeSet<Vec<Cell>>) {
    let mut sizes: Vec<_> = parents.iter().map(Vec::len).collect();
    sizes.sort_unstable();
    let median = sizes.get(sizes.len() / 2).map_or(3, |&size| size);
    for conflicts in [2, CONFLICTS] {
        let found = |wanted, bound: Option<usize>, most| {
            let max_population = bound.map(|bound| bound as u32);
            search(&ParentProblem { wanted, max_population, ..problem.clone() }, conflicts, 3, most).0
        };
        assert_eq!(BTreeSet::from_iter(found(Wanted::All, None, usize::MAX)), *parents, "{problem:?}");
        let small: BTreeSet<_> = parents.iter().filter(|parent| parent.len() <= median).cloned().collect();
        assert_eq!(BTreeSet::from_iter(found(Wanted::All, Some(median), usize::MAX)), small, "{problem:?}");
        let (first, falling) = (found(Wanted::Count(1), None, 1), found(Wanted::Smallest, None, usize::MAX));
        assert!(first.iter().chain(&falling).all(|parent| parents.contains(parent)), "{problem:?}");
        assert_eq!(
            (first.is_empty(), falling.last().map(Vec::len)),
            (sizes.is_empty(), sizes.first().copied())
        );
    }
}

#[test]
fn the_parents_are_those_of_brute_force() {
    use Symmetry::*;
    let shapes = [
        (C1, 4, 3, 0),
        (C1, 2, 1, 1),
        (C2, 3, 2, 1),
        (C4, 4, 4, 1),
        (D2Plus, 3, 2, 1),
        (D2Cross, 2, 2, 1),
        (D4Plus, 4, 3, 1),
        (D4Cross, 3, 3, 1),
        (D8, 3, 3, 2),
    ];
    let mut counts = Vec::new();
    for seed in 0..27 {
        let (mut random, (symmetry, width, height, margin)) =
            (Random(seed), shapes[seed as usize % shapes.len()]);
        let (maps, generations) = (symmetry.maps(width, height), 1 + random.below(3) as u32);
        let fills_box =
            |cells: &Vec<Cell>| pattern_of(cells).bounds() == Some(herschel::Rect::new(0, 0, width, height));
        let targets: Vec<_> = subsets(&rectangle(width, height, 0), &maps).filter(fills_box).collect();
        let question =
            question(pattern_of(&targets[0]), generations, Some(margin as u32), random.below(2) == 0);
        let mut problem = problem_of(&Question { rule: random_rule(seed), symmetry, ..question });

        let mut families = BTreeMap::<_, BTreeSet<_>>::new();
        for parent in subsets(&rectangle(width, height, margin), &maps) {
            families.entry(outcome(&problem, &parent)).or_default().insert(parent);
        }
        let family = |target: &Vec<Cell>| families.get(target).cloned().unwrap_or_default();
        let likeliest = targets.iter().max_by_key(|target| family(target).len()).unwrap();
        for target in [likeliest, &targets[random.below(targets.len())]] {
            problem.target = target.clone();
            assert_parents(&problem, &family(target));
            counts.push(family(target).len() as u64);
        }
    }
    assert!(counts.contains(&0) && counts.iter().any(|&count| count > MOST_FINDS), "{counts:?}");
}

#[test]
fn so_are_those_on_each_kind_of_board() {
    for (seed, grid) in (0..).zip(["P3,3", "T4,2", "T3+1,3", "K3*,3", "K4*+1,2", "C3,3", "S3", "T1,7"]) {
        let (topology, rule, generations): (Topology, _, _) =
            (grid.parse().unwrap(), random_rule(seed), 1 + seed as u32 % 2);
        let board = cells_of(&Pattern::filled(&topology.board().unwrap(), 1));
        let (table, (left, top)) = (Table::of(&rule).unwrap(), topology.corner());
        let next = |cells: &[Cell]| -> Vec<Cell> {
            let is_alive = |x: i32, y: i32| {
                let seen = topology.seen_at(i64::from(x) - left, i64::from(y) - top);
                seen.is_some_and(|(x, y)| cells.contains(&((x + left) as i32, (y + top) as i32)))
            };
            board.iter().copied().filter(|(x, y)| table.next_of(|dx, dy| is_alive(x + dx, y + dy))).collect()
        };
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for parent in subsets(&board, &[]) {
            families.entry(parent.clone()).or_default();
            families
                .entry((0..generations).fold(parent.clone(), |cells, _| next(&cells)))
                .or_default()
                .push(parent);
        }
        families.remove(&Vec::new());
        let mut families = Vec::from_iter(families);
        families.sort_by_key(|(_, parents)| parents.len());
        for (target, parents) in families[..2].iter().chain(&families[families.len() - 2..]) {
            let goal = crate::Goal::Parent {
                pattern: pattern_of(target),
                topology,
                generations,
                margin: None,
                junk: false,
            };
            let problem = problem_of(&Question { rule: rule.clone(), ..Question::new(goal) });
            let (dx, dy) = (target[0].0 - problem.target[0].0, target[0].1 - problem.target[0].1);
            let moved = |parent: &Vec<Cell>| parent.iter().map(|(x, y)| (x - dx, y - dy)).collect();
            assert_parents(&problem, &parents.iter().map(moved).collect());
        }
    }
}

#[test]
fn an_orphan_is_a_box_that_nothing_around_it_can_fill() {
    let mut orphans = Vec::new();
    for rule in
        ["B3/S23", "B8/S", "B7/S0", "B2a/S8", "B4c/S4e", "B8/S1"].map(|rule| rule.parse::<Rule>().unwrap())
    {
        let (table, inside) = (Table::of(&rule).unwrap(), rectangle(2, 2, 0));
        let child = |set: u32| {
            let is_born =
                |&(x, y): &Cell| table.next_of(|dx, dy| set >> (4 * (y + dy + 1) + x + dx + 1) & 1 == 1);
            inside.iter().copied().filter(is_born).collect()
        };
        let children: BTreeSet<Vec<Cell>> = (0..1 << 16).map(child).collect();
        for target in [vec![(0, 0), (1, 1)], vec![(0, 0), (0, 1), (1, 0)], inside.clone()] {
            let question = question(pattern_of(&target), 2, Some(0), false);
            let problem = problem_of(&Question { rule: rule.clone(), ..question });
            orphans.push(!children.contains(&target));
            for conflicts in [1, CONFLICTS] {
                assert_eq!(
                    search(&problem, conflicts, 3, 1).1,
                    !children.contains(&target),
                    "{rule} {target:?}"
                );
            }
        }
    }
    assert!(orphans.contains(&true) && orphans.contains(&false));
}

#[test]
fn a_garden_of_eden_is_proved_in_cubes_and_is_none_with_a_cell_changed() {
    let problem = problem_of(&named(ORPHAN, 1));
    assert_eq!(search(&problem, 100, 3, 1), (Vec::new(), true));
    let problem = ParentProblem { target: problem.target[1..].into(), junk: true, ..problem };
    assert_eq!(outcome(&problem, &search(&problem, CONFLICTS, 1, 1).0[0]), problem.target);
}

#[test]
fn the_order_of_reports_changes_no_candidate() {
    for (name, generations, wanted) in [("glider", 2, Wanted::Count(20)), ("beehive", 1, Wanted::Smallest)] {
        let problem = problem_of(&Question { wanted, ..named(name, generations) });
        let [alone, together] = [1, 5].map(|batch| search(&problem, 50, batch, 60).0);
        assert!(!alone.is_empty() && alone == together, "{name}");
    }
}

#[test]
fn a_first_parent_is_sparse_and_a_large_field_has_one() {
    for (name, most) in [("block", 3), ("blinker", 3), ("glider", 5)] {
        assert!(search(&problem_of(&named(name, 1)), CONFLICTS, 1, 1).0[0].len() <= most, "{name}");
    }
    let mut soup = Simulation::new(&Document::resolve("random:60x60:0.35:2").unwrap()).unwrap();
    soup.advance(10u32).unwrap();
    let problem = problem_of(&question(soup.pattern(), 1, None, false));
    assert_eq!(outcome(&problem, &search(&problem, CONFLICTS, 1, 1).0[0]), problem.target);
}

#[test]
fn too_much_is_refused_and_little_memory_runs_fewer_tasks() {
    let method = |question, memory| Parent::new(problem_of(&question), Resources { memory, threads: 8 });
    assert!(matches!(method(named("glider", 30), usize::MAX), Err(SearchError::Refused(_))));
    let Err(SearchError::Memory(needed)) = method(named("pulsar", 3), 1 << 20) else { panic!() };
    let permits = |memory| method(named("pulsar", 3), memory).unwrap().permits.len();
    assert_eq!([needed, 1 << 30].map(permits), [1, 8]);
}
