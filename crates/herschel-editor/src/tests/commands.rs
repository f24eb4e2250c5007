//! What the keys and the pointer do to time, cells, files and the view.

use super::*;

#[test]
fn no_key_has_two_meanings() {
    let keys: Vec<_> = bindings().map(|(key, _)| key).collect();
    assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len());
}

#[test]
fn any_walk_through_time_shows_true_generations() {
    // The lesser memory holds few checkpoints.
    for memory in [1 << 30, 4 << 20] {
        let mut user = User::with("random:200x200:0.4:1", TEXT, Options::default().threads(1).memory(memory));
        let start = user.editor.document().clone();
        for generation in [1, 500, 499, 3, 700, 0, 250, 251, 1200, 699] {
            assert_eq!(*user.goes_to(&generation.to_string()).editor.document(), after(&start, generation));
        }
        assert_eq!(*user.types("b,Backspace, ,b,b").editor.document(), after(&start, 696));
        assert_eq!(*user.does(Command::Scrub(0.5)).editor.document(), after(&start, 600));
        assert_eq!(*user.types("r").editor.document(), start);
        user.is_refused(Command::Back, "no earlier generation");
        user.is_refused(Command::GoTo("ten".into()), "expected a whole number");
    }
}

#[test]
fn a_vast_generation_is_reached_and_stepped_back_from() {
    let mut user = User::of("gun");
    assert_eq!(user.goes_to("1e30").types("f").editor.status().generation, "1e30");
    let there = user.pattern();
    assert!(user.editor.camera.visible_cells().encloses(&there.bounds().unwrap()));
    assert!(user.editor.view(0).squares.as_bytes().iter().filter(|&&byte| byte != 0).count() > 30);
    assert_ne!(user.types("b").pattern(), there);
    assert_eq!(user.types(" ").pattern(), there);
}

#[test]
fn keys_that_outrun_the_engine_add_up_and_a_jump_can_be_stopped() {
    let mut user = User::of("random:300x300:0.4:1");
    [Command::Next, Command::Next, Command::Next, Command::Back]
        .into_iter()
        .for_each(|command| user.editor.execute(command));
    user.run_all_jobs().unwrap();
    assert_eq!(user.editor.status().generation, "2");

    let start = user.does(Command::Rule("B2/S".into())).editor.document().clone();
    user.editor.execute(Command::GoTo("1e9".into()));
    let first_slice = user.job();
    user.run(first_slice).unwrap();
    let second_slice = user.job();
    let stopped = user.types("Escape").editor.document().clone();
    assert!(stopped.generation > start.generation && !user.editor.wants(second_slice.id));
    user.run(second_slice).unwrap();
    assert_eq!(*user.editor.document(), stopped, "a late result is ignored");
    assert_eq!(stopped, after(&start, u64::try_from(&stopped.generation).unwrap() - 2));
    assert_eq!(user.editor.deadline(), None);
}

#[test]
fn it_runs_at_its_speed_and_asks_for_no_time_when_paused() {
    let mut user = User::of("blinker");
    let mut run = |keys: &str, steps: u32| {
        user.types(keys);
        let (start, first) = (user.now, user.editor.status().generation.parse::<u32>().unwrap());
        for _ in 0..steps {
            user.watches_a_step();
        }
        let time = user.editor.deadline().unwrap() - start;
        assert_eq!(user.types("Enter").editor.deadline(), None);
        (user.editor.status().generation.parse::<u32>().unwrap() - first, time.as_secs_f64().round())
    };
    assert_eq!(run("Enter", 15), (15, 1.0));
    assert_eq!(run("-,-,-,-,-,-,Enter", 3), (3, 3.0));
    assert_eq!(run("+,+,+,+,+,+,+,+,Enter", 60), (240, 1.0));
    assert_eq!(run("c,Enter", 2), (240, 1.0));
}

#[test]
fn running_out_of_memory_pauses_at_a_true_generation() {
    let mut user = User::with("random:64x64:0.3:1", TEXT, Options::default().threads(1).memory(1 << 20));
    let start = user.does(Command::Rule("B2/S".into())).editor.document().clone();
    let stopped = user.goes_to("1e6").editor.document().clone();
    assert!(user.editor.status().notice.unwrap().text.contains("memory ran out"));
    assert_eq!(stopped, after(&start, u64::try_from(&stopped.generation).unwrap()));
}

