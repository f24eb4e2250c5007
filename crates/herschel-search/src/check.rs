//! Runs each candidate with the library's engine, so that no find rests on a method alone.

use crate::problem::{BoxProblem, ParentProblem, Problem, RowProblem};
use crate::symmetry::Map;
use crate::{Cell, Drawing, Find, Goal, Question, SearchError, Symmetry};
use herschel::{
    Document, EngineChoice, Haul, Options, Pattern, Point, RunError, Simulation, Topology, apgcode_of,
};
use serde::{Deserialize, Serialize};

/// A candidate that answers the question, as a state file keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checked {
    /// The same for two finds only if they differ by place, phase or orientation. What repeats has its apgcode here.
    pub key: String,
    pub cells: Vec<Cell>,
    pub min_population: u32,
    pub shift: Cell,
}

pub(crate) struct Checker {
    question: Question,
    problem: Problem,
    /// The grid, and where on it the methods have their cell (0, 0).
    topology: Topology,
    origin: Point,
    /// It knows which of the catalogue's names hold in this rule.
    names: Option<Haul>,
}

impl Checker {
    pub fn new(question: &Question, problem: &Problem) -> Checker {
        let names = Haul::new(&question.rule, Default::default()).ok();
        let (topology, bounds) = match &question.goal {
            Goal::Parent { pattern, topology, .. } => (*topology, pattern.bounds()),
            _ => (Topology::PLANE, None),
        };
        let origin = bounds.map(|bounds| Point::new(bounds.left, bounds.top)).unwrap_or_default();
        Checker { question: question.clone(), problem: problem.clone(), topology, origin, names }
    }

    /// The candidates that are not empty and do not repeat too soon.
    pub fn check(&self, candidates: &[Vec<Cell>]) -> Result<Vec<Checked>, SearchError> {
        let generations = match &self.problem {
            Problem::Box(problems) => problems[0].period,
            Problem::Rows(problem) => problem.period,
            Problem::Parent(problem) => problem.generations,
        };
        let mut checked = Vec::new();
        // Starting an engine costs more than running a candidate, so on the plane they share one.
        for group in candidates.chunks(if self.topology.is_plane() { usize::MAX } else { 1 }) {
            for phases in self.run(group, generations)?.iter().filter(|phases| !phases[0].is_empty()) {
                checked.extend(self.judge(phases)?);
            }
        }
        Ok(checked)
    }

    fn judge(&self, phases: &[Vec<Cell>]) -> Result<Option<Checked>, SearchError> {
        let shift = match &self.problem {
            Problem::Box(problems) => problems.iter().find(|it| it.is_met_by(phases)).map(|it| it.shift),
            Problem::Rows(problem) => problem.is_met_by(phases).then_some((0, -problem.shift)),
            Problem::Parent(problem) => problem.is_met_by(phases).then_some((0, 0)),
        };
        let shift = shift.ok_or_else(|| SearchError::WrongCandidate(phases[0].clone()))?;
        if let Problem::Parent(_) = self.problem {
            let cells = phases[0].clone();
            // On a board, place and orientation matter.
            let key = if self.topology.is_plane() { shape(&cells) } else { format!("{cells:?}") };
            return Ok(Some(Checked { key, min_population: cells.len() as u32, cells, shift }));
        }
        let (first, phases) = (at_origin(&phases[0]), &phases[..phases.len() - 1]);
        if phases[1..].iter().any(|phase| phase.len() == first.len() && at_origin(phase) == first) {
            return Ok(None);
        }
        let sparsest = phases.iter().min_by_key(|phase| phase.len()).unwrap_or(&first);
        let is_drawn = matches!(&self.problem, Problem::Box(problems) if !problems[0].known.is_free());
        let cells = if is_drawn { phases[0].clone() } else { at_origin(sparsest) };
        let key = apgcode_of(phases, shift != (0, 0));
        Ok(Some(Checked { key, cells, min_population: sparsest.len() as u32, shift }))
    }

    pub fn find(&self, checked: &Checked) -> Find {
        let mut document = self.document(&checked.cells);
        let period = match &self.question.goal {
            Goal::Oscillator { period, .. } => Some(*period),
            Goal::Spaceship { speed, .. } | Goal::LongSpaceship { speed, .. } => Some(speed.period),
            Goal::Parent { .. } => None,
        };
        let apgcode = period.map(|_| checked.key.clone());
        let name = self.names.as_ref().zip(apgcode.as_ref()).and_then(|(names, code)| names.name_of(code));
        document.name = name.map(String::from);
        Find { document, min_population: checked.min_population, period, shift: checked.shift, apgcode }
    }

    fn document(&self, cells: &[Cell]) -> Document {
        let mut document = Document::from(pattern_of(cells).shifted(&self.origin.x, &self.origin.y));
        (document.rule, document.topology) = (self.question.rule.clone(), self.topology);
        document
    }

