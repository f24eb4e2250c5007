//! The formats that spell out each cell: plaintext and Life 1.06.

use super::rows::for_each_run;
use super::{Output, write_notes};
use crate::format::Document;
use crate::geometry::Rect;
use std::io::{self, Write};

pub(super) fn write_plaintext(document: &Document, out: &mut Output) -> io::Result<()> {
    // The first character tells Golly the format.
    if document.name.is_none() && document.author.is_none() && document.comments.is_empty() {
        writeln!(out, "!")?;
    }
    write_notes(document, ["!Name:", "!Author:", "!"], out)?;
    let bounds = document.pattern.bounds().unwrap_or(Rect::new(0, 0, 1, 1));
    let [width, height] = [&bounds.width, &bounds.height].map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    let mut written = 0;
    let mut fill_to = |end: u64, cell: u8| {
        while written < end {
            written += 1;
            out.write_all(&[cell, b'\n'][..if written % width == 0 { 2 } else { 1 }])?;
        }
        Ok(())
    };
    for_each_run(&document.pattern, &bounds, |run| {
        fill_to(run.y * width + run.x, b'.')?;
        fill_to(run.y * width + run.x + run.length, b'O')
    })?;
    fill_to(width * height, b'.')
}

pub(super) fn write_life_106(document: &Document, out: &mut Output) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    let Some(bounds) = document.pattern.bounds() else { return Ok(()) };
    let [left, top] = [&bounds.left, &bounds.top].map(|at| i64::try_from(at).unwrap_or_default());
    for_each_run(&document.pattern, &bounds, |run| {
        let y = top.wrapping_add_unsigned(run.y);
        (run.x..run.x + run.length).try_for_each(|x| writeln!(out, "{} {y}", left.wrapping_add_unsigned(x)))
    })
}
