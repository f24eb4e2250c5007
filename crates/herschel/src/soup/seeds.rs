//! Which soups a haul holds.

use std::cmp::Ordering;
use std::ops::Range;

/// The soups whose seeds are a root followed by each of some consecutive numbers, in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SeedRange {
    /// The root.
    pub seed: String,
    /// The number of the first soup.
    pub first: u64,
    /// How many soups there are.
    pub soups: u64,
}

/// Why [`Haul::choose_root`](super::Haul::choose_root) found no root.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RootError {
    /// Its roots, and the one that was given.
    #[error("the seeds differ: {} and {}", .0.join(", "), .1)]
    Different(Vec<String>, String),
    /// None was given, and it has several.
    #[error("it has several seeds, so one of them must be picked")]
    Several,
    /// None was given, and it holds supplied patterns under these.
    #[error("it has patterns already; give their seed, {}, to go on with the same ones, or another to add new ones", .0.join(" or "))]
    Supplied(Vec<String>),
}

impl SeedRange {
    /// The soups of a root that have these numbers.
    pub fn new(seed: impl Into<String>, numbers: Range<u64>) -> SeedRange {
        SeedRange {
            seed: seed.into(),
            first: numbers.start,
            soups: numbers.end.saturating_sub(numbers.start),
        }
    }

    pub(super) fn end(&self) -> u64 {
        self.first.saturating_add(self.soups)
    }

    /// The seed of a soup that is in both. The roots may differ: `a1` and `a11` both have `a110`.
    pub(super) fn shared_with(&self, other: &SeedRange) -> Option<String> {
        let (short, long) = if self.seed.len() <= other.seed.len() { (self, other) } else { (other, self) };
        let digits = long.seed.strip_prefix(&short.seed)?;
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit()) && !digits.starts_with('0');
        let prefix = if digits.is_empty() { 0 } else { digits.parse::<u64>().ok().filter(|_| is_number)? };
        // Under the short root, the long one's numbers of each length are consecutive too.
        (1..=20).find_map(|length| {
            let (least, bound) = (if length == 1 { 0 } else { 10u128.pow(length - 1) }, 10u128.pow(length));
            let offset = u128::from(prefix).checked_mul(bound)?;
            let first = offset.checked_add(least.max(long.first.into()))?.max(short.first.into());
            let end = offset.checked_add(bound.min(long.end().into()))?.min(short.end().into());
            (first < end).then(|| format!("{}{first}", short.seed))
        })
    }

    /// What is left of it without these sorted ranges' soups of the same root.
    pub(super) fn without(&self, others: &[SeedRange]) -> Vec<SeedRange> {
        let (mut gaps, mut next) = (Vec::new(), self.first);
        for other in others.iter().filter(|other| other.seed == self.seed) {
            gaps.push(next..other.first.min(self.end()));
            next = next.max(other.end());
        }
        gaps.push(next..self.end());
        gaps.into_iter().filter(|gap| !gap.is_empty()).map(|gap| SeedRange::new(&self.seed, gap)).collect()
    }
}

/// Sorts ranges and joins those that touch, or gives the seed of a soup that is in two of them.
pub(super) fn coalesced(mut ranges: Vec<SeedRange>) -> Result<Vec<SeedRange>, String> {
    ranges.retain(|range| range.soups > 0);
    ranges.sort_unstable();
    for (at, range) in ranges.iter().enumerate() {
        // Among ranges of the same root only the next can overlap it. Longer roots sort directly after those.
        let later = &ranges[at + 1..];
        let others = &later[later.partition_point(|other| other.seed == range.seed)..];
        let longer = others.iter().take_while(|other| other.seed.starts_with(&range.seed));
        if let Some(seed) = later.first().into_iter().chain(longer).find_map(|other| range.shared_with(other))
        {
            return Err(seed);
        }
    }
    ranges.dedup_by(|next, range| {
        let touches = next.seed == range.seed && next.first == range.end();
        range.soups += if touches { next.soups } else { 0 };
        touches
    });
    Ok(ranges)
}

/// Orders seeds by the number that ends them, which among those of one root is the order of their soups.
pub(super) fn by_number(a: &str, b: &str) -> Ordering {
    fn key(seed: &str) -> (usize, &str, &str) {
        let (root, digits) = seed.split_at(seed.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        (digits.len(), digits, root)
    }
    key(a).cmp(&key(b))
}
