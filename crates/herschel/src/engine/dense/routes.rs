//! Works out, once, which cell each ghost copies.
//!
//! Ghosts in one line whose sources are in one line, the same number of lanes and bits away, are copied together.
//! That leaves about two copies a line on any grid whose edges meet edges of the same direction, so no topology
//! needs code of its own.

use super::BITS;
use super::band::Cut;
use super::ghosts::{Fill, Mask, PostBox, Route, Spot, View};
use super::lines::Lines;
use crate::geometry::Topology;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::sync::RwLock;

/// Where some ghosts of a line come from.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    band: usize,
    view: View,
    lanes_away: isize,
    bits_away: u32,
}

/// Some ghosts of a line, and their source unless they are dead.
type Ghosts = (Spot, Option<Source>, Mask);

pub(super) fn routes(cuts: &[Cut], topology: &Topology, planes: usize) -> Vec<Route> {
    let mut by_ends: BTreeMap<(usize, usize), Vec<Ghosts>> = BTreeMap::new();
    for (to, cut) in cuts.iter().enumerate() {
        for spot in lines_with_ghosts(cut) {
            for (source, mask) in sources(cuts, cut, spot, topology) {
                by_ends
                    .entry((source.map_or(to, |source| source.band), to))
                    .or_default()
                    .push((spot, source, mask));
            }
        }
    }
    by_ends.into_iter().map(|((from, to), ghosts)| route(from, to, &ghosts, planes, cuts[to].lanes)).collect()
}

fn route(from: usize, to: usize, ghosts: &[Ghosts], planes: usize, lanes: usize) -> Route {
    // A bit for each lane of a view that some ghost copies, in order of first use.
    let (mut views, mut place_of) = (Vec::new(), HashMap::default());
    for (source, mask) in ghosts.iter().filter_map(|(_, source, mask)| Some(((*source)?, mask))) {
        let place = *place_of.entry(source.view).or_insert_with(|| push(&mut views, (source.view, 0u32)));
        let used = (0..lanes).filter(|&lane| mask[lane] != 0);
        used.for_each(|lane| views[place].1 |= 1 << lane.wrapping_add_signed(source.lanes_away));
    }
    let (words, lines): (Vec<_>, Vec<_>) = views.into_iter().partition(|(_, used)| used.is_power_of_two());
    let lines: Vec<View> = lines.into_iter().map(|(view, _)| view).collect();
    let words: Vec<(View, usize)> =
        words.into_iter().map(|(view, used)| (view, used.ilog2() as usize)).collect();

    // Where in the post each view's first lane is, or would be.
    let first_word = (lines.len() + 1) * lanes;
    place_of.extend(lines.iter().copied().zip((lanes..).step_by(lanes)));
    place_of.extend(words.iter().zip(first_word..).map(|(&(view, lane), word)| (view, word - lane)));
    let (mut masks, mut mask_of) = (Vec::new(), HashMap::default());
    let fills = ghosts.iter().map(|&(to, source, mask)| {
        let mask = *mask_of.entry(mask).or_insert_with(|| push(&mut masks, mask)) as u32;
        let (word, rotate) = source.map_or((0, 0), |source| {
            (place_of[&source.view].wrapping_add_signed(source.lanes_away) as u32, source.bits_away)
        });
        Fill { to, word, rotate, mask }
    });
    let (fills, posted) = (fills.collect(), lines.len() + words.len().div_ceil(lanes) + 2);
    let boxes = [(); 2].map(|()| PostBox(RwLock::new(Lines::blank(planes * posted, lanes))));
    Route { from, to, lines, words, fills, masks, words_per_plane: posted * lanes, planes, boxes }
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

/// The ring round the pieces, and the column and row where the band ends inside its last pieces.
fn lines_with_ghosts(cut: &Cut) -> impl Iterator<Item = Spot> {
    let (width, height) = (cut.piece_width as u32, cut.piece_height as u32);
    let (last_column, last_row) =
        ((cut.columns.len() % cut.piece_width) as u32 + 1, (cut.height % cut.piece_height) as u32 + 1);
    (0..width + 2).flat_map(move |column| {
        let whole = column == 0 || column > width || column == last_column;
        let rows: Vec<u32> = if whole { (0..height + 2).collect() } else { vec![0, last_row, height + 1] };
        rows.into_iter().map(move |row| (column, row))
    })
}

/// The ghosts of one line, grouped by their source.
fn sources(cuts: &[Cut], cut: &Cut, (column, row): Spot, topology: &Topology) -> Vec<(Option<Source>, Mask)> {
    let (left, right) = (cut.columns.start as i64, cut.columns.end as i64);
    let (width, height) = (cuts[cuts.len() - 1].columns.end as i64, cut.height as i64);
    let in_ring =
        column == 0 || column as usize > cut.piece_width || row == 0 || row as usize > cut.piece_height;
    let mut groups: Vec<(Option<Source>, Mask)> = Vec::new();
    let xs =
        (0..cut.lanes).map(|lane| (lane, left + (lane * cut.piece_width) as i64 + i64::from(column) - 1));
    for (lane, x) in xs.take_while(|&(_, x)| x <= right) {
        let ys = (0..BITS).map(|bit| (bit, (bit * cut.piece_height) as i64 + i64::from(row) - 1));
        for (bit, y) in
            ys.take_while(|&(_, y)| y <= height).filter(|&(_, y)| in_ring || x == right || y == height)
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
            let group = group.unwrap_or_else(|| push(&mut groups, (source, Mask::default())));
            groups[group].1[lane] |= 1 << bit;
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
    let band = cuts.partition_point(|cut| cut.columns.end <= x as usize);
    let (x, width, height) =
        (x - cuts[band].columns.start as u32, cuts[band].piece_width as u32, cuts[band].piece_height as u32);
    let from_lane = if reverse_lanes { cuts[band].lanes as u32 - 1 - x / width } else { x / width };
    let from_bit = if reverse_bits { BITS as u32 - 1 - y / height } else { y / height };
    Source {
        band,
        view: View { spot: (x % width + 1, y % height + 1), reverse_lanes, reverse_bits },
        lanes_away: from_lane as isize - lane as isize,
        bits_away: (bit as u32).wrapping_sub(from_bit) % 32,
    }
}
