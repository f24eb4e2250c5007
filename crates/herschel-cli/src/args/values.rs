//! Kinds of value that several options take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use herschel::{Generation, Point, Theme};

pub fn sides(text: &str) -> Result<(u64, u64), &'static str> {
    let side =
        |text: &str| u64::try_from(&text.parse::<herschel::Population>().ok()?).ok().filter(|&side| side > 0);
    let sides =
        text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("expected a width and a height of 1 or more, such as 40x30")
}

pub fn point(text: &str) -> Result<Point, String> {
    let (x, y) = text.split_once(',').ok_or("expected a column and a row, such as 0,0 or -5,12")?;
    let coord = |text: &str| text.parse().map_err(|error: herschel::NumberError| error.to_string());
    Ok(Point { x: coord(x)?, y: coord(y)? })
}

pub fn stride(text: &str) -> Result<Generation, String> {
    match text.parse::<Generation>() {
        Ok(stride) if stride.is_zero() => Err("it must be at least 1".into()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

pub fn theme() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(Theme::ALL.iter().map(|theme| theme.name())).try_map(|name| name.parse())
}
