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
fn info_claims_a_behaviour_only_under_conways_rule_on_the_plane() {
    assert!(life("info lwss").text().contains("c/2 orthogonal"));
    for flags in ["--rule Seeds", "--board 9x9"] {
        assert!(!life(&format!("info lwss {flags}")).text().contains("c/2"));
    }
}