#[test]
fn a_stroke_has_no_gaps_and_is_one_step_of_undo() {
    let mut user = User::of("empty");
    let line = cells(&[(0, 0), (1, 1), (2, 2), (3, 3)]);
    assert_eq!(user.drags((0, 0), (3, 3)).pattern(), line);
    assert_eq!(user.drags((1, 1), (2, 2)).pattern(), cells(&[(0, 0), (3, 3)]));
    assert_eq!(user.types("z").pattern(), line);
    assert!(user.types("Ctrl+z").pattern().is_empty());
    user.is_refused(Command::Undo, "nothing to undo");
    assert_eq!(user.types("Z").pattern(), line);
    assert_eq!(
        user.points_at((5, 5)).does(Command::Press(Button::Main)).does(Command::Abort).pattern(),
        line
    );
    user.types("1,[").is_refused(Command::Press(Button::Main), "zoom in");
}

#[test]
fn an_edit_in_mid_run_changes_the_future_and_stays_until_an_earlier_edit() {
    let mut user = User::of("glider");
    let start = user.editor.document().clone();
    let edited = user.goes_to("40").goes_to("8").drags((-5, 0), (-3, 0)).editor.document().clone();
    assert_eq!(*user.goes_to("40").editor.document(), after(&edited, 32));
    assert_eq!(*user.goes_to("8").editor.document(), edited);
    assert_eq!(*user.types("b").editor.document(), after(&start, 7));
    assert!(user.editor.status().notice.unwrap().text.contains("edit at generation 8 stays"));
    assert_eq!(*user.types(" ").editor.document(), edited);
    assert_eq!(*user.does(Command::Scrub(0.0)).editor.document(), start);
    assert_eq!(*user.does(Command::Scrub(1.0)).editor.document(), after(&edited, 32));

    user.goes_to("6").types("Enter");
    for generation in 7..=10u32 {
        assert_eq!(*user.watches_a_step().editor.generation(), generation.into());
    }
    assert_eq!(*user.editor.document(), after(&edited, 2));

    let earlier = user.goes_to("4").drags((9, -9), (9, -7)).editor.document().clone();
    assert!(user.editor.status().notice.unwrap().text.contains("replaces those at later"));
    assert_eq!(*user.goes_to("40").editor.document(), after(&earlier, 36));
    assert_eq!(*user.types("z").does(Command::Scrub(1.0)).editor.document(), edited);
}

#[test]
fn a_change_of_rule_is_passed_in_both_directions() {
    let mut user = User::of("block");
    user.goes_to("5").does(Command::Rule("B3/S23/C5".into())).does(Command::State(4));
    let status = user.types("b").editor.status();
    assert_eq!((status.rule.as_str(), status.state), ("B3/S23", 1));
    assert_eq!(user.types(" ").editor.status().states.len(), 5);
}

#[test]
fn only_saving_the_drawing_itself_makes_it_safe() {
    let mut user = User::of("empty");
    let drawn = user.drags((0, 0), (1, 0)).pattern();
    assert!(user.goes_to("3").saves("a.rle").editor.is_unsaved());
    assert!(
        user.editor
            .status()
            .notice
            .unwrap()
            .text
            .ends_with("3 in a.rle, but not your drawing at generation 0")
    );
    assert!(!user.types("r").saves("a.rle").goes_to("3").saves("b.rle").editor.is_unsaved());
    assert!(user.saves("a.rle").editor.is_unsaved());

    let later = user.drags((4, 4), (4, 4)).pattern();
    let latest = user.goes_to("6").drags((8, 8), (8, 8)).pattern();
    let kept: Vec<_> =
        user.goes_to("9").editor.drawings_to_rescue().into_iter().map(|document| document.pattern).collect();
    assert_eq!(kept, [latest, later, drawn]);

    let mut user = User::of("glider");
    assert!(!user.goes_to("3").saves("a.rle").types("r").editor.is_unsaved());
    assert!(!user.types("Ctrl+a,Delete,z").editor.is_unsaved());
    assert!(user.types("Z").saves("a.rle").types("z,q").editor.is_asking());
}

#[test]
fn saving_as_the_answer_saves_the_drawing_and_goes_on() {
    let mut user = User::of("empty");
    let drawn = user.drags((0, 0), (1, 0)).pattern();
    assert_eq!(user.goes_to("3").types("q").does(Command::Save).pattern(), drawn);
    assert_eq!(user.saves("a.rle").editor.take_effects(), [Effect::Quit]);

    user.drags((5, 5), (5, 5)).does(Command::Open("glider".into())).does(Command::Save);
    assert_eq!(user.saves("a.rle").editor.status().name, "glider");

    // A save that was given up does not make the next one quit.
    user.drags((5, 5), (5, 5)).types("q").does(Command::Save).does(Command::Save).saves("b.rle");
    assert_eq!(user.editor.take_effects(), []);
}

