//! Everything that a viewer can ask of the editor. No command names a file.

mod dispatch;
pub mod keys;

use herschel::State;
use serde::{Deserialize, Serialize};

/// Places and distances are in dots of the viewer's surface, from its top-left corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// Runs, or pauses.
    Run,
    Play,
    Pause,
    /// One generation on.
    Next,
    /// One step of the current size on.
    Step,
    /// One generation back.
    Back,
    /// Seeks cells that become the first generation, and starts from those.
    FindParent,
    /// To the first generation, under the latest rule and grid.
    Reset,
    Faster,
    Slower,
    /// Generations a second, above 0.
    Rate(f64),
    /// A generation, as typed.
    GoTo(String),
    /// A share of the way along the timeline, which runs from the first generation to the furthest seen.
    Scrub(f64),

    Resize(u16, u16),
    /// Zooms in by this many doublings, and ends on a power of two.
    Zoom(i8),
    /// The same, with no rounding.
    Magnify(f64),
    /// A cell becomes 2 to this power dots a side.
    Scale(u8),
    /// The pattern moves so far right and down.
    Drag(f64, f64),
    Fit,
    Follow,
    Grid,
    Calm,
    NextTheme,
    /// A theme's name.
    Theme(String),

    Tool(Tool),
    /// The state to draw with.
    State(State),
    /// Moves this many states along the palette.
    NextState(i8),
    Hover(f64, f64),
    Leave,
    Press(Button),
    /// A finger comes down: a press of the main button with no hover before it.
    Touch(f64, f64),
    Release,
    /// Takes back a press that turned out to start a pinch. Until the release, the pointer changes nothing.
    Abort,
    Cursor,

    /// Places a floating paste, or else runs or pauses.
    Enter,
    /// Flips the keyboard cursor's cell unless "Why?" is explaining it, or else goes one generation on.
    Space,
    /// Moves a floating paste, or else the keyboard cursor, or else the view.
    Arrow(i8, i8),
    /// Moves the keyboard cursor and selects as it goes.
    Extend(i8, i8),
    /// Cancels the first of these that exists: a question, a jump, a load, the search for a parent, a floating paste,
    /// an answer, the cursor, "Why?", the selection.
    Cancel,

    SelectAll,
    Cut,
    Copy,
    Paste,
    /// Text from the system's clipboard.
    PasteText(String),
    /// Opens a floating paste that came from elsewhere, with its own rule, grid and notes.
    OpenPaste,
    Clear,
    Turn(Turn),
    /// Fills at random, with a density as typed.
    Fill(String),
    /// A rule, a grid or both, as typed.
    Rule(String),
    Undo,
    Redo,

    /// No cells, under the same rule and on the same grid.
    New,
    /// A new pattern with another rule, grid or first cells.
    Start(crate::NewPattern),
    /// A built-in pattern's name, a recipe such as `random:64x64`, an apgcode or cells.
    Open(String),
    /// The same, as a floating paste.
    Stamp(String),
    /// Opens another of a file's patterns, by its number from 1.
    Choose(usize),
    /// Pauses, so that the viewer can say which generation it will save. As the answer to a question it goes to
    /// the unsaved drawing, and the question is confirmed once that is saved.
    Save,
    /// Answers yes to the question.
    Discard,
    /// Asks first if there are unsaved edits.
    Quit,
    /// Asks first in any case.
    AskToQuit,

    /// Asks for the fate of the selection, of the object under the pointer, or of the whole.
    WhatIsThis,
    /// Marks the objects of a row of the census, or stops marking them.
    Highlight(usize),
    /// Marks those of the next row, and after the last none.
    NextHighlight,
    /// Closes the answer.
    Dismiss,
    /// Takes up the tool that explains a cell, or puts it down.
    Why,
    /// Marks the cells that are about to be born or to die, or stops marking them.
    MarkChanges,
}

/// What the main button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tool {
    Draw,
    Pick,
    Select,
    Pan,
    Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Button {
    Main,
    /// It pans, whatever the tool.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipX,
    FlipY,
}
