//! Every way to make a document.

use crate::document::PyDocument;
use crate::error::{invalid, texts, unreadable};
use crate::integer::Int;
use crate::signals::abandonable;
use herschel::{Coord, Diagnostic, Document, Pattern, Point, ReadOptions, Reading, Rect, Topology};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::ffi::OsString;
use std::path::PathBuf;

/// A document, its warnings, and whether its source holds more than was read.
type Read = PyResult<(PyDocument, Vec<String>, bool)>;

#[pyclass(frozen, module = "herschel._native")]
pub struct Reader(ReadOptions);

#[pymethods]
impl Reader {
    /// The file that `rule` names may lie `beside` a pattern's.
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        py: Python,
        rule: Option<&str>,
        board: Option<(u64, u64)>,
        wrap: bool,
        plane: bool,
        at: Option<(Int<Coord>, Int<Coord>)>,
        size: Option<&str>,
        invert: bool,
        clip: bool,
        strict: bool,
        rule_dirs: Vec<PathBuf>,
        memory: usize,
        beside: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        (options.clip, options.strict, options.rule_dirs, options.memory) = (clip, strict, rule_dirs, memory);
        let given = rule.map(|rule| py.detach(|| options.rulestring(rule, beside.as_deref())));
        let given = given.transpose().map_err(unreadable)?;
        let grid = if wrap { Topology::torus } else { Topology::bounded };
        let board = board.map(|(width, height)| grid(width, height)).transpose().map_err(invalid)?;
        let grids =
            [given.as_ref().and_then(|given| given.topology), board, plane.then_some(Topology::PLANE)];
        let mut grids = grids.into_iter().flatten();
        (options.rule, options.topology) = (given.map(|given| given.rule), grids.next());
        if grids.next().is_some() {
            return Err(invalid("only one of rule, board and plane can give the grid"));
        }
        options.at = at.map(|(x, y)| Point::new(x.0, y.0));
        (options.size, options.invert) = (size.map(str::parse).transpose().map_err(invalid)?, invert);
        Ok(Self(options))
    }

    fn resolve(&self, py: Python, source: OsString) -> Read {
        self.read(py, move |options| options.resolve(source))
    }

    fn open(&self, py: Python, path: PathBuf) -> Read {
        self.read(py, move |options| options.open(path))
    }

    fn parse(&self, py: Python, text: PyBackedBytes) -> Read {
        self.read(py, move |options| options.read("", &text[..]))
    }

    /// Reads text under the rule of another document, which may be one that its name would not find.
    fn parse_like(&self, py: Python, text: PyBackedBytes, model: &PyDocument) -> Read {
        let mut options = self.0.clone();
        options.rule = Some(model.0.rule.clone());
        Self(options).parse(py, text)
    }

    fn rows(&self, py: Python, states: PyBackedBytes, width: usize, height: usize) -> Read {
        let frame = Some(Rect::new(0, 0, width, height));
        self.read(py, move |options| options.place("", Pattern::from_rows(&states, width).into(), frame))
    }

    /// `places` holds each cell's column and row, as 64-bit integers.
    fn coords(&self, py: Python, places: PyBackedBytes, states: PyBackedBytes) -> Read {
        self.read(py, move |options| {
            let cells = places.as_chunks::<8>().0.chunks_exact(2).zip(states.iter());
            let cells =
                cells.map(|(at, &state)| (i64::from_ne_bytes(at[0]), i64::from_ne_bytes(at[1]), state));
            in_place(options, Pattern::from_coords(cells).into())
        })
    }

    fn far_coords(&self, py: Python, places: Vec<[Int<Coord>; 2]>, states: Vec<u8>) -> Read {
        let cells = places.into_iter().zip(states).map(|([x, y], state)| ((x.0, y.0), state));
        self.read(py, move |options| in_place(options, Pattern::from_cells(cells).into()))
    }

    fn document(&self, py: Python, document: &PyDocument) -> Read {
        let document = document.0.clone();
        self.read(py, move |options| in_place(options, document))
    }
}

impl Reader {
    fn read(
        &self,
        py: Python,
        work: impl FnOnce(&ReadOptions) -> Result<Reading, Diagnostic> + Send + 'static,
    ) -> Read {
        let options = self.0.clone();
        let reading = abandonable(py, move || work(&options))?.map_err(unreadable)?;
        Ok((PyDocument(reading.document), texts(&reading.warnings), reading.is_partial))
    }
}

/// Applies the options to a document that has a position, and checks that its cells suit its rule and grid.
fn in_place(options: &ReadOptions, document: Document) -> Result<Reading, Diagnostic> {
    let mut options = options.clone();
    let corner = Point::from(options.topology.unwrap_or(document.topology).corner());
    let own =
        || document.pattern.bounds().map(|bounds| Point::new(bounds.left - corner.x, bounds.top - corner.y));
    options.at = options.at.or_else(own);
    options.place("", document, None)
}
