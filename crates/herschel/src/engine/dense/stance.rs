//! How a board is laid in its bands, and the choice of the quickest way.
//!
//! Each column has a start to pay for, and each band a post. So a low board is cut into fewer storeys, whose columns
//! are longer, until the post counts for more. A column can also be too long for the cache, and a twist at the sides
//! needs no rim. For those reasons a board may be turned, by swapping x and y in it and in its rule.

use super::cut::{Cut, Sheet};
use super::rim::{self, Rim};
use super::{BITS, wave};
use crate::geometry::Topology;
use crate::kernel::Kernel;

/// Starting a column takes as long as this many lines of Conway's rule.
const LINES_PER_START: f64 = 12.0;
/// A band's post takes as long as this many columns, on one thread and on several.
const COLUMNS_PER_POST: [usize; 2] = [4, 10];
/// A column of this many bytes is twice as slow, for it leaves the cache before its neighbours have read it.
const LONG_COLUMN: f64 = 1e6;
/// A smaller board usually stays in the outermost cache.
pub(super) const UNCACHED_BYTES: usize = 8 << 20;
/// Waiting for a line from memory takes as long as this many of Conway's rule.
const LINES_PER_WAIT: f64 = 0.5;
/// Turning costs a little at each load and drawing.
const TURNING: f64 = 1.03;
/// Planning the ghosts takes about this much for each column and row of a band's pieces. A sphere's takes more,
/// but little beside its cells.
const PLAN_BYTES: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The grid as the bands have it.
    pub topology: Topology,
    pub is_turned: bool,
    /// The pieces in a stack: a power of two.
    pub storeys: usize,
    /// The generations in a wave.
    pub depth: u64,
    /// Whether columns come from memory, and had better be asked for in advance.
    pub is_streaming: bool,
}

impl Stance {
    /// The board as it is given. Both its sides must be finite.
    pub fn of(topology: Topology) -> Self {
        Self { topology, is_turned: false, storeys: BITS, depth: 1, is_streaming: false }
    }

    pub fn turned(self) -> Self {
        Self { topology: self.topology.transposed(), is_turned: !self.is_turned, ..self }
    }

    /// The board's quickest stance, with the `hands` that each gets.
    pub fn quickest(self, kernel: &Kernel, hands: impl Fn(Self) -> usize) -> Self {
        let time = |stance: &Self| stance.time(kernel, hands(*stance));
        self.choices(kernel).min_by(|a, b| time(a).total_cmp(&time(b))).unwrap_or(self)
    }

    pub fn choices(self, kernel: &Kernel) -> impl Iterator<Item = Self> {
        let upright = Self { is_streaming: self.bytes(kernel) > wave::LEAST_BYTES, ..self };
        std::iter::once(upright).chain(kernel.transposed().map(|_| upright.turned())).flat_map(
            move |way_up| {
                let stances =
                    (0..=BITS.ilog2()).map(move |halvings| Self { storeys: BITS >> halvings, ..way_up });
                stances.map(|stance| Self { depth: stance.worthwhile_depth(kernel), ..stance })
            },
        )
    }

    fn worthwhile_depth(self, kernel: &Kernel) -> u64 {
        let (depth, [_, height]) = (if self.is_streaming { wave::depth(kernel) } else { 1 }, self.size());
        if rim::is_crooked(&self.topology) { rim::worthwhile_depth(depth, height) } else { depth }
    }

    /// A guess at what a generation takes each of so many threads, in lines.
    fn time(self, kernel: &Kernel, hands: usize) -> f64 {
        let cut = &self.cuts(kernel, hands)[0];
        let start = LINES_PER_START / kernel.cost() as f64;
        let wait = if self.bytes(kernel) > UNCACHED_BYTES { LINES_PER_WAIT } else { 0.0 };
        // A column's post across a crooked edge takes about as long as a start, and so does its trade with a rim.
        let edge = match self.rim() {
            Some(rim) => cut.of_rim(rim.height()).piece_height as f64 + 3.0 * start,
            None if rim::is_crooked(&self.topology) => {
                start + (cut.piece_height as f64 * wait) / kernel.cost() as f64
            }
            None => 0.0,
        };
        let bytes = cut.piece_height as f64 * (cut.planes * cut.lanes * size_of::<u32>()) as f64;
        let column = cut.piece_height as f64 * (1.0 + bytes / LONG_COLUMN) + start + edge;
        let columns = cut.piece_width + COLUMNS_PER_POST[usize::from(hands > 1)];
        columns as f64 * column * if self.is_turned { TURNING } else { 1.0 }
    }

