//! Guns and puffers.
//!
//! At one moment, set aside each part that is still on its course a long *span* later. What remains is the *core*.
//! If a span later the core is the same, perhaps moved, and there are more parts, the pattern is taken to go on
//! like that. This is watching, not proof: the parts that are yet to be made are not followed.

use super::arithmetic::divisors;
use super::parts::{Cell, Extent, Part, REACH, Velocity, cells_of, clusters, last_meeting, near_times};
use super::{Cutoff, Inquiry, Moment, Verdict};

/// The core's period divides this many times the population's, which a symmetric core shortens.
const BEATS: i64 = 12;
/// The longest period of a part that is set aside.
const LONGEST_PART: i64 = 120;
/// A symmetric pattern may have a core for each of its images.
const MOST_CORES: usize = 8;
/// Cores that move apart are matched cell by cell, which is quadratic.
const MOST_MATCHED_CELLS: usize = 4000;

pub(crate) struct Growth {
    pub period: i64,
    /// That of the largest core, if there are several.
    pub shift: [i64; 2],
    pub(super) cells_per_period: u64,
    /// What is set aside at the start and the end of a span, and the periods in it.
    pub(super) parts: [Vec<Part>; 2],
    pub(super) periods: i64,
}

impl Growth {
    pub fn verdict(&self) -> Verdict {
        if self.shift == [0, 0] { Verdict::Gun } else { Verdict::Puffer }
    }
}

/// The least period in which the population rises by the same again and again, if it has done so three times. The
/// rise may differ from phase to phase, since a lightweight spaceship has 9 cells or 12.
pub(super) fn beat(populations: &[i64]) -> Option<i64> {
    let rises = |period: usize| populations.iter().zip(&populations[period..]).map(|(then, now)| now - then);
    let period = (1..=populations.len() / 3)
        .find(|&period| rises(period).zip(rises(period).skip(period)).all(|(a, b)| a == b))?;
    (populations[period] > populations[0]).then_some(period as i64)
}

/// Looks two spans ahead of a moment, by which the population has had this beat.
pub(super) fn explain(
    inquiry: &mut Inquiry,
    now: &Moment,
    beat: i64,
    least_span: i64,
) -> Result<Option<Growth>, Cutoff> {
    let span = (least_span / (BEATS * beat) + 1) * BEATS * beat;
    if now.time + 2 * span > inquiry.horizon {
        return Ok(None);
    }
    let (mut run, mut cells) = (inquiry.timeline.enter(now)?, Vec::new());
    for spans in 0..3 {
        run.go_to(now.time + spans * span, inquiry.clock)?;
        let Some(listed) = cells_of(&run.moment().pattern, inquiry.recogniser.most_cells()) else {
            return Ok(None);
        };
        cells.push(listed);
    }
    let gain = cells[1].len().saturating_sub(cells[0].len());
    if gain == 0 || cells[1].len() + gain != cells[2].len() {
        return Ok(None);
    }
    let time = now.time + span;
    let (old_core, old_parts) = peel(inquiry, &cells[0], &cells[1], now.time, span)?;
    let (new_core, parts) = peel(inquiry, &cells[1], &cells[2], time, span)?;
    let Some(cores) = pair_up(old_core, new_core) else { return Ok(None) };

    // Something that is bound to be hit, however far away, may change everything.
    let further = inquiry.recogniser.reach() - REACH;
    let is_threatened = |(cells, shift): &Core| {
        let Extent { low, high } = Extent::of(cells);
        let [low, high] = [low, high].map(|ends| [ends[0] + shift[0], ends[1] + shift[1]]);
        let core = (Extent { low, high }.grown(further), Velocity { shift: *shift, period: span });
        let mut others = parts.iter().filter(|part| !part.velocity().equals(core.1));
        others.any(|part| {
            near_times(core, (part.hull_at(time), part.velocity())).is_some_and(|near| *near.end() > span)
        })
    };
    let recogniser = &mut *inquiry.recogniser;
    if cores.iter().any(is_threatened)
        || inquiry.clock.during(|go_on| last_meeting(recogniser, &parts, time + span, time, go_on))?.is_some()
    {
        return Ok(None);
    }

    for periods in divisors(span).into_iter().rev() {
        let period = span / periods;
        let whole =
            cores.iter().flat_map(|(_, shift)| *shift).chain([gain as i64]).all(|it| it % periods == 0);
        if whole
            && (period % 2 == 0 || !inquiry.timeline.rule.strobes())
            && recur(inquiry, now, &cores, period, periods)?
        {
            let (shift, cells_per_period) =
                (cores[0].1.map(|shift| shift / periods), (gain as i64 / periods) as u64);
            return Ok(Some(Growth { period, shift, cells_per_period, parts: [old_parts, parts], periods }));
        }
    }
    Ok(None)
}

