//! The examples in the manual and in the help are true.

use crate::harness::{Folder, life};

/// Runs each `console` block. `TRYCMD=overwrite cargo test manual` writes in what the commands now print.
#[test]
fn the_manual_shows_what_the_commands_print() {
    trycmd::TestCases::new().case("../../README.md").case("../../docs/*.md");
}

/// The commands for people to paste, which stand in `sh` blocks and between backticks, without their comments.
fn commands_in(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("../../{page}")).unwrap();
    let blocks = text.split("```").enumerate().flat_map(|(at, part)| match part.strip_prefix("sh\n") {
        Some(block) => block.lines().collect(),
        None if at % 2 == 0 => {
            part.split('`').skip(1).step_by(2).filter(|code| code.contains(" -")).collect()
        }
        None => Vec::new(),
    });
    let commands = blocks.filter(|line| line.starts_with("life ") || line.starts_with("printf "));
    commands
        .filter(|line| !line.contains("PATTERN"))
        .map(|line| line.split("  #").next().unwrap().into())
        .collect()
}

#[test]
#[cfg(unix)]
fn the_commands_to_paste_work() {
    for page in ["docs/tour.md", "docs/pictures.md"] {
        let (folder, commands) = (Folder::new(), commands_in(page));
        assert!(commands.len() > 5, "{page}");
        let script = format!("life() {{ \"$0\" \"$@\"; }}\n{}", commands.join("\n"));
        let mut shell = std::process::Command::new("sh");
        let done = shell
            .args(["-exc", &script, crate::harness::LIFE])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    }
}

/// Viewers and long searches do not end by themselves, so only their arguments are tried.
#[test]
fn the_other_commands_to_paste_have_options_that_exist() {
    for page in ["README.md", "docs/viewer.md", "docs/soups.md", "docs/search.md"] {
        let commands = commands_in(page);
        assert!(!commands.is_empty(), "{page}");
        for command in commands {
            life(&format!("{} --help", command.split_once("life ").unwrap().1)).text();
        }
    }
}

#[test]
fn the_manual_names_every_option() {
    let pages = ["commands", "fate", "pictures", "search", "soups", "viewer"];
    let manual = pages.map(|page| std::fs::read_to_string(format!("../../docs/{page}.md")).unwrap()).concat();
    let commands = ["run", "fate", "soup", "view", "render", "plot", "info", "convert", "patterns"];
    for command in commands.into_iter().chain(["search spaceship", "search parent"]) {
        let help = life(&format!("{command} --help")).text();
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option), "{command} {option}");
        }
    }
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
