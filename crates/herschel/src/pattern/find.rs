//! Finding copies of a part, and replacing them.
//!
//! Both are made of shifts and set operations, one for each cell of the part. So their cost follows the number
//! of distinct squares in the pattern, and 10^30 gliders in a row are found as quickly as a hundred.

use super::{Pattern, State};
use crate::geometry::Point;
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};

impl Pattern {
    /// Where `part` is: a cell at (x, y) wherever `part.shifted(x, y)` lies in this pattern, state for state, with
    /// no other cell within `margin` of any of its own. An empty part is nowhere.
    ///
    /// ```
    /// use herschel::{Pattern, Rect};
    ///
    /// let (block, dot) = (Pattern::filled(&Rect::new(0, 0, 2, 2), 1), Pattern::from_iter([(0, 0)]));
    /// let pair = block.union(&block.shifted(9, 0));
    /// assert_eq!(pair.find(&block, 1), Pattern::from_iter([(0, 0), (9, 0)]));
    /// assert_eq!(pair.replace(&[(block, dot)], 1).population(), 2u32.into());
    /// ```
    pub fn find(&self, part: &Pattern, margin: u32) -> Pattern {
        let Continue(places) = self.find_with(part, margin, || Continue::<Infallible>(()));
        places
    }

    /// As [`Self::find`], and calls `progress` between its steps. It gives up if that breaks.
    pub(crate) fn find_with<B>(
        &self,
        part: &Pattern,
        margin: u32,
        mut progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        let dead = part.grown(margin).difference(part);
        let demands = part.layers().map(|(state, cells)| (cells, self.layer(state), true));
        // The candidates soon dwindle, so it is they that move: they stand on the cell that is being tested.
        let mut candidates: Option<(Pattern, Point)> = None;
        for (cells, present, is_wanted) in demands.chain([(dead, self.clone(), false)]) {
            for (at, _) in cells.cells() {
                progress()?;
                let moved = candidates.map(|(left, from)| left.shifted(&at.x - from.x, &at.y - from.y));
                let left = match moved {
                    None => present.clone(),
                    Some(moved) if is_wanted => moved.intersection(&present),
                    Some(moved) => moved.difference(&present),
                };
                if left.is_empty() {
                    return Continue(left);
                }
                candidates = Some((left, at));
            }
        }
        Continue(candidates.map_or_else(Pattern::empty, |(left, at)| left.shifted(-at.x, -at.y)))
    }

    /// For each pair, takes out every copy of the first that [`Self::find`] finds, and puts in the second,
    /// shifted alike. All are found before any is changed. Where new cells overlap, the last pair's count, and
    /// of those the highest state.
    pub fn replace(&self, pairs: &[(Pattern, Pattern)], margin: u32) -> Pattern {
        let Continue(replaced) = self.replace_with(pairs, margin, || Continue::<Infallible>(()));
        replaced
    }

    /// As [`Self::replace`], and calls `progress` between its steps. It gives up if that breaks.
    pub(crate) fn replace_with<B>(
        &self,
        pairs: &[(Pattern, Pattern)],
        margin: u32,
        mut progress: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, Pattern> {
        let (mut kept, mut added) = (self.clone(), Pattern::empty());
        for (old, new) in pairs {
            let places = self.find_with(old, margin, &mut progress)?;
            kept = kept.difference(&copies(old, &places, &mut progress)?);
            for (state, cells) in new.layers() {
                added = added.union(&copies(&cells, &places, &mut progress)?.map_states(|_| state));
            }
        }
        Continue(kept.union(&added))
    }

    /// The places of the cells in one state.
    fn layer(&self, state: State) -> Pattern {
        match (self.planes(), state) {
            (1, 1) => self.clone(),
            _ => self.map_states(|own| State::from(own == state)),
        }
    }

    /// Each state that it has, rising, with its places.
    fn layers(&self) -> impl Iterator<Item = (State, Pattern)> {
        (1..=self.highest_state())
            .map(|state| (state, self.layer(state)))
            .filter(|(_, cells)| !cells.is_empty())
    }

    /// The places within `margin` of a cell, as a king moves.
    fn grown(&self, margin: u32) -> Pattern {
        let (mut grown, mut reach, margin) = (self.clone(), 0, i64::from(margin));
        while reach < margin {
            let step = (2 * reach + 1).min(margin - reach);
            for (dx, dy) in [(step, 0), (0, step)] {
                grown = grown.union(&grown.shifted(dx, dy)).union(&grown.shifted(-dx, -dy));
            }
            reach += step;
        }
        grown
    }
}

/// The places that one pattern covers when it is shifted by each cell of the other.
fn copies<B>(
    a: &Pattern,
    b: &Pattern,
    mut progress: impl FnMut() -> ControlFlow<B>,
) -> ControlFlow<B, Pattern> {
    let (few, many) = if a.population() < b.population() { (a, b) } else { (b, a) };
    few.cells().try_fold(Pattern::empty(), |sum, (at, _)| {
        progress()?;
        Continue(sum.union(&many.shifted(at.x, at.y)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::{Cells, cells_of, config, pattern_of};
    use proptest::{collection::btree_map, prelude::*};

    fn cells(side: i64, most: usize) -> impl Strategy<Value = Cells> {
        btree_map((-side..side, -side..side), prop_oneof![4 => Just(1), 1 => Just(2)], 1..most)
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn it_agrees_with_looking_at_every_place(
            field in cells(6, 50), old in cells(1, 3), new in cells(2, 6), margin in 0..3i64,
        ) {
            let square = |reach: i64| (-reach..=reach).flat_map(move |x| (-reach..=reach).map(move |y| (x, y)));
            let around = || old.keys().flat_map(|&(x, y)| square(margin).map(move |(dx, dy)| (x + dx, y + dy)));
            let places: Vec<_> = square(8)
                .filter(|&(dx, dy)| around().all(|(x, y)| old.get(&(x, y)) == field.get(&(x + dx, y + dy))))
                .collect();
            let (mut kept, mut added) = (field.clone(), Cells::new());
            for &(dx, dy) in &places {
                kept.retain(|&(x, y), _| !old.contains_key(&(x - dx, y - dy)));
                for (&(x, y), &state) in &new {
                    let cell = added.entry((x + dx, y + dy)).or_default();
                    *cell = state.max(*cell);
                }
            }
            kept.extend(added);

            let [field, old, new] = [&field, &old, &new].map(pattern_of);
            prop_assert_eq!(field.find(&old, margin as u32), Pattern::from_iter(places));
            prop_assert_eq!(cells_of(&field.replace(&[(old, new)], margin as u32)), kept);
        }
    }

    #[test]
    fn it_finds_more_copies_than_could_be_listed() {
        let domino = Pattern::from_iter([(0, 0), (1, 0)]);
        let row = (2..102).fold(domino.clone(), |row, power| row.union(&row.shifted(1i128 << power, 0)));
        assert_eq!(row.find(&domino, 2).population(), (1u128 << 100).into());
        assert!(row.find(&domino, 3).is_empty() && row.find(&Pattern::empty(), 1).is_empty());
        assert!(row.replace(&[(domino.clone(), Pattern::empty())], 1).is_empty());
        assert!(row.find_with(&domino, 1, || ControlFlow::Break(())).is_break());
    }
}
