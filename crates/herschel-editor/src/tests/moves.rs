//! Dragging a selection, and placing a paste.

use super::*;

#[test]
fn a_dragged_selection_moves_over_other_cells_and_leaves_them() {
    let mut user = User::of("empty");
    let drawn = user.drags((0, 0), (1, 0)).drags((5, 1), (5, 1)).pattern();
    user.types("v").drags((0, 0), (1, 1)).points_at((1, 1)).does(Command::Press(Button::Main));
    let shown = user.points_at((5, 1)).editor.view(0).squares;
    assert_eq!(user.pattern(), drawn, "nothing is edited before the release");
    assert_eq!(user.does(Command::Release).pattern(), cells(&[(4, 0), (5, 0), (5, 1)]));
    assert_eq!(user.editor.view(0).squares, shown);
    assert_eq!(user.drags((4, 0), (4, -3)).pattern(), cells(&[(4, -3), (5, -3), (5, 1)]));
    assert_eq!(user.types("z,z").pattern(), drawn);
    assert_eq!(user.drags((0, 0), (0, 0)).editor.selected(), None);

    user.does(Command::Rule(":P14,6".into())).drags((0, 0), (1, 0)).drags((0, 0), (-12, 9));
    assert_eq!(user.pattern(), cells(&[(-7, 2), (-6, 2), (5, 1)]), "it stops at the edges");
}

#[test]
fn the_pen_drags_what_select_all_has_selected() {
    let mut user = User::of("block");
    let block = user.pattern();
    assert_eq!(user.does(Command::SelectAll).drags((0, 0), (3, 2)).pattern(), block.shifted(3, 2));
}

#[test]
fn a_paste_follows_a_finger_and_stays_selected_until_time_passes() {
    let mut user = User::of("block");
    let block = user.pattern();
    user.points_at((6, 3)).does(Command::PasteText("5o!".into())).does(Command::Leave);
    let [x, y] = user.editor.camera.dot_of(&Point::new(4, 3));
    user.does(Command::Touch(x, y)).points_at((4, 5));
    let row = |left, top| block.union(&Pattern::filled(&Rect::new(left, top, 5, 1), 1));
    assert_eq!(user.editor.document_with_paste().pattern, row(4, 5));
    assert_eq!(user.does(Command::Release).editor.selected(), Some(&Rect::new(4, 5, 5, 1)));
    assert_eq!(user.drags((5, 5), (0, 0)).drags((0, 0), (0, -4)).pattern(), row(-1, -4));
    assert_eq!(user.types(" ").editor.selected(), None);
}

#[test]
fn a_paste_from_elsewhere_can_be_opened_with_its_rule_and_name() {
    let mut user = User::of("block");
    user.does(Command::PasteText("#N Row\nx = 3, y = 1, rule = B36/S23\n3o!".into()));
    assert!(user.notice().contains("made for B36/S23"));
    let status = user.types("O").editor.status();
    assert_eq!([status.name, status.rule, status.population], ["Row", "B36/S23", "3"]);
    user.types("Ctrl+c,Ctrl+v").is_refused(Command::OpenPaste, "no pattern from elsewhere");
}