#[test]
fn after_a_copy_too_large_to_spell_out_other_text_is_still_read() {
    let mut user = User::of("random:2048x2048:1:1");
    let effects = user.types("Ctrl+c").editor.take_effects();
    let [Effect::Clipboard(token)] = &effects[..] else { panic!("nothing was copied") };
    assert!(token.len() < 100);
    assert_eq!(user.does(Command::PasteText("2o$o!".into())).types("O").editor.status().population, "3");
    assert!(user.does(Command::PasteText(token.clone())).editor.status().is_floating);
}

#[test]
fn a_rule_alone_keeps_the_board() {
    let mut user = User::of("glider");
    for (typed, wanted) in [
        (":T30,20", "B3/S23:T30,20"),
        ("HighLife", "B36/S23:T30,20"),
        (":plane", "B36/S23"),
        (":P9,9", "B36/S23:P9,9"),
        ("Life: Plane", "B3/S23"),
    ] {
        assert_eq!(user.does(Command::Rule(typed.into())).editor.status().rule, wanted);
    }
}

#[test]
fn a_fill_that_would_hold_up_the_keys_is_refused_with_a_size_that_fits() {
    let mut user = User::of("empty");
    for board in [":T30000,30000", ":P4000000,1"] {
        user.does(Command::Rule(board.into())).is_refused(Command::Fill("50".into()), "up to 2,048×2,048");
    }
    user.does(Command::Rule(":T2048,2048".into())).does(Command::Fill("100".into()));
    assert_eq!(user.editor.status().population, "4,194,304");
}

#[test]
fn the_whole_is_judged_from_its_latest_edit() {
    let mut user = User::of("r-pentomino");
    for generation in ["100", "1595"] {
        let answer = user.goes_to(generation).asks();
        assert_eq!(answer.lines[..2], ["From generation 0:", "Known as: R-pentomino."]);
        assert!(answer.lines[2].starts_with("It settles at generation 1103 into 116 cells: 8 blocks"));
        assert_eq!(answer.summary[2], "It settles at generation 1103 into 116 cells.");
        assert_eq!(answer.summary[3], answer.lines[3]);
    }
    assert!(user.types("Ctrl+a").asks().lines[2].contains("generation 1103"));
    assert!(User::of("gun").goes_to("1e7").asks().lines.concat().contains("It is a gun of period 30."));

    let mut user = User::of("diehard");
    for generation in ["100", "200"] {
        assert_eq!(user.goes_to(generation).asks().lines.last().unwrap(), "It dies out at generation 130.");
    }
    let answer = user.drags((0, 0), (1, 0)).does(Command::Leave).goes_to("300").asks();
    assert_eq!(answer.lines, ["From generation 200:", "It dies out at generation 201."]);
    assert_eq!(user.goes_to("150").asks().lines.last().unwrap(), "It dies out at generation 130.");
}

#[test]
fn marks_lie_on_the_objects_long_after_the_edit() {
    let mut user = User::of("empty");
    user.goes_to("7").does(Command::Stamp("r-pentomino".into())).types("Enter");
    let answer = user.goes_to("1602").types("f").asks();
    assert!(answer.lines.concat().contains("settles at generation 1110"));
    for (name, count, population) in [("block", 8, 4u32), ("glider", 6, 5), ("blinker", 4, 3)] {
        let row = answer.census.iter().position(|(_, other)| other == name).unwrap();
        let marks = user.does(Command::Highlight(row)).editor.marks();
        let populations = marks.iter().map(|mark| user.pattern().cropped(mark).population());
        assert_eq!(Vec::from_iter(populations), vec![population.into(); count], "{name}");
    }
    user.goes_to("1e30").asks();
    assert_eq!(user.types("W").editor.marks().len(), 8);
}

#[test]
fn a_part_does_not_claim_to_have_just_settled() {
    let mut user = User::of("empty");
    user.does(Command::Open("2o$2o3$6bo$7bo$5b3o!".into())).drags((-9, -5), (-7, -5));
    let answer = user.goes_to("4").types("v").drags((-1, -1), (11, 11)).asks();
    assert!(answer.lines[0].starts_with("It has settled by generation 4 into 9 cells"), "{:?}", answer.lines);
}

