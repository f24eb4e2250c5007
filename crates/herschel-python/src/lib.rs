//! `herschel._native`: the library, as the Python package in python/herschel calls it.
//!
//! This side converts values and errors, and lets go of the interpreter while the library works. The names that
//! users see, with their defaults and documentation, are on the Python side.

mod cycle;
mod document;
mod error;
mod haul;
mod integer;
mod lock;
mod machine;
mod picture;
mod pieces;
mod reader;
mod search;
mod signals;
mod simulation;
mod site;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        cycle::PyCycle,
        document::PyDocument,
        haul::PyHaul,
        integer::parse_count,
        lock::Lock,
        machine::Machine,
        picture::{draw, save_picture},
        pieces::{components, objects},
        reader::Reader,
        search::{PySearch, PyWorker, question},
        simulation::PySimulation,
        site::element_script,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
