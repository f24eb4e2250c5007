//! Cells between a board and the plane that its images tile. Where no edges are joined, the two are the same.

use super::Pattern;
use crate::geometry::{Isometry, Rect, Topology, Transform};
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};

impl Pattern {
    /// Cells from anywhere in the plane, taken across the grid's joined edges onto its board.
    pub(super) fn wrapped<B>(
        &self,
        grid: &Topology,
        progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        if grid.has_dead_border() {
            return Continue(self.clone());
        }
        self.by_image(grid, progress, |on_board, _| on_board)
    }

    /// The cells of a board with joined edges, and their images, at the places of `region`.
    pub(crate) fn unrolled<B>(
        &self,
        grid: &Topology,
        region: &Pattern,
        progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        region.by_image(grid, progress, |on_board, back| self.intersection(&on_board).moved(back))
    }

    /// Whether cells within `reach` of each other across an edge are no longer so placed in `moved`, which is this
    /// pattern transformed and shifted.
    pub(crate) fn is_torn(&self, grid: &Topology, reach: u32, transform: Transform, moved: &Pattern) -> bool {
        if grid.has_dead_border() || grid.is_plain_torus() && transform == Transform::Identity {
            return false;
        }
        let neighbours = self.neighbours_across(grid, reach).transformed(transform);
        let (Some(from), Some(to)) = (self.bounds(), moved.bounds()) else { return false };
        let from = Pattern::filled(&from, 1).transformed(transform).bounds().expect("the box holds cells");
        let expected = neighbours.shifted(to.left - from.left, to.top - from.top);
        moved.neighbours_across(grid, reach).intersection(&expected) != expected
    }

    /// The images beyond the grid's joined edges that lie within `reach` of one of its own cells.
    pub(super) fn neighbours_across(&self, grid: &Topology, reach: u32) -> Pattern {
        let Some(bounds) = self.bounds().filter(|_| !grid.has_dead_border()) else { return Pattern::empty() };
        let filled = |rect: &Rect| Pattern::filled(rect, 1);
        let around = bounds.grown(reach);
        let halo = filled(&around).difference(&filled(&grid.extent_along(&around)));
        let near = self.intersection(&halo.grown(reach)).grown(reach).intersection(&halo);
        let Continue(images) = self.unrolled(grid, &near, || Continue::<Infallible>(()));
        images
    }

    /// Calls `each` for every image of the board, with this pattern's cells there mapped onto the board and the map
    /// back, and returns the union of the results.
    fn by_image<B>(
        &self,
        grid: &Topology,
        mut progress: impl FnMut() -> ControlFlow<B>,
        each: impl Fn(Pattern, &Isometry) -> Pattern,
    ) -> ControlFlow<B, Pattern> {
        let Some(bounds) = self.bounds() else { return Continue(Pattern::empty()) };
        let board = Pattern::filled(&grid.extent_along(&bounds), 1);
        let (mut rest, mut made) = (self.clone(), Vec::new());
        while let Some((place, _)) = { rest.cells().next() } {
            progress()?;
            let onto_board = grid.onto_board(&place);
            let back = onto_board.inverse();
            let image = board.moved(&back);
            made.push(each(rest.intersection(&image).moved(&onto_board), &back));
            rest = rest.difference(&image);
        }
        Continue(Pattern::union_of(made))
    }

    fn moved(&self, isometry: &Isometry) -> Pattern {
        self.transformed(isometry.transform).shifted(&isometry.dx, &isometry.dy)
    }
}
