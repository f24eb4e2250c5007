//! A pattern's components and objects.

use crate::document::PyDocument;
use crate::error::{unanswered, unreadable};
use crate::integer::Int;
use crate::machine::Machine;
use crate::signals::{Signals, abandonable, watched};
use herschel::{Coord, Document, Nearness, Pattern, Transform};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// What a cell takes while it is sorted into its component.
const BYTES_PER_CELL: u32 = 64;
/// What a pattern takes beside its squares, with its Python objects.
const BYTES_PER_PATTERN: usize = 1 << 10;

#[pyfunction]
pub fn components(
    py: Python,
    document: &PyDocument,
    distance: u32,
    diagonal: bool,
    machine: &Machine,
) -> PyResult<Vec<PyDocument>> {
    if document.0.pattern.population() * BYTES_PER_CELL > machine.0.memory.into() {
        return Err(PyMemoryError::new_err("the pattern has too many cells to list in the memory"));
    }
    let nearness = if diagonal { Nearness::Moore(distance) } else { Nearness::VonNeumann(distance) };
    let whole = document.0.clone();
    let components = abandonable(py, move || whole.components(nearness))?.map_err(unanswered)?;
    watched(py, |signals| documents(&document.0, components, machine, signals))?
}

#[derive(IntoPyObject)]
pub struct Facts {
    apgcode: Option<String>,
    name: Option<&'static str>,
    period: u64,
    dx: i64,
    dy: i64,
    phase: u64,
    at: (Int<Coord>, Int<Coord>),
}

/// An object's cells, its shape, the index of its transform in `Transform::ALL`, and its other facts.
type ObjectRow = (PyDocument, PyDocument, Option<usize>, Facts);

#[pyfunction]
pub fn objects(py: Python, document: &PyDocument, machine: &Machine) -> PyResult<Vec<ObjectRow>> {
    watched(py, |signals| {
        let objects = document.0.objects_with(&machine.0, || signals.check()).map_err(unanswered)?;
        let patterns =
            documents(&document.0, objects.iter().map(|object| object.pattern()), machine, signals)?;
        let rows = objects.into_iter().zip(patterns).map(|(object, pattern)| {
            let herschel::PlacedObject { apgcode, name, period, shift: (dx, dy), phase, at, .. } = object;
            let mut shape = Document::from(object.shape);
            shape.rule = document.0.rule.clone();
            let transform = Transform::ALL.iter().position(|&transform| transform == object.transform);
            let facts = Facts { apgcode, name, period, dx, dy, phase, at: (Int(at.x), Int(at.y)) };
            (pattern, PyDocument(shape), transform, facts)
        });
        Ok(rows.collect())
    })?
}

/// Pieces of a document under its rule and on its grid, as far as a signal or the memory allows.
fn documents(
    whole: &Document,
    pieces: impl Iterator<Item = Pattern>,
    machine: &Machine,
    signals: &mut Signals,
) -> PyResult<Vec<PyDocument>> {
    let mut bytes = 0;
    let documents = pieces.take_while(|_| signals.check().is_continue()).map(|piece| {
        bytes += 2 * piece.bytes() + BYTES_PER_PATTERN;
        if bytes > machine.0.memory {
            return Err(PyMemoryError::new_err("the pattern has too many pieces to hold in the memory"));
        }
        whole.with_cells(piece).map(PyDocument).map_err(unreadable)
    });
    documents.collect()
}
