//! Pictures are decoded, and their cells compared with the oracle's.

use super::*;
use crate::Chart;
use crate::oracle::{self, Cells};
use crate::view::{Colour, Palette};
use crate::{Pattern, PictureSize, Theme, Topology};
use PictureFormat::{Gif, Png, Svg};
use proptest::prelude::*;

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<Colour>,
}

impl Image {
    fn of_png(bytes: &[u8]) -> Image {
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut data).unwrap().width as usize;
        Image { width, pixels: data.as_chunks().0.iter().map(|&rgb| Colour(rgb)).collect() }
    }

    /// Paints the boxes of each path, and the middle of each circle.
    fn of_svg(bytes: &[u8]) -> Image {
        let tree = roxmltree::Document::parse(str::from_utf8(bytes).unwrap()).unwrap();
        let number =
            |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f32>().unwrap() as i64;
        let [width, height] = ["width", "height"].map(|name| number(tree.root_element(), name));
        let mut pixels = vec![Colour::default(); (width * height) as usize];
        for node in tree.descendants().filter(|node| !node.has_tag_name("text")) {
            let Some(hex) = node.attribute("fill").and_then(|fill| fill.strip_prefix('#')) else { continue };
            let [_, colour @ ..] = u32::from_str_radix(hex, 16).unwrap().to_be_bytes();
            let numbers: Vec<i64> = match node.attribute("d") {
                Some(path) => {
                    path.split(['M', ' ', 'h', 'v', 'z']).filter_map(|text| text.parse().ok()).collect()
                }
                None => vec![number(node, "cx") - 2, number(node, "cy") - 2, 5, 5, -5],
            };
            for &[left, top, across, down, _] in numbers.as_chunks().0 {
                for y in top.max(0)..height.min(top + down) {
                    (left.max(0)..width.min(left + across))
                        .for_each(|x| pixels[(y * width + x) as usize] = Colour(colour));
                }
            }
        }
        Image { width: width as usize, pixels }
    }

    /// Each frame as it is seen, and its delay.
    fn of_gif(bytes: &[u8]) -> Vec<(Image, u16)> {
        let mut decoder = gif::DecodeOptions::new().read_info(bytes).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let (mut image, mut frames) =
            (Image { width, pixels: vec![Colour::default(); width * height] }, Vec::new());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
            for (at, &index) in
                frame.buffer.iter().enumerate().filter(|&(_, &index)| Some(index) != frame.transparent)
            {
                let colour = frame.palette.as_ref().unwrap().as_chunks().0[usize::from(index)];
                image.pixels[(top + at / across) * width + left + at % across] = Colour(colour);
            }
            frames.push((image.clone(), frame.delay));
        }
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        frames
    }

    fn at(&self, x: i64, y: i64) -> Colour {
        self.pixels[y as usize * self.width + x as usize]
    }

    /// The cells of `region`, whose corner is at this pixel, by the state that each has nearest its colour.
    fn cells(&self, (x0, y0): (i64, i64), pitch: u32, region: &Rect, states: &[Colour]) -> Cells {
        let ([left, top, width, height], pitch) = (region.small().unwrap(), i64::from(pitch));
        let state = |x: i64, y: i64| {
            let seen = self.at(x0 + x * pitch + pitch * 3 / 5, y0 + y * pitch + pitch * 3 / 5);
            let distance = |state: &usize| {
                (0..3).map(|at| u32::from(seen.0[at].abs_diff(states[*state].0[at]))).sum::<u32>()
            };
            (0..states.len()).min_by_key(distance).unwrap() as u8
        };
        let places = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        places.map(|(x, y)| ((left + x, top + y), state(x, y))).filter(|&(_, state)| state != 0).collect()
    }
}

fn draw(document: &Document, format: PictureFormat, set: impl FnOnce(&mut PictureOptions)) -> Picture {
    let mut options = PictureOptions { format, ..PictureOptions::default() };
    set(&mut options);
    Picture::of(document, &options).unwrap()
}

