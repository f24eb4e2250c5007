//! The period with which a population rises, from as few generations as will show it.

use num_integer::Integer;

/// The longest period of a population of output that is found apart from the core's. It is a ship's, as a rule.
const LONGEST_OUTPUT: usize = 256;
/// The most populations in which it is sought, which takes a small part of a second.
const MOST_COMPARED: usize = 1 << 16;

/// A period in which the population rises by a constant amount. The rise may differ from phase to phase, since a
/// lightweight spaceship has 9 cells or 12.
pub(in crate::analysis) fn population_period(populations: &[i64]) -> Option<i64> {
    let latest = &populations[populations.len().saturating_sub(MOST_COMPARED)..];
    let period = seen_thrice(populations).or_else(|| of_core_and_output(latest))?;
    Some(period as i64)
}

fn rises(populations: &[i64], lag: usize) -> impl Iterator<Item = i64> {
    populations.iter().zip(&populations[lag..]).map(|(then, now)| now - then)
}

fn seen_thrice(populations: &[i64]) -> Option<usize> {
    let repeats = |&period: &usize| {
        rises(populations, period).zip(rises(populations, period).skip(period)).all(|(a, b)| a == b)
    };
    (1..=populations.len() / 3).find(repeats).filter(|&period| populations[period] > populations[0])
}

/// The rise over the output's period has the core's period, and the other way round. So little more than one period of
/// a slow core shows their common multiple.
fn of_core_and_output(populations: &[i64]) -> Option<usize> {
    let longest = LONGEST_OUTPUT.min(populations.len() / 8);
    // Each shorter period divides one of these.
    let periods = (longest / 2 + 1..=longest).filter_map(|lag| {
        let core = least_period(&Vec::from_iter(rises(populations, lag)))?;
        let made = Vec::from_iter(rises(populations, core));
        let output = least_period(&made)?;
        (made[..output].iter().sum::<i64>() > 0).then(|| core.lcm(&output))
    });
    periods.min()
}

/// The least period of some numbers, if a fifth of them repeat with it. This is Knuth, Morris and Pratt's method.
fn least_period(numbers: &[i64]) -> Option<usize> {
    // For each count, the most of the first numbers that are also the last of that many.
    let mut borders = vec![0; numbers.len() + 1];
    for (at, number) in numbers.iter().enumerate().skip(1) {
        let mut border = borders[at];
        while border > 0 && numbers[border] != *number {
            border = borders[border];
        }
        borders[at + 1] = border + usize::from(numbers[border] == *number);
    }
    let repeated = borders[numbers.len()];
    (repeated > numbers.len() / 5).then_some(numbers.len() - repeated)
}
