use crate::harness::{Folder, life};

#[test]
fn a_saved_run_gives_its_facts_and_can_go_on() {
    let folder = Folder::new();
    let line = folder.life("run glider -g 4 -o four.mc.gz").text();
    assert_eq!(line, "generation 4, population 5, box 3x3 at 1,1, rule B3/S23\n");
    assert_eq!(folder.life("run four.mc.gz -g 96").text(), life("run glider").text());
}

#[test]
fn convert_goes_by_the_extension_unless_told_and_warns_of_losses() {
    let folder = Folder::new();
    assert_eq!(folder.life("convert glider a.cells --json").json()["population"], 5);
    assert!(folder.read("a.cells").contains("\nOOO\n"));
    folder.life("convert a.cells b.rle --to mc").text();
    assert!(folder.read("b.rle").starts_with("[M2]"));
    assert!(folder.life("convert b.rle -").text().ends_with("bo$2bo$3o!\n"));
    folder
        .life("convert glider c.cells --at 5,5")
        .says(0, "warning: c.cells: plaintext cannot keep the pattern's position");
}

#[test]
fn a_file_comes_before_a_name_but_a_folder_does_not() {
    let folder = Folder::new().with("glider", "3o!");
    std::fs::create_dir(folder.path("acorn")).unwrap();
    assert_eq!(folder.life("info glider --json").json()["population"], 3);
    assert_eq!(folder.life("info acorn --json").json()["population"], 7);
}

#[test]
fn the_files_grid_stays_unless_another_is_given() {
    let folder = Folder::new().with("a.rle", "x = 3, y = 1, rule = B3/S23:T8,6\n3o!");
    for (flags, rule) in [
        ("--rule 23/36", "B36/S23:T8,6"),
        ("--rule b36s23:p9,9", "B36/S23:P9,9"),
        ("--plane --rule-dir .", "B3/S23"),
        ("--board 1e9x5 --wrap", "B3/S23:T1000000000,5"),
    ] {
        assert_eq!(folder.life(&format!("info a.rle --json {flags}")).json()["rule"], rule);
    }
}

#[test]
fn a_typed_grid_with_margins_hints_at_a_board_and_fills_one() {
    let folder = Folder::new().with("grid.txt", "[[0,0,0,0],\n [0,1,1,0],\n [0,1,1,0]]");
    folder.life("run grid.txt").says(0, "--board 4x3");
    let shown = folder.life("run grid.txt --board 4x3 -g 0 --every 1").text();
    assert_eq!(shown, "generation 0, population 4\n....\n.OO.\n.OO.\n");
}

#[test]
fn a_chosen_seed_makes_the_same_pattern_again() {
    let first = life("convert random:20x20 -").says(0, "note: to get this pattern again");
    let source = first.stderr.split_whitespace().last().unwrap();
    assert_eq!(life(&format!("convert {source} -")).text(), first.stdout);
}

#[test]
fn a_result_too_large_for_its_format_is_not_lost() {
    let folder = Folder::new();
    folder.life("run gun -g 1e12 -o big.rle").says(1, "saved as unsaved-1-big.mc");
    assert_eq!(folder.life("run unsaved-1-big.mc -g 0 --json").json(), life("run gun -g 1e12 --json").json());
    folder
        .life("run gun -g 1e13 -o big.rle")
        .says(1, "macrocell (.mc) can hold it")
        .says(1, "unsaved-2-big.mc");
}

#[test]
fn a_rule_beside_a_pattern_can_replace_its_own_and_goes_down_a_pipe() {
    let rule = "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101\n1000\n";
    let folder = Folder::new().with("dot.rle", "o!").with("Drift.rule", rule);
    let later = folder.life("run dot.rle --rule Drift -g 5").text();
    assert_eq!(Folder::new().pipe(&later, "run - -g 2 --json").json()["bounds"]["left"], 7);
    folder.life("run glider --rule Drift --rule-dir elsewhere").says(1, "no Drift.rule in elsewhere");
}

#[test]
#[cfg(unix)]
fn a_rescue_copy_is_private_whatever_the_length_of_its_name() {
    use std::os::unix::fs::MetadataExt;
    let folder = Folder::new();
    folder.life(&format!("run gun -g 1e12 -o {}.rle", "a".repeat(250))).says(1, "saved as unsaved-1-aaa");
    assert_eq!(folder.path(&folder.files()[0]).metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn each_pattern_of_a_file_can_be_listed_picked_and_answered_for() {
    let text = "#N blinker\n3o!\no$0o!\nxq4_153\n";
    let folder = Folder::new().with("three.txt", text);
    let info = folder.life("info three.txt#3 --json").json();
    assert_eq!((&info["population"], &info["number"]), (&5.into(), &3.into()));
    assert_eq!(info["patterns"][0], serde_json::json!({"number": 1, "title": "blinker"}));
    assert!(folder.life("info three.txt#3").text().contains("#3 xq4_153 (this one)"));

    let done =
        folder.life("fate --all three.txt block --json").says(1, "three.txt#2:3:3: a count cannot be 0");
    let inputs = done.stdout.lines().map(|line| line.parse::<serde_json::Value>().unwrap()["input"].clone());
    assert_eq!(Vec::from_iter(inputs), ["three.txt#1", "three.txt#3", "block"]);

    folder.life("convert three.txt#1 three.txt").says(1, "only part of it was read");
    assert_eq!(folder.read("three.txt"), text);
}
