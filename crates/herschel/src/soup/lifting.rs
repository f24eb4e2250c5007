//! Takes escaping ships off the tiles, so that the tiles can fall asleep.
//!
//! A ship is *lifted*, and flown by arithmetic, while it is further ahead of every cell on the tiles than their
//! [`Front`] can gain on it before the next look. It is put back as soon as that is no longer so. Thus lifting
//! changes nothing, and a ship that the soup later catches up with is still hit.
//!
//! Once ships are all that is awake the soup is *calm*: the rest cannot spread, so a ship need only be past it.

use super::course::{STRIDE, Seen, Soup, Tools};
use super::front::{DIRECTIONS, Front, light};
use crate::analysis::parts::{Extent, Part, REACH, flip, near_times};
use crate::engine::tiles::SIDE;
use std::hint::select_unpredictable;

/// The most cells in a tile that is searched for ships.
const SHIP_CELLS: u32 = 30;
/// In a step of two generations, cells further apart than this change nothing that the other does.
const STEP_REACH: i32 = 2 * REACH as i32;

impl Soup {
    /// Lifts and puts back ships, so that those off the tiles are safe until the next look.
    pub fn lift_ships(&mut self, tools: &mut Tools) {
        let (Tools { tiles, sieve, recogniser, speed_limits, .. }, Soup { time, parts: lifted, seen, .. }) =
            (tools, self);
        let is_small = |tile: &Seen| tile.is_awake & (tile.population <= SHIP_CELLS);
        let front = |tile: &Seen| Front::of(Extent::square(tile.corner.0, tile.corner.1, SIDE as i64));
        // Half of the tiles count, in no order that a processor could guess.
        let counted = |tile: &Seen| {
            select_unpredictable((tile.population == 0) | is_small(tile), Front::EMPTY, front(tile))
        };
        let busy = seen.iter().map(counted).fold(Front::EMPTY, Front::union);
        let is_remote = |tile: &Seen, gaps: [i32; 8]| {
            is_small(tile)
                && front(tile)
                    .lead_over(busy)
                    .iter()
                    .zip(gaps)
                    .fold(false, |any, (&lead, gap)| any | (lead > gap))
        };
        let mut is_calm = seen.iter().all(|tile| !tile.is_awake || is_remote(tile, light(STEP_REACH)));
        // Only a tile where a ship of half the speed of light might be safe is searched. Every two generations it
        // loses one cell less than the limit.
        let gaps = if is_calm {
            light(STEP_REACH)
        } else {
            speed_limits.map(|limit| (limit - 1) * STRIDE as i32 / 2)
        };
        // The front of every cell that stays on the tiles.
        let mut rest = busy;
        let mut found: Vec<Part> = Vec::new();
        let mut remote = Vec::new();
        for tile in seen.iter().filter(|tile| (tile.population != 0) & is_small(tile)) {
            if is_remote(tile, gaps) { remote.push(tile.tile) } else { rest = rest.union(front(tile)) }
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
                (rest, is_calm) = (
                    rest.union(Front::of(cluster.map_or_else(|extent| extent, |part| part.hull_at(*time)))),
                    false,
                )
            }
        });
        // A ship that stays on the tiles widens the front, which may hold back others.
        let mut checked = None;
        while checked != Some((rest, is_calm)) {
            checked = Some((rest, is_calm));
            let (around, spread) = (rest, if is_calm { 0 } else { STRIDE });
            let is_caught = |ship: &mut Part| !outruns(ship, around, speed_limits, *time, spread);
            let put_back = lifted.extract_if(.., is_caught).inspect(|ship| flip(tiles, ship.cells_at(*time)));
            for ship in put_back.chain(found.extract_if(.., is_caught)) {
                (rest, is_calm) = (rest.union(Front::of(ship.hull_at(*time))), false);
            }
        }
        found.iter().for_each(|ship| flip(tiles, ship.cells_at(*time)));
        lifted.append(&mut found);
    }
}

/// Whether after `spread` generations a ship is still out of a front's reach, on a side that it is not nearing.
/// No ship is faster than the limit, so its lead is least at the end.
fn outruns(ship: &Part, rest: Front, limits: &[i32; 8], time: i64, spread: i64) -> bool {
    let (lead, [x, y]) = (Front::of(ship.hull_at(time + spread)).lead_over(rest), ship.velocity().shift);
    let reach = light(STEP_REACH);
    DIRECTIONS.iter().enumerate().any(|(at, &[dx, dy])| {
        x * i64::from(dx) + y * i64::from(dy) >= 0 && lead[at] > limits[at] * spread as i32 / 2 + reach[at]
    })
}

/// Whether two ships are never within reach of each other from now on.
fn pass_clear(a: &Part, b: &Part, time: i64) -> bool {
    near_times((a.hull_at(time), a.velocity()), (b.hull_at(time), b.velocity()))
        .is_none_or(|near| *near.end() < 0)
}
