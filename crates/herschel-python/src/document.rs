//! What `herschel.Pattern` wraps.

use crate::error::{inaccessible, invalid, texts, unreadable, unrunnable};
use crate::integer::{Bounds, Int, bounds, rect};
use crate::machine::{Machine, budget};
use crate::signals::{Signals, abandonable, watched};
use herschel::{
    Coord, Diagnostic, Document, Fate, Format, Generation, Pattern, Point, Population, Rulestring,
    Simulation, State, Transform, WriteError,
};
use herschel_editor::link;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use std::hash::{Hash, Hasher};
use std::io;
use std::path::PathBuf;

/// Work on patterns smaller than this is over at once, and not worth a thread.
const QUICK_BYTES: usize = 1 << 16;

/// A name, an author, comments and a generation.
type Notes = (Option<String>, Option<String>, Vec<String>, Int<Generation>);

#[pyclass(frozen, eq, hash, name = "Document", module = "herschel._native")]
pub struct PyDocument(pub Document);

impl PyDocument {
    fn rulestring(&self) -> Rulestring {
        Rulestring { rule: self.0.rule.clone(), topology: Some(self.0.topology) }
    }

    /// Makes a document by work that cannot be stopped, and whose length follows the size of its pattern and any other.
    fn derive(
        &self,
        py: Python,
        other_bytes: usize,
        work: impl FnOnce(&Document) -> Result<Document, Diagnostic> + Send + 'static,
    ) -> PyResult<Self> {
        let document = self.0.clone();
        let made = match document.pattern.bytes() + other_bytes {
            ..QUICK_BYTES => py.detach(|| work(&document)),
            _ => abandonable(py, move || work(&document))?,
        };
        made.map(Self).map_err(unreadable)
    }

    /// The cells of a part to look for or put in, which may come from any grid.
    fn part(&self, part: &Self) -> PyResult<Pattern> {
        match self.0.rule == part.0.rule {
            true => Ok(part.0.pattern.clone()),
            false => Err(invalid(format!("the rules differ: {} and {}", self.0.rule, part.0.rule))),
        }
    }
}

impl PartialEq for PyDocument {
    fn eq(&self, other: &Self) -> bool {
        self.0.pattern == other.0.pattern && self.rulestring() == other.rulestring()
    }
}

impl Hash for PyDocument {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.0.pattern, self.rulestring()).hash(hasher);
    }
}

#[pymethods]
impl PyDocument {
    fn rule(&self) -> String {
        self.rulestring().to_string()
    }

    fn notes(&self) -> Notes {
        let Document { name, author, comments, generation, .. } = self.0.clone();
        (name, author, comments, Int(generation))
    }

    fn with_notes(&self, notes: Notes) -> Self {
        let mut new = self.0.clone();
        (new.name, new.author, new.comments, Int(new.generation)) = notes;
        Self(new)
    }

    fn population(&self) -> Int<Population> {
        Int(self.0.pattern.population())
    }

    fn bounds(&self) -> Option<Bounds> {
        self.0.pattern.bounds().map(bounds)
    }

    fn board(&self) -> Option<Bounds> {
        self.0.topology.board().map(bounds)
    }

    fn state(&self, x: Int<Coord>, y: Int<Coord>) -> State {
        self.0.pattern.get((x.0, y.0))
    }

    fn cells(&self) -> CellIterator {
        CellIterator(Box::new(self.0.pattern.cells_by_row()))
    }

