use super::*;
use crate::{
    Budget, Document, Fate, FateKind, Options, Pattern, ReadOptions, Rule, Transform, pattern_texts,
};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, Range};

fn searched(rule: &str, symmetry: &str, root: &str, numbers: Range<u64>, threads: usize) -> Haul {
    let mut haul = Haul::new(&rule.parse().unwrap(), symmetry.parse().unwrap()).unwrap();
    let options = Options::default().threads(threads);
    haul.search_with(&SeedRange::new(root, numbers), &options, |_, _| ControlFlow::Continue(())).unwrap();
    haul
}

fn life(root: &str, numbers: Range<u64>) -> Haul {
    searched("Life", "C1", root, numbers, 1)
}

fn fate_of(soup: &Document) -> Fate {
    let budget = Budget::default().generations(1u32 << 18).timeout(None);
    Fate::of_with(soup, &budget, &Options::default(), |_| ControlFlow::Continue(())).unwrap()
}

fn counts(haul: &Haul) -> BTreeMap<String, u64> {
    haul.census().into_iter().map(|(apgcode, tally)| (apgcode.into(), tally.count)).collect()
}

#[test]
fn soups_are_catagolue_s() {
    let at_origin =
        |pattern: Pattern| pattern.bounds().map(|bounds| pattern.shifted(-bounds.left, -bounds.top));
    for line in include_str!("../../tests/fixtures/soups.tsv").lines().skip(1) {
        let [symmetry, seed, cells] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let soup = symmetry.parse::<Symmetry>().unwrap().soup(seed);
        let wanted = at_origin(Document::resolve(cells).unwrap().pattern);
        assert!(
            Transform::ALL.iter().any(|&turn| at_origin(soup.transformed(turn)) == wanted),
            "{symmetry} {seed}"
        );
    }
}

#[test]
fn a_census_is_lifelib_s() {
    let rows = include_str!("../../tests/fixtures/census.tsv")
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once('\t'));
    let wanted = rows.map(|(apgcode, count)| (apgcode.into(), count.parse().unwrap())).collect();
    assert_eq!(counts(&searched("Life", "C1", "check_", 0..20_000, 2)), wanted);
}

/// The search lifts ships and trusts sleeping tiles. A fate does neither.
#[test]
fn shortcuts_agree_with_the_fate_of_each_soup() {
    for (rule, symmetry) in [
        ("Life", "C1"),
        ("Life", "D4_+1"),
        ("B36/S125", "C2_2"),
        ("B2-a/S12", "C1"),
        ("B013468/S02", "D8_1"),
        ("Life", "2x128"),
        ("Life", "D2_+1_gO1s0"),
        ("3457/34/7", "D8_1"),
    ] {
        let haul = searched(rule, symmetry, "agree_", 0..20, 1);
        let (mut census, mut lifespans) = (BTreeMap::new(), Vec::new());
        for seed in (0..20)
            .map(|number| format!("agree_{number}"))
            .filter(|seed| !haul.undecided().samples.contains(seed))
        {
            let soup = Document { rule: haul.rule().clone(), ..haul.symmetry().soup(&seed).into() };
            let fate = fate_of(&soup);
            lifespans.extend(fate.lifespan.map(|lifespan| u64::try_from(&lifespan).unwrap()));
            for object in fate.census.into_iter().flatten() {
                *census.entry(object.apgcode.unwrap()).or_default() += object.count;
            }
        }
        lifespans.sort_by(|a, b| b.cmp(a));
        assert_eq!(counts(&haul), census, "{rule} {symmetry}");
        assert_eq!(
            haul.longest_lived().iter().map(|soup| soup.lifespan).collect::<Vec<_>>(),
            lifespans[..10],
            "{rule}"
        );
    }
}

#[test]
fn a_haul_depends_only_on_its_soups() {
    let whole = life("same_", 0..600);
    assert_eq!(searched("Life", "C1", "same_", 0..600, 3), whole);
    let mut merged = life("same_", 450..600);
    merged.merge(&life("same_", 0..7)).unwrap();
    assert_eq!(merged.ranges().len(), 2);
    merged.search(&SeedRange::new("same_", 0..600)).unwrap();
    assert_eq!(merged.to_json(), whole.to_json());
}

