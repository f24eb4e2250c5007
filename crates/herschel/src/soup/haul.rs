//! What a search has found.

use super::Symmetry;
use super::seeds::{RootError, SeedRange, by_number, coalesced};
use crate::analysis::{Canonical, FateKind, name_of};
use crate::rule::Rule;
use std::collections::{BTreeMap, HashSet};

pub(super) const SAMPLES: usize = 10;
/// Undecided soups are the interesting ones, so more of them are kept.
pub(super) const UNDECIDED_SAMPLES: usize = 1000;
pub(super) const LONGEST_LIVED: usize = 10;

/// A census of soups in one rule and symmetry.
///
/// It depends only on which soups it holds, never on threads, time or the order of merging, and it stays small
/// for any number of them.
///
/// ```
/// use herschel::{Haul, Rule, SeedRange, Symmetry};
///
/// let mut haul = Haul::new(&Rule::LIFE, Symmetry::default())?;
/// haul.search(&SeedRange::new("example_", 0..100))?;
/// let (commonest, tally) = haul.census()[0];
/// assert_eq!((haul.name_of(commonest), tally.samples.len()), (Some("block"), 10));
/// assert_eq!(Haul::from_json(&haul.to_json())?, haul);
/// # Ok::<(), herschel::HaulError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Haul {
    pub(super) rule: Rule,
    pub(super) symmetry: Symmetry,
    pub(super) ranges: Vec<SeedRange>,
    pub(super) census: BTreeMap<String, Tally>,
    pub(super) longest_lived: Vec<LongLived>,
    pub(super) growing: BTreeMap<Grower, Tally>,
    pub(super) undecided: Tally,
    /// The RLE of each sample that was supplied, by its seed.
    pub(super) patterns: BTreeMap<String, String>,
}

/// How often something came up, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The number of objects, or of soups.
    pub count: u64,
    /// The seeds of the ten lowest-numbered soups that have it, or of a thousand undecided ones.
    pub samples: Vec<String>,
}

/// A soup that took long to settle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongLived {
    /// Its seed.
    pub seed: String,
    /// The generation at which it settles or dies.
    pub lifespan: u64,
}

/// A way in which a soup grows for ever. Directions are not told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Grower {
    /// The period of its core.
    pub period: u64,
    /// How far the core moves in that time along each axis, the greater distance first.
    pub shift: (u64, u64),
}

impl Grower {
    pub(super) fn new(period: u64, [across, down]: [u64; 2]) -> Grower {
        Grower { period, shift: (across.max(down), across.min(down)) }
    }

    /// Whether it is a gun or a puffer.
    pub fn fate(&self) -> FateKind {
        if self.shift == (0, 0) { FateKind::Gun } else { FateKind::Puffer }
    }
}

/// Why a haul could not be started, read or added to. The haul is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HaulError {
    /// The rule's objects have no apgcodes.
    #[error("a census needs a life-like or Generations rule with the square's symmetry, which {0} is not")]
    UnsuitableRule(Rule),
    /// Two hauls are in different rules.
    #[error("the rules differ: {0} and {1}")]
    DifferentRules(Box<Rule>, Box<Rule>),
    /// Two hauls have different symmetries.
    #[error("the symmetries differ: {0} and {1}")]
    DifferentSymmetries(Symmetry, Symmetry),
    /// The soup with this seed would be counted twice.
    #[error("the soup {0:?} would be counted twice")]
    SharedSoup(String),
    /// The pattern that came for this seed is not the one that the haul has.
    #[error("the pattern {0:?} differs from the one that was counted before")]
    DifferentPattern(String),
    /// The symmetry is [`Symmetry::STDIN`], so seeds make no soups.
    #[error("a census of the symmetry stdin needs patterns to be supplied")]
    NoSeeds,
    /// A count or a soup's number would pass 2^64.
    #[error("a count or a soup's number would pass 2^64")]
    TooMany,
    /// The text is not a haul, for this reason.
    #[error("it is not a haul: {0}")]
    Malformed(String),
    /// The haul is in a format that this release does not know.
    #[error("it is a haul of version {0}, and this release reads only versions 1 and 2")]
    UnknownVersion(u64),
}

impl Haul {
    /// A haul of no soups.
    pub fn new(rule: &Rule, symmetry: Symmetry) -> Result<Haul, HaulError> {
        if !Canonical::exists_in(rule) || rule.life_like().is_none() || rule.tabular().is_some() {
            return Err(HaulError::UnsuitableRule(rule.clone()));
        }
        let (ranges, census, longest_lived, growing, undecided, patterns) = Default::default();
        Ok(Haul { rule: rule.clone(), symmetry, ranges, census, longest_lived, growing, undecided, patterns })
    }

    /// Adds another haul, unless its rule or symmetry differs or it shares a soup.
    pub fn merge(&mut self, other: &Haul) -> Result<(), HaulError> {
        if self.rule != other.rule {
            return Err(HaulError::DifferentRules(self.rule.clone().into(), other.rule.clone().into()));
        } else if self.symmetry != other.symmetry {
            return Err(HaulError::DifferentSymmetries(self.symmetry, other.symmetry));
        }
        let mut sum = Haul { ranges: self.ranges_with(&other.ranges)?, ..self.clone() };
        for (apgcode, tally) in &other.census {
            sum.census.entry(apgcode.clone()).or_default().add(tally, SAMPLES)?;
        }
        for (grower, tally) in &other.growing {
            sum.growing.entry(*grower).or_default().add(tally, SAMPLES)?;
        }
        sum.undecided.add(&other.undecided, UNDECIDED_SAMPLES)?;
        other.longest_lived.iter().for_each(|soup| _ = sum.rank(soup.clone()));
        sum.add_patterns(other.patterns.clone());
        *self = sum;
        Ok(())
    }

