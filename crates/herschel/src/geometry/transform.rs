use std::ops::Neg;

/// One of the eight symmetries of the square. Each keeps the cell (0, 0) in place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Transform {
    /// No change.
    #[default]
    Identity,
    /// A quarter turn clockwise, as seen with y growing down.
    Rot90,
    /// A half turn.
    Rot180,
    /// A quarter turn anticlockwise.
    Rot270,
    /// Left and right change places.
    FlipX,
    /// Top and bottom change places.
    FlipY,
    /// x and y change places.
    Transpose,
    /// A reflection in the other diagonal.
    AntiTranspose,
}

impl Transform {
    /// All eight, the identity first.
    pub const ALL: [Transform; 8] = [
        Self::Identity,
        Self::Rot90,
        Self::Rot180,
        Self::Rot270,
        Self::FlipX,
        Self::FlipY,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// The transform as three steps, in order: whether to swap the axes, to negate x, and to negate y.
    pub(crate) fn steps(self) -> (bool, bool, bool) {
        match self {
            Self::Identity => (false, false, false),
            Self::Rot90 => (true, true, false),
            Self::Rot180 => (false, true, true),
            Self::Rot270 => (true, false, true),
            Self::FlipX => (false, true, false),
            Self::FlipY => (false, false, true),
            Self::Transpose => (true, false, false),
            Self::AntiTranspose => (true, true, true),
        }
    }

    /// The transform that undoes it.
    pub(crate) fn inverse(self) -> Transform {
        match self {
            Self::Rot90 => Self::Rot270,
            Self::Rot270 => Self::Rot90,
            own_inverse => own_inverse,
        }
    }

    /// Where the cell (`x`, `y`) goes.
    pub fn apply<T: Neg<Output = T>>(self, x: T, y: T) -> (T, T) {
        let (swap, negate_x, negate_y) = self.steps();
        let (x, y) = if swap { (y, x) } else { (x, y) };
        (if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }
}
