//! The node store: every square that HashLife knows, and the result of each that it has computed.
//!
//! This is the only part of the crate with `unsafe` code. Its contract with the rest is that every id passed in
//! came from this store since its last collection, and that each thread has a [`Spare`] of its own.
#![allow(unsafe_code)]

mod collect;
mod pages;
mod table;

use super::base::Leaf;
use crate::pattern::{EMPTY, Id, Quad};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use table::{Item, Table};

/// Set in the id of every leaf but the empty one, so that squares of all levels can share a table.
const LEAF: Id = 1 << 31;

/// A table is full, or time is up.
pub(super) struct Halt;

/// What is known of a square's future.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Future {
    pub result: Id,
    /// Says how far on the result is.
    pub span: u32,
}

impl Future {
    const UNKNOWN: Future = Future { result: EMPTY, span: 0 };
    /// Some thread is working on it, or was when it was halted.
    pub const CLAIMED: Future = Future { result: EMPTY, span: 1 };
    pub const FIRST_SPAN: u32 = 2;

    fn bits(self) -> u64 {
        u64::from(self.span) << 32 | u64::from(self.result)
    }
}

#[repr(C)]
struct Branch {
    quad: Quad,
    future: AtomicU64,
}

impl Branch {
    #[inline(always)]
    fn new(quad: Quad, future: Future) -> Self {
        Self { quad, future: AtomicU64::new(future.bits()) }
    }

    #[inline(always)]
    fn future(&self) -> Future {
        let bits = self.future.load(Ordering::Acquire);
        Future { result: bits as Id, span: (bits >> 32) as u32 }
    }
}

/// Mixes 128 bits into 64 with one wide multiplication.
#[inline(always)]
fn mix(seed: u64, [a, b, c, d]: [u32; 4]) -> u64 {
    let (first, second) = (u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32);
    let product = u128::from(first ^ seed) * u128::from(second ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

const SEED: u64 = 0xa409_3822_299f_31d1;

impl Item for Branch {
    #[inline(always)]
    fn hash(square: &[Self]) -> u64 {
        mix(SEED, square[0].quad)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.quad == other.quad
    }

    fn blank() -> Self {
        Self::new([EMPTY; 4], Future::UNKNOWN)
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        Self::new(self.quad, Future::UNKNOWN)
    }
}

impl Item for Leaf {
    #[inline(always)]
    fn hash(square: &[Self]) -> u64 {
        square.iter().fold(0, |hash: u64, plane| {
            let parts = plane.0.as_chunks::<4>().0.iter().zip(1u64..);
            parts.fold(hash.rotate_left(23), |hash, (&words, at)| {
                hash.wrapping_add(mix(SEED.wrapping_mul(at), words))
            })
        })
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }

    fn blank() -> Self {
        Self::BLANK
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        *self
    }
}

/// The numbers that one thread may give to new squares. A collection makes them void.
#[derive(Default)]
pub(super) struct Spare {
    leaves: Range<u32>,
    branches: Range<u32>,
}

/// A number of squares of each kind.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Counts {
    pub leaves: usize,
    pub branches: usize,
}

pub(super) struct Store {
    leaves: Table<Leaf>,
    branches: Table<Branch>,
}

impl Store {
    /// A store with no room yet.
    pub fn new(planes: usize) -> Self {
        Self { leaves: Table::new(planes), branches: Table::new(1) }
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.leaves.stride
    }

    #[inline(always)]
    pub fn bitmaps(&self, leaf: Id) -> &[Leaf] {
        self.leaves.items.run((leaf & !LEAF) as usize * self.planes(), self.planes())
    }

    #[inline(always)]
    pub fn quad(&self, branch: Id) -> Quad {
        self.branches.items.get(branch as usize).quad
    }

    #[inline(always)]
    pub fn future(&self, branch: Id) -> Future {
        self.branches.items.get(branch as usize).future()
    }

    #[inline(always)]
    pub fn set_future(&self, branch: Id, future: Future) {
        self.branches.items.get(branch as usize).future.store(future.bits(), Ordering::Release);
    }

    #[inline(always)]
    pub fn prefetch_quarters(&self, branch: Id, are_leaves: bool) {
        for quarter in self.quad(branch) {
            if are_leaves {
                self.leaves.items.prefetch((quarter & !LEAF) as usize * self.planes(), 0);
                self.leaves.items.prefetch((quarter & !LEAF) as usize * self.planes(), 64);
            } else {
                self.branches.items.prefetch(quarter as usize, 0);
            }
        }
    }

    #[inline(always)]
    pub fn leaf(&self, planes: &[Leaf], spare: &mut Spare, shared: bool) -> Result<Id, Halt> {
        let number = self.leaves.intern(planes, Leaf::hash(planes), &mut spare.leaves, shared)?;
        Ok(if number == 0 { EMPTY } else { number | LEAF })
    }

    /// The squares with these quarters. All their trips to memory start before any is waited for.
    #[inline(always)]
    pub fn branches<const N: usize>(
        &self,
        quads: [Quad; N],
        spare: &mut Spare,
        shared: bool,
    ) -> Result<[Id; N], Halt> {
        let (mut hashes, mut ids) = ([0; N], [EMPTY; N]);
        for at in 0..N {
            hashes[at] = mix(SEED, quads[at]);
        }
        if N > 1 {
            hashes.iter().for_each(|&hash| self.branches.prefetch_square(hash));
        }
        for at in 0..N {
            let branch = [Branch::new(quads[at], Future::UNKNOWN)];
            ids[at] = self.branches.intern(&branch, hashes[at], &mut spare.branches, shared)?;
        }
        Ok(ids)
    }

    pub fn find_branch(&self, quad: Quad) -> Option<Id> {
        self.branches.find(&[Branch::new(quad, Future::UNKNOWN)])
    }
}
