use super::{GLIDER, document, glider, read};
use crate::format::apgcode;
use crate::os::AtomicFile;
use crate::{Coord, Document, Format, Pattern, Rect, WriteError, oracle};
use proptest::prelude::*;
use std::fs;
use std::io::Write;

fn written(document: &Document, format: Format) -> String {
    let mut bytes = Vec::new();
    document.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub(super) fn saved(original: &Document, format: Format) -> Document {
    document(&written(original, format))
}

#[test]
fn each_format_looks_as_other_programs_expect() {
    let original = document("#CXRLE Pos=-1,1 Gen=7\n#N g\n#O me\n#C hi\nbo$2bo$3o!");
    for (format, text) in [
        (Format::Rle, format!("#CXRLE Pos=-1,1 Gen=7\n#N g\n#O me\n#C hi\n{GLIDER}")),
        (Format::Plaintext, "!Name: g\n!Author: me\n! hi\n.O.\n..O\nOOO\n".into()),
        (Format::Life106, "#Life 1.06\n0 1\n1 2\n-1 3\n0 3\n1 3\n".into()),
    ] {
        assert_eq!(written(&original, format), text);
    }
    let tree = "#R B3/S23\n#G 7\n#N g\n#O me\n#C hi\n\
        $$.......*$\n4 0 1 0 0\n5 0 2 0 0\n*$.*$**$\n4 4 0 0 0\n5 5 0 0 0\n6 0 0 3 6\n";
    assert_eq!(written(&original, Format::Macrocell).split_once('\n').unwrap().1, tree);
}

#[test]
fn a_save_warns_of_all_that_it_cannot_keep() {
    let warning =
        |text, format| document(text).write(Vec::new(), format).unwrap().pop().map(|loss| loss.to_string());
    let (life, brain) =
        ("#CXRLE Pos=1,1 Gen=7\n#N g\no!", "#CXRLE Pos=1,1 Gen=7\nx = 2, y = 1, rule = /2/3:T9\nAB!");
    for (text, format, lost) in [
        (life, Format::Plaintext, "generation or position"),
        (life, Format::Life106, "generation or name and comments"),
        (brain, Format::Plaintext, "states above 1 (they become live cells)"),
        (brain, Format::Life106, "states above 1 (they become live cells)"),
    ] {
        assert_eq!(warning(text, format), Some(format!("{format} cannot keep the pattern's {lost}")));
        assert_eq!((warning(text, Format::Rle), warning(text, Format::Macrocell)), (None, None));
    }
    assert_eq!(document(GLIDER).losses(Format::Plaintext), []);
}

/// A table of two states in which every cell moves to the right.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1}\nvar b=a\nvar c=a\na,b,c,b\n";

#[test]
fn every_format_keeps_the_rule_and_the_grid() {
    for rule in ["B36/S23", "B3/S23:P20,20", "B03/S23:K20*,20", "R2,C2,S6-9,B7-8,NL", "LifeHistory", "Drift"]
    {
        for cells in ["bo$2bo$3o!", "!"] {
            let original =
                document(&format!("#CXRLE Pos=-9,2 Gen=7\nx = 3, y = 3, rule = {rule}\n{cells}\n{DRIFT}"));
            for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106] {
                let reading = read(written(&original, format)).unwrap();
                assert_eq!((&reading.document, reading.is_partial), (&original, false), "{rule} in {format}");
                assert_eq!(
                    (reading.warnings, original.losses(format)),
                    (vec![], vec![]),
                    "{rule} in {format}"
                );
            }
        }
    }
    let highlife = document("#CXRLE Pos=1,2 Gen=7\n#R 23/36\no!");
    assert_eq!(written(&highlife, Format::Plaintext), "!Rule: B36/S23\n!CXRLE Pos=1,2 Gen=7\nO\n");
    assert_eq!(written(&highlife, Format::Life106), "#Life 1.06\n#R B36/S23\n#CXRLE Gen=7\n1 2\n");
}

#[test]
fn a_table_of_two_states_has_the_small_leaves_that_golly_wants() {
    let text = written(&document(&format!("x = 1, y = 1, rule = Drift\no!\n{DRIFT}")), Format::Macrocell);
    assert!(text.contains("#R Drift\n1 0 0 1 0\n2 0 0 1 0\n"), "{text}");
}

#[test]
fn a_format_of_two_states_gets_only_the_live_cells_of_history() {
    let marked = document("x = 6, y = 1, rule = LifeHistory\nABCDEF!");
    for format in [Format::Plaintext, Format::Life106] {
        assert_eq!(document(&written(&marked, format)).pattern, document("obobo!").pattern);
        assert!(marked.losses(format)[0].message().contains("trails, marks and walls"));
    }
}

#[test]
fn notes_cannot_break_a_file() {
    let nasty = format!("a\nx = 1, y = 1\r3o!\n#R B2/S\x1b[2J\u{85}\n{}\n[/code]", "é".repeat(9000));
    let (name, author, comments) = (Some(nasty.clone()), Some(nasty.clone()), vec![nasty, "Name: x".into()]);
    let original = Document { name, author, comments, ..glider().into() };
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        let text = written(&original, format);
        assert!(text.lines().all(|line| line.len() < 9000 && !line.contains(char::is_control)));
        let back = document(&text);
        assert_eq!(
            (back.pattern, back.rule, back.name.as_deref()),
            (glider(), original.rule.clone(), Some("a"))
        );
    }
}

