//! A census of patterns that someone supplies, where no seed makes them.
//!
//! One thread waits for the texts, so that a slow source holds up neither a save nor Ctrl-C. The workers read them.

use super::running::MOST_CELLS;
use super::search::{Supply, Workers, locked};
use super::start::Start;
use super::{Haul, HaulError, SeedRange, Symmetry};
use crate::format::{Cause, Diagnostic, Document, Format, ReadOptions};
use crate::simulation::Options;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// A pattern must keep clear of the others in its batch, and all of them within a thread's memory.
const WIDEST: u32 = 1 << 20;
const MOST_SQUARES: usize = 1024;
const READING_MEMORY: usize = 16 << 20;
/// A longer sample is known only by its number, so that a haul stays small.
pub(super) const LONGEST_SAMPLE: usize = 10_000;
/// The texts that wait for a worker.
const QUEUE: usize = 64;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

type Text = Result<String, Diagnostic>;

impl Haul {
    /// Runs the patterns in some texts as soups, which are numbered as the range says. The symmetry must be
    /// [`Symmetry::STDIN`]. Those that the haul has are skipped, so the same range must get the same texts.
    ///
    /// Each is read strictly with `read`. It must be in the haul's rule and on the plane, with at most 50,000 cells,
    /// in 1,024 squares of 32×32 and a box of 2^20 a side. One that is not is `refused` by its number, and the rest go
    /// on. The other arguments are those of [`Self::search_with`].
    ///
    /// ```
    /// use herschel::{Haul, Options, ReadOptions, Rule, SeedRange, Symmetry, pattern_texts};
    /// use std::ops::ControlFlow::Continue;
    ///
    /// let mut haul = Haul::new(&Rule::LIFE, Symmetry::STDIN)?;
    /// let (range, texts) = (SeedRange::new("mine_", 1..u64::MAX), pattern_texts("4o!\n3o!".as_bytes()));
    /// let (read, options) = (ReadOptions::default(), Options::default());
    /// haul.search_texts(&range, texts, &read, &options, |why| panic!("{why}"), |_, _| Continue(()))?;
    /// let (_, blinkers) = haul.census()[0];
    /// assert_eq!(haul.source(&blinkers.samples[0]).unwrap(), "3o!");
    /// # Ok::<(), herschel::HaulError>(())
    /// ```
    pub fn search_texts(
        &mut self,
        range: &SeedRange,
        texts: impl Iterator<Item = Result<String, Diagnostic>> + Send + 'static,
        read: &ReadOptions,
        options: &Options,
        mut refused: impl FnMut(Diagnostic),
        mut progress: impl FnMut(&Haul, u64) -> ControlFlow<()>,
    ) -> Result<(), HaulError> {
        if self.symmetry != Symmetry::STDIN {
            return Err(HaulError::DifferentSymmetries(self.symmetry, Symmetry::STDIN));
        }
        range.first.checked_add(range.soups).ok_or(HaulError::TooMany)?;
        let ((sender, receiver), numbers) = (sync_channel(QUEUE), range.first..range.end());
        std::thread::spawn(move || numbers.zip(texts).try_for_each(|(_, text)| sender.send(text)).is_ok());
        let supply = Supplied {
            texts: Mutex::new(receiver),
            next: range.first.into(),
            has_ended: false.into(),
            root: &range.seed,
            missing: self.missing(range),
            before: self.clone(),
            read: ReadOptions { strict: true, memory: READING_MEMORY, ..read.clone() },
            refusals: Mutex::default(),
            differing: OnceLock::new(),
        };
        let mut workers = Workers::new(self, options, range.soups);
        while !supply.has_ended.load(Relaxed) && !workers.is_stopped() {
            let pass = self.pass(&range.seed, &supply, &mut workers, &mut progress)?;
            if let Some(seed) = supply.differing.get() {
                return Err(HaulError::DifferentPattern(seed.clone()));
            }
            let mut refusals = std::mem::take(&mut *locked(&supply.refusals));
            refusals.sort_by_key(|&(number, _)| number);
            refusals.into_iter().for_each(|(_, why)| refused(why));
            self.merge(&pass)?;
        }
        Ok(())
    }

