//! Grids and places as people and their programs write them, and patterns within other text.

use super::{assert_refused, document, glider, read};
use crate::{Pattern, Rect};

const ROWS: [&str; 3] = [".O.", "..O", "OOO"];

/// The glider with these marks, and this between its cells.
fn rows(dead: &str, live: &str, between: &str) -> [String; 3] {
    ROWS.map(|row| {
        row.chars().map(|cell| if cell == '.' { dead } else { live }).collect::<Vec<_>>().join(between)
    })
}

fn assert_gliders<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) {
    for text in texts {
        let text = text.as_ref();
        for saved in [text.into(), format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"))] {
            assert_eq!(document(&saved).pattern, glider(), "{saved:?}");
        }
    }
}

#[test]
fn any_two_marks_go_with_any_parting_and_any_size_line() {
    let marks = [
        "- X",
        "_ #",
        "- +",
        "b o",
        ". @",
        "0 1",
        "0 #",
        "□ ■",
        "○ ●",
        "⬜\u{fe0f} ⬛\u{fe0f}",
        "⬛ 🟩",
        "░ █",
    ];
    for (dead, live) in marks.map(|pair| pair.split_once(' ').unwrap()) {
        for between in ["", " ", ",", "; ", "\t", " | "] {
            let grid = rows(dead, live, between).join("\n");
            assert_gliders(
                ["", "3\n", "3 3\n", "3\n3\n\n", "3x3\n", "Generation 1:\n3,3\n"]
                    .map(|size| format!("{size}{grid}")),
            );
        }
    }
}

#[test]
fn words_around_places_give_their_order() {
    let (lines, list) = ("0 1\n1 2\n2 0\n2 1\n2 2", "[[0, 1], [1, 2], [2, 0], [2, 1], [2, 2]]");
    assert_gliders([
        format!("# Live cells as row, column\n# Made by hand\n{lines}"),
        format!("Live cells (row, col):\n{lines}"),
        format!("# (row, col)\ncells = {list}"),
        format!("cells = {list}  # (y, x)"),
        format!("{{\"order\": \"row,col\", \"cells\": {list}}}"),
    ]);
    assert_refused(&[
        ("# (x, y), not (row, col)\n[[0, 1], [1, 2]]", "whether x or y comes first"),
        ("{\"dead\": [[0, 1], [1, 2]]}", "seems to list dead cells"),
    ]);
}

#[test]
fn a_line_of_dashes_between_grids_is_no_row() {
    assert_refused(&[("-X-\nXXX\n--------\nXX-\nXX-\n", "parts two grids")]);
    assert_eq!(document("-X-\n---\nXXX\n").pattern, document("bo2$3o!").pattern);
}

#[test]
fn a_size_must_be_that_of_the_rows() {
    let tall = format!("{}{}", "0000000000\n".repeat(9), "1000000001\n");
    for size in ["10\n", "10 10\n", "10\n10\n", "10x10\n"] {
        assert_eq!(document(&format!("{size}{tall}")), document(&tall), "{size}");
    }
    assert_eq!(document(&"10\n".repeat(11)).pattern.population(), 11u32.into());
    assert_eq!(document("2 4\n# # . .\n. . # #").pattern, document("2o$2b2o!").pattern);
    assert_eq!(document("3 2\n0 1\n1 0\n1 1").pattern, document("bo$o$2o!").pattern);
    assert_refused(&[
        (
            "4 8\n.*......\n..*.....\n***.....",
            "f:1:1: this is not the size of the rows below it, which are 8 wide and 3",
        ),
        ("3 2\n010\n001\n111", "not the size"),
        ("9 9\n1 0\n2 1\n0 2", "f:1:1: it is not clear whether this is a place or the board's size"),
        ("4\n1 0\n2 1\n0 2", "not the size"),
    ]);
}

