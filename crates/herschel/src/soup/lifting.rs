//! Takes escaping ships off the tiles, so that the tiles can fall asleep.
//!
//! A ship is *lifted*, and flown by arithmetic, while it is further from every cell on the tiles than light travels
//! before the next look. It is put back as soon as that is no longer so. No cell of any rule outruns light, so this
//! changes nothing, and a ship that the soup later catches up with is still hit.
//!
//! Once ships are all that is awake the soup is *calm*: the rest cannot spread, so a ship need only be past it.

use super::course::{STRIDE, Seen, Soup, Tools};
use crate::analysis::parts::{Extent, Part, REACH, flip, near_times};
use crate::engine::tiles::SIDE;

/// The most cells in a tile that is searched for ships.
const SHIP_CELLS: u32 = 30;
/// In a step of two generations, cells further apart than this change nothing that the other does.
const STEP_REACH: i64 = 2 * REACH;

impl Soup {
    /// Lifts and puts back ships, so that those off the tiles are safe until the next look.
    pub fn lift_ships(&mut self, tools: &mut Tools) {
        let (Tools { tiles, sieve, recogniser, .. }, Soup { time, parts: lifted, seen, .. }) = (tools, self);
        // A box around every cell that stays on the tiles.
        let mut busy = Extent::EMPTY;
        let is_small = |tile: &Seen| tile.is_awake & (tile.population <= SHIP_CELLS);
        let extent = |tile: &Seen| Extent::square(tile.corner.0, tile.corner.1, SIDE as i64);
        for tile in seen.iter() {
            // Half of the tiles count, in no order that a processor could guess.
            let away = i64::from((tile.population == 0) | is_small(tile)) << 61;
            busy = busy.union(extent(tile).grown(-away));
        }
        let is_remote = |tile: &Seen, gap| is_small(tile) && !extent(tile).is_within(gap, busy);
        let mut is_calm = seen.iter().all(|tile| !tile.is_awake || is_remote(tile, STEP_REACH));
        let (gap, mut rest) = (if is_calm { STEP_REACH } else { STRIDE / 2 }, busy);
        let mut found: Vec<Part> = Vec::new();
        let mut remote = Vec::new();
        for tile in seen.iter().filter(|tile| (tile.population != 0) & is_small(tile)) {
            if is_remote(tile, gap) { remote.push(tile.tile) } else { rest = rest.union(extent(tile)) }
        }
        if remote.is_empty() && lifted.is_empty() {
            return;
        }

        sieve.sift((tiles, remote.into_iter()), *time, recogniser, |cluster| match cluster {
            Ok(ship)
                if ship.velocity().moves()
                    && lifted.iter().chain(&found).all(|other| pass_clear(&ship, other, *time)) =>
            {
                found.push(ship)
            }
            _ => {
                (rest, is_calm) =
                    (rest.union(cluster.map_or_else(|extent| extent, |part| part.hull_at(*time))), false)
            }
        });
        // A ship that stays on the tiles widens the box, which may hold back others.
        let mut checked = None;
        while checked != Some((rest, is_calm)) {
            checked = Some((rest, is_calm));
            let (around, spread) = (rest, if is_calm { 0 } else { STRIDE });
            let is_caught = |ship: &mut Part| !outruns(ship, around, *time, spread);
            let put_back = lifted.extract_if(.., is_caught).inspect(|ship| flip(tiles, ship.cells_at(*time)));
            for ship in put_back.chain(found.extract_if(.., is_caught)) {
                (rest, is_calm) = (rest.union(ship.hull_at(*time)), false);
            }
        }
        found.iter().for_each(|ship| flip(tiles, ship.cells_at(*time)));
        lifted.append(&mut found);
    }
}

/// Whether after `spread` generations a ship is out of reach of light from a box, on a side that it is not nearing.
fn outruns(ship: &Part, rest: Extent, time: i64, spread: i64) -> bool {
    let (hull, shift, light) =
        (ship.hull_at(time + spread), ship.velocity().shift, rest.grown(spread + STEP_REACH));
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
