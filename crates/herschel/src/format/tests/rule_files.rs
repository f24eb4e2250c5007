//! Rule files: what they mean, where they are found, and how they are refused.

use crate::view::{Colour, Palette};
use crate::{Cause, Diagnostic, Document, Format, ReadOptions, Rule, State, Theme, oracle};
use proptest::prelude::*;
use std::fs;
use std::io::Write;

/// Every cell moves one column to the right.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b=a\nvar c=a\na,b,c,b # the west one\n";
const PATTERN: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

fn embedded(sections: &str) -> Result<Rule, Diagnostic> {
    Ok(format!("x = 1, y = 1, rule = Own\no!\n@RULE Own\n{sections}").parse::<Document>()?.rule)
}

fn table(states: usize, around: &str, symmetry: &str, lines: &str) -> String {
    format!("@TABLE\nn_states:{states}\nneighborhood:{around}\nsymmetries:{symmetry}\n{lines}")
}

/// Its name, its turns, and whether it reflects.
type Symmetry = (&'static str, usize, bool);

/// Each neighbourhood, with its places in the order of a transition.
const SYMMETRIES: [(&str, &[usize], &[Symmetry]); 4] = [
    (
        "vonNeumann",
        &[1, 5, 7, 3],
        &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    ),
    (
        "Moore",
        &[1, 2, 5, 8, 7, 6, 3, 0],
        &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
        ],
    ),
    (
        "hexagonal",
        &[1, 5, 8, 7, 3, 0],
        &[("rotate2", 2, false), ("rotate3", 3, false), ("rotate6", 6, false), ("rotate6reflect", 6, true)],
    ),
    ("oneDimensional", &[3, 5], &[("reflect", 2, false)]),
];

/// Whether some order of the cells suits the inputs.
fn matches_permuted(inputs: &[Vec<State>], cells: &[State]) -> bool {
    let Some((first, rest)) = inputs.split_first() else { return true };
    (0..cells.len()).any(|at| {
        first.contains(&cells[at])
            && !cells[..at].contains(&cells[at])
            && matches_permuted(rest, &[&cells[..at], &cells[at + 1..]].concat())
    })
}

proptest! {
    #![proptest_config(oracle::config(6))]

    /// An input is a state, or 3 for the variable that is repeated, or 4 or 5 for one of its own.
    #[test]
    fn a_table_gives_its_first_transition_that_matches(
        transitions in prop::collection::vec((1..4u8, prop::array::uniform8(prop_oneof![0..6u8, Just(5)]), 0..3u8), 1..12),
        samples in prop::collection::vec(prop::array::uniform9(0..3u8), 300),
    ) {
        for (around, ring, symmetries) in SYMMETRIES {
            for &(symmetry, turns, reflects) in symmetries.iter().chain(&[("none", 1, false), ("permute", 0, false)]) {
                let mut lines: String = (0..8).map(|at| format!("var low{at}={{0,1}}\nvar any{at}{{low{at},2}}\n")).collect();
                lines += "var same={1,2}\n";
                for (centre, inputs, output) in &transitions {
                    for (at, input) in [centre].into_iter().chain(&inputs[..ring.len()]).enumerate() {
                        lines += &match input {
                            3 => "same,".into(),
                            4 => format!("low{},", at - 1),
                            5 => format!("any{},", at - 1),
                            state => format!("{state},"),
                        };
                    }
                    lines += &format!("{output}\n");
                }
                let rule = embedded(&table(3, around, symmetry, &lines)).unwrap();
                for cells in &samples {
                    let (size, neighbours) = (ring.len(), ring.iter().map(|&place| cells[place]).collect::<Vec<_>>());
                    let matches = |(centre, inputs, _): &&(u8, [u8; 8], u8)| [1, 2].into_iter().any(|same| {
                        let states = |&input: &u8| match input {
                            3 => vec![same],
                            4 | 5 => (0..input - 2).collect(),
                            state => vec![state],
                        };
                        let inputs: Vec<Vec<State>> = inputs[..size].iter().map(states).collect();
                        let fits = |place: &dyn Fn(usize) -> usize| (0..size).all(|at| inputs[at].contains(&neighbours[place(at) % size]));
                        let turned = |by: usize| fits(&|at| by + at) || reflects && fits(&|at| by + size - at);
                        states(centre) == [cells[4]]
                            && if turns == 0 { matches_permuted(&inputs, &neighbours) } else { (0..turns).any(|turn| turned(turn * size / turns)) }
                    });
                    let expected = transitions.iter().find(matches).map_or(cells[4], |&(.., output)| output);
                    let found = rule.tabular().unwrap().diagram(false).next(|place| cells[place]);
                    prop_assert_eq!(found, expected, "{} {} at {:?}", around, symmetry, cells);
                }
            }
        }
    }
}

