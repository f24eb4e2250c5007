//! `--add` with a phase.

use crate::harness::life;

fn cells(arguments: &str) -> String {
    let text = life(&format!("run {arguments}")).text();
    // The position stays, and the names and the generation go.
    let facts = text.split_whitespace().filter(|word| word.starts_with("Pos=") || word.ends_with('!'));
    facts.collect()
}

#[test]
fn a_phase_moves_a_part_in_time_from_its_place() {
    let glider = cells("empty --add glider@5,7:rot90 -g 0");
    assert!(glider.starts_with("Pos=5,7"), "{glider}");
    for back in ["1", "6", "1e30"] {
        assert_eq!(cells(&format!("empty --add glider@5,7:rot90:-{back} -g {back}")), glider);
    }
    for board in ["", "--board 90x80", "--rule HighLife"] {
        let [added, run] =
            [":+30 -g 0", " -g 30"].map(|end| cells(&format!("empty {board} --add acorn@40,40{end}")));
        assert_eq!(added, run);
    }
    assert_eq!(life("info block --add o!@9,9:1 --json").json()["population"], 4);
}

#[test]
fn a_phase_that_cannot_be_is_refused() {
    life("run empty --add r-pentomino@0,0:-1")
        .says(1, "cannot add r-pentomino at phase -1: the pattern does not repeat");
    life("run empty --rule B0/S --add o!@0,0:3").says(1, "the phase must be even");
    life("run empty --board 9x9 --add glider@0,0:-40").says(1, "outside its grid");
    life("run empty --add glider@0,0:1.5").says(2, "invalid phase");
    life("run empty --add glider@0,0:3:flip-x").says(2, "glider@20,0:flip-x:-8");
}
