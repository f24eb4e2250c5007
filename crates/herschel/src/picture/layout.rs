//! How large a picture is, and where its panels go.

use super::PictureError::{self, TooLarge, TooSmall};
use super::panel::{GridLines, PicturePanel, extent};
use super::surface::{GLYPH_HEIGHT, GLYPH_WIDTH};
use crate::geometry::{Lattice, Rect};
use crate::view::Viewport;

const LONGEST_SIDE: i64 = 32_768;
/// The least cell size for grid lines: by default, and when they are requested.
const LINES_FROM: (i64, i64) = (6, 3);
/// The space around a strip's panels.
pub(super) const GUTTER: i64 = 24;
/// Two lines under each of a strip's panels.
const CAPTION: i64 = 2 * GLYPH_HEIGHT + 8;
/// A strip wraps at about this width, unless that would make it taller than wide.
const STRIP_WIDTH: i64 = 1300;
const LEGEND: (i64, i64) = (200, GLYPH_HEIGHT + GUTTER);

/// How large a picture is to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureSize {
    /// A size that suits a page.
    #[default]
    Auto,
    /// Each cell takes this many pixels a side. It is the distance between rows of hexagons, and half a triangle's side.
    Cell(u32),
    /// The picture's longer side has this many pixels.
    Longest(u32),
    /// The picture has this width and height.
    Pixels(u32, u32),
}

/// All that a layout depends on beside the cells to be shown.
#[derive(Clone, Copy)]
pub(crate) struct LayoutRequest {
    pub size: PictureSize,
    pub grid_lines: Option<bool>,
    pub has_stones: bool,
    pub lattice: Lattice,
    pub is_animated: bool,
    pub strip: Option<StripSpec>,
    pub most_pixels: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct StripSpec {
    pub panels: usize,
    pub columns: Option<u32>,
    /// The characters in the longest line of a caption.
    pub caption: usize,
    pub has_legend: bool,
}

pub(crate) struct PictureLayout {
    pub width: u32,
    pub height: u32,
    pub panel: PicturePanel,
    /// The top-left pixel of each panel.
    pub(super) corners: Vec<(i64, i64)>,
    pub(super) legend: Option<(i64, i64)>,
}

impl LayoutRequest {
    pub fn layout(&self, subject: &Rect) -> Result<PictureLayout, PictureError> {
        self.attempt(subject).map_err(|error| match error {
            TooLarge { width, height, .. } => TooLarge { width, height, fits: self.largest(subject) },
            too_small => too_small,
        })
    }

    /// The largest possible size of the requested kind, or else of any kind.
    pub fn largest(&self, subject: &Rect) -> Option<PictureSize> {
        let sized = |longest: u32| match self.size {
            PictureSize::Cell(_) => PictureSize::Cell(longest),
            PictureSize::Pixels(width, height) => {
                let scaled =
                    |side: u32| (u64::from(side) * u64::from(longest) / u64::from(width.max(height))).max(2);
                PictureSize::Pixels(scaled(width) as u32, scaled(height) as u32)
            }
            PictureSize::Auto | PictureSize::Longest(_) => PictureSize::Longest(longest),
        };
        // A longer side is tried as a square, so that it still fits if the pattern changes shape.
        let attempt = |longest| match sized(longest) {
            PictureSize::Longest(side) => {
                LayoutRequest { size: PictureSize::Pixels(side, side), ..*self }.attempt(subject)
            }
            size => LayoutRequest { size, ..*self }.attempt(subject),
        };
        let sides: Vec<u32> = (1..=LONGEST_SIDE as u32).collect();
        let longest = sides.partition_point(|&side| !matches!(attempt(side), Err(TooLarge { .. }))) as u32;
        match (longest > 0 && attempt(longest).is_ok(), self.size) {
            (true, _) => Some(sized(longest)),
            (false, PictureSize::Cell(_)) => {
                LayoutRequest { size: PictureSize::Auto, ..*self }.largest(subject)
            }
            (false, _) => None,
        }
    }

