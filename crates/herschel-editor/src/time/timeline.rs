//! The timeline's scale. An *age* counts generations from the first, and the *span* is the age of the furthest.
//!
//! A short timeline is even. A long one gives its left half to the first thousand generations, and its right half to
//! the rest on a logarithmic scale, so that the start stays in reach after a jump of any length.

use herschel::Generation;

const EARLY: u32 = 1000;

fn is_even(span: &Generation) -> bool {
    *span <= (2 * EARLY).into()
}

/// It goes by the digits, since a generation may be too large for a float.
fn log10(age: &Generation) -> f64 {
    let digits = age.to_string();
    let (high, low) = digits.split_at(digits.len().min(15));
    high.parse().map_or(0.0, f64::log10) + low.len() as f64
}

pub fn share_at(age: &Generation, span: &Generation) -> f64 {
    let early = f64::from(EARLY);
    let share = if is_even(span) {
        age.to_f64() / span.to_f64().max(1.0)
    } else if *age <= EARLY.into() {
        age.to_f64() / early / 2.0
    } else {
        0.5 + (log10(age) - early.log10()) / (log10(span) - early.log10()) / 2.0
    };
    share.min(1.0)
}

/// In the logarithmic half it is a round number, of three significant digits.
pub fn age_at(share: f64, span: &Generation) -> Generation {
    let (share, early) = (share.max(0.0), f64::from(EARLY));
    let (high, zeros) = match share {
        1.0.. => return span.clone(),
        _ if is_even(span) => (span.to_f64() * share, 0.0),
        ..=0.5 => (2.0 * early * share, 0.0),
        _ => {
            let log = early.log10() + (2.0 * share - 1.0) * (log10(span) - early.log10());
            (100.0 * 10f64.powf(log.fract()), log.floor() - 2.0)
        }
    };
    let age = format!("{}{}", high.round() as u32, "0".repeat(zeros as usize)).parse().ok();
    age.filter(|age| age < span).unwrap_or_else(|| span.clone())
}

#[test]
fn every_part_of_any_span_is_in_reach() {
    for span in ["1", "1200", "2001", "1e9", "1e400"].map(|span| span.parse::<Generation>().unwrap()) {
        let ages: Vec<_> = (0..=200).map(|step| age_at(f64::from(step) / 200.0, &span)).collect();
        assert!(ages.is_sorted() && ages[0].is_zero() && ages[1] <= 10u32.into() && ages[200] == span);
        assert!(ages.iter().all(|age| age_at(share_at(age, &span), &span) == *age), "{span}");
    }
}
