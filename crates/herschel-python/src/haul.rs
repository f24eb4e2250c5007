//! What `herschel.Haul` wraps. Unlike that, it grows in place.

use crate::error::{inaccessible, invalid};
use crate::machine::Machine;
use crate::signals::{abandonable, watched};
use herschel::{Diagnostic, Haul, ReadOptions, Rulestring, SeedRange};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// A root, a first number and a number of soups.
type Range = (String, u64, u64);

#[pyclass(eq, name = "Haul", module = "herschel._native")]
#[derive(PartialEq)]
pub struct PyHaul(Haul);

#[pymethods]
impl PyHaul {
    #[new]
    fn new(rule: &str, symmetry: &str) -> PyResult<Self> {
        let Rulestring { rule, topology } = rule.parse().map_err(invalid)?;
        if topology.is_some_and(|grid| !grid.is_plane()) {
            return Err(invalid("soups run on the plane, so the rule cannot end in a grid"));
        }
        Haul::new(&rule, symmetry.parse().map_err(invalid)?).map(Self).map_err(invalid)
    }

    #[staticmethod]
    fn from_json(py: Python, text: &str) -> PyResult<Self> {
        py.detach(|| Haul::from_json(text)).map(Self).map_err(invalid)
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, move || Haul::open(&path).map_err(|error| inaccessible("read", &path, error)))?
            .map(Self)
    }

    /// A haul of no soups, with the same rule and symmetry.
    fn emptied(&self) -> PyResult<Self> {
        Haul::new(self.0.rule(), self.0.symmetry()).map(Self).map_err(invalid)
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn symmetry(&self) -> String {
        self.0.symmetry().to_string()
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn name_of(&self, apgcode: &str) -> Option<&'static str> {
        self.0.name_of(apgcode)
    }

    fn root(&self, given: Option<&str>) -> PyResult<String> {
        if given.is_some_and(|root| herschel::text::printable(root) != root) {
            return Err(invalid("a seed cannot hold control characters"));
        }
        self.0.choose_root(given).map_err(invalid)
    }

    fn source(&self, seed: &str) -> Option<String> {
        self.0.source(seed)
    }

    fn to_json(&self, py: Python) -> String {
        py.detach(|| self.0.to_json())
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| save(&self.0, &path))
    }

    fn merge(&mut self, py: Python, other: &Self) -> PyResult<()> {
        py.detach(|| self.0.merge(&other.0)).map_err(invalid)
    }

    fn missing(&self, range: Range) -> Vec<Range> {
        self.0.missing(&seeds(range)).into_iter().map(|gap| (gap.seed, gap.first, gap.soups)).collect()
    }

    /// Runs the soups that it lacks, and saves it to `path` whenever it grows but for the last time.
    fn search(&mut self, py: Python, range: Range, machine: &Machine, path: Option<PathBuf>) -> PyResult<()> {
        let (mut soups, mut saved) = (self.0.soups(), Ok(()));
        let searched = watched(py, |signals| {
            self.0.search_with(&seeds(range), &machine.0, |haul, _| {
                if let Some(path) = path.as_ref().filter(|_| haul.soups() != soups) {
                    (soups, saved) = (haul.soups(), save(haul, path));
                }
                if saved.is_ok() { signals.check() } else { ControlFlow::Break(()) }
            })
        })?;
        searched.map_err(invalid).and(saved)
    }

    /// Runs those of the patterns that it lacks, and gives the reason for each that is refused.
    fn search_texts(
        &mut self,
        py: Python,
        range: Range,
        texts: Vec<String>,
        replaces_rule: bool,
        machine: &Machine,
    ) -> PyResult<Vec<String>> {
        let (mut read, mut refusals) = (ReadOptions::default(), Vec::new());
        read.rule = replaces_rule.then(|| self.0.rule().clone());
        let searched = watched(py, |signals| {
            let (texts, refused) =
                (texts.into_iter().map(Ok), |why: Diagnostic| refusals.push(why.to_string()));
            self.0.search_texts(&seeds(range), texts, &read, &machine.0, refused, |_, _| signals.check())
        })?;
        searched.map(|()| refusals).map_err(invalid)
    }
}

fn seeds((seed, first, soups): Range) -> SeedRange {
    SeedRange { seed, first, soups }
}

fn save(haul: &Haul, path: &Path) -> PyResult<()> {
    haul.save(path).map_err(|error| inaccessible("write", path, error))
}