#[test]
fn a_tree_reads_its_cells_in_golly_s_order() {
    for order in [&[1, 3, 5, 7, 4][..], &[0, 2, 6, 8, 1, 3, 5, 7, 4]] {
        for (depth, &copied) in order.iter().enumerate() {
            // Two nodes a level, which lead to 0 and to 1, but for the level that chooses.
            let node = |level: usize, side: usize| {
                let below = 2 * level.saturating_sub(2);
                let links = if level == order.len() - depth { [0, 1] } else { [side; 2] };
                format!("{level} {} {}\n", below + links[0], below + links[1])
            };
            let nodes: String = (2..2 * order.len() + 2).map(|at| node(at / 2, at % 2)).collect();
            let tree = format!(
                "@TREE\nnum_states=2\nnum_neighbors={}\nnum_nodes={}\n{nodes}",
                order.len() - 1,
                2 * order.len()
            );
            let table = embedded(&tree).unwrap().life_like().unwrap().table;
            assert!((0..512).all(|cells| table.get(cells) == (cells >> (8 - copied) & 1 == 1)), "{tree}");
        }
    }
}

#[test]
fn a_faulty_rule_is_refused_with_its_line_and_cause() {
    let moore = |lines| table(3, "Moore", "none", lines);
    let tree = |nodes| format!("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{nodes}");
    let huge = format!(
        "var a={{{}}}\nvar b=a\nvar c=a\na,a,b,b,c,c,0,0,0,1",
        (0..256).map(|state| format!("{state},")).collect::<String>()
    );
    for (sections, line, cause) in [
        ("@COLORS\n".into(), 3, "neither a @TABLE nor a @TREE"),
        (table(257, "Moore", "none", ""), 5, "from 2 to 256"),
        (table(3, "Margolus", "none", ""), 6, "is not a neighbourhood"),
        (table(3, "hexagonal", "rotate4", ""), 7, "is not a symmetry of hexagonal"),
        ("@TABLE\nn_states:3\n0,1,1,1".into(), 6, "a table starts with"),
        (moore("1,0,0,1"), 8, "a transition is 10 states"),
        (moore("\n1,0,0,0,0,0,0,0,0,3"), 9, "there is no state 3"),
        (moore("1,q,0,0,0,0,0,0,0,1"), 8, "neither a state nor a variable"),
        (moore("var a={1,2}\n1,0,0,0,0,0,0,0,0,a"), 9, "no input fixes"),
        (moore("var \u{1b}={1,2}"), 8, "a variable is defined as in"),
        (moore("0000000001"), 4, "would fill the whole plane"),
        (table(256, "Moore", "none", &huge), 11, "past the limit of 2000000 transitions"),
        (tree("1 0 2"), 8, "there is no state 2"),
        (tree("1 0 1\n2 0 1"), 9, "node 1 is not defined"),
        (tree("1 0 1\n3 0 0"), 9, "not of level 2"),
        (tree("1 0 1"), 8, "ends after 1 of its 2 nodes"),
        (tree("1 0 1\n2 0 0"), 9, "must be the root"),
    ] {
        let error = embedded(&sections).unwrap_err();
        assert!(error.message().contains(cause) && error.location().unwrap().line == line, "{error:#}");
    }
}

#[test]
fn colours_and_names_reach_the_palette() {
    let styles = "@COLORS\n0 250 250 240\n1 200 0 0\n9 1 2 3\n@ICONS\nXPM\n@NAMES\n2 spark\n9 none\n";
    let rule = embedded(&(table(4, "Moore", "none", "") + styles)).unwrap();
    let palette = Palette::new(Theme::Dark, &rule);
    assert_eq!([palette.background, palette.state(1)], [Colour([250, 250, 240]), Colour([200, 0, 0])]);
    assert_eq!([palette.name(1), palette.name(2)], [None, Some("spark")]);
    assert_eq!(Palette::new(Theme::Light, &rule).background, Colour([255; 3]));
}

