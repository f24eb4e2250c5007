//! Two rules that take turns, as in `B3/S23|B/S12345678`. The first takes an even generation to the next.

use super::{Family, Rule, Transition};
use std::mem::discriminant;
use std::sync::Arc;

/// Parses what stands before and after the `|`.
pub(super) fn read(even: &str, odd: &str) -> Result<Rule, String> {
    if odd.contains('|') {
        return Err("only two rules can alternate".into());
    }
    let half = |text: &str| text.parse::<Rule>().map_err(|error| error.to_string());
    let halves @ [even, odd] = &[half(even)?, half(odd)?];
    let can_alternate = |rule: &Rule| match &rule.0 {
        Family::LifeLike(rule) => !rule.is_wolfram(),
        Family::LongRange(rule) => rule.cyclic_threshold().is_none(),
        Family::Margolus(_) => true,
        _ => false,
    };
    let shape = |rule: &Rule| (discriminant(&rule.0), rule.states(), rule.parity([1, 0]));
    if even == odd {
        Ok(even.clone())
    } else if !halves.iter().all(can_alternate) || shape(even) != shape(odd) {
        Err("both halves must be life-like, long-range, triangular or Margolus, with the same number of states".into())
    } else if halves.iter().any(|rule| Transition::new(rule, false).has_live_background()) {
        Err("a rule that alternates cannot have B0".into())
    } else {
        Ok(Rule(Family::Alternating(Arc::new(halves.clone()))))
    }
}

pub(super) fn describe([even, odd]: &[Rule; 2]) -> String {
    let (first, second) = (even.describe(), odd.describe());
    format!("An even generation follows {even}.\n{first}\nAn odd generation follows {odd}.\n{second}")
}
