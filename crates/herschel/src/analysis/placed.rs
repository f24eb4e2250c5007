//! The objects that a pattern is made of, each with its place and phase.

use super::Canonical;
use super::components::listed;
use super::fate::{most_listed_cells, origin_of};
use super::parts::{Cell, Extent, Identity, Part, Recogniser, ShouldContinue, divide, image, pattern_of};
use super::{AnalysisError, grid, name_of};
use crate::format::Document;
use crate::geometry::{Point, Topology, Transform};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simulation::{Options, RunError, Simulation};
use foldhash::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The longest periods that are tried in turn. Most objects are found among the short ones, which fail sooner.
const LONGEST_PERIODS: [i64; 3] = [1 << 6, 1 << 11, 1 << 16];
/// The most parts among which every pair is checked for a meeting.
const MOST_PAIRED: usize = 1 << 10;

/// One still life, oscillator or spaceship in a pattern.
///
/// To make it again, [transform](Self::transform) its [shape](Self::shape), put the corner of that one's box
/// [at](Self::at) its place, and advance it by its [phase](Self::phase).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Catagolue's code for it, if the rule has two states and the square's symmetry.
    pub apgcode: Option<String>,
    /// Its name, if it is a known object of Conway's rule or behaves just like one.
    pub name: Option<&'static str>,
    /// The generations after which it repeats.
    pub period: u64,
    /// How far it moves in that time, right and down.
    pub shift: (i64, i64),
    /// The cells that its apgcode spells, or without one its sparsest phase, with the corner of their box at (0, 0).
    /// All objects of a kind have the same.
    pub shape: Pattern,
    /// How its shape is turned or reflected.
    pub transform: Transform,
    /// The fewest generations ago that it had that shape.
    pub phase: u64,
    /// Where the corner of its box was then.
    pub at: Point,
    part: Part,
    frame: Arc<Frame>,
}

/// How parts map to a document.
#[derive(Debug)]
struct Frame {
    now: i64,
    origin: Point,
    topology: Topology,
}

impl PlacedObject {
    /// Its cells as they lie in the pattern.
    pub fn pattern(&self) -> Pattern {
        let Frame { now, origin, topology } = &*self.frame;
        let cells = self.part.cells_at(*now).map(|cell| grid::wrapped(cell, topology));
        pattern_of(cells).shifted(&origin.x, &origin.y)
    }

    fn of(part: &Part, rule: &Rule, frame: &Arc<Frame>) -> PlacedObject {
        let (velocity, identity) = (part.velocity(), part.identity(rule));
        let turns = &Transform::ALL[..if rule.is_isotropic() { 8 } else { 1 }];
        let phases = (0..velocity.period).filter(|phase| (frame.now - phase) % 2 == 0 || !rule.strobes());
        let mut poses = phases.flat_map(|phase| turns.iter().map(move |&transform| (phase, transform)));
        let pose = poses.find_map(|(phase, transform)| {
            let cells = image(part.cells_at(frame.now - phase), transform.inverse());
            let is_shape = match identity {
                Identity::Cells(shape) => cells == *shape,
                Identity::Apgcode(code) => {
                    let spelt = Canonical::new(rule).spell(&cells, Transform::Identity);
                    code.split_once('_').is_some_and(|(_, cells)| cells == spelt)
                }
            };
            is_shape.then_some((phase, transform, cells))
        });
        let (phase, transform, shape) = pose.expect("its identity is one of its phases");
        let [x, y] = Extent::of(&Vec::from_iter(part.cells_at(frame.now - phase))).low;
        PlacedObject {
            apgcode: identity.apgcode().map(String::from),
            name: identity.apgcode().and_then(|apgcode| name_of(apgcode, rule)),
            period: velocity.period.unsigned_abs(),
            shift: velocity.shift.into(),
            shape: pattern_of(shape),
            transform,
            phase: phase.unsigned_abs(),
            at: Point::new(&frame.origin.x + x, &frame.origin.y + y),
            part: part.clone(),
            frame: frame.clone(),
        }
    }
}