#[test]
fn a_rule_is_found_wherever_it_is_put_and_saved_with_its_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("rules")).unwrap();
    fs::write(path("rules/Drift.rule"), DRIFT).unwrap();
    fs::write(path("rules/beside.rle"), PATTERN).unwrap();
    fs::write(path("alone.rle"), PATTERN).unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(path("both.zip")).unwrap());
    for (name, text) in [("Drift.rule", DRIFT), ("drift.rle", PATTERN)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    let expected: Document = format!("{PATTERN}{DRIFT}").parse().unwrap();
    let moved = oracle::step(&oracle::cells_of(&expected.pattern), &expected.rule, &expected.topology, 0);
    assert_eq!(oracle::pattern_of(&moved), expected.pattern.shifted(1, 0));
    let with_folder = ReadOptions { rule_dirs: vec![path("rules")], ..ReadOptions::default() };
    let under_folder = with_folder.open(path("alone.rle")).unwrap().document;
    let [beside, zipped] = ["rules/beside.rle", "both.zip"].map(|name| Document::open(path(name)).unwrap());
    for (document, format) in [
        (under_folder.clone(), Format::Macrocell),
        (under_folder, Format::Rle),
        (beside, Format::Macrocell),
        (zipped, Format::Rle),
    ] {
        assert_eq!(document, expected);
        document.save_as(path("saved"), format).unwrap();
        assert_eq!(Document::open(path("saved")).unwrap(), expected);
        let given = ReadOptions::default().rulestring("Drift:T10,10", Some(&path("saved")));
        assert_eq!(given.unwrap().rule, expected.rule);
    }
    let given = ReadOptions::default().rulestring("Drift.rule", Some(&path("both.zip")));
    assert_eq!(given.unwrap().rule, expected.rule);
    assert!(with_folder.rulestring("Maze.rule", None).unwrap_err().message().contains("no Maze.rule in"));

    let missing = Document::open(path("alone.rle")).unwrap_err();
    assert!(
        missing.message().contains(&format!("no Drift.rule in {}", folder.path().display())),
        "{missing}"
    );
    for name in ["rules/Drift", "../rules/Drift", path("rules/Drift").to_str().unwrap()] {
        let error = with_folder.rulestring(name, Some(&path("alone.rle"))).unwrap_err();
        assert!(error.cause() == Cause::Rule && error.message().contains("a path is refused"), "{error}");
    }
}

#[test]
fn a_saved_rule_keeps_its_words_apart_whatever_blanks_it_had() {
    let rule = DRIFT.replace("@TABLE", "@TABLE\u{85}.").replace("a,b,c,b", "a\u{c}b\u{b}c\u{2028}b");
    let document = super::document(&format!("{PATTERN}{rule}"));
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(super::writing::saved(&document, format), super::document(&format!("{PATTERN}{DRIFT}")));
    }
}

#[test]
fn a_rule_that_is_given_again_and_again_is_compiled_only_a_few_times() {
    let repeated = format!("{}{PATTERN}{DRIFT}", "#R Drift\n".repeat(100));
    assert_eq!(super::document(&repeated), super::document(&format!("{PATTERN}{DRIFT}")));
    let spellings: String = (0..9).map(|blanks| format!("#R B3/{}S23\n", " ".repeat(blanks))).collect();
    super::assert_refused(&[(&(spellings + "o!"), "f:9:4: the file is past the limit of 8 spellings")]);
}

#[test]
fn a_pattern_s_own_rule_comes_before_a_well_known_name() {
    let document: Document = format!("{PATTERN}{DRIFT}").replace("Drift", "Maze").parse().unwrap();
    assert_eq!((document.rule.to_string().as_str(), document.rule.states()), ("Maze", 3));

    let mut saved = Vec::new();
    assert_eq!(document.write(&mut saved, Format::Macrocell).unwrap(), []);
    let saved = String::from_utf8(saved).unwrap();
    assert_eq!(saved.parse::<Document>().unwrap(), document);
    // Golly 3 takes nothing but nodes and comments.
    assert!(saved.lines().skip(1).all(|line| line.starts_with(|c: char| c == '#' || c.is_ascii_digit())));
}

