//! Shares soups among threads.
//!
//! A search runs in passes of two seconds. Each thread takes the next soup's number until the pass is over, and
//! finishes every soup that it takes, so the haul can be saved between passes. The calling thread only supervises. A
//! search that is stopped cancels the soups that are slow to finish, which leaves holes in the pass's range.

use super::batch::{FinishedSoup, SoupBatch};
use super::candidates::Candidates;
use super::haul::{LONGEST_LIVED, SAMPLES, UNDECIDED_SAMPLES};
use super::running::Ending;
use super::start::Start;
use super::supplied::LONGEST_SAMPLE;
use super::{Grower, Haul, HaulError, LongLived, SeedRange, Symmetry, Tally};
use crate::kernel::Kernel;
use crate::os::Instant;
use crate::simulation::Options;
use foldhash::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const PASS: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_millis(50);
/// How long a search that is stopped waits for the soups under way, and then for the lifespans of those that ended.
const GRACE: Duration = Duration::from_millis(500);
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
    /// the number of soups that this call has run. If it breaks, the soups under way have half a second to
    /// finish. The rest count as not yet run, so a later search runs them.
    pub fn search_with(
        &mut self,
        range: &SeedRange,
        options: &Options,
        mut progress: impl FnMut(&Haul, u64) -> ControlFlow<()>,
    ) -> Result<(), HaulError> {
        if self.symmetry == Symmetry::STDIN {
            return Err(HaulError::NoSeeds);
        }
        range.first.checked_add(range.soups).ok_or(HaulError::TooMany)?;
        self.ranges_with(&self.missing(range))?;
        let mut workers = Workers::new(self, options, range.soups);
        while let Some(gap) = self.missing(range).first().filter(|_| !workers.is_stopped()) {
            let supply = Seeded { range: gap, symmetry: self.symmetry, next: gap.first.into() };
            let pass = self.pass(&range.seed, &supply, &mut workers, &mut progress)?;
            self.merge(&pass)?;
        }
        Ok(())
    }

    /// Runs one pass over the next soups of a supply, and returns their haul. It includes only the lifespans that may
    /// rank in this haul.
    pub(super) fn pass(
        &self,
        root: &str,
        supply: &dyn Supply,
        Workers { workers, cancelled, timing_cancelled, stopped, soups_before }: &mut Workers,
        progress: &mut dyn FnMut(&Haul, u64) -> ControlFlow<()>,
    ) -> Result<Haul, HaulError> {
        let (mut first, stop, began) = (supply.next(), AtomicBool::new(false), Instant::now());
        let seed = |number: u64| format!("{root}{number}");
        let mut due = began;
        let mut supervise = || {
            let now = Instant::now();
            if now >= due {
                due = now + BETWEEN_REPORTS;
                let soups = self.soups() - *soups_before + (supply.next() - first);
                *stopped = stopped.or_else(|| progress(self, soups).is_break().then_some(now));
                stop.store(stopped.is_some() || now - began >= PASS, Relaxed);
                cancelled.store(stopped.is_some_and(|since| now - since >= GRACE), Relaxed);
                timing_cancelled.store(stopped.is_some_and(|since| now - since >= 2 * GRACE), Relaxed);
            }
        };
        let (ranking, to_match) = (Mutex::new(self.clone()), AtomicU64::new(self.lifespan_to_match()));
        let all_totals =
            run_workers(workers, &mut supervise, |SoupWorker { batch, timing }, between_soups| {
                let (mut totals, mut skipped) = (ThreadTotals::default(), Vec::new());
                let soups = std::iter::from_fn(|| supply.take(&stop)).filter_map(|(number, start)| {
                    skipped.extend(start.is_none().then_some(number));
                    Some((number, start?))
                });
                let mut count = |soup: FinishedSoup| {
                    let time = soup.may_last(to_match.load(Relaxed));
                    let lifespan = time.and_then(|time| timing.lifespan(&soup.start, time));
                    if time.is_some() && timing_cancelled.load(Relaxed) {
                        return totals.not_run.push(soup.number);
                    }
                    let mut is_sample = totals.add(&soup, timing);
                    if let Some(lifespan) = lifespan {
                        let mut ranking = locked(&ranking);
                        is_sample |= ranking.rank(LongLived { seed: seed(soup.number), lifespan });
                        to_match.store(ranking.lifespan_to_match(), Relaxed);
                    }
                    if is_sample && self.symmetry == Symmetry::STDIN {
                        let text =
                            Some(self.sample_text(&soup.start)).filter(|text| text.len() <= LONGEST_SAMPLE);
                        totals.patterns.extend(text.map(|text| (seed(soup.number), text)));
                    }
                };
                let (mut candidates, mut unfinished) = (Candidates::default(), Vec::new());
                batch.run(soups, |soup| {
                    match soup.may_last(to_match.load(Relaxed)) {
                        _ if cancelled.load(Relaxed) => unfinished.push(soup.number),
                        Some(_) => candidates.push(soup),
                        None => count(soup),
                    }
                    if candidates.are_due() {
                        candidates.longest_first().for_each(&mut count);
                    }
                    between_soups();
                });
                candidates.longest_first().for_each(count);
                totals.not_run.extend(skipped.into_iter().chain(unfinished));
                totals
            });

        let mut pass = Haul::new(&self.rule, self.symmetry)?;
        let mut ends: Vec<u64> = all_totals.iter().flat_map(|totals| &totals.not_run).copied().collect();
        ends.push(supply.next());
        ends.sort_unstable();
        for end in ends {
            pass.ranges.extend((first < end).then(|| SeedRange::new(root, first..end)));
            first = end.saturating_add(1);
        }
        for totals in all_totals {
            for (apgcode, count) in totals.census {
                pass.census.entry(apgcode).or_default().add(&count.tally(seed), SAMPLES)?;
            }
            for (grower, count) in totals.growing {
                pass.growing.entry(grower).or_default().add(&count.tally(seed), SAMPLES)?;
            }
            pass.undecided.add(&totals.undecided.tally(seed), UNDECIDED_SAMPLES)?;
            pass.patterns.extend(totals.patterns);
        }
        pass.longest_lived = std::mem::take(&mut locked(&ranking).longest_lived);
        pass.longest_lived.retain(|soup| !self.longest_lived.contains(soup));
        Ok(pass)
    }

    /// The least lifespan that may rank.
    fn lifespan_to_match(&self) -> u64 {
        self.longest_lived.get(LONGEST_LIVED - 1).map_or(0, |last| last.lifespan)
    }
}

