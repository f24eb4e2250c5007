//! Chooses what a picture shows and how large it is, and draws its frames into a file.

use super::bulk::bulk;
use super::layout::{LayoutRequest, PictureLayout, PictureSize, StripSpec};
use super::painter::{Painter, PictureFrame, caption};
use super::panel::CameraOffset;
use super::plan::FramePlan;
use super::recorder::Recorder;
use super::surface::{Gif, Raster, Svg, Video};
use super::{Picture, PictureError, PictureFormat, PictureOptions};
use crate::format::Document;
use crate::geometry::Rect;
use crate::num::{Coord, Generation, Population};
use crate::simulation::{Options, RunError};
use crate::text::printable;
use crate::view::{AGE_FRAMES, Palette};
use std::io::{self, Write};

const MOST_PIXELS: u64 = 1 << 26;
/// In all frames together, which bounds the time that drawing takes.
const MOST_ANIMATED_PIXELS: u64 = 1 << 32;
/// The most memory for each pixel, counting dots, rasters and the file: in a PNG or GIF, and in an SVG, where each
/// pixel may be a shape.
const BYTES_PER_PIXEL: (u64, u64) = (10, 20);
/// A board up to this size is always shown whole.
const SMALL_BOARD: u32 = 256;
/// "Generation", a space and an abridged number.
const LONGEST_CAPTION: usize = 31;
/// How long an animation that does not loop pauses on its last frame, in hundredths of a second.
const FINAL_PAUSE: f64 = 100.0;
/// Players do not loop, so by default a video repeats its loop for this long, in hundredths of a second.
const LEAST_VIDEO: f64 = 400.0;

pub(super) struct Renderer<'a> {
    document: &'a Document,
    options: &'a PictureOptions,
    palette: Palette,
    memory: u64,
}

/// All that a picture is drawn from.
struct Scene {
    /// Frames from before the first, which are not drawn but determine its ages and marks.
    earlier: Vec<PictureFrame>,
    frames: Vec<PictureFrame>,
    layout: PictureLayout,
    seamless: bool,
    left_out: Population,
}

impl<'a> Renderer<'a> {
    pub fn new(document: &'a Document, options: &'a PictureOptions, machine: &Options) -> Self {
        let mut palette = Palette::new(options.theme, &document.rule);
        // Marks would be lost among the colours of ages.
        palette.shows_age &= !options.marks;
        Renderer { document, options, palette, memory: machine.memory as u64 / 4 }
    }

    pub fn make(&self, mut recorder: Recorder, out: &mut dyn Write) -> Result<Picture, PictureError> {
        let Scene { earlier, mut frames, layout, seamless, left_out } = self.scene(&mut recorder)?;
        recorder.free_engines()?;
        let region = layout.panel.rect();
        let painter = |frames: &[PictureFrame]| {
            let mut painter =
                Painter::new(&layout, &self.palette, self.inside(&region), self.options, frames);
            earlier.iter().for_each(|frame| painter.remember(frame));
            painter
        };
        let mut deliver =
            |file: Vec<u8>, frames| out.write_all(&file).map(|()| (layout.width, layout.height, frames));
        let written = match self.options.format {
            PictureFormat::Video => self.video(painter, &mut frames, seamless, &mut recorder, out),
            PictureFormat::Gif => self
                .gif(painter(&frames), &mut frames, seamless, &mut recorder)
                .and_then(|file| deliver(file, frames.len())),
            _ => self.still(painter(&frames), &frames).and_then(|file| deliver(file, frames.len())),
        };
        let (width, height, count) = written.map_err(|error| PictureError::Encoding(error.to_string()))?;
        let (first, last) = (&frames[0], &frames[frames.len() - 1]);
        Ok(Picture {
            bytes: Vec::new(),
            width,
            height,
            frames: count,
            seamless: seamless && recorder.stopped.is_none(),
            first_generation: first.generation.clone(),
            generation: last.generation.clone(),
            population: last.population.clone(),
            left_out,
            region,
            scale_log2: layout.panel.scale_log2(),
            dot_pixels: layout.panel.pitch as u32,
            stopped: recorder.stopped,
        })
    }

