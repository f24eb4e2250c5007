use super::Backtrack;
use crate::check::at_origin;
use crate::method::Bounds;
use crate::oracle::{Random, brute_force, candidates, identity, step};
use crate::problem::{BoxProblem, Problem};
use crate::symmetry::Map;
use crate::table::Table;
use crate::{Cell, Drawing, Goal, Question, Symmetry, Wanted};
use std::collections::BTreeSet;
use std::ops::Range;

/// With this effort, hardly any task is long enough to keep a dead end.
const SHORT: u64 = 6;

/// A Life-like or an isotropic rule. Births on two neighbours are common, as they make small ships.
fn random_table(random: &mut Random) -> Table {
    const PERCENT: [[usize; 9]; 2] =
        [[0, 5, 45, 60, 30, 30, 30, 30, 30], [25, 35, 50, 50, 35, 30, 30, 30, 30]];
    let (is_life_like, maps) = (random.below(3) == 0, Symmetry::D8.maps(3, 3));
    let draws: Vec<_> = (0..512).map(|_| random.below(100)).collect();
    Table(std::array::from_fn(|cells| {
        let (state, count) = (cells >> 4 & 1, (cells & !Table::CENTRE).count_ones() as usize);
        let alive = || (0..9).filter(|at| cells >> at & 1 == 1).map(|at| (at % 3, at / 3));
        let image = |map: &Map| alive().map(|cell| map.apply(cell)).map(|(x, y)| 1 << (3 * y + x)).sum();
        let class =
            if is_life_like { 9 * state + count } else { maps.iter().map(image).fold(cells, Ord::min) };
        draws[class] < PERCENT[state][count]
    }))
}

/// Each symmetry that suits a box and a shift.
fn with_symmetries(plain: &BoxProblem) -> Vec<BoxProblem> {
    let BoxProblem { width, height, period, shift, .. } = *plain;
    let with = |(symmetry, _): (Symmetry, &str)| {
        let (symmetries, gutter) = (symmetry.maps(width, height), symmetry == Symmetry::Gutter);
        let can_glide = period % 2 == 0 && (shift.0 + shift.1) % 2 == 0 && shift != (0, 0);
        let glide = Map::glides(width, shift).pop().filter(|_| symmetry == Symmetry::Glide && can_glide);
        let suits =
            symmetries.iter().chain(&glide).all(|map| (width == height || !map.swap) && map.keeps(shift));
        (suits && glide.is_some() == (symmetry == Symmetry::Glide) && (!gutter || width % 2 == 1))
            .then(|| BoxProblem { symmetries, glide, gutter, ..plain.clone() })
    };
    Symmetry::ALL.into_iter().filter_map(with).collect()
}

/// Problems in random rules, with a period and a shift that a small soup has shown in that rule. Each box is the
/// largest of a random shape in which the symmetry leaves at most `cells` free.
fn random_problems(seeds: Range<u64>, cells: usize) -> impl Iterator<Item = (u64, BoxProblem)> {
    seeds.flat_map(move |seed| {
        let mut random = Random(seed);
        let table = random_table(&mut random);
        let cycles = (0..40).filter_map(|_| {
            let soup: Vec<Cell> =
                (0..9).filter(|_| random.below(2) == 0).map(|at| (at / 3, at % 3)).collect();
            let phases = std::iter::successors(Some(soup), |phase| Some(step(&table, phase)));
            let phases: Vec<_> =
                phases.take_while(|phase| (1..10).contains(&phase.len())).skip(1).take(5).collect();
            let period = (1..phases.len()).find(|&age| at_origin(&phases[age]) == at_origin(&phases[0]))?;
            let (from, to) = (phases[0][0], phases[period][0]);
            let (dx, dy) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
            Some(((dx.min(dy), dx.max(dy)), period as i32))
        });
        let Some(((dx, dy), period)) = cycles.max() else { return Vec::new() };
        // Ships that are slower than light are rare, and all are kept.
        let odds = if dy == 0 {
            100
        } else if dy == period {
            20
        } else {
            1
        };
        if random.below(odds) > 0 {
            return Vec::new();
        }
        let (sign, slant) = (if random.below(4) == 0 { 1 } else { -1 }, [0, 0, 1, -1, 2][random.below(5)]);
        let boxes = (3..12).rev().flat_map(|width| {
            let (height, shift) = (width + slant, (sign * dx, sign * dy));
            let (table, known) = (table.clone(), Drawing::free(width as u32, height as u32));
            let (symmetries, glide, gutter, wanted) = (Vec::new(), None, false, Wanted::All);
            with_symmetries(&BoxProblem {
                table,
                width,
                height,
                period,
                shift,
                known,
                symmetries,
                glide,
                gutter,
                wanted,
            })
        });
        let free = |problem: &BoxProblem| {
            let all = (0..problem.width).flat_map(|x| (0..problem.height).map(move |y| (x, y)));
            all.filter(|&cell| problem.symmetries.iter().all(|map| cell <= map.apply(cell))).count()
        };
        let mut kinds = BTreeSet::new();
        let kind = |problem: &BoxProblem| {
            let turns: Vec<_> =
                problem.symmetries.iter().map(|map| (map.swap, map.flip_x, map.flip_y)).collect();
            (turns, problem.gutter, problem.glide.is_some())
        };
        let largest = boxes.filter(|problem| free(problem) <= cells && kinds.insert(kind(problem)));
        largest.map(|problem| (seed, problem)).collect()
    })
}

