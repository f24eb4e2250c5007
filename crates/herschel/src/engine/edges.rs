//! Runs an engine that knows only the plane on a grid with edges.
//!
//! The run is split into segments. While the cells are far from every edge, a segment lasts as long as they would need
//! to reach the nearest. Otherwise ghost cells are placed outside the edges as the topology says, a short segment is
//! run, and everything outside the grid is cropped.

use super::{Engine, EngineError, Resources};
use crate::geometry::{Rect, Topology};
use crate::num::Population;
use crate::pattern::{Canvas, Pattern};
use num_bigint::BigUint;

/// Between segments the pattern is extracted, cropped and given ghosts. Each of those steps holds two copies of it, and
/// the allocator does not return all that memory.
const COPIES: usize = 6;

pub(super) struct Edges {
    plane: Box<dyn Engine>,
    topology: Topology,
    odd: bool,
    /// The generations that the current segment has left.
    segment: BigUint,
    /// Whether `plane` may hold cells outside the grid.
    may_overhang: bool,
    /// The memory that is reserved for copies of the pattern between segments.
    copies: usize,
}

impl Edges {
    pub fn new(plane: Box<dyn Engine>, topology: Topology) -> Self {
        Self { plane, topology, odd: false, segment: BigUint::ZERO, may_overhang: false, copies: 0 }
    }

    /// What is left for the plane's engine.
    fn rest_of<'a>(&self, resources: &Resources<'a>) -> Result<Resources<'a>, EngineError> {
        let memory = resources.memory.checked_sub(self.copies).ok_or(EngineError::OutOfMemory)?;
        Ok(Resources { memory, ..*resources })
    }

    fn load_plane(&mut self, pattern: &Pattern, resources: &Resources) -> Result<(), EngineError> {
        self.copies = pattern.bytes().saturating_mul(COPIES);
        self.plane.load(pattern, self.odd, &self.rest_of(resources)?)
    }

    fn start_segment(
        &mut self,
        generations: &BigUint,
        resources: &Resources,
    ) -> Result<BigUint, EngineError> {
        let mut pattern = self.pattern();
        let Some(bounds) = pattern.bounds() else {
            self.load_plane(&pattern, resources)?;
            return Ok(generations.clone());
        };
        let grid = self.topology.extent_along(&bounds);
        let gaps = [
            self.topology.width().map(|_| (&bounds.left - &grid.left).min(grid.right() - bounds.right())),
            self.topology.height().map(|_| (&bounds.top - &grid.top).min(grid.bottom() - bounds.bottom())),
        ];
        let gap = gaps.iter().flatten().min().and_then(|gap| u64::try_from(gap).ok()).unwrap_or(0);

        // Ghosts more than one cell deep are correct only on a plain torus.
        let shortest_side = [self.topology.width(), self.topology.height()].into_iter().flatten().min();
        let depth = if self.topology.is_plain_torus() { shortest_side.unwrap_or(1) / 4 } else { 1 };
        let depth = super::at_most(depth.max(1).into(), generations);
        let length = 1u64 << gap.max(depth).ilog2();
        let needs_ghosts = length > gap;
        if needs_ghosts {
            pattern = with_ghosts(&pattern, &self.topology, &grid, length);
        }
        if needs_ghosts || self.may_overhang {
            self.load_plane(&pattern, resources)?;
        }
        self.may_overhang = needs_ghosts;
        Ok(length.into())
    }
}

impl Engine for Edges {
    fn load(&mut self, pattern: &Pattern, odd: bool, resources: &Resources) -> Result<(), EngineError> {
        self.odd = odd;
        self.load_plane(pattern, resources)?;
        (self.segment, self.may_overhang) = (BigUint::ZERO, false);
        Ok(())
    }

    fn advance(&mut self, generations: &BigUint, resources: &Resources) -> Result<BigUint, EngineError> {
        if self.segment == BigUint::ZERO {
            self.segment = self.start_segment(generations, resources)?;
        }
        let done = self.plane.advance(generations.min(&self.segment), &self.rest_of(resources)?)?;
        self.odd ^= done.bit(0);
        self.segment -= &done;
        Ok(done)
    }

    fn pattern(&self) -> Pattern {
        let pattern = self.plane.pattern();
        if self.may_overhang { pattern.on_grid(&self.topology) } else { pattern }
    }

    fn pattern_in(&self, window: &Rect) -> Pattern {
        let pattern = self.plane.pattern_in(window);
        if self.may_overhang { pattern.on_grid(&self.topology) } else { pattern }
    }

    fn bounds(&self) -> Option<Rect> {
        if self.may_overhang { self.pattern().bounds() } else { self.plane.bounds() }
    }

    fn population(&self) -> Population {
        if self.may_overhang { self.pattern().population() } else { self.plane.population() }
    }

    fn bytes(&self) -> usize {
        self.plane.bytes() + self.copies
    }
}

/// A pattern with the cells that it sees beyond the joined edges of `grid`: `depth` deep on a plain torus, and
/// otherwise one.
pub(crate) fn with_ghosts(pattern: &Pattern, topology: &Topology, grid: &Rect, depth: u64) -> Pattern {
    if topology.is_plain_torus() {
        tiled(pattern, topology, &grid.grown(depth))
    } else if topology.has_dead_border() {
        pattern.clone()
    } else {
        pattern.union(&ghosts(pattern, topology, grid))
    }
}

/// What a window shows of the pattern and its copies in the boards around it on a plain torus.
fn tiled(pattern: &Pattern, topology: &Topology, window: &Rect) -> Pattern {
    let shifts =
        |side: Option<u32>| side.map(i64::from).into_iter().flat_map(|side| [-side, side]).chain([0]);
    let shifts = shifts(topology.width()).flat_map(|dx| shifts(topology.height()).map(move |dy| (dx, dy)));
    Pattern::union_of(shifts.map(|(dx, dy)| {
        let source = Rect::new(&window.left - dx, &window.top - dy, &window.width, &window.height);
        pattern.cropped(&source).shifted(dx, dy)
    }))
}

/// The ring of cells just outside a finite board whose edges are joined.
fn ghosts(pattern: &Pattern, topology: &Topology, board: &Rect) -> Pattern {
    let [left, top, width, height] = board.small().expect("joined edges with a twist or shift are finite");
    let outside = |(x, y): (i64, i64)| {
        let around = (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
        around.filter(move |(x, y)| !(0..width).contains(x) || !(0..height).contains(y))
    };
    let corners = [(-1, -1), (width, -1), (-1, height), (width, height)];
    let mut canvas = Canvas::default();
    for (point, state) in pattern.difference(&Pattern::filled(&board.grown(-1), 1)).cells() {
        let [x, y] =
            [point.x - left, point.y - top].map(|at| i64::try_from(&at).expect("the cell is on the board"));
        // A ghost of a cell lies beside some cell that it sees across the edge.
        let places = outside((x, y)).filter_map(|(x, y)| topology.seen_at(x, y)).flat_map(outside);
        for ghost in places.chain(corners).filter(|ghost| topology.seen_at(ghost.0, ghost.1) == Some((x, y)))
        {
            canvas.set(left + ghost.0, top + ghost.1, state);
        }
    }
    canvas.into_pattern()
}
