//! How far cells reach in each of eight directions, and how fast a rule can push that further.
//!
//! Nothing outruns light, but along a diagonal most rules are far slower. In Life a front there moves no faster than
//! a glider, so a glider that is ahead of it is never caught.

use crate::analysis::parts::Extent;
use crate::rule::{LifeLike, Table};
use std::array::from_fn;

/// A cell's distance in a direction is x·dx + y·dy. Opposite directions are four apart.
pub(super) const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// The greatest distance of some cells in each direction. They lie within 2^29 of the origin.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Front(pub [i32; 8]);

impl Front {
    pub const EMPTY: Front = Front([-1 << 30; 8]);

    #[inline(always)]
    pub fn of(Extent { low, high }: Extent) -> Front {
        let along = |axis: usize, step: i32| step * if step > 0 { high[axis] } else { low[axis] } as i32;
        Front(from_fn(|at| along(0, DIRECTIONS[at][0]) + along(1, DIRECTIONS[at][1])))
    }

    #[inline(always)]
    pub fn union(self, other: Front) -> Front {
        Front(from_fn(|at| self.0[at].max(other.0[at])))
    }

    /// How far the hindmost of these cells is ahead of the `others`, in each direction.
    #[inline(always)]
    pub fn lead_over(self, others: Front) -> [i32; 8] {
        from_fn(|at| -self.0[(at + 4) % 8] - others.0[at])
    }
}

/// The distance that light covers in this many generations, in each direction.
pub(super) fn light(generations: i32) -> [i32; 8] {
    DIRECTIONS.map(|[dx, dy]| generations * (dx.abs() + dy.abs()))
}

/// The most that a front gains from one even generation to the next, in each direction. It is at least 1.
pub(super) fn speed_limits(rule: LifeLike) -> [i32; 8] {
    if rule.states > 2 {
        // Dying cells hold back some births, which may allow others.
        return light(2);
    }
    let [first, second] = [false, true].map(|odd| rule.table_at(odd));
    let next = |table: Table, is_alive: &dyn Fn(i32, i32) -> bool, x: i32, y: i32| {
        table.get(
            (0..9).fold(0, |cells, at| cells << 1 | usize::from(is_alive(x + at % 3 - 1, y + at / 3 - 1))),
        )
    };
    // Whether cells that are all at least `gain` behind (0, 0) can make it alive in two generations.
    let can_gain = |[dx, dy]: [i32; 2], gain: i32| {
        let near = (0..25).map(|at| (at % 5 - 2, at / 5 - 2));
        let behind: Vec<_> = near.filter(|(x, y)| x * dx + y * dy <= -gain).collect();
        (1..1u32 << behind.len()).any(|chosen| {
            let is_alive =
                |x, y| behind.iter().position(|&at| at == (x, y)).is_some_and(|at| chosen >> at & 1 == 1);
            next(second, &|x, y| next(first, &is_alive, x, y), 0, 0)
        })
    };
    DIRECTIONS.map(|direction| (2..=4).rev().find(|&gain| can_gain(direction, gain)).unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    #[test]
    fn speed_limits_are_the_known_ones() {
        // With S4 or S5 ships of c/3 fly along the diagonal, with B2 of c/2, and B1 spreads at the speed of light.
        for (rule, diagonal) in
            [("Life", 1), ("B36/S23", 1), ("B3/S234", 2), ("B3/S235", 2), ("B2/S", 2), ("B1/S", 4)]
        {
            let limits = speed_limits(rule.parse::<Rule>().unwrap().life_like().unwrap());
            assert_eq!(limits, [2, diagonal, 2, diagonal, 2, diagonal, 2, diagonal], "{rule}");
        }
    }
}