fn stopped_once_begun(rule: &str, range: &SeedRange) -> Haul {
    let mut haul = Haul::new(&rule.parse().unwrap(), Symmetry::default()).unwrap();
    let stop = |_: &Haul, begun| if begun > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    haul.search_with(range, &Options::default().threads(1), stop).unwrap();
    haul
}

#[test]
fn a_stopped_search_can_be_resumed() {
    let stopped = stopped_once_begun("Life", &SeedRange::new("same_", 0..u64::MAX));
    let end = stopped.soups() + 50;
    let mut resumed = Haul::from_json(&stopped.to_json()).unwrap();
    resumed.search(&SeedRange::new("same_", 0..end)).unwrap();
    assert_eq!(resumed, life("same_", 0..end));
}

#[test]
fn a_slow_soup_is_cancelled_and_counts_as_not_yet_run() {
    let range = SeedRange::new("a_", 9..10);
    let stopped = stopped_once_begun("B2i34c/S23", &range);
    assert_eq!(stopped, Haul::new(stopped.rule(), Symmetry::default()).unwrap());
    assert_eq!(stopped.missing(&range), [range]);
}

#[test]
fn soups_that_ended_before_a_slow_one_was_cancelled_are_kept() {
    let rule: Rule = "B2i34c/S23".parse().unwrap();
    let (range, mut haul) = (SeedRange::new("s", 0..2), Haul::new(&rule, Symmetry::STDIN).unwrap());
    let texts = ["2o$2o!".into(), haul.sample_text(&Symmetry::default().start("a_9"))].map(Ok).into_iter();
    let read = ReadOptions { rule: Some(rule), ..ReadOptions::default() };
    let stop = |_: &Haul, begun| if begun > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    haul.search_texts(&range, texts, &read, &Options::default().threads(1), |why| panic!("{why}"), stop)
        .unwrap();
    assert_eq!((haul.missing(&range), haul.longest_lived().len()), (vec![SeedRange::new("s", 1..2)], 1));
}

#[test]
fn merging_refuses_what_would_be_wrong() {
    let mut haul = life("a1", 8..12);
    let before = haul.clone();
    assert_eq!(haul.merge(&life("a1", 11..13)), Err(HaulError::SharedSoup("a111".into())));
    assert_eq!(haul.merge(&life("a11", 0..1)), Err(HaulError::SharedSoup("a110".into())));
    assert_eq!(haul.search(&SeedRange::new("a", 19..20)), Err(HaulError::SharedSoup("a19".into())));
    assert!(matches!(
        haul.merge(&searched("B38/S23", "C1", "b", 0..1, 1)),
        Err(HaulError::DifferentRules(..))
    ));
    assert!(matches!(
        haul.merge(&searched("Life", "C2_1", "b", 0..1, 1)),
        Err(HaulError::DifferentSymmetries(..))
    ));
    assert_eq!(haul, before);
    for rule in ["LifeHistory", "B2/S34H"] {
        assert!(matches!(
            Haul::new(&rule.parse().unwrap(), Symmetry::default()),
            Err(HaulError::UnsuitableRule(_))
        ));
    }
}

#[test]
fn ranges_share_a_soup_exactly_when_their_seeds_do() {
    let roots = ["", "1", "a", "a0", "a1", "a10", "a11", "ab"];
    let ranges: Vec<_> = roots
        .iter()
        .flat_map(|&root| [0..3, 9..12, 95..113].map(|numbers| SeedRange::new(root, numbers)))
        .collect();
    let seeds = |range: &SeedRange| {
        (range.first..range.end()).map(|at| format!("{}{at}", range.seed)).collect::<BTreeSet<_>>()
    };
    for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
        match seeds::coalesced(vec![a.clone(), b.clone()]) {
            Ok(_) => assert!(seeds(a).is_disjoint(&seeds(b)), "{a:?} {b:?}"),
            Err(seed) => assert!(seeds(a).contains(&seed) && seeds(b).contains(&seed), "{a:?} {b:?}"),
        }
    }
}

