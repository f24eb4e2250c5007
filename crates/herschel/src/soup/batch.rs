//! Runs several soups at once, far apart on one plane.
//!
//! A soup keeps about six tiles awake, too few to repay a step's overhead or to fill the processor's pipeline. Every
//! slot of a batch has the same alignment to the tiles, so a soup's result depends neither on its slot nor on the other
//! soups.

use super::running::{Ending, STRIDE, Soup, TileSummary, Workspace};
use super::start::Start;
use crate::analysis::parts::Part;
use crate::analysis::{Monitor, TimedPattern, settling_time};
use crate::engine::tiles::SIDE;
use crate::kernel::Kernel;
use crate::rule::Rule;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// More would not stay in the first-level cache.
const SOUPS: usize = 8;
/// The columns from one soup to the next: whole tiles, and far more than light crosses in a soup's budget.
const SPACING: i64 = (SIDE as i64) << 20;
/// How far right and down a soup is moved, to put 16×16 cells at the origin in the middle of a tile.
const OFFSET: i64 = 6;
/// To find a lifespan, snapshots are kept this far apart during the last generations, where it usually lies.
const SNAPSHOT_INTERVAL: i64 = 4 * STRIDE;
const LAST_GENERATIONS: i64 = 6 * SNAPSHOT_INTERVAL;

pub(super) struct SoupBatch {
    workspace: Workspace,
    soups: Vec<Soup>,
}

/// A soup that has ended.
pub(super) struct FinishedSoup {
    pub number: u64,
    pub ending: Ending,
    pub start: Start,
    /// What it settled into, if it did.
    pub parts: Vec<Part>,
}

impl FinishedSoup {
    /// A time by which it had settled, unless that shows its lifespan to be less than `least`.
    pub fn may_last(&self, least: u64) -> Option<i64> {
        match self.ending {
            Ending::Settled(time) if time.unsigned_abs() >= least => Some(time),
            _ => None,
        }
    }
}

impl SoupBatch {
    pub fn new(rule: &Rule, kernel: &Kernel, cancelled: &Arc<AtomicBool>) -> SoupBatch {
        SoupBatch {
            workspace: Workspace::new(rule, kernel, cancelled),
            soups: (0..SOUPS).map(|_| Soup::default()).collect(),
        }
    }

    /// Runs the numbered soups that `next` gives to their ends, which come in any order.
    pub fn run(&mut self, next: impl Iterator<Item = (u64, Start)>, ended: impl FnMut(FinishedSoup)) {
        self.run_with(next, |_, _| {}, ended);
    }

    /// Calls `found` with the apgcode of each object in some parts.
    pub fn objects(&mut self, parts: &[Part], mut found: impl FnMut(&str)) {
        let (rule, recogniser) = (self.workspace.recogniser.rule().clone(), &mut self.workspace.recogniser);
        for part in parts {
            recogniser.objects(part, &mut |object| {
                object.identity(&rule).apgcode().into_iter().for_each(&mut found)
            });
        }
    }

    /// The exact lifespan of a soup that had settled by a time. This costs about twice as much as running it.
    pub fn lifespan(&mut self, start: &Start, at_most: i64) -> Option<u64> {
        let (mut snapshots, mut settled) =
            (vec![TimedPattern { time: 0, pattern: start.pattern(OFFSET, OFFSET) }], None);
        let is_kept = |time| time % SNAPSHOT_INTERVAL == 0 && time >= at_most - LAST_GENERATIONS;
        self.run_with(
            [(0, start.clone())].into_iter(),
            |soup, workspace| snapshots.extend(is_kept(soup.time).then(|| soup.snapshot(workspace))),
            |FinishedSoup { ending, parts, .. }| settled = Some((ending, parts)),
        );
        let (Ending::Settled(time), parts) = settled? else { return None };
        let (timeline, recogniser) = (self.workspace.timeline(0), &mut self.workspace.recogniser);
        let monitor = &mut Monitor::until(&self.workspace.cancelled);
        let end = settling_time(&timeline, &snapshots, (&parts, time), recogniser, monitor);
        Some(end.ok()?.time.unsigned_abs())
    }

    fn run_with(
        &mut self,
        next: impl Iterator<Item = (u64, Start)>,
        mut at_each_check: impl FnMut(&Soup, &mut Workspace),
        mut ended: impl FnMut(FinishedSoup),
    ) {
        let (SoupBatch { workspace, soups }, mut next) = (self, next.fuse());
        workspace.tiles.restart(false);
        loop {
            let free = soups.iter_mut().zip(0..).filter(|(soup, _)| soup.number.is_none());
            for ((soup, place), (number, start)) in free.zip(&mut next) {
                start.lay(&mut workspace.tiles, place * SPACING + OFFSET, OFFSET);
                soup.begin(number, start);
            }
            if soups.iter().all(|soup| soup.number.is_none()) {
                return;
            }
            workspace.tiles.step(STRIDE as u64);

            soups.iter_mut().for_each(|soup| soup.seen.clear());
            workspace.tiles.survey(|tile, corner, population, is_awake| {
                let place = (corner.0 + SPACING / 2) as u64 / SPACING as u64;
                soups[place as usize].seen.push(TileSummary { tile, corner, population, is_awake });
            });
            for soup in soups.iter_mut() {
                let Some(number) = soup.number else { continue };
                soup.time += STRIDE;
                at_each_check(soup, workspace);
                let Some(ending) = soup.check(workspace) else {
                    soup.lift_ships(workspace);
                    continue;
                };
                let (start, parts) = (std::mem::take(&mut soup.start), soup.parts.drain(..).collect());
                ended(FinishedSoup { number, ending, start, parts });
                soup.seen.iter().for_each(|seen| workspace.tiles.discard(seen.tile));
                soup.number = None;
            }
        }
    }
}
