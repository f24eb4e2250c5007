use super::*;
use crate::geometry::{Rect, Topology};
use crate::pattern::Pattern;

fn cells(source: &str) -> Pattern {
    Document::resolve(source).unwrap().pattern
}

fn warnings(source: &str) -> String {
    let warnings = ReadOptions::default().resolve(source).unwrap().warnings;
    warnings.iter().map(Diagnostic::message).collect()
}

fn refusal(source: &str) -> String {
    format!("{:#}", Document::resolve(source).unwrap_err())
}

#[test]
fn every_way_to_give_a_glider_gives_the_same_cells() {
    let glider: Pattern = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect();
    for source in ["glider", "GLIDER", "bo$2bo$3o!", ".O./..O/OOO", "[[0,1,0],[0,0,1],[1,1,1]]"] {
        assert_eq!((cells(source), warnings(source)), (glider.clone(), String::new()), "{source}");
    }
    assert_eq!(cells("xq4_153/b3s23"), cells("3o$2bo$bo!"));
}

#[test]
fn an_unknown_name_gets_the_nearest_and_a_missing_file_does_not() {
    assert!(refusal("glidr").contains("did you mean \"glider\""));
    assert!(refusal("glider.rle").starts_with("glider.rle: cannot be read"));
    assert!(refusal("").contains("is not a file"));
    assert!(refusal("3o").contains("end it with !"));
    assert!(refusal("yl144_1_16m_afb5f3db").contains("holds no cells"));
}

#[test]
fn a_code_is_held_to_its_prefix_under_the_rule_in_use() {
    for source in ["xs4_33", "xp2_7", "xq4_153", "xp15_4r4z4r4", "xq4_153/b36s23"] {
        assert_eq!(warnings(source), "", "{source}");
    }
    for source in
        ["xs3_7", "xp3_7", "xp4_7", "xq2_7", "xp4_153", "xq8_153", "xq4_153/b2s", "xp9999999999999_33"]
    {
        assert!(warnings(source).ends_with("it is not one"), "{source}");
    }
}

#[test]
fn rle_that_the_shell_has_eaten_is_doubted() {
    assert!(warnings("boboo!").contains("shell"));
    assert_eq!(warnings("2ob2o!"), "");
    assert_eq!(ReadOptions::default().resolve_text("boboo!").unwrap().warnings, []);
    let strict = ReadOptions { strict: true, ..ReadOptions::default() };
    assert_eq!(strict.resolve("boboo!").unwrap_err().cause(), Cause::Doubtful);
}

#[test]
fn a_seed_gives_these_cells_for_ever() {
    assert_eq!(cells("random:8x3:30%:7"), cells("O.O....O/..O...O./OOO.O..."));
    assert_eq!(cells("random:99x70:0.3:7").cropped(&Rect::new(0, 0, 8, 3)), cells("random:8x3:30%:7"));
    assert_ne!(cells("random:8x8:0.3:7"), cells("random:8x8:0.3:8"));
}

#[test]
fn a_random_pattern_has_its_size_and_density() {
    assert_eq!(cells("random:45x33:1:1"), Pattern::filled(&Rect::new(0, 0, 45, 33), 1));
    assert!(cells("random:45x33:0:1").is_empty());
    for density in [0.001, 0.3, 0.5, 0.97f64] {
        let population = cells(&format!("random:1000x1000:{density}:1")).population().to_f64();
        let deviation = (1e6 * density * (1.0 - density)).sqrt();
        assert!((population - 1e6 * density).abs() < 4.0 * deviation, "{density}: {population}");
    }
}

#[test]
fn a_random_pattern_is_the_same_wherever_it_is_put() {
    for (x, y) in [(-37, 1), (32, 90), (i64::MAX, 5), (3, i64::MIN)] {
        let options = ReadOptions { at: Some((x, y).into()), ..ReadOptions::default() };
        let placed = options.resolve("random:70x45:0.1:7").unwrap().document.pattern;
        assert_eq!(placed, cells("random:70x45:0.1:7").shifted(x, y));
    }
}

#[test]
fn a_chosen_seed_is_reported_and_a_random_box_fills_its_board() {
    let options = ReadOptions { topology: Topology::torus(41, 30).ok(), ..ReadOptions::default() };
    let first = options.resolve("random:41x30").unwrap();
    let again = options.resolve(first.document.name.as_ref().unwrap()).unwrap();
    assert_eq!((again.document, first.is_seed_chosen, again.is_seed_chosen), (first.document, true, false));
}

#[test]
fn a_faulty_recipe_is_explained() {
    for (source, cause) in [
        ("random", "needs a width"),
        ("random:0x5", "needs a width"),
        ("random:5x5:30", "density \"30\""),
        ("random:5x5:nan", "density"),
        ("random:1e9x1e9", "past the limit"),
        ("random:1x4000000000", "MiB of memory, and the limit leaves it only 1024 MiB"),
        ("soup:C1", "needs a symmetry and a seed"),
        ("soup:C3:a", "no symmetry \"C3\""),
    ] {
        assert!(refusal(source).contains(cause), "{source}: {}", refusal(source));
    }
}

#[test]
fn text_is_drawn_in_centred_lines() {
    let hi = "O...O..O./O...O..../O...O.OO./OOOOO..O./O...O..O./O...O..O./O...O.OOO";
    assert_eq!(cells("text:Hi"), cells(hi));
    assert_eq!(cells(r"text:Hi\n!"), cells(hi).union(&cells("text:!").shifted(4, 10)));
    assert_eq!(cells("text:Hi\n!"), cells(r"text:Hi\n!"));
    assert_eq!(Document::resolve("text:a.rle\\nb").unwrap().name.unwrap(), "a.rle b");

    let options = ReadOptions { size: "27".parse().ok(), ..ReadOptions::default() };
    let large = options.resolve("text:Hi").unwrap().document.pattern;
    assert_eq!((large.bounds(), large.population()), (Some(Rect::new(0, 0, 27, 21)), (9 * 26u32).into()));
}

#[test]
fn each_character_has_a_shape_of_its_own() {
    let accented =
        "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿąčďęěğİıłńőřśşšșţůűźżžễộợứ¡¿";
    let mut shapes = std::collections::HashSet::new();
    for character in ('!'..='~').chain(accented.chars()) {
        assert!(shapes.insert(cells(&format!("text:H{character}"))), "{character}");
    }
    assert_eq!(
        cells("text:Nguyễn Zoë O’Brien í"),
        cells("text:Nguye\u{302}\u{303}n Zoe\u{308} O'Brien i\u{301}")
    );
}

#[test]
fn text_that_cannot_be_drawn_is_refused() {
    assert!(refusal("text:a李").contains("the font has no \"李\" (U+674E)"));
    assert!(refusal("text:\u{301}").contains("U+0301"));
    assert!(refusal("text: ").contains("no letters"));
    assert!(refusal(&format!("text:{}", "W".repeat(2001))).contains("past the limit"));
}
