//! A rule as the methods see it.

use crate::error::refuse;
use crate::{SearchError, Symmetry};
use herschel::Rule;

/// The next state for each 3×3 neighbourhood, whose bit `3 * row + column` is that cell. It is isotropic, so the
/// rows and columns may be taken in either direction. An empty neighbourhood stays empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table(pub [bool; 512]);

impl Table {
    /// The bit of the cell itself.
    #[cfg(test)]
    pub const CENTRE: usize = 1 << 4;

    pub fn of(rule: &Rule) -> Result<Table, SearchError> {
        let Some(table) = rule.table().map(Table).filter(|table| table.is_isotropic() && !table.next(0))
        else {
            refuse!(
                "a search needs a Life-like or isotropic rule with two states and no B0, and {rule} is not one"
            );
        };
        Ok(table)
    }

    pub fn next(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood]
    }

    /// The next state of a cell, given the state at each offset from it.
    pub fn next_of(&self, is_alive: impl Fn(i32, i32) -> bool) -> bool {
        self.next((0..9).map(|bit| usize::from(is_alive(bit % 3 - 1, bit / 3 - 1)) << bit).sum())
    }

    fn is_isotropic(&self) -> bool {
        let is_kept = |map: &crate::symmetry::Map, cells: usize| {
            let image = |dx, dy| {
                let (x, y) = map.apply((dx + 1, dy + 1));
                cells >> (3 * y + x) & 1 == 1
            };
            self.next_of(image) == self.next(cells)
        };
        Symmetry::D8.maps(3, 3).iter().all(|map| (0..512).all(|cells| is_kept(map, cells)))
    }
}
