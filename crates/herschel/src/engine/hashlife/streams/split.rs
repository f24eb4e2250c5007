//! One attempt to split a square along one axis.

use super::axis::{Axis, Direction, PERIOD, Rows};
use super::bands::{self, Band, UNSEEN};
use super::memo::{BandList, MOST_BANDS, Memo};
use super::overlay;
use crate::engine::hashlife::BASE_LEVEL;
use crate::engine::hashlife::context::Context;
use crate::engine::hashlife::store::ThreadAllocator;
use crate::engine::hashlife::task::{Square, nine_quads};
use crate::pattern::{EMPTY, Id, Quad};

/// The attempt took too long, or ran out of room.
pub(super) struct GaveUp;

/// A square, and the lane of its top-left cell within a larger one.
type Part = (Square, i32);

/// Which way the bands of one square are taken to fly.
pub(super) struct Guess {
    list: BandList,
    /// A bit for each direction that some band has shown.
    seen: u8,
    /// The lanes of the square's result.
    middle: Band,
    axis: Axis,
}

impl Guess {
    /// A stream along the square's edge lies in its margin, and shows no direction. It may oppose all that do, so it is
    /// set against them. It never reaches the result, so no overlay comes of that.
    fn is_forward(&self, band: Band) -> bool {
        match (band.directions, self.seen) {
            (UNSEEN, 0b01 | 0b10) => (self.seen == 0b01) != band.is_apart_from(self.middle, self.axis),
            (directions, _) => directions & 1 == 1,
        }
    }
}

pub(super) struct Split<'a> {
    context: &'a Context<'a>,
    allocator: &'a mut ThreadAllocator,
    memo: &'a Memo,
    axis: Axis,
    buffer: Vec<Band>,
    /// The squares of which the memo did not know enough.
    pub visits: usize,
    most_visits: usize,
}

impl<'a> Split<'a> {
    pub fn new(
        context: &'a Context,
        memo: &'a Memo,
        allocator: &'a mut ThreadAllocator,
        axis: Axis,
        most_visits: usize,
    ) -> Self {
        Self { context, allocator, memo, axis, buffer: Vec::new(), visits: 0, most_visits }
    }

    /// A guess at the direction of each of the square's bands, if they seem to be streams in both.
    pub fn passing_bands(&mut self, square: Square) -> Result<Option<Guess>, GaveUp> {
        let Some(list) = self.bands(square)? else { return Ok(None) };
        let bands = self.memo.list(list.clone());
        let seen =
            bands.clone().map(|band| band.directions).filter(|&it| it != UNSEEN).fold(0, |all, it| all | it);
        let guess = Guess { list, seen, middle: Band::middle_of(square.level, self.axis), axis: self.axis };
        let has = |forwards| bands.clone().any(|band| guess.is_forward(band) == forwards);
        Ok((seen != 0 && has(true) && has(false)).then_some(guess))
    }

    /// The square's forward and backward streams, if they are rigid and apart.
    pub fn halves(&mut self, square: Square) -> Result<Option<[Id; 2]>, GaveUp> {
        let Some(guess) = self.passing_bands(square)? else { return Ok(None) };
        let halves = self.cut((square, 0), &guess)?;
        let [forwards, backwards] = halves.map(|id| Square { id, ..square });
        if halves.contains(&EMPTY) || !self.is_rigid(forwards, 0)? || !self.is_rigid(backwards, 1)? {
            return Ok(None);
        }
        let Some((ours, theirs)) = self.bands(forwards)?.zip(self.bands(backwards)?) else { return Ok(None) };
        let is_clear =
            |our: Band| self.memo.list(theirs.clone()).all(|their| our.is_apart_from(their, self.axis));
        Ok(self.memo.list(ours).all(is_clear).then_some(halves))
    }

    fn visit(&mut self) -> Result<(), GaveUp> {
        self.visits += 1;
        if self.visits > self.most_visits { Err(GaveUp) } else { Ok(()) }
    }

    fn check_room(&self) -> Result<(), GaveUp> {
        if self.context.has_room() { Ok(()) } else { Err(GaveUp) }
    }