    fn scene(&self, recorder: &mut Recorder) -> Result<Scene, PictureError> {
        let options = self.options;
        let is_still = !options.is_animated() && !options.is_strip();
        let planned = if is_still { FramePlan::still() } else { FramePlan::new(options, None)? };
        self.check_size_early(&planned, is_still)?;

        let history = if self.palette.shows_age { AGE_FRAMES.into() } else { options.marks.into() };
        let wait = &options.from + options.generations.clone().filter(|_| is_still).unwrap_or_default();
        let mut earlier = recorder.advance_with_history(&wait, history);
        let needs_fate = options.is_animated() || options.is_strip() && options.generations.is_none();
        let plan = if needs_fate { FramePlan::new(options, recorder.fate().as_ref())? } else { planned };

        let (mut subject, mut seamless) = (None, plan.loops);
        if let Some(cycle) = plan.cycle.as_ref().filter(|cycle| cycle.grows) {
            let start = recorder.generation();
            let window = self.subject(recorder.core_bounds(&plan, &cycle.period));
            let shown = self.request(plan.frames, 0).layout(&window)?.panel.rect();
            seamless = recorder.run_until_periodic(&plan, &shown, &start);
            subject = Some(recorder.camera_since(&plan, &start).carried(&window));
        }
        let frames = recorder.frames(&plan);
        if plan.loops && recorder.stopped.is_none() {
            earlier = loop_history(&frames, &plan, history as usize);
        }

        let may_crop = !options.whole && options.region.is_none() && subject.is_none();
        let subject = subject.unwrap_or_else(|| {
            // A trail is faint for the older half of its life, and may run out of the picture there.
            let trails = earlier.iter().rev().take(usize::from(AGE_FRAMES) / 2 + 1);
            let boxes = trails
                .chain(&frames)
                .filter_map(|frame| Some(frame.camera.relative(&frame.pattern.bounds()?)));
            self.subject(boxes.reduce(|all, next| all.union(&next)))
        });
        let captions = frames.iter().flat_map(|frame| caption(&frame.generation, &frame.population));
        let request = self.request(frames.len(), captions.map(|line| line.len()).max().unwrap_or(0));
        let whole = request.layout(&subject)?;
        let closer = may_crop.then(|| self.bulk_layout(&request, &whole, &frames)).flatten();
        let (layout, left_out) = closer.unwrap_or((whole, Population::default()));
        Ok(Scene { earlier, frames, layout, seamless, left_out })
    }

    /// A layout of the bulk alone, and how many cells it leaves out. There is one only if the `whole` layout gives a
    /// cell at most one pixel, and this one would at least double that.
    fn bulk_layout(
        &self,
        request: &LayoutRequest,
        whole: &PictureLayout,
        frames: &[PictureFrame],
    ) -> Option<(PictureLayout, Population)> {
        let zoom = |PictureLayout { panel, .. }: &PictureLayout| {
            (panel.pitch as f64).log2() - f64::from(panel.scale_log2())
        };
        let (last, earlier) = frames.split_last()?;
        if zoom(whole) > 0.0 || last.camera.cells() != Default::default() {
            return None;
        }
        let boxes = earlier.first().into_iter().chain([last]).filter_map(|frame| bulk(&frame.pattern));
        let subject = self.subject(Some(boxes.reduce(|all, next| all.union(&next))?));
        let layout = request.layout(&subject).ok().filter(|layout| zoom(layout) >= zoom(whole) + 1.0)?;
        let shown = layout.panel.shown();
        let left_out = frames.iter().map(|frame| frame.pattern.difference(&shown).population()).max()?;
        Some((layout, left_out))
    }