#[test]
fn soups_that_grow_or_explode_add_no_objects() {
    let haul = life("race_", 5612..5613);
    let [(grower, tally)] = haul.growing()[..] else { panic!("{haul:?}") };
    assert_eq!((grower.fate(), grower.period, grower.shift), (FateKind::Puffer, 384, (32, 32)));
    assert_eq!((&tally.samples[..], haul.census().len()), (&["race_5612".to_string()][..], 0));
    for rule in ["B2/S", "B1/S1"] {
        let haul = searched(rule, "C1", "boom_", 0..3, 2);
        assert_eq!((haul.soups(), haul.undecided().count, haul.census().len()), (3, 3, 0));
    }
}

#[test]
fn a_damaged_file_is_refused() {
    let json = life("file_", 0..3).to_json();
    assert_eq!(
        Haul::from_json(&json.replace("\"version\":1", "\"version\":3")),
        Err(HaulError::UnknownVersion(3))
    );
    for damaged in [
        &json[..json.len() / 2],
        "[]",
        &json.replacen("\"soups\":3", "\"soups\":4", 1),
        &json.replace("xs4_33", "\\u001b"),
    ] {
        assert!(matches!(Haul::from_json(damaged), Err(HaulError::Malformed(_))), "{damaged}");
    }
}

#[test]
fn a_haul_of_version_1_opens_whole_resumes_and_merges() {
    let mut haul = Haul::from_json(include_str!("../../tests/fixtures/haul-version-1.json")).unwrap();
    assert_eq!(haul, life("kept_", 0..40));
    haul.search(&SeedRange::new("kept_", 0..50)).unwrap();
    haul.merge(&life("kept_", 50..60)).unwrap();
    assert_eq!(haul, life("kept_", 0..60));
}

/// Adds patterns to a haul, numbered from 1, and gives the refusals.
fn supply(haul: &mut Haul, input: &str, threads: usize) -> Result<Vec<String>, HaulError> {
    let (range, mut refusals) = (SeedRange::new("c_", 1..u64::MAX), Vec::new());
    let (texts, options) =
        (pattern_texts(std::io::Cursor::new(input.to_owned())), Options::default().threads(threads));
    let refused = |why: crate::Diagnostic| refusals.push(why.to_string());
    haul.search_texts(&range, texts, &ReadOptions::default(), &options, refused, |_, _| {
        ControlFlow::Continue(())
    })?;
    Ok(refusals)
}

fn supplied(input: &str, threads: usize) -> (Haul, Vec<String>) {
    let mut haul = Haul::new(&Rule::LIFE, Symmetry::STDIN).unwrap();
    let refusals = supply(&mut haul, input, threads).unwrap();
    (haul, refusals)
}

#[test]
fn supplied_soups_have_the_census_of_their_seeds() {
    let mut files = Vec::new();
    for number in 1..200 {
        let soup = Document::from(Symmetry::default().soup(&format!("c_{number}")));
        soup.write(&mut files, crate::Format::Rle).unwrap();
    }
    let (files, seeded) = (String::from_utf8(files).unwrap(), life("c_", 1..200));
    let (haul, refusals) = supplied(&files, 3);
    assert_eq!((haul.census(), haul.longest_lived()), (seeded.census(), seeded.longest_lived()));
    assert_eq!((haul.ranges(), refusals.len()), (seeded.ranges(), 0));
    for seed in haul.census().iter().flat_map(|(_, tally)| &tally.samples) {
        let [ours, theirs] = [&haul, &seeded].map(|it| Document::resolve(it.source(seed).unwrap()).unwrap());
        assert_eq!(ours.pattern, theirs.pattern.at_origin());
    }

    let (mut resumed, _) = supplied(&files[..=files.match_indices('!').nth(70).unwrap().0], 1);
    assert_eq!(supply(&mut resumed, &files, 1), Ok(vec![]));
    assert_eq!(resumed, haul);
    assert_eq!(supply(&mut resumed, "3o!", 1), Err(HaulError::DifferentPattern("c_1".into())));
}

