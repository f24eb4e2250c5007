//! A screenful of coloured characters, of which only the changes are sent.

use anstyle::{AnsiColor, Color, RgbColor};
use anstyle_lossy::{palette::VGA, rgb_to_ansi, rgb_to_xterm};
use herschel::internal::{Colour, Palette};
use std::io::{self, Write};
use unicode_width::UnicodeWidthChar;

/// The colours that a terminal has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Depth {
    None,
    Sixteen,
    Xterm,
    Full,
}

impl Depth {
    pub fn of_terminal() -> Depth {
        let has = |name, words: &[&str]| {
            std::env::var(name).is_ok_and(|value| words.iter().any(|word| value.contains(word)))
        };
        match () {
            () if !crate::terminal::Screen::of_stdout().colour => Depth::None,
            () if has("COLORTERM", &["truecolor", "24bit"])
                || has("TERM", &["direct", "kitty", "ghostty"]) =>
            {
                Depth::Full
            }
            () if has("TERM", &["256", "alacritty", "foot"]) => Depth::Xterm,
            () => Depth::Sixteen,
        }
    }

    /// The nearest that it has. What would vanish into its ground becomes grey.
    fn nearest(self, Ink { fore, back }: Ink) -> Option<[Color; 2]> {
        let [new_fore, new_back] = [fore, back].map(|Colour([red, green, blue])| match self {
            Depth::None => None,
            Depth::Sixteen => Some(rgb_to_ansi(RgbColor(red, green, blue), VGA).into()),
            Depth::Xterm => Some(rgb_to_xterm(RgbColor(red, green, blue)).into()),
            Depth::Full => Some(Color::Rgb(RgbColor(red, green, blue))),
        });
        Some([
            if new_fore == new_back && fore != back { AnsiColor::BrightBlack.into() } else { new_fore? },
            new_back?,
        ])
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Ink {
    pub fore: Colour,
    pub back: Colour,
}

/// The inks of everything but cells.
pub struct Look {
    pub plain: Ink,
    pub dim: Ink,
    pub accent: Ink,
    pub trouble: Ink,
    pub chosen: Ink,
    /// Whether there are colours enough for tints.
    pub is_rich: bool,
}

impl Look {
    pub fn new(palette: &Palette, depth: Depth) -> Look {
        let is_rich = depth >= Depth::Xterm;
        let back = if is_rich { palette.background.mixed(palette.text, 0.1) } else { palette.background };
        let on_back = |fore| Ink { fore, back };
        Look {
            plain: on_back(palette.text),
            dim: on_back(back.mixed(palette.text, 0.65)),
            accent: on_back(if palette.has_stones { palette.died } else { palette.born }),
            trouble: on_back(palette.died),
            chosen: Ink { fore: back, back: palette.text },
            is_rich,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Place {
    /// Nothing is written for the default, which is under a picture or a wide character.
    glyph: char,
    ink: Ink,
}

pub struct Canvas {
    size: (u16, u16),
    places: Vec<Place>,
}

impl Canvas {
    /// One that differs from any that is drawn.
    pub fn unknown(size: (u16, u16)) -> Canvas {
        Canvas { size, places: vec![Place::default(); usize::from(size.0) * usize::from(size.1)] }
    }

    pub fn blank(&self) -> Canvas {
        Canvas::unknown(self.size)
    }

    pub fn columns(&self) -> u16 {
        self.size.0
    }

    pub fn rows(&self) -> u16 {
        self.size.1
    }

    pub fn put(&mut self, column: u16, row: u16, glyph: char, ink: Ink) {
        if column < self.size.0 && row < self.size.1 {
            self.places[usize::from(row) * usize::from(self.size.0) + usize::from(column)] =
                Place { glyph, ink };
        }
    }

    /// Writes from one column up to another, and gives the column where it ended. Control characters are left out.
    pub fn text(&mut self, mut column: u16, end: u16, row: u16, text: &str, ink: Ink) -> u16 {
        let end = end.min(self.size.0);
        for (glyph, width) in
            text.chars().filter_map(|c| Some((c, c.width().filter(|&width| width > 0)? as u16)))
        {
            if column + width > end {
                self.put(end.saturating_sub(1).min(column), row, '…', ink);
                return end;
            }
            (0..width)
                .for_each(|part| self.put(column + part, row, if part == 0 { glyph } else { '\0' }, ink));
            column += width;
        }
        column
    }

    pub fn clear_row(&mut self, row: u16, ink: Ink) {
        (0..self.size.0).for_each(|column| self.put(column, row, ' ', ink));
    }

    pub fn write_changes(&self, old: &Canvas, depth: Depth, out: &mut impl Write) -> io::Result<()> {
        let (mut next, mut ink, mut colours) = (None, None, None);
        let columns = usize::from(self.size.0);
        for (at, (new, old)) in self.places.iter().zip(&old.places).enumerate() {
            if new == old || new.glyph == '\0' {
                continue;
            }
            if next != Some(at) || at % columns == 0 {
                write!(out, "\x1b[{};{}H", at / columns + 1, at % columns + 1)?;
            }
            if ink.replace(new.ink) != Some(new.ink)
                && let Some([fore, back]) = depth.nearest(new.ink)
            {
                let [old_fore, old_back] = colours.replace([fore, back].map(Some)).unwrap_or_default();
                if old_fore != Some(fore) {
                    write!(out, "{}", fore.render_fg())?;
                }
                if old_back != Some(back) {
                    write!(out, "{}", back.render_bg())?;
                }
            }
            out.write_all(new.glyph.encode_utf8(&mut [0; 4]).as_bytes())?;
            next = Some(at + 1);
        }
        Ok(())
    }
}