    /// A pattern as RLE, on one line and with no header.
    pub(super) fn sample_text(&self, start: &Start) -> String {
        let (document, mut file) =
            (Document { rule: self.rule.clone(), ..start.pattern(0, 0).into() }, Vec::new());
        document.write(&mut file, Format::Rle).expect("RLE holds any small pattern");
        let runs: String =
            String::from_utf8_lossy(&file).lines().filter(|line| !line.contains('=')).collect();
        if runs == "!" { "b!".into() } else { runs }
    }
}

struct Supplied<'a> {
    texts: Mutex<Receiver<Text>>,
    /// It changes only while `texts` is locked.
    next: AtomicU64,
    has_ended: AtomicBool,
    root: &'a str,
    missing: Vec<SeedRange>,
    before: Haul,
    read: ReadOptions,
    refusals: Mutex<Vec<(u64, Diagnostic)>>,
    /// The seed of a sample that is not the pattern which came for it.
    differing: OnceLock<String>,
}

impl Supply for Supplied<'_> {
    fn take(&self, stop: &AtomicBool) -> Option<(u64, Option<Start>)> {
        let (number, text) = self.receive(stop)?;
        let later = self.missing.partition_point(|gap| gap.end() <= number);
        if self.missing.get(later).is_some_and(|gap| gap.first <= number) {
            let start = self.start(number, text).map_err(|why| locked(&self.refusals).push((number, why)));
            return Some((number, start.ok()));
        }
        let seed = format!("{}{number}", self.root);
        if let Some(sample) = self.before.patterns.get(&seed)
            && !self.start(number, text).is_ok_and(|start| self.before.sample_text(&start) == *sample)
        {
            self.differing.get_or_init(|| seed);
            self.has_ended.store(true, Relaxed);
        }
        Some((number, None))
    }

    fn next(&self) -> u64 {
        self.next.load(Relaxed)
    }
}

impl Supplied<'_> {
    fn receive(&self, stop: &AtomicBool) -> Option<(u64, Text)> {
        let texts = locked(&self.texts);
        while !stop.load(Relaxed) && !self.has_ended.load(Relaxed) {
            match texts.recv_timeout(BETWEEN_LOOKS) {
                Ok(text) => return Some((self.next.fetch_add(1, Relaxed), text)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.has_ended.store(true, Relaxed),
            }
        }
        None
    }

    fn start(&self, number: u64, text: Text) -> Result<Start, Diagnostic> {
        let name = format!("pattern {number}");
        let refuse = |cause, message: String| Err(Diagnostic::new(cause, message).in_file(&name));
        let text = text.map_err(|why| why.in_file(&name))?;
        let Document { pattern, rule, topology, generation, .. } = self.read.parse(&name, &text)?.document;
        if rule != self.before.rule {
            return refuse(
                Cause::Rule,
                format!("its rule is {rule}, and the census is in {}", self.before.rule),
            );
        } else if !topology.is_plane() {
            return refuse(Cause::Malformed, "it has a grid, and a census runs on the plane".into());
        } else if rule.strobes() && generation.0.bit(0) {
            return refuse(Cause::Malformed, format!("in {rule} a census starts from an even generation"));
        }
        let is_wide = pattern.bounds().is_some_and(|bounds| bounds.width.max(bounds.height) > WIDEST.into());
        let pattern = (!is_wide && pattern.population() <= MOST_CELLS.into()).then(|| pattern.at_origin());
        match pattern.filter(|pattern| pattern.near_leaves().count() <= MOST_SQUARES) {
            Some(pattern) => Ok(Start::of(&pattern)),
            None => refuse(
                Cause::Limit,
                "it is past a census's limit of 50,000 cells, in 1,024 squares of 32×32 and a box of 2^20 a side".into(),
            ),
        }
    }
}
