//! Vectors side by side in memory, whatever their width.

/// The most lanes that a vector has.
pub(super) const MOST_LANES: usize = 16;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; MOST_LANES]);

/// Words that start on a cache line, so that no vector among them straddles two.
#[derive(Clone, Default)]
pub(super) struct Lines(Vec<CacheLine>);

impl Lines {
    pub fn blank(lines: usize, lanes: usize) -> Self {
        Self(vec![CacheLine([0; MOST_LANES]); (lines * lanes).div_ceil(MOST_LANES)])
    }
}

impl std::ops::Deref for Lines {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Lines {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A column of every piece with its two ghosts, from the top down. A row's planes are side by side.
pub(super) type Column = Lines;
