//! A question that has been checked, in the terms of the method that answers it.

use crate::symmetry::Map;
use crate::table::Table;
use crate::{Cell, Drawing, Symmetry, Wanted};
use herschel::Topology;

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    /// One for each direction that a ship may take.
    Box(Vec<BoxProblem>),
    Rows(RowProblem),
    Parent(ParentProblem),
}

/// Generations 0 to `period - 1` lie in the box from (0, 0), and generation `period` is generation 0 moved by `shift`.
/// All this holds on the whole plane, so nothing is born outside the box.
#[derive(Clone, Debug)]
pub(crate) struct BoxProblem {
    pub table: Table,
    pub width: i32,
    pub height: i32,
    pub period: i32,
    /// Either part may have either sign. An orthogonal ship has no shift in x.
    pub shift: Cell,
    /// What is known of generation 0.
    pub known: Drawing,
    /// Each leaves the box, the shift and every phase unchanged. With the identity they form a group.
    pub symmetries: Vec<Map>,
    /// Generation `t + period / 2` is the image of generation `t` under this map. Twice over, it is the shift.
    pub glide: Option<Map>,
    /// Whether the middle column is dead in every phase. The width is then odd.
    pub gutter: bool,
    pub wanted: Wanted,
}

/// A ship of any length that moves `shift` rows up in `period` generations, with all phases in columns `0..width`.
#[derive(Clone, Debug)]
pub(crate) struct RowProblem {
    pub table: Table,
    /// The full width, with both halves and any gutter.
    pub width: i32,
    pub period: i32,
    /// From 1 to `period`. The two may have a common factor.
    pub shift: i32,
    /// `C1`, `D2Plus`, `Gutter` with an odd width, or `Glide` with an even period and an even shift.
    pub symmetry: Symmetry,
    pub wanted: Wanted,
}

/// Cells that become `target` after `generations`. Candidates are in the coordinates of `target`.
#[derive(Clone, Debug)]
pub(crate) struct ParentProblem {
    pub table: Table,
    /// At least one cell, sorted. Their box is `width` by `height`, from (0, 0).
    pub target: Vec<Cell>,
    pub width: i32,
    pub height: i32,
    pub topology: Topology,
    /// The top-left cell of the target's box, counted from the board's. It is 0 along an infinite side.
    pub corner: Cell,
    pub generations: i32,
    /// How far outside that box a parent may lie. `None` grows as needed, up to 4 for each generation.
    pub margin: Option<i32>,
    /// Whether the last generation may have any cells outside the box.
    pub junk: bool,
    pub max_population: Option<u32>,
    /// Each leaves the box and the parent unchanged. With the identity they form a group.
    pub symmetries: Vec<Map>,
    pub wanted: Wanted,
}
