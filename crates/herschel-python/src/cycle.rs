//! What `herschel.Cycle` wraps.

use crate::document::PyDocument;
use crate::error::{unanswered, unrunnable};
use crate::integer::Int;
use crate::machine::{Machine, budget};
use crate::signals::watched;
use herschel::{Coord, Cycle, Document, Generation, RunError};
use pyo3::prelude::*;
use std::sync::Mutex;

#[pyclass(frozen, name = "Cycle", module = "herschel._native")]
pub struct PyCycle(Cycle);

#[pymethods]
impl PyCycle {
    #[new]
    fn new(
        py: Python,
        document: &PyDocument,
        generations: Option<Int<Generation>>,
        seconds: Option<f64>,
        period: Option<Int<Generation>>,
        machine: &Machine,
    ) -> PyResult<Self> {
        let budget = budget(generations, seconds, period);
        let cycle =
            watched(py, |signals| Cycle::of_with(&document.0, &budget, &machine.0, |_| signals.check()))?;
        cycle.map(Self).map_err(unanswered)
    }

    /// Its period, its shift right and down, and its speed.
    fn facts(&self) -> (Int<Generation>, Int<Coord>, Int<Coord>, Option<String>) {
        let ((dx, dy), speed) = (self.0.shift().clone(), self.0.speed());
        (Int(self.0.period().clone()), Int(dx), Int(dy), speed.map(|speed| speed.to_string()))
    }

    fn apgcode(&self, py: Python) -> PyResult<Option<String>> {
        watched(py, |signals| self.0.apgcode_with(|_| signals.check()))?.map_err(unanswered)
    }

    fn at(&self, py: Python, generations: Int<Coord>) -> PyResult<PyDocument> {
        let document = watched(py, |signals| self.0.at_with(generations.0, |_| signals.check()))?;
        document.map(PyDocument).map_err(unrunnable)
    }

    fn phases(&self, py: Python) -> PhaseIterator {
        PhaseIterator(py.detach(|| Mutex::new(Box::new(self.0.phases()) as _)))
    }
}

#[pyclass(frozen, module = "herschel._native")]
pub struct PhaseIterator(Mutex<Box<dyn Iterator<Item = Result<Document, RunError>> + Send>>);

#[pymethods]
impl PhaseIterator {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<PyDocument>> {
        let phase = py.detach(|| self.0.lock().expect("no earlier call has panicked").next());
        phase.map(|phase| phase.map(PyDocument).map_err(unrunnable)).transpose()
    }
}
