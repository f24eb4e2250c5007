//! Patterns as pictures.
//!
//! A [`Viewport`] samples a pattern into [`Dots`], a byte each, and a [`Theme`]'s [`Palette`] says what colour
//! each byte has. That is all a viewer needs.

mod colour;
mod dots;
mod sample;
mod theme;
mod viewport;

pub use colour::Colour;
pub use dots::Dots;
pub use theme::{Palette, Theme, ThemeError};
pub use viewport::Viewport;
