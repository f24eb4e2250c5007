//! One running soup: what is done at each check, and how it ends.
//!
//! Tiles sleep once they have period 1 or 2, so most soups are over when their ships are lifted and no tile is awake.
//! The few that never fall asleep go to the general proof of settling, and if that fails to a full fate search.

use super::cluster_cache::ClusterCache;
use super::front::speed_limits;
use super::start::Start;
use crate::analysis::parts::{Cell, Part, Recogniser};
use crate::analysis::parts::{cells_at, divide, pattern_of, read_tile};
use crate::analysis::{Explanation, FateSearch, Growth, Monitor, TimedPattern, Timeline};
use crate::engine::tiles::{Tile, Tiles};
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::simulation::{EngineChoice, Options};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A soup's budget. A change to either changes hauls, and so needs a new version of their format.
const MOST_GENERATIONS: i64 = 1 << 17;
pub(super) const MOST_CELLS: u64 = 50_000;

/// The generations between checks.
pub(super) const STRIDE: i64 = 64;
/// A soup that is still going by now gets a full fate search.
const HANDOVER: i64 = 40 << 10;
/// The longest period that is tried without a full fate search.
const LONGEST_PERIOD: i64 = 1024;
/// The population counts as periodic once this many checks repeat those of at most `LONGEST_CHECK_PERIOD` checks
/// before.
const PERIODIC_CHECKS: usize = 16;
const LONGEST_CHECK_PERIOD: usize = 32;

pub(super) enum Ending {
    /// It has settled into its parts, at this time or earlier.
    Settled(i64),
    Grows(Growth),
    Undecided,
}

/// What the soups of a batch share.
pub(super) struct Workspace {
    pub tiles: Tiles,
    pub recogniser: Recogniser,
    pub cells: Vec<Cell>,
    pub cluster_cache: ClusterCache,
    pub speed_limits: [i32; 8],
    /// Once this is set every soup soon ends, and its result must be discarded.
    pub cancelled: Arc<AtomicBool>,
}

impl Workspace {
    pub fn new(rule: &Rule, kernel: &Kernel, cancelled: &Arc<AtomicBool>) -> Workspace {
        let recogniser = Recogniser::new(rule, 4 * MOST_CELLS as usize);
        Workspace {
            tiles: Tiles::new(kernel.clone()),
            recogniser,
            cells: Vec::new(),
            cluster_cache: ClusterCache::default(),
            speed_limits: speed_limits(rule.life_like().expect("only such rules are searched")),
            cancelled: cancelled.clone(),
        }
    }

    /// Its options are fixed, so that even running out of memory happens alike on every machine.
    pub fn timeline(&self, start: i64) -> Timeline {
        let options = Options { engine: EngineChoice::Tiles, threads: 1, memory: 32 << 20 };
        Timeline { rule: self.recogniser.rule().clone(), topology: Topology::PLANE, options, start }
    }
}

/// A tile as it was at the last check.
pub(super) struct TileSummary {
    pub tile: Tile,
    pub corner: (i64, i64),
    pub population: u32,
    pub is_awake: bool,
}

#[derive(Default)]
pub(super) struct Soup {
    /// `None` while this slot of the batch is free.
    pub number: Option<u64>,
    pub start: Start,
    pub time: i64,
    /// The ships that are lifted off the tiles. Once the soup has settled, all its parts.
    pub parts: Vec<Part>,
    pub seen: Vec<TileSummary>,
    /// The population at each check since the last attempt at a proof.
    populations: Vec<i64>,
}

impl Soup {
    pub fn begin(&mut self, number: u64, start: Start) {
        (self.number, self.start, self.time) = (Some(number), start, 0);
        self.populations.clear();
    }

    /// How it ends, if that can be told yet.
    pub fn check(&mut self, workspace: &mut Workspace) -> Option<Ending> {
        if !self.seen.iter().fold(false, |any, tile| any | tile.is_awake) {
            let has_settled = self.take_ash(workspace) || self.prove(workspace);
            return Some(if has_settled { Ending::Settled(self.time) } else { self.search_fate(workspace) });
        }
        let lifted = self.parts.iter().map(|ship| ship.cells_at(self.time).len() as u64);
        let population: u64 = self.seen.iter().map(|tile| u64::from(tile.population)).chain(lifted).sum();
        if population > MOST_CELLS || workspace.cancelled.load(Relaxed) {
            return Some(Ending::Undecided);
        }
        self.populations.push(population as i64);
        match periodic_gain(&self.populations) {
            Some(0) if self.prove(workspace) => return Some(Ending::Settled(self.time)),
            Some(1..) => return Some(self.search_fate(workspace)),
            Some(_) => self.populations.clear(),
            None => {}
        }
        (self.time >= HANDOVER).then(|| self.search_fate(workspace))
    }

