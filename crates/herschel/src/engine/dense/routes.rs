//! Works out, once, which cell each ghost copies.
//!
//! Ghosts in one line whose sources are in one line, the same number of lanes and bits away, are copied together.
//! That leaves about two copies a line on any grid whose edges meet edges of the same direction, so no topology
//! needs code of its own.

use super::BITS;
use super::cut::Cut;
use super::ghosts::{Hem, Mask, PostBox, Route, Stitch, View};
use super::lines::Lines;
use super::walks::{Spot, walks};
use crate::geometry::Topology;
use foldhash::HashMap;
use std::collections::BTreeMap;

/// Where some ghosts of a line come from.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    band: usize,
    line: (Spot, View),
    lanes_away: isize,
    bits_away: u32,
}

/// Some ghosts of a line, and their source unless they are dead.
type Ghosts = (Spot, Option<Source>, Mask);

/// How each column of a band gets its ghosts.
pub(super) struct Plan {
    pub hems: Vec<Hem>,
    /// Whether it sends or gets post.
    pub is_seam: Vec<bool>,
}

/// The routes, and a plan for each band.
pub(super) fn plan(cuts: &[Cut], topology: &Topology) -> (Vec<Route>, Vec<Plan>) {
    let mut by_ends: BTreeMap<(usize, usize), Vec<Ghosts>> = BTreeMap::new();
    let blank = |cut: &Cut| Plan { hems: Vec::new(), is_seam: vec![false; cut.piece_width + 2] };
    let mut plans: Vec<Plan> = cuts.iter().map(blank).collect();
    for (to, cut) in cuts.iter().enumerate() {
        for column in 0..cut.piece_width as u32 + 2 {
            let ghosts: Vec<Ghosts> = rows_with_ghosts(cut, column)
                .flat_map(|row| {
                    let sources = sources(cuts, cut, (column, row), topology).into_iter();
                    sources.map(move |(source, mask)| ((column, row), source, mask))
                })
                .collect();
            let is_inner = (1..=cut.piece_width).contains(&(column as usize));
            let hem = hem(to, &ghosts).filter(|_| is_inner).unwrap_or_else(|| {
                plans[to].is_seam[column as usize] = true;
                for ghosts @ (_, source, _) in ghosts {
                    let from = source.map_or(to, |source| source.band);
                    if let Some(Source { line: ((column, _), _), .. }) = source {
                        plans[from].is_seam[column as usize] = true;
                    }
                    by_ends.entry((to, from)).or_default();
                    by_ends.entry((from, to)).or_default().push(ghosts);
                }
                Vec::new()
            });
            let hems = &mut plans[to].hems;
            hems.push(hems.last().filter(|last| last[..] == hem).cloned().unwrap_or_else(|| hem.into()));
        }
    }
    let routes = by_ends.into_iter().map(|((from, to), ghosts)| route(from, to, &ghosts, &cuts[to]));
    (routes.collect(), plans)
}

/// The ghosts of one of a band's columns as a hem, if they all copy from their own lane of it.
fn hem(band: usize, ghosts: &[Ghosts]) -> Option<Vec<Stitch>> {
    let stitch = |&((column, row), source, mask): &Ghosts| {
        let is_own = |Source { band: its_band, line: ((its_column, _), view), lanes_away, .. }| {
            (its_band, its_column, view, lanes_away) == (band, column, View::PLAIN, 0)
        };
        let copied = source.map(|source| (source.line.0.1 as usize, source.bits_away));
        source.is_none_or(is_own).then_some(Stitch { row: row as usize, mask, source: copied })
    };
    ghosts.iter().map(stitch).collect()
}

