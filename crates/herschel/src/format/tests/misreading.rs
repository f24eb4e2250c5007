//! Files that a reader would get wrong if it skipped what it does not understand.

use super::{GLIDER, assert_refused, document, glider, read};
use crate::{Format, ReadOptions, Rule};

#[test]
fn xlife_directives_are_no_comments() {
    assert_refused(&[
        ("#P\n**\n#I glider 5 0 1 -1 30", "f:3:1: Xlife's #I includes"),
        ("#I ships.life:lwss\n#I :gun 0 0", "Xlife's #I includes"),
        ("x = 1, y = 1\no!\n#B unused", "f:3:1: Xlife's #B starts"),
        ("#Life 1.06\n#U wireworld\n0 0", "Xlife's #U loads"),
        ("#T 40 30\nx = 1, y = 1\no!", "Xlife's #T sets"),
        ("x = 1, y = 1\no!\n#I :other 4 4", "Xlife's #I includes"),
        ("#P 0 0\n***\n#Iglider 10 10", "f:3:1: Xlife's #I includes"),
        ("#P 0 0\n***\n#Iglider", "Xlife's #I includes"),
        ("#Iglider 10 10\n3o!", "Xlife's #I includes"),
        ("#Uwireworld\n#P\n***", "Xlife's #U loads"),
        ("#T40 30\n3o!", "Xlife's #T sets"),
        ("#Life 1.06\n0 0\n#R 5 5\n0 1", "take no offset"),
        ("x = 1, y = 2\no$\n#P 9 9\no!", "f:3:1: a position cannot"),
    ]);
    assert_eq!(
        document("#Untitled\n#Iteration 5\n#I found 3 of these\n#B is for bee\n#A glider\nbo$2bo$3o!")
            .pattern,
        glider()
    );
    assert_eq!(document("#M x = 3, y = 3, rule = 23/36\nbo$2bo$3o!").rule.name(), Some("HighLife"));
}

#[test]
fn places_of_0_and_1_are_no_grid() {
    for header in [
        "#Life 1.02",
        "#Life 1.05\n#N",
        "#Life 1.06",
        "# Life 1.06",
        "#Life",
        "#Life v2.0",
        "#A",
        "#C two\n#R",
    ] {
        assert_eq!(
            document(&format!("{header}\n1 0\n0 1\n1 1")).pattern,
            document("bo$2o!").pattern,
            "{header}"
        );
    }
    assert_eq!(document("# Life\n1 0\n0 1\n1 1").pattern, document("o$bo$2o!").pattern);
    assert_refused(&[("#Life 1.05\n#P 0 0\n1 0\n0 1", "'1' is not a cell")]);
}

#[test]
fn blanks_that_may_be_cells_are_refused() {
    for text in [
        "#P\n *\n  *\n***",
        "#Life 1.05\n#P 0 0\n *\n *\n#P 3 0\n**",
        " O\n..O\nOOO",
        ".O\n. O\nOOO",
        ". O\n.   O\nO O O",
        " 1\n  1\n111",
        "1 1\n1   1",
        "OO. .O\n.O. OO",
        "11\n 11",
    ] {
        assert_refused(&[(text, "whether these blanks are cells")]);
    }
    assert_refused(&[(".O.\u{2028}..O\u{2028}OOO", "is not a cell"), ("0 1\x0b1 0", "expected a cell")]);
}

#[test]
fn a_size_or_a_title_is_no_row() {
    assert_refused(&[
        ("10\n0000000000\n0001110000", "f:2:1: this row's length is 10, and the first's is 2"),
        ("1 1\n0 1 0", "this row's length"),
        ("11\n1,,1\n,1,", "f:1:1: expected a cell"),
        ("\t0\t1\n1\t0\t", "a cell is left blank"),
        ("#C title\n#\n.#.\n..#\n###", "f:2:1: it is not clear whether this line is cells"),
        ("###\n# title\n.#.\n..#\n###", "f:1:1: it is not clear whether this line is cells"),
    ]);
}

