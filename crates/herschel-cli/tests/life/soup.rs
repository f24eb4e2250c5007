//! `life soup`

use crate::harness::{Folder, life};

#[test]
#[cfg(unix)]
fn a_search_goes_on_after_a_kill_and_after_ctrl_c() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::new();
    let saved = || {
        std::fs::read_to_string(folder.path("haul.json"))
            .map_or(0, |text| text.parse::<serde_json::Value>().unwrap()["soups"].as_u64().unwrap())
    };
    for (signal, status) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        let before = saved();
        let child =
            folder.command("soup --seed k_ --symmetry D2_+1 --threads 1 -o haul.json").spawn().unwrap();
        while saved() == before {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let rivals = ["soup --soups 1 -o haul.json", "soup --merge haul.json -o ./haul.json"];
        let rivals = rivals.map(|command| folder.life(command));
        kill_process(Pid::from_child(&child), signal).unwrap();
        for rival in rivals {
            rival.says(1, "another search is writing");
        }
        assert_eq!(child.wait_with_output().unwrap().status.code(), status);
    }
    let soups = saved() + 50;
    let resumed = folder.life(&format!("soup --soups {soups} -o haul.json --json")).text();
    assert_eq!(resumed, life(&format!("soup --seed k_ --symmetry D2_+1 --soups {soups} --json")).text());
    assert_eq!(resumed, folder.read("haul.json"));
    assert!(!folder.path("haul.json.lock").exists());
}

#[test]
fn a_dash_is_standard_output() {
    let folder = Folder::new();
    assert_eq!(folder.life("soup --seed m_ --soups 1 -o -").json()["soups"], 1);
    assert!(!folder.path("-").exists());
}

#[test]
fn the_rarest_finds_are_called_out_first() {
    let mut haul = life("soup --seed m_ --soups 1 --json").json();
    (haul["soups"], haul["ranges"][0]["soups"]) = (100_000.into(), 100_000.into());
    let row = |(apgcode, count)| serde_json::json!({"apgcode": apgcode, "count": count, "samples": ["m_0"]});
    haul["census"] =
        [("xq4_27dee6", 62), ("xs4_33", 1), ("xs8_6996", 1), ("xp2_7", 1)].map(row).to_vec().into();
    let text = Folder::new().with("haul.json", haul.to_string()).life("soup --merge haul.json").text();
    let finds: Vec<_> = text.lines().filter_map(|line| line.split_once(" × ")).map(|find| find.1).collect();
    assert_eq!(finds, ["blinker", "pond", "block", "middleweight spaceship"]);
}

#[test]
fn hauls_merge_unless_they_clash() {
    let folder = Folder::new();
    folder.life("soup --seed m_ --soups 30 -o a.json").text();
    folder.life("soup --seed m_ --first 30 --soups 20 -o b.json").text();
    folder.life("soup --seed n_ --soups 1 --rule B38/S23 -o other.json").text();
    let whole = life("soup --seed m_ --soups 50 --json").text();
    for command in
        ["soup --merge b.json a.json -o sum.json --json", "soup --merge a.json b.json -o sum.json --json"]
    {
        assert_eq!(folder.life(command).text(), whole);
    }
    folder.life("soup --merge a.json sum.json").says(1, "the soup \"m_0\" would be counted twice");
    folder.life("soup --merge a.json other.json").says(1, "the rules differ");
    // The output's own soups are kept.
    assert_eq!(folder.life("soup --merge a.json -o b.json --json").text(), whole);
}

#[test]
fn a_file_that_does_not_fit_is_left_alone() {
    let folder = Folder::new().with("notes.txt", "my notes");
    folder.life("soup --seed m_ --soups 3 -o a.json").text();
    let before = folder.read("a.json");
    for (flag, cause) in
        [("--seed x_", "seeds"), ("--rule HighLife", "rules"), ("--symmetry D8_1", "symmetries")]
    {
        folder.life(&format!("soup {flag} --soups 5 -o a.json")).says(1, &format!("the {cause} differ"));
    }
    folder.life("soup --soups 1 -o notes.txt").says(1, "not a haul");
    assert_eq!((folder.read("a.json"), folder.read("notes.txt")), (before, "my notes".into()));
    folder.life("soup --seed m_ -o no/such/folder.json").says(1, "cannot write");
}

#[test]
fn bad_arguments_are_named() {
    life("soup --symmetry C3").says(1, "choose one of C1, C2_1");
    life("soup --rule WireWorld --soups 1").says(1, "life-like or Generations");
    life("soup --rule B3/S23:T20,20").says(1, "on the plane");
    life("soup --seed a_ --first 18446744073709551615 --soups 2").says(1, "2^64");
    life("soup --seed a1 --soups 1").says(0, "ends in a digit");
}

#[test]
fn the_commands_that_it_prints_open_their_soups() {
    let text = life(r#"soup --seed "it's_" --soups 10 --rule B38/S23"#).text();
    let mut lines = text.lines().skip_while(|line| *line != "Longest-lived").skip(1).map(str::trim);
    let lifespan = lines.next().unwrap().replace(',', "");
    let fate = life(&format!("{} --json", lines.next().unwrap().strip_prefix("life ").unwrap())).json();
    assert_eq!(format!("{} generations", fate["lifespan"]), lifespan);
}

#[test]
fn patterns_come_from_standard_input() {
    let (folder, command) = (Folder::new(), "soup --stdin -o haul.json");
    let done = folder.pipe("4o!\nwords\n3o!\n", &format!("{command} --seed c_")).says(1, "pattern 2:");
    assert!(done.stdout.contains("life fate '4o!' --rule B3/S23"), "{done:?}");
    folder.life(command).says(1, "give their seed, c_, to go on");
    folder.pipe("5o!", &format!("{command} --seed c_")).says(1, "new patterns need a new --seed");
    assert_eq!(folder.pipe("4o!\n3o!\n3o!", &format!("{command} --seed c_ --json")).json()["soups"], 3);
    let haul = folder.pipe("3o!", &format!("{command} --seed d_ --json")).json();
    assert_eq!(haul["census"][0]["samples"], serde_json::json!(["d_1", "c_2", "c_3"]));
}

#[test]
#[cfg(unix)]
fn a_census_is_saved_and_can_be_stopped_while_its_input_is_silent() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::new();
    let mut child = folder.command("soup --stdin -o haul.json").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, b"3o!\n4o!\n").unwrap();
    while !std::fs::read_to_string(folder.path("haul.json")).is_ok_and(|haul| haul.contains("blinker")) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