    /// The rule of its soups.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of its soups.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The number of soups.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.soups).sum()
    }

    /// Its soups, sorted, in as few ranges as can be.
    pub fn ranges(&self) -> &[SeedRange] {
        &self.ranges
    }

    /// The root of the seeds with which to continue this haul. A root that is `given` must be one of the haul's own,
    /// unless the haul is empty. The default is the haul's only root, or a new random one for an empty haul.
    /// Supplied patterns may have any root, but it must be given, to say whether they are new.
    ///
    /// ```
    /// use herschel::{Haul, Rule, SeedRange, Symmetry};
    ///
    /// let mut haul = Haul::new(&Rule::LIFE, Symmetry::default())?;
    /// haul.search(&SeedRange::new("mine_", 0..10))?;
    /// assert_eq!(haul.choose_root(None)?, "mine_");
    /// assert!(haul.choose_root(Some("other_")).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose_root(&self, given: Option<&str>) -> Result<String, RootError> {
        let mut known: Vec<String> = self.ranges.iter().map(|range| range.seed.clone()).collect();
        known.dedup();
        let is_supplied = self.symmetry == Symmetry::STDIN;
        match (given.map(String::from), &known[..]) {
            (Some(root), _) if is_supplied || known.is_empty() || known.contains(&root) => Ok(root),
            (Some(root), _) => Err(RootError::Different(known, root)),
            (None, []) => Ok(format!("s{:012x}_", crate::os::random_seed() >> 16)),
            (None, _) if is_supplied => Err(RootError::Supplied(known)),
            (None, [root]) => Ok(root.clone()),
            (None, _) => Err(RootError::Several),
        }
    }

    /// The soups of a range that it does not have under that root.
    pub fn missing(&self, range: &SeedRange) -> Vec<SeedRange> {
        range.without(&self.ranges)
    }

    /// The objects that its settled soups left, by apgcode: the commonest first, and then in ASCII order.
    pub fn census(&self) -> Vec<(&str, &Tally)> {
        commonest_first(self.census.iter().map(|(apgcode, tally)| (apgcode.as_str(), tally)))
    }

    /// The name of the object with this apgcode, if it has one in the haul's rule.
    pub fn name_of(&self, apgcode: &str) -> Option<&'static str> {
        name_of(apgcode, &self.rule)
    }

    /// The ten soups with the longest lifespans, the longest first.
    pub fn longest_lived(&self) -> &[LongLived] {
        &self.longest_lived
    }

    /// The soups that grow for ever, the commonest kind first. They add nothing to the census.
    pub fn growing(&self) -> Vec<(Grower, &Tally)> {
        commonest_first(self.growing.iter().map(|(grower, tally)| (*grower, tally)))
    }

    /// The soups that were not explained within 131,072 generations and 50,000 cells. They add nothing to the census.
    pub fn undecided(&self) -> &Tally {
        &self.undecided
    }

    /// What [`Document::resolve`](crate::Document::resolve) takes for the soup with this seed, without its rule.
    /// For a supplied pattern that is its RLE, which is kept if it is a sample and has up to 10,000 characters.
    pub fn source(&self, seed: &str) -> Option<String> {
        match self.symmetry {
            Symmetry::STDIN => self.patterns.get(seed).cloned(),
            symmetry => Some(format!("soup:{symmetry}:{seed}")),
        }
    }

    /// Adds supplied patterns, and keeps only those of the samples.
    pub(super) fn add_patterns(&mut self, mut more: BTreeMap<String, String>) {
        self.patterns.append(&mut more);
        if !self.patterns.is_empty() {
            let tallies = self.census.values().chain(self.growing.values()).chain([&self.undecided]);
            let long_lived = self.longest_lived.iter().map(|soup| &soup.seed);
            let samples: HashSet<_> = tallies.flat_map(|tally| &tally.samples).chain(long_lived).collect();
            self.patterns.retain(|seed, _| samples.contains(seed));
        }
    }

    pub(super) fn ranges_with(&self, more: &[SeedRange]) -> Result<Vec<SeedRange>, HaulError> {
        let ranges = [&self.ranges, more].concat();
        let total = ranges.iter().try_fold(0u64, |total, range| {
            range.first.checked_add(range.soups).and(total.checked_add(range.soups))
        });
        total.ok_or(HaulError::TooMany)?;
        coalesced(ranges).map_err(HaulError::SharedSoup)
    }

    /// Adds a soup to the longest-lived, and tells whether it ranks among them.
    pub(super) fn rank(&mut self, soup: LongLived) -> bool {
        let order =
            |a: &LongLived| soup.lifespan.cmp(&a.lifespan).then_with(|| by_number(&a.seed, &soup.seed));
        let place = self.longest_lived.partition_point(|other| order(other).is_le());
        self.longest_lived.insert(place, soup);
        self.longest_lived.truncate(LONGEST_LIVED);
        place < LONGEST_LIVED
    }
}

fn commonest_first<'a, K>(tallies: impl Iterator<Item = (K, &'a Tally)>) -> Vec<(K, &'a Tally)> {
    let mut tallies: Vec<_> = tallies.collect();
    tallies.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.count));
    tallies
}

impl Tally {
    pub(super) fn add(&mut self, other: &Tally, most_samples: usize) -> Result<(), HaulError> {
        self.count = self.count.checked_add(other.count).ok_or(HaulError::TooMany)?;
        for seed in &other.samples {
            let place = self.samples.partition_point(|sample| by_number(sample, seed).is_le());
            self.samples.insert(place, seed.clone());
            self.samples.truncate(most_samples);
        }
        Ok(())
    }
}