#[test]
fn a_row_that_starts_with_a_hash_is_no_comment() {
    assert_refused(&[
        (".#.\n#,#\n###", "f:2:2: ',' is not a cell"),
        (".O.\n#.O\nOOO", "f:2:1: '#' is not a cell"),
        ("#P\n.*.\n#.#", "f:3:1: '#' is not a cell"),
    ]);
    for row in ["#..  # left", "#.# <- row", "#-#-", "#0#0", "#o#o", "### floor", "# . # <- row", "#  # left"]
    {
        assert_refused(&[(&format!(".#.\n{row}\n###"), "f:2:"), (&format!("{row}\n.#.\n###"), "f:1:")]);
    }
    for comment in ["# a glider", "#glider", "#C 1970", "## Glider", "# 3x3"] {
        assert_eq!(document(&format!("{comment}\n.#.\n{comment}\n..#\n###")).pattern, glider(), "{comment}");
    }
    assert_eq!(document("!\n.#. ! top\n..#\n### ! bottom").pattern, glider());
}

#[test]
fn a_count_that_has_lost_its_letter_is_refused() {
    for text in ["x = 3, y = 3\nbo$2bo$3!", "x = 3, y = 3\nbo$2bo$o2!", "x = 0, y = 0\no$3!", "bo$2bo$3!"] {
        assert_refused(&[(text, "no cell follows this count")]);
    }
    assert_refused(&[("#MCell\n#L A$3!", "ends in a count")]);
    assert_eq!(read("x = 3, y = 3\nbo$2bo$3o$2!").unwrap().warnings, []);
}

#[test]
fn a_code_in_a_file_is_held_to_its_prefix() {
    for text in ["xq4_6fr\n", "#C cut_short\nXQ4_6fr", "xp3_7", "#C Rule: B2/S\nxq4_153"] {
        assert!(read(text).unwrap().warnings[0].message().ends_with("it is not one"), "{text}");
    }
    assert_eq!(read("#C an_lwss\nxq4_6frc\n").unwrap().warnings, []);
}

#[test]
fn a_comment_gives_the_rule_if_nothing_else_does() {
    for line in [
        "#C Rule: B36/S23",
        "! Rule: B36/S23",
        "# rule = B36/S23",
        "#C Rule: B36/S23 (HighLife)",
        "#C Rule: HighLife, by Thompson.",
        "#C x = 1, y = 1, rule = 23/36",
    ] {
        for text in
            [".O\nOO", "01\n11", "[[0, 1]]", "xs4_33", "#Life 1.06\n0 0", "[M2]\n*$", "x = 1, y = 1\no!"]
        {
            assert_eq!(document(&format!("{line}\n{text}")).rule.name(), Some("HighLife"), "{line} {text}");
        }
        let life = document(&format!("{line}\n{GLIDER}"));
        assert_eq!(
            (&life.rule, super::writing::saved(&life, Format::Plaintext).rule),
            (&Rule::LIFE, Rule::LIFE)
        );
    }
    for text in ["rule = B36/S23\nx = 1, y = 1\no!", "o!\nrule = B36/S23", "o!\n#r 23/36"] {
        assert_eq!(document(text).rule.name(), Some("HighLife"), "{text}");
    }
    assert_eq!(document("#C Rule: B3/S23:T10,10\no!").topology.to_string(), ":T10,10");
    assert_eq!(document(&format!("o!\n#C Rule: 23/36\n{GLIDER}")).rule, Rule::LIFE);

    let life = ReadOptions { rule: Some(Rule::LIFE), ..ReadOptions::default() };
    for (text, words) in [
        ("#C Rule: B3/S23 or B36/S23\no!", "this rule differs"),
        ("#C Rule: Life\no!\nrule = 23/36", "this rule differs"),
        ("#C Rule: Unheard\no!", "unknown rule"),
        ("#C Rule: B39/S23\no!", "not 9"),
    ] {
        assert_refused(&[(text, words)]);
        assert_eq!(life.parse("", text).unwrap().warnings, []);
    }
}

