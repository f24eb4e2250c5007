//! A number that is the same for the same cells, wherever they lie.
//!
//! It is the sum of a^x·b^y over the cells, modulo a prime, with x and y counted from the corner of their box. Moving a
//! square only multiplies its sum, so each distinct square of the tree is summed once.

use crate::geometry::Rect;
use crate::num::Coord;
use crate::pattern::bitmap::SIDE;
use crate::pattern::{Bitmap, LEAF_LEVEL, MAX_PLANES, Pattern, Quad, root_corner};
use std::sync::LazyLock;

const PRIME: u64 = (1 << 62) - 57;
/// a and b. With a = 2, a row of a bitmap is its own sum.
const BASES: [u64; 2] = [2, 0x1d2f_5b8e_93c4_a671];
/// The weight of each bit plane over the one before.
const PLANE_BASE: u64 = 0x2a97_c3e1_650d_b84f;

/// The weight of each row of each plane of a leaf.
static ROW_WEIGHTS: LazyLock<[[u64; SIDE]; MAX_PLANES]> = LazyLock::new(|| {
    let weight = |plane: usize, y: usize| product(power(PLANE_BASE, plane as u64), power(BASES[1], y as u64));
    std::array::from_fn(|plane| std::array::from_fn(|y| weight(plane, y)))
});

/// The fingerprint of a pattern that has these bounds.
pub(super) fn fingerprint(pattern: &Pattern, bounds: &Rect) -> u64 {
    let of_leaf = |planes: &[Bitmap]| {
        let rows = planes.as_flattened().iter().zip(ROW_WEIGHTS.as_flattened());
        reduced(rows.map(|(&row, &weight)| u128::from(row) * u128::from(weight)).sum())
    };
    let mut sums: Vec<u64> = pattern.distinct_leaves().map(of_leaf).collect();
    let [mut across, mut down] = BASES.map(|base| power(base, SIDE as u64));
    for level in LEAF_LEVEL + 1..=pattern.level() {
        let weights = [1, across, down, product(across, down)];
        let of_branch = |quad: &Quad| {
            let terms = quad.iter().zip(weights);
            reduced(terms.map(|(&id, weight)| u128::from(sums[id as usize]) * u128::from(weight)).sum())
        };
        sums = pattern.branches(level).iter().map(of_branch).collect();
        [across, down] = [across, down].map(|weight| product(weight, weight));
    }
    // Powers repeat after PRIME − 1, which turns a division into a product.
    let back = |base: u64, distance: Coord| {
        let distance = u64::try_from(distance.0 % (PRIME - 1)).expect("the cells are inside the root");
        power(base, PRIME - 1 - distance)
    };
    let corner = root_corner(pattern.level());
    let to_corner = product(back(BASES[0], &bounds.left - corner.x), back(BASES[1], &bounds.top - corner.y));
    product(sums[pattern.root() as usize], to_corner)
}

fn reduced(number: u128) -> u64 {
    let folded = |number: u128| (number >> 62) * u128::from((1 << 62) - PRIME) + number % (1 << 62);
    folded(folded(number)) as u64 % PRIME
}

fn product(a: u64, b: u64) -> u64 {
    reduced(u128::from(a) * u128::from(b))
}

fn power(base: u64, exponent: u64) -> u64 {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev().map(|bit| exponent >> bit & 1 == 1);
    bits.fold(1, |so_far, is_set| product(product(so_far, so_far), if is_set { base } else { 1 }))
}
