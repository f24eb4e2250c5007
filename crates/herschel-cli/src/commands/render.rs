//! `life render`

use crate::args::{Input, MachineArgs, Sink, one_of, point, sides, stride, theme};
use crate::ffmpeg::{Container, Ffmpeg};
use crate::inputs::Content;
use crate::report::{self, Failure, Outcome, facts};
use crate::runner::explain;
use crate::terminal::{interrupt, progress::Progress};
use herschel::{
    Document, Generation, Picture, PictureError, PictureFormat, PictureOptions, PictureSize, Rect, Theme,
};
use herschel_editor::link;
use serde_json::{Value, json};
use std::io::{self, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

#[derive(Clone, Copy)]
enum Target {
    Picture(PictureFormat),
    Video(Container),
    /// The viewer as one file, with the pattern inside.
    Page,
}

const FORMATS: &[(Target, &[&str])] = &[
    (Target::Picture(PictureFormat::Png), &["png"]),
    (Target::Picture(PictureFormat::Svg), &["svg"]),
    (Target::Picture(PictureFormat::Gif), &["gif"]),
    (Target::Video(Container::Mp4), &["mp4"]),
    (Target::Video(Container::Webm), &["webm"]),
    (Target::Page, &["html", "htm"]),
];

#[derive(clap::Args)]
pub struct RenderArgs {
    /// The file to write: .png, .svg, .gif; .mp4 or .webm, which need ffmpeg; or .html for a page that runs the pattern
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The format, where the file's name does not give it
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FORMATS), ignore_case = true)]
    to: Option<Target>,
    /// A still's moment, or the length of an animation or a strip [default: 0, or one period]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true)]
    generations: Option<Generation>,
    /// Advance N generations first
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Generation>,
    /// Show every Kth generation. This makes a PNG or an SVG a labelled strip
    #[arg(long, value_name = "K", allow_hyphen_values = true, value_parser = stride)]
    every: Option<Generation>,
    /// Print facts about the picture as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    machine: MachineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
struct StyleArgs {
    /// The colours; age adds trails, and go has stones [default: dark; a page follows the reader's system]
    #[arg(long, value_parser = theme(), ignore_case = true)]
    theme: Option<Theme>,
    /// The pixels of a cell's side
    #[arg(long, value_name = "N", conflicts_with = "pixels", allow_hyphen_values = true)]
    cell: Option<u32>,
    /// The picture's size, or just its longer side
    #[arg(long, value_name = "WxH", value_parser = pixels, allow_hyphen_values = true)]
    pixels: Option<PictureSize>,
    /// The cells to show, placed as by --at
    #[arg(long, value_name = "X,Y,WxH", value_parser = region, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Show every cell, even if escaped gliders shrink the rest to a speck
    #[arg(long, conflicts_with = "region")]
    whole: bool,
    /// Draw lines between cells from 3 pixels a cell, and not only from 6
    #[arg(long)]
    grid_lines: bool,
    /// Draw no lines between cells
    #[arg(long, conflicts_with = "grid_lines")]
    no_grid_lines: bool,
    /// Mark births and deaths
    #[arg(long)]
    marks: bool,
    /// The panels in each row of a strip
    #[arg(long, value_name = "N", requires = "every", allow_hyphen_values = true)]
    columns: Option<u32>,
    /// An animation's frames a second: up to 50 in a GIF, and 120 in a video
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    speed: Option<f64>,
    /// Keep an animation's camera still, and let a spaceship cross the picture
    #[arg(long)]
    no_follow: bool,
}

impl RenderArgs {
    pub fn execute(self) -> Outcome {
        let sink = Sink::new(self.output.clone(), Content::Other, self.json.then_some("--json"))?;
        let extension = self.output.extension().unwrap_or_default();
        let named =
            FORMATS.iter().find(|(_, names)| names.iter().any(|name| extension.eq_ignore_ascii_case(name)));
        match self.to.or(named.map(|&(target, _)| target)) {
            Some(Target::Picture(format)) => self.draw(format, &sink),
            Some(Target::Video(container)) => self.encode(container, &sink),
            Some(Target::Page) => self.write_page(&sink),
            None => Err(sink.unknown_format(".png, .svg, .gif, .mp4, .webm or .html")),
        }
    }

