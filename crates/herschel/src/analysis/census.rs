//! Objects, counted by kind.

use super::parts::{Identity, Part, cells_at, pattern_of};
use super::{Cutoff, FateSearch, Growth, Tracks, grid, marks};
use crate::catalogue::Builtin;
use crate::format::Document;
use crate::geometry::{Point, Rect, Topology};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simulation::{Options, Simulation};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One kind of still life, oscillator or spaceship in a census, and where each of them is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Catagolue's code for it, if the rule has the square's symmetry, and has two states or is a Generations rule.
    pub apgcode: Option<String>,
    /// Its name, if it is a known object of Conway's rule or behaves just like one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// The generations after which it repeats.
    pub period: u64,
    /// How far the first of them moves in that time, right and down.
    pub shift: (i64, i64),
    /// The cells of the first of them in its sparsest phase, with the corner of their box at (0, 0).
    pub pattern: Pattern,
    parts: Vec<Part>,
    frame: DocumentFrame,
}

/// How the times and positions of parts map to those of a document.
#[derive(Clone, Debug)]
pub(super) struct DocumentFrame {
    /// The time of the pattern as given.
    pub start: i64,
    /// The place of the cell (0, 0).
    pub origin: Point,
    pub topology: Topology,
}

impl Object {
    /// `parts` have one identity.
    fn of(mut parts: Vec<Part>, rule: &Rule, frame: &DocumentFrame) -> Object {
        // Their order must not depend on the time at which they were found.
        parts.sort_unstable_by(|a, b| {
            let [a, b] = [a, b].map(|it| (it.velocity(), it.shape(rule), it.cells_at(frame.start).next()));
            a.cmp(&b)
        });
        let (first, velocity) = (&parts[0], parts[0].velocity());
        let apgcode =
            first.identity(rule).apgcode().map(String::from).or_else(|| marks::apgcode_of(first, rule));
        Object {
            name: apgcode.as_ref().and_then(|apgcode| name_of(apgcode, &rule.plain())),
            apgcode,
            count: parts.len() as u64,
            period: velocity.period.unsigned_abs(),
            shift: velocity.shift.into(),
            pattern: pattern_of(first.shape(rule).iter().copied()),
            parts,
            frame: frame.clone(),
        }
    }

    /// Whether it is a spaceship.
    pub fn moves(&self) -> bool {
        self.shift != (0, 0)
    }

    /// The cells of all of them, this many generations after the pattern as given. From the pattern's lifespan on,
    /// these are cells of the pattern; before it, they are where the objects would have come from.
    ///
    /// It is empty for a gun's or puffer's output, and beyond 2^56 generations.
    pub fn cells_at(&self, generation: u64) -> Pattern {
        self.placed(&self.parts, generation)
    }

    /// The box around each of them, at a generation that is counted as for [`cells_at`](Self::cells_at).
    pub fn places_at(&self, generation: u64) -> Vec<Rect> {
        self.parts
            .iter()
            .filter_map(|part| self.placed(std::slice::from_ref(part), generation).bounds())
            .collect()
    }

    /// Where they are at every generation, however late, as a value that holds no cells.
    pub fn tracks(&self) -> Tracks {
        Tracks::of(&self.parts, &self.frame)
    }

    fn placed(&self, parts: &[Part], generation: u64) -> Pattern {
        let DocumentFrame { start, origin, topology } = &self.frame;
        let generation = i64::try_from(generation).ok().filter(|&time| time <= super::search::LAST_TIME);
        let cells = generation.map_or(Vec::new(), |generation| cells_at(parts, start + generation));
        pattern_of(cells.into_iter().map(|cell| grid::wrapped(cell, topology))).shifted(&origin.x, &origin.y)
    }
}

/// The name of the object with this apgcode. It keeps its name from Conway's rule wherever it goes through the same
/// phases, as a block or a glider does in HighLife.
pub(crate) fn name_of(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let known = Builtin::with_apgcode(apgcode)?;
    let phases = |rule: &Rule| -> Option<Vec<Pattern>> {
        let document = Document { rule: rule.clone(), ..known.document() };
        let mut simulation = Simulation::with_options(&document, &Options::default().threads(1)).ok()?;
        (0..known.period()?).map(|_| simulation.advance(1u32).ok().map(|()| simulation.pattern())).collect()
    };
    let is_alike = *rule == Rule::LIFE || apgcode.starts_with("xs") || phases(rule)? == phases(&Rule::LIFE)?;
    is_alike.then(|| known.name())
}

impl FateSearch<'_, '_> {
    /// The objects in some parts, with the commonest first, unless the budget ends.
    pub(super) fn census(&mut self, parts: &[Part], frame: &DocumentFrame) -> Option<Vec<Object>> {
        let kinds = self.kinds(parts).ok()?.into_values();
        Some(commonest_first(kinds.map(|parts| Object::of(parts, &self.timeline.rule, frame)).collect()))
    }

    /// The objects added in each period, if the old and new parts differ by nothing else.
    pub(super) fn output(&mut self, growth: &Growth, frame: &DocumentFrame) -> Option<Vec<Object>> {
        let (mut old, new) = (self.kinds(&growth.parts[0]).ok()?, self.kinds(&growth.parts[1]).ok()?);
        let (periods, mut output) = (growth.periods.unsigned_abs(), Vec::new());
        for (identity, parts) in new {
            let gain = parts.len().checked_sub(old.remove(&identity).map_or(0, |old| old.len()))? as u64;
            let count = gain.is_multiple_of(periods).then_some(gain / periods)?;
            if count > 0 {
                output.push(Object {
                    count,
                    parts: Vec::new(),
                    ..Object::of(parts, &self.timeline.rule, frame)
                });
            }
        }
        (old.is_empty() && !output.is_empty()).then(|| commonest_first(output))
    }

    fn kinds(&mut self, parts: &[Part]) -> Result<BTreeMap<Identity, Vec<Part>>, Cutoff> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for part in parts {
            self.monitor.check()?;
            self.recogniser.objects(part, &mut |object| {
                kinds.entry(object.identity(&self.timeline.rule).clone()).or_default().push(object.clone());
            });
        }
        Ok(kinds)
    }
}

fn commonest_first(mut objects: Vec<Object>) -> Vec<Object> {
    objects.sort_by_cached_key(|object| Reverse(object.count));
    objects
}
