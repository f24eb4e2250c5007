//! No work is lost to a change of rule, a paste or a save.

use super::*;

#[test]
fn a_change_of_rule_or_board_holds_at_the_start() {
    for typed in ["B36/S23", "B3/S23:T90,40"] {
        for start in [Command::Reset, Command::Scrub(0.0), Command::GoTo("0".into())] {
            let mut user = User::of("gun");
            let changed = user.goes_to("50").does(Command::Rule(typed.into())).editor.document().clone();
            let status = user.does(start).editor.status();
            assert_eq!([status.rule, status.generation, status.population], [typed, "0", "36"]);
            let first = user.editor.document().clone();
            assert_eq!(*user.goes_to("80").editor.document(), after(&first, 80));
            assert_eq!(*user.types("z").editor.document(), changed);
        }
    }
    let mut user = User::of("block");
    let drawn = user.goes_to("5").drags((5, 5), (7, 5)).pattern();
    user.goes_to("9").does(Command::Rule("B36/S23".into())).types("r").goes_to("5");
    assert_eq!((user.pattern(), user.editor.status().rule), (drawn, "B36/S23".into()));
}

#[test]
fn a_small_board_keeps_the_cells_that_fit() {
    for (corner, far) in [((0, 0), (18, 9)), ((-17, -8), (18, 9)), ((12, 5), (0, 0)), ((4, 4), (-18, 4))] {
        let mut user = User::of("empty");
        let glider = user.points_at(corner).does(Command::Stamp("glider".into())).types("Enter").pattern();
        let kept = user.drags(far, far).does(Command::Rule(":P10,10".into())).pattern();
        let [was, is] = [&glider, &kept].map(|cells| cells.bounds().unwrap());
        assert_eq!(kept, glider.shifted(&is.left - &was.left, &is.top - &was.top));
        assert!(corner != (0, 0) || kept == glider, "what fits where it is stays there");
        assert!(user.notice().contains("only 5 of 6 cells"));
    }
}

#[test]
fn text_without_cells_changes_nothing_and_other_text_only_floats() {
    let mut user = User::of("glider");
    let glider = user.pattern();
    for text in ["...", "!!!", "#C a comment", "x = 0, y = 0\n!", "000\n000", "empty"] {
        assert!(user.tries(Command::PasteText(text.into())).is_err(), "{text}");
        assert_eq!(user.pattern(), glider);
    }
    user.is_refused(Command::Open("...".into()), "no live cells");
    for text in ["10", "boo!", "OOO\n", "x = 3, y = 1\n3o!", "xp2_7", "blinker"] {
        assert!(user.does(Command::PasteText(text.into())).editor.status().is_floating);
        assert_eq!(user.types("Escape").pattern(), glider);
    }
    assert!(user.does(Command::Open("x = 0, y = 0, rule = B3/S23:T9,9\n!".into())).editor.is_asking());
    assert_eq!(user.does(Command::Discard).editor.status().rule, "B3/S23:T9,9");
}

#[test]
fn a_floating_paste_is_saved_copied_and_rescued() {
    let mut user = User::of("glider");
    let shown = user.types("Ctrl+a,Ctrl+x,Ctrl+v,>").editor.document_with_paste();
    assert_eq!(shown.pattern.population(), 5u32.into());
    assert_eq!(user.editor.drawings_to_rescue(), std::slice::from_ref(&shown));
    assert!(user.types("Ctrl+c").notice().ends_with("population 5"));
    assert_eq!(user.editor.begin_save().unwrap().document, shown);
    assert!(!user.saves("a.rle").editor.is_unsaved());

    user.types("Ctrl+a,Ctrl+x").is_refused(Command::Cut, "no cells");
    assert_eq!(user.types("Ctrl+v,Enter").editor.status().population, "5");
}

#[test]
fn every_drawing_is_asked_about_until_it_is_saved() {
    let mut user = User::of("empty");
    let first = user.drags((0, 0), (2, 0)).pattern();
    let second = user.goes_to("10").drags((6, 6), (8, 6)).pattern();
    let last = user.goes_to("25").drags((-5, -5), (-5, -5)).pattern();
    user.types("n");
    for (drawing, asked, name) in [
        (last, "your edits", "empty.rle"),
        (second, "generation 10", "empty-10.rle"),
        (first, "generation 0", "empty-0.rle"),
    ] {
        assert!(user.editor.status().question.unwrap().contains(asked));
        assert_eq!(user.does(Command::Save).pattern(), drawing);
        assert_eq!(user.editor.suggested_path(), PathBuf::from(name));
        user.saves(name);
    }
    assert!(user.pattern().is_empty() && !user.editor.is_asking());
}

#[test]
fn a_file_is_updated_only_by_the_generation_that_it_holds() {
    let mut user = User::of("empty");
    user.drags((0, 0), (2, 0)).goes_to("25").drags((5, 5), (5, 5)).saves("a.rle");
    assert!(user.notice().ends_with("but not your drawing at generation 0"));
    assert!(user.drags((7, 7), (7, 7)).editor.is_update("a.rle".as_ref()));
    assert!(!user.types("r").editor.is_update("a.rle".as_ref()));

    let mut user = User::of("glider");
    user.saves("a.rle").does(Command::Open("block".into())).saves("a.rle").types("z");
    assert!(user.editor.path().is_some() && !user.editor.is_update("a.rle".as_ref()));
}

#[test]
fn the_last_download_of_each_drawing_is_kept() {
    let mut user = User::of("glider");
    let download = |user: &mut User| {
        let save = user.editor.begin_save().unwrap();
        user.editor.mark_downloaded(&save, "a.rle");
        assert!(user.notice().starts_with("download started") && !user.editor.is_unsaved());
        save.document
    };
    download(&mut user);
    assert!(user.editor.unconfirmed().is_empty());
    download(user.drags((5, 5), (5, 5)));
    let drawings = [download(user.drags((7, 7), (7, 7))), download(user.types("n").drags((1, 1), (1, 1)))];
    assert!(user.editor.unconfirmed().iter().map(|save| &save.document).eq(&drawings));
}
