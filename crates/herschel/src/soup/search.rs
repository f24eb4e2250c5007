//! Shares soups among threads.
//!
//! A search goes in batches. Each thread takes the next number until the batch's time is up and finishes every
//! soup that it takes, so a batch is a range with no holes, and the haul between batches is one that can be saved.

use super::course::Ending;
use super::haul::{LONGEST_LIVED, SAMPLES, UNDECIDED_SAMPLES};
use super::pot::{Ended, Pot};
use super::{Grower, Haul, HaulError, LongLived, SeedRange, Tally};
use crate::kernel::Kernel;
use crate::simulation::Options;
use foldhash::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const BATCH: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_millis(50);
/// What a thread may hold while it runs a soup that uses up its budget.
const BYTES_PER_THREAD: usize = 24 << 20;

impl Haul {
    /// Runs those soups of a range that the haul lacks, on all cores.
    pub fn search(&mut self, range: &SeedRange) -> Result<(), HaulError> {
        self.search_with(range, &Options::default(), |_, _| ControlFlow::Continue(()))
    }

    /// Searches with the options' threads, or as many as their memory has room for.
    ///
    /// `progress` is called many times a second with the haul, which grows every two seconds and may be saved, and
    /// the number of soups that this call has run. If it breaks, the soups under way are finished and counted.
    pub fn search_with(
        &mut self,
        range: &SeedRange,
        options: &Options,
        mut progress: impl FnMut(&Haul, u64) -> ControlFlow<()>,
    ) -> Result<(), HaulError> {
        range.first.checked_add(range.soups).ok_or(HaulError::TooMany)?;
        self.ranges_with(&self.missing(range))?;
        let (kernel, before) = (Kernel::new(&self.rule), self.soups());
        let threads = options
            .threads
            .min(options.memory / BYTES_PER_THREAD)
            .min(range.soups.try_into().unwrap_or(usize::MAX));
        let mut pots: Vec<Pot> = (0..threads.max(1)).map(|_| Pot::new(&self.rule, &kernel)).collect();
        let mut flow = ControlFlow::Continue(());
        while let Some(gap) = self.missing(range).first().filter(|_| flow.is_continue()) {
            let batch = self.batch(gap, &mut pots, |soups| {
                flow = progress(self, self.soups() - before + soups);
                flow
            })?;
            self.merge(&batch)?;
        }
        Ok(())
    }

