mod containers;
mod grids;
#[cfg(feature = "picture")]
mod images;
mod misreading;
mod other_rules;
mod placing;
mod reading;
mod rule_files;
mod scripts;
mod several;
mod writing;
mod xlife;

use super::{Diagnostic, Document, ReadOptions, Reading};
use crate::pattern::Pattern;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn glider() -> Pattern {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect()
}

fn document(text: &str) -> Document {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error:?}"))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Reading, Diagnostic> {
    ReadOptions::default().read("f", bytes.as_ref())
}

/// Checks that each text is refused in a message that holds the words beside it.
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let error = format!("{:#}", read(text).expect_err(text));
        assert!(error.contains(words), "{text:?}: {error}");
    }
}
