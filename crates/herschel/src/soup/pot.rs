//! Runs one soup to its end, as cheaply as is sound.
//!
//! Tiles sleep once they have period 1 or 2, so a soup is over when its ships are gone and no tile is awake. A ship
//! is *lifted* off the tiles, and flown by arithmetic, while it is further from every other cell than light
//! travels before the next look. It is put back when that is no longer so. The few soups that never fall asleep
//! go to the general proof, and from there to a full inquiry.

use crate::analysis::parts::{Cell, Clusters, Extent, Part, REACH, Recogniser};
use crate::analysis::parts::{cells_at, divide, flip, last_meeting, near_times, pattern_of, read_tile};
use crate::analysis::{Clock, Finding, Growth, Inquiry, Moment, Timeline, settling_time};
use crate::engine::tiles::{SIDE, Tile, Tiles};
use crate::geometry::Topology;
use crate::kernel::Kernel;
use crate::pattern::Bitmap;
use crate::rule::Rule;
use crate::simulation::{EngineChoice, Options};

/// A soup's budget. A change to either changes hauls, and so needs a new version of their format.
const MOST_GENERATIONS: i64 = 1 << 17;
const MOST_CELLS: u64 = 50_000;

/// The generations between looks.
const STRIDE: i64 = 64;
/// A soup that is still going by now is left to an inquiry.
const HANDOVER: i64 = 40 << 10;
/// What is worth trying as a ship: so many cells in a tile, and so long a period.
const SHIP_CELLS: u32 = 30;
const SHIP_PERIOD: i64 = 32;
/// The longest period that is tried without an inquiry.
const LONGEST_PERIOD: i64 = 1024;
/// The population has a rhythm once this many looks repeat those of at most `LONGEST_RHYTHM` looks before.
const LOOKS_IN_RHYTHM: usize = 16;
const LONGEST_RHYTHM: usize = 32;
/// The generations between the moments that are kept for finding a lifespan.
const MOMENTS_APART: i64 = 8 * STRIDE;

pub(super) enum Ending {
    /// From this time on, if not sooner, it is the pot's parts.
    Settled(i64),
    Grows(Growth),
    Undecided,
}

pub(super) struct Pot {
    recogniser: Recogniser,
    tiles: Tiles,
    time: i64,
    /// The ships that are off the tiles, and in the end everything.
    parts: Vec<Part>,
    /// The population at each look since the last try at a proof.
    populations: Vec<i64>,
    small_tiles: Vec<(Tile, Extent)>,
    cells: Vec<Cell>,
    clusters: Clusters,
}

impl Pot {
    pub fn new(rule: &Rule, kernel: &Kernel) -> Pot {
        Pot {
            recogniser: Recogniser::new(rule, kernel.clone(), 4 * MOST_CELLS as usize),
            tiles: Tiles::new(kernel.clone()),
            time: 0,
            parts: Vec::new(),
            populations: Vec::new(),
            small_tiles: Vec::new(),
            cells: Vec::new(),
            clusters: Clusters::default(),
        }
    }

    pub fn run(&mut self, soup: &Bitmap) -> Ending {
        self.run_with(soup, |_| {})
    }

    /// Calls `found` with the apgcode of each object of the soup that has just settled.
    pub fn objects(&mut self, mut found: impl FnMut(&str)) {
        let rule = self.recogniser.rule().clone();
        for part in &self.parts {
            self.recogniser.objects(part, &mut |object| {
                object.identity(&rule).apgcode().into_iter().for_each(&mut found)
            });
        }
    }

    /// The exact lifespan of a soup that settles. This costs several times more than running it.
    pub fn lifespan(&mut self, soup: &Bitmap) -> Option<u64> {
        let mut moments = Vec::new();
        let ending =
            self.run_with(soup, |pot| moments.extend((pot.time % MOMENTS_APART == 0).then(|| pot.moment())));
        let Ending::Settled(time) = ending else { return None };
        let end = settling_time(
            &self.timeline(0),
            &moments,
            (&self.parts, time),
            &mut self.recogniser,
            &mut Clock::default(),
        );
        Some(end.ok()?.time.unsigned_abs())
    }

    fn run_with(&mut self, soup: &Bitmap, mut at_each_look: impl FnMut(&Pot)) -> Ending {
        self.tiles.clear();
        // This puts a 16×16 soup in the middle of a tile.
        self.tiles.flip(0, -10, -10, soup);
        self.time = 0;
        self.parts.clear();
        self.populations.clear();
        while self.time < HANDOVER {
            at_each_look(self);
            self.tiles.step(STRIDE as u64);
            self.time += STRIDE;
            if self.tiles.awake().next().is_none() {
                return if self.take_ash() || self.prove() {
                    Ending::Settled(self.time)
                } else {
                    self.inquire()
                };
            }
            let population = self.look();
            if population > MOST_CELLS {
                return Ending::Undecided;
            }
            self.populations.push(population as i64);
            match rhythm(&self.populations) {
                Some(0) if self.prove() => return Ending::Settled(self.time),
                Some(1..) => break,
                Some(_) => self.populations.clear(),
                None => {}
            }
        }
        self.inquire()
    }

