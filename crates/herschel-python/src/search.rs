//! What `herschel.Finds` wraps, and what a cluster's workers run for it.

use crate::document::PyDocument;
use crate::error::{inaccessible, invalid};
use crate::machine::Machine;
use crate::signals::{BETWEEN_CHECKS, abandonable};
use herschel::Rulestring;
use herschel_search::{Drawing, Goal, Outcome, Question, Search, SearchError, Wanted, Worker};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;

/// A question's parts, which the Python side has matched to its kind.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Parts<'py> {
    pattern: Option<Bound<'py, PyDocument>>,
    generations: u32,
    margin: Option<u32>,
    junk: bool,
    period: u32,
    speed: Option<String>,
    width: Option<u32>,
    sides: (u32, u32),
    known: Option<String>,
    rule: String,
    symmetry: String,
    max_population: Option<u32>,
    smallest: bool,
    count: Option<u64>,
}

/// A question as the JSON that searches and workers are made from.
#[pyfunction]
pub fn question(parts: Parts) -> PyResult<String> {
    let Parts { generations, margin, junk, period, sides: (width, height), .. } = parts;
    let Rulestring { mut rule, topology } = parts.rule.parse().map_err(invalid)?;
    if topology.is_some_and(|grid| !grid.is_plane()) {
        return Err(invalid("this search is on the plane, so the rule cannot end in a grid"));
    }
    let within = parts.known.map_or(Ok(Drawing::free(width, height)), |text| text.parse()).map_err(failed)?;
    let speed = parts.speed.map(|text| text.parse()).transpose().map_err(failed)?;
    let mut question = Question::new(match (parts.pattern, speed, parts.width) {
        (Some(document), ..) => {
            let document = &document.get().0;
            rule = document.rule.clone();
            Goal::Parent {
                pattern: document.pattern.clone(),
                topology: document.topology,
                generations,
                margin,
                junk,
            }
        }
        (_, Some(speed), Some(width)) => Goal::LongSpaceship { speed, width },
        (_, Some(speed), None) => Goal::Spaceship { speed, within },
        (_, None, _) => Goal::Oscillator { period, within },
    });
    (question.rule, question.max_population) = (rule, parts.max_population);
    question.symmetry = parts.symmetry.parse().map_err(failed)?;
    question.wanted =
        if parts.smallest { Wanted::Smallest } else { parts.count.map_or(Wanted::All, Wanted::Count) };
    // A giant pattern must be refused before it is spelt out.
    question.check().map_err(failed)?;
    serde_json::to_string(&question).map_err(invalid)
}

/// A document, the least population, the period, the shift and the apgcode.
type Find = (PyDocument, u32, Option<u32>, (i32, i32), Option<String>);

#[pyclass(frozen, name = "Search", module = "herschel._native")]
pub struct PySearch(Mutex<Option<Search>>);

impl PySearch {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Search) -> Result<T, SearchError> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| self.0.lock().ok()?.as_mut().map(work));
        result.ok_or_else(|| invalid("the search is closed"))?.map_err(failed)
    }
}

#[pymethods]
impl PySearch {
    #[new]
    fn new(py: Python, question: &str, machine: &Machine, state: Option<PathBuf>) -> PyResult<Self> {
        let (question, options) = (serde_json::from_str(question).map_err(invalid)?, machine.0.clone());
        let search = abandonable(py, move || match state {
            Some(path) => Search::with_state(&question, &options, &path),
            None => Search::new(&question, &options),
        })?;
        Ok(Self(Mutex::new(Some(search.map_err(failed)?))))
    }

    /// Searches for a moment, or until there is a find.
    fn run(&self, py: Python) -> PyResult<()> {
        self.with(py, |search| search.run(BETWEEN_CHECKS))
    }

    fn next_task(&self, py: Python, microseconds: u64) -> PyResult<Option<String>> {
        self.with(py, |search| search.next_task(microseconds))
    }

    fn accept(&self, py: Python, report: &str) -> PyResult<()> {
        self.with(py, |search| search.accept(report))
    }

    fn next_find(&self, py: Python) -> PyResult<Option<Find>> {
        let find = self.with(py, |search| Ok(search.next_find()))?;
        Ok(find.map(|it| (PyDocument(it.document), it.min_population, it.period, it.shift, it.apgcode)))
    }

    /// Its name, and the reason if it is undecided.
    fn outcome(&self, py: Python) -> PyResult<Option<(&'static str, Option<String>)>> {
        let outcome = self.with(py, |search| Ok(search.outcome()))?;
        Ok(outcome
            .map(|it| (it.name(), if let Outcome::Undecided(reason) = it { Some(reason) } else { None })))
    }

    /// The finds, the nodes, the share that is done, the stage, and whether the pattern is a Garden of Eden.
    fn progress(&self, py: Python) -> PyResult<(u64, u64, Option<f64>, String, bool)> {
        let it = self.with(py, |search| Ok(search.progress()))?;
        Ok((it.found, it.nodes, it.done, it.stage, it.orphan))
    }

    fn give_up(&self, py: Python, reason: &str) -> PyResult<()> {
        self.with(py, |search| search.give_up(reason))
    }

    /// Lets go of its memory and its file.
    fn close(&self, py: Python) {
        py.detach(|| drop(self.0.lock().map(|mut search| search.take())));
    }
}

#[pyclass(frozen, name = "Worker", module = "herschel._native")]
pub struct PyWorker(Mutex<Worker>);

#[pymethods]
impl PyWorker {
    #[new]
    fn new(py: Python, question: &str, memory: usize) -> PyResult<Self> {
        let question = serde_json::from_str(question).map_err(invalid)?;
        py.detach(|| Worker::new(&question, memory)).map(|worker| Self(Mutex::new(worker))).map_err(failed)
    }

    fn run(&self, py: Python, task: &str) -> PyResult<String> {
        py.detach(|| self.0.lock().expect("a worker that has panicked is dropped").run(task)).map_err(failed)
    }
}

fn failed(error: SearchError) -> PyErr {
    match error {
        SearchError::Refused(_) | SearchError::Malformed(_) => invalid(error),
        SearchError::Memory(_) => PyMemoryError::new_err(error.to_string()),
        SearchError::State { verb, path, cause } => inaccessible(verb, &path, cause),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
