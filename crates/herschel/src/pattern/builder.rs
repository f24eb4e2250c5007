//! Makes trees from the leaves up, storing equal squares once.

use super::bitmap::{self, BLANK, Bitmap};
use super::{EMPTY, Id, LEAF_LEVEL, MAX_PLANES, Pattern, Quad, Tree};
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

/// Distinct slices of `stride` items, numbered in order of insertion. The empty slice is 0.
struct Interner<T> {
    stride: usize,
    items: Vec<T>,
    /// Each id is stored with its hash, so that growing the table does not read the items again.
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

    /// Reserves room for this many leaves.
    pub fn for_leaves(planes: usize, leaves: usize) -> Self {
        let mut builder = Self::new(planes);
        builder.leaves.items.reserve_exact(leaves * planes);
        builder.leaves.ids = HashTable::with_capacity(leaves);
        builder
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
        let (branches, leaf_ids) =
            canonical_branches(level, self.quad(level, root), |level, id| self.quad(level, id));
        let planes = planes_used(&leaf_ids, |id| self.bitmaps(id));
        // Leaves that were made in tree order need no reordering.
        let mut leaves = if planes == self.planes() && leaf_ids.iter().copied().eq(0..leaf_ids.len() as Id) {
            self.leaves.items
        } else {
            gather(&leaf_ids, planes, |id| self.bitmaps(id))
        };
        leaves.truncate(planes * leaf_ids.len());
        leaves.shrink_to_fit();
        Pattern(Arc::new(Tree { planes, leaves, branches }))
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

/// The level and quarters of the smallest root with the same cells. `quad` gives the quarters of a square of a level.
pub(crate) fn trim_root(
    mut level: u32,
    mut root: Quad,
    mut quad: impl FnMut(u32, Id) -> Quad,
) -> (u32, Quad) {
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
    /// The canonical tree with a root of `level` that has these quarters. `quad` and `leaf` look squares up in a pool
    /// in which equal squares have equal ids, and the empty one has id 0.
    pub(crate) fn from_squares<L: AsRef<[Bitmap]>>(
        level: u32,
        root: Quad,
        quad: impl Fn(u32, Id) -> Quad,
        leaf: impl Fn(Id) -> L,
    ) -> Pattern {
        let (branches, leaf_ids) = canonical_branches(level, root, quad);
        let planes = planes_used(&leaf_ids, &leaf);
        Pattern(Arc::new(Tree { planes, leaves: gather(&leaf_ids, planes, leaf), branches }))
    }
}

/// A finished tree's branches, and the id in the pool of each of its leaves.
fn canonical_branches(level: u32, root: Quad, quad: impl Fn(u32, Id) -> Quad) -> (Vec<Vec<Quad>>, Vec<Id>) {
    let (mut level, root) = trim_root(level, root, &quad);
    let mut quads = if root == [EMPTY; 4] { vec![root] } else { vec![[EMPTY; 4], root] };
    let mut branches = Vec::new();
    loop {
        let used = renumber(&mut quads);
        branches.push(quads);
        level -= 1;
        if level == LEAF_LEVEL {
            branches.reverse();
            return (branches, used);
        }
        quads = used.into_iter().map(|id| quad(level, id)).collect();
    }
}

fn planes_used<L: AsRef<[Bitmap]>>(ids: &[Id], leaf: impl Fn(Id) -> L) -> usize {
    let (mut used, all) = (1, leaf(EMPTY).as_ref().len());
    for &id in ids {
        if used == all {
            break;
        }
        used += leaf(id).as_ref()[used..]
            .iter()
            .rposition(|plane| !bitmap::is_blank(plane))
            .map_or(0, |at| at + 1);
    }
    used
}

fn gather<L: AsRef<[Bitmap]>>(ids: &[Id], planes: usize, leaf: impl Fn(Id) -> L) -> Vec<Bitmap> {
    let mut leaves = Vec::with_capacity(planes * ids.len());
    ids.iter().for_each(|&id| leaves.extend_from_slice(&leaf(id).as_ref()[..planes]));
    leaves
}

/// Numbers the quarters in order of first use, and returns their old ids in that order.
fn renumber(quads: &mut [Quad]) -> Vec<Id> {
    // A prefix that is already in that order needs no hash map.
    let (mut in_order, ids) = (EMPTY, quads.as_flattened_mut());
    let is_out_of_order = |&id: &Id| {
        in_order += Id::from(id == in_order + 1);
        id > in_order
    };
    let first_out_of_order = ids.iter().position(is_out_of_order).unwrap_or(ids.len());
    let (mut old_ids, rest) = (Vec::from_iter(0..=in_order), &mut ids[first_out_of_order..]);
    let mut new_ids =
        foldhash::HashMap::<Id, Id>::with_capacity_and_hasher(rest.len() / 2, Default::default());
    for id in rest.iter_mut().filter(|id| **id > in_order) {
        *id = *new_ids.entry(*id).or_insert_with(|| {
            old_ids.push(*id);
            old_ids.len() as Id - 1
        });
    }
    old_ids
}