#[test]
fn doubled_line_ends_add_no_rows() {
    for text in ["0,1,0\n0,0,1\n1,1,1\n", "!Name: g\n.O.\n..O\nOOO\n", "#Life 1.05\n.*\n..*\n***\n", GLIDER] {
        for end in ["\r\r\n", "\n\n", "\r\n\r\n", "\n\r"] {
            assert_eq!(document(&text.replace('\n', end)), document(text), "{text:?} {end:?}");
        }
    }
    assert_eq!(document("!\n\nOO.\n\n\n\nOO."), document("!\nOO.\n\nOO."));
    for text in [
        ".O\n\n..O\n\nOOO",
        "OO\n\nOO\n\n",
        "1,\n,1\n\n1,",
        "01\n10\n\n10\n01",
        "0,1\n,\n1,0",
        "#P\n**\n\n**",
    ] {
        assert_refused(&[(text, "whether this empty line is a row")]);
    }
    assert_refused(&[("0,1,0\r\r\n0,2,0\r\r\n", "f:2:3:")]);
}

#[test]
fn a_spreadsheet_may_leave_all_dead_cells_empty() {
    for delimiter in [",", ";", "\t"] {
        let cells = |text: &str| document(&text.replace(',', delimiter)).pattern;
        assert_eq!(cells(",1,\n,,1\n1,1,1"), glider());
        assert_eq!(cells(",,\n,TRUE\n,,TRUE\nTRUE,TRUE,TRUE\n,,"), glider());
        assert_eq!(cells("1\n,1\n,,1"), document("o$bo$2bo!").pattern);
        assert_eq!(cells("1,\n,\n,1\n,\n1,"), document("o2$bo2$o!").pattern);
    }
}

#[test]
fn a_spreadsheets_errors_are_no_comments() {
    for error in ["#N/A", "#DIV/0!", "#REF!", "#NAME?", "#NV", "#¡VALOR!", "#GETTING_DATA", "####"] {
        for delimiter in [",", ";", "\t", " ", ", "] {
            for text in ["?,1,0\n0,0,1", "0,1,0\n?,?,?\n1,1,1", "0,1,?\n1,1,?", "0,1,0\n1,?,1"] {
                assert_refused(&[(&text.replace(',', delimiter).replace('?', error), "spreadsheet's error")]);
            }
        }
    }
    assert_refused(&[("#n/a,1\n0,1", "f:1:1: expected a cell"), ("#,1\n0,1", "f:1:1: expected a cell")]);
    assert_refused(&[("#Life 1.06\n0 0\n#N/A\t1", "f:3:1: expected a place"), ("1\n#N/A\n0", "f:2:1:")]);
    assert_eq!(document("#GLIDER\n#gen 1\n# 1,1,1\n0,1,0 # top\n0,0,1,# nose\n1,1,1").pattern, glider());
}

#[test]
fn rows_are_never_joined_or_stacked() {
    assert_refused(&[
        ("0,0;1,0\n1,0;0,0", "one kind of separator"),
        ("\"0,0\",\"1,0\"", "one kind of separator"),
        ("0,1,0;0,0,1;1,1,1", "one kind of separator"),
        ("[0 1 0\n 0 0 1\n 1 1 1]", "f:2:2: it is not clear whether this line starts a new row"),
        ("[[0, 1], [1, 0]]\n[[1, 0], [0, 1]]", "f:2:1: a second grid"),
        ("[[[0, 1], [1, 0]], [[1, 0], [0, 1]]]", "f:1:20: a second grid"),
        ("[[1], [], [1]]", "f:1:7: expected a cell"),
        ("[[0, 1], [1]]", "this row's length"),
        ("[[0, 1]]\n1 1", "only comments can follow"),
    ]);
}

#[test]
fn a_rule_is_heeded_in_every_format() {
    for text in [".O\nOO", "01\n11", "[[0, 1]]", "xs4_33", "#Life 1.06\n0 0", "[M2]\n*$", "2o!"] {
        for line in ["#R 23/36", "#RB36/S23", "#RULE HighLife", "#rule = 23/36", "!Rule: B36/S23"] {
            assert_eq!(document(&format!("{line}\n{text}")).rule.name(), Some("HighLife"), "{line} {text}");
        }
    }
    assert_eq!(document("#Rules are made to be broken\n#Rake\no!").rule, Rule::LIFE);
    assert_refused(&[
        ("#RB39/S23\no!", "not 9"),
        ("!Rule: Unheard of\nO", "unknown rule"),
        ("x = 1, y = 1, rul = 23/36\no!", "may be meant to give the rule"),
        ("#CXRLE Rule=HighLife\no!", "may be meant to give the rule"),
    ]);
}