    /// The haul of the first soups of a range. Of their lifespans it has those that may rank in this haul.
    fn batch(
        &self,
        range: &SeedRange,
        pots: &mut [Pot],
        mut progress: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Haul, HaulError> {
        let (next, stop, began) = (AtomicU64::new(range.first), AtomicBool::new(false), Instant::now());
        let take = || {
            next.fetch_update(Relaxed, Relaxed, |next| {
                (next < range.end() && !stop.load(Relaxed)).then(|| next + 1)
            })
            .ok()
        };
        let seed = |number: u64| format!("{}{number}", range.seed);
        let mut due = began;
        let mut supervise = || {
            let now = Instant::now();
            if now >= due && !stop.load(Relaxed) {
                due = now + BETWEEN_REPORTS;
                stop.store(
                    progress(next.load(Relaxed) - range.first).is_break() || now - began >= BATCH,
                    Relaxed,
                );
            }
        };
        let shares = on_each(pots, &mut supervise, |pot, between_soups| {
            let mut share = Share::default();
            let soups = std::iter::from_fn(take).map(|number| (number, self.symmetry.bitmap(&seed(number))));
            pot.run(soups, |soup| {
                share.add(soup, self.lifespan_to_match());
                between_soups();
            });
            share
        });

        let mut batch = Haul::new(&self.rule, self.symmetry)?;
        batch.ranges.push(SeedRange::new(&range.seed, range.first..next.into_inner()));
        let mut contenders = Vec::new();
        for share in shares {
            for (apgcode, count) in share.census {
                batch.census.entry(apgcode).or_default().add(&count.tally(seed), SAMPLES)?;
            }
            for (grower, count) in share.growing {
                batch.growing.entry(grower).or_default().add(&count.tally(seed), SAMPLES)?;
            }
            batch.undecided.add(&share.undecided.tally(seed), UNDECIDED_SAMPLES)?;
            contenders.extend(share.contenders);
        }
        batch.longest_lived = self.time_contenders(contenders, &range.seed, pots);
        Ok(batch)
    }

    /// The least lifespan that may rank.
    fn lifespan_to_match(&self) -> u64 {
        self.longest_lived.get(LONGEST_LIVED - 1).map_or(0, |last| last.lifespan)
    }

    /// Finds exact lifespans, from the soup that may have lasted longest down, until the rest cannot rank.
    fn time_contenders(
        &self,
        mut contenders: Vec<(u64, u64)>,
        root: &str,
        pots: &mut [Pot],
    ) -> Vec<LongLived> {
        contenders.sort_unstable();
        let ranking = Mutex::new((contenders, self.clone()));
        let lock = || ranking.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let take = || {
            let (contenders, ranking) = &mut *lock();
            contenders.pop_if(|(at_most, _)| *at_most >= ranking.lifespan_to_match())
        };
        on_each(pots, &mut || {}, |pot, _| {
            while let Some((at_most, number)) = take() {
                let seed = format!("{root}{number}");
                if let Some(lifespan) = pot.lifespan(self.symmetry.bitmap(&seed), at_most.cast_signed()) {
                    lock().1.rank(LongLived { seed, lifespan });
                }
            }
        });
        lock().1.longest_lived.iter().filter(|soup| !self.longest_lived.contains(soup)).cloned().collect()
    }
}

/// Does work with each pot at once. The first is worked on this thread, and is given `supervise` to call.
fn on_each<T: Send>(
    pots: &mut [Pot],
    supervise: &mut dyn FnMut(),
    work: impl Fn(&mut Pot, &mut dyn FnMut()) -> T + Sync,
) -> Vec<T> {
    let Some((first, others)) = pots.split_first_mut() else { return Vec::new() };
    std::thread::scope(|scope| {
        // A thread that the system refuses only leaves more for the others.
        let spawn = |pot| std::thread::Builder::new().spawn_scoped(scope, || work(pot, &mut || {})).ok();
        let threads: Vec<_> = others.iter_mut().map_while(spawn).collect();
        let mut results = vec![work(first, supervise)];
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        results.extend(joined);
        results
    })
}

/// What one thread finds in a batch.
#[derive(Default)]
struct Share {
    census: HashMap<String, Count>,
    growing: HashMap<Grower, Count>,
    undecided: Count,
    /// The soups that may be among the longest-lived: the most that each can have lasted, and its number.
    contenders: Vec<(u64, u64)>,
}

impl Share {
    fn add(&mut self, mut soup: Ended, lifespan_to_match: u64) {
        let (census, number) = (&mut self.census, soup.number);
        match soup.ending {
            Ending::Settled(time) => {
                soup.objects(|apgcode| match census.get_mut(apgcode) {
                    Some(count) => count.note(number, SAMPLES),
                    None => census.entry(apgcode.into()).or_default().note(number, SAMPLES),
                });
                if time.unsigned_abs() >= lifespan_to_match {
                    self.contenders.push((time.unsigned_abs(), number));
                }
            }
            Ending::Grows(growth) => {
                let [across, down] = growth.shift.map(i64::unsigned_abs);
                let grower = Grower {
                    period: growth.period.unsigned_abs(),
                    dx: across.max(down),
                    dy: across.min(down),
                };
                self.growing.entry(grower).or_default().note(number, SAMPLES);
            }
            Ending::Undecided => self.undecided.note(number, UNDECIDED_SAMPLES),
        }
    }
}

/// A tally that knows its samples by their numbers.
#[derive(Default)]
struct Count {
    count: u64,
    lowest: Vec<u64>,
}

impl Count {
    fn note(&mut self, number: u64, most_samples: usize) {
        self.count += 1;
        if self.lowest.get(most_samples - 1).is_none_or(|&last| number < last)
            && let Err(place) = self.lowest.binary_search(&number)
        {
            self.lowest.insert(place, number);
            self.lowest.truncate(most_samples);
        }
    }

    fn tally(self, seed: impl Fn(u64) -> String) -> Tally {
        Tally { count: self.count, samples: self.lowest.into_iter().map(seed).collect() }
    }
}