    /// Refuses a size that is sure to be too large, before any time is spent on running the pattern.
    fn check_size_early(&self, plan: &FramePlan, is_still: bool) -> Result<(), PictureError> {
        let PictureOptions { from, generations, region, size, .. } = self.options;
        let is_start_shown =
            from.is_zero() && (!is_still || generations.as_ref().is_none_or(Generation::is_zero));
        let subject = self.subject(self.document.pattern.bounds().filter(|_| is_start_shown));
        let is_subject_final = is_still && is_start_shown || region.is_some();
        let (fewest, most) = plan.frame_estimate(self.options);
        let may_change = matches!(size, PictureSize::Auto | PictureSize::Cell(_)) && !is_subject_final;
        match self.request(fewest, 0).layout(&subject) {
            Err(PictureError::TooLarge { width, height, .. }) if is_start_shown || !may_change => {
                // What is offered instead must fit however the pattern grows.
                let size = if may_change { PictureSize::Auto } else { *size };
                let fits = LayoutRequest { size, ..self.request(most, LONGEST_CAPTION) }.largest(&subject);
                Err(PictureError::TooLarge { width, height, fits })
            }
            _ => Ok(()),
        }
    }

    /// What must show: the region; or the board, unless the cells would be lost on it; or the cells with a margin.
    fn subject(&self, cells: Option<Rect>) -> Rect {
        let longest = |rect: &Rect| (&rect.width).max(&rect.height).clone();
        let cells = cells.unwrap_or(Rect::new(-2, -2, 4, 4));
        let is_worth_showing = |board: &Rect| longest(board) <= (longest(&cells) * 4).max(SMALL_BOARD.into());
        let board = self.document.topology.board().filter(is_worth_showing);
        let margin = Coord(longest(&cells).0 / 32 + 2);
        self.options.region.clone().or(board).unwrap_or_else(|| cells.grown(margin))
    }

    /// The part of the plane that is both on the grid and in the region, if that is not all of it.
    fn inside(&self, shown: &Rect) -> Option<Rect> {
        let (topology, region) = (self.document.topology, self.options.region.clone());
        // Along an infinite side, a grid reaches as far as any camera can travel.
        let far = shown.grown(Coord(num_bigint::BigInt::from(1) << crate::pattern::MAX_LEVEL));
        let grid = (!topology.is_plane()).then(|| topology.extent_along(&far));
        match (grid, region) {
            (Some(grid), Some(region)) => grid.intersection(&region).or(Some(grid)),
            (grid, region) => grid.or(region),
        }
    }

    fn request(&self, frames: usize, caption: usize) -> LayoutRequest {
        let PictureOptions { size, grid_lines, columns, marks, format, .. } = *self.options;
        let strip = StripSpec { panels: frames, columns, caption, has_legend: marks };
        let strip = self.options.is_strip().then_some(strip);
        let by_memory =
            self.memory / if format == PictureFormat::Svg { BYTES_PER_PIXEL.1 } else { BYTES_PER_PIXEL.0 };
        let by_time = MOST_ANIMATED_PIXELS / if strip.is_some() { 1 } else { frames as u64 };
        let (has_stones, is_animated) = (self.palette.has_stones, self.options.is_animated());
        let most_pixels = MOST_PIXELS.min(by_memory).min(by_time);
        let lattice = self.document.rule.lattice();
        LayoutRequest { size, grid_lines, has_stones, lattice, is_animated, strip, most_pixels }
    }

    fn still(&self, mut painter: Painter, frames: &[PictureFrame]) -> io::Result<Vec<u8>> {
        let layout = painter.layout;
        let title = self.document.name.as_deref().map(printable);
        let (rule, first, last) =
            (&self.document.rule, &frames[0].generation, &frames[frames.len() - 1].generation);
        let description = match first == last {
            true => format!("Generation {first} in rule {rule}"),
            false => format!("Generations {first} to {last} in rule {rule}"),
        };
        if self.options.format == PictureFormat::Svg {
            let mut svg = Svg::new(layout.width, layout.height, title.as_deref(), &description);
            painter.paint(&mut svg, frames);
            return Ok(svg.finish().into_bytes());
        }
        let mut raster = Raster::new(layout.width, layout.height);
        painter.paint(&mut raster, frames);
        raster.png(title.as_deref(), &description)
    }