    fn attempt(&self, subject: &Rect) -> Result<PictureLayout, PictureError> {
        let (panel, columns) = match self.size {
            PictureSize::Auto => self.wrapped(self.default_panel(subject)),
            PictureSize::Cell(pitch) => {
                let (width, height) = (&subject.width * pitch, &subject.height * pitch);
                let dots = Viewport::covering(subject, 0).ok_or(TooLarge { width, height, fits: None })?;
                self.wrapped(self.panel(dots, pitch.into()))
            }
            PictureSize::Longest(side) => self.fitted(subject, side.into(), side.into())?,
            PictureSize::Pixels(width, height) => self.fitted(subject, width.into(), height.into())?,
        };
        let needed = self.total_size((panel.width, panel.height), columns);
        let (width, height) = match self.size {
            PictureSize::Auto | PictureSize::Cell(_) => needed,
            PictureSize::Longest(side) if needed.0 >= needed.1 => {
                (side.into(), (needed.1 + i64::from(side) - needed.0).min(side.into()))
            }
            PictureSize::Longest(side) => (needed.0 + i64::from(side) - needed.1, side.into()),
            PictureSize::Pixels(width, height) => (width.into(), height.into()),
        };
        // A tall picture of slanted rows samples far more dots than it shows.
        let dots = || {
            let [across, down] = if self.strip.is_some() {
                panel.clone()
            } else {
                PicturePanel { width, height, ..panel.clone() }
            }
            .upright_size();
            across / panel.pitch * (down / panel.pitch)
        };
        if width.max(height) > LONGEST_SIDE || (width * height).max(dots() / 2) as u64 > self.most_pixels {
            return Err(TooLarge { width: width.into(), height: height.into(), fits: None });
        }
        let (left, top) = ((width - needed.0) / 2 + GUTTER, (height - needed.1) / 2 + GUTTER);
        let (corners, panel) = match self.strip {
            None => (vec![(0, 0)], PicturePanel { width, height, ..panel }),
            Some(strip) => {
                let (across, down) = strip.slot((panel.width, panel.height));
                let corner = |at: i64| (left + at % columns * across, top + at / columns * down);
                ((0..strip.panels as i64).map(corner).collect(), panel)
            }
        };
        // Nothing is marked where a pixel holds many cells.
        let has_legend = self.strip.is_some_and(|strip| strip.has_legend) && panel.scale_log2() == 0;
        let legend = has_legend.then_some((left, top - GUTTER + needed.1 - LEGEND.1));
        Ok(PictureLayout { width: width as u32, height: height as u32, panel, corners, legend })
    }

    fn panel(&self, subject: Viewport, pitch: i64) -> PicturePanel {
        let from = if self.grid_lines.is_some() { LINES_FROM.1 } else { LINES_FROM.0 };
        let lines = match self.grid_lines != Some(false) && pitch >= from && subject.scale_log2() == 0 {
            false => GridLines::None,
            true if self.has_stones => GridLines::ThroughCells,
            true => GridLines::BetweenCells,
        };
        PicturePanel::tight(subject, pitch, lines, self.lattice)
    }

    /// The finest dots in which the subject fits so many pixels, or the coarsest if there is hardly any room.
    fn dots_around(&self, subject: &Rect, across: u16, down: u16) -> Viewport {
        let coarser = |dots: &Viewport| {
            let [width, height] = extent(dots, self.lattice);
            let is_over = width > across.into() || height > down.into();
            Viewport::covering(subject, dots.scale_log2() + 1)
                .filter(|_| is_over && dots.columns().max(dots.rows()) > 2)
        };
        let finest = Viewport::around(subject, across, down);
        std::iter::successors(Some(finest.clone()), coarser).last().unwrap_or(finest)
    }

