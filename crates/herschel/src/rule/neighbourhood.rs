//! Which of the eight cells around count as neighbours.

use super::{Table, hensel, hexagonal};

// Each neighbour's bit in the index of a `Table`.
pub(super) const NW: usize = 1 << 8;
pub(super) const N: usize = 1 << 7;
pub(super) const NE: usize = 1 << 6;
pub(super) const W: usize = 1 << 5;
pub(super) const E: usize = 1 << 3;
pub(super) const SW: usize = 1 << 2;
pub(super) const S: usize = 1 << 1;
pub(super) const SE: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
    /// Every second neighbour of a hexagon.
    Tripod,
}

impl Neighbourhood {
    /// Those that a MAP rule can have, from the largest down.
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn mask(self) -> usize {
        match self {
            Self::Moore => Table::FULL ^ Table::CENTRE,
            Self::Hexagonal => NW | N | W | E | S | SE,
            Self::VonNeumann => N | W | E | S,
            Self::Tripod => N | W | SE,
        }
    }

    /// The cell and then its neighbours, as places that are counted by rows.
    pub fn order(self) -> Vec<u8> {
        [4].into_iter().chain((0..9).filter(|place| self.mask() >> (8 - place) & 1 == 1)).collect()
    }

    pub fn size(self) -> usize {
        self.count(Table::FULL)
    }

    /// The number of live neighbours.
    pub fn count(self, cells: usize) -> usize {
        (cells & self.mask()).count_ones() as usize
    }

    /// The suffix of a rule that uses it.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
            Self::Tripod => "HT",
        }
    }

    /// The letters that tell the arrangements of this many neighbours apart, each with one of its own.
    pub fn letters(self, count: usize) -> Vec<(char, usize)> {
        match self {
            Self::Moore => hensel::letters(count).collect(),
            Self::Hexagonal => hexagonal::letters(count).collect(),
            _ => Vec::new(),
        }
    }

    /// The same index for all the cells that a letter stands for.
    pub fn class(self, cells: usize) -> usize {
        if self == Self::Hexagonal { hexagonal::class(cells) } else { hensel::class(cells) }
    }

    /// Every configuration of it and the centre, in ascending order.
    pub fn fillings(self) -> impl Iterator<Item = usize> {
        (0..=Table::FULL).filter(move |&cells| self.within(cells) == cells)
    }

    /// The cells that are in it or in the centre.
    pub fn within(self, cells: usize) -> usize {
        cells & (self.mask() | Table::CENTRE)
    }

    /// The smallest that holds every cell on which the table depends.
    pub fn of(table: &Table) -> Self {
        let holds = |around: &Self| table.ignores(|cells| around.within(cells));
        Self::ALL.into_iter().rev().find(holds).unwrap_or(Self::Moore)
    }

    /// The one in which the table only counts neighbours, if there is one.
    pub fn counted_by(table: &Table) -> Option<Self> {
        Self::ALL
            .into_iter()
            .chain([Self::Tripod])
            .find(|around| table.ignores(|cells| cells & Table::CENTRE | around.example(around.count(cells))))
    }

    /// One way to have this many live neighbours.
    pub fn example(self, count: usize) -> usize {
        (count..self.size()).fold(self.mask(), |cells, _| cells & (cells - 1))
    }
}