    /// The page computes the generation when it is opened, so the earlier ones stay in reach.
    fn write_page(&self, sink: &Sink) -> Outcome {
        if let Some(flag) = self.picture_flag() {
            let failure = Failure::usage(format!("{flag} is for pictures, and not for a page"));
            return Err(failure.hint("a page takes --theme, -g and --from; its reader chooses the rest"));
        }
        let document = self.input.open(self.machine.limit(), Some(sink))?.document;
        let steps = self.from.iter().chain(&self.generations);
        let generation = steps.fold(document.generation.clone(), |sum, step| sum + step);
        let fragment = link::to(&document, generation.clone(), self.style.theme).map_err(Failure::new)?;
        let page = herschel_web::one_file_page(&fragment).ok_or_else(|| {
            Failure::new("this `life` was built without the site, so it cannot make a page")
                .hint("run web/build in Herschel's source and install again, or install the Python wheel")
        })?;
        sink.write(|out| out.write_all(page.as_bytes()).map_err(|error| sink.write_failure(error)))?;
        if !sink.is_stdout() {
            writeln!(
                io::stdout(),
                "a page of {} KiB that opens at generation {generation}",
                page.len() >> 10
            )?;
        }
        Ok(())
    }

    /// The first flag that was given and that means nothing for a page.
    fn picture_flag(&self) -> Option<&'static str> {
        let StyleArgs {
            theme: _,
            cell,
            pixels,
            region,
            whole,
            grid_lines,
            no_grid_lines,
            marks,
            columns,
            speed,
            no_follow,
        } = &self.style;
        let flags = [
            ("--every", self.every.is_some()),
            ("--json", self.json),
            ("--cell", cell.is_some()),
            ("--pixels", pixels.is_some()),
            ("--region", region.is_some()),
            ("--whole", *whole),
            ("--grid-lines", *grid_lines),
            ("--no-grid-lines", *no_grid_lines),
            ("--marks", *marks),
            ("--columns", columns.is_some()),
            ("--speed", speed.is_some()),
            ("--no-follow", *no_follow),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    fn draw(&self, format: PictureFormat, sink: &Sink) -> Outcome {
        let (document, options) = self.prepare(format, sink)?;
        let picture = Picture::of_with(&document, &options, &self.machine.options(), progress());
        let picture = picture.map_err(|error| self.advise(error))?;
        self.deliver(&picture, &picture.bytes[..], format, sink)
    }

    fn encode(&self, container: Container, sink: &Sink) -> Outcome {
        let (document, options) = self.prepare(PictureFormat::Video, sink)?;
        let mut ffmpeg = Ffmpeg::start(container)?;
        let picture =
            Picture::write_with(&document, &options, &self.machine.options(), ffmpeg.input(), progress());
        let picture = picture.map_err(|error| match error {
            // The pipe has closed, and ffmpeg can say why.
            PictureError::Encoding(_) => {
                ffmpeg.finish().err().unwrap_or(Failure::new("ffmpeg stopped reading the frames"))
            }
            error => self.advise(error),
        })?;
        self.deliver(&picture, ffmpeg.finish()?, options.format, sink)
    }

    /// Reads the pattern, and from then on catches Ctrl-C.
    fn prepare(&self, format: PictureFormat, sink: &Sink) -> Outcome<(Document, PictureOptions)> {
        let mut options = self.options(format);
        if sink.is_stdout() && options.format != PictureFormat::Svg && io::stdout().is_terminal() {
            return Err(Failure::usage("a terminal cannot show this file")
                .hint("name a file with -o, or try life view"));
        }
        let document = self.input.open(self.machine.limit(), Some(sink))?.document;
        let corner = herschel::Point::from(document.topology.corner());
        if let Some(Rect { left, top, .. }) = &mut options.region {
            (*left, *top) = (&*left + corner.x, &*top + corner.y);
        }
        interrupt::catch();
        Ok((document, options))
    }

    /// Saves the file and describes it, even if the run was cut short.
    fn deliver(&self, picture: &Picture, mut file: impl Read, format: PictureFormat, sink: &Sink) -> Outcome {
        let drawn = picture.stopped.clone().map_or(Ok(()), |error| Err(explain(error, &self.machine)));
        let saved =
            sink.write(|out| io::copy(&mut file, out).map(drop).map_err(|error| sink.write_failure(error)));
        report::both(drawn, saved.and_then(|()| self.describe(picture, format, sink)))
    }

    fn describe(&self, picture: &Picture, format: PictureFormat, sink: &Sink) -> Outcome {
        if self.style.marks && picture.scale_log2 > 0 {
            report::warn("births and deaths are not marked, since a pixel holds many cells".to_string());
        }
        if let Some(left_out) = facts::left_out(picture) {
            report::note(format!("{left_out}; --whole shows everything"));
        }
        if self.json {
            writeln!(io::stdout(), "{}", json(picture))?;
        } else if !sink.is_stdout() {
            writeln!(io::stdout(), "{}", line(picture, format))?;
        }
        Ok(())
    }

    fn options(&self, format: PictureFormat) -> PictureOptions {
        let (mut options, style) = (PictureOptions::default(), &self.style);
        options.format = format;
        options.from = self.from.clone().unwrap_or_default();
        (options.generations, options.every) = (self.generations.clone(), self.every.clone());
        (options.theme, options.region, options.marks) =
            (style.theme.unwrap_or_default(), style.region.clone(), style.marks);
        options.size = style.cell.map(PictureSize::Cell).or(style.pixels).unwrap_or_default();
        options.whole = style.whole;
        options.grid_lines = (style.grid_lines || style.no_grid_lines).then_some(style.grid_lines);
        (options.columns, options.speed, options.follow) = (style.columns, style.speed, !style.no_follow);
        options
    }

    /// Adds the flags that would help.
    fn advise(&self, error: PictureError) -> Failure {
        let hint = match &error {
            PictureError::Run(error) => return explain(error.clone(), &self.machine),
            PictureError::BadOption(why) => return Failure::usage(why),
            PictureError::TooLarge { fits, .. } => match fits {
                Some(PictureSize::Cell(cell)) => format!("--cell {cell} would fit"),
                Some(PictureSize::Longest(side)) => format!("--pixels {side} would fit"),
                Some(PictureSize::Pixels(width, height)) => format!("--pixels {width}x{height} would fit"),
                _ => "show fewer generations, or allow more --memory".into(),
            },
            PictureError::TooManyFrames { every, .. } => format!("--every {every} would fit"),
            _ => return Failure::new(error),
        };
        Failure::new(error).hint(hint)
    }
}

/// Shows the generation until it is dropped, and stops the work on Ctrl-C.
fn progress() -> impl FnMut(&Generation) -> ControlFlow<()> {
    let mut progress = Progress::start();
    move |generation| {
        progress.update(|| (None, format!("generation {generation}")));
        interrupt::check()
    }
}

/// `541x411 pixels, 10 for a cell; generations 150 to 179 in a seamless loop of 30 frames`
fn line(picture: &Picture, format: PictureFormat) -> String {
    let Picture { width, height, frames, first_generation: first, generation: last, population, .. } =
        picture;
    let scale = match (picture.scale_log2, picture.dot_pixels) {
        (0, pixels) => format!("{pixels} for a cell"),
        (scale @ ..=12, pixels) => format!("{pixels} for {} cells", 1 << scale),
        (scale, pixels) => format!("{pixels} for 2^{scale} cells"),
    };
    let time = match (frames, format, picture.seamless) {
        (1, ..) => format!("generation {last}, population {population}"),
        (_, PictureFormat::Gif, true) => {
            format!("generations {first} to {last} in a seamless loop of {frames} frames")
        }
        (_, PictureFormat::Video, true) => {
            format!("generations {first} to {last} as a loop, in {frames} frames")
        }
        (_, PictureFormat::Gif | PictureFormat::Video, false) => {
            format!("generations {first} to {last} in {frames} frames")
        }
        _ => format!("generations {first} to {last} in {frames} panels"),
    };
    format!("{width}x{height} pixels, {scale}; {time}")
}

fn json(picture: &Picture) -> Value {
    json!({
        "width": picture.width,
        "height": picture.height,
        "frames": picture.frames,
        "seamless": picture.seamless,
        "first_generation": facts::integer(&picture.first_generation),
        "generation": facts::integer(&picture.generation),
        "population": facts::integer(&picture.population),
        "left_out": facts::integer(&picture.left_out),
        "region": facts::rect(picture.region.clone()),
        "scale_log2": picture.scale_log2,
        "dot_pixels": picture.dot_pixels,
    })
}

fn pixels(text: &str) -> Result<PictureSize, &'static str> {
    let pair = |text: &str| {
        let (width, height) = sides(text).ok()?;
        u32::try_from(width).ok().zip(u32::try_from(height).ok())
    };
    let size = pair(text).map(|(width, height)| PictureSize::Pixels(width, height));
    let size = size.or_else(|| Some(PictureSize::Longest(pair(&format!("{text}x1"))?.0)));
    size.ok_or("expected a size such as 1280x720, or a longer side such as 800")
}

fn region(text: &str) -> Result<Rect, String> {
    let expected = "expected a corner and a size, such as -10,0,40x30";
    let (second_comma, _) = text.match_indices(',').nth(1).ok_or(expected)?;
    let (corner, size) = (&text[..second_comma], text[second_comma + 1..].replace(['x', 'X', '×'], ","));
    let (corner, size) = point(corner).ok().zip(point(&size).ok()).ok_or(expected)?;
    Ok(Rect::new(corner.x, corner.y, size.x, size.y))
}
