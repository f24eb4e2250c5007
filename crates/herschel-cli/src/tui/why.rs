//! The panel that answers "Why?".

use super::BAR_ROWS;
use super::canvas::{TextCanvas, wrap};
use super::style::{Styles, rgb};
use herschel::State;
use herschel_editor::{Tile, View, Why};
use ratatui_core::layout::Rect;
use ratatui_core::text::{Line, Span, Text};

const WIDTH: u16 = 30;
/// The longest side of a diagram that fits.
const LONGEST_SIDE: usize = 7;

/// Drawn in the top corner that is further from the cell.
pub fn draw(canvas: &mut TextCanvas, why: &Why, view: &View) {
    let (styles, room) = (canvas.styles, canvas.panel_room());
    let sentences = why.lines.iter().map(|line| Line::styled(line, styles.plain));
    let lines = diagram(why, view, styles).into_iter().chain(sentences);
    let width = WIDTH.min(room.width);
    let (paragraph, height) = wrap(Text::from_iter(lines), width);
    let right = room.right() - width;
    // A character is two dots wide, and the panel's border and the cell's neighbour take a few.
    let is_in_the_way =
        view.why.as_ref().and_then(|why| why.cell).is_some_and(|cell| cell[2] / 2.0 + 4.0 > right.into());
    let x = if is_in_the_way { room.x } else { right };
    let area = Rect::new(x, room.y, width, height.min(room.height.saturating_sub(BAR_ROWS)));
    canvas.panel(area, [&why.title, "Esc closes"]);
    canvas.draw(paragraph, area);
}

/// The cell in brackets among its neighbours, and after an arrow its next state.
fn diagram(why: &Why, view: &View, styles: Styles) -> Vec<Line<'static>> {
    let (middle, fits) = (why.diagram.len() / 2, (1..=LONGEST_SIDE).contains(&why.diagram.len()));
    let Some(next) = why.next.filter(|_| fits) else { return Vec::new() };
    let cell = |state: State, [before, after]: [char; 2]| {
        let glyph = match state {
            0 => '·',
            1 => '█',
            _ => char::from_digit(state.into(), 10).unwrap_or('▒'),
        };
        let style = if state == 0 { styles.dim } else { styles.plain.fg(rgb(view.palette.state(state))) };
        let plain = |bracket: char| Span::styled(bracket.to_string(), styles.plain);
        vec![plain(before), Span::styled(glyph.to_string(), style), plain(after)]
    };
    let row = |(y, tiles): (usize, &Vec<Option<Tile>>)| {
        let tile = |(x, tile): (usize, &Option<Tile>)| match tile {
            None => vec![Span::raw("   ")],
            Some(tile) if tile.is_off_board => vec![Span::styled(" ╱ ", styles.dim)],
            Some(tile) => cell(tile.state, if [x, y] == [middle; 2] { ['[', ']'] } else { [' '; 2] }),
        };
        let outcome = [Span::styled(" → ", styles.plain)].into_iter().chain(cell(next, ['[', ']']));
        tiles.iter().enumerate().flat_map(tile).chain(outcome.filter(|_| y == middle)).collect()
    };
    why.diagram.iter().enumerate().map(row).chain([Line::default()]).collect()
}
