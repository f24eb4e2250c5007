use super::{GLIDER, glider, read};
use crate::{Cause, ReadOptions};
use std::io::{Cursor, Write};

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_pattern_is_found_in_gzip_and_zip() {
    let script = format!("g.show()\n{GLIDER}");
    let others =
        [("read me", b"A glider.".as_slice()), ("run.lua", script.as_bytes()), ("__MACOSX/g", b"o!")];
    for bytes in [
        gzip(GLIDER),
        gzip(gzip(GLIDER)),
        [gzip(&GLIDER[..30]), gzip(&GLIDER[30..])].concat(),
        zip(&[&others[..], &[("g.bin", GLIDER.as_bytes())]].concat()),
        zip(&[("g.rle.gz", &gzip(GLIDER))]),
    ] {
        assert_eq!(read(bytes).unwrap().document.pattern, glider());
    }
}

#[test]
fn a_reading_tells_whether_the_file_held_more() {
    let member = ("g", GLIDER.as_bytes());
    let timeline = "[M2]\n#FRAMES 2 0 1^1\n*$\n#FRAME 0 1\n.*$\n#FRAME 1 2\n";
    for bytes in [GLIDER.repeat(2).into(), timeline.into(), zip(&[member, ("read me", b"A glider.")])] {
        assert!(read(bytes).unwrap().is_partial);
    }
    for bytes in [format!("{GLIDER}A glider.").into(), gzip(GLIDER), zip(&[member])] {
        assert!(!read(bytes).unwrap().is_partial);
    }
}

#[test]
fn a_zip_without_one_good_pattern_names_its_members() {
    for (bytes, message) in [
        (zip(&[]), "f: the zip is empty"),
        (zip(&[("a\n", b"words")]), "f: the zip holds no pattern, only \"a\\n\""),
        (zip(&[("a", b"o$0o!")]), "f/a:1:3: a count cannot be 0"),
    ] {
        assert_eq!(read(bytes).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_zip_offers_the_patterns_of_all_its_members() {
    let reading =
        read(zip(&[("a", GLIDER.as_bytes()), ("read me", b"Words."), ("b", b"3o!\n#N c\no!")])).unwrap();
    assert_eq!((reading.document.pattern, reading.warnings[0].cause()), (glider(), Cause::Several));
    assert_eq!(Vec::from_iter(reading.entry.unwrap().all().map(|entry| entry.title())), ["a", "b", "c"]);
}

#[test]
fn a_stream_that_is_cut_anywhere_is_refused() {
    for whole in [gzip(GLIDER), zip(&[("g", GLIDER.as_bytes())])] {
        for length in 4..whole.len() {
            assert_eq!(read(&whole[..length]).unwrap_err().cause(), Cause::Malformed, "{length}");
        }
    }
}

#[test]
fn unpacking_stops_at_the_memory_limit() {
    let bomb = gzip(vec![b' '; 1 << 20]).repeat(4000);
    let options = ReadOptions { memory: 64 << 20, ..Default::default() };
    for bytes in [zip(&[("g.gz", &bomb)]), bomb] {
        assert_eq!(options.read("", &bytes[..]).unwrap_err().cause(), Cause::Memory);
    }
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(5 << 30).unwrap();
    assert_eq!(ReadOptions::default().open(file.path()).unwrap_err().cause(), Cause::Limit);
}
