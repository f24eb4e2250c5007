use super::{glider, read};
use crate::format::{Cause, Format, Image, ReadOptions};
use crate::geometry::{Rect, Topology};
use crate::pattern::Pattern;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma, Rgba, RgbaImage};
use std::io::Cursor;

/// A black glider on white, with so many pixels to a cell.
fn glider_picture(side: u32) -> DynamicImage {
    let shade =
        |x: u32, y: u32| [[255, 0, 255], [255, 255, 0], [0, 0, 0]][(y / side) as usize][(x / side) as usize];
    GrayImage::from_fn(3 * side, 3 * side, |x, y| Luma([shade(x, y)])).into()
}

fn file(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn cells(file: &[u8], size: Option<&str>, invert: bool) -> Pattern {
    let options =
        ReadOptions { size: size.map(|size| size.parse().unwrap()), invert, ..ReadOptions::default() };
    options.read("f", file).unwrap().document.pattern
}

fn glider_files() -> Vec<Vec<u8>> {
    let picture = glider_picture(1);
    vec![
        file(picture.clone(), ImageFormat::Png),
        file(picture.to_rgba16(), ImageFormat::Png),
        file(picture.to_rgb8(), ImageFormat::Jpeg),
        file(picture.to_rgba8(), ImageFormat::Gif),
        b"P1\n# a glider\n3 3\n010\n001\n111".into(),
        b"P1\r# a glider\r3 3\r010\r001\r111".into(),
        b"P4 3 3 \x40\x20\xe0".into(),
    ]
}

#[test]
fn each_kind_of_picture_gives_a_cell_for_each_dark_pixel() {
    for file in glider_files() {
        let reading = read(&file).unwrap();
        assert_eq!((reading.document.pattern, reading.format), (glider(), Some(Format::Image)));
        assert!(reading.is_partial && reading.warnings.is_empty());
        assert_eq!(
            cells(&file, None, true),
            Pattern::filled(&Rect::new(0, 0, 3, 3), 1).difference(&glider())
        );
    }
    assert_eq!(read("P3 2 blinkers\nx = 3, y = 3\nbo$2bo$3o!").unwrap().document.pattern, glider());
}

#[test]
fn a_picture_that_is_cut_short_or_damaged_is_never_misread() {
    for file in glider_files() {
        for length in 0..file.len() {
            // Only what follows the pixels may be missing.
            assert!(
                read(&file[..length]).is_err() || cells(&file[..length], None, false) == glider(),
                "{length}"
            );
            let mut damaged = file.clone();
            damaged[length] ^= 0x55;
            let _no_panic = ReadOptions { memory: 1 << 20, ..ReadOptions::default() }.read("f", &damaged[..]);
        }
    }
    let photo = file(glider_picture(30), ImageFormat::Jpeg);
    assert!(read(&photo[..photo.len() - 50]).unwrap_err().message().contains("ends early"));
    assert!(read(b"RIFF\0\0\0\0WEBPVP8 ").unwrap_err().message().contains("WebP"));
}

#[test]
fn a_picture_past_a_limit_is_refused_by_its_header() {
    for (header, cause) in
        [("P4 40000 1 ", Cause::Limit), ("P4 20000 20000 ", Cause::Limit), ("P4 0 5 ", Cause::Malformed)]
    {
        assert_eq!(read(header).unwrap_err().cause(), cause, "{header}");
    }
    assert_eq!(Image::decode(b"P4 1000 1000 ", 1 << 20).unwrap_err().cause(), Cause::Memory);
    let options = ReadOptions { size: "20000".parse().ok(), ..ReadOptions::default() };
    assert_eq!(options.parse("f", "P1 1 1 1").unwrap_err().cause(), Cause::Limit);
}

#[test]
fn what_is_transparent_is_dead_either_way() {
    let pixels = [[0, 0, 0, 255], [0, 0, 0, 0], [255, 255, 255, 255], [255, 255, 255, 0], [0, 0, 0, 60]];
    let png = file(RgbaImage::from_fn(5, 1, |x, _| Rgba(pixels[x as usize])), ImageFormat::Png);
    assert_eq!(
        [false, true].map(|invert| cells(&png, None, invert)),
        [0, 2].map(|x| Pattern::from_iter([(x, 0)]))
    );
}

#[test]
fn a_photograph_is_turned_upright_before_it_is_sized() {
    let stored = glider_picture(8).crop_imm(0, 8, 24, 16);
    for code in 1..=8 {
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new(&mut jpeg);
        let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[code, 0, 0, 0, 0, 0, 0, 0]];
        encoder.set_exif_metadata(exif.concat()).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let mut upright = stored.clone();
        upright.apply_orientation(Orientation::from_exif(code).unwrap());
        let png = file(upright, ImageFormat::Png);
        assert_eq!(cells(&jpeg, Some("6"), false), cells(&png, Some("6"), false), "{code}");
    }
}

#[test]
fn a_size_scales_and_dithers() {
    let png = file(glider_picture(7), ImageFormat::Png);
    assert_eq!(cells(&png, Some("3"), false), glider());
    assert_eq!(cells(&png, Some("30x6"), false).population(), 100u32.into());

    let grey = file(GrayImage::from_pixel(70, 35, Luma([191])), ImageFormat::Png);
    let population = cells(&grey, Some("200"), false).population().to_f64();
    assert!((population / (200.0 * 100.0) - 0.25).abs() < 0.01, "{population}");
    assert!(read(&grey).unwrap().warnings[0].message().contains("no dark pixels"));
}

#[test]
fn a_picture_keeps_its_margins_on_a_board_and_other_patterns_take_no_size() {
    let mut options = ReadOptions { topology: Topology::torus(4, 2).ok(), ..ReadOptions::default() };
    assert_eq!(
        options.parse("f", "P1 4 2 0000 0001").unwrap().document.pattern,
        Pattern::from_iter([(1, 0)])
    );
    options.invert = true;
    for source in ["glider", "3o!", "random:2x2"] {
        assert_eq!(options.resolve(source).unwrap_err().cause(), Cause::Option);
    }
}
