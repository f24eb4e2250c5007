use crate::harness::{Folder, life};
use serde_json::{Value, json};

/// Each state's line and rows.
fn states(arguments: &str) -> Vec<(String, Vec<String>)> {
    let mut states = Vec::new();
    for line in life(arguments).text().lines().filter(|line| !line.is_empty()).map(String::from) {
        if line.starts_with("generation") {
            states.push((line, Vec::new()))
        } else {
            states.last_mut().unwrap().1.push(line)
        }
    }
    states
}

#[test]
fn the_classic_program_prints_21_boards() {
    let states = states("run glider --board 10x10 --at 0,0 -g 20 --every 1");
    assert_eq!(states.len(), 21);
    for (generation, (line, rows)) in states.iter().enumerate() {
        assert_eq!(*line, format!("generation {generation}, population 5"));
        assert!(rows.len() == 10 && rows.iter().all(|row| row.len() == 10));
    }
    assert_eq!(states[0].1[..3], [".O........", "..O.......", "OOO......."]);
    assert_eq!(states[20].1[5..8], ["......O...", ".......O..", ".....OOO.."]);
}

#[test]
fn a_glider_ends_as_a_block_in_the_corner_but_goes_round_a_torus() {
    let board = json!({"left": -5, "top": -5, "width": 10, "height": 10});
    let bounds = json!({"left": 3, "top": 3, "width": 2, "height": 2});
    assert_eq!(
        life("run glider --board 10x10 --at 0,0 -g 60 --json").json(),
        json!({"generation": 60, "population": 4, "rule": "B3/S23:P10,10", "bounds": bounds, "board": board})
    );
    let laps = states("run glider --board 10x10 --wrap -g 40 --every 40");
    assert_eq!(laps[0].1, laps[1].1);
}

#[test]
fn integers_are_written_in_full() {
    let glider = life("run glider -g 2^100 --json").json();
    assert_eq!(glider["bounds"]["left"].to_string(), (1u128 << 98).to_string());
    assert_eq!(glider["board"], Value::Null);
    // The gun gains five cells in each 30 generations, and 10^30 is 10 more than a multiple of 30.
    let early = life("run 'gosper glider gun' -g 100 --json").json()["population"].as_u64().unwrap();
    let population = u128::from(early) + (10u128.pow(30) - 100) / 30 * 5;
    assert_eq!(
        life("run 'gosper glider gun' -g 1e30 --json").json()["population"].to_string(),
        population.to_string()
    );
}

#[test]
fn a_vast_board_is_like_the_plane_until_its_edge() {
    let on_plane = life("run glider --at 0,0 -g 1e9 --json").json();
    for options in ["", "--wrap", "--engine hashlife"] {
        let json = life(&format!("run glider --board 1e9x1e9 --at 0,0 -g 1e9 --json {options}")).json();
        assert_eq!(json["population"], on_plane["population"]);
        assert_eq!(json["bounds"]["left"], 250_000_000 - 500_000_000);
    }
    assert_eq!(life("run glider --board 1e9x1e9 --at 0,0 -g 1e10 --json").json()["population"], 4);
}

#[test]
fn a_pattern_saved_at_a_vast_generation_goes_on() {
    let folder = Folder::new();
    for name in ["gun", "glider"] {
        folder.life(&format!("run {name} -g 2^1000 -o far.mc --json")).json();
        let resumed = folder.life("run far.mc -g 2^1000 --json").json();
        assert_eq!(resumed, life(&format!("run {name} -g 2^1001 --json")).json());
    }
}

#[test]
fn a_tall_board_is_printed_whole() {
    let boards = states("run block --board 4x300 --at 1,127 -g 0 --every 1");
    let live_rows: Vec<_> = (0..300).filter(|&row| boards[0].1[row] == ".OO.").collect();
    assert_eq!((boards[0].1.len(), live_rows), (300, vec![127, 128]));
}

