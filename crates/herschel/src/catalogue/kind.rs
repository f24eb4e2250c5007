use std::fmt;

/// The sorts of built-in pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuiltinKind {
    /// Never changes.
    StillLife,
    /// Repeats in place.
    Oscillator,
    /// Repeats, moved.
    Spaceship,
    /// Stays in place and sends out spaceships.
    Gun,
    /// Moves and leaves a trail.
    Puffer,
    /// Grows without bound in some other way.
    Growth,
    /// Is small, and takes long to settle.
    Methuselah,
    /// Is small, and settles soon.
    Seed,
    /// Is a box of random cells.
    Soup,
    /// Makes copies of itself.
    Replicator,
    /// Carries signals along wires.
    Circuit,
}

impl BuiltinKind {
    /// Every kind.
    pub const ALL: &[BuiltinKind] = &[
        Self::StillLife,
        Self::Oscillator,
        Self::Spaceship,
        Self::Gun,
        Self::Puffer,
        Self::Growth,
        Self::Methuselah,
        Self::Seed,
        Self::Soup,
        Self::Replicator,
        Self::Circuit,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Growth => "growth",
            Self::Methuselah => "methuselah",
            Self::Seed => "seed",
            Self::Soup => "soup",
            Self::Replicator => "replicator",
            Self::Circuit => "circuit",
        }
    }
}

impl fmt::Display for BuiltinKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