    /// At most so many bands side by side, whose pieces are all of one size.
    pub fn cuts(self, kernel: &Kernel, bands: usize) -> Vec<Cut> {
        let ([width, height], storeys) = (self.size(), self.storeys);
        let (lanes, planes) = (kernel.lanes(), kernel.planes());
        let stacks = lanes * BITS / storeys;
        let (piece_width, piece_height) = (width.div_ceil(stacks * bands), height.div_ceil(storeys));
        let band = |left| {
            let columns = left..width.min(left + stacks * piece_width);
            Cut { sheet: Sheet::Board, lanes, planes, columns, height, storeys, piece_width, piece_height }
        };
        (0..width).step_by(stacks * piece_width).map(band).collect()
    }

    pub fn rim(self) -> Option<Rim> {
        Rim::of(&self.topology, self.depth)
    }

    /// The bytes that so many bands need, with the plan for their ghosts. A rim fits in the room for copies.
    pub fn memory(self, kernel: &Kernel, bands: usize) -> usize {
        let edges: usize =
            self.cuts(kernel, bands).iter().map(|cut| cut.piece_width + cut.piece_height).sum();
        self.memory_for_cells(kernel).saturating_add(edges.saturating_mul(PLAN_BYTES))
    }

    /// The bytes for its cells and four more copies, which taking a pattern needs.
    pub fn memory_for_cells(self, kernel: &Kernel) -> usize {
        let [columns, rows] = self.size().map(|side| side.div_ceil(BITS) + 1);
        columns.saturating_mul(rows).saturating_mul(5 * 128 * kernel.planes() + 128)
    }

    pub fn bytes(self, kernel: &Kernel) -> usize {
        let [width, height] = self.size();
        width.saturating_mul(height) / 8 * kernel.planes()
    }

    /// The width and height in the bands.
    pub fn size(self) -> [usize; 2] {
        [self.topology.width(), self.topology.height()].map(|side| side.expect("a board") as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quickest(rule: &str, grid: &str) -> Stance {
        Stance::of(grid.parse().unwrap()).quickest(&Kernel::new(&rule.parse().unwrap()), |_| 1)
    }

    #[test]
    fn a_strip_of_any_length_has_columns_as_long_as_it_is_broad() {
        // A longer Klein bottle is a ribbon in Life, and has bands only in a rule that does more than count.
        let in_life =
            ["T900000,200", "T200,900000", "K300000*,200", "T90000000,200"].map(|grid| ("Life", grid));
        for (rule, grid) in in_life.into_iter().chain([("B2/S34H", "K900000*,200")]) {
            let stance = quickest(rule, grid);
            assert_eq!((stance.size()[1], stance.storeys), (200, 1), "{grid}");
        }
    }

    #[test]
    fn a_board_is_turned_only_for_a_gain_and_if_its_rule_can_be() {
        let is_turned = |rule| quickest(rule, "T300,900000").is_turned;
        assert_eq!(["345/2/4", "W110", "WireWorld", "LifeSuper"].map(is_turned), [true, true, true, false]);
        let is_turned = |grid| quickest("Life", grid).is_turned;
        assert_eq!(["T9000,8999", "K9000,9000*", "K9000*,9000"].map(is_turned), [false, false, true]);
    }

    #[test]
    fn a_strip_asks_for_memory_by_its_leaves_and_not_by_its_length() {
        let kernel = Kernel::new(&crate::Rule::LIFE);
        for (grid, most) in [("K600000*,33", 56 << 20), ("K35000001*,2", 2200 << 20)] {
            assert!(quickest("Life", grid).memory(&kernel, 1) < most, "{grid}");
        }
    }

    #[test]
    fn many_threads_get_more_storeys_and_so_wider_pieces() {
        let (board, kernel) = (Stance::of("T90000,200".parse().unwrap()), Kernel::new(&crate::Rule::LIFE));
        let [alone, shared] = [1, 32].map(|hands| board.quickest(&kernel, |_| hands).storeys);
        assert!(alone < shared, "{alone} and {shared}");
    }
}
