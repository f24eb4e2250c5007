//! How to use the machine.

use crate::error::invalid;
use crate::integer::Int;
use herschel::os::MemoryLimit;
use herschel::{Budget, EngineChoice, Generation, Options};
use pyo3::prelude::*;
use std::time::Duration;

#[pyclass(frozen, module = "herschel._native")]
pub struct Machine(pub Options);

#[pymethods]
impl Machine {
    #[new]
    fn new(engine: &str, threads: Option<usize>, memory: Option<u64>) -> PyResult<Self> {
        let engine = match engine {
            "auto" => EngineChoice::Auto,
            "tiles" => EngineChoice::Tiles,
            "hashlife" => EngineChoice::HashLife,
            _ => return Err(invalid(format!("the engine must be auto, tiles or hashlife, not {engine:?}"))),
        };
        // The process is the user's, so the limit is for one call and not for all that it holds.
        let memory = MemoryLimit::new(memory).bytes.try_into().unwrap_or(usize::MAX);
        let options = Options::default().engine(engine).memory(memory);
        let threads = threads.unwrap_or(options.threads);
        Ok(Self(options.threads(threads)))
    }

    fn memory(&self) -> usize {
        self.0.memory
    }
}

/// The default budget, unless either limit is given.
pub fn budget(
    generations: Option<Int<Generation>>,
    seconds: Option<f64>,
    period: Option<Int<Generation>>,
) -> Budget {
    let mut budget = Budget::default();
    if generations.is_some() || seconds.is_some() {
        budget.generations = generations.map(|generations| generations.0);
        budget.timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    }
    budget.period = period.map(|period| period.0);
    budget
}
