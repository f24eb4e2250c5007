//! What lets a wave pass over a strip whose top edge is twisted or shifted, where a [`rim`](super::rim) would
//! cost too much.
//!
//! ```text
//! ┌╌╌╌╌╌╌╌╌╌╌╌┐◀─┐      Before a wave, each column is lengthened at both ends by a *margin*: a copy of the cells
//! ├───────────┤  │      across the edge, a row for each generation. Those are stepped with the rest, one row
//! │░░░░░░░░░░░│──┼─┐    fewer each time, and so the column needs no post until the wave is over.
//! │░░░░░░░░░░░│──┘ │
//! ├───────────┤    │    The board must have one storey, so that margins have lines to themselves. Its rule
//! └╌╌╌╌╌╌╌╌╌╌╌┘◀───┘    must only count: cells seen through a twist have their west in the east.
//! ```
//!
//! A column's margins are filled as the wave reaches it, and its rows are posted as the wave leaves it. At those
//! moments it is in the cache.

use super::band::Band;
use super::cut::{Cut, Sheet};
use super::ghosts::{Mask, View, patched};
use super::post::Post;
use super::routes::{Ghosts, Layout, Source, place_among};
use super::stretches::stretches;
use crate::engine::prefetch::prefetch;
use crate::kernel::{Vector, load, store};
use fearless_simd::{Simd, SimdBase};
use std::ops::Range;

/// A smaller board usually stays in the outermost cache, from which it comes at less cost than that of margins.
pub(super) const LEAST_BYTES: usize = 8 << 20;

/// How many columns before its turn a margin or its post is fetched. No processor would foresee that.
const AHEAD: usize = 8;

/// The best depth for a wave with margins, up to `depth`.
pub(super) fn worthwhile_depth(depth: u64, height: usize) -> u64 {
    // A generation steps about `depth` more rows and fetches `height / depth`, each at several times the cost.
    depth.min(1 << (4 * height).isqrt().min(height).ilog2())
}

/// How a band's margins are filled, and its post for those across the edge.
pub(super) struct Margins {
    view: View,
    /// The bands that they copy from, each of which copies from this one too.
    partners: Vec<usize>,
    /// Stretches of columns, each with the patches of its first.
    patches: Vec<(Range<usize>, Vec<Patch>)>,
    /// The first and the last rows of each column, between two lines of padding. It is dated by waves.
    post: Post,
}

/// The cells of one margin that come from one place in a partner's post.
struct Patch {
    /// Where the margin starts in the column.
    start: usize,
    mask: Mask,
    partner: usize,
    word: usize,
    rotate: u32,
}

impl Margins {
    pub fn of(layout: &Layout, cut: &Cut) -> Self {
        let is_twisted = layout.topology.is_top_twisted();
        let view = View { reverse_lanes: is_twisted, reverse_bits: is_twisted };
        let (mut partners, size) = (Vec::new(), words_in_margin(cut));
        let mut patch = |((_, row), source, mask): Ghosts| {
            let Source { band, line: ((from, _), _), lanes_away, bits_away } =
                source.expect("the edges are joined");
            // The upper margin copies a column's last rows, which are posted after its first.
            let (start, inset) =
                if row == 0 { (cut.word(0, 0, 0) - size, size) } else { (cut.word(0, cut.height, 0), 0) };
            let word = (place(cut, from as usize) + inset).wrapping_add_signed(lanes_away);
            Patch { start, mask, partner: place_among(&mut partners, band), word, rotate: bits_away }
        };
        let patches = stretches(1..cut.piece_width + 1, &|column| ghosts_of(layout, cut, column, view))
            .into_iter()
            .map(|(columns, first)| (columns, first.into_iter().map(&mut patch).collect()))
            .collect();
        let post = Post::blank(place(cut, cut.piece_width + 1) / cut.lanes + 1, cut.lanes);
        Self { view, partners, patches, post }
    }

