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

use super::band::Band;
use super::cut::{Cut, Sheet};
use super::ghosts::{Mask, View, patched};
use super::lines::Column;
use super::post::Post;
use super::routes::{Layout, Source, place_among};
use crate::engine::prefetch::prefetch;
use crate::kernel::{Vector, load, store};
use fearless_simd::{Simd, SimdBase};

/// A smaller board usually stays in the outermost cache, from which it comes at less cost than that of margins.
pub(super) const LEAST_BYTES: usize = 8 << 20;

/// The best depth for a wave with margins, up to `depth`.
pub(super) fn worthwhile_depth(depth: u64, height: usize) -> u64 {
    // A generation steps about `depth` more rows and fetches `height / depth`. The sum is least when they are equal.
    depth.min(1 << height.isqrt().ilog2())
}

/// How a band's margins are filled, and its post for those across the edge.
pub(super) struct Margins {
    view: View,
    /// The bands that they copy from, each of which copies from this one too.
    partners: Vec<usize>,
    /// From left to right.
    patches: Vec<Patch>,
    /// The first and the last rows of each column, between two lines of padding. It is dated by waves.
    post: Post,
}

/// The cells of one margin that come from one place in a partner's post.
struct Patch {
    column: usize,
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
        let (mut partners, mut patches, size) = (Vec::new(), Vec::new(), words_in_margin(cut));
        // The upper margin copies a column's last rows, which are posted after its first.
        let upper = (-1, cut.word(0, 0, 0) - size, size);
        let lower = (cut.height as i64, cut.word(0, cut.height, 0), 0);
        for column in 1..=cut.piece_width {
            for (y, start, inset) in [upper, lower] {
                for (Source { band, line: ((from, _), _), lanes_away, bits_away }, mask) in
                    sources(layout, cut, column, y, view)
                {
                    let word = (place(cut, from as usize) + inset).wrapping_add_signed(lanes_away);
                    let partner = place_among(&mut partners, band);
                    patches.push(Patch { column, start, mask, partner, word, rotate: bits_away });
                }
            }
        }
        let post = Post::blank(place(cut, cut.piece_width + 1) / cut.lanes + 1, cut.lanes);
        Self { view, partners, patches, post }
    }

    /// Posts the rows that the band has at a date, for a `wave`.
    #[inline(always)]
    pub fn send<S: Simd>(&self, band: &Band, date: u64, wave: u64) {
        let (cut, columns, lanes) = (&band.cut, &band.versions[date as usize % 2], Vector::<S>::LEN);
        let (mut post, size) = (self.post.write(wave), words_in_margin(cut));
        for x in 1..=cut.piece_width {
            let places = post[place(cut, x)..].chunks_exact_mut(size);
            for (row, post) in [0, cut.height - cut.margin].into_iter().zip(places) {
                let start = cut.word(0, row, 0);
                let (lines, ahead) = (columns[x][start..].chunks_exact(lanes), ahead(columns, x, start));
                for (at, (line, post)) in lines.zip(post.chunks_exact_mut(lanes)).enumerate() {
                    prefetch(ahead.wrapping_add(at * lanes));
                    self.view.copy(line, post);
                }
            }
        }
        drop(post);
        self.post.seal(wave);
    }

    /// Fills the band's margins, once its partners among `all` have posted.
    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, all: &[Margins], band: &mut Band, date: u64, wave: u64) {
        let (cut, columns, lanes) = (&band.cut, &mut band.versions[date as usize % 2], Vector::<S>::LEN);
        let posts: Vec<_> = self.partners.iter().map(|&partner| all[partner].post.read(wave)).collect();
        for patches in self.patches.chunk_by(|a, b| a.column == b.column) {
            let x = patches[0].column;
            for &Patch { start, ref mask, partner, word, rotate, .. } in patches {
                let (mask, ahead) = (load(simd, mask, 0), ahead(columns, x, start));
                let post = posts[partner][word..][..words_in_margin(cut)].chunks_exact(lanes);
                for (at, (line, from)) in columns[x][start..].chunks_exact_mut(lanes).zip(post).enumerate() {
                    prefetch(ahead.wrapping_add(at * lanes));
                    store::<S>(line, 0, patched::<S>(load(simd, line, 0), load(simd, from, 0), rotate, mask));
                }
            }
            band.hems[x].fill(simd, &mut columns[x], cut.planes);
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

/// The same word a few columns on. No processor would foresee that it is wanted.
#[inline(always)]
fn ahead(columns: &[Column], x: usize, word: usize) -> *const u32 {
    columns[(x + 4).min(columns.len() - 1)].as_ptr().wrapping_add(word)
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