fn search(problem: &BoxProblem, effort: u64, max_population: Option<u32>) -> Vec<Vec<Cell>> {
    let (found, status) =
        candidates::<Backtrack>(problem.clone(), Bounds { effort, max_population }, usize::MAX);
    assert_eq!(status.done, Some(1.0));
    found
}

fn finds(problem: &BoxProblem, solutions: &[Vec<Cell>]) -> BTreeSet<String> {
    solutions.iter().map(|cells| identity(&problem.table, cells, problem.period)).collect()
}

fn sparsest(problem: &BoxProblem, cells: &[Cell]) -> u32 {
    let phases = std::iter::successors(Some(cells.to_vec()), |phase| Some(step(&problem.table, phase)));
    phases.take(problem.period as usize).map(|phase| phase.len() as u32).min().unwrap()
}

fn drawn(problem: &BoxProblem, mut letter: impl FnMut(Cell) -> char) -> BoxProblem {
    let row = |y| (0..problem.width).map(|x| letter((x, y))).chain(['\n']).collect::<String>();
    BoxProblem { known: (0..problem.height).map(row).collect::<String>().parse().unwrap(), ..problem.clone() }
}

#[test]
fn finds_what_brute_force_finds() {
    let (mut oscillators, mut ships) = (0, 0);
    for (seed, problem) in random_problems(0..2000, 12).chain(ships_of_life("c/4 diagonal", 4, 4)) {
        let solutions = brute_force(&problem);
        for wanted in [Wanted::All, Wanted::Count(1)] {
            let found = search(&BoxProblem { wanted, ..problem.clone() }, 3, None);
            assert!(found.iter().all(|cells| solutions.contains(cells)), "seed {seed}");
            assert_eq!(finds(&problem, &found), finds(&problem, &solutions), "seed {seed}");
        }
        let Some(first) = solutions.first() else { continue };
        *if problem.shift == (0, 0) { &mut oscillators } else { &mut ships } += 1;

        let mut random = Random(seed);
        let letter = |cell| if first.contains(&cell) { 'O' } else { '.' };
        let part =
            drawn(&problem, |cell| if cell == first[0] || random.below(5) == 0 { letter(cell) } else { '?' });
        let sorted = |solutions: Vec<Vec<Cell>>| solutions.into_iter().collect::<BTreeSet<_>>();
        assert_eq!(sorted(search(&part, 3, None)), sorted(brute_force(&part)), "seed {seed}");
    }
    assert!(oscillators >= 50 && ships >= 10, "{oscillators} and {ships}");
}

