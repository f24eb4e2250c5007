//! Everything that the library asks of the operating system: files, locks, memory, cores, the clock and random seeds.
//!
//! The public part is what a front end needs to treat its user's files and memory as the command `life` does.
//! On `wasm32-unknown-unknown` the clock, the seeds and the decoding of text come from JavaScript, and opening a file is an error.

mod atomic_file;
mod cores;
mod encoding;
mod file_lock;
mod files;
mod memory;
mod pages;

pub use atomic_file::AtomicFile;
pub use file_lock::FileLock;
pub use memory::MemoryLimit;

pub(crate) use cores::Core;
pub(crate) use encoding::decode;
pub(crate) use files::*;
pub(crate) use memory::most_threads;
pub(crate) use pages::Pages;
pub(crate) use web_time::Instant;

/// One thread for each core, or fewer if the address space has no room for them.
pub(crate) fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(most_threads())
}

pub(crate) fn random_seed() -> u64 {
    getrandom::u64().expect("the system has a source of random numbers")
}
