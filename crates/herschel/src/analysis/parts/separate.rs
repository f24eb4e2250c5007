//! Splits a cycle into objects as Catagolue does: whatever runs the same with the rest taken away counts apart.
//!
//! An *island* is a set of cells that touch, in one generation or from one to the next. Islands affect each
//! other only through the dead cells that two of them border, where one may prevent a birth that another would
//! cause. So a group of islands stands alone exactly when it causes no birth in any such *gap*.

use super::cells::Cell;
use super::clusters::DisjointSets;
use super::cycle::Cycle;
use crate::rule::{Rule, Table};
use foldhash::HashSet;

/// Four colours split any still life that can be split at all. Seven leave room for oscillators and ships.
const MOST_COLOURS: usize = 7;
/// A connected group of islands that takes more tries than this to colour counts as one object.
const MOST_TRIES: usize = 1 << 20;

/// A cell that stays dead, with the live neighbours that each island gives it.
#[derive(PartialEq, Eq, Hash)]
struct Gap {
    odd: bool,
    borders: Vec<(usize, usize)>,
}

/// The first phase of each piece of a cycle that begins at the time `start`, or nothing if it is one object.
/// A piece may split further.
pub(super) fn separate(cycle: &Cycle, rule: &Rule, start: i64) -> Vec<Vec<Cell>> {
    // In other rules, more than births can pass between islands.
    let Some(tables) = rule.tables() else { return Vec::new() };
    let islands = islands(cycle);
    if islands[0].iter().all(|&island| island == 0) {
        return Vec::new();
    }
    let mut gaps = gaps(cycle, &islands, start);
    gaps.retain(|gap| {
        (1..1 << gap.borders.len()).any(|subset| gap.is_born(&tables, |at, _| subset >> at & 1 == 1))
    });
    let needed = |gap: &Gap| (0..gap.borders.len()).any(|only| gap.is_born(&tables, |at, _| at == only));
    if !gaps.iter().any(needed) {
        gaps.clear();
    }

    // Islands that share no relevant gap are separate. Only a single connected group needs a search.
    let mut components = DisjointSets::new(islands[0].len());
    for gap in &gaps {
        gap.borders.windows(2).for_each(|pair| _ = components.join(pair[0].0, pair[1].0));
    }
    let mut group_of: Vec<usize> = islands[0].iter().map(|&island| components.find(island)).collect();
    if group_of.iter().all(|&group| group == 0) {
        let Some(colours) = colouring(&gaps, &tables, islands[0].len()) else { return Vec::new() };
        group_of = islands[0].iter().map(|&island| colours[island]).collect();
    }
    let mut pieces = vec![Vec::new(); group_of.len()];
    group_of.into_iter().zip(&cycle.phases[0]).for_each(|(group, &cell)| pieces[group].push(cell));
    pieces.retain(|cells| !cells.is_empty());
    pieces
}

impl Gap {
    /// Whether the islands that are picked, by their place in the list and their number, cause a birth.
    fn is_born(&self, tables: &[Table; 2], picked: impl Fn(usize, usize) -> bool) -> bool {
        let borders = self.borders.iter().enumerate().filter(|&(at, &(island, _))| picked(at, island));
        tables[usize::from(self.odd)].get(borders.map(|(_, (_, neighbours))| neighbours).sum())
    }
}

/// The generation after a phase, which for the last is the first, and how far that one has moved.
fn successor(cycle: &Cycle, phase: usize) -> (usize, [i64; 2]) {
    if phase + 1 < cycle.phases.len() { (phase + 1, [0, 0]) } else { (0, cycle.velocity.shift) }
}

/// The indices of the ordered cells in the 3×3 square around a place.
fn around(cells: &[Cell], x: i64, y: i64) -> impl Iterator<Item = usize> {
    (y - 1..=y + 1).flat_map(move |y| {
        let first = cells.partition_point(|cell| (cell.y, cell.x) < (y, x - 1));
        (first..cells.len()).take_while(move |&at| (cells[at].y, cells[at].x) <= (y, x + 1))
    })
}

