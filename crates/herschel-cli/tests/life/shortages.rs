//! Too little disk, and too little memory.

use crate::harness::{Done, Folder, LIFE};
use std::fs::File;
use std::process::{Command, Stdio};

/// Commands that each save more than a kilobyte, and their files.
const SAVES: [(&str, &str); 5] = [
    ("run random:99x99:0.5:1 -g 1 -o", "old.rle"),
    ("convert random:99x99:0.5:1", "old.mc"),
    ("render random:99x99:0.5:1 -o", "old.png"),
    ("plot acorn -o", "old.csv"),
    ("soup --soups 30 -o", "old.json"),
];

/// Runs a save over an old file, after some shell commands, and checks that the file is as it was.
fn failed_save(setup: &str, (command, file): (&str, &str)) -> (Folder, Done) {
    let folder = Folder::new();
    // A haul is a file that every one of them accepts.
    let old = folder.life("soup --seed a_ --first 30 --soups 0 --json").text();
    let folder = folder.with(file, &old);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" {command} {file}"), LIFE]);
    let done = shell.current_dir(folder.path("")).env("TMPDIR", folder.path("")).output().unwrap().into();
    assert_eq!(folder.read(file), old, "{command}");
    (folder, done)
}

#[test]
fn a_disk_that_fills_during_a_save_leaves_the_old_file_and_no_other() {
    for (command, file) in SAVES {
        let (folder, done) = failed_save("trap '' XFSZ; ulimit -f 1", (command, file));
        done.says(1, &format!("cannot write {file}: File too large"));
        assert_eq!(folder.files(), [file]);
    }
}

#[test]
fn a_kill_during_a_save_leaves_the_old_file() {
    for save in SAVES {
        // The system kills a process at the write that passes this limit.
        assert_eq!(failed_save("ulimit -c 0; ulimit -f 1", save).1.status, None);
    }
}

#[test]
fn a_result_that_its_disk_has_no_room_for_is_kept_elsewhere() {
    let folder = Folder::new();
    folder
        .life("run acorn -g 99 -o /dev/full --to rle")
        .says(1, "No space left")
        .says(1, "saved as unsaved-1-full.rle");
    assert_eq!(folder.read("unsaved-1-full.rle"), folder.life("run acorn -g 99").text());
}

#[test]
fn a_full_standard_output_is_an_error() {
    for arguments in [
        "run glider",
        "run glider --every 50",
        "fate glider",
        "soup --seed a_ --soups 1",
        "render glider -o - --to png",
        "plot glider",
        "info glider",
        "convert glider -",
        "view --web --no-open",
        "patterns",
        "completions bash",
        "man",
        "--help",
    ] {
        let output = Folder::new().command(arguments).stdout(File::create("/dev/full").unwrap()).output();
        Done::from(output.unwrap()).says(1, "cannot write to standard output: No space left");
    }
}

#[test]
fn what_is_held_beside_the_engines_keeps_to_the_memory_too() {
    let folder = Folder::new().with("notes.rle", "#C A line of notes\n".repeat(2000) + "3o!");
    File::create(folder.path("huge.json")).unwrap().set_len(200 << 20).unwrap();
    for (arguments, status) in [
        ("run random:180x180:0.5:1 --rule B45678/S2345/C200 -g 800 --every 1", 0),
        ("run notes.rle -g 2000 --every 1", 0),
        ("run random:60001x64:0.5:1 --rule B2/S34H:C60001,64 -g 20 --engine hashlife", 0),
        ("soup --merge huge.json", 1),
    ] {
        let mut child =
            folder.command(&format!("{arguments} --memory 32MiB")).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            let facts = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let line = facts.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak = line.map_or(peak, |line| line.trim_end_matches("kB").trim().parse().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(peak < 32 << 10, "{arguments} took {peak} KiB");
        assert_eq!(child.wait().unwrap().code(), Some(status), "{arguments}");
    }
}
