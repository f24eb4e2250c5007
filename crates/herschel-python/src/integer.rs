//! Python's integers to and from the library's, at any size.

use crate::error::invalid;
use herschel::{Coord, NumberError, Population, Rect};
use pyo3::prelude::*;
use pyo3::types::PyInt;
use std::fmt::Display;
use std::str::FromStr;

/// Past the library's limit, and short of the 4,300 digits at which Python refuses to print a number.
const HOPELESS_BITS: u64 = 8192;

/// A `Coord`, `Generation` or `Population`, which is an `int` in Python.
pub struct Int<T>(pub T);

/// Left, top, width and height.
pub type Bounds = (Int<Coord>, Int<Coord>, Int<Coord>, Int<Coord>);

impl<'py, T: FromStr<Err = NumberError> + From<u64>> FromPyObject<'_, 'py> for Int<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(small) = object.extract::<u64>() {
            return Ok(Int(small.into()));
        }
        let number = object.py().import("operator")?.call_method1("index", (object,))?;
        let parsed = match number.call_method0("bit_length")?.extract::<u64>()? {
            HOPELESS_BITS.. => Err(NumberError::TooLarge),
            _ => number.str()?.to_str()?.parse(),
        };
        parsed.map(Int).map_err(|error| invalid(format!("invalid number: {error}")))
    }
}

impl<'py, T: Display> IntoPyObject<'py> for Int<T>
where
    u64: for<'a> TryFrom<&'a T>,
{
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = u64::try_from(&self.0) {
            return Ok(PyInt::new(py, small).into_any());
        }
        let digits = self.0.to_string();
        match digits.parse::<i64>() {
            Ok(small) => Ok(PyInt::new(py, small).into_any()),
            Err(_) => py.get_type::<PyInt>().call1((digits,)),
        }
    }
}

pub fn rect((left, top, width, height): Bounds) -> Rect {
    Rect::new(left.0, top.0, width.0, height.0)
}

pub fn bounds(Rect { left, top, width, height }: Rect) -> Bounds {
    (Int(left), Int(top), Int(width), Int(height))
}

#[pyfunction]
pub fn parse_count(text: &str) -> PyResult<Int<Population>> {
    text.parse().map(Int).map_err(invalid)
}
