//! Alan Hensel's letters for the arrangements of neighbours that no turn or reflection makes equal.

use super::Table;
use super::neighbourhood::{E, N, NE, NW, Neighbourhood, S, SE, SW, W};

/// One arrangement for each letter, for 1 to 4 neighbours. Those for 5 to 7 are the complements of 3 to 1.
#[rustfmt::skip]
const LETTERS: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NW | N | NE), ('j', N | NE | W),
        ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
        ('j', N | NE | S | W), ('k', N | NE | SE | W), ('n', N | NE | SE | NW), ('q', N | NE | E | SW),
        ('r', N | NE | E | S), ('t', N | NE | S | NW), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The letters for this many neighbours, in alphabetical order, each with one of its arrangements.
pub(super) fn letters(count: usize) -> impl Iterator<Item = (char, usize)> + Clone {
    let flip = if count > 4 { Neighbourhood::Moore.mask() } else { 0 };
    LETTERS[count.min(8 - count)].iter().map(move |&(letter, cells)| (letter, cells ^ flip))
}

/// The same index for all turns and reflections of these cells.
pub(super) fn class(cells: usize) -> usize {
    let flip = |cells: usize| cells >> 6 | cells & 0o070 | (cells & 0o007) << 6;
    let transpose = |cells: usize| (0..9).map(|bit| (cells >> bit & 1) << (bit % 3 * 3 + bit / 3)).sum();
    let images = (0..8).scan(cells, |cells, step| {
        *cells = if step % 2 == 0 { flip(*cells) } else { transpose(*cells) };
        Some(*cells)
    });
    images.fold(Table::FULL, usize::min)
}
