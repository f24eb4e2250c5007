//! The module that finds one fate or parent, or makes one download, in a Worker of its own.

mod worker;

use herschel_editor::PortableJob;
use std::time::Duration;
use wasm_bindgen::prelude::*;

fn main() {
    worker::throw_panics();
}

/// Performs the job that a question describes.
#[wasm_bindgen]
pub fn answer(question: &[u8]) -> Vec<u8> {
    PortableJob::answer(question, &worker::options(), &worker::Turn { end: Duration::MAX })
}