#[test]
fn any_file_comes_before_one_of_lifeviewers_names() {
    let folder = tempfile::tempdir().unwrap();
    let (path, two_states) =
        (|name: &str| folder.path().join(name), DRIFT.replace('3', "2").replace(",2}", "}"));
    fs::create_dir(path("guns")).unwrap();
    fs::write(path("guns/one.rle"), "o!").unwrap();
    for (file, text) in
        [("guns/SaladHistory.rule", DRIFT), ("Snake.rule", DRIFT), ("guns/Hive.rule", &two_states)]
    {
        fs::write(path(file), text).unwrap();
    }
    let rule = |name| ReadOptions::default().rulestring(name, Some(&path("guns/one.rle"))).unwrap().rule;
    assert_eq!(["SaladHistory", "Snake", "Salad"].map(|name| rule(name).states()), [3, 3, 2]);
    assert!(rule("HiveHistory").plain().acts_as(&rule("Hive")));
    assert_eq!(rule("Hive").to_string(), "Hive");
}

#[test]
fn the_files_of_golly_2_are_read_and_saved_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, table) = (|name: &str| folder.path().join(name), DRIFT.split_once("@TABLE\n").unwrap().1);
    fs::write(path("two.rle"), PATTERN).unwrap();
    fs::write(path("Drift.table"), table.replace("2}", "2]")).unwrap();
    fs::write(path("Drift.colors"), "color = 2 0 160 255\n").unwrap();
    let document = Document::open(path("two.rle")).unwrap();
    assert_eq!(document, super::document(&format!("{PATTERN}{DRIFT}")));
    let again = super::writing::saved(&document, Format::Rle);
    assert_eq!(Palette::new(Theme::Dark, &again.rule).state(2), Colour([0, 160, 255]));

    fs::write(path("Drift.table"), table.replace(":3", ":1")).unwrap();
    let error = format!("{:#}", Document::open(path("two.rle")).unwrap_err());
    assert!(error.contains("Drift.table:1:10: the number of states"), "{error}");
}

#[test]
fn an_indented_paste_keeps_its_rule() {
    let text = format!("{PATTERN}{DRIFT}@NAMES\n1 sand\n");
    let indented: String = text.lines().map(|line| format!(" \t {line}\n")).collect();
    let document: Document = indented.parse().unwrap();
    assert_eq!(document, text.parse().unwrap());
    assert_eq!(Palette::new(Theme::Dark, &document.rule).name(1), Some("sand"));
}

#[test]
fn history_follows_a_rule_file_of_two_states() {
    let marked = |states| {
        let rule = table(states, "vonNeumann", "none", "0,1,0,0,0,1");
        format!("x = 2, y = 1, rule = OwnHistory\nAB!\n@RULE Own\n{rule}").parse::<Document>()
    };
    let rule = marked(2).unwrap().rule;
    let below_a_cell = |place| State::from(place == 1);
    assert_eq!((rule.states(), rule.tabular().unwrap().diagram(false).next(below_a_cell)), (7, 1));
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    assert!(marked(3).unwrap_err().message().contains("two states, and Own.rule has 3"));
}

#[test]
fn a_table_too_large_to_compile_is_refused_at_its_widest_transition() {
    let values: String = (1..256).map(|state| format!("{state},")).collect();
    let lines = format!("var a={{{values}}}\nvar b=a\n1,0,0,0,0,0,0,0,0,2\n0,a,a,b,0,0,0,0,0,a");
    let text = format!("x = 1, y = 1, rule = Own\no!\n@RULE Own\n{}", table(256, "Moore", "permute", &lines));
    let refusal = |memory| ReadOptions { memory, ..ReadOptions::default() }.parse("", &text).unwrap_err();
    let [roomy, tight] = [1 << 30, 1 << 20].map(refusal);
    assert!(roomy.message().contains("past the limit of") && roomy.advice().is_some(), "{roomy:#}");
    assert_eq!((roomy.location().unwrap().line, tight.cause()), (11, Cause::Memory));
}

#[test]
fn a_grid_is_raised_to_twice_the_range() {
    let reading = ReadOptions::default().parse("", "x = 1, y = 1, rule = Bosco:T4,0\no!").unwrap();
    assert_eq!(reading.document.topology.to_string(), ":T10,10");
    assert!(reading.warnings[0].message().contains("raised to :T10,10"));
}
