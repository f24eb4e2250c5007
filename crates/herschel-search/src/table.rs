//! A rule as the methods see it.

use crate::error::refuse;
use crate::{SearchError, Symmetry};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use herschel::{Document, Pattern, Rect, Rule};

/// The next state for each 3×3 neighbourhood, whose bit `3 * row + column` is that cell. It is isotropic, so the
/// rows and columns may be taken in either direction. An empty neighbourhood stays empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table(pub [bool; 512]);

impl Table {
    /// The bit of the cell itself.
    pub const CENTRE: usize = 1 << 4;

    pub fn of(rule: &Rule) -> Result<Table, SearchError> {
        let Some(table) = Table::observe(rule).filter(|table| table.is_isotropic() && table.is(rule)) else {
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

    /// What the rule makes of the 512 neighbourhoods, set in a row.
    fn observe(rule: &Rule) -> Option<Table> {
        let bits = |cells: i64| (0..9).filter(move |bit| cells >> bit & 1 == 1);
        let cells = (0..512).flat_map(|cells| bits(cells).map(move |bit| (4 * cells + bit % 3, bit / 3, 1)));
        let mut document = Document::from(Pattern::from_coords(cells));
        document.rule = rule.clone();
        let changes = document.changes(&Rect::new(1, 1, 4 * 512, 1))?;
        Some(Table(std::array::from_fn(|cells| (cells & Table::CENTRE != 0) != changes[4 * cells].is_some())))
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

    /// Whether the table is the whole of the rule: no more states, no longer range, no other generations.
    fn is(&self, rule: &Rule) -> bool {
        let byte = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        let bytes: Vec<u8> = self.0.chunks(8).map(byte).collect();
        !self.next(0)
            && format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bytes))
                .parse()
                .is_ok_and(|map: Rule| map == *rule)
    }
}