    fn branch(&mut self, quad: Quad) -> Result<Id, GaveUp> {
        self.check_room()?;
        Ok(self.context.store.branch(quad, self.allocator))
    }

    fn quarters(&self, quad: Quad, level: u32) -> [Part; 4] {
        let lane = |at: usize| self.axis.lane(at as i32 % 2, at as i32 / 2) << (level - 1);
        std::array::from_fn(|at| (Square { id: quad[at], level: level - 1 }, lane(at)))
    }

    /// The five squares that lie across the seams between these quarters, none of which may be an overlay.
    fn across_seams(&mut self, quad: Quad, level: u32) -> Result<[Part; 5], GaveUp> {
        let nine = nine_quads(quad.map(|id| self.context.store.quad(id)));
        let mut parts = [Part::default(); 5];
        for (part, at) in parts.iter_mut().zip([1, 3, 4, 5, 7]) {
            let id = if nine[at] == [EMPTY; 4] { EMPTY } else { self.branch(nine[at])? };
            *part = (
                Square { id, level: level - 1 },
                self.axis.lane(at as i32 % 3, at as i32 / 3) << (level - 2),
            );
        }
        Ok(parts)
    }

    /// The cells of a 64×64 square, now and a period later.
    fn period_of(&self, quad: Quad) -> [Rows; 2] {
        [0, PERIOD as u32]
            .map(|generations| self.context.leaves.rows_after(self.context.store, quad, generations))
    }

    /// The bands hold every cell. Their directions are a guess, since most seams between squares are not stepped.
    #[inline(always)]
    fn bands(&mut self, square: Square) -> Result<Option<BandList>, GaveUp> {
        if square.id == EMPTY {
            return Ok(Some(0..0));
        }
        self.memo.bands(square.id, self.axis).map_or_else(|| self.find_bands(square), Ok)
    }

    fn find_bands(&mut self, square: Square) -> Result<Option<BandList>, GaveUp> {
        self.visit()?;
        if self.gather_bands(square)? && self.buffer.len() <= MOST_BANDS {
            return self.memo.set_bands(square.id, self.axis, &self.buffer).map(Some).ok_or(GaveUp);
        }
        self.memo.set_not_streams(square.id, self.axis);
        Ok(None)
    }

    /// Puts a square's bands in the buffer. Returns false if one can fly in neither direction.
    fn gather_bands(&mut self, Square { id, level }: Square) -> Result<bool, GaveUp> {
        let store = self.context.store;
        let quad = store.quad(id);
        if level == BASE_LEVEL {
            let [now, later] = self.period_of(quad);
            bands::of_rows(self.axis, &now, &later, &mut self.buffer);
            return Ok(bands::merge(&mut self.buffer, self.axis));
        }
        if let Some(halves) = overlay::halves(quad) {
            let [forwards, backwards] = halves.map(|id| Square { id, level });
            let Some(lists) = self.bands(forwards)?.zip(self.bands(backwards)?) else { return Ok(false) };
            self.buffer.clear();
            for (list, directions) in [(lists.0, 0b01), (lists.1, 0b10)] {
                let known =
                    |band: Band| if band.directions == UNSEEN { Band { directions, ..band } } else { band };
                self.buffer.extend(self.memo.list(list).map(known));
            }
            return Ok(bands::merge(&mut self.buffer, self.axis));
        }
        let quarters = self.quarters(quad, level);
        if !self.merge_bands_of(&quarters)? {
            return Ok(false);
        }
        // A stream along a seam lies in the margins of every smaller square, so none of them shows its direction.
        let seam = Band { first: 0, last: 0, directions: 0 }.moved(quarters[3].1);
        let is_unseen = |band: &Band| band.directions == UNSEEN && !band.is_apart_from(seam, self.axis);
        if !self.buffer.iter().any(is_unseen)
            || quad.iter().any(|&id| overlay::halves(store.quad(id)).is_some())
        {
            return Ok(true);
        }
        let nine = [&quarters[..], &self.across_seams(quad, level)?].concat();
        self.merge_bands_of(&nine)
    }

