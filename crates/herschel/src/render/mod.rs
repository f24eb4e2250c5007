//! Patterns as pictures.
//!
//! A [`Viewport`] samples a pattern into [`Dots`], a byte each, and a [`Theme`]'s [`Palette`] says what colour
//! each byte has. That is all a viewer needs. For a file, a [`Layout`] gives each frame a [`Panel`] of pixels,
//! and a [`Painter`] draws the dots there, on a [`Raster`] or an [`Svg`] alike.

mod chart;
mod colour;
mod dots;
mod layout;
mod painter;
mod panel;
mod sample;
mod surface;
mod theme;
mod viewport;

pub use chart::Chart;
pub use colour::Colour;
pub use dots::Dots;
pub use layout::PictureSize;
pub use theme::{Palette, Theme, ThemeError};
pub use viewport::Viewport;

pub(crate) use dots::MEMORY;
pub(crate) use layout::{Layout, Misfit, Request, Strip};
pub(crate) use painter::{Frame, Painter, caption};
pub(crate) use panel::{Panel, Travel};
pub(crate) use surface::{Gif, Raster, Surface, Svg};

use num_bigint::BigUint;

/// The least power of two that crosses `span` in so many steps. HashLife takes such a step in one leap, where a
/// round decimal one costs it a leap for each bit.
pub(crate) fn stride(span: &BigUint, steps: u32) -> BigUint {
    BigUint::from(1u8) << ((span.max(&1u8.into()) - 1u8) / steps).bits()
}
