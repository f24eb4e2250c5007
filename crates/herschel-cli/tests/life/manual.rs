//! The examples in the manual and in the help are true.

use crate::harness::life;

/// Runs each `console` block. `TRYCMD=overwrite cargo test manual` writes in what the commands now print.
#[test]
fn the_manual_shows_what_the_commands_print() {
    trycmd::TestCases::new().case("../../README.md").case("../../docs/*.md");
}

#[test]
fn bare_life_gives_the_rules_and_five_examples_that_work() {
    let help = life("").text();
    assert!(help.contains("exactly three live neighbours is born"));
    let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  life ")).collect();
    assert_eq!(examples.len(), 5);
    for example in examples {
        let done = life(example);
        assert!(done.status == Some(0) && !done.stdout.is_empty(), "{example}: {done:?}");
    }
}

#[test]
fn completions_and_the_man_page_know_every_command() {
    let (script, page) =
        (crate::harness::life("completions bash").stdout, crate::harness::life("man").stdout);
    for (command, option) in [("run", "every"), ("soup", "symmetry"), ("render", "theme")] {
        assert!(script.contains(&format!("--{option}")), "{option}");
        let section =
            page.split(".SH ").find(|text| text.starts_with(&format!("\"LIFE {}", command.to_uppercase())));
        assert!(section.unwrap().contains(option), "{command}");
    }
}
