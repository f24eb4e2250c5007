//! Comparisons of a pattern with its images, which rule out smaller periods and break symmetry.
//!
//! Read a pattern as a binary number, with the first variable as its highest bit. Of the solutions that are one find
//! in different places, phases and orientations, only the greatest is needed. So a solution may be dropped if any
//! map turns it into a greater solution, and it does no harm to leave some maps out.

use super::grid::{DEAD, Grid, Site, Variable};
use crate::problem::BoxProblem;
use crate::symmetry::Map;
use crate::{Symmetry, Wanted};
use std::collections::HashSet;

/// Pairs of variables, read in order until the two of a pair differ. Until then the comparison is *tied*.
pub(super) struct Comparison {
    pub pairs: Vec<(Variable, Variable)>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Some pair must differ.
    Differ,
    /// The first pair that differs must start with the live one. Each pair is one cell in two phases.
    Phase,
    /// The same for pairs that lie far apart.
    Orientation,
    /// The same, but it is too late to save any search, so it is read only once there is a solution.
    Duplicate,
}

/// Pairs past this many hardly ever decide which of two images is greater.
const MOST_PAIRS: usize = 1024;

/// At most 64, so that a word can tell which are tied. Those for the least period come first, and always fit.
pub(super) fn comparisons(grid: &Grid) -> Vec<Comparison> {
    let mut all = least_period(grid);
    if !grid.problem.known.is_free() {
        return all;
    }
    // A late comparison saves only the checking of duplicates, and could put off a first find for long.
    let useful = |(one, is_early)| (is_early || grid.problem.wanted == Wanted::All).then_some(one);
    let mut edges: Vec<_> = translations(grid).filter_map(useful).collect();
    if let Some(front) = diagonal_front(grid) {
        edges.push(front);
        all.extend(edges);
        return all;
    }
    let images: Vec<_> = images(grid).filter_map(useful).take(64 - all.len() - edges.len()).collect();
    // If an edge starts the order then it has the first live variable, which no image may take to an earlier one.
    let is_first = |edge: &&mut Comparison| edge.pairs.iter().zip(1..).all(|(pair, first)| pair.0 == first);
    let pairs = images.iter().flat_map(|image| &image.pairs);
    let lowered: HashSet<_> = pairs.filter(|(from, to)| to < from).map(|(from, _)| from).collect();
    edges.iter_mut().filter(is_first).for_each(|edge| edge.pairs.retain(|pair| !lowered.contains(&pair.0)));
    all.into_iter().chain(edges).chain(images).collect()
}

/// A pattern differs from itself after each part of its period, and is not empty.
fn least_period(grid: &Grid) -> Vec<Comparison> {
    let BoxProblem { period, shift: (dx, dy), .. } = grid.problem;
    let is_prime = |n: &i32| (2..*n).all(|factor| n % factor != 0);
    let primes =
        (2..=period).filter(|n| [period, dx, dy].iter().all(|whole| whole % n == 0)).filter(is_prime);
    let differs = |n: i32| {
        let later = |(x, y, t): Site| grid.variable((x + dx / n, y + dy / n, t + period / n));
        let mut pairs: Vec<_> = grid.all_sites().map(|site| (grid.variable(site), later(site))).collect();
        pairs.retain(|(a, b)| a != b);
        pairs.sort_unstable_by_key(|&(a, b)| (a.max(b), a, b));
        pairs.dedup();
        Comparison { pairs, kind: Kind::Differ }
    };
    let all: Vec<_> = primes.map(differs).collect();
    if all.is_empty() { vec![any_alive(1..grid.sites.len() as Variable)] } else { all }
}

fn any_alive(variables: impl Iterator<Item = Variable>) -> Comparison {
    Comparison { pairs: variables.map(|variable| (variable, DEAD)).collect(), kind: Kind::Differ }
}

/// A step in space or time that takes every variable to an earlier one would make a pattern greater. So it must not
/// fit: some live cell has to be one that the step takes out of the box.
fn translations(grid: &Grid) -> impl Iterator<Item = (Comparison, bool)> {
    [(0, -1, 0), (-1, 0, 0), (-1, -1, 0), (0, 0, -1)].into_iter().filter_map(|(dx, dy, dt)| {
        let step = |(x, y, t): Site| (x + dx, y + dy, t + dt);
        let moves = (1..).zip(grid.sites[1..].iter().map(|&site| grid.variable(step(site))));
        if !grid.keeps_symmetry(step) || moves.clone().any(|(from, to)| to >= from) {
            return None;
        }
        let edge = any_alive(moves.filter(|(_, to)| *to == DEAD).map(|(from, _)| from));
        let is_early = is_early(grid, edge.pairs.last()?.0);
        Some((edge, is_early))
    })
}

/// By [`translations`], generation 0 of a diagonal ship reaches one of the two front edges. In a square box it may be
/// mirrored to reach the top one. That prunes sooner than [`images`], which must not be used with it.
fn diagonal_front(grid: &Grid) -> Option<Comparison> {
    let BoxProblem { width, height, shift: (dx, dy), ref symmetries, glide, .. } = grid.problem;
    let top =
        grid.all_sites().filter(|&(_, y, t)| t == 0 && y < grid.margin - dy).map(|site| grid.variable(site));
    let applies = width == height && dx == dy && dy < 0 && symmetries.is_empty() && glide.is_none();
    applies.then(|| any_alive(top))
}

/// A pattern is no less than its other phases and orientations.
fn images(grid: &Grid) -> impl Iterator<Item = (Comparison, bool)> {
    let BoxProblem { width, height, period, shift, .. } = grid.problem;
    let maps = [Map::default()].into_iter().chain(Symmetry::D8.maps(width, height));
    let maps = maps.filter(move |map| (width == height || !map.swap) && map.keeps(shift));
    // A ship may leave the box in its later phases.
    let delays = 0..if shift == (0, 0) { period } else { 1 };
    let mut seen = HashSet::new();
    maps.flat_map(move |map| delays.clone().map(move |delay| (map, delay))).filter_map(move |(map, delay)| {
        let motion = |(x, y, t): Site| (map.apply((x, y)).0, map.apply((x, y)).1, t + delay);
        let images = grid.sites.iter().take(MOST_PAIRS).map(|&site| grid.variable(motion(site)));
        let pairs: Vec<_> = (0..).zip(images).skip(1).filter(|(a, b)| a != b).collect();
        let is_early = is_early(grid, pairs.first()?.1);
        let kind = match is_early {
            _ if map == Map::default() => Kind::Phase,
            true => Kind::Orientation,
            false => Kind::Duplicate,
        };
        let is_wanted = grid.keeps_symmetry(motion) && seen.insert(pairs.clone());
        is_wanted.then_some((Comparison { pairs, kind }, is_early))
    })
}

fn is_early(grid: &Grid, variable: Variable) -> bool {
    10 * (variable as usize) < 6 * grid.sites.len()
}
