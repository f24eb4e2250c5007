//! What `herschel.Simulation` wraps.

use crate::document::PyDocument;
use crate::error::{unreadable, unrunnable};
use crate::integer::{Bounds, Int, bounds, rect};
use crate::machine::Machine;
use crate::signals::BETWEEN_CHECKS;
use herschel::{Document, Generation, Population, RunError, Simulation};
use pyo3::prelude::*;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::time::Instant;

#[pyclass(frozen, name = "Simulation", module = "herschel._native")]
pub struct PySimulation {
    simulation: Mutex<Simulation>,
    /// Held while waiting for the simulation, so that a thread which lets go of that cannot take it straight back.
    queue: Mutex<()>,
    /// The rule and the grid.
    model: Document,
}

impl PySimulation {
    /// No Python code runs while the lock is held, so neither a signal handler nor another thread can deadlock.
    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut Simulation) -> T + Send) -> T {
        py.detach(|| {
            let turn = self.queue.lock();
            let mut simulation = self.simulation.lock().expect("no earlier call has panicked");
            drop(turn);
            work(&mut simulation)
        })
    }
}

#[pymethods]
impl PySimulation {
    #[new]
    fn new(py: Python, document: &PyDocument, machine: &Machine) -> PyResult<Self> {
        let simulation =
            py.detach(|| Simulation::with_options(&document.0, &machine.0)).map_err(unrunnable)?;
        let model = document.0.with_cells(Default::default()).map_err(unreadable)?;
        Ok(Self { simulation: simulation.into(), queue: Mutex::default(), model })
    }

    /// A long step pauses now and then, for signal handlers and for other threads' calls.
    fn advance(&self, py: Python, generations: Int<Generation>) -> PyResult<()> {
        let (mut left, mut is_resumed) = (generations.0, false);
        loop {
            let result = self.with(py, |simulation| {
                let (from, mut began) = (simulation.generation().clone(), None);
                let pause = |_: &_| {
                    let is_due = began.get_or_insert_with(Instant::now).elapsed() >= BETWEEN_CHECKS;
                    if is_due { Break(()) } else { Continue(()) }
                };
                let result = match is_resumed {
                    true => simulation.continue_with(&left, pause),
                    false => simulation.advance_with(&left, pause),
                };
                if let Err(RunError::Stopped(reached)) = &result {
                    left = (from + &left).since(reached).expect("it stopped short");
                }
                result
            });
            match result {
                Err(RunError::Stopped(_)) => py.check_signals()?,
                result => return result.map_err(unrunnable),
            }
            is_resumed = true;
        }
    }

    fn generation(&self, py: Python) -> Int<Generation> {
        Int(self.with(py, |simulation| simulation.generation().clone()))
    }

    fn population(&self, py: Python) -> Int<Population> {
        Int(self.with(py, |simulation| simulation.population()))
    }

    fn bounds(&self, py: Python) -> Option<Bounds> {
        self.with(py, |simulation| simulation.bounds()).map(bounds)
    }

    fn document(&self, py: Python, region: Option<Bounds>) -> PyDocument {
        PyDocument(self.with(py, |simulation| {
            let Some(region) = region else { return simulation.document() };
            let mut part = self.model.clone();
            (part.pattern, part.generation) =
                (simulation.pattern_in(&rect(region)), simulation.generation().clone());
            part
        }))
    }
}
