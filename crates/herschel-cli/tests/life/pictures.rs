//! `life render`, `life plot` and `--add`. The library's tests decode the pictures.

use crate::harness::{Folder, life};
use serde_json::json;

#[test]
fn the_extension_names_the_format() {
    let folder = Folder::new();
    for (name, start) in [("a.png", &b"\x89PNG"[..]), ("a.GIF", b"GIF89a"), ("a.svg", b"<svg")] {
        folder.life(&format!("render glider -o {name}")).text();
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(start), "{name}");
    }
    assert_eq!(life("render glider -o - --to svg").text(), folder.read("a.svg"));
}

#[test]
fn options_choose_the_moment_the_place_and_the_size() {
    let facts = life("render acorn --from 5000 -g 206 --whole --pixels 300x200 -o a.png --json").json();
    assert_eq!(
        ["generation", "population", "width", "height"].map(|key| facts[key].clone()),
        [5206, 633, 300, 200]
    );
    let facts =
        life("render glider --board 10x10 --region 1,2,4x3 --cell 10 --no-grid-lines -o a.png --json").json();
    assert_eq!(facts["region"], json!({"left": -4, "top": -3, "width": 4, "height": 3}));
    assert_eq!(["width", "height"].map(|key| facts[key].clone()), [40, 30]);
    let facts = life("render breeder -g 1e12 --pixels 500 -o a.png --json").json();
    assert_eq!(["width", "scale_log2"].map(|key| facts[key].clone()), [500, 30]);
}

#[test]
fn a_refused_picture_leaves_the_old_file() {
    let folder = Folder::new().with("a.gif", "old");
    for (arguments, status, words) in [
        ("--pixels 100000x50000", 1, "would fit"),
        ("--cell 100000", 1, "would fit"),
        ("-g 1e9 --every 1", 1, "--every 100001 would fit"),
        ("--pixels 1", 1, "at least 2x2"),
        ("--cell 0", 2, "at least 1 pixel"),
        ("--speed nan", 2, "from 0.01 to 50"),
        ("--step 2", 2, "unexpected argument"),
        ("--fps 5", 2, "unexpected argument"),
        ("--region 0,0,0x5", 2, "holds no cells"),
        ("--theme pink", 2, "dark, light, age, go"),
    ] {
        folder.life(&format!("render acorn -o a.gif {arguments}")).says(status, words);
        assert_eq!(folder.read("a.gif"), "old");
    }
    folder.life("render acorn -o a.jpg").says(1, ".png, .svg, .gif, .mp4, .webm or .html");
    folder.life("render acorn -g 1e900 -o missing/a.png").says(1, "cannot write");
}

#[test]
fn a_table_has_exact_populations() {
    assert_eq!(life("plot r-pentomino -g 3").text(), "generation,population\n0,5\n1,6\n2,7\n3,9\n");
    let table = life("plot acorn --from 5200 -g 7 --every 3").text();
    assert!(table.lines().count() == 4 && table.ends_with("\n5206,633\n"), "{table}");
    let table = life("plot 'gosper glider gun' -g 3e30 --log-time").text();
    assert!(table.ends_with(&format!("\n3{},5{}36\n", "0".repeat(30), "0".repeat(27))));
    let lines = life("plot blinker -g 1 --json").text();
    assert_eq!(lines, "{\"generation\":0,\"population\":3}\n{\"generation\":1,\"population\":3}\n");
}

#[test]
fn a_graph_has_its_points_where_its_axes_say() {
    let svg = life("plot r-pentomino -g 4 --to svg").text();
    let points = svg.split_once("points=\"").unwrap().1.split('"').next().unwrap();
    let heights = points.split([' ', ',']).skip(1).step_by(2).map(|y| y.parse::<f64>().unwrap());
    let tick = |label: &str| {
        let line = svg.lines().find(|line| line.ends_with(&format!("\"end\">{label}</text>"))).unwrap();
        line.split('"').nth(3).unwrap().parse::<f64>().unwrap() - 4.5
    };
    let populations: Vec<_> =
        heights.map(|y| (10.0 * (tick("0") - y) / (tick("0") - tick("10"))).round()).collect();
    assert_eq!(populations, [5.0, 6.0, 7.0, 9.0, 8.0]);
    assert!(svg.contains(">Generation<") && svg.contains(">Population<"));
}