    /// Adds the clusters of tiles that are all asleep to the parts, if each repeats alone.
    ///
    /// Clusters cannot affect each other within one generation, and after two both they and the whole have repeated. So
    /// they never interact. Nor do the lifted ships, which are clear of them and not approaching.
    fn take_ash(&mut self, Workspace { tiles, recogniser, cluster_cache, .. }: &mut Workspace) -> bool {
        let (ships, mut is_ash) = (self.parts.len(), true);
        let filled = self.seen.iter().filter(|seen| seen.population != 0).map(|seen| seen.tile);
        cluster_cache.classify((tiles, filled), self.time, recogniser, |cluster| match cluster {
            Ok(part) if part.velocity().period <= 2 && !part.velocity().moves() => self.parts.push(part),
            _ => is_ash = false,
        });
        if !is_ash {
            self.parts.truncate(ships);
        }
        is_ash
    }

    /// Tries to prove that it has settled, and if so stores its parts.
    fn prove(&mut self, workspace: &mut Workspace) -> bool {
        self.read(workspace);
        let (recogniser, time) = (&mut workspace.recogniser, self.time);
        let go_on = &mut || !workspace.cancelled.load(Relaxed);
        let parts = divide(recogniser, &workspace.cells, time, LONGEST_PERIOD, go_on);
        let parts = parts.filter(|parts| recogniser.last_meeting(parts, time, time, go_on).is_none());
        parts.map(|parts| self.parts = parts).is_some()
    }

    fn search_fate(&mut self, workspace: &mut Workspace) -> Ending {
        let mut search = FateSearch {
            timeline: &workspace.timeline(self.time),
            snapshots: vec![self.snapshot(workspace)],
            recogniser: &mut workspace.recogniser,
            monitor: &mut Monitor::until(&workspace.cancelled),
            horizon: MOST_GENERATIONS,
            most_cells: Some(MOST_CELLS),
            populations: Default::default(),
            meeting: None,
        };
        let (parts, time) = match search.run() {
            Ok(Explanation::Grows(growth)) => return Ending::Grows(growth),
            Ok(Explanation::Parts { parts, time }) => (Some(parts), time),
            Ok(Explanation::Repeats { from, period, .. }) => {
                (search.parts_of_cycle(&from, period).ok().flatten(), from.time)
            }
            Err(_) => return Ending::Undecided,
        };
        parts.map(|parts| self.parts = parts).map_or(Ending::Undecided, |()| Ending::Settled(time))
    }

    /// Its cells at a check, before any ship is lifted or put back.
    pub fn snapshot(&self, workspace: &mut Workspace) -> TimedPattern {
        self.read(workspace);
        TimedPattern { time: self.time, pattern: pattern_of(workspace.cells.iter().copied()) }
    }

    /// Lists in order the cells of its tiles and of its lifted ships.
    fn read(&self, Workspace { tiles, cells, .. }: &mut Workspace) {
        cells.clear();
        self.seen
            .iter()
            .filter(|seen| seen.population != 0)
            .for_each(|seen| read_tile(tiles, seen.tile, cells));
        cells.extend(cells_at(&self.parts, self.time));
        cells.sort_unstable_by_key(Cell::place);
    }
}

/// How much the population gains in each period, if its latest values are periodic apart from that gain.
fn periodic_gain(populations: &[i64]) -> Option<i64> {
    (1..=LONGEST_CHECK_PERIOD.min(populations.len().saturating_sub(PERIODIC_CHECKS))).find_map(|period| {
        let mut gains =
            populations.iter().rev().zip(populations.iter().rev().skip(period)).map(|(now, then)| now - then);
        let gain = gains.next()?;
        gains.take(PERIODIC_CHECKS - 1).all(|other| other == gain).then_some(gain)
    })
}
