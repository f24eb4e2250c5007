//! Takes escaping ships off the tiles, so that the tiles can fall asleep.
//!
//! A ship is *lifted*, and flown by arithmetic, while it is further from every cell on the tiles than light travels
//! before the next look. It is put back as soon as that is no longer so. No cell of any rule outruns light, so this
//! changes nothing, and a ship that the soup later catches up with is still hit.

use super::course::{STRIDE, Seen, Soup, Tools};
use crate::analysis::parts::{Cell, Extent, Part, REACH, flip, near_times, read_tile};
use crate::engine::tiles::SIDE;

/// What is worth trying as a ship: so many cells in a tile, and so long a period.
const SHIP_CELLS: u32 = 30;
const SHIP_PERIOD: i64 = 32;

impl Soup {
    /// Lifts and puts back ships, so that those off the tiles are safe until the next look.
    pub fn lift_ships(&mut self, tools: &mut Tools) {
        let (Tools { tiles, cells, clusters, recogniser }, Soup { time, parts: lifted, seen, .. }) =
            (tools, self);
        // A box around every cell that stays on the tiles.
        let mut busy = Extent::EMPTY;
        let is_small = |tile: &Seen| tile.is_awake & (tile.population <= SHIP_CELLS);
        let extent = |tile: &Seen| Extent::square(tile.corner.0, tile.corner.1, SIDE as i64);
        for tile in seen.iter() {
            // Half of the tiles count, in no order that a processor could guess.
            let away = i64::from((tile.population == 0) | is_small(tile)) << 61;
            busy = busy.union(extent(tile).grown(-away));
        }
        let mut rest = busy;
        cells.clear();
        for tile in seen.iter().filter(|tile| (tile.population != 0) & is_small(tile)) {
            if extent(tile).is_within(STRIDE / 2, busy) {
                rest = rest.union(extent(tile));
            } else {
                read_tile(tiles, tile.tile, cells);
            }
        }
        if cells.is_empty() && lifted.is_empty() {
            return;
        }

        let mut found: Vec<Part> = Vec::new();
        cells.sort_unstable_by_key(Cell::place);
        for cluster in clusters.of(cells, REACH) {
            let ship =
                recogniser.recognise(cluster, *time, SHIP_PERIOD).filter(|part| part.velocity().moves());
            match ship.filter(|ship| lifted.iter().chain(&found).all(|other| pass_clear(ship, other, *time)))
            {
                Some(ship) => found.push(ship),
                None => rest = rest.union(Extent::of(cluster)),
            }
        }
        // A ship that stays on the tiles widens the box, which may hold back others.
        let mut checked = None;
        while checked != Some(rest) {
            let around = *checked.insert(rest);
            let is_caught = |ship: &mut Part| !outruns(ship, around, *time);
            let put_back = lifted.extract_if(.., is_caught).inspect(|ship| flip(tiles, ship.cells_at(*time)));
            for ship in put_back.chain(found.extract_if(.., is_caught)) {
                rest = rest.union(ship.hull_at(*time));
            }
        }
        found.iter().for_each(|ship| flip(tiles, ship.cells_at(*time)));
        lifted.append(&mut found);
    }
}

/// Whether a ship will still be out of reach of light from a box at the next look, on a side that it is not nearing.
fn outruns(ship: &Part, rest: Extent, time: i64) -> bool {
    let (hull, shift, light) =
        (ship.hull_at(time + STRIDE), ship.velocity().shift, rest.grown(STRIDE + REACH));
    (0..2).any(|axis| {
        shift[axis] >= 0 && hull.low[axis] > light.high[axis]
            || shift[axis] <= 0 && hull.high[axis] < light.low[axis]
    })
}

/// Whether two ships are never within reach of each other from now on.
fn pass_clear(a: &Part, b: &Part, time: i64) -> bool {
    near_times((a.hull_at(time), a.velocity()), (b.hull_at(time), b.velocity()))
        .is_none_or(|near| *near.end() < 0)
}
