//! Going back from the first generation.

use super::*;

const ORPHAN: &str = "3b2o3bo$2bo2bobobo$bobo2bo3bo$obobo2bobo$o2bobo2bo$bo2b3o2bo$2bo2bobo2bo$bobo2bobobo$\
                      o3bo2bobo$bobobo2bo$2bo3b2o!";

#[test]
fn a_parent_is_offered_at_the_first_generation_and_can_be_undone() {
    let mut user = User::of("#CXRLE Pos=1e30,-7\nx = 3, y = 3\nbo$2bo$3o!");
    let start = user.editor.document().clone();
    user.types(" ").is_refused(Command::FindParent, "b goes back");
    assert_eq!(user.types("b").editor.status().parent, None);
    user.is_refused(Command::Back, "no earlier generation");
    assert_eq!(user.editor.status().parent, Some(ParentStage::Offered));

    let parent = user.types("B").editor.document().clone();
    assert!(parent.generation.is_zero() && user.editor.is_unsaved() && user.editor.status().parent.is_none());
    assert_eq!(user.types(" ").pattern(), start.pattern);
    assert_eq!(user.types("b,B, , ").pattern(), start.pattern);
    assert_eq!(*user.types("z").editor.document(), parent);
    assert_eq!(*user.types("z").editor.document(), start);
    assert!(!user.editor.is_unsaved());
}

#[test]
fn later_edits_follow_a_parent_as_they_followed_the_pattern() {
    for (first, parent, edit) in [(0, "0", "3"), (7, "6", "9")] {
        let mut user = User::of(&format!("#CXRLE Gen={first}\nx = 3, y = 1\n3o!"));
        let edited = user.types(" , ").drags((3, 3), (3, 3)).pattern();
        assert_eq!(user.types("r,B").editor.generation().to_string(), parent);
        assert_eq!(user.goes_to(edit).pattern(), edited);
    }
}

#[test]
fn a_parent_travels_and_keeps_to_the_rule_and_the_board() {
    let mut user = User::of("x = 6, y = 4, rule = B36/S23:T6,4\no4bo$o$b2o$5bo!");
    let child = after(user.editor.document(), 1).pattern;
    user.editor.edit(|_| child.clone());
    user.editor.execute(Command::FindParent);
    jobs::send_away(&mut user);
    assert_ne!(user.pattern(), child);
    assert_eq!(after(user.editor.document(), 1).pattern, child);
}

#[test]
fn a_search_ends_with_escape_or_an_edit() {
    for command in [Command::Cancel, Command::Fill("50".into()), Command::Open("block".into())] {
        let mut user = User::of("glider");
        user.editor.execute(Command::FindParent);
        let job = user.job();
        assert_eq!(user.editor.status().parent, Some(ParentStage::Searching));
        let cells = user.does(command).pattern();
        assert!(!user.editor.wants(job.id) && user.editor.status().parent.is_none());
        user.run(job).unwrap();
        assert_eq!(user.pattern(), cells);
    }
}

#[test]
fn a_garden_of_eden_is_told_from_a_pattern_with_no_parent_nearby() {
    // Where cells are born beside any one cell, each parent leaves more than a dot.
    for (source, words) in [(ORPHAN, "Garden of Eden"), ("x = 1, y = 1, rule = B1/S\no!", "within 4 cells")] {
        let mut user = User::of(source);
        assert!(user.types("B").notice().contains(words), "{}", user.notice());
        assert!(!user.editor.status().can_undo);
    }
    let mut user = User::of("x = 2, y = 1, rule = B2/S/3\nAA!");
    user.is_refused(Command::Back, "no earlier generation");
    assert_eq!(user.editor.status().parent, None);
    user.is_refused(Command::FindParent, "two states");
}
