use super::neighbourhood::Neighbourhood;
use super::{Rule, Rulestring, Table, hensel, names};
use crate::oracle;
use proptest::prelude::*;

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_spelling_prints_as_one() {
    let (padded, fading) = (format!("{LIFE_AS_MAP}=="), format!("{LIFE_AS_MAP}==/4"));
    let spellings: &[(&str, &[&str])] = &[
        (
            "B3/S23",
            &["b3s23", "S23/B3", "B3 / S23", "b3_s32", "23/3", "LIFE", "23/3/2", LIFE_AS_MAP, &padded],
        ),
        ("B3678/S34678", &["Day & Night", "day-and-night", "DayNight"]),
        ("B2/S", &["/2", "B2", "b2s", "B2/", "seeds"]),
        ("B/S", &["/", "bs", "B/SH"]),
        ("B2-a/S12", &["b2-as12", "B2cekin/S12", "B2-A/12", "12/2-a"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B13/S012V", &["b31/s210v"]),
        ("B1/SV", &["MAPYICAAA", "MAPYICAAA=="]),
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "g4b2s345", "G4/B2/S345", "345_2_4", "Star Wars"]),
        ("34/2/256H", &["B2/S34H/256", "g256b2s34h"]),
        ("23/3/4", &[&fading]),
        ("B03/S23", &["23/30"]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([canonical]) {
            assert_eq!(rule(text).to_string(), *canonical, "{text}");
        }
    }
    assert_eq!(rule("B3/S23"), Rule::LIFE);
}

#[test]
fn names_the_cause_of_a_refusal() {
    for (text, cause) in [
        ("", "unknown rule"),
        ("NoSuchRule", "unknown rule \"NoSuchRule\""),
        ("Banks-I", "unknown rule"),
        ("a\x1b[2J", "\"a\\u{1b}[2J\""),
        ("B39/S23", "8 neighbours, not 9"),
        ("B7/S2H", "6 neighbours, not 7"),
        ("B1a/S", "'a' cannot follow 1, which takes the letters ce"),
        ("B8c/S", "no letters"),
        ("B2é/S", "'é' cannot follow 2"),
        ("B2o/S2m34H", "takes no letters"),
        ("B3/B3", "B twice"),
        ("23", "write it as"),
        ("1/2/3/4", "write it as"),
        ("23/3/1", "from 2 to 256"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "cannot have B0"),
        ("MAPARYXfhZo", "86, 22 or 6"),
        ("LifeHistory", "History or Super"),
        ("b36/s23super", "History or Super"),
        ("W110", "Wolfram"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "rule table"),
        ("JvN29", "von Neumann"),
        ("B3/S23:T20+1,10+2", "one pair"),
    ] {
        let error = text.parse::<Rulestring>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn each_name_leads_to_its_rule_and_back() {
    for (spelling, names) in names::NAMES {
        for name in *names {
            assert_eq!((rule(name).to_string().as_str(), rule(name).name()), (*spelling, Some(names[0])));
        }
    }
}

#[test]
fn the_letters_cover_each_arrangement_once() {
    let lettered = (1..8).flat_map(hensel::letters).map(|(_, cells)| hensel::class(cells));
    let mut lettered: Vec<usize> = lettered.chain([0, Neighbourhood::Moore.mask()]).collect();
    lettered.sort_unstable();
    let classes =
        (0..=Table::FULL).filter(|&cells| cells & Table::CENTRE == 0 && hensel::class(cells) == cells);
    assert_eq!(lettered, classes.collect::<Vec<_>>());
}

#[test]
fn says_a_rule_in_words() {
    assert_eq!(
        Rule::LIFE.describe(),
        "A dead cell with exactly 3 live neighbours is born.\n\
         A live cell with 2 or 3 live neighbours survives; any other dies."
    );
    assert!(
        rule("tlife").describe().contains("with 2 (but not 2i), 3 or 4 (only 4q) live neighbours survives")
    );
    assert!(
        rule("/2/5V")
            .describe()
            .ends_with("W.\nA cell that dies fades for 3 generations, neither counted nor born.")
    );
}

proptest! {
    #![proptest_config(oracle::config(200))]

    #[test]
    fn any_rule_reads_back(bits: [u64; 8], kind in 0..3usize, around in 0..3usize, states in 2..=256u16, fades: bool) {
        let around = Neighbourhood::ALL[around];
        let table = Table::from_fn(|cells| {
            let counted = cells & Table::CENTRE | around.example(around.count(cells));
            let index = [counted, hensel::class(cells), around.within(cells)][kind];
            bits[index / 64] >> (index % 64) & 1 == 1
        });
        let rule = Rule::from_table(table, if fades && !table.get(0) { states } else { 2 });
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }

    #[test]
    fn what_is_read_prints_as_the_same_rule(text in "[bsgcBS0-9/_aehv*:TK,é+-]{0,9}") {
        if let Ok(read) = text.parse::<Rulestring>() {
            prop_assert_eq!(read.to_string().parse::<Rulestring>().unwrap().rule, read.rule);
        }
    }
}
