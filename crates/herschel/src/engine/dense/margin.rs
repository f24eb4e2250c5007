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
use super::routes::{Layout, Source, place_among};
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
    /// Those of each column.
    patches: Vec<Vec<Patch>>,
    /// The first and the last rows of each column, between two lines of padding. It is dated by waves.
    post: Post,
}

/// The cells of one margin that come from one place in a partner's post.
#[derive(Clone)]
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
        let mut patches = vec![Vec::new(); cut.piece_width + 1];
        // The upper margin copies a column's last rows, which are posted after its first.
        let upper = (-1, cut.word(0, 0, 0) - size, size);
        let lower = (cut.height as i64, cut.word(0, cut.height, 0), 0);
        for (y, start, inset) in [upper, lower] {
            let sources = |column| sources(layout, cut, column, y, view);
            each_source(1..cut.piece_width + 1, &sources, &mut |column, source, mask| {
                let Source { band, line: ((from, _), _), lanes_away, bits_away } = source;
                let word = (place(cut, from as usize) + inset).wrapping_add_signed(lanes_away);
                let partner = place_among(&mut partners, band);
                patches[column].push(Patch { start, mask, partner, word, rotate: bits_away });
            });
        }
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
        let post_ahead = if self.view.reverse_lanes { -2 } else { 2 } * (AHEAD * size) as isize;
        for x in columns {
            let ahead = cells[(x + AHEAD).min(cells.len() - 1)].as_ptr();
            for &Patch { start, ref mask, partner, word, rotate } in &self.patches[x] {
                let (mask, post) = (load(simd, mask, 0), posts[partner][word..][..size].chunks_exact(lanes));
                for (at, (line, from)) in cells[x][start..].chunks_exact_mut(lanes).zip(post).enumerate() {
                    prefetch(from.as_ptr().wrapping_offset(post_ahead));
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

/// Calls `found` with each of the `sources` of each column. They move in step with the column except at a few
/// breaks, which are found by halving.
fn each_source(
    columns: Range<usize>,
    sources: &impl Fn(usize) -> Vec<(Source, Mask)>,
    found: &mut impl FnMut(usize, Source, Mask),
) {
    let (Range { start, end }, first) = (columns.clone(), sources(columns.start));
    let moved = |column: usize| {
        first.iter().map(move |&(mut source, mask)| {
            let (((from, _), view), by) = (&mut source.line, (column - start) as u32);
            *from = if view.reverse_lanes { from.wrapping_sub(by) } else { *from + by };
            (source, mask)
        })
    };
    if moved(end - 1).eq(sources(end - 1)) {
        (start..end).for_each(|column| moved(column).for_each(|(source, mask)| found(column, source, mask)));
    } else {
        each_source(start..start.midpoint(end), sources, found);
        each_source(start.midpoint(end)..end, sources, found);
    }
}

/// The cells of row `y`, just outside the board, in one column of the pieces. They are grouped by their source.
fn sources(layout: &Layout, cut: &Cut, column: usize, y: i64, view: View) -> Vec<(Source, Mask)> {
    let (mut sources, mut masks) = (Vec::new(), Vec::new());
    let xs = cut.stacks().map(|stack| (stack, stack.left + column - 1));
    for (stack, x) in xs.take_while(|(_, x)| cut.columns.contains(x)) {
        let (x, y) = layout.topology.seen_at(x as i64, y).expect("the edges are joined");
        let source = layout.locate((Sheet::Board, x, y), (stack.lane, stack.first_bit), view);
        let group = place_among(&mut sources, source);
        masks.resize(sources.len(), Mask::default());
        masks[group][stack.lane] |= 1 << stack.first_bit;
    }
    sources.into_iter().zip(masks).collect()
}
