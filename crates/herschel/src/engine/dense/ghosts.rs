//! Filling the cells just outside each piece.
//!
//! Each ghost cell copies one real cell, or is dead. Ghosts in one line whose sources are in one line, the same
//! number of lanes and bits away, are copied together. That leaves about two copies a line on any grid whose
//! edges meet edges of the same direction, so no topology needs code of its own.

use super::band::{Column, Cut, Line};
use super::{BITS, LANES};
use crate::geometry::Topology;
use fearless_simd::{Simd, SimdBase, u32x16};
use foldhash::HashMap;
use std::sync::{PoisonError, RwLock};

/// A line's column and row, ghosts included.
type Spot = (u32, u32);

/// A line that a band posts for ghosts to copy, turned over if a twisted edge shows it backwards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Letter {
    spot: Spot,
    reverse_lanes: bool,
    reverse_bits: bool,
}

/// Where some ghosts of a line come from.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    band: usize,
    letter: Letter,
    lanes_away: isize,
    bits_away: u32,
}

/// Sets the bits of `mask` in a line from the 16 posted words that start at `word`, rotated.
struct Fill {
    to: Spot,
    word: u32,
    rotate: u32,
    mask: u32,
}

/// One band's part in the exchange.
#[derive(Default)]
pub(super) struct Plan {
    band: usize,
    plane_len: usize,
    letters: Vec<Letter>,
    /// By the band that they read from. Dead ghosts copy the blank line at the start of the band's own box.
    copies: Vec<(usize, Vec<Fill>)>,
    masks: Vec<Line>,
}

/// A box for each band and parity, so that a band may post the next generation while others read the last.
/// For each plane it holds a blank line, the letters, and a line of padding.
#[derive(Default)]
pub(super) struct Post(Vec<[RwLock<Vec<Line>>; 2]>);

impl Post {
    pub fn new(plans: &[Plan], planes: usize) -> Self {
        let empty_box = |plan: &Plan| RwLock::new(vec![Line::BLANK; planes * (plan.letters.len() + 2)]);
        Self(plans.iter().map(|plan| [empty_box(plan), empty_box(plan)]).collect())
    }
}

impl Plan {
    #[inline(always)]
    pub fn send(&self, columns: &[Column], planes: usize, post: &Post, odd: bool) {
        let mut lines = post.0[self.band][usize::from(odd)].write().unwrap_or_else(PoisonError::into_inner);
        for plane in 0..planes {
            for (line, letter) in lines[plane * (self.letters.len() + 2) + 1..].iter_mut().zip(&self.letters)
            {
                *line = columns[letter.spot.0 as usize][plane * self.plane_len + letter.spot.1 as usize];
                if letter.reverse_lanes {
                    line.0.reverse();
                }
                if letter.reverse_bits {
                    line.0.iter_mut().for_each(|word| *word = word.reverse_bits());
                }
            }
        }
    }

    #[inline(always)]
    pub fn receive<S: Simd>(&self, simd: S, columns: &mut [Column], planes: usize, post: &Post, odd: bool) {
        for (band, copies) in &self.copies {
            let lines = post.0[*band][usize::from(odd)].read().unwrap_or_else(PoisonError::into_inner);
            let words: &[u32] = bytemuck::cast_slice(&lines);
            for (plane, words) in words.chunks_exact(words.len() / planes).enumerate() {
                for copy in copies {
                    let line =
                        &mut columns[copy.to.0 as usize][plane * self.plane_len + copy.to.1 as usize].0;
                    let from = u32x16::from_slice(simd, &words[copy.word as usize..][..LANES]);
                    let from = from << copy.rotate | from >> (copy.rotate.wrapping_neg() % 32);
                    let (old, mask) = (u32x16::from_slice(simd, line), &self.masks[copy.mask as usize].0);
                    (old ^ (old ^ from) & u32x16::from_slice(simd, mask)).store_slice(line);
                }
            }
        }
    }
}

