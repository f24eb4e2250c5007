use super::layout::{Gap, Spare};
use super::merges::Merges;
use super::windows::RowSet;
use super::*;
use crate::backtrack::Backtrack;
use crate::check::at_origin;
use crate::oracle::{Random, candidates, identity, step};
use crate::problem::BoxProblem;
use crate::symmetry::Map;
use crate::table::Table;
use crate::{Drawing, Symmetry, Wanted};
use herschel::Rule;
use std::collections::{BTreeSet, HashMap};

fn problem(table: Table, (shift, period): (i32, i32), width: i32, symmetry: Symmetry) -> RowProblem {
    RowProblem { table, width, period, shift, symmetry, wanted: Wanted::All }
}

fn life() -> Table {
    Table::of(&Rule::LIFE).unwrap()
}

/// An isotropic rule of a kind that often has tiny ships. No engine is built for it, so hundreds are cheap.
fn random_table(random: &mut Random, is_fast: bool) -> Table {
    // The chance in a hundred of a birth, and of survival, with each number of neighbours.
    let chances = match is_fast {
        true => [[0, 0, 50, 60, 25, 25, 25, 25, 25], [15, 25, 40, 40, 25, 25, 25, 25, 25]],
        false => [[0, 0, 15, 90, 15, 15, 30, 30, 30], [15, 25, 75, 70, 20, 20, 30, 30, 30]],
    };
    let (maps, mut table) = (Symmetry::D8.maps(3, 3), [false; 512]);
    for cells in 0..512 {
        let image = |map: &Map| {
            let alive = (0..9).filter(|at| cells >> at & 1 == 1).map(|at| map.apply((at % 3, at / 3)));
            alive.map(|(x, y)| 1usize << (3 * y + x)).sum()
        };
        let chance = chances[cells >> 4 & 1][(cells & !Table::CENTRE).count_ones() as usize];
        let twin = maps.iter().map(image).find(|&twin: &usize| twin < cells);
        table[cells] = twin.map_or_else(|| random.below(100) < chance, |twin| table[twin]);
    }
    Table(table)
}

/// A narrow one, in a random rule.
fn random_problem(seed: u64, speeds: &[(i32, i32)], columns: i32) -> RowProblem {
    let mut random = Random(seed);
    let speed = speeds[random.below(speeds.len())];
    let (width, symmetry) = match random.below(5) {
        0 if speed.0 % 2 == 0 && speed.1 % 2 == 0 => (columns, Symmetry::Glide),
        0 | 1 => (columns, Symmetry::C1),
        2 => (2 * columns, Symmetry::D2Plus),
        3 => (2 * columns - 1, Symmetry::D2Plus),
        _ => (2 * columns + 1, Symmetry::Gutter),
    };
    problem(random_table(&mut random, 2 * speed.0 > speed.1), speed, width, symmetry)
}

/// The distinct candidates in order, up to `most` or a few more. It is `None` if they take too many nodes.
fn ships(problem: &RowProblem, max_population: Option<u32>, limits: Limits) -> Option<Vec<Vec<Cell>>> {
    let mut rows = Rows::new(problem.clone(), Resources { memory: 1 << 30, threads: 1 }).unwrap();
    rows.settings.memory = limits.memory;
    let (mut plan, mut walker, mut ships) = (rows.plan(), rows.worker(), Vec::new());
    let (bounds, mut seen) = (Bounds { effort: 1, max_population }, BTreeSet::new());
    while ships.len() < limits.ships
        && let Some(task) = rows.next_task(&mut plan, bounds)
    {
        let report = rows.run(&mut walker, &task, bounds, &AtomicBool::new(false)).unwrap();
        rows.accept(&mut plan, task, report);
        let new = std::iter::from_fn(|| rows.next_candidate(&mut plan));
        ships.extend(new.filter(|ship| seen.insert(ship.clone())));
        (plan.nodes <= limits.nodes).then_some(())?;
    }
    Some(ships)
}

#[derive(Clone, Copy)]
struct Limits {
    memory: usize,
    ships: usize,
    nodes: u64,
}

const QUICK: Limits = Limits { memory: 1 << 24, ships: usize::MAX, nodes: 3000 };
const PATIENT: Limits = Limits { nodes: 1 << 20, ..QUICK };

