//! Pattern files.

mod document;

pub use document::Document;