#[test]
fn only_macrocell_takes_what_is_huge() {
    let far: Coord = "2^1000".parse().unwrap();
    for pattern in
        [Pattern::filled(&Rect::new(0, 0, 1 << 20, 1 << 20), 1), glider().union(&glider().shifted(far, 0))]
    {
        let huge = Document::from(pattern);
        assert_eq!(huge.lossless_format(), Format::Macrocell);
        assert_eq!(saved(&huge, Format::Macrocell), huge);
        for format in [Format::Rle, Format::Plaintext, Format::Life106] {
            let mut bytes = Vec::new();
            assert!(
                matches!(huge.write(&mut bytes, format), Err(WriteError::TooLarge { .. }))
                    && bytes.is_empty()
            );
        }
    }
    let widest = Document::from(Pattern::from_iter([(0, 0), (u64::MAX - 1, u64::MAX - 1)]));
    assert_eq!((widest.lossless_format(), saved(&widest, Format::Rle)), (Format::Rle, widest));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.RLE.gz");
    document(GLIDER).save(&path).unwrap();
    assert!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));

    let wrong_state = Document::from(Pattern::from_cells([((0, 0), 2)]));
    assert!(matches!(wrong_state.save(&path), Err(WriteError::Inconsistent(_))));
    AtomicFile::create(&path).unwrap().write_all(b"half").unwrap();
    assert!(matches!(document(GLIDER).save(folder.path().join("g.gz")), Err(WriteError::UnknownExtension)));
    assert!(matches!(document(GLIDER).save(folder.path().join("no/g.mc")), Err(WriteError::Io(_))));

    assert_eq!(Document::open(&path).unwrap().pattern, glider());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link.rle", "target"].map(|name| folder.path().join(name));
    symlink("target", &link).unwrap();
    Document::default().save(&link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    document(GLIDER).save(&link).unwrap();

    assert!(link.is_symlink());
    assert_eq!(Document::open(&target).unwrap().pattern, glider());
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_behind_a_descriptor_is_added_to_and_not_replaced() {
    use std::os::fd::AsRawFd;
    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"before\n").unwrap();
    Document::default().save_as(format!("/dev/fd/{}", log.as_raw_fd()), Format::Life106).unwrap();
    assert_eq!(fs::read_to_string(log.path()).unwrap(), "before\n#Life 1.06\n");
}

#[test]
fn apgcodes_spell_gaps_and_strips() {
    for code in ["33", "153", "101w1x1y01yz1yz01yzy01", "352zy4cc", "1zzz1", "0"] {
        let cells = oracle::cells_of(&document(&format!("xp2_{code}")).pattern);
        assert_eq!(apgcode::encode(cells.keys().map(|(x, y)| ((x - 7, y + 3), 1))), code);
    }
}

/// Runs of cells, scattered or crowded, in states up to `highest`.
fn patterns(highest: u8) -> impl Strategy<Value = Pattern> {
    let run = (-3000..3000i64, -100..100i64, prop_oneof![1..4i64, 1..300i64], 1..=highest);
    (prop::collection::vec(run, 0..60), 0..7u32).prop_map(|(runs, crowding)| {
        Pattern::from_cells(runs.into_iter().flat_map(|(x, y, length, state)| {
            (0..length).map(move |along| (((x >> crowding) + along, y >> crowding), state))
        }))
    })
}

fn documents() -> impl Strategy<Value = Document> {
    let rules =
        prop::sample::select(&[("B3/S23", 1), ("B02-a/S1", 1), ("345/2/4", 3), ("MAPBTbyzQ/256", 255)][..]);
    let cells = rules.prop_flat_map(|(rule, highest)| (Just(rule), patterns(highest)));
    let places =
        prop::sample::select(&[("", "0"), ("", "-3^500"), (":T0,300", "2^70"), (":K9000*+1,300", "0")][..]);
    let note = || "[a-z#!$é]([ -~]{0,20}[a-z])?";
    let notes = (prop::option::of(note()), prop::option::of(note()), prop::collection::vec(note(), 0..3));
    (cells, places, "0|7|2\\^1000", notes).prop_map(|((rule, cells), (grid, x), generation, notes)| {
        Document {
            pattern: cells.shifted(x.parse::<Coord>().unwrap(), 0),
            rule: rule.parse().unwrap(),
            topology: grid.parse().unwrap(),
            generation: generation.parse().unwrap(),
            name: notes.0,
            author: notes.1,
            comments: notes.2,
        }
    })
}

#[test]
fn a_save_that_is_stopped_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    std::fs::write(&path, "old").unwrap();
    assert!(document("3o!").save_with(&path, Format::Rle, || std::ops::ControlFlow::Break(())).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

proptest! {
    #![proptest_config(oracle::config(100))]

    #[test]
    fn rle_and_macrocell_keep_everything(original in documents()) {
        prop_assert_eq!(&saved(&original, Format::Macrocell), &original);
        let rle = written(&original, Format::Rle);
        prop_assert!(rle.lines().skip_while(|line| !line.starts_with('x')).skip(1).all(|line| line.len() <= 70));
        prop_assert_eq!(document(&rle), original);
    }

    #[test]
    fn the_other_formats_keep_the_cells(pattern in patterns(1)) {
        let original = Document::from(pattern.clone());
        prop_assert_eq!(saved(&original, Format::Life106), original.clone());
        prop_assert_eq!(saved(&original, Format::Plaintext).pattern, pattern.at_origin());
        let code = apgcode::encode(oracle::cells_of(&pattern).keys().map(|&place| (place, 1)));
        prop_assert_eq!(document(&format!("xp2_{code}")).pattern, pattern.at_origin());
    }
}