fn phases(problem: &RowProblem, cells: &[Cell]) -> Vec<Vec<Cell>> {
    let phases = std::iter::successors(Some(cells.to_vec()), |phase| Some(step(&problem.table, phase)));
    phases.take(problem.period as usize).collect()
}

fn least_population(problem: &RowProblem, cells: &[Cell]) -> u32 {
    phases(problem, cells).iter().map(Vec::len).min().unwrap() as u32
}

/// Every ship, from the whole graph of states with no lookahead. It is `None` if the graph is large, and it is cut
/// short if there are many ships or long ones, which the flag tells.
fn ships_of_graph(problem: &RowProblem, most_states: usize) -> Option<(BTreeSet<Vec<Cell>>, bool)> {
    let layout = Layout::new(problem);
    let period = layout.period;
    let mut paths: Vec<(Vec<Row>, Spare)> = vec![(vec![0; 3 * period], layout.all_spare())];
    // State 0 is the start, and `None` is a ship's end.
    let (mut numbers, mut edges) = (HashMap::new(), Vec::<Vec<(Row, Option<usize>)>>::new());
    while let Some((path, spare)) = paths.get(edges.len()).cloned() {
        let mut out = Vec::new();
        for row in 0..1 << layout.columns {
            let Some(spare) = layout.admit(&path[3 * period..], row, spare) else { continue };
            let (at, path) = (path.len(), [&path[..], &[row]].concat());
            let holds = |middle: usize| {
                let rows = [middle - period, middle, middle + period].map(|at| path[at]);
                let next = layout.evolve(rows, layout.span());
                path.get(layout.later(middle)).map_or(next.is_some(), |&row| next == Some(row))
            };
            match (layout.ends_in_gap(&path), layout.gap(spare)) {
                _ if !holds(at - period) || !holds(at - period - 1) => {}
                (true, Gap::Ship) => out.push((row, None)),
                (true, Gap::Useless) => {}
                _ => {
                    let key = (path[at - 2 * period..].to_vec(), at % period, at.min(4 * period), spare);
                    let number = *numbers.entry(key).or_insert(paths.len());
                    if number == paths.len() {
                        paths.push((path, spare));
                    }
                    out.push((row, Some(number)));
                }
            }
        }
        edges.push(out);
        (paths.len() <= most_states).then_some(())?;
    }
    let mut is_useful = vec![false; edges.len()];
    let helps = |is_useful: &[bool], to: Option<usize>| to.is_none_or(|to| is_useful[to]);
    while let Some(state) = (0..edges.len())
        .rfind(|&state| !is_useful[state] && edges[state].iter().any(|&(_, to)| helps(&is_useful, to)))
    {
        is_useful[state] = true;
    }
    let (mut ships, mut open) = (BTreeSet::new(), vec![(Vec::new(), Some(0))]);
    while let Some((rows, state)) = open.pop() {
        if ships.len() == 30 || rows.len() > edges.len() + 1 {
            return Some((ships, true));
        }
        let Some(state) = state else {
            ships.insert(layout.cells(&rows));
            continue;
        };
        let useful = edges[state].iter().filter(|&&(_, to)| helps(&is_useful, to));
        open.extend(useful.map(|&(row, to)| ([&rows[..], &[row]].concat(), to)));
    }
    Some((ships, false))
}

#[test]
fn windows_list_the_rows_that_the_rule_allows() {
    fn check<const N: usize>(columns: i32) {
        for seed in 0..2 {
            let problem = random_problem(seed + 4 * columns as u64, &[(1, 2)], columns);
            let (layout, mut random) = (Layout::new(&problem), Random(seed));
            let windows: [Window; N] = Window::all(&layout).try_into().ok().unwrap();
            let mut row = || (random.below(1 << columns) & random.below(1 << columns)) as Row;
            for rows in std::iter::repeat_with(|| [row(), row(), row()]).take(40) {
                let next = |below| layout.evolve([rows[0], rows[1], below], layout.span());
                let Some(target) = next(rows[2]) else { continue };
                let mut listed = Vec::new();
                RowSet::below(&windows, [rows[0], rows[1], target]).list(&mut listed);
                assert!(listed.is_sorted() && listed.contains(&rows[2]));
                assert!(listed.iter().all(|&below| next(below) == Some(target)));
                let Some(below_next) = layout.evolve([rows[1], rows[2], rows[0]], layout.span()) else {
                    continue;
                };
                listed.clear();
                RowSet::below_next(&windows, [rows[0], rows[1], target]).list(&mut listed);
                assert!(listed.contains(&below_next));
            }
        }
    }
    check::<1>(6);
    check::<2>(7);
    check::<2>(10);
    check::<3>(13);
    check::<4>(15);
}