/// Works out every band's plan.
pub(super) fn plan(cuts: &[Cut], topology: &Topology) -> Vec<Plan> {
    let mut plans: Vec<Plan> = (cuts.iter().enumerate())
        .map(|(band, cut)| Plan { band, plane_len: cut.plane_len(), ..Plan::default() })
        .collect();
    let mut letters: HashMap<(usize, Letter), usize> = HashMap::default();
    for (band, cut) in cuts.iter().enumerate() {
        let mut masks: HashMap<[u32; LANES], usize> = HashMap::default();
        let mut copies: Vec<Vec<Fill>> = cuts.iter().map(|_| Vec::new()).collect();
        for to in lines_with_ghosts(cut) {
            for (source, mask) in sources(cuts, cut, to, topology) {
                let mask = *masks.entry(mask.0).or_insert_with(|| push(&mut plans[band].masks, mask)) as u32;
                let Some(Source { band: from, letter, lanes_away, bits_away }) = source else {
                    copies[band].push(Fill { to, word: 0, rotate: 0, mask });
                    continue;
                };
                let line =
                    *letters.entry((from, letter)).or_insert_with(|| push(&mut plans[from].letters, letter))
                        + 1;
                let word = (line * LANES).wrapping_add_signed(lanes_away) as u32;
                copies[from].push(Fill { to, word, rotate: bits_away, mask });
            }
        }
        plans[band].copies =
            copies.into_iter().enumerate().filter(|(_, copies)| !copies.is_empty()).collect();
    }
    plans
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

/// The ring round the pieces, and the column and row where the band ends inside its last pieces.
fn lines_with_ghosts(cut: &Cut) -> impl Iterator<Item = Spot> {
    let (width, height) = (cut.piece_width as u32, cut.piece_height as u32);
    let (last_column, last_row) =
        ((cut.width % cut.piece_width) as u32 + 1, (cut.rows.len() % cut.piece_height) as u32 + 1);
    (0..width + 2).flat_map(move |column| {
        let whole = column == 0 || column > width || column == last_column;
        let rows: Vec<u32> = if whole { (0..height + 2).collect() } else { vec![0, last_row, height + 1] };
        rows.into_iter().map(move |row| (column, row))
    })
}

/// The ghosts of one line, grouped by their source.
fn sources(cuts: &[Cut], cut: &Cut, (column, row): Spot, topology: &Topology) -> Vec<(Option<Source>, Line)> {
    let (width, top, bottom) = (cut.width as i64, cut.rows.start as i64, cut.rows.end as i64);
    let height = cuts[cuts.len() - 1].rows.end as i64;
    let in_ring =
        column == 0 || column as usize > cut.piece_width || row == 0 || row as usize > cut.piece_height;
    let mut groups: Vec<(Option<Source>, Line)> = Vec::new();
    let xs = (0..LANES).map(|lane| (lane, (lane * cut.piece_width) as i64 + i64::from(column) - 1));
    for (lane, x) in xs.take_while(|&(_, x)| x <= width) {
        let ys = (0..BITS).map(|bit| (bit, top + (bit * cut.piece_height) as i64 + i64::from(row) - 1));
        for (bit, y) in
            ys.take_while(|&(_, y)| y <= bottom).filter(|&(_, y)| in_ring || x == width || y == bottom)
        {
            let on_board = (0..width).contains(&x) && (0..height).contains(&y);
            let source =
                if on_board { Some((x, y)) } else { topology.seen_at(x, y) }.map(|(from_x, from_y)| {
                    // An edge is twisted if the next ghost along it sees the cell before.
                    let reverse_lanes =
                        !on_board && x < width && topology.seen_at(x + 1, y) == Some((from_x - 1, from_y));
                    let reverse_bits =
                        !on_board && y < height && topology.seen_at(x, y + 1) == Some((from_x, from_y - 1));
                    locate(cuts, (from_x as u32, from_y as u32), (lane, bit), reverse_lanes, reverse_bits)
                });
            let group = groups.iter().rposition(|group| group.0 == source);
            let group = group.unwrap_or_else(|| push(&mut groups, (source, Line::BLANK)));
            groups[group].1.0[lane] |= 1 << bit;
        }
    }
    groups
}

/// Where the board's cell (`x`, `y`) is, as seen from a ghost in this lane and bit.
fn locate(
    cuts: &[Cut],
    (x, y): (u32, u32),
    (lane, bit): (usize, usize),
    reverse_lanes: bool,
    reverse_bits: bool,
) -> Source {
    let band = cuts.partition_point(|cut| cut.rows.end <= y as usize);
    let (y, width, height) =
        (y - cuts[band].rows.start as u32, cuts[band].piece_width as u32, cuts[band].piece_height as u32);
    let from_lane = if reverse_lanes { LANES as u32 - 1 - x / width } else { x / width };
    let from_bit = if reverse_bits { BITS as u32 - 1 - y / height } else { y / height };
    Source {
        band,
        letter: Letter { spot: (x % width + 1, y % height + 1), reverse_lanes, reverse_bits },
        lanes_away: from_lane as isize - lane as isize,
        bits_away: (bit as u32).wrapping_sub(from_bit) % 32,
    }
}
