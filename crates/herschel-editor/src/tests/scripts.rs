//! Following LifeViewer's scripts, and any rate.

use super::calls::Page;
use super::*;
use crate::scene::Scene;
use serde_json::json;

/// 400×300 CSS pixels.
const SCREEN: Surface =
    Surface { width: 800, height: 600, is_smooth: true, drawing_zoom: 5.0, closest_zoom: 8.0, density: 2.0 };

fn following(script: &str, cells: &str) -> User {
    let mut user = User::with("block", SCREEN, Options::default().threads(1));
    let reading = ReadOptions::default().parse("", &format!("#C [[ {script} ]]\n{cells}")).unwrap();
    user.editor.show(Scene { follows_script: true, ..reading.into() });
    user
}

fn glider(script: &str) -> User {
    following(script, "bo$2bo$3o!")
}

impl User {
    fn dot_of(&self, x: i32, y: i32) -> [f64; 2] {
        self.editor.camera.dot_of(&Point::new(x, y))
    }

    /// The generations that are shown, until it pauses or there are so many.
    fn watches(&mut self, most: usize) -> Vec<u64> {
        let next = |_| {
            self.editor.deadline()?;
            u64::try_from(&self.watches_a_step().editor.displayed().document.generation).ok()
        };
        (0..most).map_while(next).collect()
    }
}

#[test]
fn a_script_gives_the_view_speed_theme_and_grid() {
    let mut user = glider("ZOOM 8 X 10 Y -2.5 GPS 5 THEME Book GRID OFF");
    assert_eq!([user.dot_of(11, -1), user.dot_of(12, 0)], [[400.0, 308.0], [416.0, 324.0]]);
    let status = user.editor.status();
    assert_eq!((&*status.speed, status.is_running), ("5/s", false));
    assert_eq!((user.editor.theme, user.editor.has_grid), (Theme::Light, false));

    user.editor.set_surface(Surface { width: 200, height: 100, density: 1.0, ..SCREEN }).unwrap();
    assert_eq!([user.dot_of(11, -1), user.dot_of(12, 0)], [[100.0, 54.0], [108.0, 62.0]]);
    assert_eq!(glider("Z -4").editor.zoom(), -1.0);
    assert_eq!(glider("STEP 8 THEME 1").editor.status().speed, "step 8");
    assert!(glider("AUTOFIT").editor.status().is_following);
}

#[test]
fn waypoints_text_and_wild_numbers_leave_the_view_alone_and_are_listed_once() {
    let script = "COLOR GRID Red ZOOM 0 X 1e300 GPS -1 STEP nan TRACK 1/0 0 \"ZOOM 2\" STARS STARS \
        T 100 ZOOM 4 X 9 GPS 1 THEME 6 T 200 POI STOP 1 AUTOSTART";
    let (mut user, plain) = (glider(script), glider(""));
    assert_eq!((user.dot_of(9, 9), user.editor.theme), (plain.dot_of(9, 9), Theme::Dark));
    assert_eq!((user.watches(3), user.editor.status().speed), (vec![1, 2, 3], "15/s".into()));
    let note = "Herschel ignores these parts of the script: COLOR, ZOOM, X, GPS, STEP, TRACK, messages, STARS, T, POI.";
    assert!(user.editor.notes().contains(&note.into()), "{:?}", user.editor.notes());
    assert!(plain.editor.notes().iter().all(|line| !line.contains("ignores")));
}

#[test]
fn a_page_follows_a_script_if_it_asks_to_and_does_not_start_under_reduced_motion() {
    let pattern = "#C [[ AUTOSTART ZOOM 4 THEME Mono ]]\n3o!";
    for (follows, is_calm, is_shown_first) in (0..8).map(|bits| (bits & 1 == 1, bits & 2 == 2, bits & 4 == 4))
    {
        let surface = json!({"width": 800, "height": 600, "density": 2, "isDark": false, "isCalm": is_calm});
        let mut page = Page::new();
        if is_shown_first {
            page.sends(json!({"surface": surface}), b"");
        }
        page.gets(json!({"open": {"pattern": pattern, "follows": true, "followsScript": follows}}));
        let editor = &page.sends(json!({"surface": surface}), b"").host.editor;
        let status = editor.status();
        assert_eq!((status.is_running, status.is_following), (follows && !is_calm, !follows));
        assert_eq!((editor.zoom() == 3.0, editor.theme == Theme::Dark), (follows, follows));
    }
}

#[test]
fn stop_and_loop_are_exact_at_any_step() {
    let mut user = glider("AUTOSTART STEP 7 STOP 17");
    assert_eq!(user.watches(9), [7, 14, 17]);
    assert_eq!(user.types("Enter").watches(2), [24, 31]);
    assert_eq!(glider("AUTOSTART LOOP 3").watches(7), [1, 2, 0, 1, 2, 0, 1]);
    assert_eq!(glider("AUTOSTART STEP 7 LOOP 10").watches(4), [7, 4, 1, 8]);

    let mut user = following("AUTOSTART STEP 7 LOOP 10 STOP 2", "#CXRLE Gen=100\nbo$2bo$3o!");
    let start = user.editor.document().clone();
    assert_eq!(user.watches(9), [102]);
    assert_eq!(user.types("Enter").watches(9), [109, 102]);
    assert_eq!(*user.editor.document(), after(&start, 2));
    assert_eq!(user.goes_to("500").types("Enter").watches(1), [100]);
}

