//! Any bytes are read or refused, and what is read is the same after a save.

#![no_main]

use herschel::text::printable;
use herschel::{Document, Entry, Format, Pattern, ReadOptions, Topology, WriteError};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = options(bytes.len());
    match options.read("input", bytes) {
        Ok(reading) => {
            check_saves(&reading.document);
            for entry in reading.entry.iter().flat_map(Entry::all).take(20) {
                assert_eq!(printable(&entry.title()), entry.title());
                _ = options.read_entry(&entry);
            }
        }
        Err(error) => assert_eq!(printable(error.message()), error.message()),
    }
    assert!(herschel::pattern_texts(bytes).all(|text| text.is_ok_and(|text| !text.is_empty())));
    // A long text costs much time among the built-in names, and reaches nothing new.
    if let Ok(text) = str::from_utf8(bytes)
        && text.len() < 40
    {
        _ = options.resolve_text(text);
    }
});

/// The length chooses them, so that a seed can be a plain pattern file.
fn options(length: usize) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.memory = 4 << 20;
    match length % 8 {
        0 => (options.topology, options.clip) = (Topology::torus(40, 31).ok(), true),
        1 => options.at = Some((-7, i64::MAX).into()),
        2 => options.rule = "B2/S/C3".parse().ok(),
        _ => {}
    }
    options
}

fn check_saves(document: &Document) {
    for format in [Format::Macrocell, Format::Rle, Format::Life106, Format::Plaintext] {
        if format != Format::Macrocell && document.pattern.population() > 20_000u32.into() {
            return;
        }
        let mut room = vec![0; 100_000];
        let mut file = std::io::Cursor::new(&mut room[..]);
        let losses = match document.write(&mut file, format) {
            Ok(losses) => losses,
            Err(WriteError::Io(_) | WriteError::TooLarge { .. }) => continue,
            Err(error) => panic!("{format} is not written: {error}"),
        };
        let keeps_all = matches!(format, Format::Macrocell | Format::Rle);
        if keeps_all && !losses.is_empty() {
            continue;
        }
        let end = file.position() as usize;
        let again = ReadOptions::default().read("saved", &room[..end]).expect("a save can be read").document;
        if losses.is_empty() {
            assert!(again.pattern == document.pattern, "{format} changes the cells");
            assert_eq!(
                (&again.rule, again.topology, &again.generation),
                (&document.rule, document.topology, &document.generation)
            );
        } else if document.rule.states() == 2 {
            assert!(shape(&again.pattern) == shape(&document.pattern), "{format} changes the shape");
        }
    }
}

fn shape(pattern: &Pattern) -> Option<Pattern> {
    pattern.bounds().map(|bounds| pattern.shifted(-bounds.left, -bounds.top))
}
