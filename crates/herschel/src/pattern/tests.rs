use crate::oracle::{Cells, cells_of, config, pattern_of};
use crate::{Coord, Pattern, Rect, Transform};
use proptest::prelude::*;

fn cells() -> impl Strategy<Value = Cells> {
    (1i64..200, 1u8..=255, -300i64..300).prop_flat_map(|(reach, states, at)| {
        let states = if states % 2 == 0 { 1 } else { states };
        prop::collection::btree_map((at - reach..at + reach, -reach..reach), 1..=states, 0..150)
    })
}

fn keep(cells: &Cells, wanted: impl Fn(&(i64, i64)) -> bool) -> Cells {
    cells.iter().filter(|(at, _)| wanted(at)).map(|(&at, &state)| (at, state)).collect()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn holds_its_cells(cells in cells()) {
        let pattern = pattern_of(&cells);
        prop_assert_eq!(&cells_of(&pattern), &cells);
        prop_assert_eq!(pattern.population(), cells.len().into());
        prop_assert_eq!(pattern.highest_state(), cells.values().copied().max().unwrap_or(0));
        prop_assert!(cells.iter().all(|(&at, &state)| pattern.get(at) == state));
        let boxes = cells.keys().map(|&(x, y)| Rect::new(x, y, 1, 1));
        prop_assert_eq!(pattern.bounds(), boxes.reduce(|a, b| a.union(&b)));
    }

    #[test]
    fn set_operations_match_sets(a in cells(), b in cells()) {
        let (p, q) = (pattern_of(&a), pattern_of(&b));
        let (a_alone, b_alone) = (keep(&a, |at| !b.contains_key(at)), keep(&b, |at| !a.contains_key(at)));
        prop_assert_eq!(p.union(&q), pattern_of(&a.clone().into_iter().chain(b.clone()).collect()));
        prop_assert_eq!(p.intersection(&q), pattern_of(&keep(&a, |at| b.contains_key(at))));
        prop_assert_eq!(p.difference(&q), pattern_of(&a_alone));
        prop_assert_eq!(p.symmetric_difference(&q), pattern_of(&a_alone.into_iter().chain(b_alone).collect()));
    }

    #[test]
    fn moves_match_coordinates(cells in cells(), dx in -5000i64..5000, dy in -70i64..70, turn in 0..8usize) {
        let transform = Transform::ALL[turn];
        let moved = cells.iter().map(|(&(x, y), &state)| (transform.apply(x + dx, y + dy), state)).collect();
        prop_assert_eq!(pattern_of(&cells).shifted(dx, dy).transformed(transform), pattern_of(&moved));
    }

    #[test]
    fn crops_to_a_box(cells in cells(), x in -300i64..200, y in -100i64..50, w in 0i64..400, h in 0i64..200) {
        let rect = Rect::new(x, y, w, h);
        let inside = pattern_of(&keep(&cells, |&at| rect.contains(&at.into())));
        prop_assert_eq!(&pattern_of(&cells).cropped(&rect), &inside);
        prop_assert_eq!(Pattern::from_cells(pattern_of(&cells).cells_in(&rect)), inside);
        prop_assert_eq!(Pattern::filled(&rect, 5).population(), ((w * h) as u64).into());
    }

    #[test]
    fn maps_states(cells in cells()) {
        let odd = cells.iter().map(|(&at, state)| (at, state % 2 * 9)).collect();
        prop_assert_eq!(pattern_of(&cells).map_states(|state| state % 2 * 9), pattern_of(&odd));
    }
}

#[test]
fn works_at_the_largest_distances() {
    let far: Coord = "2^3999".parse().unwrap();
    let pair: Pattern = [(Coord::from(-1), -&far), (far.clone(), 3.into())].into_iter().collect();
    assert_eq!(pair.bounds(), Some(Rect::new(-1, -&far, &far + 2, &far + 4)));
    assert_eq!(pair.shifted(&far, 7).shifted(-&far, -7), pair);
    let full = Pattern::filled(&Rect::new(5, -9, &far, 2), 1);
    assert_eq!(full.population().to_string(), (far * 2).to_string());
}

#[test]
fn a_population_may_outgrow_64_bits() {
    for bits in 30..=33 {
        let (side, half) = (1i64 << bits, 1i64 << (bits - 1));
        let root = Pattern::filled(&Rect::new(-half, 1 - half, side, side), 1);
        assert_eq!(root.population(), (1u128 << (2 * bits)).into());
    }
}
