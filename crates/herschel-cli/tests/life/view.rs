//! `life view` in a pseudo-terminal, read through a terminal emulator.

mod tty;

use crate::harness::{Folder, life};
use crate::terminal::open_terminal;
use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::time::{Duration, Instant};

struct Viewer {
    child: Child,
    outer: File,
    inner: File,
    emulator: vt100::Parser,
    /// All that it has written, and how much of that the emulator has had, which is only whole frames.
    output: Vec<u8>,
    emulated: usize,
    folder: Folder,
}

impl Viewer {
    fn of(arguments: &str) -> Viewer {
        let mut viewer = Viewer::start(Folder::new(), arguments, &[], 0);
        viewer.shows(" gen ");
        viewer
    }

    /// A character is so many pixels wide, and twice as high.
    fn start(folder: Folder, arguments: &str, variables: &[(&str, &str)], pixels: u16) -> Viewer {
        let (outer, inner) = open_terminal();
        tcsetwinsize(
            &inner,
            Winsize { ws_col: 80, ws_row: 24, ws_xpixel: 80 * pixels, ws_ypixel: 48 * pixels },
        )
        .unwrap();
        let (mut command, stream) =
            (folder.command(&format!("view {arguments}")), || inner.try_clone().unwrap());
        command
            .env_remove("COLORTERM")
            .envs(variables.iter().copied())
            .stdin(stream())
            .stdout(stream())
            .stderr(stream());
        let (child, emulator) = (command.spawn().unwrap(), vt100::Parser::default());
        Viewer { child, outer, inner, emulator, output: Vec::new(), emulated: 0, folder }
    }

    fn types(&mut self, text: &str) -> &mut Viewer {
        self.outer.write_all(text.as_bytes()).unwrap();
        self
    }

    /// Presses the key that opens a dialog, and types in it once it is open.
    #[track_caller]
    fn enters(&mut self, key: char, text: &str) -> &mut Viewer {
        let label = match key {
            'g' => "Go to generation:",
            'o' => "Name, kind, rule or file:",
            's' => "Save generation",
            'u' => "Rule and grid:",
            _ => panic!("{key} opens no prompt"),
        };
        self.types(&key.to_string()).shows(label).types(text)
    }

    fn text(&self) -> String {
        self.emulator.screen().contents()
    }