    /// Posts the rows that some columns have at a date, for a `wave`.
    #[inline(always)]
    pub fn send<S: Simd>(&self, band: &Band, columns: Range<usize>, date: u64, wave: u64) {
        let (cut, lanes) = (&band.cut, Vector::<S>::LEN);
        let (mut post, size) = (self.post.write(wave), words_in_margin(cut));
        for x in columns {
            let places = post[place(cut, x)..].chunks_exact_mut(size);
            for (row, post) in [0, cut.height - cut.margin].into_iter().zip(places) {
                let lines = band.versions[date as usize % 2][x][cut.word(0, row, 0)..].chunks_exact(lanes);
                for (line, post) in lines.zip(post.chunks_exact_mut(lanes)) {
                    prefetch(post.as_ptr().wrapping_add(AHEAD * 2 * size));
                    self.view.copy(line, post);
                }
            }
        }
    }

    /// Says that every column has posted for a wave.
    pub fn seal(&self, wave: u64) {
        self.post.seal(wave);
    }

    /// Waits until its partners among `all` have posted for a wave, and so are done with its post for the last.
    pub fn wait(&self, all: &[Margins], wave: u64) {
        self.partners.iter().for_each(|&partner| drop(all[partner].post.read(wave)));
    }

    /// Fills the margins of some columns from the post of its partners among `all`.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        all: &[Margins],
        band: &mut Band,
        columns: Range<usize>,
        date: u64,
        wave: u64,
    ) {
        let (cut, cells, lanes) = (&band.cut, &mut band.versions[date as usize % 2], Vector::<S>::LEN);
        let posts: Vec<_> = self.partners.iter().map(|&partner| all[partner].post.read(wave)).collect();
        let size = words_in_margin(cut);
        let stride = if self.view.reverse_lanes { -2 } else { 2 } * size as isize;
        let mut stretch = self.patches.partition_point(|(its, _)| its.end <= columns.start);
        for x in columns {
            stretch += usize::from(x == self.patches[stretch].0.end);
            let (Range { start: first, .. }, patches) = &self.patches[stretch];
            let ahead = cells[(x + AHEAD).min(cells.len() - 1)].as_ptr();
            for &Patch { start, ref mask, partner, word, rotate } in patches {
                let word = word.wrapping_add_signed((x - first) as isize * stride);
                let (mask, post) = (load(simd, mask, 0), posts[partner][word..][..size].chunks_exact(lanes));
                for (at, (line, from)) in cells[x][start..].chunks_exact_mut(lanes).zip(post).enumerate() {
                    prefetch(from.as_ptr().wrapping_offset(AHEAD as isize * stride));
                    prefetch(ahead.wrapping_add(start + at * lanes));
                    store::<S>(line, 0, patched::<S>(load(simd, line, 0), load(simd, from, 0), rotate, mask));
                }
            }
            band.hems[x].fill(simd, &mut cells[x], cut.planes);
        }
    }
}

fn words_in_margin(cut: &Cut) -> usize {
    cut.margin * cut.planes * cut.lanes
}

/// Where a column's rows are in its band's post.
fn place(cut: &Cut, column: usize) -> usize {
    cut.lanes + (column - 1) * 2 * words_in_margin(cut)
}

/// The cells just above and below the board in one column of the pieces, grouped by their source.
fn ghosts_of(layout: &Layout, cut: &Cut, column: usize, view: View) -> Vec<Ghosts> {
    let (mut groups, mut masks) = (Vec::new(), Vec::new());
    let xs = cut.stacks().map(|stack| (stack, stack.left + column - 1));
    for (stack, x) in xs.take_while(|(_, x)| cut.columns.contains(x)) {
        for row in [0, cut.height as u32 + 1] {
            let (x, y) = layout.topology.seen_at(x as i64, i64::from(row) - 1).expect("the edges are joined");
            let source = layout.locate((Sheet::Board, x, y), (stack.lane, stack.first_bit), view);
            let group = place_among(&mut groups, (row, source));
            masks.resize(groups.len(), Mask::default());
            masks[group][stack.lane] |= 1 << stack.first_bit;
        }
    }
    let ghosts = |((row, source), mask)| ((column as u32, row), Some(source), mask);
    groups.into_iter().zip(masks).map(ghosts).collect()
}