/// Boxes too large for brute force. With a drawing no symmetry is broken.
#[test]
fn pruning_loses_no_find() {
    let (mut oscillators, mut ships) = (0, 0);
    let of_life = ships_of_life("c/4 diagonal", 7, 7).chain(ships_of_life("2c/4", 7, 8));
    for (seed, problem) in random_problems(2000..3200, 20).chain(of_life) {
        let bounds = Bounds { effort: 1000, max_population: None };
        if candidates::<Backtrack>(problem.clone(), bounds, 100).0.len() == 100 {
            continue;
        }
        let found = search(&problem, u64::MAX, None);
        assert_eq!(found, search(&problem, SHORT, None), "seed {seed}");
        let first = search(&BoxProblem { wanted: Wanted::Count(1), ..problem.clone() }, u64::MAX, None);
        assert_eq!(finds(&problem, &found), finds(&problem, &first), "seed {seed}");
        let half = |letter| {
            search(&drawn(&problem, |cell| if cell == (0, 0) { letter } else { '?' }), u64::MAX, None)
        };
        assert_eq!(finds(&problem, &found), finds(&problem, &[half('O'), half('.')].concat()), "seed {seed}");

        let Some(middle) = found.get(found.len() / 2) else { continue };
        *if problem.shift == (0, 0) { &mut oscillators } else { &mut ships } += 1;
        let most = sparsest(&problem, middle);
        let small: Vec<_> = found.iter().filter(|cells| sparsest(&problem, cells) <= most).cloned().collect();
        assert_eq!(search(&problem, u64::MAX, Some(most)), small, "seed {seed}");
    }
    assert!(oscillators >= 30 && ships >= 10, "{oscillators} and {ships}");
}

fn in_life(goal: Goal, wanted: Wanted) -> BoxProblem {
    let Ok(Problem::Box(mut problems)) = Question { wanted, ..Question::new(goal) }.problem() else {
        panic!()
    };
    problems.remove(0)
}

/// These have glide symmetry, which is rare in random rules.
fn ships_of_life(speed: &str, width: u32, height: u32) -> impl Iterator<Item = (u64, BoxProblem)> {
    let goal = Goal::Spaceship { speed: speed.parse().unwrap(), within: Drawing::free(width, height) };
    with_symmetries(&in_life(goal, Wanted::All)).into_iter().map(|problem| (0, problem))
}

#[test]
fn a_glider_needs_four_by_four() {
    let finds = |side| -> Vec<_> {
        let problems = ships_of_life("c/4 diagonal", side, side);
        problems.map(|(_, problem)| finds(&problem, &search(&problem, 100, None)).len()).collect()
    };
    // The symmetries are C1, D2_x and glide.
    assert_eq!((finds(3), finds(4)), (vec![0, 0, 0], vec![1, 0, 1]));
}

#[test]
fn dead_ends_keep_the_cells_that_a_solution_needs() {
    for (period, width, height, most) in [(1, 4, 14, 9), (2, 4, 12, 7)] {
        let problem = in_life(Goal::Oscillator { period, within: Drawing::free(width, height) }, Wanted::All);
        let found = search(&problem, u64::MAX, Some(most));
        assert!(!found.is_empty());
        assert_eq!(found, search(&problem, SHORT, Some(most)));
    }
}

#[test]
fn dead_ends_save_listing_the_still_lifes() {
    let nodes = |height| {
        let problem =
            in_life(Goal::Oscillator { period: 3, within: Drawing::free(4, height) }, Wanted::Count(1));
        candidates::<Backtrack>(problem, Bounds { effort: u64::MAX, max_population: None }, 1).1.nodes
    };
    assert!(nodes(24) < 10 * nodes(12));
}

#[test]
fn a_wide_box_gives_a_small_find_at_once() {
    let within = Drawing::free(40, 39);
    let glider = Goal::Spaceship { speed: "c/4 diagonal".parse().unwrap(), within: within.clone() };
    for goal in [Goal::Oscillator { period: 1, within }, glider] {
        let bounds = Bounds { effort: 100, max_population: None };
        let (found, status) = candidates::<Backtrack>(in_life(goal, Wanted::Count(1)), bounds, 1);
        assert!(found.len() == 1 && status.nodes < 100_000);
    }
}
