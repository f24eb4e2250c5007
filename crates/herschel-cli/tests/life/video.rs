//! Video, through a stand-in for `ffmpeg`.

use crate::harness::{Done, Folder};
use rustix::process::{Pid, Signal, kill_process_group};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// Puts the frames, as they come, in the file that it is to write.
const COPIER: &str = r#"for last; do :; done; exec /bin/cat > "$last""#;

fn with_ffmpeg(script: &str) -> Folder {
    let folder = Folder::new().with("ffmpeg", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

/// Its temporary files go in the folder too, where they can be seen.
fn render(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(&format!("render {arguments}"));
    command.env("PATH", folder.path("")).env("TMPDIR", folder.path(""));
    command
}

fn done(mut command: Command) -> Done {
    command.output().unwrap().into()
}

/// The header, and the brightness of each frame.
fn frames(folder: &Folder, name: &str, pixels: usize) -> (String, Vec<Vec<u8>>) {
    let stream = std::fs::read(folder.path(name)).unwrap();
    let (header, rest) = stream.split_at(stream.iter().position(|&byte| byte == b'\n').unwrap());
    let planes = rest[1..].chunks(6 + 3 * pixels).map(|frame| frame.strip_prefix(b"FRAME\n").unwrap());
    let whole = planes.inspect(|planes| assert_eq!(planes.len(), 3 * pixels));
    (String::from_utf8_lossy(header).into(), whole.map(|planes| planes[..pixels].into()).collect())
}

#[test]
fn ffmpeg_gets_each_frame_with_even_sides() {
    let folder = with_ffmpeg(COPIER);
    let facts =
        done(render(&folder, "acorn -g 5 --pixels 41x30 --speed 60 --theme light --json -o a.mp4")).json();
    assert_eq!(["width", "height", "frames"].map(|key| facts[key].as_u64().unwrap()), [42, 30, 6]);
    let (header, acorn) = frames(&folder, "a.mp4", 42 * 30);
    assert!(header.starts_with("YUV4MPEG2 W42 H30 F60000:1000 "), "{header}");
    assert!(acorn.len() == 6 && acorn[0] != acorn[1]);
    assert_eq!([acorn[0][0], acorn[0][41]], [235; 2]);

    done(render(&folder, "blinker --pixels 20x20 -o b.webm")).text();
    let (_, blinker) = frames(&folder, "b.webm", 20 * 20);
    assert!(blinker.len() == 10 && blinker[0] != blinker[1] && blinker[0] == blinker[8]);
    assert_eq!(folder.files(), ["a.mp4", "b.webm", "ffmpeg"]);
}

#[test]
fn an_ffmpeg_that_is_missing_or_fails_is_named_and_the_old_file_stays() {
    let cases = [
        (Folder::new(), "needs the program ffmpeg"),
        (with_ffmpeg("echo Unknown encoder >&2; exit 3"), "ffmpeg failed (exit status: 3): Unknown encoder"),
        (with_ffmpeg(&format!("({COPIER}); exit 1")), "ffmpeg failed"),
        (with_ffmpeg("exit 0"), "ffmpeg left no video"),
    ];
    for (folder, words) in cases {
        let folder = folder.with("a.mp4", "old");
        let before = folder.files();
        done(render(&folder, "acorn -g 3 -o a.mp4")).says(1, words);
        assert_eq!((folder.read("a.mp4").as_str(), folder.files()), ("old", before));
    }
}

#[test]
fn ctrl_c_spares_ffmpeg_and_keeps_the_frames_that_were_reached() {
    let folder = with_ffmpeg(&format!("echo > started; {COPIER}"));
    let mut command =
        render(&folder, "random:64x64:0.3:1 --rule B2/S -g 1e9 --pixels 20x20 --threads 1 -o a.mp4");
    let child = command.process_group(0).spawn().unwrap();
    while !folder.path("started").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    Done::from(child.wait_with_output().unwrap()).says(130, "interrupted");
    assert!(!frames(&folder, "a.mp4", 20 * 20).1.is_empty());
    assert_eq!(folder.files(), ["a.mp4", "ffmpeg", "started"]);
}
