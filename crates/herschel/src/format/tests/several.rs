//! Several patterns in one text.

use super::{GLIDER, document, glider, read};
use crate::{Cause, Document, ReadOptions, pattern_texts};
use std::io::Read;

/// Gives its bytes one at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn all(text: &str) -> Vec<Result<Document, String>> {
    let (first, options) = (read(text).expect(text).entry.expect(text), ReadOptions::default());
    let read = |entry| options.read_entry(&entry).map(|it| it.document).map_err(|why| why.to_string());
    first.all().map(read).collect()
}

#[test]
fn patterns_that_are_joined_are_read_as_they_were_alone() {
    let texts = [
        GLIDER,
        "#N Named\r\n#R B36/S23\r\n\r\n#CXRLE Pos=4,5\r\nx = 2, y = 2\r\n2o$\r\n2o!\r\n#C Its own.\r\n\r\n",
        "3o!\n",
        "!Name: rows\n.O\nOO\n",
        "#Life 1.05\n#P 1 1\n**\n#P 5 5\n*\n",
        "#Life 1.06\n1 0\n2 1\n",
        "#MCell\n#L .A$2.A$3A\n",
        "[M2]\n$$$.....*$......*$....***$\n",
        "xq4_153\n",
    ];
    for (first, second) in texts.iter().flat_map(|first| texts.map(|second| (*first, second))) {
        let (joined, wanted) = (format!("{first}{second}"), [first, second].map(|text| Ok(document(text))));
        assert_eq!(all(&joined), wanted, "{joined}");
        let streamed = pattern_texts(Trickle(joined.as_bytes())).map(|text| Ok(document(&text.unwrap())));
        assert_eq!(Vec::from_iter(streamed), wanted, "{joined}");
    }
}

#[test]
fn typed_grids_are_parted_by_an_empty_line_and_a_comment() {
    let texts = ["# one\n010\n111\n\n", "# two\n.#.\n###\n\n", "# three\n1,1\n1,1\n"];
    assert_eq!(all(&texts.concat()), texts.map(|text| Ok(document(text))));
}

#[test]
fn a_title_parts_typed_grids_and_lists_of_places() {
    for texts in [
        ["Generation 0:\n.O.\nOOO\n\n", "Generation 1:\n2 3\nOOO\n.O.\n\n", "Last\n-X\nXX\n"],
        ["# one\n1 0\n2 1\n\n", "# two\n0 2\n3 4\n\n", "Three\n2 2\n5 0\n"],
    ] {
        assert_eq!(all(&texts.concat()), texts.map(|text| Ok(document(text))));
    }
}

#[test]
fn blocks_banners_and_sizes_start_no_second_pattern() {
    for text in [
        "#P 0 0\n.*.\n..*\n\n#P 0 2\n***\n",
        "! Blocks.\n#P 0 0\n.*.\n..*\n\n#P 0 2\n***\n",
        "#A\n1 0\n\n#R 0 1\n2 0\n0 1\n1 1\n2 1\n",
        "#####\n# a\n\n# b\n#####\nx = 3, y = 3\nbo$2bo$3o!\n",
        "#-------\n# Glider\n#-------\n\n# It moves.\n.O.\n..O\nOOO\n",
        "3 3\n\n# The board.\n.O.\n..O\nOOO\n",
        "> +1\n\nx = 3, y = 3\nbo$2bo$3o!\n",
    ] {
        let reading = read(text).expect(text);
        assert_eq!((reading.document.pattern, reading.entry), (glider(), None), "{text}");
    }
}

#[test]
fn each_fence_holds_a_pattern_of_its_own() {
    let texts = [".O.\nOOO\n", "OO\nOO\n", "bo$2bo$3o!\n"];
    let markdown = texts.map(|text| format!("```\n{text}```\n\n")).concat();
    assert_eq!(all(&markdown), texts.map(|text| Ok(document(text))));
    let found = all("```\n##\n##\n```\n```\n.O.\nOOO\n```\n");
    assert_eq!(found, ["##\n##\n", ".O.\nOOO\n"].map(|text| Ok(document(text))));
}

#[test]
fn rows_beside_a_quoted_pattern_are_not_taken_for_comments() {
    let texts = [".O.\n..O\nOOO\n", "OO\nOO\n"];
    let found = all(&format!("{}\n> OO\n> OO\n", texts[0]));
    let patterns = found.into_iter().map(|found| found.unwrap().pattern);
    assert_eq!(Vec::from_iter(patterns), texts.map(|text| document(text).pattern));
}

#[test]
fn a_stream_loses_no_pattern_after_one_that_could_be_a_row() {
    for first in ["b!\n", "OO\nOO\n"] {
        let texts: Result<Vec<_>, _> = pattern_texts(format!("{first}xq4_153\n").as_bytes()).collect();
        assert_eq!(texts.unwrap(), [first, "xq4_153\n"]);
    }
}

#[test]
fn a_bad_pattern_hides_none_after_it() {
    let found = all("3o!\no$0o!\nx = 3, y = 3\nbo$\n#N last\nx = 1, y = 1\no!");
    assert_eq!(found[1], Err("f#2:2:3: a count cannot be 0".into()));
    assert!(found[2].as_ref().is_err_and(|why| why.starts_with("f#3:6:1: a second header")), "{found:?}");
    assert_eq!(found[3..], [Ok(document("#N last\no!"))]);
}

#[test]
fn a_number_picks_a_pattern_unless_a_file_has_that_name() {
    let folder = tempfile::tempdir().unwrap();
    let options = ReadOptions { strict: true, ..ReadOptions::default() };
    let open = |name: &str| options.resolve(folder.path().join(name));
    let population = |name| open(name).unwrap().document.pattern.population().to_string();
    std::fs::write(folder.path().join("f.rle"), "o!\n2o!\n3o!").unwrap();
    std::fs::write(folder.path().join("f.rle#3"), "7o!").unwrap();
    assert_eq!(["f.rle#1", "f.rle#2", "f.rle#3", "f.rle#3#1"].map(population), ["1", "2", "7", "7"]);
    assert_eq!(open("f.rle").unwrap_err().cause(), Cause::Several);
    for name in ["f.rle#0", "f.rle#4", "f.rle#99999999999999999999999"] {
        assert_eq!(open(name).unwrap_err().message(), "its patterns are numbered from #1 to #3");
    }
}
