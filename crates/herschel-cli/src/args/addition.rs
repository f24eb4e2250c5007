use super::point;
use crate::memory;
use crate::report::{Failure, Outcome};
use crate::terminal::{interrupt, progress::Progress};
use herschel::os::MemoryLimit;
use herschel::text::printable;
use herschel::{
    AnalysisError, Budget, Coord, Cycle, Document, Generation, Options, Pattern, Point, RunError, Simulation,
    Transform,
};
use std::fmt::Display;
use std::str::FromStr;

/// Each transform's names: ours, and then Golly's or others in common use.
const TRANSFORMS: [(Transform, &[&str]); 8] = [
    (Transform::Rot90, &["rot90", "rcw", "cw"]),
    (Transform::Rot180, &["rot180"]),
    (Transform::Rot270, &["rot270", "rccw", "ccw"]),
    (Transform::FlipX, &["flip-x"]),
    (Transform::FlipY, &["flip-y"]),
    (Transform::Transpose, &["transpose", "swap-xy"]),
    (Transform::AntiTranspose, &["anti-transpose", "swap-xy-flip"]),
    (Transform::Identity, &["identity"]),
];

/// A value of `--add`: `PATTERN@X,Y[:TRANSFORM][:PHASE]`.
#[derive(Clone)]
pub struct Addition {
    pub pattern: String,
    at: Point,
    transform: Transform,
    phase: Coord,
}

impl Addition {
    /// The cells of `part` as they are to be laid on `base`, and where the corner of their box goes.
    pub fn arrange(
        &self,
        mut part: Document,
        base: &Document,
        limit: MemoryLimit,
    ) -> Outcome<(Document, Point)> {
        part.pattern = part.pattern.transformed(self.transform);
        let Some(from) = part.pattern.bounds().filter(|_| !self.phase.is_zero()) else {
            return Ok((part, self.at.clone()));
        };
        // It runs in its own place, since on a grid of triangles that matters.
        let (left, top) = base.topology.corner();
        let cells = part.pattern.shifted(&self.at.x + left - from.left, &self.at.y + top - from.top);
        let cells = if part.rule == base.rule { cells } else { part.rule.convert(&cells, &base.rule) };
        let mut alone = Document::from(cells);
        (alone.rule, alone.generation) = (base.rule.clone(), base.generation.clone());
        part.pattern = self.in_phase(&alone, limit)?;
        let corner = part.pattern.bounds().map(|to| Point::new(to.left - left, to.top - top));
        Ok((part, corner.unwrap_or_default()))
    }

    fn in_phase(&self, alone: &Document, limit: MemoryLimit) -> Outcome<Pattern> {
        let Addition { pattern, phase, .. } = self;
        let cannot = |cause: &dyn Display| {
            Failure::new(format!("cannot add {} at phase {phase}: {cause}", printable(pattern)))
        };
        if alone.rule.strobes() && (phase >> 1) << 1 != *phase {
            return Err(cannot(&"the rule differs in even and odd generations, so the phase must be even"));
        }
        let (options, mut progress) =
            (Options::default().threads(1).memory(limit.left_for_work()), Progress::start());
        let mut watch = |now: &Generation| {
            progress.update(|| (None, format!("adding {}, at generation {now}", printable(pattern))));
            interrupt::check()
        };
        let run = || -> Result<Pattern, AnalysisError> {
            let Ok(ahead) = Generation::try_from(phase) else {
                let cycle = Cycle::of_with(alone, &Budget::default(), &options, &mut watch)?;
                return Ok(cycle.at_with(phase, watch)?.pattern);
            };
            let mut simulation = Simulation::with_options(alone, &options)?;
            simulation.advance_with(ahead, watch)?;
            Ok(simulation.pattern())
        };
        run().map_err(|error| match error {
            AnalysisError::Run(RunError::Stopped(_)) => {
                Failure::interrupted(format!("while adding {}", printable(pattern)))
            }
            AnalysisError::Run(RunError::OutOfMemory(_)) => cannot(&error).hint(memory::advice(limit)),
            AnalysisError::Run(_) => cannot(&error),
            _ => cannot(&error).hint("only a still life, an oscillator or a spaceship can be taken back"),
        })
    }
}

impl FromStr for Addition {
    type Err = String;

    fn from_str(text: &str) -> Result<Addition, String> {
        const EXPECTED: &str =
            "expected a pattern and its place, such as glider@20,0 or glider@20,0:flip-x:-8";
        let (pattern, place) =
            text.rsplit_once('@').filter(|(pattern, _)| !pattern.is_empty()).ok_or(EXPECTED)?;
        let is_name = |field: &str| field.starts_with(char::is_alphabetic);
        let (at, name, phase) = match *place.split(':').collect::<Vec<_>>() {
            [at] => (at, "identity", "0"),
            [at, name] if is_name(name) => (at, name, "0"),
            [at, phase] => (at, "identity", phase),
            [at, name, phase] if is_name(name) => (at, name, phase),
            _ => return Err(EXPECTED.into()),
        };
        let phase = phase.parse().map_err(|error| format!("invalid phase: {error}"))?;
        Ok(Addition { pattern: pattern.into(), at: point(at)?, transform: transform(name)?, phase })
    }
}

fn transform(name: &str) -> Result<Transform, String> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
    let found = TRANSFORMS.iter().find(|(_, names)| names.iter().any(|known| plain(known) == plain(name)));
    found
        .map(|&(transform, _)| transform)
        .ok_or_else(|| format!("the transforms are {}", TRANSFORMS.map(|(_, names)| names[0]).join(", ")))
}