    fn rows<'py>(
        &self,
        py: Python<'py>,
        corner: [Int<Coord>; 2],
        width: usize,
        height: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let [left, top] = corner;
        PyByteArray::new_with(py, width.saturating_mul(height), |states| {
            py.detach(|| self.0.pattern.copy_rows(Point::new(left.0, top.0), states, width));
            Ok(())
        })
    }

    /// Each of `count` cells as 64-bit integers: its column, its row and, with 3 `columns`, its state.
    fn coords<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        columns: usize,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let too_far = || PyOverflowError::new_err("the pattern has cells whose places do not fit 64 bits");
        let cells = self.0.pattern.coords().ok_or_else(too_far)?;
        let numbers = cells.flat_map(|(x, y, state)| [x, y, state.into()].into_iter().take(columns));
        PyByteArray::new_with(py, count.saturating_mul(8 * columns), |bytes| {
            watched(py, |signals| {
                let mut numbers = numbers;
                for chunk in
                    bytes.as_chunks_mut().0.chunks_mut(1 << 16).take_while(|_| signals.check().is_continue())
                {
                    chunk
                        .iter_mut()
                        .zip(&mut numbers)
                        .for_each(|(slot, number)| *slot = number.to_ne_bytes());
                }
            })
        })
    }

    fn advanced(&self, py: Python, generations: Int<Generation>, machine: &Machine) -> PyResult<Self> {
        let document = watched(py, |signals| {
            let mut simulation = Simulation::with_options(&self.0, &machine.0)?;
            simulation.advance_with(generations.0, |_| signals.check()).map(|()| simulation.document())
        })?;
        document.map(Self).map_err(unrunnable)
    }

    /// Its fate as JSON, and in words.
    fn fate(
        &self,
        py: Python,
        generations: Option<Int<Generation>>,
        seconds: Option<f64>,
        period: Option<Int<Generation>>,
        machine: &Machine,
    ) -> PyResult<(String, String)> {
        let budget = budget(generations, seconds, period);
        let fate = watched(py, |signals| Fate::of_with(&self.0, &budget, &machine.0, |_| signals.check()))?;
        fate.map(|fate| (fate.to_json(&self.0), fate.describe(&self.0.generation, true))).map_err(unrunnable)
    }

    /// `operator` is one of Python's for sets.
    fn combined(&self, py: Python, operator: char, other: &Self) -> PyResult<Self> {
        let operation = match operator {
            '|' => Pattern::union,
            '&' => Pattern::intersection,
            '-' => Pattern::difference,
            _ => Pattern::symmetric_difference,
        };
        let cells = self.part(other)?;
        if self.0.topology != other.0.topology {
            return Err(invalid(format!("the grids differ: {} and {}", self.rule(), other.rule())));
        }
        self.derive(py, cells.bytes(), move |this| this.with_cells(operation(&this.pattern, &cells)))
    }

    fn cropped(&self, py: Python, region: Bounds) -> PyResult<Self> {
        self.derive(py, 0, |this| this.with_cells(this.pattern.cropped(&rect(region))))
    }

    fn shifted(&self, py: Python, dx: Int<Coord>, dy: Int<Coord>) -> PyResult<Self> {
        self.derive(py, 0, |this| this.shifted(dx.0, dy.0))
    }

    /// `index` is into `Transform::ALL`.
    fn transformed(&self, py: Python, index: usize) -> PyResult<Self> {
        let transform = *Transform::ALL.get(index).ok_or_else(|| invalid("there are 8 transforms"))?;
        self.derive(py, 0, move |this| this.transformed(transform))
    }

    fn find(&self, py: Python, part: &Self, margin: u32) -> PyResult<Self> {
        let part = self.part(part)?;
        let places = watched(py, |signals| {
            self.0.pattern.find_with(&self.0.topology, &part, margin, || signals.check())
        })?;
        let mut places = Document::from(places.continue_value().unwrap_or_default());
        places.rule = self.0.rule.clone();
        Ok(Self(places))
    }

    fn replace(&self, py: Python, pairs: Vec<[PyRef<Self>; 2]>, margin: u32) -> PyResult<Self> {
        let pairs = pairs.iter().map(|[old, new]| Ok((self.part(old)?, self.part(new)?)));
        let pairs = pairs.collect::<PyResult<Vec<_>>>()?;
        let cells = watched(py, |signals| {
            self.0.pattern.replace_with(&self.0.topology, &pairs, margin, || signals.check())
        })?;
        self.0.with_cells(cells.continue_value().unwrap_or_default()).map(Self).map_err(unreadable)
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
        let format = format.map(format_named).transpose()?.or_else(|| Format::of_path(&path));
        let saved = watched(py, |signals| {
            self.0.save_with(&path, format.ok_or(WriteError::UnknownExtension)?, || signals.check())
        })?;
        saved.map(|warnings| texts(&warnings)).map_err(|error| match error {
            WriteError::Io(error) => inaccessible("write", &path, error),
            error => invalid(format!("cannot write {}: {error}", path.display())),
        })
    }

    /// Returns the text and the warnings.
    fn text(&self, py: Python, format: Option<&str>) -> PyResult<(String, Vec<String>)> {
        let format = format.map_or_else(|| Ok(self.0.lossless_format()), format_named)?;
        let mut text = Vec::new();
        let warnings =
            watched(py, |signals| self.0.write(Text(&mut text, signals), format))?.map_err(invalid)?;
        Ok((String::from_utf8(text).map_err(invalid)?, texts(&warnings)))
    }

    /// The fragment of a link to it, which holds its rule's file too.
    fn link(&self, py: Python) -> PyResult<String> {
        let document = self.0.clone();
        abandonable(py, move || link::to(&document, document.generation.clone(), None))?.map_err(invalid)
    }
}

/// Gathers what is written, unless a signal or a lack of memory stops it.
struct Text<'a>(&'a mut Vec<u8>, &'a mut Signals);

impl io::Write for Text<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        if self.1.check().is_break() { Err(io::ErrorKind::Other.into()) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn format_named(name: &str) -> PyResult<Format> {
    Format::of_extension(name)
        .ok_or_else(|| invalid(format!("the format must be rle, mc, cells or lif, not {name:?}")))
}

/// The places of a pattern's cells, row by row.
#[pyclass(module = "herschel._native")]
pub struct CellIterator(Box<dyn Iterator<Item = (Point, State)> + Send + Sync>);

#[pymethods]
impl CellIterator {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<(Int<Coord>, Int<Coord>)>> {
        // `set(pattern)` runs no Python code, which is where signals are otherwise noticed.
        py.check_signals()?;
        Ok(self.0.next().map(|(at, _)| (Int(at.x), Int(at.y))))
    }
}
