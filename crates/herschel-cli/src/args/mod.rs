//! Groups of arguments that several commands share.

mod addition;
mod input;
mod machine;
mod output;
mod sink;
mod values;

pub use input::{Input, Setting};
pub use machine::{Machine, Memory};
pub use output::{Destination, FormatName};
pub use sink::Sink;
pub use values::{point, sides, stride, theme};
