use super::{GLIDER, document, glider};
use crate::{Cause, Pattern, ReadOptions, Rect, Rule, Topology, Transform};

fn options(grid: Option<&str>, at: Option<(i64, i64)>) -> ReadOptions {
    ReadOptions {
        topology: grid.map(|grid| grid.parse().unwrap()),
        at: at.map(Into::into),
        ..Default::default()
    }
}

#[test]
fn each_file_and_option_puts_the_glider_in_its_place() {
    let margins = ".....\n.....\n...O.\n....O\n..OOO\n.....";
    let on = |header: &str| format!("{header}\nbo$2bo$3o!");
    let mcell = "#MCell\n#BOARD 10x9\n#L .A$2.A$3A";
    for (text, grid, at, corner) in [
        (GLIDER, None, Some((7, -2)), (7, -2)),
        (GLIDER, Some("P10"), None, (-1, -1)),
        (GLIDER, Some("P10"), Some((0, 0)), (-5, -5)),
        (GLIDER, Some("T0,10"), Some((1, 1)), (1, -4)),
        (margins, None, None, (2, 2)),
        (margins, Some("P5,6"), None, (0, -1)),
        (margins, Some("P10"), Some((0, 0)), (-3, -3)),
        (&on("#CXRLE Pos=1,2\n#P 9 9"), Some("P10"), None, (1, 2)),
        (&on("#R 1 2"), None, Some((0, 0)), (0, 0)),
        (&on("x = 8, y = 6, rule = Life:T10"), None, None, (-4, -3)),
        (&on("x = 8, y = 6, rule = Life:T0,10"), None, None, (-4, -3)),
        (&on("x = 0, y = 3, rule = Life:T10"), None, None, (-5, -5)),
        (&on("x = 11, y = 3, rule = Life:T10"), None, None, (-5, -5)),
        (&on("x = 8, y = 6, rule = Life:T10"), Some(""), None, (0, 0)),
        (&on("x = 8, y = 6"), Some("T10"), None, (-4, -3)),
        (&on("x = 0, y = 0"), Some("T10"), None, (-1, -1)),
        (&on("x = 1, y = 1"), Some("T10"), None, (-1, -1)),
        (mcell, None, None, (-1, -1)),
        (mcell, Some(""), None, (0, 0)),
        ("#Life 1.05\n#P -4 1\n.*\n..*\n***", Some("P10"), None, (-4, 1)),
        ("#Life 1.05\n#P -4 1\n.*\n..*\n***", None, Some((5, 5)), (5, 5)),
    ] {
        let pattern = options(grid, at).parse("", text).unwrap().document.pattern;
        assert_eq!(pattern, glider().shifted(corner.0, corner.1), "{text} on {grid:?} at {at:?}");
    }
}

#[test]
fn triangles_and_blocks_keep_their_parity() {
    let blocks = "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15";
    for (rule, grid, corner) in [(blocks, "P10", (0, 0)), ("B4/S3L", "T10", (-1, -1))] {
        let text = format!("x = 3, y = 3, rule = {rule}:{grid}\nbo$2bo$3o!");
        assert_eq!(document(&text).pattern, glider().shifted(corner.0, corner.1));
    }
    let soup = options(Some("P6,4"), None);
    assert!(ReadOptions { rule: "B4/S3L".parse().ok(), ..soup }.resolve("random:6x4:0.9:1").is_ok());
    // On a torus that it fills, its last column goes round to be the first.
    let row = document("x = 6, y = 1, rule = B4/S3L:T6,4\no4bo!");
    assert_eq!(row.pattern, [(-2, 0), (-3, 0)].into_iter().collect());

    let odd = document(&format!("#CXRLE Pos=3,-5\nx = 1, y = 1, rule = {blocks}\no!"));
    let mut text = Vec::new();
    odd.write(&mut text, crate::Format::Rle).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("#CXRLE Pos=2,-6\nx = 2, y = 2") && text.ends_with("$bo!\n"), "{text}");
    assert_eq!(document(&text), odd);
}

#[test]
fn a_pattern_from_no_file_is_placed_by_its_frame() {
    let place = |frame| options(Some("P10"), None).place("", glider().shifted(20, 20).into(), frame);
    assert_eq!(place(None).unwrap().document.pattern, glider().shifted(-1, -1));
    assert_eq!(place(Some(Rect::new(20, 20, 10, 10))).unwrap().document.pattern, glider().shifted(-5, -5));
}

#[test]
fn cells_outside_the_grid_are_refused_or_counted_and_clipped() {
    let options = options(Some("P2,0"), Some((0, 0)));
    let error = options.parse("", GLIDER).unwrap_err();
    assert_eq!(error.cause(), Cause::OutsideGrid);
    assert!(error.message().starts_with("the pattern has 2 cells outside"), "{error}");

    let reading = ReadOptions { clip: true, strict: true, ..options }.parse("", GLIDER).unwrap();
    assert_eq!(reading.document.pattern, [(0, 0), (-1, 2), (0, 2)].into_iter().collect());
    assert_eq!(reading.warnings[0].message(), "dropped 2 cells outside the grid");
}

#[test]
fn another_rule_keeps_the_grid_and_folds_marks() {
    let options = ReadOptions { rule: Some(Rule::LIFE), ..Default::default() };
    let other = options.parse("", "x = 1, y = 1, rule = Unheard:T9\no!").unwrap().document;
    assert_eq!((other.rule, Ok(other.topology)), (Rule::LIFE, Topology::torus(9, 9)));

    let reading = options.parse("", "x = 3, y = 3, rule = LifeHistory\nBAD$.FC$EAC!").unwrap();
    assert_eq!((reading.document.pattern, reading.warnings.len()), (glider(), 2));

    assert_eq!(options.parse("", "x = 2, y = 1, rule = /2/3\nAB!").unwrap_err().cause(), Cause::Rule);
    let fading = Pattern::from_cells([((0, 0), 2)]);
    assert_eq!(options.place("", fading.into(), None).unwrap_err().cause(), Cause::Rule);
}

#[test]
fn only_dead_margins_on_the_plane_suggest_a_board() {
    let typed_board = |grid, text| options(grid, None).parse("", text).unwrap().typed_board;
    assert_eq!(typed_board(None, "0000\n0110\n0000"), Some((4, 3)));
    assert_eq!(typed_board(Some("P9"), "0000\n0110\n0000"), None);
    assert_eq!(typed_board(None, "010\n001\n111"), None);
    assert_eq!(document("!\n\n.O").pattern, [(1, 1)].into_iter().collect());
}

#[test]
fn a_move_may_not_part_cells_that_meet_across_an_edge() {
    let is_torn = |moved: Result<_, crate::Diagnostic>| {
        moved.is_err_and(|error| error.to_string().contains("would part cells"))
    };
    let on_torus = document("x = 8, y = 1, rule = B3/S23:T8,20\n2o5bo!");
    assert!(on_torus.shifted(3, 1).is_ok() && on_torus.transformed(Transform::FlipX).is_ok());
    assert!(is_torn(on_torus.transformed(Transform::Rot90)));

    let twisted = document("#CXRLE Pos=-1,-4\nx = 2, y = 8, rule = B3/S23:K20*,8\n2o7$2o!");
    assert!(twisted.transformed(Transform::FlipX).is_ok());
    assert!(is_torn(twisted.shifted(5, 0)));
}