fn named(name: &str) -> Document {
    Document::resolve(name).unwrap()
}

fn states(theme: Theme, document: &Document) -> Vec<Colour> {
    let palette = Palette::new(theme, &document.rule);
    (0..document.rule.states()).map(|state| palette.state(state as u8)).collect()
}

/// The oracle's cells in each generation.
fn history(document: &Document) -> impl Iterator<Item = Cells> {
    let next = |(generation, cells): &(u64, Cells)| {
        Some((generation + 1, oracle::step(cells, &document.rule, &document.topology, *generation)))
    };
    std::iter::successors(Some((0, oracle::cells_of(&document.pattern))), next).map(|(_, cells)| cells)
}

fn within(cells: Cells, region: &Rect) -> Cells {
    cells.into_iter().filter(|&(at, _)| region.contains(&at.into())).collect()
}

proptest! {
    #![proptest_config(oracle::config(60))]

    #[test]
    fn hexagons_and_triangles_are_drawn_where_their_lattice_puts_them(
        cells in prop::collection::btree_map((-6..6i64, -5..5i64), Just(1u8), 0..70),
        rule in prop::sample::select(&["B2/S34H", "B4/S3L"][..]),
        (left, top, width, height) in (-7..0i64, -7..0i64, 1..12i64, 1..12i64),
        pitch in prop::sample::select(&[2, 5, 12][..]),
    ) {
        let document = Document { rule: rule.parse().unwrap(), ..oracle::pattern_of(&cells).into() };
        let picture = draw(&document, Png, |options| {
            (options.size, options.region) = (PictureSize::Cell(pitch), Some(Rect::new(left, top, width, height)));
        });
        let (image, lattice) = (Image::of_png(&picture.bytes), document.rule.lattice());
        let middle = [left as f64 + width as f64 / 2.0, top as f64 + height as f64 / 2.0];
        for cell in (left..left + width).flat_map(|x| (top..top + height).map(move |y| [x, y])) {
            // Large cells are tried half way to each corner.
            let (own, share) = (lattice.middle(cell), if pitch > 6 { 0.5 } else { 0.0 });
            for corner in lattice.corners(cell) {
                let [dx, dy] = lattice.project([0, 1].map(|axis| own[axis] + share * (corner[axis] - own[axis]) - middle[axis]));
                let pixel = |side: u32, dots: f64| (f64::from(side) / 2.0 + dots * f64::from(pitch)) as i64;
                let wanted = states(Theme::Dark, &document)[usize::from(cells.contains_key(&cell.into()))];
                prop_assert_eq!(image.at(pixel(picture.width, dx), pixel(picture.height, dy)), wanted);
            }
        }
    }

    #[test]
    fn every_format_shows_the_cells(
        cells in prop::collection::btree_map((-12..12i64, -9..9i64), 1..=255u8, 0..150),
        rule in prop::sample::select(&["B3/S23", "B2/S345/C4", "B3/S23/C200"][..]),
        format in prop::sample::select(&[Png, Svg, Gif][..]),
        theme in prop::sample::select(&[Theme::Dark, Theme::Light, Theme::Go][..]),
        region in prop::option::of((-15..5i64, -15..5i64, 1..30i64, 1..30i64)),
        pitch in prop::sample::select(&[1, 2, 5, 10, 13][..]),
        generations in 0..5usize,
    ) {
        let rule: crate::Rule = rule.parse().unwrap();
        // A stone's gloss would pass for a neighbouring state among so many.
        let theme = if rule.states() > 4 { Theme::Dark } else { theme };
        let pattern = oracle::pattern_of(&cells).map_states(|state| state % (rule.states() - 1) as u8 + 1);
        let document = Document { rule, ..pattern.into() };
        let region = region.map(|(left, top, width, height)| Rect::new(left, top, width, height));
        let picture = draw(&document, format, |options| {
            (options.theme, options.size, options.region) = (theme, PictureSize::Cell(pitch), region.clone());
            (options.generations, options.follow) = (Some(generations.into()), false);
        });
        let (images, skipped) = match format {
            Png => (vec![Image::of_png(&picture.bytes)], generations),
            Svg => (vec![Image::of_svg(&picture.bytes)], generations),
            _ => (Image::of_gif(&picture.bytes).into_iter().map(|(image, _)| image).collect(), 0),
        };
        prop_assert_eq!(images.len(), generations + 1 - skipped - usize::from(picture.seamless));
        prop_assert!(region.as_ref().is_none_or(|region| *region == picture.region));
        for (image, wanted) in images.iter().zip(history(&document).skip(skipped)) {
            let wanted = match &region { Some(region) => within(wanted, region), None => wanted };
            prop_assert_eq!(image.cells((0, 0), pitch, &picture.region, &states(theme, &document)), wanted);
        }
    }

    #[test]
    fn a_size_is_kept_to_or_refused(
        (width, height) in (0..500u32, 0..500u32),
        reach in prop::sample::select(&[1, 40, 3000, 1i128 << 90][..]),
        is_strip in prop::bool::ANY,
    ) {
        let blocks = named("block").pattern;
        let document = Document::from(blocks.union(&blocks.shifted(reach + 4, -reach / 2)));
        let every = is_strip.then(|| 1u32.into());
        let options = PictureOptions { size: PictureSize::Pixels(width, height), every, marks: true, ..PictureOptions::default() };
        match Picture::of(&document, &options) {
            Ok(picture) => {
                let image = Image::of_png(&picture.bytes);
                prop_assert_eq!((image.width, image.pixels.len()), (width as usize, (width * height) as usize));
                prop_assert!(picture.region.encloses(&document.pattern.bounds().unwrap()));
            }
            Err(PictureError::TooSmall { width, height }) => {
                let size = PictureSize::Pixels(width, height);
                prop_assert!(size != options.size);
                Picture::of(&document, &PictureOptions { size, ..options }).unwrap();
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn oscillators_and_guns_loop_over_one_period() {
    let torus = Document { topology: Topology::torus(6, 6).unwrap(), ..named("glider") };
    for (document, period) in [(named("pulsar"), 3), (named("gosper glider gun"), 30), (torus, 24)] {
        let picture = draw(&document, Gif, |_| {});
        let frames = Image::of_gif(&picture.bytes);
        assert_eq!((frames.len(), picture.seamless), (period, true));
        let first = usize::try_from(&picture.first_generation).unwrap();
        // The first frame must serve again after the last.
        for ((image, _), wanted) in frames.iter().chain(&frames[..1]).zip(history(&document).skip(first)) {
            let seen =
                image.cells((0, 0), picture.dot_pixels, &picture.region, &states(Theme::Dark, &document));
            assert_eq!(seen, within(wanted, &picture.region));
        }
    }
}

#[test]
fn the_camera_keeps_pace_with_a_spaceship() {
    let glider = named("glider");
    let picture = draw(&glider, Gif, |options| options.size = PictureSize::Cell(20));
    let frames = Image::of_gif(&picture.bytes);
    assert_eq!(frames.len(), 4);
    let inner = picture.region.grown(-1);
    // A quarter of a cell in each generation.
    for (((image, _), wanted), corner) in frames.iter().zip(history(&glider)).zip([20, 15, 10, 5]) {
        assert_eq!(image.cells((corner, corner), 20, &inner, &states(Theme::Dark, &glider)), wanted);
    }
}

#[test]
fn trails_loop_without_a_seam() {
    for name in ["lwss", "pentadecathlon"] {
        let loops = |loops: usize, period: usize| {
            let picture = draw(&named(name), Gif, |options| {
                (options.theme, options.size) = (Theme::Age, PictureSize::Cell(4));
                options.generations = (loops > 1).then(|| (loops * period).into());
            });
            Image::of_gif(&picture.bytes)
        };
        let once = loops(1, 0);
        let many = loops(12, once.len());
        assert!(once.iter().zip(&many[11 * once.len()..]).all(|(first, late)| first.0 == late.0), "{name}");
        let colours: std::collections::HashSet<_> = once[0].0.pixels.iter().collect();
        assert!(colours.len() > 8, "{name} has no trail");
    }
}

#[test]
fn a_strip_has_labelled_panels_and_marks() {
    let (blinker, palette) = (named("ooo"), Palette::new(Theme::Light, &crate::Rule::LIFE));
    let strip = |format| {
        draw(&blinker, format, |options| {
            (options.every, options.marks, options.theme) = (Some(1u32.into()), true, Theme::Light);
            (options.size, options.columns) = (PictureSize::Cell(30), Some(2));
        })
    };
    let (png, svg) = (strip(Png), strip(Svg));
    let colours = [palette.background, palette.state(1), palette.born, palette.died];
    // Seven cells and a line, a gutter, and under the first row a caption. The samples miss a birth's spot.
    let panel = |x: i64, y: i64| {
        Image::of_png(&png.bytes).cells((24 + 235 * x + 2, 24 + 283 * y + 2), 30, &png.region, &colours)
    };
    assert_eq!(panel(0, 0), [((0, 0), 1), ((1, 0), 1), ((2, 0), 1)].into());
    assert_eq!(panel(1, 0), [((0, 0), 3), ((1, -1), 2), ((1, 0), 1), ((1, 1), 2), ((2, 0), 3)].into());
    assert_eq!(panel(0, 1), [((0, 0), 2), ((1, -1), 3), ((1, 0), 1), ((1, 1), 3), ((2, 0), 2)].into());

    let tree = roxmltree::Document::parse(str::from_utf8(&svg.bytes).unwrap()).unwrap();
    let labels: Vec<_> =
        tree.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()).collect();
    assert_eq!(labels.join("|"), "born|died|Generation 0|3 cells|Generation 1|3 cells|Generation 2|3 cells");

    let far =
        draw(&named("o2000bo!"), Svg, |options| (options.every, options.marks) = (Some(1u32.into()), true));
    assert!(far.scale_log2 > 0 && !str::from_utf8(&far.bytes).unwrap().contains("born"));
}

#[test]
fn a_denser_pixel_is_brighter() {
    let side = 1i128 << 80;
    let heights = [0, 1, side / 64, side / 8];
    let parts =
        (0..).zip(heights).map(|(at, height)| Pattern::filled(&Rect::new(at * side, 1, side, height), 1));
    let picture = draw(&Pattern::union_of(parts).into(), Png, |options| {
        (options.size, options.region) =
            (PictureSize::Pixels(4, 2), Some(Rect::new(0, 1, 4 * side, 2 * side)));
    });
    let image = Image::of_png(&picture.bytes);
    assert_eq!(picture.scale_log2, 80);
    assert!((0..3).all(|x| image.at(x, 0).0[1] < image.at(x + 1, 0).0[1]), "{:?}", image.pixels);
}

#[test]
fn delays_keep_the_speed() {
    let picture = draw(&named("pentadecathlon"), Gif, |options| {
        (options.speed, options.size) = (Some(15.0), PictureSize::Cell(1))
    });
    assert_eq!(Image::of_gif(&picture.bytes).iter().map(|(_, delay)| delay).sum::<u16>(), 100);
}

#[test]
fn names_stay_text() {
    let name = "</title><script>&amp;\"\u{1b}\u{ffff}é";
    let document = Document { name: Some(name.into()), ..named("block") };
    let chart = Chart { title: Some(name.into()), ..Chart::default() };
    for svg in [String::from_utf8(draw(&document, Svg, |_| {}).bytes).unwrap(), chart.svg(Theme::Dark)] {
        let tree = roxmltree::Document::parse(&svg).unwrap();
        let title = tree.descendants().find(|node| node.has_tag_name("title")).unwrap();
        assert_eq!(title.text(), Some("</title><script>&amp;\"\\u{1b}\u{fffd}é"));
        assert!(!tree.descendants().any(|node| node.has_tag_name("script")));
    }
    assert!(!chart.text(80, 24).contains('\u{1b}'));
}

#[test]
fn what_is_too_large_is_refused_unrun_with_a_size_that_fits() {
    let machine = Options::default().memory(8 << 20);
    let sizes = [
        PictureSize::Cell(u32::MAX),
        PictureSize::Longest(100_000),
        PictureSize::Pixels(u32::MAX, u32::MAX / 2),
    ];
    for (size, format) in sizes.into_iter().flat_map(|size| [(size, Png), (size, Gif)]) {
        let options = PictureOptions { size, format, ..PictureOptions::default() };
        let refusal = Picture::of_with(&named("lwss"), &options, &machine, |_| panic!("it ran"));
        let Err(PictureError::TooLarge { fits: Some(size), .. }) = refusal else { panic!("{refusal:?}") };
        let options = PictureOptions { size, ..options };
        let picture =
            Picture::of_with(&named("lwss"), &options, &machine, |_| ControlFlow::Continue(())).unwrap();
        assert!(picture.width > 400, "{size:?}");
    }
}

#[test]
fn a_picture_that_is_stopped_ends_with_a_whole_generation() {
    let acorn = named("acorn");
    let options =
        PictureOptions { format: Gif, generations: Some(500u32.into()), ..PictureOptions::default() };
    let until_ten = |now: &Generation| {
        if *now < 10u32.into() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let picture = Picture::of_with(&acorn, &options, &Options::default(), until_ten).unwrap();
    assert_eq!(picture.stopped, Some(RunError::Stopped(10u32.into())));
    let (last, _) = Image::of_gif(&picture.bytes).pop().unwrap();
    let seen = last.cells((0, 0), picture.dot_pixels, &picture.region, &states(Theme::Dark, &acorn));
    assert_eq!(Some(seen), history(&acorn).nth(10));
}

#[test]
fn escaped_gliders_are_left_out_and_counted() {
    let at = |name: &str, format, from: u128, frames_bulk: bool| {
        draw(&named(name), format, |options| {
            (options.from, options.whole) = (from.into(), !frames_bulk);
            options.generations = (format == Gif).then(|| 2u32.into());
        })
    };
    // The acorn's 633 cells include 13 gliders.
    for (format, from) in [(Png, 10u128.pow(30)), (Gif, 100_000)] {
        let oak = at("acorn", format, from, true);
        assert_eq!((oak.left_out, oak.scale_log2), (65u32.into(), 0));
        assert!(oak.dot_pixels >= 2);
    }
    let oak = at("acorn", Png, 5206, true);
    let states = states(Theme::Dark, &named("acorn"));
    let seen = Image::of_png(&oak.bytes).cells((0, 0), oak.dot_pixels, &oak.region, &states).len();
    assert!(oak.dot_pixels >= 2 && seen >= 633 - 65);
    assert_eq!(oak.left_out, (633 - seen).into());
    assert!(at("acorn", Png, 5206, false).left_out.is_zero());
    // A stream, equal parts, and what is large enough to see.
    for (name, from) in [("gun", 30_000), ("2o9000b2o$2o9000b2o!", 0), ("r-pentomino", 1103)] {
        assert!(at(name, Png, from, true) == at(name, Png, from, false), "{name}");
    }
}

#[test]
fn a_gif_ends_where_its_file_would_outgrow_the_memory() {
    // Its frames are small, and slow to fill their share.
    let document = Document::resolve("random:24x24:0.5:1").unwrap();
    let document =
        Document { rule: "B2/S".parse().unwrap(), topology: Topology::torus(64, 64).unwrap(), ..document };
    let (generations, every, size) = (Some(1000u32.into()), Some(1u32.into()), PictureSize::Cell(4));
    let options =
        PictureOptions { format: Gif, theme: Theme::Age, generations, every, size, ..Default::default() };
    let machine = Options::default().memory(4 << 20);
    let picture = Picture::of_with(&document, &options, &machine, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(picture.stopped, Some(RunError::OutOfMemory(picture.generation.clone())));
    assert!((1 << 20..9 << 17).contains(&picture.bytes.len()), "{}", picture.bytes.len());
}
