//! `life fate`

use crate::harness::{Folder, life};
use serde_json::{Value, json};

#[test]
fn json_has_every_key_and_null_where_one_does_not_apply() {
    let mut fate = life("fate b-heptomino --json").json();
    assert_eq!(fate["census"][0], json!({"apgcode": "xs4_33", "name": "block", "count": 3, "period": 1}));
    fate.as_object_mut()
        .unwrap()
        .retain(|key, value| key == "apgcode" || key != "census" && !value.is_null());
    let wanted = json!({
        "input": "b-heptomino", "name": "B-heptomino", "fate": "settles", "proved": true, "lifespan": 148,
        "final_population": 28, "period": 1, "dx": 0, "dy": 0, "apgcode": null, "escaping": 2, "rule": "B3/S23",
    });
    assert_eq!(fate, wanted);
}

#[test]
fn one_bad_pattern_does_not_cost_the_others_their_answers() {
    let done = life("fate block no-such-thing glider --json").says(1, "1 of 3 patterns got no answer");
    let fates: Vec<Value> =
        done.stdout.lines().map(|line| line.parse::<Value>().unwrap()["fate"].clone()).collect();
    assert_eq!(fates, ["still-life", "spaceship"]);
}

#[test]
fn a_budget_ends_in_an_honest_answer() {
    let fate = life("fate acorn -g 1000 --json").json();
    assert_eq!(
        [&fate["fate"], &fate["proved"], &fate["generations"]],
        [&json!("undecided"), &json!(false), &json!(1000)]
    );
    assert!(life("fate 'breeder 1' --timeout 0.1").text().contains("when time ran out"));
    life("fate acorn --timeout -1").says(2, "expected a time above 0");
}

#[test]
fn a_period_is_tested_first() {
    assert_eq!(life("fate copperhead --period 1e6 --json").json()["period"], 10);
    assert_eq!(life("fate diehard --period 7 --json").json()["fate"], "dies");
    for period in ["0", "-4", "soon"] {
        life(&format!("fate glider --period {period}")).says(2, "expected a whole number above 0");
    }
}

#[test]
fn words_count_generations_as_the_file_does() {
    let (folder, later) = (Folder::new(), life("run r-pentomino -g 500").stdout);
    assert!(folder.pipe(&later, "fate -").text().contains("settles at generation 1103 "));
    assert_eq!(folder.pipe(&later, "fate - --json").json()["lifespan"], 603);
}

#[test]
fn a_census_that_does_not_fit_is_noted() {
    let row = "2ob".repeat(150);
    let folder = Folder::new()
        .with("blocks.rle", format!("x = 0, y = 0\n{}!", format!("{row}${row}2$\n").repeat(150)));
    let done =
        folder.life("fate blocks.rle -g 100 --memory 64MiB --json").says(0, "blocks.rle has no census");
    let fate: Value = done.stdout.parse().unwrap();
    assert_eq!([&fate["fate"], &fate["census"]], [&json!("still-life"), &Value::Null]);

    // This one leans on the border, which no larger limit would change.
    assert_eq!(life("fate OOO/OOO --board 3x2 --rule B3/S2345 --json").json()["census"], Value::Null);
}
