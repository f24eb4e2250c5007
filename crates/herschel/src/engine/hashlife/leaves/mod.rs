//! The bottom of the recursion: how leaves store their cells, and how four leaves are stepped directly.

mod large;
mod small;

use super::BASE_LEVEL;
use super::store::{Leaf, SquareCounts, Store, ThreadAllocator};
use crate::kernel::{Kernel, Scratch};
use crate::pattern::{Bitmap, Id, Pattern, Quad};

/// A rule with the size of leaves that suits it.
pub(super) struct Leaves {
    pub kernel: Kernel,
    /// Whether the rule is looked up a cell at a time.
    are_small: bool,
}

/// A pattern's leaves in the form that is stored.
pub(super) enum ImportedLeaves<'a> {
    Large(&'a Pattern, usize),
    /// The leaves, and each level of branches above them up to the size of a pattern's leaf.
    Small(Vec<Leaf>, Vec<Vec<Quad>>),
}

impl Leaves {
    pub fn new(kernel: Kernel) -> Self {
        Self { are_small: kernel.diagram(false).is_some(), kernel }
    }

    /// The level whose squares are stepped directly.
    pub fn base_level(&self) -> u32 {
        if self.are_small { small::LEVEL + 1 } else { BASE_LEVEL }
    }

    /// The planes of a stored leaf.
    pub fn planes(&self) -> usize {
        if self.are_small { 1 } else { self.kernel.planes() }
    }

    /// The rough cost of stepping a square directly, relative to any other stage.
    pub fn cost(&self) -> usize {
        if self.are_small { 1 } else { 4 * self.kernel.cost() }
    }

    pub fn import<'a>(&self, pattern: &'a Pattern) -> ImportedLeaves<'a> {
        if self.are_small {
            small::import(pattern)
        } else {
            ImportedLeaves::Large(pattern, self.kernel.lanes())
        }
    }

    /// The planes of a stored square that is as large as a pattern's leaf.
    pub fn bitmaps(&self, store: &Store, square: Id) -> Vec<Bitmap> {
        if self.are_small {
            small::join(store, square, self.kernel.planes())
        } else {
            store.bitmaps(square).iter().map(|plane| large::unpack(plane, self.kernel.lanes())).collect()
        }
    }

    /// Whether the rule has two states and a background that stays dead. The next three functions need that.
    pub fn may_hold_streams(&self) -> bool {
        !self.are_small && self.kernel.planes() == 1 && !self.kernel.alternates()
    }

    pub fn rows(&self, store: &Store, leaf: Id) -> Bitmap {
        large::unpack(&store.bitmaps(leaf)[0], self.kernel.lanes())
    }

    /// A leaf's cells within a mask, and those outside it.
    pub fn parted(&self, store: &Store, leaf: Id, mask: &Bitmap, allocator: &mut ThreadAllocator) -> [Id; 2] {
        let ([mask, ..], cells) = (large::pack(&[*mask], self.kernel.lanes()), store.bitmaps(leaf)[0]);
        [0, u32::MAX].map(|flip| {
            store.leaf(&[Leaf { 0: std::array::from_fn(|at| cells.0[at] & (mask.0[at] ^ flip)) }], allocator)
        })
    }

    /// The rows of four leaves some generations on. Each generation spoils one more cell from the edge.
    pub fn rows_after(&self, store: &Store, quad: Quad, generations: u32) -> [u64; 64] {
        let (quads, mut words, scratch) = (&[quad], Vec::new(), &mut Scratch::default());
        let leaves = &mut words;
        self.kernel.run(large::StepLeaves {
            store,
            quads,
            generations,
            odd: false,
            whole: true,
            leaves,
            scratch,
        });
        large::unpack_whole(&words, self.kernel.lanes())
    }

    /// Steps each quad by `generations` from an even or `odd` one, and appends the planes of its middle to `leaves`.
    pub fn run(
        &self,
        store: &Store,
        quads: &[Quad],
        (generations, odd): (u32, bool),
        leaves: &mut Vec<Leaf>,
        scratch: &mut Scratch,
    ) {
        match self.kernel.diagram(odd).zip(self.kernel.diagram(!odd)) {
            Some((now, next)) => small::run(store, quads, &[now, next][..generations as usize], leaves),
            None => self.kernel.run(large::StepLeaves {
                store,
                quads,
                generations,
                odd,
                whole: false,
                leaves,
                scratch,
            }),
        }
    }
}

impl ImportedLeaves<'_> {
    pub fn counts(&self) -> SquareCounts {
        match self {
            ImportedLeaves::Large(pattern, _) => {
                SquareCounts { leaves: pattern.distinct_leaves().len(), branches: 0 }
            }
            ImportedLeaves::Small(leaves, levels) => {
                SquareCounts { leaves: leaves.len(), branches: levels.iter().map(Vec::len).sum() }
            }
        }
    }

    /// Stores its squares, and returns the id for each of the pattern's leaves.
    pub fn store(&self, store: &Store, allocator: &mut ThreadAllocator) -> Vec<Id> {
        match self {
            ImportedLeaves::Large(pattern, lanes) => {
                let leaves = pattern.distinct_leaves().map(|planes| large::pack(planes, *lanes));
                leaves.map(|leaf| store.leaf(&leaf[..store.planes()], allocator)).collect()
            }
            ImportedLeaves::Small(leaves, levels) => {
                let ids = leaves.chunks(1).map(|leaf| store.leaf(leaf, allocator)).collect();
                store.levels(ids, levels.iter().map(Vec::as_slice), allocator)
            }
        }
    }
}
