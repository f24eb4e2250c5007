//! The keys of both viewers, and the help that lists them.

use crate::command::{
    Command::*,
    Tool::{Draw, Pan, Pick, Select},
    Turn::*,
};
use Action::{Do, Show};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Do(crate::Command),
    Show(DialogKind),
}

/// What each viewer shows in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum DialogKind {
    Help,
    Notes,
    GoTo,
    New,
    Open,
    Patterns,
    Save,
    Fill,
    Rule,
    States,
}

/// A line of help: the keys as shown, their meaning, and what each does. Keys have the names that browsers give.
pub type HelpLine = (&'static str, &'static str, &'static [(&'static str, Action)]);

/// Lines under a heading.
pub type Section = (&'static str, &'static [HelpLine]);

#[rustfmt::skip]
pub const KEYS: &[Section] = &[
    ("Run", &[
        ("Enter", "run or pause", &[("Enter", Do(Enter))]),
        ("Space Tab", "one generation, one step", &[(" ", Do(Space)), ("Tab", Do(Step))]),
        ("+ -", "faster, slower", &[("+", Do(Faster)), ("=", Do(Faster)), ("-", Do(Slower)), ("_", Do(Slower))]),
        ("b B r", "back, find a parent, reset", &[
            ("b", Do(Back)), ("Backspace", Do(Back)), ("B", Do(FindParent)), ("r", Do(Reset)),
        ]),
        ("g", "go to a generation", &[("g", Show(DialogKind::GoTo))]),
    ]),
    ("Look", &[
        ("] [ wheel", "zoom in, out", &[("]", Do(Zoom(1))), ("[", Do(Zoom(-1)))]),
        ("1 2 4 8 6 3", "scales 1 to 32", &[
            ("1", Do(Scale(0))), ("2", Do(Scale(1))), ("4", Do(Scale(2))),
            ("8", Do(Scale(3))), ("6", Do(Scale(4))), ("3", Do(Scale(5))),
        ]),
        ("arrows", "pan; or right drag", &[
            ("ArrowLeft", Do(Arrow(-1, 0))), ("ArrowRight", Do(Arrow(1, 0))),
            ("ArrowUp", Do(Arrow(0, -1))), ("ArrowDown", Do(Arrow(0, 1))),
        ]),
        ("f t", "fit, keep fitted", &[("f", Do(Fit)), ("t", Do(Follow))]),
        ("l T", "grid lines, theme", &[("l", Do(Grid)), ("T", Do(NextTheme))]),
        ("c", "calm: reduce flicker", &[("c", Do(Calm))]),
    ]),
    ("Ask", &[
        ("w F6", "what is this?", &[("w", Do(WhatIsThis)), ("F6", Do(WhatIsThis))]),
        ("W", "mark its objects in turn", &[("W", Do(NextHighlight))]),
        ("e E", "why?; births and deaths", &[("e", Do(Why)), ("E", Do(MarkChanges))]),
        ("i", "the pattern's notes", &[("i", Show(DialogKind::Notes))]),
        ("h ?", "these keys", &[("h", Show(DialogKind::Help)), ("?", Show(DialogKind::Help)), ("F1", Show(DialogKind::Help))]),
        ("Esc q", "cancel, quit", &[("Escape", Do(Cancel)), ("q", Do(Quit))]),
    ]),
    ("Edit", &[
        ("d p", "draw, pick a state (F2 F3)", &[
            ("d", Do(Tool(Draw))), ("F2", Do(Tool(Draw))), ("p", Do(Tool(Pick))), ("F3", Do(Tool(Pick))),
        ]),
        ("v m", "select, pan (F4 F5)", &[
            ("v", Do(Tool(Select))), ("F4", Do(Tool(Select))), ("m", Do(Tool(Pan))), ("F5", Do(Tool(Pan))),
        ]),
        ("P , .", "states: list, back, next", &[
            ("P", Show(DialogKind::States)), (",", Do(NextState(-1))), (".", Do(NextState(1))),
        ]),
        ("k", "cursor; Space flips a cell", &[("k", Do(Cursor))]),
        ("Shift+arrow", "select with the cursor", &[
            ("Shift+ArrowLeft", Do(Extend(-1, 0))), ("Shift+ArrowRight", Do(Extend(1, 0))),
            ("Shift+ArrowUp", Do(Extend(0, -1))), ("Shift+ArrowDown", Do(Extend(0, 1))),
        ]),
        ("Ctrl+A Del", "select all, clear", &[("Ctrl+a", Do(SelectAll)), ("Delete", Do(Clear))]),
        ("Ctrl+X C V", "cut, copy, paste", &[("Ctrl+x", Do(Cut)), ("Ctrl+c", Do(Copy)), ("Ctrl+v", Do(Paste))]),
        ("< >", "rotate", &[("<", Do(Turn(Anticlockwise))), (">", Do(Turn(Clockwise)))]),
        ("x y", "flip", &[("x", Do(Turn(FlipX))), ("y", Do(Turn(FlipY)))]),
        ("%", "fill at random", &[("%", Show(DialogKind::Fill))]),
        ("z Z", "undo, redo (Ctrl+Z Y)", &[("z", Do(Undo)), ("Ctrl+z", Do(Undo)), ("Z", Do(Redo)), ("Ctrl+y", Do(Redo))]),
    ]),
    ("Pattern", &[
        ("n", "new", &[("n", Show(DialogKind::New))]),
        ("o O", "open, stamp; open a paste", &[("o", Show(DialogKind::Open)), ("O", Do(OpenPaste))]),
        ("#", "another from the same file", &[("#", Show(DialogKind::Patterns))]),
        ("s", "save", &[("s", Show(DialogKind::Save))]),
        ("u", "change the rule or grid", &[("u", Show(DialogKind::Rule))]),
    ]),
];

pub fn bindings() -> impl Iterator<Item = &'static (&'static str, Action)> {
    KEYS.iter().flat_map(|(_, lines)| *lines).flat_map(|(.., keys)| *keys)
}

pub fn action(key: &str) -> Option<Action> {
    bindings().find(|(name, _)| *name == key).map(|(_, action)| action.clone())
}

/// The keys of a page that no server runs, and that therefore cannot quit.
pub(crate) fn without_quit(line: HelpLine) -> HelpLine {
    let quits = line.2.iter().any(|(_, action)| *action == Do(Quit));
    if quits { ("Esc", "cancel", &[("Escape", Do(Cancel))]) } else { line }
}
