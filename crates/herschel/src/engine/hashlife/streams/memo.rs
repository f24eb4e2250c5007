//! What is known of squares' streams, in caches that threads share without locks.

use super::axis::{Axis, Direction};
use super::bands::Band;
use crate::pattern::Id;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// The most bands that a square may have.
pub(super) const MOST_BANDS: usize = 63;
const SMALLEST: usize = 1 << 8;
const LARGEST: usize = 1 << 25;
/// Stands for the bands of a square that has one which flies in neither direction.
const NOT_STREAMS: u32 = u32::MAX;

/// Where a square's bands are stored.
pub(super) type BandList = Range<usize>;

#[derive(Default)]
pub(super) struct Memo {
    bands: Table,
    rigid: Table,
    /// Lists of bands, end to end.
    lists: Vec<AtomicU64>,
    used: AtomicUsize,
}

impl Memo {
    pub fn bytes(&self) -> usize {
        size_of::<AtomicU64>() * (self.bands.0.len() + self.rigid.0.len() + self.lists.len())
    }

    /// Grows to hold at least this many `bands`, and more if it is half full. At its limit of `bytes` it starts afresh.
    pub fn make_room(&mut self, bands: usize, bytes: usize) {
        let used = *self.used.get_mut();
        let most = (bytes / (2 * size_of::<AtomicU64>())).clamp(SMALLEST, LARGEST);
        let len = (2 * used).max(bands).clamp(SMALLEST, most).next_power_of_two().min(1 << most.ilog2());
        if len > self.lists.len() {
            self.lists.resize_with(len, Default::default);
            self.bands.resize(len / 2);
            self.rigid.resize(len / 2);
        }
        if used > self.lists.len() / 4 * 3 {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        self.bands.0.fill_with(Default::default);
        self.rigid.0.fill_with(Default::default);
        *self.used.get_mut() = 0;
    }

    /// The inner `None` is for a square with a band that flies in neither direction.
    #[inline(always)]
    pub fn bands(&self, square: Id, axis: Axis) -> Option<Option<BandList>> {
        let value = self.bands.get(square, axis)?;
        let (start, count) = (value as usize / (MOST_BANDS + 1), value as usize % (MOST_BANDS + 1));
        Some((value != NOT_STREAMS).then_some(start..start + count))
    }

    pub fn list(&self, list: BandList) -> impl Iterator<Item = Band> + Clone {
        self.lists[list].iter().map(|word| Band::from_word(word.load(Relaxed)))
    }

    pub fn set_not_streams(&self, square: Id, axis: Axis) {
        self.bands.set(square, axis, NOT_STREAMS);
    }

    /// `None` if it is full.
    pub fn set_bands(&self, square: Id, axis: Axis, bands: &[Band]) -> Option<BandList> {
        let start = self.used.fetch_add(bands.len(), Relaxed);
        let words = self.lists.get(start..start + bands.len())?;
        words.iter().zip(bands).for_each(|(word, band)| word.store(band.to_word(), Relaxed));
        self.bands.set(square, axis, (start * (MOST_BANDS + 1) + bands.len()) as u32);
        Some(start..start + bands.len())
    }

    #[inline(always)]
    pub fn is_rigid(&self, square: Id, axis: Axis, direction: Direction) -> Option<bool> {
        let value = self.rigid.get(square, axis)?;
        (value >> 1 == direction as u32).then_some(value & 1 == 1)
    }

    pub fn set_rigid(&self, square: Id, axis: Axis, direction: Direction, is_rigid: bool) {
        self.rigid.set(square, axis, (direction as u32) << 1 | u32::from(is_rigid));
    }
}

/// A direct-mapped cache, whose words hold a key and its value. Squares that were made together are neighbours in it.
#[derive(Default)]
struct Table(Vec<AtomicU64>);

impl Table {
    /// Ids have 30 bits, and only the empty square's is 0.
    fn key(square: Id, axis: Axis) -> u32 {
        square << 2 | axis.index() as u32
    }

    #[inline(always)]
    fn word(&self, key: u32) -> &AtomicU64 {
        let (square, axis) = (key as usize >> 2, key as usize & 3);
        &self.0[(square + axis * (self.0.len() / 4)) & (self.0.len() - 1)]
    }

    #[inline(always)]
    fn get(&self, square: Id, axis: Axis) -> Option<u32> {
        let (key, word) = (Self::key(square, axis), self.word(Self::key(square, axis)).load(Acquire));
        (word >> 32 == u64::from(key)).then_some(word as u32)
    }

    fn set(&self, square: Id, axis: Axis, value: u32) {
        let key = Self::key(square, axis);
        self.word(key).store(u64::from(key) << 32 | u64::from(value), Release);
    }

    fn resize(&mut self, len: usize) {
        let old = std::mem::replace(&mut self.0, (0..len).map(|_| AtomicU64::new(0)).collect());
        for word in old.into_iter().map(AtomicU64::into_inner).filter(|&word| word != 0) {
            self.word((word >> 32) as u32).store(word, Relaxed);
        }
    }
}
