use super::{GLIDER, assert_refused, document, glider, read};
use crate::{Cause, Format, Pattern, ReadOptions, Rect, oracle};
use proptest::prelude::*;

const GLIDERS: &[(Format, &str)] = &[
    (Format::Rle, GLIDER),
    (Format::Rle, "#N g\nX=3 Y=3 Rule=Life;\nb o $ 2 b o\n#C aside\n$3o2!"),
    (Format::Rle, "bo$2bo$3o!"),
    (Format::Rle, "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!"),
    (Format::Rle, "bo\n$2bo$3o\n!"),
    (Format::Rle, ".A$2.A$xyz!"),
    (Format::Macrocell, "[M2]\n#R B3/S23\n$$$.....*$......*$....***$\n"),
    (Format::Plaintext, "!Name: g\n.O\n! aside\n..O ! another\nOOO\n\n"),
    (Format::Plaintext, "!\n.O\n2.*\n3O"),
    (Format::TypedGrid, ".#.\n..#\n###"),
    (Format::TypedGrid, "# a glider\n. x .\n. . x\nx x x"),
    (Format::TypedGrid, ".O./..O/OOO"),
    (Format::TypedGrid, "010\n001\n111"),
    (Format::TypedGrid, ".O / ..O / OOO"),
    (Format::TypedGrid, ". O\n. . O\nO O O"),
    (Format::TypedGrid, "\"0\",\"1\",\"0\"\n\"0,0,1\"\n'111',"),
    (Format::TypedGrid, "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]"),
    (Format::TypedGrid, "0;1;0\n0;0;1\n1;1;1"),
    (Format::TypedGrid, "x = [[0, 1, 0], [0, 0, 1],  # its nose\n[1, 1, 1]]"),
    (Format::TypedGrid, "[[0. 1.\n  0.]\n [0. 0. 1.]\n [1. 1. 1.]]"),
    (Format::TypedGrid, "array([[False, True, False], [0, 0, 1], [1, 1, 1]], dtype=uint8)"),
    (Format::Life105, "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n\n#P 0 1\n..*\n***"),
    (Format::TypedGrid, "[0 1 0; 0 0 1; 1 1 1]"),
    (Format::TypedGrid, "0.00e+00 1.0E+00 0e0\n0 0 1\n1 1 1"),
    (Format::Life105, "! two blocks\n#P 0 0\n.*\n..*\n#P 0 2\n***"),
    (Format::MCell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#L .A$..B$3C"),
    (Format::Life105, "#P\n.*\n..*\n***"),
    (Format::Life106, "#Life 1.06\n0 2\n1 0\n1 2\n1 0\n2 2\n2 1"),
    (Format::Life106, "#Life 1.06\n  1   0\n2,1\n0\t2\n1 2\n+2 2\n1 0"),
    (Format::MCell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 20\n#L .A$2\n#L .A$3A"),
    (Format::Plaintext, "!\n@!\n.O\n2.O\n3O"),
    (Format::TypedGrid, "3 3\n-X-\n--X\nXXX"),
    (Format::TypedGrid, "3\n□■□\n□□■\n■■■"),
    (Format::TypedGrid, ",0,1,2\n0,,x,\n1,,,x\n2,x,x,x"),
    (Format::TypedGrid, "row,col\n0,1\n1,2\n2,0\n2,1\n2,2"),
    (Format::TypedGrid, "int g[3][3] = {{0,1,0}, // top\n{0,0,1}, {1,1,1}};"),
    (Format::TypedGrid, "{\"rule\": \"Life\", \"cells\": [\".O.\", \"..O\", \"OOO\"]}"),
    (Format::TypedGrid, "[(1, 0), (2, 1), (0, 2), (1, 2), {x: 2, y: 2}]"),
    (Format::Xlife, "#I :a 0 2 0 -1\n#R 1 0\n0 0\n#B a\n#P 0 -1\n***\n..*\n#E"),
    (Format::Rle, "Ann wrote:\n> x = 3, y = 3\n> bo$2bo$3o!"),
    (Format::TypedGrid, "```text\n.O.\n..O\nOOO\n```"),
    (Format::Apgcode, "xq4_456/b3s23"),
];

#[test]
fn a_glider_reads_the_same_in_each_format_however_it_is_saved() {
    for (format, text) in GLIDERS {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let variants: [Vec<u8>; _] = [
            text.to_string().into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\r\r\n").into(),
            format!("\n\t{}  \n\n\x1a", text.replace('\n', " \u{a0}\n\t")).into(),
            format!("\u{feff}{text}").into(),
            format!("[code]{text}[/code]").into(),
            format!("[CODE]\n{text}\n[/CODE]\n").into(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
        ];
        for bytes in variants {
            let shown = bytes.escape_ascii();
            let reading = read(&bytes).unwrap_or_else(|error| panic!("{shown}: {error:?}"));
            assert_eq!(reading.document.pattern, glider(), "{shown}");
            assert_eq!((reading.format, reading.warnings), (Some(*format), vec![]), "{shown}");
        }
    }
}

#[test]
fn what_is_doubtful_is_read_with_a_warning_unless_strict() {
    let strict = ReadOptions { strict: true, ..Default::default() };
    for (text, words) in [
        ("Look:\nx = 3, y = 3\nbo$2bo$3o!", "f:1:1: text before"),
        ("A title\n#Life 1.05\n.*\n..*\n***", "f:1:1: text before"),
        ("x = 3, y = 3\nbo$2bo$3o", "f:2:10: the closing ! is missing"),
        ("bo$2\nbo$3o!", "f:1:4: a count is split"),
        ("bo$2bo$3o!\n2o$2o!", "f:2:1: a second pattern"),
        ("#C [[ ZOOM 4\n#C PASTET 9 PASTE 2o! ]]\nbo$2bo$3o!", "f:2:13: a viewer script"),
        ("x = 3, y = 3, rule = B3/S23, fps = 5\nbo$2bo$3o!", "f:1:30: an unknown field"),
        (".O.\n ..O\nOOO", "indented unevenly"),
        (".O.\n\n..O\n\nOOO", "f:2:1: every other line is empty"),
        ("# Rule: as in the book\n010\n001\n111", "f:1:9: these words name no known rule"),
        ("x = 9, y = 9\nbo$2bo$3o2!", "f:2:10: no cell follows this count"),
        ("0 1 0\n\t0 0 1\n1 1 1", "indented unevenly"),
        ("[M2]\n#FRAMES 2 7 2^0\n$$$.....*$......*$....***$\n#FRAME 0 1\n*$\n#FRAME 1 2", "at generation 7"),
    ] {
        let reading = read(text).unwrap();
        assert_eq!((reading.document.pattern, reading.warnings.len()), (glider(), 1), "{text}");
        assert!(reading.warnings[0].to_string().contains(words), "{text}: {:?}", reading.warnings);
        assert_eq!(strict.parse("f", text).as_ref(), Err(&reading.warnings[0]));
    }
}

#[test]
fn rows_keep_what_stands_around_them() {
    assert_eq!(document("11\n\n11\n"), document("2o2$2o!"));
    assert_eq!(
        document("#R 23/36\n#CXRLE Pos=5,5 Gen=7\n**"),
        document("#R 23/36\n#CXRLE Pos=5,5 Gen=7\n2o!")
    );
}

#[test]
fn a_refusal_names_its_place_and_cause() {
    assert_refused(&[
        (" \n", "f: it is empty"),
        ("#C only this", "only comments"),
        ("Not Found!", "f:1:1: this is not a pattern"),
        ("404!", "not a pattern"),
        ("<html>\nx = 1, y = 1\no!", "web page"),
        ("p2\n.O.\n..O", "f:1:1: 'p' is not a cell"),
        ("bo$2bq$3o!", "f:1:6: 'q' is not a cell"),
        ("x = 3, y = 3\r\nBO$2BO$3O!", "f:2:1: a cell is in state 2"),
        ("x = 1, y = 1, rule = 23/3/256\nyP!", "state 256"),
        ("x = 3\no!", "no y"),
        ("x = three, y = 3\no!", "f:1:5: expected a number"),
        ("x = 3, y = 1\n3o2", "ends in a count"),
        ("x = 3, y = 3\n3o$3o$", "2 of 3 rows"),
        ("x = 3, y = 1\n3o\nx = 3, y = 1\n3o!", "f:3:1: a second header"),
        ("o18446744073709551616bo!", "f:1:2: this count is past the limit of 64 bits"),
        ("#r 23/36\nx = 1, y = 1, rule = B3/S23\no!", "f:2:22: this rule differs"),
        ("#R 1 two\no!", "f:1:4:"),
        ("#P 1 two\no!", "a position is"),
        ("#CXRLE Gen=-1\no!", "negative"),
        ("x = 1, y = 1, rule = PCA_1\nA!", "f:1:22: \"PCA_1\" is a partitioned"),
        (".O\n.X", "f:2:2: 'X' is not a cell here"),
        (" O\n  O\nOOO", "whether these blanks are cells"),
        ("!\n.O3", "f:2:3: a count"),
        ("0, 1, 1\n0, 10, 1", "f:2:4: expected a cell"),
        ("xs4_456", "which is 5"),
        ("1,,1\n1,0,1", "f:1:3: a cell is left blank"),
        ("1\t0\t1\n1\t\t1", "f:2:3: a cell is left blank"),
        ("!\n.0\n..0", "f:2:2: the digit 0"),
        ("#MCell 4\n#RULE 23/3\n#RULE 23/36\n#L A", "this rule differs"),
        ("[[0, 1, 2]]", "f:1:9: expected a cell"),
        ("[[0 1 ... 1 0]]", "NumPy left cells out"),
        ("[[0, 1],\n[1, 0]", "closing bracket is missing"),
        ("#Life 1.06\n1 2 3", "f:2:1: expected a place"),
        ("#MCell 4\n#GAME Special rules\n#RULE 56789\n#L A", "\"Special rules\" is not supported"),
        ("[M2]\n.........*$", "f:2:9: a leaf is"),
        ("[M2]\n1 0 0 0 2", "state 2"),
        ("[M2]\n*$\n4 1 0 0", "f:3:8: a node is five numbers"),
        ("xq4_15y", "f:1:7:"),
        ("ov_s300", "holds no cells"),
    ]);
}

#[test]
fn a_report_points_at_the_place_and_escapes_the_line() {
    let error = read(format!("x = 9, y = 9\n{}\x1b[2J{}!", "bo".repeat(50), "bo".repeat(50))).unwrap_err();
    let wanted = "f:2:101: '\\u{1b}' is not a cell
  2 | …obobobobobobobobobobobobobobobobobobo\\u{1b}[2Jbobobobobobobobobobobobobobobobo…
    |                                       ^
help: in RLE,";
    assert!(format!("{error:#}").starts_with(wanted), "{error:#}");
}

#[test]
fn notes_are_kept_as_harmless_text() {
    let text = b"#N Caf\xe9 \x93x\x94\n#O A. Finder\n#C  two\x1b[0m\n#C\n#Created [code]\n#C [/code]\no! after\n@RULE Other\n";
    let document = read(text).unwrap().document;
    assert_eq!((document.name.unwrap(), document.author.unwrap()), ("Café “x”".into(), "A. Finder".into()));
    assert_eq!(document.comments, [" two\\u{1b}[0m", "", "Created [code]", "[/code]", "after"]);
}

#[test]
fn states_have_prefixes() {
    let wanted = Pattern::from_cells([((0, 0), 25), ((1, 0), 25), ((2, 0), 49), ((3, 0), 255)]);
    assert_eq!(document("x = 4, y = 1, rule = /2/256\n2pAq\nAyO!").pattern, wanted);
    assert_eq!(document("#MCell\n#GOLLY /2/256\n#RULE 1,0,0\n#L 2aAb\n#L AjO").pattern, wanted);
}

#[test]
fn gaps_and_depth_cost_nothing() {
    assert_eq!(
        document(&format!("#CXRLE Pos=0,0{}Gen=1\nbo$2bo$3o!", " ".repeat(1 << 20))).pattern,
        glider()
    );

    let far = i128::from(u64::MAX);
    let wanted: Pattern = [(0, 0), (far + 1, 0), (2 * far, far)].into_iter().collect();
    assert_eq!(document(&format!("o{far}bo{far}${far}b{far}bo!")).pattern, wanted);

    let tower = |top: u32| {
        (4..=top).fold("[M2]\n*$\n".into(), |text: String, level| {
            text + &format!("{level} {0} 0 0 {0}\n", level - 3)
        })
    };
    assert_eq!(document(&tower(4000)).pattern.population(), "2^3997".parse().unwrap());
    assert_refused(&[(&tower(4097), "past the limit of 4096")]);
}

#[test]
fn what_would_expand_too_far_is_refused() {
    assert_eq!(document("3000b5000o!").pattern, Pattern::filled(&Rect::new(3000, 0, 5000, 1), 1));
    assert_eq!(document("600000o$600000o!").pattern, Pattern::filled(&Rect::new(0, 0, 600_000, 2), 1));
    assert_refused(&[
        ("2000000000o!", "f:1:1: the pattern expands past the limit of 1000000000 cells"),
        ("!\n2000000000O", "limit of 1000000000 cells"),
        ("900000000o!", "limit of 16777216 occupied squares"),
        ("400000000o!", "more than the 1024 MiB of memory"),
        ("#CXRLE Gen=1e2000\no!", "limit of 2^4000"),
    ]);
    let small = ReadOptions { memory: 1 << 20, ..Default::default() };
    for text in ["o40b".repeat(10_000) + "!", "#\n".repeat(100_000) + "o!", " ".repeat(2 << 20)] {
        assert_eq!(small.parse("", &text).unwrap_err().cause(), Cause::Memory);
    }
}

proptest! {
    #![proptest_config(oracle::config(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_read_as_something_that_can_be_saved(
        (_, text) in prop::sample::select(GLIDERS),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[ -~\n\ré\u{a0}]{0,2}"), 1..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, added) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), added.bytes());
        }
        match read(bytes) {
            Ok(reading) => prop_assert_eq!(super::writing::saved(&reading.document, Format::Rle).pattern, reading.document.pattern),
            Err(error) => prop_assert_eq!(error.file(), Some("f")),
        }
    }
}