impl Document {
    /// The still lifes, oscillators and spaceships that it is made of, in the order of their first cells row by row.
    ///
    /// They are separated as in the census of a [`Fate`](super::Fate), but they may be on course to collide. Each is
    /// what it would be alone on the plane. In a History or Super rule they are made of the live cells.
    ///
    /// It fails if some cells are no part of an object with a period of up to 65,536, and beyond 2^21 cells.
    ///
    /// ```
    /// use herschel::Document;
    ///
    /// let both: Document = "bo$2bo$3o6$8b2o$8b2o!".parse()?;
    /// let objects = both.objects()?;
    /// assert_eq!((objects[0].name, objects[0].shift), (Some("glider"), (1, 1)));
    /// assert_eq!((objects[1].name, &objects[1].at), (Some("block"), &(8, 8).into()));
    /// assert_eq!(objects[0].pattern().union(&objects[1].pattern()), both.pattern);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn objects(&self) -> Result<Vec<PlacedObject>, AnalysisError> {
        self.objects_with(&Options::default(), || ControlFlow::Continue(()))
    }

    /// As [`Self::objects`], within the options' memory. It calls `progress` very often, and fails if that breaks.
    pub fn objects_with(
        &self,
        options: &Options,
        mut progress: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Vec<PlacedObject>, AnalysisError> {
        Simulation::with_options(self, options)?;
        let (rule, origin, now) = (self.rule.plain(), origin_of(self), i64::from(self.generation.0.bit(0)));
        let recogniser = &mut Recogniser::new(&rule, most_listed_cells(options.memory));
        let cells = listed(
            &self.rule.counted(&self.pattern).shifted(-&origin.x, -&origin.y),
            recogniser.most_cells(),
        )?;
        let count = cells.len();
        // A loop of cells round a torus cannot be laid on the plane.
        let cells =
            Some(grid::unwrapped(cells, &self.topology, recogniser.reach())).filter(|it| it.len() == count);

        let mut is_stopped = false;
        let should_continue = &mut || {
            is_stopped = is_stopped || progress().is_break();
            !is_stopped
        };
        let parts = cells.and_then(|cells| parts_of(recogniser, &cells, now, should_continue));
        let frame = Arc::new(Frame { now, origin, topology: self.topology });
        let objects = parts.map(|parts| objects_in(&parts, recogniser, &frame, should_continue));
        if is_stopped {
            return Err(RunError::Stopped(self.generation.clone()).into());
        }
        objects.ok_or(AnalysisError::NotObjects)
    }
}

fn parts_of(
    recogniser: &mut Recogniser,
    cells: &[Cell],
    now: i64,
    should_continue: ShouldContinue,
) -> Option<Vec<Part>> {
    let [.., longest] = LONGEST_PERIODS;
    let parts = LONGEST_PERIODS
        .iter()
        .find_map(|&longest| divide(recogniser, cells, now, longest, should_continue))?;
    if parts.iter().all(|part| part.velocity().equals(parts[0].velocity())) {
        return Some(parts);
    }
    // Parts that will meet may be a loop, which is one object.
    let few = (parts.len() <= MOST_PAIRED).then(|| parts.clone());
    let apart = few.and_then(|parts| recogniser.kept_apart(parts, now, longest, should_continue).ok());
    let whole = || Some(vec![recogniser.recognise_while(cells, now, longest, should_continue)?]);
    Some(apart.or_else(whole).unwrap_or(parts))
}

fn objects_in(
    parts: &[Part],
    recogniser: &mut Recogniser,
    frame: &Arc<Frame>,
    should_continue: ShouldContinue,
) -> Vec<PlacedObject> {
    let (rule, mut objects) = (recogniser.rule().clone(), Vec::new());
    // Each distinct shape is worked out once. Its copies are moved from there.
    let mut known = HashMap::<Vec<Cell>, (PlacedObject, [i64; 2])>::default();
    for part in parts.iter().take_while(|_| should_continue()) {
        recogniser.objects(part, &mut |part| {
            let [x, y] = Extent::of(&Vec::from_iter(part.cells_at(frame.now))).low;
            let cells = part.cells_at(frame.now).map(|cell| cell.moved(-x, -y)).collect();
            let (first, [left, top]) =
                known.entry(cells).or_insert_with(|| (PlacedObject::of(part, &rule, frame), [x, y]));
            let at = Point::new(&first.at.x + (x - *left), &first.at.y + (y - *top));
            objects.push(PlacedObject { at, part: part.clone(), ..first.clone() });
        });
    }
    let on_grid = |cell| grid::wrapped(cell, &frame.topology).place();
    objects.sort_by_cached_key(|object| object.part.cells_at(frame.now).map(on_grid).min());
    objects
}
