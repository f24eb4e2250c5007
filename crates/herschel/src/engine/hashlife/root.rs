//! The square that holds the whole pattern, centred as a pattern's root is.

use super::store::{SquareCounts, Store, ThreadAllocator};
use super::streams::overlay;
use super::task::Square;
use crate::pattern::{towards_middle, trim_root};

impl Square {
    /// The same cells in the middle of a square of `level`. This makes five branches for each level added.
    pub fn grown(self, level: u32, store: &Store, allocator: &mut ThreadAllocator) -> Square {
        let id = (self.level..level).fold(self.id, |id, _| {
            let quad = store.quad(id);
            let quarters =
                std::array::from_fn(|corner| store.branch(towards_middle(corner, quad[corner]), allocator));
            store.branch(quarters, allocator)
        });
        Square { id, level }
    }

    /// The smallest root with the same cells. It is not an overlay itself.
    pub fn trimmed(self, store: &Store, allocator: &mut ThreadAllocator) -> Square {
        let quad = overlay::quarters(store, self, allocator);
        let (level, quad) = trim_root(self.level, quad, |level, id| {
            overlay::quarters(store, Square { id, level }, allocator)
        });
        Square { id: store.branch(quad, allocator), level }
    }
}

/// The most that [`Square::trimmed`] makes: it opens four overlays of each level, and only the lowest give leaves.
pub(super) fn room_to_trim(level: u32) -> SquareCounts {
    let SquareCounts { leaves, branches } = overlay::MOST_NEW_SQUARES.times(4);
    SquareCounts { leaves, branches: branches * level as usize }
}