#[test]
fn a_pattern_that_is_shown_from_previews_stops_whole() {
    let soup = Document::resolve("random:300x300:0.4:1").unwrap();
    let mut text = Vec::new();
    soup.write(&mut text, herschel::Format::Rle).unwrap();
    for stop in 20..24 {
        let mut user = following(&format!("AUTOSTART ZOOM 16 STOP {stop}"), str::from_utf8(&text).unwrap());
        assert_eq!(user.watches(99).last(), Some(&stop));
        assert_eq!(user.pattern(), after(&soup, stop).pattern);
    }
}

#[test]
fn the_camera_tracks_until_the_user_pans_or_edits() {
    let mut user = glider("TRACK 1/4 1/4 ZOOM 4");
    let start = user.dot_of(0, 0);
    assert_eq!(user.goes_to("4000").dot_of(1000, 1000), start);
    let zoomed = user.does(Command::Zoom(1)).dot_of(1000, 1000);
    assert_eq!(user.does(Command::Resize(800, 600)).goes_to("8").dot_of(2, 2), zoomed);
    let panned = user.does(Command::Drag(5.0, 0.0)).dot_of(0, 0);
    assert_eq!(user.goes_to("40").dot_of(0, 0), panned);

    let mut user = glider("TRACKLOOP 4 1/4 1/4 AUTOSTART");
    let start = user.dot_of(0, 0);
    assert_eq!((user.watches(4), user.dot_of(0, 0)), (vec![1, 2, 3, 0], start));
    user.types("Enter").drags((-5, -5), (-5, -5)).types("Enter");
    assert_eq!((user.watches(5), user.dot_of(0, 0)), (vec![1, 2, 3, 4, 5], start));

    assert!(glider("TRACK 1/4 1/4").goes_to("1e30").editor.status().is_following);
}

#[test]
fn another_pattern_is_free_of_the_script() {
    let mut user = glider("STOP 1 LABEL 0 0 16 \"a\"");
    assert_eq!(user.editor.view(0).labels.len(), 1);
    assert_eq!(user.does(Command::Open("blinker".into())).types("Enter").watches(3), [1, 2, 3]);
    assert_eq!(user.editor.view(0).labels, []);
}

#[test]
fn labels_lie_on_the_grid_and_show_at_their_zooms_and_times() {
    let mut user = glider(
        "ZOOM 8 X 0 Y 0 LABEL 1 1 8 \"a  <b>\\nc\" LABEL 9000 0 8 \"far\" LABEL 0 0 1 \"from afar\" \
        COLOR LABEL 255 0 16 LABELSIZE 10 LABELT 4 8 0 LABELTRACK 1 0 LABEL 0 0 4 \"at #G\"",
    );
    let ink = user.editor.view(0).palette.text.to_string();
    let label =
        |text: &str, x, y, size, colour: &str| Label { text: text.into(), x, y, size, colour: colour.into() };
    assert_eq!(user.editor.view(0).labels, [label("a <b>\nc", 408.0, 308.0, 36.0, &ink)]);
    assert_eq!(user.goes_to("6").editor.view(0).labels[1], label("at 6", 424.0, 292.0, 40.0, "#ff0010"));
    assert_eq!(user.does(Command::Scale(1)).editor.view(0).labels.last().unwrap().size, 5.0);
}

#[test]
fn any_rate_runs_at_that_rate_and_has_a_faster_and_a_slower() {
    for (rate, shown, faster, slower) in [
        (0.25, "0.25/s", "1/s", "0.25/s"),
        (10.0, "10/s", "15/s", "8/s"),
        (100.0, "100/s", "step 2", "60/s"),
        (1e6, "step 16,667", "step 2^15", "step 2^14"),
    ] {
        let mut user = User::of("blinker");
        user.does(Command::Rate(rate)).types("Enter");
        let last = user.watches(10)[9] as f64;
        assert!((last / user.editor.deadline().unwrap().as_secs_f64() / rate - 1.0).abs() < 1e-6);
        assert_eq!(user.editor.status().speed, shown);
        assert_eq!(user.types("+").editor.status().speed, faster);
        assert_eq!(user.does(Command::Rate(rate)).types("-").editor.status().speed, slower);
    }
    let mut user = User::of("blinker");
    for rate in [0.0, -1.0, f64::NAN] {
        user.is_refused(Command::Rate(rate), "above 0");
    }
    for rate in [f64::MIN_POSITIVE, f64::INFINITY] {
        assert_eq!(
            user.does(Command::Rate(rate)).types("Enter").watches(2).len(),
            usize::from(rate < 1.0) * 2
        );
        user.types("Enter");
    }
}
