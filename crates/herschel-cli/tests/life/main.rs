//! Tests that drive the real command. They make one program, so that it is linked once.

mod bad_input;
mod fate;
mod files;
#[cfg(unix)]
mod hang_up;
mod harness;
#[cfg(unix)]
mod inputs;
mod manual;
mod patterns;
mod phases;
mod pictures;
mod run;
#[cfg(unix)]
mod search;
#[cfg(target_os = "linux")]
mod shortages;
mod soup;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod video;
#[cfg(unix)]
mod view;
mod web;