#[test]
fn mcells_keywords_are_understood_or_refused() {
    assert_refused(&[
        ("#MCell\n#GAME Generations\n#L A", "has no #RULE"),
        ("#MCell\n#BOARD 9x9\n#WRAP yes\n#L A", "0 or 1"),
        ("#MCell\n#BOARD 9x9\n#BOARD 8x8\n#L A", "differs from the #BOARD"),
        ("#MCell\n#RULES 23/36\n#L A", "no such keyword"),
        ("#MCell\n#DIV #SYSTEM,act=1\n#DIV #NOISE,act=1\n#L A", "diversities"),
    ]);
    assert_eq!(document("#MCell\n#RULE /2/99\n#LaA").pattern, document("#R /2/99\npA!").pattern);
}

#[test]
fn a_second_pattern_is_not_mixed_into_the_first() {
    let firsts = [
        GLIDER,
        "#Life 1.05\n.*\n..*\n***\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "#MCell\n#L .A$2.A$3A\n",
        "[M2]\n$$$.....*$......*$....***$\n",
    ];
    let seconds = ["x = 1, y = 1\no!", "#Life 1.06\n9 9", "#MCell\n#L $A", "[M2]\n*$"];
    let pairs = firsts.iter().flat_map(|first| seconds.map(|second| format!("{first}{second}")));
    let rows = [
        "!Name: a\n.O\n..O\nOOO\n!Name: b\nOO",
        "!Name: glider\n.O.\n..O\nOOO\n\n!Block\nOO\nOO\n",
        "# glider\n.#.\n..#\n###\n\n# block\n##\n##",
        "# glider\n010\n001\n111\n# block\n\n110\n110",
        ",1,\n,,1\n1,1,1\n\n# block\n1,1,\n1,1,",
    ];
    for text in pairs.chain(rows.map(String::from)).chain([format!("{GLIDER}3o!")]) {
        let reading = read(&text).unwrap();
        assert_eq!((reading.document.pattern, reading.is_partial), (glider(), true), "{text}");
        assert!(reading.warnings[0].message().contains("a second pattern"), "{text}");
    }
}

/// Each text is cut at every byte from its `|` on. Before that, what is left may be a whole file.
#[test]
fn a_file_that_is_cut_short_is_refused() {
    for text in [
        "|#N Acorn\nx = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!",
        "x |= 3, y = 3\n3o$o$obo!",
        "|#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D One cell\n#L A",
        "#MCell 4.20\n#L A|$2.A",
        "|#Life 1.05\n#D One cell\n#N\n#P -1 -1\n*",
        "#Life 1.05\n#P 0 0\n**\n#|P 4 4\n*",
        "#Life 1.06\n#|D One cell\n0 0",
        "|!Name: dot\n! One cell\nO",
        "!\n.O..\n..O.\n|OOO.",
        "0,1,0\n|0,0,1",
        "|[[0, 1, 0], [0, 0, 1]]",
        "x|s8_6996",
        "[M2] (golly 4.2)\n#R B3/S23\n*$\n|.*$\n4 1 0 0 2",
    ] {
        let (start, whole) = (text.find('|').unwrap(), text.replace('|', ""));
        let cells = document(&whole).pattern;
        for end in start + 1..whole.len() {
            // A lone `#` is a row of one cell.
            if let Some(reading) = read(&whole[..end]).ok().filter(|_| &whole[..end] != "#") {
                assert_eq!(reading.document.pattern, cells, "{:?}", &whole[..end]);
            }
        }
    }
    assert_refused(&[
        ("x = 0, y = 0, rule = B3/S2", "no cells and no closing !"),
        ("[M2] (golly 4.2)\n#R B3/S2", "before its first node"),
        ("[M2]\n*$\n.*$\n4 1 0 0 0\n", "node 2 is not a part"),
        ("[M2]\n*$.*", "within its only leaf"),
        ("[M2] (golly 4.2)\n*$", "within its only leaf"),
    ]);
}