    /// Lifts and puts back ships, so that those off the tiles are safe until the next look. Returns the population.
    fn look(&mut self) -> u64 {
        let Pot { tiles, time, parts, small_tiles, cells, .. } = self;
        let mut population = parts.iter().map(|ship| ship.cells_at(*time).len() as u64).sum();
        // A box around every cell that stays on the tiles.
        let mut rest = Extent::EMPTY;
        small_tiles.clear();
        tiles.survey(|tile, (x, y), count, is_awake| {
            population += u64::from(count);
            let extent = Extent::square(x, y, SIDE as i64);
            if is_awake && count <= SHIP_CELLS {
                small_tiles.push((tile, extent))
            } else {
                rest = rest.union(extent)
            }
        });
        let busy = rest;
        cells.clear();
        for &(tile, extent) in &*small_tiles {
            if extent.is_within(STRIDE / 2, busy) {
                rest = rest.union(extent)
            } else {
                read_tile(tiles, tile, cells)
            }
        }

        let mut found: Vec<Part> = Vec::new();
        cells.sort_unstable();
        for cluster in self.clusters.of(cells, REACH) {
            let ship =
                self.recogniser.recognise(cluster, *time, SHIP_PERIOD).filter(|part| part.velocity().moves());
            match ship.filter(|ship| parts.iter().chain(&found).all(|other| pass_clear(ship, other, *time))) {
                Some(ship) => found.push(ship),
                None => rest = rest.union(Extent::of(cluster)),
            }
        }
        // A ship that stays on the tiles widens the box, which may hold back others.
        let mut checked = None;
        while checked != Some(rest) {
            let around = *checked.insert(rest);
            let is_caught = |ship: &mut Part| !outruns(ship, around, *time);
            let put_back = parts.extract_if(.., is_caught).inspect(|ship| flip(tiles, ship.cells_at(*time)));
            for ship in put_back.chain(found.extract_if(.., is_caught)) {
                rest = rest.union(ship.hull_at(*time));
            }
        }
        found.iter().for_each(|ship| flip(tiles, ship.cells_at(*time)));
        parts.append(&mut found);
        population
    }

    /// Adds the clusters of tiles that are all asleep to the parts, if each repeats alone.
    ///
    /// Clusters cannot touch in the next generation, and in the one after it both they and the whole are as they
    /// were. So they never meet. Nor do the lifted ships, which are clear of the tiles and not coming closer.
    fn take_ash(&mut self) -> bool {
        let ships = self.parts.len();
        self.read();
        self.cells.sort_unstable();
        for cluster in self.clusters.of(&self.cells, REACH) {
            let Some(part) =
                self.recogniser.recognise(cluster, self.time, 2).filter(|part| !part.velocity().moves())
            else {
                self.parts.truncate(ships);
                return false;
            };
            self.parts.push(part);
        }
        true
    }

    /// Makes all cells the parts, if they can be shown to have settled.
    fn prove(&mut self) -> bool {
        self.read();
        self.cells.extend(cells_at(&self.parts, self.time));
        self.cells.sort_unstable();
        let (recogniser, time) = (&mut self.recogniser, self.time);
        let parts = divide(recogniser, &self.cells, time, LONGEST_PERIOD, || true);
        let parts = parts.filter(|parts| last_meeting(recogniser, parts, time, time, || true).is_none());
        parts.map(|parts| self.parts = parts).is_some()
    }

    fn inquire(&mut self) -> Ending {
        let mut inquiry = Inquiry {
            timeline: &self.timeline(self.time),
            moments: vec![self.moment()],
            recogniser: &mut self.recogniser,
            clock: &mut Clock::default(),
            horizon: MOST_GENERATIONS,
            most_cells: Some(MOST_CELLS),
            populations: Default::default(),
        };
        let (parts, time) = match inquiry.patiently() {
            Ok(Finding::Grows(growth)) => return Ending::Grows(growth),
            Ok(Finding::Parts { parts, time }) => (Some(parts), time),
            Ok(Finding::Repeats { from, period, .. }) => {
                (inquiry.parts_of_cycle(&from, period).ok().flatten(), from.time)
            }
            Err(_) => return Ending::Undecided,
        };
        parts.map(|parts| self.parts = parts).map_or(Ending::Undecided, |()| Ending::Settled(time))
    }

    /// Its options are fixed, so that even running out of memory happens alike on every machine.
    fn timeline(&self, start: i64) -> Timeline {
        let options = Options { engine: EngineChoice::Tiles, threads: 1, memory: 32 << 20 };
        Timeline { rule: self.recogniser.rule().clone(), topology: Topology::PLANE, options, start }
    }

    fn moment(&self) -> Moment {
        Moment {
            time: self.time,
            pattern: self.tiles.pattern().union(&pattern_of(cells_at(&self.parts, self.time))),
        }
    }

    fn read(&mut self) {
        self.cells.clear();
        let (tiles, cells) = (&self.tiles, &mut self.cells);
        tiles.survey(|tile, _, _, _| read_tile(tiles, tile, cells));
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

/// How much the population gains in each beat, if of late it has had a beat.
fn rhythm(populations: &[i64]) -> Option<i64> {
    (1..=LONGEST_RHYTHM.min(populations.len().saturating_sub(LOOKS_IN_RHYTHM))).find_map(|beat| {
        let mut gains =
            populations.iter().rev().zip(populations.iter().rev().skip(beat)).map(|(now, then)| now - then);
        let gain = gains.next()?;
        gains.take(LOOKS_IN_RHYTHM - 1).all(|other| other == gain).then_some(gain)
    })
}
