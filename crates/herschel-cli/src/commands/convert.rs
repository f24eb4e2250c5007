//! `life convert`

use crate::args::{Destination, FormatName, Input};
use crate::memory::Limit;
use crate::report::Outcome;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The format to write, whatever OUT's extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<FormatName>,
    #[command(flatten)]
    input: Input,
    /// A file that ends in .rle, .mc, .cells or .lif, with or without .gz; or - for standard output
    #[arg(help_heading = None)]
    out: PathBuf,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let destination = Destination::new(self.out, self.to)?;
        destination.write(&self.input.open(Limit::new(None))?)
    }
}