/// A core's cells, and how far they move in a span.
type Core = (Vec<Cell>, [i64; 2]);

fn has(cells: &[Cell], cell: Cell) -> bool {
    cells.binary_search(&cell).is_ok()
}

/// The core of the cells at `time`, and the parts that are set aside because they are among the `later` ones.
fn peel(
    inquiry: &mut Inquiry,
    cells: &[Cell],
    later: &[Cell],
    time: i64,
    span: i64,
) -> Result<(Vec<Cell>, Vec<Part>), Cutoff> {
    let (mut rest, mut parts) = (cells.to_vec(), Vec::new());
    // Close gliders in a stream, or blinkers in a row, are one cluster with the core that makes them.
    for reach in [inquiry.recogniser.reach(), inquiry.timeline.rule.range()] {
        for cluster in clusters(&std::mem::take(&mut rest), reach) {
            inquiry.clock.check()?;
            let part = inquiry.recogniser.recognise(&cluster, time, LONGEST_PART);
            match part.filter(|part| part.cells_at(time + span).all(|cell| has(later, cell))) {
                Some(part) => parts.push(part),
                None => rest.extend(cluster),
            }
        }
        rest.sort_unstable();
    }
    // A puffer may leave what does not repeat piece by piece, such as a wick. In a gun nothing else is left.
    let moving: Vec<Cell> = rest.iter().copied().filter(|&cell| !has(later, cell)).collect();
    Ok((if moving.is_empty() { rest } else { moving }, parts))
}

/// Splits the old cells into cores, the largest first, that each moved as a whole to give the new ones.
fn pair_up(mut old: Vec<Cell>, mut new: Vec<Cell>) -> Option<Vec<Core>> {
    let mut cores = Vec::new();
    while old.len() == new.len() && cores.len() < MOST_CORES {
        let first = *old.first()?;
        let fit = |&[dx, dy]: &[i64; 2]| old.iter().filter(|cell| has(&new, cell.moved(dx, dy))).count();
        let mut shifts = new.iter().map(|cell| [cell.x - first.x, cell.y - first.y]);
        let [dx, dy] = match shifts.next().filter(|shift| fit(shift) == old.len()) {
            Some(shift) => shift,
            None if old.len() > MOST_MATCHED_CELLS => return None,
            None => new.iter().map(|cell| [cell.x - first.x, cell.y - first.y]).max_by_key(fit)?,
        };
        let core: Vec<Cell> = old.extract_if(.., |cell| has(&new, cell.moved(dx, dy))).collect();
        new.retain(|cell| !has(&core, cell.moved(-dx, -dy)));
        cores.push((core, [dx, dy]));
        if old.is_empty() {
            cores.sort_by_key(|(cells, _)| std::cmp::Reverse(cells.len()));
            return Some(cores);
        }
    }
    None
}

/// Whether the cores are in their places after one period and after two, with so many periods in a span.
fn recur(
    inquiry: &mut Inquiry,
    now: &Moment,
    cores: &[Core],
    period: i64,
    periods: i64,
) -> Result<bool, Cutoff> {
    let mut run = inquiry.timeline.enter(now)?;
    for laps in 1..=2 {
        run.go_to(now.time + laps * period, inquiry.clock)?;
        let cells = cells_of(&run.moment().pattern, inquiry.recogniser.most_cells()).unwrap_or_default();
        let is_there = |(core, shift): &Core| {
            let [dx, dy] = shift.map(|shift| shift / periods * laps);
            core.iter().all(|cell| has(&cells, cell.moved(dx, dy)))
        };
        if !cores.iter().all(is_there) {
            return Ok(false);
        }
    }
    Ok(true)
}
