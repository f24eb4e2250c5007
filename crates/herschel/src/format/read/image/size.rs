use crate::format::limits::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, MemoryBudget};
use crate::format::{Cause, Diagnostic};
use crate::text::grouped;
use std::num::NonZeroU32;
use std::str::FromStr;

/// The memory for each cell: its shade, a turned copy of that, and its share of the pattern.
const BYTES_A_CELL: usize = 3;

/// The cells to which a picture or lettering is scaled. It is parsed from `WxH` or `W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageSize {
    /// The columns.
    pub width: NonZeroU32,
    /// The rows. Without them, the proportions are kept.
    pub height: Option<NonZeroU32>,
}

impl FromStr for ImageSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<ImageSize, Self::Err> {
        let mut sides = text.splitn(2, ['x', 'X', '×']).map(str::parse);
        match (sides.next(), sides.next().transpose()) {
            (Some(Ok(width)), Ok(height)) => Ok(ImageSize { width, height }),
            _ => Err("expected a width of 1 or more, such as 200, or a size such as 200x150"),
        }
    }
}

impl ImageSize {
    /// The columns and rows of the cells of a picture with these sides, if they are within the limits.
    pub(super) fn sides(
        size: Option<ImageSize>,
        (width, height): (usize, usize),
        memory: usize,
    ) -> Result<(usize, usize), Diagnostic> {
        let (width, height) = (width as u64, height as u64);
        let (columns, rows) = size.map_or((width, height), |size| {
            let columns = u64::from(size.width.get());
            let in_proportion = ((2 * columns * height + width) / (2 * width)).max(1);
            (columns, size.height.map_or(in_proportion, |rows| rows.get().into()))
        });
        check_sides(columns, rows, "cells")?;
        MemoryBudget::new(memory).check((columns * rows) as usize * BYTES_A_CELL)?;
        Ok((columns as usize, rows as usize))
    }
}

pub(super) fn check_sides(width: u64, height: u64, unit: &str) -> Result<(), Diagnostic> {
    if width.max(height) <= MAX_IMAGE_SIDE && width * height <= MAX_IMAGE_PIXELS {
        return Ok(());
    }
    let [side, area] = [MAX_IMAGE_SIDE, MAX_IMAGE_PIXELS].map(grouped);
    let message =
        format!("a picture of {width}x{height} {unit} is past the limit of {side} a side and {area} in all");
    Err(Diagnostic::new(Cause::Limit, message))
}