/// For each cell of each phase, its island, which is numbered by its first cell in the first phase.
fn islands(cycle: &Cycle) -> Vec<Vec<usize>> {
    let mut firsts = vec![0];
    cycle.phases.iter().for_each(|cells| firsts.push(firsts[firsts.len() - 1] + cells.len()));
    let mut sets = DisjointSets::new(firsts[cycle.phases.len()]);
    for (phase, cells) in cycle.phases.iter().enumerate() {
        let (next, [dx, dy]) = successor(cycle, phase);
        for (cell, index) in cells.iter().zip(firsts[phase]..) {
            let now = around(cells, cell.x, cell.y).map(|at| firsts[phase] + at);
            let then = around(&cycle.phases[next], cell.x - dx, cell.y - dy).map(|at| firsts[next] + at);
            now.chain(then).for_each(|other| _ = sets.join(index, other));
        }
    }
    firsts.windows(2).map(|ends| (ends[0]..ends[1]).map(|index| sets.find(index)).collect()).collect()
}

/// Each different gap. A cell that is live or about to be has all its neighbours in one island, so it is none.
fn gaps(cycle: &Cycle, islands: &[Vec<usize>], start: i64) -> HashSet<Gap> {
    let mut gaps = HashSet::default();
    for ((cells, islands), time) in cycle.phases.iter().zip(islands).zip(start..) {
        let live = cells.iter().zip(islands).filter(|(cell, _)| cell.state == 1);
        let mut borders = Vec::with_capacity(9 * cells.len());
        for (cell, &island) in live {
            borders.extend((0..9).map(|bit| (cell.moved(bit % 3, bit / 3).place(), island, 1 << bit)));
        }
        borders.sort_unstable();
        for around in borders.chunk_by(|a, b| a.0 == b.0).filter(|it| it[0].1 != it[it.len() - 1].1) {
            let by_island = around.chunk_by(|a, b| a.1 == b.1);
            let borders = by_island.map(|cells| (cells[0].1, cells.iter().map(|&(.., bit)| bit).sum()));
            gaps.insert(Gap { odd: time % 2 == 1, borders: borders.collect() });
        }
    }
    gaps
}

/// A colour for each island, so that each colour stands alone: as few colours as will do, but at least two.
fn colouring(gaps: &HashSet<Gap>, tables: &[Table; 2], numbers: usize) -> Option<Vec<usize>> {
    // A gap is checked when the last of its islands gets a colour.
    let mut checks: Vec<Option<Vec<&Gap>>> = vec![None; numbers];
    for gap in gaps {
        gap.borders.iter().for_each(|&(island, _)| _ = checks[island].get_or_insert_default());
        checks[gap.borders[gap.borders.len() - 1].0].get_or_insert_default().push(gap);
    }
    let checks: Vec<_> = checks.into_iter().enumerate().filter_map(|(at, gaps)| Some((at, gaps?))).collect();
    let mut colours = vec![0; numbers];
    let mut tries = 0..MOST_TRIES;
    for palette in 2..=MOST_COLOURS.min(checks.len()) {
        // For each island so far, the colours that it has yet to try, and how many those before it use.
        let mut stack = vec![(0..1, 0)];
        while let Some((untried, used)) = stack.last_mut() {
            tries.next()?;
            let Some(colour) = untried.next() else {
                stack.pop();
                continue;
            };
            let used = (colour + 1).max(*used);
            let (island, gaps) = &checks[stack.len() - 1];
            colours[*island] = colour;
            let born =
                |gap: &&Gap| (0..used).any(|colour| gap.is_born(tables, |_, at| colours[at] == colour));
            if gaps.iter().any(born) {
                continue;
            }
            if stack.len() < checks.len() {
                stack.push((0..palette.min(used + 1), used));
            } else if used == palette {
                return Some(colours);
            }
        }
    }
    None
}
