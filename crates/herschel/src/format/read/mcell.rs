//! The files of Mirek's Cellebration.

use super::draft::{DraftDocument, Placement};
use super::rasteriser::Rasteriser;
use super::runs::{Dialect, Runs};
use super::text::{self, after_word, filled_lines, strip_prefix};
use crate::format::{Cause, Diagnostic};
use crate::geometry::{Point, Topology};
use crate::num::Coord;
use crate::rule::Rule;
use crate::text::quoted;

/// The games whose rules are spelt as everywhere. Those of others can look alike, and mean something else.
const USUAL_GAMES: [&str; 4] = ["Life", "Generations", "Larger than Life", "Margolus"];
/// The games in which, if the rule has two states, a higher one is only a colour that shows a live cell's age.
const COLOURED_GAMES: [&str; 5] =
    ["Life", "Vote for Life", "Weighted Life", "General binary", "Larger than Life"];
const SETTINGS: [&str; 6] = ["#MCell", "#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP"];
/// Settings that change only how MCell shows the cells, and its diversities, which are refused if they are on.
const IGNORED: [&str; 5] = ["#SPEED", "#CCOLORS", "#COLORING", "#PALETTE", "#DIV"];
const NOTES: [&str; 5] = ["#", "#C", "#D", "#N", "#O"];

pub(super) fn read<'a>(text: &'a str, draft: &mut DraftDocument<'a>) -> Result<(), Diagnostic> {
    let fields = |name| filled_lines(text).filter_map(move |line| after_word(line, name));
    let field = |name| fields(name).next();
    let is_game = |games: &[&str]| {
        field("#GAME").is_some_and(|game| games.iter().any(|it| game.eq_ignore_ascii_case(it)))
    };
    match (field("#GOLLY"), field("#GAME").filter(|_| !is_game(&USUAL_GAMES))) {
        (Some(_), _) => fields("#GOLLY").try_for_each(|rule| draft.set_rule(rule))?,
        (None, None) => fields("#RULE").try_for_each(|rule| draft.set_rule(rule))?,
        (None, Some(game)) if draft.options.rule.is_none() => {
            // A long rule runs over several lines.
            let Some(rule) = Rule::of_mcell(game, &fields("#RULE").collect::<String>()) else {
                let message = format!("MCell's game {} is not supported", quoted(game));
                return Err(Diagnostic::new(Cause::Rule, message).at(game));
            };
            if let Some(place) = field("#RULE") {
                let rule = rule.map_err(|error| Diagnostic::new(Cause::Rule, error.to_string()).at(place))?;
                draft.add_rule(place, rule)?;
            }
        }
        (None, Some(_)) => {}
    }
    if let Some(game) = field("#GAME").filter(|_| !is_game(&["Life"]) && !draft.has_rule()) {
        return Err(Diagnostic::new(Cause::Rule, "this game has no #RULE").at(game));
    }
    let wraps = match setting(text, "#WRAP")? {
        None | Some("0") => false,
        Some("1") => true,
        Some(other) => return Err(Diagnostic::malformed(other, "#WRAP is followed by 0 or 1")),
    };
    if let Some(size) = setting(text, "#BOARD")? {
        draft.document.topology = board(size, wraps)?;
        if !wraps && draft.document.rule.is_cyclic() && draft.options.topology.is_none() {
            let message = "beyond this board all is taken to be state 0; versions of MCell differ on that";
            draft.warn(Diagnostic::doubtful(size, message));
        }
    }
    if let Some(system) = fields("#DIV").find(|line| line.starts_with("#SYSTEM,act=1")) {
        let message = "MCell's diversities change cells at each step, which is not supported";
        return Err(Diagnostic::malformed(system, message).advise("remove the #DIV lines"));
    }

    let is_coloured = draft.states() == 2 && is_game(&COLOURED_GAMES);
    let states = if is_coloured { 256 } else { draft.states() };
    let mut runs =
        Runs::new(Rasteriser::at(&Point::default(), states, &draft.budget), Dialect::MCell, states);
    let (mut has_cells, mut has_notes) = (false, false);
    for line in filled_lines(text) {
        let is_among = |tags: &[&str]| tags.iter().any(|tag| after_word(line, tag).is_some());
        if let Some(cells) = strip_prefix(line, "#L") {
            has_cells |= !cells.is_empty();
            if let Some(rest) = runs.draw(cells.trim_start())?.filter(|rest| !rest.is_empty()) {
                return Err(Diagnostic::malformed(rest, "nothing can follow a !"));
            }
        } else if !line.starts_with('#') && has_notes && !has_cells && line.contains(' ') {
            // MCell takes a line that has been wrapped for more of the description.
            draft.comment(line)?;
        } else if !line.starts_with('#') {
            return Err(Diagnostic::malformed(line, "each line of an MCell file starts with #"));
        } else if is_among(&SETTINGS) || is_among(&IGNORED) {
            continue;
        } else if is_among(&NOTES) || line.starts_with("#D") {
            has_notes = true;
            draft.comment(line)?;
        } else {
            let error = Diagnostic::malformed(line, "MCell has no such keyword");
            return Err(error.advise("start a comment with #D"));
        }
    }
    runs.end()?;
    if !has_cells {
        return Err(text::cut_short(text, "it has no #L line of cells"));
    }
    let last = filled_lines(text).last().unwrap_or_default();
    let is_open = last == "#" || last.starts_with("#L") && (last == "#L" || last.ends_with(['.', '$']));
    if is_open && !text::has_line_end(text) {
        return Err(text::cut_short(text, "it stops within a line, and after no live cell"));
    }
    draft.take_cells(runs.rasteriser)?;
    if is_coloured && draft.document.pattern.planes() > 1 {
        draft.document.pattern = draft.document.pattern.map_states(|state| state.min(1));
    }

    let grid = draft.document.topology;
    let grid = draft.document.rule.fit(grid).unwrap_or(grid);
    if let (Some(board), Some(cells)) = (grid.board(), draft.document.pattern.bounds())
        && draft.options.topology.is_none_or(|given| given.board() == grid.board())
    {
        // In its Margolus game MCell rounds the margin down, and starts the blocks at the board's corner.
        let has_blocks = is_game(&["Margolus"]);
        let start = |edge: Coord, side: Coord, length: Coord| {
            let (rounding, shift) = if has_blocks { (0, i32::from(edge.0.bit(0))) } else { (1, 0) };
            edge + Coord((side + rounding - length).0 >> 1) - shift
        };
        let (x, y) =
            (start(board.left, board.width, cells.width), start(board.top, board.height, cells.height));
        draft.position = Placement::Corner(Point::new(x, y));
    }
    Ok(())
}

/// The value of a setting, which may be repeated but not changed.
fn setting<'a>(text: &'a str, name: &str) -> Result<Option<&'a str>, Diagnostic> {
    let mut values = filled_lines(text).filter_map(|line| after_word(line, name));
    let first = values.next();
    match values.find(|&value| Some(value) != first) {
        Some(other) => Err(Diagnostic::malformed(other, format!("this differs from the {name} before it"))),
        None => Ok(first),
    }
}

fn board(size: &str, wrap: bool) -> Result<Topology, Diagnostic> {
    let sides =
        size.split_once(['x', 'X']).and_then(|(w, h)| Some((w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let (width, height) =
        sides.ok_or_else(|| Diagnostic::malformed(size, "expected a size such as 200x100"))?;
    let board = if wrap { Topology::torus(width, height) } else { Topology::bounded(width, height) };
    board.map_err(|error| Diagnostic::malformed(size, error.to_string()))
}
