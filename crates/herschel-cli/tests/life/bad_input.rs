use crate::harness::{Folder, life};

#[test]
fn bad_input_is_explained_with_status_1() {
    for (arguments, words) in [
        ("run glidr", "did you mean \"glider\""),
        ("run qqq", "life patterns"),
        ("run missing.rle", "missing.rle"),
        ("run -", "standard input"),
        ("run pulsar --board 10x10", "--clip"),
        ("run glider --board 10x10 --at 8,-1", "--at"),
        ("run glider --rule Banana", "unknown rule \"Banana\""),
        ("run boboo! --strict", "single quotes"),
        ("run random:9x9:2", "density"),
        ("run random:9000x9000:0.5:1 --memory 16MiB", "the limit was 16MiB; raise it with --memory"),
        ("info random:9000x9000:0.5:1 --memory 16MiB", "the limit was 16MiB; raise it with --memory"),
        ("convert glider glider.png", "--to"),
        ("run glider -g 1 -o glider.gif", "life render"),
        ("convert sir robin", "needs quotes: \"sir robin\""),
        ("patterns plusar", "did you mean \"pulsar\""),
    ] {
        assert_eq!(life(arguments).says(1, words).stdout, "");
    }
}

#[test]
fn wrong_usage_is_explained_with_status_2() {
    for (arguments, words) in [
        ("run", "<PATTERN>"),
        ("glider", "life run \"glider\""),
        ("run glider --memory 1MiB", "needs 8MiB"),
        ("run gosper glider gun", "needs quotes: \"gosper glider gun\""),
        ("run glider -g -5", "cannot be negative"),
        ("run glider -g ten", "expected a whole number"),
        ("run glider -g 1e99999", "beyond the limit"),
        ("run glider --every 0", "at least 1"),
        ("run glider --step 2", "unexpected argument"),
        ("run glider -o a.rle", "--generations"),
        ("run glider -g 1 -o - --json", "standard output is taken"),
        ("convert glider - --json", "standard output is taken"),
        ("run glider --wrap", "--board"),
        ("run glider --board 10", "such as 40x30"),
        ("run glider --board 0x10", "1 or more"),
        ("run glider --board 9x9 --rule B3/S23:T9,9", "ends in a grid"),
        ("run glider --at 3", "a column and a row"),
        ("run glider --memory 500", "with a unit"),
        ("run glider --threads 0", "from 1"),
        ("info glider -g 5", "unexpected argument"),
    ] {
        assert_eq!(life(arguments).says(2, words).stdout, "");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_an_endless_run() {
    for output in ["no/such/folder.rle", ".", "a.unknown"] {
        life(&format!("run random:999x999:0.5:1 --rule Seeds -g 1e9 -o {output}"))
            .says(1, &format!("cannot write {output}"));
    }
}

#[test]
fn an_error_points_at_its_place_and_leaves_the_output_alone() {
    let folder = Folder::new().with("bad.rle", "x = 3, y = 3\nbo$2b?$3o!").with("old.rle", "o!");
    let done = folder.life("convert bad.rle old.rle").says(1, "error: bad.rle:2:6: ");
    assert!(done.stderr.contains("\n  2 | bo$2b?$3o!\n    |      ^\n"), "{done:?}");
    assert_eq!((folder.read("old.rle").as_str(), folder.path("").read_dir().unwrap().count()), ("o!", 2));
}

#[test]
fn strict_makes_a_warning_an_error_and_clip_an_error_a_warning() {
    let folder = Folder::new().with("open.rle", "x = 3, y = 1\n3o");
    folder.life("info open.rle").says(0, "warning: open.rle");
    folder.life("info open.rle --strict").says(1, "error: open.rle");
    let clipped = life("info 5o! --board 3x3 --clip --json").says(0, "2 ");
    assert!(clipped.stdout.contains("\"population\":3"));
}

#[test]
fn nobodys_text_comes_out_raw() {
    let folder = Folder::new()
        .with("a.rle", "#N \x1b]0;name\x07\n#C \u{9b}31m\u{202e}\no!")
        .with("b.rle", "o$\x1b[2J!");
    for arguments in [
        "info a.rle",
        "info a.rle --json",
        "run a.rle",
        "info b.rle",
        "info \x1b]0;x\x07",
        "info \x1b]0;x\x07.rle",
        "info soup:C1:\x1b]0;x\x07",
        "run glider -g \x1b]0;x\x07",
        "run glider --\u{9b}",
        "convert glider \x1b]0;x\x07/a.rle",
        "patterns zz\x1b]0;x\x07",
    ] {
        // With colour forced, nothing is stripped on the way to a pipe, just as on a terminal.
        let output = folder.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.is_empty(), "{arguments:?}");
        for raw in ["\x1b]", "\x1b[2J", "\x07", "\u{9b}", "\u{202e}"] {
            assert!(!text.contains(raw), "{arguments:?} gave {text:?}");
        }
    }
}
