//! Slow and plain answers for the tests to hold the methods to.

use crate::check::{at_origin, shape};
use crate::method::{Bounds, Method, Resources, Status};
use crate::problem::BoxProblem;
use crate::table::Table;
use crate::{Cell, Symmetry};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use herschel::Rule;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }
}

/// A Life-like rule for an even seed, and an isotropic one for an odd seed. Most have small things that repeat.
pub fn random_rule(seed: u64) -> Rule {
    // The chance in a hundred of a birth, and of survival, with each number of neighbours.
    const CHANCES: [[usize; 9]; 2] =
        [[0, 3, 25, 75, 30, 30, 30, 30, 30], [25, 35, 60, 60, 35, 30, 30, 30, 30]];
    let mut random = Random(seed);
    let draws: Vec<_> = (0..512).map(|_| random.below(100)).collect();
    let next = |cells: usize| {
        let (state, count) = (cells >> 4 & 1, (cells & !Table::CENTRE).count_ones() as usize);
        let bit = |(x, y): Cell| (3 * y + x) as usize;
        let alive = (0..9).map(|at| (at % 3, at / 3)).filter(|&cell| cells >> bit(cell) & 1 == 1);
        let images = Symmetry::D8.maps(3, 3).into_iter();
        let class = images
            .map(|map| alive.clone().map(|cell| 1 << bit(map.apply(cell))).sum())
            .fold(cells, usize::min);
        draws[if seed.is_multiple_of(2) { 9 * state + count } else { class }] < CHANCES[state][count]
    };
    let byte = |at: usize| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(next(8 * at + bit)));
    format!("MAP{}", BASE64_STANDARD_NO_PAD.encode((0..64).map(byte).collect::<Vec<_>>())).parse().unwrap()
}

/// The next generation, sorted.
pub fn step(table: &Table, cells: &[Cell]) -> Vec<Cell> {
    let Some(&(x, y)) = cells.first() else { return Vec::new() };
    let grow = |[left, top, right, bottom]: [i32; 4], &(x, y): &Cell| {
        [left.min(x - 1), top.min(y - 1), right.max(x + 1), bottom.max(y + 1)]
    };
    let [left, top, right, bottom] = cells.iter().fold([x, y, x, y], grow);
    let height = bottom - top + 1;
    let mut seen = vec![0u16; ((right - left + 1) * height) as usize];
    for (x, y) in cells {
        for bit in 0..9 {
            seen[((x - left + 1 - bit % 3) * height + y - top + 1 - bit / 3) as usize] |= 1 << bit;
        }
    }
    let alive = (0..).zip(seen).filter(|&(_, cells)| table.next(cells.into()));
    alive.map(|(at, _)| (left + at / height, top + at % height)).collect()
}

/// Generation 0 of every answer whose least period is the one asked for, in every place, phase and orientation, each
/// sorted. It tries two to the power of the number of free cells, counting those that a symmetry ties as one.
pub fn brute_force(problem: &BoxProblem) -> Vec<Vec<Cell>> {
    let BoxProblem { width, height, period, .. } = *problem;
    let orbit = |cell| problem.symmetries.iter().map(|map| map.apply(cell)).chain([cell]).collect();
    let orbits: BTreeSet<BTreeSet<Cell>> =
        (0..width * height).map(|at| orbit((at % width, at / width))).collect();
    let known = |orbit: &BTreeSet<Cell>| orbit.iter().find_map(|&(x, y)| problem.known.get(x, y));
    let free: Vec<_> = orbits.iter().filter(|orbit| known(orbit).is_none()).collect();
    let drawn: Vec<_> = orbits.iter().filter(|orbit| known(orbit) == Some(true)).flatten().copied().collect();
    let answer = |set: u32| {
        let mut first = drawn.clone();
        first.extend((0..free.len()).filter(|at| set >> at & 1 == 1).flat_map(|at| free[at]));
        first.sort_unstable();
        let mut phases = vec![first];
        while phases.len() <= period as usize {
            let last = phases.last().filter(|last| !last.is_empty())?;
            last.iter().all(|(x, y)| (0..width).contains(x) && (0..height).contains(y)).then_some(())?;
            phases.push(step(&problem.table, last));
        }
        let is_new = |phase: &Vec<Cell>| at_origin(phase) != at_origin(&phases[0]);
        (problem.is_met_by(&phases) && phases[1..period as usize].iter().all(is_new))
            .then(|| phases.swap_remove(0))
    };
    (0..1 << free.len()).filter_map(answer).collect()
}

/// The same text for what repeats with this period, in any place, phase and orientation.
pub fn identity(table: &Table, cells: &[Cell], period: i32) -> String {
    let phases = std::iter::successors(Some(cells.to_vec()), |phase| Some(step(table, phase)));
    phases.take(period as usize).map(|phase| shape(&phase)).min().unwrap()
}

/// A method's first `most` candidates, and how it stands then. Up to three tasks are out at once and come back in the
/// wrong order, and each task and report is stored and read again on its way.
pub fn candidates<M: Method>(problem: M::Problem, bounds: Bounds, most: usize) -> (Vec<Vec<Cell>>, Status) {
    fn travel<T: crate::method::Stored>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }
    let method = M::new(problem, Resources { memory: 16 << 20, threads: 1 }).unwrap();
    let (mut plan, mut worker, mut found) = (method.plan(), method.worker(), Vec::new());
    loop {
        let tasks: Vec<_> = std::iter::from_fn(|| method.next_task(&mut plan, bounds)).take(3).collect();
        let is_over = tasks.is_empty();
        for task in tasks.into_iter().rev() {
            let report = method.run(&mut worker, &travel(&task), bounds, &AtomicBool::new(false)).unwrap();
            method.accept(&mut plan, task, travel(&report));
        }
        let before = found.len();
        found.extend(std::iter::from_fn(|| method.next_candidate(&mut plan)).take(most - before));
        if found.len() == most || is_over && found.len() == before {
            return (found, method.status(&travel(&plan)));
        }
    }
}
