//! Groups of arguments that several commands share.

mod input;
mod machine;
mod output;

pub use input::{Input, Setting};
pub use machine::{Machine, Memory};
pub use output::{Destination, FormatName};