#[test]
fn finds_the_ships_that_the_box_method_does() {
    let mut found = 0;
    let speeds = [
        (1, 1),
        (2, 2),
        (1, 2),
        (2, 3),
        (1, 3),
        (1, 3),
        (1, 4),
        (1, 4),
        (2, 4),
        (2, 4),
        (1, 5),
        (2, 5),
        (2, 6),
        (3, 6),
    ];
    let (bounds, height) = (Bounds { effort: 1 << 20, max_population: Some(10) }, 5);
    for seed in 0..650 {
        let problem = random_problem(seed, &speeds, 4 + seed as i32 % 2);
        let RowProblem { width, period, shift, symmetry, .. } = problem;
        let glide = (symmetry == Symmetry::Glide).then(|| Map::glides(width, (0, -shift))[0]);
        let boxed = BoxProblem {
            table: problem.table.clone(),
            width,
            height,
            period,
            shift: (0, -shift),
            known: Drawing::free(width as u32, height as u32),
            symmetries: symmetry.maps(width, height),
            glide,
            gutter: symmetry == Symmetry::Gutter,
            wanted: Wanted::All,
        };
        let Some(ships) = ships(&problem, bounds.max_population, Limits { nodes: 10_000, ..QUICK }) else {
            continue;
        };
        // Most rules have no ship at all, and a sample of those will do.
        if ships.is_empty() && seed % 8 != 0 {
            continue;
        }
        let name = |cells: &Vec<Cell>| identity(&problem.table, cells, period);
        let is_find = |cells: &&Vec<Cell>| {
            let is_new = |phase: &Vec<Cell>| at_origin(phase) != at_origin(cells);
            Some(least_population(&problem, cells)) <= bounds.max_population
                && phases(&problem, cells)[1..].iter().all(is_new)
        };
        let expected = candidates::<Backtrack>(boxed, bounds, usize::MAX).0;
        let expected: BTreeSet<_> = expected.iter().filter(is_find).map(name).collect();
        assert_eq!(ships.iter().filter(is_find).count(), ships.len(), "seed {seed}");
        let fits = |cells: &&Vec<Cell>| {
            let fits_from = |first: &Vec<Cell>| {
                let rows: BTreeSet<_> = phases(&problem, first).concat().iter().map(|cell| cell.1).collect();
                rows.last().unwrap() - rows.first().unwrap() < height
            };
            phases(&problem, cells).iter().any(fits_from)
        };
        let actual: BTreeSet<_> = ships.iter().filter(fits).map(name).collect();
        for ship in &ships {
            let mut moved: Vec<_> = ship.iter().map(|&(x, y)| (x, y - shift)).collect();
            moved.sort_unstable();
            assert_eq!(
                step(&problem.table, &phases(&problem, ship)[period as usize - 1]),
                moved,
                "seed {seed}"
            );
        }
        assert_eq!(actual, expected, "seed {seed}");
        found += actual.len();
    }
    assert!(found > 20, "{found}");
}

#[test]
fn merging_loses_no_ship_with_any_memory() {
    let speeds = [
        (1, 1),
        (2, 2),
        (3, 3),
        (6, 6),
        (1, 2),
        (1, 2),
        (1, 3),
        (2, 3),
        (1, 4),
        (2, 4),
        (2, 5),
        (3, 6),
        (4, 6),
    ];
    let mut kinds = [0; 3];
    for seed in 0..1400 {
        let problem = random_problem(seed, &speeds, 3 + seed as i32 / 2 % 2);
        let Some((expected, has_more)) = ships_of_graph(&problem, 400) else { continue };
        for memory in [1 << 24, 1 << 13] {
            let actual = ships(&problem, None, Limits { memory, ships: 30, ..PATIENT });
            let actual = BTreeSet::from_iter(actual.unwrap_or_else(|| panic!("seed {seed} does not end")));
            assert!(if has_more { actual.len() >= 30 } else { actual == expected }, "seed {seed}");
        }
        kinds[usize::from(has_more) + usize::from(has_more || !expected.is_empty())] += 1;
    }
    assert!(kinds.iter().all(|&count| count >= 5), "{kinds:?}");
}

