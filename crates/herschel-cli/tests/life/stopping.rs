//! Runs that end early: by Ctrl-C, for want of memory, or because nobody is reading.

use crate::harness::{Done, Folder, LIFE};
use crate::terminal::{rest_of, spawn_on_terminal};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::process::Command;
use std::time::Duration;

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
fn ctrl_c_a_kill_or_a_hang_up_reports_and_saves_the_last_whole_generation() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = Folder::new();
        let mut child =
            folder.command(&format!("run {ENDLESS} -g 1e9 --every 1 --json -o saved.mc")).spawn().unwrap();
        // Once there is output, the run has begun.
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        assert!(!stdout.fill_buf().unwrap().is_empty());
        kill_process(Pid::from_child(&child), signal).unwrap();
        let stdout = std::io::read_to_string(stdout).unwrap();
        let done = Done { stdout, ..child.wait_with_output().unwrap().into() };
        check_saved(&folder, &done.says(130, "interrupted: at generation"));
    }
}

#[test]
fn ctrl_c_ends_each_long_command_with_what_it_has() {
    let folder = Folder::new();
    let commands =
        [("fate --timeout 1h", "undecided"), ("render -o a.png", "pixels"), ("plot -o a.csv --every 1", "")];
    for (command, report) in commands {
        let (mut child, mut screen) =
            spawn_on_terminal(folder.command(&format!("{command} {ENDLESS} -g 1e9 --threads 1")));
        // Once there is a progress bar, the work has begun.
        screen.read_exact(&mut [0]).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let text = rest_of(screen);
        assert!(text.contains("interrupted") && text.contains(report), "{text}");
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
    assert_eq!(folder.files(), ["a.csv", "a.png"]);
    let table = folder.read("a.csv");
    let (generation, population) = table.lines().last().unwrap().split_once(',').unwrap();
    assert_eq!(
        folder.life(&format!("run {ENDLESS} -g {generation} --json")).json()["population"].to_string(),
        population
    );
}

#[test]
fn a_save_that_ctrl_c_gives_up_leaves_only_the_old_file() {
    // A hundred megabytes to write and pack.
    let pattern = "random:5000x5000:0.5:1";
    for command in [format!("convert {pattern} old.lif.gz"), format!("run {pattern} -g 0 -o old.lif.gz")] {
        let folder = Folder::new().with("old.lif.gz", "old");
        let mut child = folder.command(&command).spawn().unwrap();
        let size = |name: &String| folder.path(name).metadata().map_or(0, |facts| facts.len());
        while child.try_wait().unwrap().is_none() {
            if folder.files().iter().map(size).sum::<u64>() > 3 {
                kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Done::from(child.wait_with_output().unwrap()).says(130, "before old.lif.gz was written");
        assert_eq!((folder.files().len(), folder.read("old.lif.gz")), (1, "old".into()));
    }
}

#[test]
fn when_memory_runs_out_the_last_generation_is_kept_and_the_remedy_named() {
    let folder = Folder::new();
    for engine in ["tiles", "hashlife", "auto"] {
        let options = format!("-g 1e9 --engine {engine} --memory 20MiB --json -o saved.mc");
        let done = folder.life(&format!("run {ENDLESS} {options}"));
        check_saved(
            &folder,
            &done
                .says(1, "memory ran out at generation")
                .says(1, "the limit was 20MiB; raise it with --memory"),
        );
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
        "fate glider acorn",
        "soup --seed a_ --soups 1 -o haul.json",
        "search still-life --box 20x20 --all",
        "render glider -o - --to png",
        "render glider -o a.png",
        "plot blinker -g 1e18 --every 1",
        "plot blinker -g 99 --json -o a.csv",
        "info glider",
        "convert glider -",
        "convert glider /dev/stdout --to rle",
        "view --web --no-open",
        "patterns",
        "completions bash",
        "man",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Done::from(folder.command(arguments).stdout(writer).output().unwrap()).text();
    }
    assert_eq!(folder.life("info a.rle --json").json()["generation"], 1_000_000);
    assert!(folder.read("a.csv").ends_with("\n99,3\n"));
    assert_eq!(folder.files(), ["a.csv", "a.png", "a.rle", "haul.json"]);
}

#[test]
fn a_closed_pipe_does_not_hide_that_the_run_stopped_short() {
    for command in ["run", "render -o a.png --pixels 100", "plot --to svg"] {
        let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
        drop(reader);
        let mut command =
            folder.command(&format!("{command} {ENDLESS} -g 1e9 --engine tiles --memory 20MiB"));
        Done::from(command.stdout(writer).output().unwrap()).says(1, "memory ran out");
    }
}