    /// Encodes a GIF. If it is stopped or runs out of memory, the frames not yet drawn are removed from `frames`.
    fn gif(
        &self,
        mut painter: Painter,
        frames: &mut Vec<PictureFrame>,
        loops: bool,
        recorder: &mut Recorder,
    ) -> io::Result<Vec<u8>> {
        let (layout, delay) = (painter.layout, self.delay(frames.len()));
        let (mut gif, was_stopped) = (Gif::new(layout.width, layout.height)?, recorder.stopped.is_some());
        for number in 0..frames.len() {
            let mut raster = Raster::new(layout.width, layout.height);
            painter.paint(&mut raster, &frames[number..=number]);
            let (generation, has_more) = (&frames[number].generation, number + 1 < frames.len());
            if has_more && gif.bytes() as u64 > self.memory {
                recorder.stopped = Some(RunError::OutOfMemory(generation.clone()));
                frames.truncate(number + 1);
            } else if has_more && !was_stopped && !recorder.report(generation) {
                frames.truncate(number + 1);
            }
            // Delays are whole hundredths, so they are rounded cumulatively to avoid drift.
            let own = (delay * (number + 1) as f64).round() - (delay * number as f64).round();
            let is_last = number + 1 == frames.len();
            gif.add(raster, if is_last && !loops { own.max(FINAL_PAUSE) } else { own } as u16)?;
            if is_last {
                break;
            }
        }
        gif.finish()
    }

    /// Writes video, and gives its width, height and number of frames. If it is stopped, the frames that were never
    /// drawn are removed from `frames`.
    fn video<'p>(
        &self,
        new_painter: impl Fn(&[PictureFrame]) -> Painter<'p>,
        frames: &mut Vec<PictureFrame>,
        loops: bool,
        recorder: &mut Recorder,
        out: &mut dyn Write,
    ) -> io::Result<(u32, u32, usize)> {
        let (mut painter, length) = (new_painter(frames), frames.len());
        let (layout, delay, was_stopped) = (painter.layout, self.delay(length), recorder.stopped.is_some());
        let repeats = loops && !was_stopped && self.options.generations.is_none();
        let rounds = if repeats { (LEAST_VIDEO / (delay * length as f64)).ceil() as usize } else { 1 };
        let mut video = Video::new(out, layout.width, layout.height, 100.0 / delay)?;
        for number in (0..length).cycle().take(rounds * length) {
            if video.frames > 0 && !was_stopped && !recorder.report(&frames[number].generation) {
                break;
            } else if video.frames > 0 && number == 0 {
                painter = new_painter(frames);
            }
            let mut raster = Raster::new(layout.width, layout.height);
            painter.paint(&mut raster, &frames[number..=number]);
            video.add(&raster)?;
        }
        frames.truncate(video.frames);
        Ok((video.width, video.height, video.frames))
    }

    /// How long each of so many frames shows, in hundredths of a second.
    fn delay(&self, frames: usize) -> f64 {
        // Short loops go slowly, since a blinker at full speed is a strobe light.
        let usual = (200 / frames).clamp(5, if frames > 3 { 20 } else { 40 });
        self.options.speed.map_or(usual as f64, |speed| 100.0 / speed)
    }
}

/// The frames that would come before a loop's first, if it had always been running.
fn loop_history(frames: &[PictureFrame], plan: &FramePlan, count: usize) -> Vec<PictureFrame> {
    let frame_before = |back: usize| {
        let loops = back.div_ceil(frames.len());
        let frame = &frames[loops * frames.len() - back];
        let (dx, dy) = plan.camera(&(&plan.span * loops)).cells();
        let pattern = frame.pattern.shifted(-dx, -dy);
        PictureFrame { pattern, camera: CameraOffset::default(), ..frame.clone() }
    };
    (1..=count).rev().map(frame_before).collect()
}