    /// The default panel. Its longer side is one to two times a target length, unless that would make the cells too
    /// large.
    fn default_panel(&self, subject: &Rect) -> PicturePanel {
        let cells = subject.width.to_f64().max(subject.height.to_f64());
        let (length, widest_pitch) = match (self.strip, self.is_animated) {
            (Some(_), _) => ((cells * 8.0).clamp(160.0, 300.0) as u16, 32),
            (None, true) => (500, 40),
            (None, false) => (700, 48),
        };
        let dots = self.dots_around(subject, 2 * length, 2 * length);
        let [width, height] = extent(&dots, self.lattice);
        self.panel(dots, ((f64::from(length) / width.max(height)).ceil() as i64).min(widest_pitch))
    }

    /// The panel, and the columns that fill a strip's rows evenly.
    fn wrapped(&self, panel: PicturePanel) -> (PicturePanel, i64) {
        let Some(strip) = self.strip else { return (panel, 1) };
        let (panels, (across, down)) = (strip.panels as u64, strip.slot((panel.width, panel.height)));
        let most = ((STRIP_WIDTH / across) as u64).max((panels * down as u64 / across as u64).isqrt()).max(1);
        let columns = strip.columns.map_or(panels.div_ceil(panels.div_ceil(most)), u64::from);
        (panel, columns.min(panels) as i64)
    }

    /// The largest panel that fits a picture of this size, and the columns that allow it.
    fn fitted(&self, subject: &Rect, width: i64, height: i64) -> Result<(PicturePanel, i64), PictureError> {
        let panels = self.strip.map_or(1, |strip| strip.panels as i64);
        let given = self.strip.and_then(|strip| strip.columns).map(|columns| panels.min(columns.into()));
        let choices = given.map_or(1..=panels, |columns| columns..=columns);
        let least = |columns| self.total_size((2, 2), columns);
        let fitting =
            choices.clone().filter(|&columns| least(columns).0 <= width && least(columns).1 <= height);
        let panel_for = |columns: i64| {
            let room = self.strip.map_or((width, height), |strip| strip.room((width, height), columns));
            let [across, down] = [room.0, room.1].map(|side| side.min(u16::MAX.into()));
            let dots = self.dots_around(subject, across as u16, down as u16);
            let [width, height] = extent(&dots, self.lattice);
            let pitch = ((across as f64 / width).min(down as f64 / height) as i64).max(1);
            // The grid's closing line may not fit. A strip shrinks the cells to make room for it, and a still goes
            // without.
            let panel = self.panel(dots.clone(), pitch);
            let is_over = self.strip.is_some() && pitch > 1 && (panel.width > across || panel.height > down);
            (if is_over { self.panel(dots, pitch - 1) } else { panel }, columns)
        };
        let best = fitting.map(panel_for).min_by_key(|(panel, columns)| {
            (panel.scale_log2(), -panel.pitch, (panels + columns - 1) / columns, *columns)
        });
        best.ok_or_else(|| {
            let (width, height) =
                choices.map(least).min_by_key(|&(width, height)| width.max(height)).unwrap_or_default();
            TooSmall { width: width as u32, height: height as u32 }
        })
    }

    /// The width and height that all panels need.
    fn total_size(&self, panel: (i64, i64), columns: i64) -> (i64, i64) {
        let Some(strip) = self.strip else { return panel };
        let ((across, down), legend) = (strip.slot(panel), strip.legend());
        (GUTTER + (columns * across).max(legend.0), GUTTER + strip.rows(columns) * down + legend.1)
    }
}

impl StripSpec {
    /// From one panel to the next, across and down.
    fn slot(&self, (width, height): (i64, i64)) -> (i64, i64) {
        (width.max(self.caption as i64 * GLYPH_WIDTH) + GUTTER, height + CAPTION + GUTTER)
    }

    /// What a picture of this size leaves for each panel.
    fn room(&self, (width, height): (i64, i64), columns: i64) -> (i64, i64) {
        let down = (height - GUTTER - self.legend().1) / self.rows(columns);
        ((width - GUTTER) / columns - GUTTER, down - CAPTION - GUTTER)
    }

    fn rows(&self, columns: i64) -> i64 {
        (self.panels as i64 + columns - 1) / columns
    }

    fn legend(&self) -> (i64, i64) {
        if self.has_legend { LEGEND } else { (0, 0) }
    }
}
