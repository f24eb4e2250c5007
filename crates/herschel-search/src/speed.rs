//! A spaceship's speed, and the limits that a rule sets to it.

use crate::SearchError;
use crate::error::refuse;
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A shift and a least period, written `c/3`, `2c/4`, `c/4 diagonal` or `(2,1)c/6`. It is not reduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Speed {
    /// The longer side of the shift, which is at least 1.
    pub(crate) far: u32,
    pub(crate) near: u32,
    pub(crate) period: u32,
}

impl Speed {
    /// Refuses a speed at which no pattern of the rule can go on moving.
    ///
    /// If the front of a pattern, along some direction, gains at most so much in one or two generations, a
    /// spaceship gains no more on average. In Conway's rule that gives the known limit, 2(|dx| + |dy|) ≤ period.
    pub(crate) fn check(self, table: &Table) -> Result<(), SearchError> {
        let (far, near, period) = (u64::from(self.far), u64::from(self.near), u64::from(self.period));
        let limits = [(1, 0), (1, 1), (2, 1)].into_iter().flat_map(|normal| [(normal, 1), (normal, 2)]);
        let least = limits.map(|((a, b), generations)| {
            let needed = (a as u64 * far + b as u64 * near) * generations as u64;
            (most_gained(table, (a, b), generations) as u64, needed)
        });
        let periods: Option<Vec<u64>> =
            least.map(|(gain, needed)| (gain > 0).then(|| needed.div_ceil(gain))).collect();
        match periods.and_then(|periods| periods.into_iter().max()) {
            None => refuse!("this rule has no spaceships: no pattern can grow past its own outline"),
            Some(least) if period < least => {
                refuse!("{self} is too fast for this rule: that shift needs a period of at least {least}")
            }
            Some(_) => Ok(()),
        }
    }
}

/// The most by which the greatest `ax + by` of a pattern's cells can grow in so many generations.
fn most_gained(table: &Table, (a, b): (i32, i32), generations: i32) -> i32 {
    fn is_alive(table: &Table, cells: &[(i32, i32)], (x, y): (i32, i32), generation: i32) -> bool {
        if generation == 0 {
            return cells.contains(&(x, y));
        }
        table.next_of(|dx, dy| is_alive(table, cells, (x + dx, y + dy), generation - 1))
    }
    let reach = -generations..=generations;
    let cone = reach.clone().flat_map(|x| reach.clone().map(move |y| (x, y)));
    let can_gain = |&gain: &i32| {
        let behind: Vec<_> = cone.clone().filter(|(x, y)| a * x + b * y <= -gain).collect();
        (1..1u32 << behind.len()).any(|set| {
            let cells: Vec<_> = (0..behind.len()).filter(|i| set >> i & 1 == 1).map(|i| behind[i]).collect();
            is_alive(table, &cells, (0, 0), generations)
        })
    };
    (1..=(a + b) * generations).rev().find(can_gain).unwrap_or(0)
}

impl FromStr for Speed {
    type Err = SearchError;

    fn from_str(text: &str) -> Result<Speed, SearchError> {
        let parse = || {
            let text = text.to_lowercase().replace(' ', "");
            let (shift, rest) = text.split_once('c')?;
            let (period, direction) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
            let period = if period.is_empty() { 1 } else { period.strip_prefix('/')?.parse().ok()? };
            let length = |text: &str| text.parse().ok().map(i32::unsigned_abs);
            let cells = || if shift.is_empty() { Some(1) } else { shift.parse().ok() };
            let (dx, dy) = match (shift.strip_prefix('('), direction) {
                (Some(pair), "") => {
                    let (dx, dy) = pair.strip_suffix(')')?.split_once(',')?;
                    (length(dx)?, length(dy)?)
                }
                (None, "" | "o" | "orthogonal") => (cells()?, 0),
                (None, "d" | "diagonal") => (cells()?, cells()?),
                _ => return None,
            };
            let speed = Speed { far: dx.max(dy), near: dx.min(dy), period };
            (speed.far > 0 && period > 0).then_some(speed)
        };
        let Some(speed) = parse() else {
            refuse!("write a speed as c/3, 2c/4, \"c/4 diagonal\" or \"(2,1)c/6\"");
        };
        Ok(speed)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Speed { far, near, period } = *self;
        let cells = if far == 1 { String::new() } else { far.to_string() };
        match near {
            0 => write!(f, "{cells}c/{period} orthogonal"),
            _ if near == far => write!(f, "{cells}c/{period} diagonal"),
            _ => write!(f, "({far},{near})c/{period}"),
        }
    }
}
