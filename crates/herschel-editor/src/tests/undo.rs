//! Undo takes back what was last done, and the view is no part of it.

use super::*;

#[test]
fn undo_takes_back_a_floating_paste_and_nothing_else() {
    let mut user = User::of("empty");
    let drawn = user.drags((0, 0), (2, 0)).drags((0, 1), (0, 1)).pattern();
    let pasted = user.types("Ctrl+a,Ctrl+c,Ctrl+v").points_at((8, 8)).types(">").editor.document_with_paste();
    assert_eq!(user.types("z").editor.document_with_paste().pattern, drawn);
    assert_eq!(user.types("Z").editor.document_with_paste(), pasted);
    assert_eq!(*user.types("Enter").editor.document(), pasted);
    assert_eq!(user.types("z").editor.document_with_paste().pattern, drawn);
    assert_eq!(*user.types("Ctrl+v,Escape,Z").editor.document(), pasted);
}

#[test]
fn an_edit_that_changes_nothing_is_what_undo_takes_back() {
    let mut user = User::of("empty");
    let block = user.drags((0, 0), (1, 0)).drags((0, 1), (1, 1)).types("Ctrl+a").pattern();
    for keys in ["x,z", "y,z", ">,z"] {
        assert_eq!(user.types(keys).pattern(), block, "{keys}");
    }
    for command in [Command::Fill("100".into()), Command::Rule("Life".into())] {
        assert_eq!(user.does(command).types("z").pattern(), block);
    }
    assert_eq!(user.points_at((1, 1)).types("Ctrl+c,Ctrl+v,Enter,z").pattern(), block);
    assert_eq!(user.types("v").drags((5, 5), (7, 7)).types("Delete,z").pattern(), block);
    assert_eq!(user.does(Command::State(0)).drags((5, 5), (7, 7)).types("z").pattern(), block);
    assert!(!User::of("block").types("Ctrl+a,x").editor.is_unsaved());
}

#[test]
fn a_selection_turns_over_other_cells_and_leaves_them() {
    let mut user = User::of("empty");
    let drawn = user.drags((0, -2), (0, -2)).drags((0, 1), (0, 1)).drags((-2, 0), (1, 0)).pattern();
    user.types("v").drags((-2, 0), (2, 0));
    for keys in [">,<", ">,>,>,>", "<,y,y,>", ">,>,z,<", ">,z,Z,<"] {
        assert_eq!(user.types(keys).pattern(), drawn, "{keys}");
    }
    let more = user.types(">,d").drags((7, 7), (7, 7)).types("<").pattern();
    assert_eq!(more, drawn.union(&cells(&[(7, 7)])));
}

fn pinches(user: &mut User) {
    use Command::*;
    for command in [Touch(70.0, 30.0), Hover(90.0, 50.0), Abort, Hover(60.0, 20.0), Magnify(1.0), Release] {
        user.does(command);
    }
    user.does(Magnify(-1.0));
}

/// All but the view.
fn work_of(user: &User) -> impl PartialEq + std::fmt::Debug + use<> {
    let (editor, status) = (&user.editor, user.editor.status());
    let flags =
        [status.can_undo, status.can_redo, status.is_running, status.is_unsaved, status.answer.is_some()];
    let cursor = editor.cursor.as_ref().map(|cursor| cursor.cell.clone());
    let tools = (status.tool, status.state, cursor);
    (
        drawings_of(user),
        editor.document_with_paste(),
        editor.selected().cloned(),
        status.timeline,
        flags,
        tools,
    )
}

fn drawings_of(user: &User) -> Vec<Document> {
    user.editor.version.keyframes.iter().map(|keyframe| Document::clone(&keyframe.document)).collect()
}

#[test]
fn a_pinch_changes_only_the_view() {
    for keys in ["d", "p", "v", "m", "k", "w", "Enter", "Ctrl+c,Ctrl+v"] {
        let mut user = User::of("glider");
        user.drags((5, 5), (7, 5)).types("z").goes_to("40").goes_to("8").types("Ctrl+a").types(keys);
        let before = work_of(&user);
        pinches(&mut user);
        assert_eq!(work_of(&user), before, "{keys}");
    }
}

impl Random {
    fn any_command(&mut self) -> Vec<Command> {
        use super::Tool::{Draw, Pick, Select};
        use super::Turn::*;
        use Command::*;
        let [from, to] = [(); 2].map(|()| Hover(60.0 + self.below(40) as f64, 24.0 + self.below(40) as f64));
        let rule = self.pick(&["HighLife", "Life", "B3/S23/C3", ":T8,6", ":P20,20", ":plane"]);
        let turn = self.pick(&[Clockwise, Anticlockwise, FlipX, FlipY]);
        let choices = [
            vec![
                Tool(self.pick(&[Draw, Draw, Select, Pick])),
                from.clone(),
                Press(Button::Main),
                to,
                Release,
            ],
            vec![from, Press(Button::Main), self.pick(&[Undo, Next, Paste, Turn(turn)]), Release],
            vec![self.pick(&[SelectAll, Cut, Copy, Clear, Cancel, Fill("100".into())])],
            vec![self.pick(&[Paste, Stamp("glider".into()), Arrow(1, 0)])],
            vec![Turn(turn)],
            vec![Rule(rule.into())],
            vec![self.pick(&[Next, Back, Reset, GoTo("9".into()), Scrub(0.5)])],
            vec![self.pick(&[Undo, Undo, Redo])],
            vec![self.pick(&[Cursor, Space, Extend(1, 1), NextState(1), New]), Discard],
        ];
        self.pick(&choices)
    }

    fn view_command(&mut self) -> Vec<Command> {
        use Command::*;
        self.pick(&[
            vec![Zoom(1), Zoom(-1)],
            vec![Scale(2), Drag(9.0, -5.0)],
            vec![Fit, Grid, NextTheme, Calm],
            vec![Follow, Resize(150, 90)],
            vec![Touch(70.0, 30.0), Hover(90.0, 50.0), Abort, Drag(3.0, 4.0), Hover(9.0, 9.0), Release],
        ])
    }
}

#[test]
fn after_any_commands_undo_reaches_the_first_state_and_redo_the_last() {
    for seed in 0..150 {
        let (mut random, mut user) = (Random(seed), User::of("r-pentomino"));
        let execute = |user: &mut User, commands: Vec<Command>| {
            for command in commands {
                // Many are refused, which must be harmless.
                let _ = user.tries(command);
            }
        };
        let look = |user: &mut User, random: &mut Random| {
            let before = work_of(user);
            execute(user, random.view_command());
            assert_eq!(work_of(user), before, "seed {seed}");
        };
        let state_of = |user: &User| {
            (drawings_of(user), user.editor.document_with_paste(), user.editor.selected().cloned())
        };
        let first = drawings_of(&user);
        for _ in 0..=random.below(40) {
            execute(&mut user, random.any_command());
            look(&mut user, &mut random);
        }

        let (last, mut steps) = (state_of(&user), 0);
        while user.editor.status().can_undo {
            look(user.does(Command::Undo), &mut random);
            steps += 1;
        }
        assert_eq!(drawings_of(&user), first, "seed {seed}");
        assert!(!user.editor.is_unsaved() && !user.editor.status().is_floating, "seed {seed}");
        for _ in 0..steps {
            look(user.does(Command::Redo), &mut random);
        }
        assert_eq!(state_of(&user), last, "seed {seed}");
    }
}
