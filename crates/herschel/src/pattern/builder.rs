//! Makes trees from the leaves up, storing equal squares once.

use super::bitmap::{self, BLANK, Bitmap};
use super::{EMPTY, Id, LEAF_LEVEL, MAX_PLANES, Pattern, Quad, Tree};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

/// Distinct runs of `stride` items, numbered in order of arrival after the empty run.
struct Interner<T> {
    stride: usize,
    items: Vec<T>,
    /// Each has its hash, so that growing the table does not fetch the items again.
    ids: HashTable<(Id, u32)>,
    hasher: RandomState,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    fn new(empty: T, stride: usize) -> Self {
        Self { stride, items: vec![empty; stride], ids: HashTable::new(), hasher: RandomState::default() }
    }

    fn get(&self, id: Id) -> &[T] {
        &self.items[id as usize * self.stride..][..self.stride]
    }

    fn intern(&mut self, run: &[T]) -> Id {
        if run == self.get(EMPTY) {
            return EMPTY;
        }
        let Self { stride, items, ids, hasher } = self;
        let (next, hash) = ((items.len() / *stride) as Id, hasher.hash_one(run) as u32);
        let is_run = |&(id, its_hash): &(Id, u32)| {
            its_hash == hash && items[id as usize * *stride..][..*stride] == *run
        };
        let wide = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let (id, _) = *ids.entry(wide(hash), is_run, |&(_, hash)| wide(hash)).or_insert((next, hash)).get();
        if id == next {
            items.extend_from_slice(run);
        }
        id
    }
}

/// A pool of squares from which one pattern is finished.
pub(crate) struct Builder {
    leaves: Interner<Bitmap>,
    branches: Vec<Interner<Quad>>,
}

impl Builder {
    pub fn new(planes: usize) -> Self {
        Self { leaves: Interner::new(BLANK, planes), branches: Vec::new() }
    }

    pub fn planes(&self) -> usize {
        self.leaves.stride
    }

    /// The leaf with these planes. Missing ones are blank.
    pub fn leaf(&mut self, planes: &[Bitmap]) -> Id {
        if planes.len() == self.planes() {
            return self.leaves.intern(planes);
        }
        let mut padded = [BLANK; MAX_PLANES];
        padded[..planes.len()].copy_from_slice(planes);
        self.leaves.intern(&padded[..self.leaves.stride])
    }

    /// The square of `level` with these quarters.
    pub fn branch(&mut self, level: u32, quad: Quad) -> Id {
        let index = (level - LEAF_LEVEL - 1) as usize;
        if self.branches.len() <= index {
            self.branches.resize_with(index + 1, || Interner::new([EMPTY; 4], 1));
        }
        self.branches[index].intern(&[quad])
    }

    pub fn bitmaps(&self, leaf: Id) -> &[Bitmap] {
        self.leaves.get(leaf)
    }

    pub fn quad(&self, level: u32, id: Id) -> Quad {
        if id == EMPTY { [EMPTY; 4] } else { self.branches[(level - LEAF_LEVEL - 1) as usize].get(id)[0] }
    }

    /// The branch that has this leaf in its middle.
    fn around_leaf(&mut self, id: Id) -> Id {
        let half = bitmap::SIDE / 2;
        let quad = std::array::from_fn(|corner| {
            let planes = self.bitmaps(id).iter().map(|plane| bitmap::spill(plane, half, half, corner));
            self.leaf(&planes.collect::<Vec<_>>())
        });
        self.branch(LEAF_LEVEL + 1, quad)
    }

    /// The pattern whose root, of any level from the leaves' up, is this square.
    pub fn finish(mut self, level: u32, root: Id) -> Pattern {
        let (level, root) =
            if level == LEAF_LEVEL { (level + 1, self.around_leaf(root)) } else { (level, root) };
        Pattern::from_squares(
            level,
            self.quad(level, root),
            |level, id| self.quad(level, id),
            |id| self.bitmaps(id),
        )
    }
}

/// The quad in `corner` of a square that holds `id` in the quarter nearest that square's middle.
pub(crate) fn towards_middle(corner: usize, id: Id) -> Quad {
    std::array::from_fn(|place| if place == 3 - corner { id } else { EMPTY })
}

/// The quad in the middle of four.
pub(crate) fn middle_of([nw, ne, sw, se]: [Quad; 4]) -> Quad {
    [nw[3], ne[2], sw[1], se[0]]
}

/// The level and quarters of the smallest root with the same cells. `quad` opens a square of a level.
pub(crate) fn trim_root(mut level: u32, mut root: Quad, quad: impl Fn(u32, Id) -> Quad) -> (u32, Quad) {
    while level > LEAF_LEVEL + 1 {
        let quarters = root.map(|id| quad(level - 1, id));
        let middle = middle_of(quarters);
        if (0..4).any(|corner| quarters[corner] != towards_middle(corner, middle[corner])) {
            break;
        }
        (level, root) = (level - 1, middle);
    }
    (level, root)
}

impl Pattern {
    /// The canonical tree with a root of `level` that has these quarters. `quad` and `leaf` open squares from a
    /// pool in which equal squares have equal ids, and the empty one has id 0.
    pub(crate) fn from_squares<L: AsRef<[Bitmap]>>(
        mut level: u32,
        mut root: Quad,
        quad: impl Fn(u32, Id) -> Quad,
        leaf: impl Fn(Id) -> L,
    ) -> Pattern {
        (level, root) = trim_root(level, root, &quad);
        let mut quads = if root == [EMPTY; 4] { vec![root] } else { vec![[EMPTY; 4], root] };
        let mut branches = Vec::new();
        let leaf_ids = loop {
            let used = renumber(&mut quads);
            branches.push(quads);
            level -= 1;
            if level == LEAF_LEVEL {
                break used;
            }
            quads = used.into_iter().map(|id| quad(level, id)).collect();
        };
        branches.reverse();

        let top_plane = |id: &Id| leaf(*id).as_ref().iter().rposition(|plane| !bitmap::is_blank(plane));
        let planes = leaf_ids.iter().filter_map(top_plane).max().unwrap_or(0) + 1;
        let mut leaves = Vec::with_capacity(planes * leaf_ids.len());
        for id in leaf_ids {
            leaves.extend_from_slice(&leaf(id).as_ref()[..planes]);
        }
        Pattern(Arc::new(Tree { planes, leaves, branches }))
    }
}

/// Numbers the quarters in order of first use, and returns their old ids in that order.
fn renumber(quads: &mut [Quad]) -> Vec<Id> {
    let mut old_ids = vec![EMPTY];
    let mut new_ids =
        foldhash::HashMap::<Id, Id>::with_capacity_and_hasher(2 * quads.len(), Default::default());
    for id in quads.as_flattened_mut().iter_mut().filter(|id| **id != EMPTY) {
        *id = *new_ids.entry(*id).or_insert_with(|| {
            old_ids.push(*id);
            old_ids.len() as Id - 1
        });
    }
    old_ids
}