#[test]
fn a_bad_pattern_is_named_and_loses_no_other() {
    let bad = [
        "words",
        "o$0o!",
        "x = 3, y = 3\nbo$2bo",
        "x = 3, y = 1, rule = B36/S23\n3o!",
        "x = 3, y = 1, rule = B3/S23:T9,9\n3o!",
        "o2000000bo!",
        "50001o!",
        "xs5_33",
    ];
    let (haul, refusals) = supplied(&bad.map(|bad| format!("{bad}\nx = 3, y = 1\n3o!\n")).concat(), 2);
    let named = Vec::from_iter(refusals.iter().map(|why| why.split(':').next().unwrap().to_owned()));
    assert_eq!(named, Vec::from_iter((1..16).step_by(2).map(|number| format!("pattern {number}"))));
    assert_eq!((counts(&haul), haul.soups()), ([("xp2_7".into(), 8)].into(), 8));

    let (haul, refusals) = supplied(&format!("3o!\n2o$2o!\n#C {}", "long ".repeat(1 << 20)), 1);
    assert!(haul.soups() == 1 && refusals[0].starts_with("pattern 2: it is past the limit"), "{refusals:?}");
}

#[test]
fn gliders_that_are_far_apart_still_meet() {
    let collision = "bo$2bo$3o3000$3000b2o$3000bobo$3000bo!";
    let fate = fate_of(&collision.parse().unwrap());
    let (haul, _) = supplied(collision, 1);
    let census = fate.census.into_iter().flatten().map(|object| (object.apgcode.unwrap(), object.count));
    assert_eq!(counts(&haul), census.collect());
    assert_eq!(Some(haul.longest_lived()[0].lifespan.into()), fate.lifespan.filter(|it| !it.is_zero()));
}

#[test]
fn a_haul_of_version_2_opens_whole() {
    let file = include_str!("../../tests/fixtures/haul-version-2.json");
    assert_eq!(Haul::from_json(file), Ok(supplied("4o!\nxq4_153\nb!", 1).0));
    assert!(matches!(Haul::from_json(&file.replace("4o!", "/etc")), Err(HaulError::Malformed(_))));
}

/// The codes and their cells are lifelib's.
#[test]
fn objects_of_generations_rules_have_catagolue_s_codes() {
    for (code, rule, cells) in [
        ("xq1_03_3", "g3b2s", "BA$BA!"),
        ("xp12_05e4_6_2", "g4b2s345", ".A$B.A$C3A$2.A!"),
        ("xq4_w304e1e6_b207106_2w3w6", "g4b2s345", "C.ABC.A$BCAB.AB2A$3.C2AB2A$C4.A.A!"),
        ("xp12_xee4_4er_40r_04a", "g7b34s3457", "2.E$.FC2A$ED.3A$.FC2A$2.E!"),
        ("xp11_318c", "g11b3s23", "2A$A$3.A$2.2A!"),
        (
            "xp32_ss2gzw11_wsfm76cg_x86668_wke2024_ws6i1_x1",
            "g11b3s23",
            "3.B.F$2.ADCIG$2A2D3IH$2AFG3.I$2ADAF3.J$2.2A!",
        ),
    ] {
        let document: Document = format!("x = 0, y = 0, rule = {rule}\n{cells}").parse().unwrap();
        assert_eq!(Document::resolve(format!("{code}/{rule}")).as_ref(), Ok(&document));
        let turned = Document { pattern: document.pattern.transformed(Transform::Rot90), ..document };
        assert_eq!(fate_of(&turned).apgcode.as_deref(), Some(code));
        assert_eq!(turned.objects().unwrap()[0].apgcode.as_deref(), Some(code));
    }
    for wrong in ["xq1_03_3", "xq1_03_3_3/g3b2s", "xq1_3_3/g3b2s"] {
        assert_eq!(Document::resolve(wrong).unwrap_err().cause(), crate::Cause::Rule, "{wrong}");
    }
}