fn route(from: usize, to: usize, ghosts: &[Ghosts], &Cut { planes, lanes, .. }: &Cut) -> Route {
    // A bit for each lane of a line that some ghost copies.
    let mut used: HashMap<(Spot, View), u32> = HashMap::default();
    for (source, mask) in ghosts.iter().filter_map(|(_, source, mask)| Some(((*source)?, mask))) {
        let copied = (0..lanes).filter(|&lane| mask[lane] != 0);
        *used.entry(source.line).or_default() |=
            copied.map(|lane| 1 << lane.wrapping_add_signed(source.lanes_away)).sum::<u32>();
    }
    let letters = used
        .into_iter()
        .map(|((spot, view), used)| ((view, used.is_power_of_two().then(|| used.ilog2() as usize)), spot, 0));
    let mut letters = walks(letters.collect());

    // Where in the post each line's first lane is, or would be.
    let (mut place_of, mut words) = (HashMap::default(), lanes);
    for walk in &mut letters {
        let (view, lane) = walk.kind;
        let size = if lane.is_some() { 1 } else { lanes };
        (walk.word, walk.stride) = (words.next_multiple_of(size) as u32, size as i32);
        for (_, spot, word) in walk.stops() {
            place_of.insert((spot, view), word as usize - lane.unwrap_or(0));
            words = word as usize + size;
        }
    }
    let (mut masks, mut mask_of) = (Vec::new(), HashMap::default());
    let fills = ghosts.iter().map(|&(spot, source, mask)| {
        let mask = *mask_of.entry(mask).or_insert_with(|| push(&mut masks, mask)) as u32;
        let (word, rotate) = source.map_or((0, 0), |source| {
            (place_of[&source.line].wrapping_add_signed(source.lanes_away) as u32, source.bits_away)
        });
        ((mask, rotate), spot, word)
    });
    let (fills, lines) = (walks(fills.collect()), words.div_ceil(lanes) + 1);
    let boxes = [(); 2].map(|()| PostBox::new(Lines::blank(planes * lines, lanes)));
    Route { from, to, letters, fills, masks, words_per_plane: lines * lanes, planes, boxes }
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

/// They are in the ring round the pieces, and in the column and row where the board ends inside its last pieces.
fn rows_with_ghosts(cut: &Cut, column: u32) -> impl Iterator<Item = u32> {
    let (width, height) = (cut.piece_width as u32, cut.piece_height as u32);
    let (last_column, last_row) =
        ((cut.columns.len() % cut.piece_width) as u32 + 1, (cut.height % cut.piece_height) as u32 + 1);
    let whole = column == 0 || column > width || column == last_column;
    if whole { (0..height + 2).collect() } else { vec![0, last_row, height + 1] }.into_iter()
}

/// The ghosts of one line, grouped by their source.
fn sources(cuts: &[Cut], cut: &Cut, (column, row): Spot, topology: &Topology) -> Vec<(Option<Source>, Mask)> {
    let right = cut.columns.end as i64;
    let (width, height) = (cuts[cuts.len() - 1].columns.end as i64, cut.height as i64);
    let is_own_row = (1..=cut.piece_height).contains(&(row as usize));
    let in_ring = !is_own_row || !(1..=cut.piece_width).contains(&(column as usize));
    let y_of = |bit: usize| (bit * cut.piece_height) as i64 + i64::from(row) - 1;
    let bits_above = |y: i64| (0..BITS).map(|bit| u32::from(y_of(bit) < y) << bit).sum::<u32>();
    let (on_board_bits, all_bits) = (bits_above(height), bits_above(height + 1));
    let mut groups: Vec<(Option<Source>, Mask)> = Vec::new();
    let xs = (0..cut.lanes).map(|lane| (lane, cut.left(lane) as i64 + i64::from(column) - 1));
    for (lane, x) in xs.take_while(|&(_, x)| x <= right) {
        let mut ghosts = if in_ring || x == right { all_bits } else { all_bits & !on_board_bits };
        while ghosts != 0 {
            let bit = ghosts.trailing_zeros() as usize;
            let y = y_of(bit);
            let on_board = (0..width).contains(&x) && (0..height).contains(&y);
            let source =
                if on_board { Some((x, y)) } else { topology.seen_at(x, y) }.map(|(from_x, from_y)| {
                    // An edge is twisted if the next ghost along it sees the cell before.
                    let reverse_lanes =
                        !on_board && x < width && topology.seen_at(x + 1, y) == Some((from_x - 1, from_y));
                    let reverse_bits =
                        !on_board && y < height && topology.seen_at(x, y + 1) == Some((from_x, from_y - 1));
                    locate(cut, (from_x as usize, from_y as u32), (lane, bit), reverse_lanes, reverse_bits)
                });
            // All bands have the same rows, so beside its pieces a lane's ghosts on the board are one word there.
            let alike = if on_board && is_own_row { on_board_bits } else { 1 << bit };
            let group = groups.iter().rposition(|group| group.0 == source);
            let group = group.unwrap_or_else(|| push(&mut groups, (source, Mask::default())));
            groups[group].1[lane] |= alike;
            ghosts &= !alike;
        }
    }
    groups
}

/// Where the board's cell (`x`, `y`) is, as seen from a ghost in this lane and bit.
fn locate(
    cut: &Cut,
    (x, y): (usize, u32),
    (lane, bit): (usize, usize),
    reverse_lanes: bool,
    reverse_bits: bool,
) -> Source {
    let ((band, from_lane, column), height) = (cut.place_of(x), cut.piece_height as u32);
    let from_lane = if reverse_lanes { cut.lanes - 1 - from_lane } else { from_lane };
    let from_bit = if reverse_bits { BITS as u32 - 1 - y / height } else { y / height };
    Source {
        band,
        line: ((column as u32 + 1, y % height + 1), View { reverse_lanes, reverse_bits }),
        lanes_away: from_lane as isize - lane as isize,
        bits_away: (bit as u32).wrapping_sub(from_bit) % 32,
    }
}