#[test]
fn the_keyboard_alone_draws_and_selects() {
    let mut user = User::of("empty");
    let row = user.types("k, ,ArrowRight, ,ArrowRight, ,ArrowRight, , ").pattern();
    assert_eq!(user.types("Shift+ArrowLeft,Delete").pattern().population(), 2u32.into());
    assert_eq!(user.types("z,Escape, ").pattern().bounds().map(|bounds| bounds.height), Some(3.into()));
    assert_eq!(user.types(" ").pattern(), row);
}

#[test]
fn a_selection_is_cut_turned_and_pasted() {
    let mut user = User::of("glider");
    let glider = user.pattern();
    assert!(user.types("v").drags((0, 0), (2, 2)).types("Ctrl+x").pattern().is_empty());
    let [Effect::Clipboard(text)] = &user.editor.take_effects()[..] else { panic!("nothing was copied") };
    assert_eq!(text.parse::<Document>().unwrap().pattern, glider);

    // What was copied here comes back through the system's clipboard with other line ends.
    assert!(user.does(Command::PasteText(text.replace('\n', "\r"))).points_at((6, 6)).pattern().is_empty());
    assert_eq!(user.types("x,ArrowRight,Enter").pattern(), cells(&[(7, 5), (6, 6), (6, 7), (7, 7), (8, 7)]));
    assert_eq!(
        user.types("Ctrl+v,Escape,Ctrl+a,y,>").pattern(),
        cells(&[(8, 5), (7, 5), (8, 6), (6, 6), (8, 7)])
    );

    let uneven = user.drags((3, 4), (8, 8)).pattern();
    for keys in [">,>,>,>", "<,>", "x,x", "x,y,<,<"] {
        assert_eq!(user.types(keys).pattern(), uneven, "{keys}");
    }
}

#[test]
fn nothing_is_put_off_a_board() {
    let mut user = User::of("empty");
    user.does(Command::Rule(":P6,4".into())).drags((0, 0), (9, 0));
    assert_eq!(user.pattern(), cells(&[(0, 0), (1, 0), (2, 0)]));
    user.is_refused(Command::Press(Button::Main), "off the board");
    user.does(Command::Stamp("glider".into())).is_refused(Command::Enter, "off the board");
    assert_eq!(
        user.types("Escape").does(Command::Fill("100%".into())).pattern(),
        Pattern::filled(&Rect::new(-3, -2, 6, 4), 1)
    );
    user.types("Ctrl+a").is_refused(Command::Turn(Turn::Clockwise), "off the board");
    user.is_refused(Command::Fill("200".into()), "from 0 to 100");
    user.does(Command::Rule("B3/S23:T2,2".into()));
    assert!(user.editor.status().notice.unwrap().text.contains("only 4 of 24 cells"));
}

#[test]
fn the_palette_follows_the_rule() {
    let mut user = User::of("empty");
    user.is_refused(Command::State(2), "no state 2");
    user.is_refused(Command::Rule("B9/S".into()), "9");
    user.does(Command::Rule("B2/S/C4".into())).types(".,.").drags((0, 0), (0, 0)).types(".,.");
    user.types("p").drags((0, 0), (0, 0)).drags((2, 0), (2, 0));
    assert_eq!(user.pattern(), Pattern::from_cells([((0, 0), 3), ((2, 0), 3)]));
    assert!(user.types("Ctrl+c").does(Command::Rule("Life".into())).pattern().is_empty());
    assert_eq!(user.editor.status().state, 1);
    user.is_refused(Command::Paste, "state 3");
}

#[test]
fn a_change_of_rule_folds_marks() {
    let mut user = User::of("x = 4, y = 1, rule = LifeHistory\nABCD!");
    assert_eq!(user.does(Command::Rule("Life".into())).pattern(), [(0, 0), (2, 0)].into_iter().collect());
}

