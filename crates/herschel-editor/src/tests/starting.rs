//! New, the gallery's pictures, and commands whose errors stay in a page's dialog.

use super::calls::{Page, STILL};
use crate::files::new::RULES;
use herschel::{Builtin, Rect, Rule};
use serde_json::{Value, json};

fn start(rule: &str, grid: &str, cells: &str) -> Value {
    json!({"do": {"start": {"rule": rule, "grid": grid, "cells": cells}}})
}

#[test]
fn a_new_glider_crosses_its_board_and_comes_back_if_the_edges_are_joined() {
    for (grid, end) in [(":T10,10", Rect::new(-5, -5, 3, 3)), (":P10,10", Rect::new(3, 3, 2, 2))] {
        let mut page = Page::of("acorn");
        page.gets(start("Life", grid, "glider"));
        assert_eq!(page.gets(json!("choices")).0["isJoined"], grid == ":T10,10");
        page.gets(json!({"goTo": "40"}));
        assert_eq!(page.document().pattern.bounds(), Some(end));
    }
}

#[test]
fn each_rule_on_offer_starts_at_random_and_is_then_the_present_one() {
    let mut page = Page::of("acorn");
    for &(name, _) in RULES {
        page.gets(start(name, ":P30,20", "random"));
        let (document, choices) = (page.document(), page.gets(json!("choices")).0);
        assert_eq!(document.rule, name.parse::<Rule>().unwrap());
        assert_eq!(document.pattern.bounds(), document.topology.board());
        assert!(choices["name"] == name || choices["rule"] == name, "{choices}");
    }
    page.gets(start("Life", "", "random"));
    assert!(page.document().topology.is_plane() && page.document().pattern.population() > 1000u32.into());
}

#[test]
fn new_keeps_a_rule_from_a_file_and_asks_before_it_drops_a_drawing() {
    let mut page = Page::of("acorn");
    page.drops("Still.rule", STILL).stamps("block").gets(start("Still", ":K8*,8", "none"));
    assert!(page.host.editor.is_asking() && !page.document().pattern.is_empty());
    let document = page.does(json!("discard")).document();
    assert_eq!((document.rule.states(), document.topology.to_string()), (5, ":K8*,8".into()));
    assert!(document.pattern.is_empty() && document.name.is_none());
}

#[test]
fn a_command_that_is_called_gives_its_refusal_to_the_call_alone() {
    let mut page = Page::of("acorn");
    for (what, words) in [
        (json!({"do": {"goTo": "soon"}}), "whole number"),
        (json!({"do": {"rule": "Lfie"}}), "unknown rule"),
        (json!({"do": {"rule": "HighLife:Q"}}), "a grid is"),
        (json!({"do": {"open": "acron"}}), "did you mean"),
        (start("Life", ":P2,9", "glider"), "3×3"),
        (start("Life", ":P9999999999,9", "none"), "at most"),
        (json!({"thumbnail": {"name": "../x", "moves": true}}), "no built-in"),
    ] {
        page.is_refused(what, b"", words);
        assert!(page.host.editor.status().notice.is_none());
    }
    page.gets(json!({"do": {"rule": "Seeds"}}));
    assert_eq!(page.document().rule.name(), Some("Seeds"));
}

#[test]
fn a_thumbnail_shows_whole_periods_or_stands_still() {
    let mut page = Page::of("acorn");
    let mut frames = |name: &str, moves: bool| {
        let (size, bytes) = page.gets(json!({"thumbnail": {"name": name, "moves": moves}}));
        let dots = size[0].as_u64().unwrap() * size[1].as_u64().unwrap();
        let live = |frame: &[u8]| frame.iter().filter(|&&dot| dot != 0).count();
        bytes[3 * 256..].chunks(dots as usize).map(live).collect::<Vec<_>>()
    };
    assert_eq!(frames("pulsar", true), [48, 56, 72]);
    assert_eq!(frames("pulsar", false), [48]);
    assert_eq!(frames("glider", true), [5; 60]);
    assert!(matches!(frames("Persian rug", false)[..], [cells] if cells > 1000));
    for builtin in Builtin::all().filter(|builtin| builtin.name() != "empty") {
        assert!(frames(builtin.name(), true)[0] > 0, "{builtin:?}");
    }
}
