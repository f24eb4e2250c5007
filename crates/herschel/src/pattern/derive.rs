//! Makes a new tree from old ones, square by square.

use super::bitmap::{BLANK, Bitmap};
use super::builder::towards_middle;
use super::{Builder, EMPTY, Id, LEAF_LEVEL, Pattern, Quad};
use foldhash::HashMap;

/// Builds a root of `level` from recipes for its quarters. A recipe names the old squares that a new one comes from:
/// `quarters` splits one into four, and `draw` turns one for a leaf into planes. Each distinct recipe is evaluated
/// once, level by level, so a deep tree cannot overflow the stack.
pub(crate) fn derive<const N: usize>(
    planes: usize,
    level: u32,
    root: [[Id; N]; 4],
    quarters: impl Fn(u32, [Id; N]) -> [[Id; N]; 4],
    draw: impl Fn([Id; N], &mut [Bitmap]),
) -> Pattern {
    let mut split = vec![root];
    let mut levels: Vec<Vec<Quad>> = Vec::new();
    let mut recipes = Vec::new();
    for below in (LEAF_LEVEL..level).rev() {
        recipes.clear();
        let mut numbers = HashMap::with_capacity_and_hasher(2 * split.len(), Default::default());
        let mut number = |recipe| {
            *numbers.entry(recipe).or_insert_with(|| {
                recipes.push(recipe);
                recipes.len() as Id - 1
            })
        };
        levels.push(split.iter().map(|four| four.map(&mut number)).collect());
        if below > LEAF_LEVEL {
            split = recipes.iter().map(|&recipe| quarters(below, recipe)).collect();
        }
    }

    let mut builder = Builder::for_leaves(planes, recipes.len());
    let mut leaf = vec![BLANK; planes];
    let mut ids = Vec::with_capacity(recipes.len());
    for recipe in recipes {
        leaf.fill(BLANK);
        draw(recipe, &mut leaf);
        ids.push(builder.leaf(&leaf));
    }
    for (level, quads) in (LEAF_LEVEL + 1..).zip(levels.into_iter().rev()) {
        ids = quads.into_iter().map(|quad| builder.branch(level, quad.map(|at| ids[at as usize]))).collect();
    }
    builder.finish(level, ids[0])
}

impl Pattern {
    /// The quarters of the root as if it were grown to `level`. See [`Self::quad_within`].
    pub(super) fn root_quad_within(&self, level: u32) -> Quad {
        if level == self.level() { self.quad(level, self.root()) } else { [1, 2, 3, 4] }
    }

    /// The quarters of a square below a root that is grown without being copied. From the real root's level up,
    /// ids 1 to 4 stand for the four squares that meet in the middle.
    pub(super) fn quad_within(&self, level: u32, id: Id) -> Quad {
        match id.checked_sub(1) {
            None => [EMPTY; 4],
            Some(_) if level < self.level() => self.quad(level, id),
            Some(corner) => towards_middle(corner as usize, self.root_quad_within(level)[corner as usize]),
        }
    }

    /// The same tree with each leaf drawn anew in `planes`, and each branch's quarters taken in this order.
    pub(super) fn redrawn(
        &self,
        planes: usize,
        order: [usize; 4],
        draw: &dyn Fn(&[Bitmap], &mut [Bitmap]),
    ) -> Pattern {
        let quarters = |level, [id]: [Id; 1]| order.map(|at| [self.quad(level, id)[at]]);
        derive(planes, self.level(), quarters(self.level(), [self.root()]), quarters, |[id], new| {
            draw(self.leaf(id), new)
        })
    }
}
