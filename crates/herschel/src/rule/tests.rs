use super::neighbourhood::Neighbourhood;
use super::{Rule, Rulestring, Table, hensel, names};
use crate::{Document, Topology, oracle};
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
        ("B2o/S2m34H", &["b2os2m34h", "B2-mp/S2m3omp4H", "2m34/2oH"]),
        ("B2om/S3pH", &["B2-p/S3-moH"]),
        ("2m/3o/5H", &["B3o/S2m/5H"]),
        ("B1/S23HT", &["23/1ht"]),
        ("B456/S34L", &["b654s34l", "34/456L"]),
        ("BXZ/S0YL", &["bzx/sy0l"]),
        ("X/Y/10L", &["BY/SX/10L", "BY/SXL/10", "g10bysxl"]),
        ("B2/S1LB", &["b2s1lb"]),
        ("B3/S23|B/S15", &["Life | 15/"]),
        ("B36/S23", &["HighLife|23/36"]),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", &["MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"]),
        ("B13/S012V", &["b31/s210v"]),
        ("B1/SV", &["MAPYICAAA", "MAPYICAAA=="]),
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "g4b2s345", "G4/B2/S345", "345_2_4", "Star Wars"]),
        ("34/2/256H", &["B2/S34H/256", "g256b2s34h"]),
        ("23/3/4", &[&fading]),
        ("B03/S23", &["23/30"]),
        ("LifeHistory", &["lifehistory", "life-history", "B3/S23History", "23/3 History"]),
        ("B36/S23Super", &["HighLifeSuper", "b36s23super"]),
        ("B2/S34HHistory", &["34/2hhistory"]),
        ("WireWorld", &["wireworld", "Wire World"]),
        ("B2n3/S23-q", &["LeapLife", "leaplife", "leap-life"]),
        ("B3/S2-ei3", &["Conway--"]),
        ("B3/S2-ei3History", &["Conway--History"]),
        ("LifeInvestigator", &["b3s23investigator", "StateInvestigator"]),
        ("Nobili32", &["nobili32", "JvN-32"]),
        ("R2,C2,S9-18,B4", &["r2b000008s03ff00"]),
        ("R1,C5,S0,8,B1-2,4", &["g5r1b0bs80z"]),
        ("W110", &["w110"]),
        (
            "R5,C0,M1,S34..58,B34..45,NM",
            &["r5,c2,m1,s34..58,b34..45,nm", "5,34,45,34,58", "r5b34t45s34t58", "Bugs"],
        ),
        ("R2,C2,S6-9,B7-8", &["R2,C0,S9,6-8,B7,8,NM"]),
        ("R2,C3,S,B4,N@891891", &["r2,c3,s,b4,n@891891"]),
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
        ("Banks-II", "unknown rule"),
        ("Conway-", "unknown rule"),
        ("boatlife", "it may mean BoatLife or boatLife"),
        ("Randomizer 2", "it is W45, and Wolfram's number must be even"),
        ("-Life", "unknown rule"),
        ("HighLife'", "unknown rule"),
        ("WireWorld-", "unknown rule"),
        ("Conway---History", "unknown rule"),
        ("B3/S2-4", "may be meant as a range"),
        ("a\x1b[2J", "\"a\\u{1b}[2J\""),
        ("B39/S23", "8 neighbours, not 9"),
        ("B7/S2H", "6 neighbours, not 7"),
        ("B1a/S", "'a' cannot follow 1, which takes the letters ce"),
        ("B8c/S", "no letters"),
        ("B2é/S", "'é' cannot follow 2"),
        ("B2a/S2m34H", "takes the letters omp"),
        ("B2e/S2V", "takes no letters"),
        ("B4/S1LE", "3 at most, not 4"),
        ("B2a/S1L", "'a' is not a number"),
        ("B4/S1L:T0,8", "and not on :T0,8"),
        ("M0,1,2", "16 numbers"),
        ("M1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "must start with 0"),
        ("B3/S23|B03/S", "cannot have B0"),
        ("B3/S23|23/3/3", "same number of states"),
        ("B3/S23|B3/S23L", "both halves"),
        ("W30|W110", "both halves"),
        ("B3/S|B2/S|B1/S", "only two"),
        ("B3/S|Nothing", "unknown rule \"Nothing\""),
        ("B3/B3", "B twice"),
        ("23", "write it as"),
        ("1/2/3/4", "write it as"),
        ("23/3/1", "from 2 to 256"),
        ("23/3/257", "from 2 to 256"),
        ("23/03/3", "cannot have B0"),
        ("MAPARYXfhZo", "86, 22 or 6"),
        ("345/2/4History", "History follows a rule of two states"),
        ("B9/S23Super", "8 neighbours, not 9"),
        ("W111", "must be even"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R51,C0,S1,B1,NG", "from 1 to 50"),
        ("R2,C0,S25,B1", "24 at most, not 25"),
        ("R2,C0,S9-6,B1", "do not rise"),
        ("R2,C3,S1,B0", "cannot have B0"),
        ("R2,C0,S1,B1,NQ", "N is followed by one of"),
        ("R2,C0,S1,B1,N@89189", "takes 6 hexadecimal digits"),
        ("R2,C0,S1,B1:K20*,20", "and not on :K20*,20"),
        ("B03/S23Investigator", "background flashes"),
        ("PCA_4", "\"PCA_4\" is a partitioned cellular automaton"),
        ("R1,I8,S2-3,B3,NM", "Integer HROT"),
        ("R2,D0,S0-3,11,B0-5,NN", "deficient HROT"),
        ("R2,B3,S2,3,8,G0-1-1,NB", "Extended Generations"),
        ("B2-ahi8/S14/NC2", "beyond range 1"),
        ("1ca2x/2aa/3/V2", "beyond range 1"),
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
fn each_alias_leads_to_its_rule_or_to_the_cause_of_its_refusal() {
    for (name, spelling) in names::aliases() {
        match name.parse::<Rule>() {
            Ok(named) => {
                assert_eq!(named, rule(spelling), "{name}");
                assert!(named.name().is_none_or(|shown| rule(shown) == named), "{name}");
            }
            Err(error) => {
                assert!(spelling.parse::<Rule>().is_err() && error.to_string().contains(name), "{error}")
            }
        }
    }
    assert_eq!(
        ["B2n3/S23-q", "LifeHistory", "W90"].map(|text| rule(text).name()),
        [Some("LeapLife"), None, None]
    );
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
fn hexagonal_letters_have_their_published_sizes() {
    let births = |text: &str| rule(text).life_like().unwrap().table.count() / 4;
    let sizes = ["2o", "2m", "2p", "3o", "3m", "3p", "4o", "4m", "4p"].map(|it| births(&format!("B{it}/SH")));
    assert_eq!(sizes, [6, 6, 3, 6, 12, 2, 6, 6, 3]);
}

#[test]
fn knows_the_shape_of_its_cells() {
    use crate::Lattice::{Hexagonal, Square, Triangular};
    let shapes = [
        (Square, &["Life", "B1/SV", "W60", "Bosco", "LifeHistory", "B2/S34H|B3/S23"][..]),
        (Hexagonal, &["B2/S34H", "2m/3o/5H", "B1/SHT", "B2/S34HHistory", "R2,C2,S1,B1,NA", "B/S|B2/S34H"]),
        (Triangular, &["B4/S3L", "R2,C2,S1,B1,NL", "B4/S3L|B1/SLE"]),
    ];
    for (lattice, rules) in shapes {
        rules.iter().for_each(|text| assert_eq!(rule(text).lattice(), lattice, "{text}"));
    }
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

#[test]
fn neighbourhoods_have_their_sizes() {
    let sizes = "M48 N24 C36 228 B24 D24 +12 X12 *24 #24 H36 A18 39 L72";
    for (letter, size) in sizes.split(' ').map(|entry| entry.split_at(1)) {
        let error = format!("R3,C2,S,B1000,N{letter}").parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(&format!("can be {size} at most")), "{error}");
    }
}

fn after(rule: &str, cells: &oracle::Cells, generations: u64) -> oracle::Cells {
    let rule = self::rule(rule);
    (0..generations).fold(cells.clone(), |cells, at| oracle::step(&cells, &rule, &Topology::PLANE, at))
}

fn drawn(rule: &str, body: &str) -> oracle::Cells {
    oracle::cells_of(&format!("x = 0, y = 0, rule = {rule}\n{body}!").parse::<Document>().unwrap().pattern)
}

#[test]
fn built_in_rules_do_what_they_say() {
    for (rule, before, generations, expected) in [
        ("W90", "3bo", 3, "3bo$2bobo$bo3bo$obobobo"),
        ("W110", "3bo", 3, "3bo$2b2o$b3o$2obo"),
        ("WireWorld", "BA3C", 2, "2CBAC"),
        ("WireWorld", "A$AC$A", 1, "B$BC$B"),
        ("LifeHistory", "$3A", 1, ".A$BAB$.A"),
        ("LifeHistory", ".D$CAE", 1, ".C$DAD$.A"),
        ("LifeHistory", "2AF$2A", 1, "ABF$AB"),
        ("LifeSuper", "$3I", 1, ".I$JIJ$.I"),
        ("LifeSuper", "$3O3.N", 1, ".O$.O$.O"),
        ("LifeSuper", "$MOQ", 1, ".M$.O$.M"),
        ("LifeSuper", "$IAK", 1, ".A$JAL$.A"),
    ] {
        assert_eq!(
            after(rule, &drawn(rule, before), generations),
            drawn(rule, expected),
            "{before} in {rule}"
        );
    }
}

proptest! {
    #![proptest_config(oracle::config(12))]

    #[test]
    fn range_1_is_life_like(birth in 0..512u32, survival in 0..512u32, cells in prop::collection::btree_map((0..9i64, 0..9i64), Just(1), 30)) {
        let list = |bits: u32, comma| (0..9).filter(|at| bits >> at & 1 == 1).map(|at| at.to_string()).collect::<Vec<_>>().join(comma);
        let far = format!("R1,C2,S{},B{}", list(survival, ","), list(birth, ","));
        prop_assert_eq!(after(&far, &cells, 3), after(&format!("B{}/S{}", list(birth, ""), list(survival, "")), &cells, 3));
    }

    #[test]
    fn marks_leave_the_live_cells_alone(
        plain in prop::sample::select(vec!["B3/S23", "B2-a/S12", "B2/S34H", "B013/S01"]),
        cells in prop::collection::btree_map((0..9i64, 0..9i64), prop_oneof![1..6u8, 7..26u8], 30),
    ) {
        let live = |cells: oracle::Cells| cells.into_iter().filter(|(_, state)| state % 2 == 1).map(|(at, _)| (at, 1)).collect();
        prop_assert_eq!(live(after(&format!("{plain}Super"), &cells, 3)), after(plain, &live(cells), 3));
    }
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