    /// For each candidate, generations 0 to `last`, each sorted. They run side by side, too far apart to meet.
    fn run(&self, candidates: &[Vec<Cell>], last: i32) -> Result<Vec<Vec<Vec<Cell>>>, RunError> {
        let reach = candidates.iter().flatten().map(|(x, _)| x.abs()).max().unwrap_or(0) + last + 1;
        let (stride, count) = (2 * reach + 1, candidates.len() as i32);
        let placed = (0..).zip(candidates).flat_map(|(at, cells)| Map::shift((at * stride, 0)).image(cells));
        let options = Options::default().threads(1).engine(EngineChoice::Tiles);
        let mut simulation = Simulation::with_options(&self.document(&Vec::from_iter(placed)), &options)?;
        let mut runs: Vec<Vec<Vec<Cell>>> = vec![Vec::new(); candidates.len()];
        for generation in 0..=last as usize {
            runs.iter_mut().for_each(|run| run.push(Vec::new()));
            simulation.advance(u32::from(generation > 0))?;
            let pattern = simulation.pattern().shifted(-self.origin.x.clone(), -self.origin.y.clone());
            for (x, y) in cells_of(&pattern) {
                // A lone candidate may wrap round its board.
                let at = ((x + reach) / stride).clamp(0, count - 1);
                runs[at as usize].last_mut().expect("it was just added").push((x - at * stride, y));
            }
        }
        Ok(runs)
    }
}

impl BoxProblem {
    /// Whether generations 0 to `period` do all that is asked, whatever their least period.
    pub fn is_met_by(&self, phases: &[Vec<Cell>]) -> bool {
        let period = self.period as usize;
        let is_allowed = |&(x, y): &Cell| {
            (0..self.width).contains(&x)
                && (0..self.height).contains(&y)
                && !(self.gutter && x == self.width / 2)
        };
        let is_as_drawn =
            |(x, y)| self.known.get(x, y).is_none_or(|is_alive| is_alive == phases[0].contains(&(x, y)));
        phases[period] == Map::shift(self.shift).image(&phases[0])
            && phases[..period].iter().flatten().all(is_allowed)
            && (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y))).all(is_as_drawn)
            && self.symmetries.iter().all(|map| map.image(&phases[0]) == phases[0])
            && self.glide.is_none_or(|map| map.image(&phases[0]) == phases[period / 2])
    }
}

impl RowProblem {
    /// The same problem in a box of this height.
    pub fn in_box(&self, height: i32) -> BoxProblem {
        let RowProblem { width, period, symmetry, wanted, .. } = *self;
        let (table, shift) = (self.table.clone(), (0, -self.shift));
        let (known, symmetries) = (Drawing::free(width as u32, height as u32), symmetry.maps(width, height));
        let glide = Map::glides(width, shift).pop().filter(|_| symmetry == Symmetry::Glide);
        let gutter = symmetry == Symmetry::Gutter;
        BoxProblem { table, width, height, period, shift, known, symmetries, glide, gutter, wanted }
    }

    fn is_met_by(&self, phases: &[Vec<Cell>]) -> bool {
        let rows = || phases.iter().flatten().map(|&(_, y)| y);
        let (top, bottom) = (rows().min().unwrap_or(0), rows().max().unwrap_or(0));
        let phases: Vec<_> = phases.iter().map(|phase| Map::shift((0, -top)).image(phase)).collect();
        self.in_box(bottom - top + 1).is_met_by(&phases)
    }
}

impl ParentProblem {
    fn is_met_by(&self, generations: &[Vec<Cell>]) -> bool {
        let is_within = |margin: i32, &(x, y): &Cell| {
            (-margin..self.width + margin).contains(&x) && (-margin..self.height + margin).contains(&y)
        };
        let margin = self.margin.unwrap_or(4 * self.generations);
        let wraps = !self.topology.is_plane() && !self.topology.has_dead_border();
        let (parent, last) = (&generations[0], &generations[self.generations as usize]);
        last.iter().filter(|cell| !self.junk || is_within(0, cell)).eq(&self.target)
            && (wraps || parent.iter().all(|cell| is_within(margin, cell)))
            && self.symmetries.iter().all(|map| map.image(parent) == *parent)
    }
}

/// The cells of a pattern near the origin, sorted.
pub(crate) fn cells_of(pattern: &Pattern) -> Vec<Cell> {
    let mut cells: Vec<_> =
        pattern.coords().into_iter().flatten().map(|(x, y, _)| (x as i32, y as i32)).collect();
    cells.sort_unstable();
    cells
}

pub(crate) fn pattern_of(cells: &[Cell]) -> Pattern {
    Pattern::from_coords(cells.iter().map(|&(x, y)| (x.into(), y.into(), 1)))
}

/// The cells with the corner of their box at (0, 0), sorted.
pub(crate) fn at_origin(cells: &[Cell]) -> Vec<Cell> {
    let corner = cells.iter().fold((i32::MAX, i32::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
    Map::shift((-corner.0, -corner.1)).image(cells)
}

/// The same text for the same cells in any place and orientation.
pub(crate) fn shape(cells: &[Cell]) -> String {
    apgcode_of(&[cells], false).split('_').skip(1).collect()
}