#[test]
fn any_graph_fits_its_window() {
    for arguments in [
        "empty --log",
        "block -g 0 --log-time",
        "diehard --log",
        "blinker --from 1e100 -g 5",
        "block -g 1e400",
    ] {
        let graph = life(&format!("plot {arguments} --to text")).text();
        let lines: Vec<_> = graph.lines().collect();
        assert!(
            lines.len() < 24 && lines[..lines.len() - 1].iter().all(|line| line.chars().count() <= 80),
            "{graph}"
        );
    }
    life("plot acorn -g 1e9 --every 1 --to svg").says(1, "at most 200000");
}

#[test]
fn added_patterns_are_turned_and_placed() {
    let arguments = "block --board 9x5 --at 0,0 --add glider@3,0:flip-x --add 'ooo@8,2:rot90' -g 0 --every 1";
    let rows = "OO..O....\nOO.O.....\n...OOO..O\n........O\n........O\n";
    assert_eq!(life(&format!("run {arguments}")).text(), format!("generation 0, population 12\n{rows}"));
    assert_eq!(life("info glider --add block@-1e30,0 --json").json()["population"], 9);
    assert_eq!(life("fate empty --add blinker@0,0 --add block@9,9 --json").json()["period"], 2);
    assert!(life("convert glider - --add block@9,9").text().contains("#N glider + block\n#O Richard Guy"));
    let folder = Folder::new().with("me@home.rle", "x = 3, y = 1\n3o!");
    assert_eq!(folder.life("info block --add me@home.rle@5,5 --json").json()["population"], 7);
}

#[test]
fn a_bad_addition_names_its_cause() {
    life("run block --add glider").says(2, "glider@20,0");
    life("run block --add glider@1,1:twirl").says(2, "rot90");
    life("run block --add glidr@1,1").says(1, "did you mean \"glider\"");
    life("run block --board 9x9 --add glider@8,8").says(1, "outside its grid");
    life("run block --board 9x9 --add glider@8,8 --clip").says(0, "dropped 5 cells");
    life("run block --add xq4_153/b36s23@9,9").says(0, "will run in B3/S23");
    life("run block --add xq4_153/b36s23@9,9 --strict").says(1, "will run in B3/S23");
}

#[test]
fn what_a_picture_leaves_out_is_said_and_can_be_had() {
    let bulk = life("render acorn -g 5206 -o a.png --json");
    let facts: serde_json::Value = serde_json::from_slice(bulk.stdout.as_ref()).unwrap();
    bulk.says(0, "leaves out 65 cells far from the rest; --whole");
    assert_eq!(["left_out", "scale_log2"].map(|key| facts[key].clone()), [65, 0]);
    let facts = life("render acorn -g 5206 -o a.png --json --whole").json();
    assert_eq!(["left_out", "scale_log2"].map(|key| facts[key].clone()), [0, 1]);
}

#[test]
fn a_page_holds_the_pattern_or_says_how_to_get_the_site() {
    let folder = Folder::new().with("named.rle", "#N </script>\nx = 3, y = 1\n3o!");
    folder.life("render glider -o a.html --cell 3").says(2, "--cell is for pictures");
    folder.life("render glider -o - --to html --every 2").says(2, "--every is for pictures");
    let done = folder.life("render named.rle -o a.HTML --from 2 -g 3 --theme go");
    if herschel_web::SITE.is_empty() {
        done.says(1, "web/build");
        return assert_eq!(folder.files(), ["named.rle"]);
    }
    assert!(done.text().ends_with("opens at generation 5\n"));
    let document = herschel::Document::open(folder.path("named.rle")).unwrap();
    let fragment = herschel_editor::link::to(&document, 5u32.into(), Some(herschel::Theme::Go)).unwrap();
    assert!(
        folder.read("a.HTML").contains(&format!(r#"<meta name="herschel-pattern" content="{fragment}">"#))
    );
}
