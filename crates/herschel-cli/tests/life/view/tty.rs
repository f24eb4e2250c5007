//! Terminals that hang up, do not bracket their pastes, or answer for another.

use super::Viewer;
use crate::harness::Folder;
use rustix::process::Signal;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_drawing_outlives_its_terminal_with_or_without_a_signal() {
    for is_signalled in [true, false] {
        let mut viewer = Viewer::of("new.rle");
        viewer.drags((21, 8), (25, 8)).shows("pop 3").outer = File::open("/dev/null").unwrap();
        if is_signalled {
            viewer.signal(Signal::HUP);
        }
        assert_eq!(viewer.child.wait().unwrap().code(), Some(130));
        assert!(viewer.folder.read("unsaved-1-new.rle").ends_with("3o!\n"));
    }
}

#[test]
fn a_paste_without_brackets_is_not_taken_as_keys() {
    // The second is longer than one read from the terminal.
    for lines in [1, 150] {
        let mut viewer = Viewer::of("new.rle");
        viewer.drags((21, 8), (25, 8)).shows("pop 3");
        viewer.types(&("#C quay, qy\r".repeat(lines) + "x = 3, y = 3\rbo$2bo$3o!\r"));
        viewer
            .shows("O opens it")
            .types("O")
            .shows("Replace the pattern")
            .shows("pop 3")
            .types("y")
            .shows("pop 5");
    }
}

#[test]
fn a_paste_that_spells_keys_neither_saves_nor_quits() {
    for text in ["soup:C1:k_abc42\n", "sidecar\n", "qy"] {
        let mut viewer = Viewer::of("new.rle");
        viewer.drags((21, 8), (25, 8)).shows("pop 3").types(text);
        viewer.until(|viewer| {
            ["the pasted text", "O opens it"].iter().any(|words| viewer.text().contains(words))
        });
        assert_eq!(fs::read_dir(viewer.folder.path("")).unwrap().count(), 0);
    }
}

/// Whether sixel is drawn under a mock of tmux that lists these features for its clients.
fn is_sixel_drawn(term: &str, clients: &str) -> bool {
    let folder = Folder::new().with("clients", clients);
    let folder = folder.with("tmux", "#!/bin/sh\nwhile read -r line; do echo \"$line\"; done < clients\n");
    fs::set_permissions(folder.path("tmux"), Permissions::from_mode(0o755)).unwrap();
    let path = folder.path("");
    let variables = [("TERM", term), ("TMUX_PANE", "%0"), ("PATH", path.to_str().unwrap())];
    let mut viewer = Viewer::start(folder, "glider", &variables, 8);
    viewer.until(|viewer| viewer.written().contains("\x1b[c")).types("\x1b[?1;2;4c").shows("pop 5");
    viewer.types("1").shows(" 1:1").written().contains("\x1bP")
}

#[test]
fn tmux_gets_sixel_only_if_all_its_terminals_have_it() {
    for term in ["tmux-256color", "xterm-256color"] {
        assert!(is_sixel_drawn(term, "bpaste,sixel,title\n"));
        for clients in ["", "bpaste,title\n", "sixel\n\n"] {
            assert!(!is_sixel_drawn(term, clients), "{term} with {clients:?}");
        }
    }
}