    fn merge_bands_of(&mut self, parts: &[Part]) -> Result<bool, GaveUp> {
        // A part that is known to have none saves looking into the others.
        if parts.iter().any(|(part, _)| part.id != EMPTY && self.memo.bands(part.id, self.axis) == Some(None))
        {
            return Ok(false);
        }
        let mut lists = [const { 0..0 }; 9];
        for (list, &(part, _)) in lists.iter_mut().zip(parts) {
            let Some(bands) = self.bands(part)? else { return Ok(false) };
            *list = bands;
        }
        self.buffer.clear();
        for (list, &(_, lane)) in lists.into_iter().zip(parts) {
            self.buffer.extend(self.memo.list(list).map(|band| band.moved(lane)));
        }
        Ok(bands::merge(&mut self.buffer, self.axis))
    }

    /// Parts a square's cells by the direction of the band of the `whole` that each lies in.
    fn cut(&mut self, (square, lane): Part, whole: &Guess) -> Result<[Id; 2], GaveUp> {
        let (Context { store, leaves, .. }, memo) = (*self.context, self.memo);
        let quad = store.quad(square.id);
        if let Some(halves) = overlay::halves(quad) {
            return Ok(halves);
        }
        let bands = memo.list(self.bands(square)?.ok_or(GaveUp)?);
        let is_forward = |band: &Band| {
            memo.list(whole.list.clone())
                .find(|its| its.last >= band.first + lane)
                .is_some_and(|its| whole.is_forward(its))
        };
        if bands.clone().all(|band| is_forward(&band)) {
            return Ok([square.id, EMPTY]);
        } else if !bands.clone().any(|band| is_forward(&band)) {
            return Ok([EMPTY, square.id]);
        }
        self.visit()?;
        let mut halves = [[EMPTY; 4]; 2];
        for (at, (quarter, offset)) in self.quarters(quad, square.level).into_iter().enumerate() {
            [halves[0][at], halves[1][at]] = if square.level > BASE_LEVEL || quarter.id == EMPTY {
                self.cut((quarter, lane + offset), whole)?
            } else {
                self.check_room()?;
                let lanes =
                    bands.clone().filter(is_forward).fold(0, |lanes, band| lanes | band.bits(self.axis));
                let mask = std::array::from_fn(|y| {
                    (self.axis.cells_in(lanes, at / 2 * 32 + y) >> (at % 2 * 32)) as u32
                });
                leaves.parted(store, quarter.id, &mask, self.allocator)
            };
        }
        Ok([self.branch(halves[0])?, self.branch(halves[1])?])
    }

    #[inline(always)]
    fn is_rigid(&mut self, square: Square, direction: Direction) -> Result<bool, GaveUp> {
        let known =
            if square.id == EMPTY { Some(true) } else { self.memo.is_rigid(square.id, self.axis, direction) };
        if let Some(is_rigid) = known {
            return Ok(is_rigid);
        }
        let is_rigid = self.test_rigid(square, direction)?;
        self.memo.set_rigid(square.id, self.axis, direction, is_rigid);
        Ok(is_rigid)
    }

    /// The nine overlapping squares cover all of a square but the margin that each of them leaves out.
    fn test_rigid(&mut self, Square { id, level }: Square, direction: Direction) -> Result<bool, GaveUp> {
        self.visit()?;
        let quad = self.context.store.quad(id);
        if level == BASE_LEVEL {
            let [now, later] = self.period_of(quad);
            return Ok(self.axis.mismatch(direction, &now, &later) == [0; 64]);
        }
        if overlay::halves(quad).is_some() || !self.are_rigid(&self.quarters(quad, level), direction)? {
            return Ok(false);
        }
        let others = self.across_seams(quad, level)?;
        self.are_rigid(&others, direction)
    }

    fn are_rigid(&mut self, parts: &[Part], direction: Direction) -> Result<bool, GaveUp> {
        for &(square, _) in parts {
            if !self.is_rigid(square, direction)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