#[test]
fn unsaved_edits_are_asked_about() {
    let mut user = User::of("block");
    assert_eq!(user.types(" ,q").editor.take_effects(), [Effect::Quit]);
    let edited = user.drags((5, 5), (5, 5)).pattern();
    let circuit = Command::PasteText("x = 3, y = 1, rule = WireWorld\nABC!".into());
    for command in [Command::Quit, Command::New, Command::Open("glider".into()), circuit] {
        assert!(user.does(command).editor.is_asking());
        assert_eq!(user.types("Escape").does(Command::Discard).pattern(), edited);
    }
    assert_eq!(user.editor.take_effects(), []);
    user.is_refused(Command::PasteText("x = 3, y = 1\n3o$0o!".into()), "the pasted text:2:");

    assert!(user.types("n").does(Command::Discard).pattern().is_empty());
    assert!(user.types("z").editor.is_unsaved());
    assert!(!user.saves("a.rle").editor.is_unsaved());
    assert_eq!(
        user.does(Command::PasteText("2o$o!".into())).types("O").pattern(),
        cells(&[(0, 0), (1, 0), (0, 1)])
    );
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_however_far_out() {
    let smooth = Surface {
        width: 1000,
        height: 700,
        is_smooth: true,
        drawing_zoom: 4.0,
        closest_zoom: 7.0,
        density: 1.0,
    };
    for surface in [TEXT, smooth] {
        let mut user = User::with("glider", surface, Options::default());
        let cell =
            user.goes_to("2^300").types("f").does(Command::Hover(30.5, 21.5)).editor.pointed().unwrap();
        assert!(user.editor.camera.visible_cells().encloses(&user.pattern().bounds().unwrap()));
        for command in [Command::Zoom(1), Command::Magnify(-0.7), Command::Scale(1), Command::Scale(0)] {
            let Point { x, y } = user.does(command).editor.pointed().unwrap();
            assert!(Rect::new(x, y, 1, 1).grown(1).contains(&cell));
        }
    }
}

#[test]
fn the_view_shows_each_cell_where_the_pointer_finds_it() {
    let smooth = Surface {
        width: 300,
        height: 201,
        is_smooth: true,
        drawing_zoom: 4.0,
        closest_zoom: 7.0,
        density: 1.0,
    };
    for (surface, zoom) in [(TEXT, 0.0), (TEXT, 2.0), (smooth, 1.7)] {
        let mut user = User::with("random:300x300:0.5:1", surface, Options::default());
        let view =
            user.types("1").does(Command::Magnify(zoom)).does(Command::Drag(13.3, -7.1)).editor.view(0);
        for (x, y) in (0..80).map(|at| (f64::from(at * 2) + 0.5, f64::from(at) + 0.5)) {
            assert_eq!(view.byte_at(x, y), user.pattern().get(user.editor.camera.cell_at([x, y])));
        }
    }
}

#[test]
fn following_keeps_a_ship_in_view() {
    let mut user = User::of("glider");
    let is_in_view =
        |user: &mut User| user.editor.camera.visible_cells().encloses(&user.pattern().bounds().unwrap());
    user.types("Enter");
    for _ in 0..200 {
        assert!(!user.watches_a_step().editor.status().is_lost);
    }
    assert!(is_in_view(user.goes_to("400")) && user.editor.status().is_following);
    assert!(!is_in_view(user.types("t").goes_to("800")), "the user has turned it off");
    assert!(user.editor.status().is_lost);
    assert!(is_in_view(user.types("t")) && is_in_view(user.goes_to("9000")));
    assert!(user.does(Command::Drag(500.0, 0.0)).types(" ").editor.status().is_lost, "the user looked away");
    assert!(is_in_view(user.types("f").goes_to("20000")));
    assert!(!User::of("diehard").goes_to("130").editor.status().is_lost);
}

#[test]
fn the_next_pattern_starts_at_the_usual_speed_with_its_own_pen() {
    let mut user = User::of("glider");
    let status = user.types("+,+,+,c,t").does(Command::Open("blinker".into())).editor.status();
    assert_eq!((status.speed.as_str(), status.is_calm, status.is_following), ("15/s", true, false));
    let status = user.does(Command::Open("x = 3, y = 1, rule = WireWorld\nABC!".into())).editor.status();
    assert_eq!(status.states[usize::from(status.state)].label, "3 wire");
    assert_eq!(user.does(Command::State(1)).drags((0, 3), (0, 3)).editor.status().state, 1);
    assert_eq!(user.does(Command::Rule("B36/S23".into())).editor.status().rule_name, Some("HighLife"));
}

#[test]
fn notes_leave_out_the_settings_of_mcell() {
    let user = User::of(
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 20\n#CCOLORS 9\n#DIV #SYSTEM,act=0\n#D A row\n#L 3A\n",
    );
    assert_eq!(user.editor.document().comments, ["A row"]);
}

#[test]
fn numbers_out_of_range_change_nothing() {
    let mut user = User::of("glider");
    for command in [Command::Hover(f64::NAN, 0.0), Command::Drag(1e300, 0.0), Command::Magnify(f64::INFINITY)]
    {
        user.is_refused(command, "out of range");
    }
    user.is_refused(Command::Resize(60000, 60000), "too large");
    for command in [
        Command::Magnify(-9e5),
        Command::Resize(0, 0),
        Command::Fit,
        Command::Scale(255),
        Command::Scrub(-3.0),
    ] {
        assert!(!user.does(command).editor.view(0).squares.as_bytes().is_empty());
    }
}

#[test]
fn what_is_this_answers_for_the_whole_a_selection_or_an_object() {
    let mut user = User::of("r-pentomino");
    let answer = user.asks();
    assert!(answer.title.contains("whole") && answer.lines.concat().contains("generation 1103"));
    assert_eq!(answer.census[0], ("8".into(), "block".into()));
    assert_eq!(user.types("W").editor.status().generation, "1,103");
    assert_eq!(user.editor.view(0).marks.len(), 8);
    let gliders = answer.census.iter().position(|(_, name)| name == "glider").unwrap();
    assert_eq!(
        user.does(Command::Highlight(gliders)).goes_to("2000").types("f").editor.view(0).marks.len(),
        6
    );

    // In some phases a pentadecathlon is in two pieces.
    let mut user = User::of("pentadecathlon");
    user.points_at((-12, -6)).does(Command::Stamp("beehive".into())).types("Enter");
    for _ in 0..15 {
        let own = user.types(" ").pattern().cells_in(&Rect::new(-6, -9, 30, 30)).next().unwrap().0;
        let answer = user.points_at((i32::try_from(&own.x).unwrap(), i32::try_from(&own.y).unwrap())).asks();
        assert!(
            answer.title.contains("object") && answer.lines[0].contains("pentadecathlon"),
            "{:?}",
            answer.lines
        );
    }
    let answer = user.types("v").drags((-15, -8), (-9, -4)).asks();
    assert!(answer.title.contains("selection") && answer.lines[0].contains("beehive"));
    assert!(answer.summary.concat().contains("isotropic rules, from B/S2ck to "));
}

#[test]
fn other_peoples_text_is_made_harmless() {
    let user = User::of("#N a\x1b[2Jb\n#C c\x07d\n3o!");
    let all = user.editor.status().name + &user.editor.notes().concat() + &user.editor.stem();
    assert!(all.contains("[2Jb") && !all.contains(char::is_control), "{all}");
    let gun = User::of(Builtin::named("gun").unwrap().name()).editor;
    assert_eq!(gun.suggested_path(), PathBuf::from("gosper-glider-gun.rle"));
}

#[test]
fn the_old_pattern_goes_on_while_a_slow_one_is_read() {
    let mut user = User::of("blinker");
    let start = |user: &mut User, text: &str| {
        user.editor.apply(Command::Open(text.into())).unwrap();
        user.job()
    };
    let finish = |user: &mut User, job| user.run(job).map(|()| user.editor.status());

    let job = start(&mut user, "acorn");
    let status = user.types(" ,]").editor.status();
    assert_eq!((status.generation.as_str(), status.notice.unwrap().text.contains("reading")), ("1", true));
    user.is_refused(Command::Open("glider".into()), "still being read");
    assert_eq!(finish(&mut user, job).unwrap().name, "acorn");

    for change_of_mind in [Command::Cancel, Command::Save] {
        let job = start(&mut user, "glider");
        assert!(user.does(change_of_mind).editor.status().notice.is_none());
        assert_eq!(finish(&mut user, job).unwrap().name, "acorn");
    }

    let job = start(&mut user, "3o$0o!");
    assert!(finish(&mut user, job).is_err());

    let job = start(&mut user, "glider");
    user.types("k, ");
    assert!(finish(&mut user, job).unwrap().question.is_some(), "edits made meanwhile are asked about");
}

#[test]
fn a_rule_that_is_found_late_does_not_change_another_pattern() {
    let mut user = User::of("blinker");
    user.editor.apply(Command::Rule("HighLife".into())).unwrap();
    let job = user.job();
    user.does(Command::Open("glider".into())).run(job).unwrap();
    assert_eq!(user.editor.status().rule, "B3/S23");
}

#[test]
fn each_random_fill_is_new() {
    let mut user = User::of("empty");
    let [first, second] = [(); 2].map(|()| user.does(Command::Fill("50".into())).pattern());
    assert_ne!(first, second);
}