#[test]
fn the_smallest_is_the_least_of_all() {
    let mut found = 0;
    for seed in 0..400 {
        let problem = random_problem(seed, &[(1, 1), (1, 2), (1, 3), (2, 4)], 4);
        let smallest = RowProblem { wanted: Wanted::Smallest, ..problem.clone() };
        let Some(smallest) = ships(&smallest, None, QUICK) else { continue };
        let least = smallest.last().map(|cells| least_population(&problem, cells));
        let Some(all) = ships(&problem, least, QUICK) else { continue };
        assert_eq!(all.iter().map(|cells| least_population(&problem, cells)).min(), least, "seed {seed}");
        found += usize::from(least.is_some());
    }
    assert!(found > 10, "{found}");
}

#[test]
fn under_a_bound_a_cycle_that_changes_the_phase_is_not_cut() {
    let layout = Layout::new(&problem(life(), (1, 2), 6, Symmetry::D2Plus));
    // The front is sparser in one phase, and each further row of the wick swaps the phases of what follows.
    let rows = [7, 1, 2, 2, 2, 2, 2, 2];
    let cut = |is_bounded| Merges::default().first_repeat(&layout, &rows, 0, is_bounded, 1 << 20);
    assert_eq!((cut(false), cut(true)), (Some(6), Some(7)));
}

#[test]
fn the_order_of_finds_does_not_depend_on_the_effort() {
    let problem = problem(life(), (2, 4), 7, Symmetry::C1);
    let with = |effort| candidates::<Rows>(problem.clone(), Bounds { effort, max_population: None }, 12).0;
    let first = with(1);
    assert_eq!((first.len(), first), (12, with(1_000_000)));
}

#[test]
fn knows_the_light_spaceship_and_the_cycles_of_life() {
    let least = |speed, width, symmetry| {
        let problem = RowProblem { wanted: Wanted::Smallest, ..problem(life(), speed, width, symmetry) };
        ships(&problem, None, PATIENT).unwrap().last().map(|cells| least_population(&problem, cells))
    };
    assert_eq!(least((2, 4), 5, Symmetry::Glide), Some(9));
    assert_eq!(least((2, 4), 5, Symmetry::C1), Some(9));
    assert_eq!(least((2, 4), 4, Symmetry::C1), None);
    // This one has a front with an endless wick.
    assert_eq!(least((1, 6), 10, Symmetry::D2Plus), None);
}

#[test]
fn finds_the_44_cell_ship_of_speed_2c5() {
    let problem = RowProblem { wanted: Wanted::Count(1), ..problem(life(), (2, 5), 15, Symmetry::D2Plus) };
    let ships = ships(&problem, None, Limits { ships: 1, ..PATIENT }).unwrap();
    assert_eq!(least_population(&problem, &ships[0]), 44);
}

#[test]
fn a_wide_search_finds_a_narrow_ship_on_its_own_axis() {
    let problem = RowProblem { wanted: Wanted::Count(1), ..problem(life(), (2, 4), 21, Symmetry::Glide) };
    let ship = &ships(&problem, None, Limits { ships: 1, ..QUICK }).unwrap()[0];
    let mut mirrored: Vec<_> = ship.iter().map(|&(x, y)| (20 - x, y - 1)).collect();
    mirrored.sort_unstable();
    assert_eq!(phases(&problem, ship)[2], mirrored);
}

#[test]
fn refuses_too_wide_a_row_and_too_little_memory() {
    let new = |width, symmetry, memory| {
        Rows::new(problem(life(), (1, 3), width, symmetry), Resources { memory, threads: 1 }).err()
    };
    assert!(matches!(new(23, Symmetry::C1, 1 << 30), Some(SearchError::Refused(_))));
    assert!(matches!(new(45, Symmetry::D2Plus, 1 << 30), Some(SearchError::Refused(_))));
    let Some(SearchError::Memory(needed)) = new(12, Symmetry::C1, 1 << 20) else {
        panic!("it has too little")
    };
    assert!(new(12, Symmetry::C1, needed).is_none());
}