    fn written(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    #[track_caller]
    fn until(&mut self, mut is_so: impl FnMut(&mut Viewer) -> bool) -> &mut Viewer {
        let (start, mut buffer) = (Instant::now(), [0; 1 << 16]);
        loop {
            let moment = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
            if poll(&mut [PollFd::new(&self.outer, PollFlags::IN)], Some(&moment)).unwrap() > 0 {
                let count = self.outer.read(&mut buffer).unwrap();
                self.output.extend(&buffer[..count]);
            }
            let mark = |mark: &[u8]| self.output.windows(mark.len()).rposition(|bytes| bytes == mark);
            let is_in_frame = mark(b"\x1b[?2026h") > mark(b"\x1b[?2026l");
            if !is_in_frame {
                self.emulator
                    .process(&self.output[std::mem::replace(&mut self.emulated, self.output.len())..]);
                if is_so(self) {
                    return self;
                }
            }
            assert!(start.elapsed() < Duration::from_secs(30), "it stalled at:\n{}", self.text());
        }
    }

    #[track_caller]
    fn shows(&mut self, words: &str) -> &mut Viewer {
        self.until(|viewer| viewer.text().contains(words))
    }

    /// Drags the left button between two characters, counted from 1.
    fn drags(&mut self, (x, y): (u16, u16), (to_x, to_y): (u16, u16)) -> &mut Viewer {
        self.types(&format!("\x1b[<0;{x};{y}M\x1b[<32;{to_x};{to_y}M\x1b[<0;{to_x};{to_y}m"))
    }

    /// The rows that have cells, without the grid and the margins.
    fn cells(&self) -> Vec<String> {
        let rows = self
            .emulator
            .screen()
            .rows(0, 80)
            .take(22)
            .map(|row| row.replace('·', " ").trim_end().to_string());
        let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
        let margin = rows.iter().map(|row| row.len() - row.trim_start().len()).min().unwrap_or(0);
        rows.iter().map(|row| row[margin..].into()).collect()
    }

    fn signal(&mut self, signal: Signal) -> &mut Viewer {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    #[track_caller]
    fn ends_restored(&mut self, status: i32) -> &mut Viewer {
        self.until(|viewer| {
            viewer.child.try_wait().unwrap().is_some() && !viewer.emulator.screen().alternate_screen()
        });
        let screen = self.emulator.screen();
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        assert!(!screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(tcgetattr(&self.inner).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
        self
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_opens_on_the_gun_running() {
    let mut viewer = Viewer::of("");
    viewer
        .shows("Gosper glider gun")
        .shows("h help")
        .shows("B3/S23")
        .until(|viewer| !viewer.text().contains("gen 0 "));
    viewer.types("\r").shows("Enter runs").types("?").shows("change the rule or grid").shows("cancel, quit");
    // A key that follows Esc too closely would be read as Alt and that key.
    viewer
        .types("\x1b")
        .until(|viewer| !viewer.text().contains("cancel, quit"))
        .types("i")
        .shows("Bill Gosper");
    viewer.types("qq").ends_restored(0);
}

#[test]
fn off_a_terminal_it_points_to_run() {
    life("view glider").says(1, "life run");
}

#[test]
fn zoom_goes_from_fat_cells_through_half_blocks_to_braille() {
    let mut viewer = Viewer::of("glider");
    assert_eq!(viewer.shows("‖ gen 0  pop 5").cells(), ["  ██", "    ██", "██████"]);
    let dots =
        |viewer: &mut Viewer, weigh: fn(char) -> u32| viewer.cells().concat().chars().map(weigh).sum::<u32>();
    assert_eq!(dots(viewer.types("8").shows(" 8:1"), |c| (c == '█').into()), 5 * 8);
    assert_eq!(
        dots(viewer.types("2").shows(" 2:1"), |c| u32::from("▀▄█".contains(c)) + u32::from(c == '█')),
        5
    );
    let braille = |c: char| u32::from(c).checked_sub(0x2800).map_or(0, u32::count_ones);
    assert_eq!(dots(viewer.types("1").shows(" 1:1"), braille), 5);
    assert!((1..=4).contains(&dots(viewer.types(&"[".repeat(20)).shows(" 1:2^20"), braille)));
}

#[test]
fn a_blinker_is_drawn_stepped_saved_and_opened_again() {
    let mut viewer = Viewer::of("new.rle");
    assert_eq!(viewer.drags((21, 8), (25, 8)).shows("pop 3").cells(), ["██████"]);
    assert_eq!(viewer.types(" ").shows("gen 1 ").cells(), ["██"; 3]);
    viewer.types("q").shows("Quit without saving").types("n").shows("Enter runs");
    viewer
        .types("b")
        .shows("gen 0 ")
        .types("s")
        .shows("Save generation 0 as: new.rle")
        .types("\r")
        .shows("saved generation 0 in new.rle");
    assert!(viewer.folder.read("new.rle").ends_with("3o!\n"));
    viewer.types("n").shows("pop 0").enters('o', "new.\r").shows("pop 3");
    viewer.types(" ").shows("gen 1 ").enters('s', "\r").shows("Enter again replaces it");
    assert!(viewer.folder.read("new.rle").ends_with("3o!\n"));
    viewer.types("\x15missing/a.rle\r").shows("cannot write missing/a.rle");
}

#[test]
fn a_drawing_that_has_run_is_saved_on_the_way_out() {
    let mut viewer = Viewer::of("new.rle");
    viewer.drags((21, 8), (23, 8)).shows("pop 2").types(" ").shows("gen 1  pop 0");
    viewer.types("s").shows("Save generation 1 as").types("later.rle\r").shows("but not your drawing");
    viewer.types("q").shows("Quit without saving").types("s").shows("Save generation 0 as: new.rle");
    assert!(viewer.types("\r").ends_restored(0).folder.read("new.rle").ends_with("2o!\n"));
}

#[test]
fn drawings_at_two_generations_are_both_saved_on_the_way_out() {
    let mut viewer = Viewer::of("new.rle");
    viewer.drags((21, 8), (25, 8)).shows("pop 3").enters('g', "25\r").shows("gen 25 ");
    viewer
        .drags((41, 8), (41, 8))
        .shows("pop 4")
        .types("q")
        .shows("Quit without saving")
        .types("s")
        .shows("Save generation 25 as: new.rle");
    viewer.types("\r").shows("saved generation 25").shows("Quit without saving generation 0?");
    viewer.types("s").shows("Save generation 0 as: new-0.rle").types("\r").ends_restored(0);
    assert!(
        viewer.folder.read("new.rle").contains("Gen=25")
            && viewer.folder.read("new-0.rle").ends_with("3o!\n")
    );
}

#[test]
fn a_floating_paste_is_saved_and_stray_text_replaces_nothing() {
    let mut viewer = Viewer::of("glider");
    viewer.types("\x1b[200~...\x1b[201~").shows("no live cells").shows("pop 5");
    viewer
        .types("\x1b[200~boo!\x1b[201~")
        .shows("O opens it instead")
        .types("z")
        .shows("Enter runs")
        .shows("pop 5");
    viewer.types("\x01\x18\x16").shows("Enter places").enters('s', "\r").shows("saved generation 0");
    assert!(viewer.folder.read("glider.rle").ends_with("bo$2bo$3o!\n"));
}

#[test]
fn another_pattern_of_the_file_can_be_chosen() {
    let folder = Folder::new().with("three.rle", "#N blinker\n3o!\n#N block\n2o$2o!\n#N glider\nbo$2bo$3o!");
    let mut viewer = Viewer::start(folder, "three.rle#2 --rule HighLife", &[], 0);
    viewer.shows("pattern 2 of 3").shows("pop 4").types("#").shows("> 2 block");
    viewer.types("gli").shows("> 3 glider").types("\r").shows("pop 5").shows("HighLife");
    viewer.types("z").shows("pop 4");
}

#[test]
fn a_file_that_was_read_in_part_is_never_replaced() {
    let two = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n";
    let ways =
        [("two.rle", ""), ("empty", "two.rle\r"), ("empty", "two.rle\t"), ("empty --add two.rle@0,0", "")];
    for (arguments, keys) in ways {
        let mut viewer = Viewer::start(Folder::new().with("two.rle", two), arguments, &[], 0);
        viewer.shows(" gen ");
        if keys.is_empty() {
            viewer.shows("pop 3")
        } else {
            viewer.enters('o', keys).shows(if keys.ends_with('\t') {
                "second pattern"
            } else {
                "pattern 1 of 2"
            })
        };
        assert!(!viewer.types("s").shows("Save generation 0").text().contains("as: two.rle"));
        viewer.types("./two.rle\r").shows("only part of it was read");
        viewer.types("\r").types("\x15two.png\r").shows("cannot write two.png");
        assert_eq!(viewer.folder.read("two.rle"), two);
    }
}

#[test]
fn a_file_that_another_program_changed_is_not_replaced_unasked() {
    let mut viewer = Viewer::start(Folder::new().with("a.rle", "x = 3, y = 1\n3o!\n"), "a.rle", &[], 0);
    viewer.shows("pop 3").types("s").shows("as: a.rle").types("\r").shows("saved generation 0");
    let other = "x = 2, y = 2\n2o$2o!\n";
    std::fs::write(viewer.folder.path("a.rle"), other).unwrap();
    viewer.types("s").shows("as: a.rle").types("\r").shows("Enter again replaces it");
    assert_eq!(viewer.folder.read("a.rle"), other);
}

#[test]
fn a_file_is_not_replaced_unasked_by_a_format_that_keeps_less() {
    let paste = "x = 3, y = 1, rule = B36/S23\n3o!\n";
    let mut viewer = Viewer::start(Folder::new().with("paste.txt", paste), "./paste.txt", &[], 0);
    viewer
        .shows("pop 3")
        .types("s")
        .shows("as: ./paste.rle")
        .types("./paste.txt\r")
        .shows("Enter again replaces it");
    assert_eq!(viewer.folder.read("paste.txt"), paste);
}

#[test]
fn a_file_that_was_read_is_never_replaced_by_a_format_that_loses_its_notes() {
    let noted = "#Life 1.05\n#D A note\n***\n";
    let mut viewer = Viewer::start(Folder::new().with("n.lif", noted), "n.lif", &[], 0);
    viewer.shows("pop 3").enters('s', "n.lif\r").shows("cannot replace n.lif");
    assert_eq!(viewer.folder.read("n.lif"), noted);
}

#[test]
fn it_goes_to_any_generation_and_says_what_it_sees() {
    let mut viewer = Viewer::of("gun --from 60");
    viewer.shows("gen 60  pop 46").enters('g', "soon\r").shows("expected a whole number");
    viewer.types("\x151e9\r").shows("gen 1,000,000,000  pop 166,666,713");
    viewer
        .types("b")
        .shows("gen 999,999,999")
        .types("r")
        .shows("gen 0 ")
        .types("w")
        .shows("gun of period 30");
}

#[test]
fn it_says_why_a_cell_will_be_born_and_marks_what_changes() {
    let mut viewer = Viewer::of("blinker --rule B36/S23");
    viewer.shows("HighLife B36/S23").types("E").shows("+ will be born");
    assert_eq!(viewer.cells(), ["  ++", "xx██xx", "  ++"]);
    viewer.types("e").shows("Point at any cell").types("k").shows("It stays dead");
    viewer.types("\x1b[D").shows("It will be born").shows("has 3").shows("· [·] ·  → [█]");
    viewer.types(" ").shows("gen 1  pop 3").shows("It will die");
}

#[test]
fn the_gallery_previews_opens_and_stamps() {
    let mut viewer = Viewer::of("--board 30x20 --wrap");
    viewer.shows("pop 0").types("o").shows("Start here").shows("> Gosper glider gun").types("period 3");
    viewer.shows("> pulsar").types("\x15lwss").shows("c/2 orthogonal").shows("████");
    viewer.types("\t").shows("Enter places").types("\r").shows("pop 9").shows(":T30,20");
    viewer.enters('u', "HighLife\r").shows("B36/S23:T30,20").enters('u', ":plane\r").shows("B36/S23  ");
    viewer.enters('o', "acorn\r").shows("Replace the pattern").types("y").shows("pop 7");
}

#[test]
fn any_of_256_states_is_chosen_from_the_palette_and_drawn() {
    let mut viewer = Viewer::of("new.rle --rule B2/S/C256");
    viewer.shows("P palette").types("P").shows("0 dead").types("256\r\x7f5").shows(">██ 255 dying");
    viewer.types("\r").shows("draw 255").drags((21, 8), (21, 8)).shows("pop 1");
    viewer
        .types("P")
        .shows("Number or name")
        .types("ali\x1b[C")
        .shows(">██ 2 dying")
        .types("\r")
        .shows("draw 2 ")
        .drags((23, 8), (23, 8));
    let screen = viewer.shows("pop 2").types("P").shows(" 7 dying").text();
    let mut places =
        (1..).zip(screen.lines()).filter_map(|(y, row)| Some((row.split_once(" 7 dying")?.0, y)));
    let place = places.next().map(|(before, y)| (before.chars().count() as u16, y)).unwrap();
    viewer.drags(place, place).shows("draw 7").drags((25, 8), (25, 8)).shows(": 7 dying");
    viewer.enters('s', "\r").shows("saved");
    assert!(viewer.folder.read("new.rle").ends_with("yOBG!\n"));
}

#[test]
fn text_is_pasted_in_and_copied_out() {
    let mut viewer = Viewer::of("block");
    viewer.types("\x1b[200~x = 3, y = 1\r3o$0o!\x1b[201~").shows("the pasted text:2:").shows("pop 4");
    viewer.types("\x1b[200~#N \x07ship\rbo$2bo$3o!\x1b[201~").shows("O opens it");
    viewer.types("O").shows("pop 5").shows("\\u{7}ship");
    viewer.types("\x03").shows("population 5; q quits");
    let written = viewer.types("\x01\x03").shows("copied the selection").written();
    let copied = written.rsplit_once("\x1b]52;c;").unwrap().1.split('\x1b').next().unwrap();
    assert!(BASE64_STANDARD.decode(copied).unwrap().ends_with(b"bo$2bo$3o!\n"));
}

#[test]
fn wide_text_keeps_a_panel_square_and_a_file_name_sends_no_escape() {
    let (name, note) = ("a\x1b[5mb.rle", "日本語 a".repeat(20));
    let folder = Folder::new().with(name, format!("#C {note}\nx = 3, y = 1\n3o!\n"));
    let mut viewer = Viewer::start(folder, name, &[], 0);
    let screen = viewer.shows("pop 3").types("i").shows("日本語 a日本語").emulator.screen();
    let rows_with = |column, border| -> Vec<_> {
        (0..24).filter(|&row| screen.cell(row, column).unwrap().contents() == border).collect()
    };
    assert!(rows_with(0, "│").len() >= 3);
    assert_eq!(rows_with(0, "│"), rows_with(79, "│"));
    assert!(!viewer.types("\x03s").shows("as: a[5mb.rle").written().contains("\x1b[5m"));
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_unsaved_edits() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut viewer = Viewer::of("new.rle");
        viewer
            .drags((21, 8), (25, 8))
            .shows("pop 3")
            .types(" ")
            .shows("gen 1 ")
            .signal(signal)
            .ends_restored(130)
            .shows("unsaved-1-new.rle");
        assert!(viewer.folder.read("unsaved-1-new.rle").ends_with("3o!\n"));
    }
}

#[test]
fn it_answers_while_the_engine_is_busy() {
    let mut viewer = Viewer::of("random:500x500:0.3:1 --rule B2/S --threads 1");
    viewer
        .enters('g', "1e9\r")
        .shows("going to generation")
        .until(|viewer| !viewer.text().contains("gen 0 "));
    viewer
        .types("h")
        .shows("cancel, quit")
        .types("\r")
        .until(|viewer| !viewer.text().contains("cancel, quit"))
        .types("q")
        .ends_restored(0);
}

#[test]
fn it_survives_any_size_of_window() {
    let mut viewer = Viewer::of("gun");
    for (ws_col, ws_row) in [(1, 1), (3, 7), (5, 3), (30, 8), (80, 24)] {
        tcsetwinsize(&viewer.inner, Winsize { ws_col, ws_row, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        viewer.signal(Signal::WINCH);
        for keys in ["e", "k", "w", "h", "\x03o", "\x03i", "\x03u", "\x03P", "\x03\x0c"] {
            let length = viewer.output.len();
            viewer.types(keys).until(|viewer| viewer.output.len() > length);
        }
    }
    viewer.shows("pop 36").types("q").ends_restored(0);
}

#[test]
fn it_uses_only_the_colours_that_the_terminal_has() {
    let written = |variables| Viewer::start(Folder::new(), "gun", variables, 0).shows("pop 36").written();
    let kinds = |text: String| ["[40m", "[38;5;", "[38;2;"].map(|code| text.contains(code));
    assert_eq!(kinds(written(&[("NO_COLOR", "1")])), [false, false, false]);
    assert_eq!(kinds(written(&[])), [true, false, false]);
    assert_eq!(kinds(written(&[("TERM", "tmux-256color")])), [false, true, false]);
    assert_eq!(kinds(written(&[("COLORTERM", "truecolor")])), [false, false, true]);
}

/// A glider at one cell a braille dot, on a terminal that gives this answer about its graphics.
fn picture(answer: &str, start: &str) -> String {
    let mut viewer = Viewer::start(Folder::new(), "glider", &[], 8);
    viewer
        .until(|viewer| viewer.written().contains("\x1b[c"))
        .types(answer)
        .shows("pop 5")
        .types("1")
        .shows(" 1:1");
    viewer.written().split_once(start).unwrap().1.into()
}

/// Checks that the pixels, of a picture of 640×352, are a glider of 4×4 squares.
#[track_caller]
fn assert_glider(lit: Vec<(usize, usize)>) {
    let (left, top) = lit.iter().fold((640, 352), |(left, top), &(x, y)| (x.min(left), y.min(top)));
    let cells: std::collections::BTreeSet<_> =
        lit.iter().map(|(x, y)| ((y - top) / 4, (x - left) / 4)).collect();
    assert_eq!((lit.len(), Vec::from_iter(cells)), (5 * 16, vec![(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]));
}

#[test]
fn a_kitty_terminal_gets_pixels() {
    let picture = picture("\x1b_Gi=1;OK\x1b\\\x1b[?62;c", "\x1b_Ga=T");
    assert!(picture.contains("s=640,v=352,c=80,r=22"));
    let chunks =
        picture.split("\x1b_G").map(|chunk| chunk.split_once(';').unwrap().1.split('\x1b').next().unwrap());
    let (packed, mut bytes) = (BASE64_STANDARD.decode(chunks.collect::<String>()).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    let lit = bytes.chunks(3).enumerate().filter(|(_, pixel)| **pixel != bytes[..3]);
    assert_glider(lit.map(|(at, _)| (at % 640, at / 640)).collect());
}

#[test]
fn a_sixel_terminal_gets_pixels() {
    let picture = picture("\x1b[?62;4;22c", "q\"1;1;640;352");
    let mut lit = Vec::new();
    for (band, text) in picture.split('\x1b').next().unwrap().split('-').enumerate() {
        // Colour 2 is the second one met, after the ground's.
        let layers = text.split('#').filter_map(|layer| layer.strip_prefix('2')?.strip_suffix('$'));
        let (mut x, mut count) = (0, 0);
        for byte in layers.flat_map(str::bytes).filter(|&byte| byte != b'!') {
            if byte.is_ascii_digit() {
                count = count * 10 + usize::from(byte - b'0');
                continue;
            }
            for _ in 0..std::mem::take(&mut count).max(1) {
                lit.extend((0..6).filter(|bit| (byte - b'?') >> bit & 1 == 1).map(|bit| (x, 6 * band + bit)));
                x += 1;
            }
        }
    }
    assert_glider(lit);
}