/// Where a pass gets its soups, which have consecutive numbers.
pub(super) trait Supply: Sync {
    /// The next number, with its soup if that is to be run. There is none at the end, or once `stop` is set.
    fn take(&self, stop: &AtomicBool) -> Option<(u64, Option<Start>)>;

    /// The first number that has not been taken.
    fn next(&self) -> u64;
}

struct Seeded<'a> {
    range: &'a SeedRange,
    symmetry: Symmetry,
    next: AtomicU64,
}

impl Supply for Seeded<'_> {
    fn take(&self, stop: &AtomicBool) -> Option<(u64, Option<Start>)> {
        let after = |number: u64| (number < self.range.end() && !stop.load(Relaxed)).then(|| number + 1);
        let number = self.next.fetch_update(Relaxed, Relaxed, after).ok()?;
        Some((number, Some(self.symmetry.start(&format!("{}{number}", self.range.seed)))))
    }

    fn next(&self) -> u64 {
        self.next.load(Relaxed)
    }
}

/// What a search keeps from one pass to the next.
pub(super) struct Workers {
    workers: Vec<SoupWorker>,
    cancelled: Arc<AtomicBool>,
    timing_cancelled: Arc<AtomicBool>,
    /// When it was told to stop.
    stopped: Option<Instant>,
    soups_before: u64,
}

