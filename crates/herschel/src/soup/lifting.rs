//! Takes escaping ships off the tiles, so that the tiles can fall asleep.
//!
//! A ship is *lifted* off the tiles, and its position computed from its velocity, while it is further ahead of the
//! cells on the tiles than their [`Front`] can advance before the next check. It is put back as soon as that no longer
//! holds. So lifting changes no result: a ship that the soup catches up with is still hit.
//!
//! Once ships are all that is awake, the rest cannot spread, so a ship need only be past it.

use super::front::{DIRECTIONS, Front, light};
use super::running::{STRIDE, Soup, TileSummary, Workspace};
use crate::analysis::parts::{Extent, Part, REACH, flip, near_times};
use crate::engine::tiles::{SIDE, Tile};
use crate::kernel::dispatch;
use std::hint::select_unpredictable;

/// The most cells in a tile that is searched for ships.
const SHIP_CELLS: u32 = 30;
/// In a step of two generations, cells further apart than this change nothing that the other does.
const STEP_REACH: i32 = 2 * REACH as i32;

impl Soup {
    /// Lifts and puts back ships, so that those off the tiles are safe until the next check.
    pub fn lift_ships(&mut self, workspace: &mut Workspace) {
        let Workspace { tiles, cluster_cache, recogniser, speed_limits, .. } = workspace;
        let Soup { time, parts: lifted, seen, .. } = self;
        let (seen, speed_limits) = (&*seen, &*speed_limits);
        let (remote, mut rest, mut only_ships_awake) =
            dispatch!(tiles.level(), _simd => remote_tiles(seen, speed_limits));
        if remote.is_empty() && lifted.is_empty() {
            return;
        }

        let mut found: Vec<Part> = Vec::new();
        cluster_cache.classify((tiles, remote.into_iter()), *time, recogniser, |cluster| match cluster {
            Ok(ship)
                if ship.velocity().moves()
                    && lifted.iter().chain(&found).all(|other| pass_clear(&ship, other, *time)) =>
            {
                found.push(ship)
            }
            _ => {
                let extent = cluster.map_or_else(|extent| extent, |part| part.hull_at(*time));
                (rest, only_ships_awake) = (rest.union(Front::of(extent)), false);
            }
        });
        // A ship that stays on the tiles widens the front, which may hold back others.
        let mut checked = None;
        while checked != Some((rest, only_ships_awake)) {
            checked = Some((rest, only_ships_awake));
            let (around, spread) = (rest, if only_ships_awake { 0 } else { STRIDE });
            let is_caught = |ship: &mut Part| !outruns(ship, around, speed_limits, *time, spread);
            let put_back = lifted.extract_if(.., is_caught).inspect(|ship| flip(tiles, ship.cells_at(*time)));
            for ship in put_back.chain(found.extract_if(.., is_caught)) {
                (rest, only_ships_awake) = (rest.union(Front::of(ship.hull_at(*time))), false);
            }
        }
        found.iter().for_each(|ship| flip(tiles, ship.cells_at(*time)));
        lifted.append(&mut found);
    }
}

/// The tiles to search for ships, the front of all the others, and whether no other tile is awake.
#[inline(always)]
fn remote_tiles(seen: &[TileSummary], speed_limits: &[i32; 8]) -> (Vec<Tile>, Front, bool) {
    let is_small = |tile: &TileSummary| tile.is_awake & (tile.population <= SHIP_CELLS);
    let front = |tile: &TileSummary| Front::of(Extent::square(tile.corner.0, tile.corner.1, SIDE as i64));
    // About half of the tiles count, unpredictably, so this avoids a branch.
    let counted = |tile: &TileSummary| {
        select_unpredictable((tile.population == 0) | is_small(tile), Front::EMPTY, front(tile))
    };
    let mut busy = Front::EMPTY;
    for tile in seen {
        busy = busy.union(counted(tile));
    }
    let is_remote = |tile: &TileSummary, gaps: [i32; 8]| {
        is_small(tile)
            && front(tile)
                .lead_over(busy)
                .iter()
                .zip(gaps)
                .fold(false, |any, (&lead, gap)| any | (lead > gap))
    };
    let only_ships_awake = seen.iter().all(|tile| !tile.is_awake || is_remote(tile, light(STEP_REACH)));
    // A tile is searched only if a c/2 ship there could be safe. Such a ship's lead shrinks by `limit − 1` every
    // two generations.
    let gaps = if only_ships_awake {
        light(STEP_REACH)
    } else {
        speed_limits.map(|limit| (limit - 1) * STRIDE as i32 / 2)
    };
    let mut rest = busy;
    let mut remote = Vec::new();
    for tile in seen.iter().filter(|tile| (tile.population != 0) & is_small(tile)) {
        if is_remote(tile, gaps) { remote.push(tile.tile) } else { rest = rest.union(front(tile)) }
    }
    (remote, rest, only_ships_awake)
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
