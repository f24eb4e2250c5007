//! `life search`: what it prints, saves and refuses, and how it stops.

use crate::harness::{Done, Folder, life};
use crate::terminal::{rest_of, spawn_on_terminal};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

const ENDLESS: &str = "search oscillator --period 19 --box 12x12 --threads 1";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn json_tells_the_three_outcomes_apart() {
    let found = lines(&life("search spaceship --speed 'c/4 diagonal' --box 4x4 --json").text());
    let facts = ["population", "period", "dx", "dy", "apgcode", "name"].map(|key| &found[0][key]);
    assert_eq!(json!(facts), json!([5, 4, -1, -1, "xq4_153", "glider"]));
    assert_eq!(found[1..], [json!({"outcome": "found", "found": 1})]);
    let none = life("search parent o! --rule B/S --json").json();
    assert_eq!(none, json!({"outcome": "none", "found": 0, "orphan": true}));
    let undecided = life(&format!("{ENDLESS} --timeout 0.01 --json")).json();
    assert_eq!(undecided, json!({"outcome": "undecided", "found": 0, "reason": "its time ran out"}));
}

#[test]
fn a_find_goes_into_a_pipe_or_a_file() {
    let folder = Folder::new();
    let piped = folder.pipe("O?\n??\n", "search still-life --known - --rule HighLife").text();
    let fate = folder.pipe(&piped, "info - --json").json();
    assert_eq!(json!([fate["name"], fate["rule"]]), json!(["block", "B36/S23"]));

    assert_eq!(folder.life("search parent glider -g 2 --board 6x6 -o parent.mc").text(), "");
    let after = |arguments| folder.life(arguments).json()["bounds"].clone();
    assert_eq!(after("run parent.mc -g 2 --json"), after("run glider --board 6x6 -g 0 --json"));

    let all = "search still-life --box 3x3 --all";
    folder.life(&format!("{all} -o all.rle")).says(0, "everything was searched, with 4 found");
    assert_eq!(folder.read("all.rle"), folder.life(all).stdout);
    folder.life("search still-life --box 1x1 -o none.rle").says(0, "there is none");
    assert_eq!(folder.files(), ["all.rle", "parent.mc"]);
}

#[test]
fn what_is_proved_of_parents_names_the_margin() {
    life("search parent block --smallest").says(0, "none with fewer cells within 4 cells of");
    life("search parent block --all --margin 0").says(0, "everything within 0 cells of");
    life("search parent block --junk --max-population 2").says(0, "there is none within 1 cell of");
}

#[test]
fn a_bad_question_is_refused() {
    let folder = Folder::new().with("known.txt", "O?\n??\n").with("bad.txt", "O?\n?x\n");
    for (arguments, status, words) in [
        ("still-life", 2, "--box"),
        ("spaceship --speed c/3 --width 4 --box 4x4", 2, "cannot be used with"),
        ("spaceship --speed fast --width 4", 2, "write a speed as"),
        ("spaceship --speed c/2d --box 4x4", 1, "too fast"),
        ("still-life --box 4x4 --rule B3/S23:T9,9", 1, "on the plane"),
        ("still-life --box 99999999999x4", 1, "must be from 1"),
        ("still-life --known bad.txt", 1, "line 2 of the drawing"),
        ("still-life --known /dev/zero", 1, "too large"),
        ("still-life --known known.txt -o ./known.txt", 1, "the search itself uses it"),
        ("still-life --box 4x4 --all -o all.mc", 1, "several finds"),
        ("still-life --box 4x4 --state known.txt", 1, "not the state of a search"),
        ("still-life --box 4x4 --state missing/state", 1, "cannot write"),
    ] {
        assert_eq!(folder.life(&format!("search {arguments}")).says(status, words).stdout, "");
    }
    assert_eq!(folder.read("known.txt"), "O?\n??\n");
}

#[test]
fn after_ctrl_c_or_a_kill_the_same_command_gives_the_whole_answer() {
    let question = "search still-life --box 7x6 --all --json";
    let (folder, whole) = (Folder::new(), life(question).text());
    // The finds overfill a pipe that nobody reads, so the search is sure to be under way.
    assert!(whole.len() > 1 << 17);
    let command = format!("{question} --state state");
    for signal in [Signal::KILL, Signal::INT, Signal::KILL] {
        let mut child = folder.command(&command).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        assert!(!stdout.fill_buf().unwrap().is_empty());
        kill_process(Pid::from_child(&child), signal).unwrap();
        let stdout = std::io::read_to_string(stdout).unwrap();
        let done = Done { stdout, ..child.wait_with_output().unwrap().into() };
        if signal == Signal::INT {
            let end = lines(&done.says(130, "the same command goes on").stdout).pop().unwrap();
            assert_eq!(end["outcome"], "undecided");
            assert!(folder.read("state").contains(lines(&whole)[0]["apgcode"].as_str().unwrap()));
        }
    }
    assert_eq!(folder.life(&command).text(), whole);
}

#[test]
fn a_terminal_gets_pictures_and_progress() {
    let folder = Folder::new();
    let (mut child, screen) = spawn_on_terminal(folder.command("search oscillator --period 2 --box 3x3"));
    let text = rest_of(screen);
    assert!(text.contains("██") && text.contains("blinker") && !text.contains("x = "), "{text}");
    assert!(child.wait().unwrap().success());

    let (mut child, mut screen) = spawn_on_terminal(folder.command(&format!("{ENDLESS} --state state")));
    screen.read_exact(&mut [0]).unwrap();
    // It saves itself as it goes.
    let first = folder.read("state");
    while folder.read("state") == first {
        std::thread::sleep(Duration::from_millis(50));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let text = rest_of(screen);
    assert!(text.contains("a second") && text.contains("interrupted"), "{text}");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
