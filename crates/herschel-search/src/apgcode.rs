//! Catagolue's codes, from phases that are already known. The library would run the pattern again to find its period,
//! which takes far longer than the search takes to find it.

use crate::Cell;
use crate::check::orientations;
use std::collections::BTreeMap;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub(crate) fn apgcode(phases: &[Vec<Cell>], moves: bool) -> String {
    match phases {
        _ if moves => format!("xq{}_{}", phases.len(), shape(phases)),
        [still] => format!("xs{}_{}", still.len(), shape(phases)),
        _ => format!("xp{}_{}", phases.len(), shape(phases)),
    }
}

/// The shortest spelling of any phase in any orientation, and then the first in ASCII order.
pub(crate) fn shape(phases: &[Vec<Cell>]) -> String {
    let spellings = phases.iter().flat_map(|phase| orientations(phase)).map(|cells| spelling(&cells));
    spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

/// The extended Wechsler format: a digit for each column of each strip of five rows.
fn spelling(cells: &[Cell]) -> String {
    let mut columns = BTreeMap::new();
    for &(x, y) in cells {
        *columns.entry((y / 5, x)).or_insert(0) |= 1 << (y % 5);
    }
    let (mut code, mut strip, mut next) = (String::new(), 0, 0);
    for ((its_strip, x), bits) in columns {
        while strip < its_strip {
            code.push('z');
            (strip, next) = (strip + 1, 0);
        }
        while next < x {
            let gap = (x - next).min(39);
            match gap {
                ..4 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            next += gap;
        }
        code.push(DIGITS[bits].into());
        next += 1;
    }
    code
}