#[test]
fn literals_of_most_languages_are_read() {
    assert_gliders([
        "int g[3][3] = {\n  {0,1,0}, // nose\n  {0,0,1}, /* wing */\n  {1,1,1},\n};",
        "/*\n * A glider\n */\nstatic const int g[3][3] =\n{{0,1,0},{0,0,1},{1,1,1}};",
        "boolean[][] g = new boolean[][] {{false,true,false},{false,false,true},{true,true,true}};",
        "g := [][]int{{0,1,0},{0,0,1},{1,1,1}}",
        "let g: Vec<Vec<u8>> = vec![vec![0,1,0], vec![0,0,1], vec![1,1,1]];",
        "char g[3][3] = {{'.','#','.'},{'.','.','#'},{'#','#','#'}};",
        "const g = [\n  \".#.\",\n  \"..#\",\n  \"###\"\n];",
        "[' X ', '  X', 'XXX']",
        "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
        "g = \"\"\"\n.O.\n..O\nOOO\n\"\"\"",
        "{\"width\": 3, \"height\": 3, \"cells\": [[0,1,0],[0,0,1],[1,1,1]]}",
        "{\n \"rows\": [\n  \".O.\",\n  \"..O\",\n  \"OOO\"\n ]\n}",
    ]);
    let json =
        document(r#"{"name": "Zo\u00eb", "rule": "B36/S23", "generation": 7, "live": [[4, 5], [5, 5]]}"#);
    assert_eq!(json, document("#N Zoë\n#CXRLE Pos=4,5 Gen=7\nx = 2, y = 1, rule = HighLife\n2o!"));
    assert_refused(&[
        ("int g[2][2] = {0, 1, 1, 0};", "where these rows end"),
        ("g = np.array([0, 1, 1, 0]).reshape(2, 2)", "only comments can follow"),
        ("g = np.zeros((10, 10))", "not a pattern"),
        ("[\"OO\", \"O\"]", "this row's length"),
        ("[{\"0\": 0, \"1\": 1}]", "expected a place's two names"),
        ("{\"width\": 2, \"cells\": [0, 1, 1, 0]}", "no member"),
        ("{\"a\": [[1]], \"b\": [[1]]}", "which of two arrays"),
        ("{\"cells\": [[1]], \"birth\": [3, 6]}", "f:1:19: this member may change the rule"),
        ("{\"cells\": [[1]],\n \"a\" 3}", "f:2:6: this is not valid JSON"),
    ]);
}

#[test]
fn places_are_x_and_y_unless_they_are_named() {
    assert_gliders([
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "5\n1 0\n2 1\n0 2\n1 2\n2 2",
        "1.0e+00,0.0e+00\n2,1\n0,2\n1,2\n2,2",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "# r c\n0 1\n1 2\n2 0\n2 1\n2 2",
        "#Life 1.05\n#P 0 0\n1 0\n2 1\n0 2\n1 2\n2 2",
        "row col\n0 1\n1 2\n2 0\n2 1\n2 2",
        ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2",
        "   x  y\n0  1  0\n1  2  1\n2  0  2\n3  1  2\n4  2  2",
        "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)",
        "glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
        "set([(1,0), (2,1), (0,2), (1,2), (2,2)])",
        "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
        "[{\"x\":1,\"y\":0},{\"y\":1,\"x\":2},{x: 0, y: 2},Point(x=1, y=2),{\"row\":2,\"col\":2}]",
    ]);
    assert_eq!(document("5 -3\n6 -3\n7 -3").pattern, Pattern::filled(&Rect::new(5, -3, 3, 1), 1));
    for (text, runs) in [("[(1, 0), (0, 1), (1, 1)]", "bo$2o!"), ("[[1, 0], [0, 1], [1, 1]]", "o$bo$2o!")] {
        let reading = read(text).unwrap();
        assert_eq!((reading.document.pattern, reading.warnings.len()), (document(runs).pattern, 1), "{text}");
    }
    assert_eq!(document("x,y\n1,0\n0,1\n1,1").pattern, document("bo$2o!").pattern);
    assert_refused(&[
        ("1 0\n2 1\n0\n1 2", "f:3:1: expected a place"),
        ("x,y,alive\n0,0,1\n0,1,0", "two columns"),
        ("0 1 1\n1 1 1\n2 1 1", "f:3:1: expected a cell"),
        ("4 5", "a place or a size"),
    ]);
}

#[test]
fn a_tables_labels_are_no_cells() {
    let tables = [
        ",x,\n,,X\nx,x,x",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "0,0,1,0\n1,0,0,1\n2,1,1,1",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
        "\"a, left\",b1,c1\n0,1,0\n0,0,1\n1,1,1",
        "\tA\tB\tC\n1\t\tx\n2\t\t\tx\n3\tx\tx\tx",
        "y;1;2;3\n1;;1;\n2;;;1\n3;1;1;1",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        "r0,0,1,0\nr1,0,0,1\nr2,1,1,1",
        "0 .#.\n1 ..#\n2 ###",
        "0 1 2\n. # .\n. . #\n# # #",
        ",,,\n,0,1,0\n,0,0,1\n,1,1,1",
        "| A | B | C |\n|---|---|---|\n|   | x |   |\n|   |   | x |\n| x | x | x |",
        "+-+-+-+\n| |#| |\n+-+-+-+\n| | |#|\n+-+-+-+\n|#|#|#|\n+-+-+-+",
    ];
    assert_gliders(tables);
    tables.iter().for_each(|text| assert_eq!(read(text).unwrap().warnings, [], "{text}"));
    assert_eq!(document(",0,1\n0,1,0\n1,0,1").pattern, document("o$bo!").pattern);
    for title in ["My ship", "a,b,c"] {
        assert_eq!(
            document(&format!("{title}\n0 1 0\n1 1 1")).pattern,
            document("bo$3o!").pattern,
            "{title}"
        );
    }
    assert_refused(&[(",a,b\n1,0,1\n0,1,1", "f:2:1: the header has no name for this column")]);
}

#[test]
fn what_may_be_cells_is_no_title_and_no_mark_is_guessed() {
    assert_refused(&[
        ("glider: .O.\n..O\nOOO", "f:1:1: this line is neither"),
        (".O. <- the top row\n..O\nOOO", "f:1:"),
        ("Flase,True,False\nFalse,False,True", "f:1:1: expected a cell"),
        (".AB.\n....", "f:1:2:"),
        (",x,,Remarks\n,,x,fine", "f:1:5: expected a cell"),
        ("OXO\nOOX\nXXX", "is not a cell here"),
        ("-O.\n..O\nOOO", "f:1:1: '-' is not a cell here"),
        ("OO\nO0", "the digit 0"),
        ("DAD\nDDA\nAAA", "unknown marks"),
        ("| O |\n|  O|\n|OOO|", "whether these blanks are cells"),
        ("\" O \"\n\"  O\"\n\"OOO\"", "whether these blanks are cells"),
        ("-X-\n--X\n\nXXX\n-X-", "whether this empty line is a row"),
        ("░░██\n████", "two characters"),
        ("0/1/0\n0/0/1", "f:1:2:"),
    ]);
    for (text, words) in [
        ("Try this:\n\n.O.\n..O\nOOO", "f:1:1: text before"),
        ("Try this:\nbo$2bo$3o!", "f:1:1: text before"),
        (".O.\n..O\nOOO\n\nBest wishes", "f:5:1: text after"),
        ("3 3\n.O.\n..O\nOOO\n\nGeneration 2:\n3 3\nO.O\n.OO\n.O.", "a second pattern"),
        ("⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛", "black squares"),
        ("x = -3, y = -1\nbo$2bo$3o!", "f:1:5: a negative size"),
    ] {
        let reading = read(text).unwrap();
        assert_eq!((reading.document.pattern, reading.warnings.len()), (glider(), 1), "{text}");
        assert!(reading.warnings[0].to_string().contains(words), "{text}: {:?}", reading.warnings);
    }
}

#[test]
fn dblifes_cursor_places_the_rows() {
    assert_eq!(document("! \"main\"\n7k19h@!\n.O\n2.O\n3O").pattern, glider().shifted(-19, -7));
    assert_eq!(document("!\nj2l@!\n\n.O\n..O\nOOO").pattern, glider().shifted(2, 2));
    assert_refused(&[("!\nOO\n5k@!\nOO", "f:3:1: dblife's cursor")]);
}

#[test]
fn a_pattern_is_found_in_quotes_and_fences() {
    for pattern in [
        "x = 3, y = 3\nbo$2bo$3o!",
        "!\n.O\n2.O\n3O",
        ".#.\n..#\n###",
        ",1,\n,,1\n1,1,1",
        "#MCell\n#L .A$2.A$3A",
    ] {
        let quoted = |marks: &str| format!("{marks}{}", pattern.replace('\n', &format!("\n{marks}")));
        assert_gliders([
            quoted("> "),
            format!(
                "On Monday, Ann wrote:\n> Bob wrote:\n> ...\n{}\n>\n> Nice!\n\nThanks.\n-- \nCy",
                quoted(">>")
            ),
            format!(
                "# Title\n\n![A picture](a.png)\n\n```sh\nlife run a\n```\n\n* One\n\n```text\n{pattern}\n```\n\n---\nEnd"
            ),
            format!("1. First\n   ~~~\n{}\n   ~~~", quoted("   ")),
            format!("> ```\n{}\n> ```", quoted("> ")),
            format!("```{pattern}```"),
            format!("```\n{pattern}\n```\n```\nOO\nOO\n```"),
        ]);
    }
    assert_gliders([
        "> Which ship?\n\nx = 3, y = 3\nbo$2bo$3o!",
        "> Try:\n>\n> .O.\n> ..O\n> OOO\n>\n> -- \n> Ann",
    ]);
    assert_eq!(document("Blinker\n```\nOOO\n```\n").pattern, document("3o!").pattern);
    assert_eq!(document("Rule: B36/S23\n```\n3o!\n```").rule.name(), Some("HighLife"));
    assert_eq!(document("3o!\n> 2o!").comments, ["> 2o!"]);
    assert_refused(&[
        ("Hello\n> x = 3, y = 3\n> bo$2bq$3o!", "f:3:8: 'q'"),
        ("```\nx = 3, y = 3\nbo$", "cut short"),
    ]);
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(&[
        ("-- Builds a gun.\nlocal g = golly()", "script"),
        ("import golly as g\ncells = [[0, 1], [1, 1]]", "script"),
        ("3D version=1 size=50\nx=5 y=23 z=12 rule=3D4,7/5,8\no!", "three dimensions"),
        ("BZh91AY&SY", "compressed"),
        ("{\\rtf1\\ansi\n.O.\\\n}", "formatted document"),
        ("ab\0cd", "binary data"),
        ("[[ STEP 20 ]]", "LifeViewer script"),
        ("Title\n-----", "not a pattern"),
    ]);
}