impl Workers {
    pub fn new(haul: &Haul, options: &Options, soups: u64) -> Workers {
        let (kernel, cancelled, timing_cancelled) = (Kernel::new(&haul.rule), Arc::default(), Arc::default());
        let threads = options
            .threads
            .min(options.memory / BYTES_PER_THREAD)
            .min(soups.try_into().unwrap_or(usize::MAX));
        let batch = |cancelled| SoupBatch::new(&haul.rule, &kernel, cancelled);
        let workers = (0..threads.max(1))
            .map(|_| SoupWorker { batch: batch(&cancelled), timing: batch(&timing_cancelled) })
            .collect();
        Workers { workers, cancelled, timing_cancelled, stopped: None, soups_before: haul.soups() }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }
}

/// One thread's batches.
struct SoupWorker {
    batch: SoupBatch,
    /// Runs again a soup that may be among the longest-lived, for its exact lifespan. It also names objects.
    timing: SoupBatch,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives each worker a thread, and calls `supervise` on this one until they are done.
fn run_workers(
    workers: &mut [SoupWorker],
    supervise: &mut dyn FnMut(),
    work: impl Fn(&mut SoupWorker, &mut dyn FnMut()) -> ThreadTotals + Sync,
) -> Vec<ThreadTotals> {
    let (count, idle) = (workers.len(), Mutex::new(workers.iter_mut()));
    let work = &|between_soups: &mut dyn FnMut()| {
        let worker = locked(&idle).next();
        worker.map(|worker| work(worker, between_soups))
    };
    std::thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends, even by a panic.
        let (working, done) = channel::<()>();
        let spawn = |working| {
            let job = move || {
                let _until_done = working;
                work(&mut || {})
            };
            std::thread::Builder::new().spawn_scoped(scope, job).ok()
        };
        // A thread that the system refuses only leaves more for the others, or for this one.
        let threads: Vec<_> = std::iter::repeat_n(working, count).map_while(spawn).collect();
        if threads.is_empty() {
            return Vec::from_iter(work(supervise));
        }
        supervise();
        while done.recv_timeout(BETWEEN_REPORTS) == Err(RecvTimeoutError::Timeout) {
            supervise();
        }
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.filter_map(|totals| totals.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

/// What one thread finds in a pass.
#[derive(Default)]
struct ThreadTotals {
    census: HashMap<String, NumberedTally>,
    growing: HashMap<Grower, NumberedTally>,
    undecided: NumberedTally,
    /// The numbers of the soups that it took and did not finish.
    not_run: Vec<u64>,
    /// The seed and the text of each supplied pattern that may be a sample.
    patterns: Vec<(String, String)>,
}

impl ThreadTotals {
    /// Returns whether the soup is a sample of anything.
    fn add(&mut self, soup: &FinishedSoup, batch: &mut SoupBatch) -> bool {
        let (census, number) = (&mut self.census, soup.number);
        match &soup.ending {
            Ending::Settled(_) => {
                let mut is_sample = false;
                batch.objects(&soup.parts, |apgcode| {
                    is_sample |= match census.get_mut(apgcode) {
                        Some(count) => count.note(number, SAMPLES),
                        None => census.entry(apgcode.into()).or_default().note(number, SAMPLES),
                    }
                });
                is_sample
            }
            Ending::Grows(growth) => {
                let grower = Grower::new(growth.period.unsigned_abs(), growth.shift.map(i64::unsigned_abs));
                self.growing.entry(grower).or_default().note(number, SAMPLES)
            }
            Ending::Undecided => self.undecided.note(number, UNDECIDED_SAMPLES),
        }
    }
}

/// A tally whose samples are soups' numbers instead of seeds.
#[derive(Default)]
struct NumberedTally {
    count: u64,
    lowest: Vec<u64>,
}

impl NumberedTally {
    /// Returns whether the soup is among the samples.
    fn note(&mut self, number: u64, most_samples: usize) -> bool {
        self.count += 1;
        let is_sample = self.lowest.get(most_samples - 1).is_none_or(|&last| number <= last);
        if is_sample && let Err(place) = self.lowest.binary_search(&number) {
            self.lowest.insert(place, number);
            self.lowest.truncate(most_samples);
        }
        is_sample
    }

    fn tally(self, seed: impl Fn(u64) -> String) -> Tally {
        Tally { count: self.count, samples: self.lowest.into_iter().map(seed).collect() }
    }
}
