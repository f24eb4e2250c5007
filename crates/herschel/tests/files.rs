//! Ordinary, messy and broken files. `files/expected.tsv` says what each holds: as Golly and lifelib read it, where
//! they can.

use herschel::{Document, Pattern, ReadOptions, Rulestring};
use std::collections::HashMap;
use std::path::Path;

/// The cells of a tidy RLE body, read without the code under test.
fn cells_of(body: &str) -> Pattern {
    let (mut cells, mut x, mut y, mut count, mut prefix) = (Vec::new(), 0, 0, 0i64, 0);
    for byte in body.trim_end_matches('!').bytes() {
        match byte {
            b'0'..=b'9' => count = count * 10 + i64::from(byte - b'0'),
            b'p'..=b'y' => prefix = (byte - b'o') * 24,
            b'$' => (x, y, count) = (0, y + count.max(1), 0),
            b'b' | b'.' => (x, count) = (x + count.max(1), 0),
            _ => {
                let state = if byte == b'o' { 1 } else { prefix + byte - b'A' + 1 };
                cells.extend((x..x + count.max(1)).map(|x| ((x, y), state)));
                (x, count, prefix) = (x + count.max(1), 0, 0);
            }
        }
    }
    Pattern::from_cells(cells)
}

fn at_origin(pattern: &Pattern) -> Pattern {
    pattern.bounds().map_or_else(Pattern::empty, |bounds| pattern.shifted(-bounds.left, -bounds.top))
}

#[test]
fn each_sample_is_read_right_or_refused_by_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let (heading, rows) = table.split_once('\n').unwrap();
    assert!(rows.lines().count() > 50);
    for row in rows.lines() {
        let row: HashMap<&str, &str> = heading.split('\t').zip(row.split('\t')).collect();
        let (file, why) = (row["file"], row["why"]);
        let path = folder.join(file);
        assert!(path.exists(), "{file}");
        if row["verdict"] == "refuse" {
            assert!(Document::open(path).expect_err(file).to_string().contains(file));
            continue;
        }
        let reading = ReadOptions::default().open(&path).unwrap();
        let Document { pattern, rule, topology, generation, .. } = reading.document;
        assert_eq!(at_origin(&pattern), at_origin(&cells_of(row["rle_body"])), "{file}");
        assert_eq!(generation.to_string(), row["generation"], "{file}");
        let wanted: Rulestring = row["rule"].parse().unwrap();
        assert_eq!((rule, topology), (wanted.rule, wanted.topology.unwrap_or_default()), "{file}");
        if let Some(bounds) = pattern.bounds().filter(|_| row["left"] != "-") {
            assert_eq!(
                [bounds.left.to_string(), bounds.top.to_string()],
                [row["left"], row["top"]],
                "{file}"
            );
        }

        let doubtful = why.contains("warn");
        assert_eq!(reading.warnings.len(), usize::from(doubtful), "{file}: {:?}", reading.warnings);
        let mut strict = ReadOptions::default();
        strict.strict = true;
        assert_eq!(strict.open(path).is_err(), doubtful, "{file}");
    }
}

#[test]
fn macrocells_of_the_first_release_open() {
    let open = |name| Document::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name));
    let table = open("table-with-rows.mc").unwrap();
    assert_eq!(
        (table.pattern, table.rule.to_string()),
        (cells_of("bo$2bo$3o!").shifted(2, 3), "Drift".into())
    );
    assert_eq!(open("empty-with-no-nodes.mc").unwrap(), Document::default());
}