#[test]
fn a_save_that_cannot_be_opened_again_says_so() {
    Folder::new().life("run block --from 2^3999 -g 2^3999 -o far.rle").says(0, "cannot be opened again");
}

#[test]
fn a_pipe_loses_nothing() {
    for (pattern, first, total) in
        [("acorn", "999", "1000"), ("acorn --rule B36/S23:T50,40", "99", "100"), ("breeder", "999999", "1e6")]
    {
        let part = life(&format!("run {pattern} -g {first}")).text();
        assert_eq!(
            Folder::new().pipe(&part, "run - -g 1").text(),
            life(&format!("run {pattern} -g {total}")).text()
        );
    }
}

#[test]
fn no_choice_of_engine_or_threads_changes_the_result() {
    let auto = life("run r-pentomino --from 1000 -g 103").text();
    for choice in ["--engine tiles --threads 1", "--engine hashlife --threads 2", "--memory 64MiB"] {
        assert_eq!(life(&format!("run r-pentomino -g 1103 {choice}")).text(), auto);
    }
}

#[test]
fn states_on_the_plane_share_a_frame_until_it_is_too_large() {
    let near = states("run glider -g 9 --every 4");
    let rows: Vec<_> = near.iter().map(|(_, rows)| rows.join("/")).collect();
    assert_eq!(
        rows,
        [".O.../..O../OOO../...../.....", "...../..O../...O./.OOO./.....", "...../...../...O./....O/..OOO"]
    );
    let far = states("run glider -g 8000 --every 4000");
    assert_eq!(far[2].0, "generation 8000, population 5, box 3x3 at 2000,2000");
    assert!(far.iter().all(|(_, rows)| rows.join("/") == ".O./..O/OOO"));
    let gun = states("run gun -g 1e6 --every 1e6");
    assert_eq!((gun[0].1.len(), gun[1].1.len()), (9, 0));
}

#[test]
fn every_with_json_is_an_object_a_line_and_the_file_is_still_the_last_state() {
    let folder = Folder::new();
    let lines = folder.life("run diehard --from 120 -g 13 --every 5 --json -o end.rle").text();
    let states: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(states.iter().map(|state| state["generation"].clone()).collect::<Vec<_>>(), [120, 125, 130]);
    assert_eq!(states[2]["bounds"], Value::Null);
    assert_eq!(folder.life("info end.rle --json").json()["generation"], 133);
}

#[test]
fn boards_in_the_readers_own_characters_are_all_that_a_pipe_gets() {
    assert_eq!(
        life("run blinker --board 3x3 -g 1 --every 1 --chars -█").text(),
        "---\n███\n---\n\n-█-\n-█-\n-█-\n"
    );
    assert_eq!(life("run blinker -g 1 --every 1 --chars 01").text(), "000\n111\n000\n\n010\n010\n010\n");
    assert_eq!(life("run blinker --board 3x3 -g 1 --chars ' #'").text(), " # \n # \n # \n");
    assert_eq!(life("run 'A.B!' --rule B2/S/C3 -g 0 --chars .#+").text(), "#.+\n");
    assert!(
        life("run glider -g 8000 --every 8000 --chars .#").text().contains("box 3x3 at 2000,2000\n.#.\n")
    );
    for wrong in ["--chars .", "--chars ..", "--chars .#+", "--chars .# --json", "--chars .# --to rle"] {
        life(&format!("run blinker {wrong}")).says(2, "--chars");
    }
}

#[test]
fn a_picture_is_a_pattern_that_no_save_replaces() {
    let folder = Folder::new().with("a.pbm", "P1 2 1 1 0");
    assert_eq!(
        folder.life("run a.pbm --invert --size 4 --add block@5,0 -g 0 --chars .#").text(),
        "##.##\n##.##\n"
    );
    folder.life("convert a.pbm a.pbm --to rle").says(1, "would be lost");
    folder.life("run glider --size 10x10").says(1, "--board");
}
