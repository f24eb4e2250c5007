//! How much is read and written at most. Each limit is far above real use, and is named by its refusal.

use super::{Cause, Diagnostic};

/// The bytes that running or reading may hold, unless the caller says otherwise.
pub(crate) const DEFAULT_MEMORY: usize = 1 << 30;

/// The size of a file once unpacked.
pub(super) const MAX_BYTES: usize = 1 << 30;

/// The cells that a file's counts may expand to, and that a format other than macrocell may spell out.
pub(super) const MAX_CELLS: u64 = 1_000_000_000;

/// The squares of 32×32 that those cells may touch.
pub(super) const MAX_SQUARES: u64 = 1 << 24;

/// The cells that a script may paste. Each paste also counts its text.
pub(super) const MAX_PASTED: u64 = 8_000_000;

/// The cells and includes that Xlife's blocks may expand to, and the cells that its delays may run, over all generations.
pub(super) const MAX_INCLUDED: u64 = 2_000_000;
pub(super) const MAX_DELAYED: u64 = 8_000_000;

/// The ways in which a file may spell its rule. Each is sought among rule files, and may have a table to compile.
pub(super) const MAX_SPELLINGS: usize = 8;

/// The pixels of a picture, and the cells that it may be scaled to: along a side, and in all.
pub(super) const MAX_IMAGE_SIDE: u64 = 1 << 15;
pub(super) const MAX_IMAGE_PIXELS: u64 = 1 << 27;

/// The memory that reading may still use. It is charged before it is allocated, so running out is an error and never an
/// abort.
#[derive(Clone)]
pub(super) struct MemoryBudget {
    limit: usize,
    spent: usize,
}

impl MemoryBudget {
    pub fn new(limit: usize) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn left(&self) -> usize {
        self.limit - self.spent
    }

    /// Checks that this much could be spent.
    pub fn check(&self, bytes: usize) -> Result<(), Diagnostic> {
        if bytes <= self.left() {
            return Ok(());
        }
        let limit = match self.limit >> 20 {
            0 => format!("{} bytes", self.limit),
            mebibytes => format!("{mebibytes} MiB"),
        };
        Err(Diagnostic::new(
            Cause::Memory,
            format!("reading it needs more than the {limit} of memory that it may use"),
        ))
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        self.check(bytes).map(|()| self.spent += bytes)
    }

    pub fn refund(&mut self, bytes: usize) {
        self.spent -= bytes;
    }
}
