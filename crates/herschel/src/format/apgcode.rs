//! The cells of an apgcode, which follow its prefix.
//!
//! They are cut into strips five rows high. `0`–`9` and `a`–`v` are a column with its lowest bit on top, `w` is
//! two blank columns, `x` three, `y` and one more character from 4 to 39, and `z` starts the next strip.
//!
//! A Generations rule has several *layers* in one box, joined by `_`. The first holds the live cells and the second the
//! dying ones. The others give, in binary from the lowest bit, how many more states each dying cell will pass through.

use crate::pattern::State;

pub(crate) const STRIP: u64 = 5;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The layers that hold a cell which is not dead, as bits, in a rule of this many states.
pub(crate) fn layers_of(state: State, states: u16) -> u16 {
    if state == 1 || states == 2 { 1 } else { 4 * (states - u16::from(state)) - 2 }
}

/// The code of one phase in one orientation. The cells, each with its layers, may lie anywhere and in any order.
pub(crate) fn encode(cells: impl Iterator<Item = ((i64, i64), u16)> + Clone) -> String {
    let (left, top, used) =
        cells.clone().fold((i64::MAX, i64::MAX, 1), |(left, top, used), ((x, y), layers)| {
            (left.min(x), top.min(y), used | layers)
        });
    let layer = |layer: u32| {
        let cells = cells.clone().filter(|(_, layers)| layers >> layer & 1 == 1);
        encode_layer(cells.map(|((x, y), _)| (x.abs_diff(left), y.abs_diff(top))))
    };
    (1..=used.ilog2()).fold(layer(0), |code, more| code + "_" + &layer(more))
}

fn encode_layer(cells: impl Iterator<Item = (u64, u64)>) -> String {
    let mut bits: Vec<_> = cells.map(|(x, y)| (y / STRIP, x, 1usize << (y % STRIP))).collect();
    bits.sort_unstable();

    let mut code = String::new();
    let (mut strip, mut next) = (0, 0);
    for column in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (its_strip, x, _) = column[0];
        while strip < its_strip {
            code.push('z');
            (strip, next) = (strip + 1, 0);
        }
        while next < x {
            let gap = (x - next).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            next += gap;
        }
        code.push(DIGITS[column.iter().fold(0, |all, (_, _, bit)| all | bit)].into());
        next += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}

/// The x, strip and bits of each column that is spelt out, or the text from a fault on.
pub(crate) fn columns(code: &str) -> impl Iterator<Item = Result<(u64, u64, u8), &str>> {
    let (mut characters, mut x, mut strip) = (code.chars(), 0, 0);
    std::iter::from_fn(move || {
        loop {
            let place = characters.as_str();
            match characters.next()?.to_digit(36) {
                Some(bits @ 0..32) => {
                    x += 1;
                    return Some(Ok((x - 1, strip, bits as u8)));
                }
                Some(32) => x += 2,
                Some(33) => x += 3,
                Some(34) => match characters.next().and_then(|more| more.to_digit(36)) {
                    Some(more) => x += 4 + u64::from(more),
                    None => return Some(Err(place)),
                },
                Some(_) => (x, strip) = (0, strip + 1),
                None => return Some(Err(place)),
            }
        }
    })
}
