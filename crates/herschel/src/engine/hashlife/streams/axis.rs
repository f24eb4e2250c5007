//! The lines along which streams fly, and what four generations show of a 64×64 square's motion.

/// A row of cells to a word, with the westmost in the lowest bit.
pub(super) type Rows = [u64; 64];

/// Every standard ship has this period, or one that divides it.
pub(super) const PERIOD: usize = 4;

/// How far a stream moves forwards in one period: gliders on two diagonals, and ships at half the speed of light.
const SHIFTS: [[i32; 2]; 4] = [[1, 1], [-1, 1], [2, 0], [0, 2]];

#[derive(Clone, Copy)]
pub(super) struct Axis(u8);

/// Forwards or backwards along an axis, as an index.
pub(super) type Direction = usize;

impl Axis {
    pub const ALL: [Axis; 4] = [Axis(0), Axis(1), Axis(2), Axis(3)];

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The lane of a cell, which stays the same as it moves along the axis.
    pub fn lane(self, x: i32, y: i32) -> i32 {
        let [dx, dy] = SHIFTS[self.index()].map(i32::signum);
        if dy == 0 { y } else { x - dx * y }
    }

    /// The most lanes that light crosses in a period.
    pub fn reach(self) -> i32 {
        PERIOD as i32 * (self.lane(1, 0).abs() + self.lane(0, 1).abs())
    }

    /// The first lane of a 64×64 square.
    pub fn first_lane(self) -> i32 {
        self.lane(0, 63).min(0)
    }

    /// A bit for each lane that has a cell, counted from the first.
    pub fn lanes_of(self, rows: &Rows) -> u128 {
        (0..).zip(rows).filter(|&(_, &row)| row != 0).fold(0, |lanes, (y, &row)| {
            let cells = if self.lane(1, 0) == 0 { 1 } else { u128::from(row) };
            lanes | cells << (self.lane(0, y) - self.first_lane())
        })
    }

    /// The cells of row `y` that lie in these lanes.
    pub fn cells_in(self, lanes: u128, y: usize) -> u64 {
        let cells = (lanes >> (self.lane(0, y as i32) - self.first_lane())) as u64;
        if self.lane(1, 0) == 0 { (cells & 1).wrapping_neg() } else { cells }
    }

    /// Where the square of a period `later` is not the one of `now` moved along. It leaves out the margin that cells
    /// outside the square could have changed.
    pub fn mismatch(self, direction: Direction, now: &Rows, later: &Rows) -> Rows {
        const INNER: u64 = u64::MAX >> (2 * PERIOD) << PERIOD;
        let [dx, dy] = SHIFTS[self.index()].map(|shift| if direction == 0 { shift } else { -shift });
        let mut rows = [0; 64];
        for y in PERIOD..64 - PERIOD {
            rows[y] = (later[y] ^ now[y.wrapping_add_signed(-dy as isize)].rotate_left(dx as u32)) & INNER;
        }
        rows
    }
}
