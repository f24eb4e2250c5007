//! Runs that end early: by Ctrl-C, for want of memory, or because nobody is reading.

use crate::harness::{Done, Folder, LIFE};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::Command;

/// Grows chaotically for ever, so that no engine can finish it.
pub const ENDLESS: &str = "random:64x64:0.3:1 --rule B2/S";

/// Checks that the file is the true state at the generation that the message names.
fn check_saved(folder: &Folder, done: &Done) {
    let generation = done.stderr.split("at generation ").nth(1).unwrap().lines().next().unwrap();
    let wanted = folder.life(&format!("run {ENDLESS} -g {generation} --json")).json();
    let saved = folder.life("run saved.mc -g 0 --json").json();
    assert_eq!(saved, wanted);
    assert_eq!(done.stdout.lines().last().unwrap().parse::<Value>().unwrap(), wanted);
}

#[test]
fn ctrl_c_reports_and_saves_the_last_whole_generation() {
    let folder = Folder::new();
    let mut child =
        folder.command(&format!("run {ENDLESS} -g 1e9 --every 1 --json -o saved.mc")).spawn().unwrap();
    // Once there is output, the run has begun.
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    assert!(!stdout.fill_buf().unwrap().is_empty());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let stdout = std::io::read_to_string(stdout).unwrap();
    let done = Done { stdout, ..child.wait_with_output().unwrap().into() };
    check_saved(&folder, &done.says(130, "interrupted: at generation"));
}

#[test]
fn when_memory_runs_out_the_last_generation_is_kept_and_the_remedy_named() {
    let folder = Folder::new();
    for engine in ["tiles", "hashlife", "auto"] {
        let options = format!("-g 1e9 --engine {engine} --memory 20MiB --json -o saved.mc");
        let done = folder.life(&format!("run {ENDLESS} {options}"));
        check_saved(&folder, &done.says(1, "memory ran out at generation").says(1, "--memory 40MiB"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_works_within_a_limit_on_address_space() {
    let script = "ulimit -v 2097152; exec \"$0\" run acorn -g 1e12 --memory 8GiB --threads 4096 --json";
    let done = Done::from(Command::new("sh").args(["-c", script, LIFE]).output().unwrap());
    assert_eq!(done.stderr, "");
    assert_eq!(done.json()["population"], 633);
}

#[test]
fn a_closed_pipe_is_silent_and_does_not_cancel_a_save() {
    let folder = Folder::new();
    for arguments in [
        "run blinker -g 1e18 --every 1",
        "run random:999x999:0.5:1 -g 0",
        "run blinker -g 1e6 --every 1 -o a.rle",
        "patterns",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Done::from(folder.command(arguments).stdout(writer).output().unwrap()).text();
    }
    assert_eq!(folder.life("info a.rle --json").json()["generation"], 1_000_000);
}

#[test]
fn a_closed_pipe_does_not_hide_that_the_run_stopped_short() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut command = folder.command(&format!("run {ENDLESS} -g 1e9 --engine tiles --memory 20MiB"));
    Done::from(command.stdout(writer).output().unwrap()).says(1, "memory ran out");
}
