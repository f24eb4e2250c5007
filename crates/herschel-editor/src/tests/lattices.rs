//! Pointing at, moving and turning hexagons, triangles and blocks.

use super::*;
use crate::Turn;

const PAGE: Surface =
    Surface { width: 400, height: 700, is_smooth: true, drawing_zoom: 4.0, closest_zoom: 7.0, density: 1.0 };
const SHIPS: [&str; 3] = [
    "x = 4, y = 3, rule = B36/S12LV\nbobo$b2obo$2bo!",
    "x = 5, y = 5, rule = B2o/S2m34H\n2obo$b3o$o2bo$3b2o$b2obo!",
    "x = 3, y = 4, rule = M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15\n$b2o$o$b2o!",
];

fn on_page(source: &str) -> User {
    User::with(source, PAGE, Options::default().threads(1))
}

/// It does not change when a pattern is moved or turned as its rule allows.
fn populations_and_distances(document: &Document) -> Vec<(usize, i64)> {
    let lattice = document.rule.lattice();
    let measure = |generations| {
        let place =
            |cell: Point| lattice.project(lattice.middle([cell.x, cell.y].map(|at| at.to_f64() as i64)));
        let cells = Vec::from_iter(after(document, generations).pattern.cells().map(|(cell, _)| place(cell)));
        let squares =
            cells.iter().flat_map(|a| cells.iter().map(|b| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)));
        (cells.len(), (3.0 * squares.sum::<f64>()).round() as i64)
    };
    [0, 1, 7].map(measure).into()
}

#[test]
fn the_pointer_is_on_the_cell_that_is_drawn_under_it() {
    let mut random = Random(5);
    for rule in ["B2/S34H", "B4/S3L"] {
        let mut user =
            on_page(&format!("#CXRLE Pos=1000000000000000000000001,-8\nx = 1, y = 1, rule = {rule}\no!"));
        for _ in 0..200 {
            let dot = [PAGE.width, PAGE.height].map(|side| random.below(usize::from(side) * 8) as f64 / 8.0);
            let zoom = 2.0 + random.below(40) as f64 / 10.0 - user.editor.zoom();
            user.does(Command::Hover(dot[0], dot[1])).does(Command::Magnify(zoom));
            let (cell, view) = (user.editor.pointed().unwrap(), user.editor.view(0));
            let (column, row) = view.squares.viewport().dot_of(&cell);
            assert!(view.squares.viewport().rect().contains(&cell));
            let [a, _, c, d, e, f] = view.transform;
            let drawn = |&[x, y]: &[f64; 2]| {
                let [x, y] = [
                    view.start[0] + (column as f64 + x) * view.size,
                    view.start[1] + (row as f64 + y) * view.size,
                ];
                [a * x + c * y + e - dot[0], d * y + f - dot[1]]
            };
            let corners =
                Vec::from_iter(view.shapes.as_ref().unwrap()[(column + row) as usize % 2].iter().map(drawn));
            for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let depth = (from[0] * to[1] - from[1] * to[0]) / (to[0] - from[0]).hypot(to[1] - from[1]);
                assert!(depth > -view.size / 64.0, "{rule} at {dot:?}");
            }
        }
    }
}

#[test]
fn a_slanted_board_is_fitted_whole() {
    let user = on_page("x = 1, y = 1, rule = B2/S34H:T20,60\no!");
    let [left, right] = [(-10, 30), (10, -30)].map(|corner| user.editor.camera.dot_of(&corner.into())[0]);
    assert!((0.0..100.0).contains(&left) && (300.0..400.0).contains(&right), "{left} {right}");
}

#[test]
fn what_is_moved_turned_or_copied_keeps_its_future() {
    for ship in SHIPS {
        let mut user = User::of(ship);
        let future = populations_and_distances(user.goes_to("1").editor.document());
        let check = |user: &mut User, what: &str| {
            assert_eq!(populations_and_distances(user.editor.document()), future, "{what} in {ship}");
        };
        for turn in [Turn::Clockwise, Turn::FlipX, Turn::Anticlockwise, Turn::FlipY] {
            let before = user.pattern();
            check(user.does(Command::SelectAll).does(Command::Turn(turn)), "a turn");
            assert_ne!(user.pattern(), before);
        }
        for by in [(3, 0), (0, -3), (3, 3)] {
            let before = user.pattern();
            let [x, y] =
                [before.bounds().unwrap().left, before.bounds().unwrap().top].map(|at| at.to_f64() as i32);
            check(user.does(Command::SelectAll).drags((x, y), (x + by.0, y + by.1)), "a drag");
            assert_ne!(user.pattern(), before);
        }
        user.types("Ctrl+a,Ctrl+x");
        let copy: Document = user.editor.clipboard.as_ref().unwrap().1.parse().unwrap();
        assert_eq!(populations_and_distances(&copy), future, "a copy of {ship}");
        check(user.points_at((5, 2)).types("Ctrl+v,ArrowRight,Enter"), "a paste");
    }
}

#[test]
fn six_turns_bring_hexagons_back() {
    let mut user = User::of(SHIPS[1]);
    let start = user.pattern();
    assert_ne!(user.types("Ctrl+a,>,>,>,>").pattern(), start);
    assert_eq!(user.types(">,>").pattern(), start);
}
