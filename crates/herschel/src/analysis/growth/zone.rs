//! Convex regions of space-time around chains, and when several have a point in common.

use super::formula::Ends;
use crate::analysis::parts::Cell;
use num_integer::Integer;
use std::ops::RangeInclusive;

/// `a·x + b·y + c·n + d ≥ 0`, where `n` counts periods.
type Inequality = [i128; 4];
const PERIODS: usize = 2;
const CONSTANT: usize = 3;

/// It holds every place within a margin of some chains with the same ends, after any number of periods.
pub(super) struct Zone {
    pub ends: Ends,
    margin: i128,
    /// The sides of a box, and for chains that grow two more that run along them.
    sides: Vec<Inequality>,
}

impl Zone {
    /// A zone that holds nothing yet.
    pub fn new(ends: Ends, margin: i128) -> Zone {
        let [dx, dy] = ends.step();
        let across = ends.grows().then(|| [dy, -dx].map(|it| it / dx.gcd(&dy)));
        let normals = [[1, 0], [0, 1]].into_iter().chain(across).flat_map(|[a, b]| [[a, b], [-a, -b]]);
        let side = |normal: [i64; 2]| {
            let [a, b] = normal.map(i128::from);
            let outwards = |[dx, dy]: [i64; 2]| -a * i128::from(dx) - b * i128::from(dy);
            [a, b, outwards(ends.0).max(outwards(ends.1)), i128::MIN]
        };
        Zone { ends, margin, sides: normals.map(side).collect() }
    }

    /// Widens it for a cell as it is at the start. With both ends of a chain, it holds the chain.
    pub fn include(&mut self, cell: Cell) {
        for [a, b, _, d] in &mut self.sides {
            *d = (*d)
                .max(self.margin * (a.abs() + b.abs()) - *a * i128::from(cell.x) - *b * i128::from(cell.y));
        }
    }
}

/// The numbers of periods after which the zones all overlap somewhere, by Fourier–Motzkin elimination of x and y.
pub(super) fn overlap(zones: &[&Zone]) -> RangeInclusive<i128> {
    let sides = zones.iter().flat_map(|zone| zone.sides.iter().copied()).collect();
    let (mut first, mut last) = (0, i128::MAX);
    for inequality in [0, 1].into_iter().fold(sides, eliminate) {
        match (inequality[PERIODS], inequality[CONSTANT]) {
            (0, ..0) => last = -1,
            (0, _) => {}
            (factor @ 1.., constant) => first = first.max(constant.div_euclid(factor).saturating_neg()),
            (factor, constant) => last = last.min(constant.div_euclid(-factor)),
        }
    }
    first..=last
}

/// What the inequalities say of the other unknowns. One that would overflow is dropped, which can only add solutions.
fn eliminate(system: Vec<Inequality>, unknown: usize) -> Vec<Inequality> {
    let with_sign = |sign| system.iter().filter(move |inequality| inequality[unknown].signum() == sign);
    let combine = |lower: &Inequality, upper: &Inequality| {
        let (of_lower, of_upper) = (-upper[unknown], lower[unknown]);
        let term = |at: usize| lower[at].checked_mul(of_lower)?.checked_add(upper[at].checked_mul(of_upper)?);
        Some([term(0)?, term(1)?, term(2)?, term(3)?])
    };
    let combined = with_sign(1).flat_map(|lower| with_sign(-1).filter_map(|upper| combine(lower, upper)));
    with_sign(0).copied().chain(combined).collect()
}
