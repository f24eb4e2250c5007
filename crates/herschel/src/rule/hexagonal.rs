//! Paul Callahan's letters for the arrangements of a hexagon's neighbours: ortho, meta and para, as round a benzene ring.

use super::Table;
use super::neighbourhood::{E, N, NW, Neighbourhood, S, SE, W};

/// The neighbours, clockwise.
const RING: [usize; 6] = [N, E, SE, S, W, NW];

/// One arrangement for each letter, for 0 to 3 neighbours. Those for 4 are the complements of 2.
const LETTERS: [&[(char, usize)]; 4] = [
    &[],
    &[],
    &[('o', N | E), ('m', N | SE), ('p', N | S)],
    &[('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W)],
];

/// The letters for this many neighbours, each with one of its arrangements.
pub(super) fn letters(count: usize) -> impl Iterator<Item = (char, usize)> {
    let flip = if count > 3 { Neighbourhood::Hexagonal.mask() } else { 0 };
    LETTERS[count.min(6 - count)].iter().map(move |&(letter, cells)| (letter, cells ^ flip))
}

/// The same index for all turns and reflections of these cells.
pub(super) fn class(cells: usize) -> usize {
    let image = |turn: usize, step: usize| -> usize {
        (0..6).filter(|&at| cells & RING[at] != 0).map(|at| RING[(turn + step * at) % 6]).sum()
    };
    let least = (0..6).flat_map(|turn| [image(turn, 1), image(turn, 5)]).fold(Table::FULL, usize::min);
    least | cells & Table::CENTRE
}
