//! Runs several soups at once, far apart on one plane.
//!
//! A soup keeps about six tiles awake, too few to pay for a step or to fill the processor's pipeline. Each place in
//! the pot lies alike on the tiles, so a soup's course depends on neither its place nor its company.

use super::course::{Ending, STRIDE, Seen, Soup, Tools};
use crate::analysis::{Clock, Moment, settling_time};
use crate::engine::tiles::SIDE;
use crate::kernel::Kernel;
use crate::pattern::{Bitmap, Canvas};
use crate::rule::Rule;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// More would not stay in the first-level cache.
const SOUPS: usize = 8;
/// The columns from one soup to the next: whole tiles, and far more than light crosses in a soup's budget.
const APART: i64 = (SIDE as i64) << 20;
/// The top-left cell of a soup's bitmap that puts its last 16 rows and columns in the middle of a tile.
const CORNER: i64 = -10;
/// To find a lifespan, moments are kept this far apart through the last generations in which it usually lies.
const MOMENTS_APART: i64 = 4 * STRIDE;
const LAST_GENERATIONS: i64 = 6 * MOMENTS_APART;

pub(super) struct Pot {
    tools: Tools,
    soups: Vec<Soup>,
}

/// A soup that has ended.
pub(super) struct Ended<'a> {
    pub number: u64,
    pub ending: Ending,
    soup: &'a Soup,
    tools: &'a mut Tools,
}

impl Ended<'_> {
    /// Calls `found` with the apgcode of each object that it settled into.
    pub fn objects(&mut self, mut found: impl FnMut(&str)) {
        let (rule, recogniser) = (self.tools.recogniser.rule().clone(), &mut self.tools.recogniser);
        for part in &self.soup.parts {
            recogniser.objects(part, &mut |object| {
                object.identity(&rule).apgcode().into_iter().for_each(&mut found)
            });
        }
    }
}

impl Pot {
    pub fn new(rule: &Rule, kernel: &Kernel, cancelled: &Arc<AtomicBool>) -> Pot {
        Pot {
            tools: Tools::new(rule, kernel, cancelled),
            soups: (0..SOUPS).map(|_| Soup::default()).collect(),
        }
    }

    /// Runs the numbered soups that `next` gives to their ends, which come in any order.
    pub fn run(&mut self, next: impl Iterator<Item = (u64, Bitmap)>, ended: impl FnMut(Ended)) {
        self.run_with(next, |_, _| {}, ended);
    }

    /// The exact lifespan of a soup that had settled by a time. This costs about twice as much as running it.
    pub fn lifespan(&mut self, cells: Bitmap, at_most: i64) -> Option<u64> {
        let mut first = Canvas::default();
        first.stamp(0, CORNER, CORNER, &cells);
        let (mut moments, mut settled) = (vec![Moment { time: 0, pattern: first.into_pattern() }], None);
        let is_kept = |time| time % MOMENTS_APART == 0 && time >= at_most - LAST_GENERATIONS;
        self.run_with(
            [(0, cells)].into_iter(),
            |soup, tools| moments.extend(is_kept(soup.time).then(|| soup.moment(tools))),
            |Ended { ending, soup, .. }| settled = Some((ending, soup.parts.clone())),
        );
        let (Ending::Settled(time), parts) = settled? else { return None };
        let (timeline, recogniser) = (self.tools.timeline(0), &mut self.tools.recogniser);
        let clock = &mut Clock::until(&self.tools.cancelled);
        let end = settling_time(&timeline, &moments, (&parts, time), recogniser, clock);
        Some(end.ok()?.time.unsigned_abs())
    }

    fn run_with(
        &mut self,
        next: impl Iterator<Item = (u64, Bitmap)>,
        mut at_each_look: impl FnMut(&Soup, &mut Tools),
        mut ended: impl FnMut(Ended),
    ) {
        let (Pot { tools, soups }, mut next) = (self, next.fuse());
        tools.tiles.clear();
        loop {
            let free = soups.iter_mut().zip(0..).filter(|(soup, _)| soup.number.is_none());
            for ((soup, place), (number, cells)) in free.zip(&mut next) {
                soup.begin(number);
                tools.tiles.flip(0, place * APART + CORNER, CORNER, &cells);
            }
            if soups.iter().all(|soup| soup.number.is_none()) {
                return;
            }
            tools.tiles.step(STRIDE as u64);

            soups.iter_mut().for_each(|soup| soup.seen.clear());
            tools.tiles.survey(|tile, corner, population, is_awake| {
                let place = (corner.0 + APART / 2) as u64 / APART as u64;
                soups[place as usize].seen.push(Seen { tile, corner, population, is_awake });
            });
            for soup in soups.iter_mut() {
                let Some(number) = soup.number else { continue };
                soup.time += STRIDE;
                at_each_look(soup, tools);
                let Some(ending) = soup.look(tools) else {
                    soup.lift_ships(tools);
                    continue;
                };
                ended(Ended { number, ending, soup, tools });
                soup.seen.iter().for_each(|seen| tools.tiles.discard(seen.tile));
                soup.number = None;
            }
        }
    }
}
