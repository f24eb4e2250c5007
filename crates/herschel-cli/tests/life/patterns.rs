use crate::harness::life;
use serde_json::Value;

#[test]
fn the_list_has_a_line_for_each_pattern() {
    let (text, json) = (life("patterns").text(), life("patterns --json").text());
    assert!(text.lines().count() > 250 && text.lines().count() == json.lines().count());
    for (line, object) in text.lines().zip(json.lines()) {
        assert!(line.starts_with(object.parse::<Value>().unwrap()["name"].as_str().unwrap()));
    }
}

#[test]
fn a_search_gives_the_facts() {
    let robin = life("patterns sir robin --json").json();
    assert_eq!([&robin["period"], &robin["dx"], &robin["dy"], &robin["year"]], [6, -1, -2, 2018]);
}

#[test]
fn an_example_of_another_rule_brings_its_rule_and_board() {
    assert_eq!(life("patterns anneal --json").json()["rule"], "B4678/S35678:T128,96");
    assert_eq!(life("run highlife-replicator -g 12 --json").json()["population"], 24);
    assert!(life("info anneal-soup").text().contains("soup in Anneal"));
}

#[test]
fn info_claims_a_behaviour_only_under_its_own_rule_and_grid() {
    assert!(life("info lwss").text().contains("c/2 orthogonal"));
    for flags in ["--rule Seeds", "--board 9x9"] {
        assert!(!life(&format!("info lwss {flags}")).text().contains("c/2"));
    }
}
