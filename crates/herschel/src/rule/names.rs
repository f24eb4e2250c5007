//! The rules that people know by name.

/// Each rule's canonical spelling and its names, the usual one first.
pub(super) const NAMES: &[(&str, &[&str])] = &[
    ("B3/S23", &["Life", "Conway's Life", "Conway", "Game of Life", "Conway's Game of Life"]),
    ("B36/S23", &["HighLife"]),
    ("B2/S", &["Seeds"]),
    ("B3678/S34678", &["Day & Night", "Day and Night"]),
    ("B3/S012345678", &["Life without Death", "LWoD", "Flakes"]),
    ("B35678/S5678", &["Diamoeba"]),
    ("B234/S", &["Serviettes", "Persian Rug"]),
    ("B345/S5", &["LongLife"]),
    ("B36/S125", &["2x2"]),
    ("B34/S34", &["34 Life"]),
    ("B357/S1358", &["Amoeba"]),
    ("B4678/S35678", &["Anneal"]),
    ("B0123478/S01234678", &["AntiLife"]),
    ("B345/S4567", &["Assimilation"]),
    ("B378/S235678", &["Coagulations"]),
    ("B3/S45678", &["Coral"]),
    ("B3/S023", &["DotLife"]),
    ("B37/S23", &["DryLife"]),
    ("B3/S238", &["EightLife"]),
    ("B3/S12", &["Flock"]),
    ("B1357/S02468", &["Fredkin"]),
    ("B1/S1", &["Gnarl"]),
    ("B38/S238", &["HoneyLife"]),
    ("B2/S0", &["Live Free or Die"]),
    ("B3/S13", &["LowLife"]),
    ("B3/S12345", &["Maze"]),
    ("B3/S1234", &["Mazectric"]),
    ("B368/S245", &["Morley", "Move"]),
    ("B38/S23", &["Pedestrian Life"]),
    ("B357/S238", &["Pseudo Life"]),
    ("B1357/S1357", &["Replicator"]),
    ("B3678/S235678", &["Stains"]),
    ("B5678/S45678", &["Vote"]),
    ("B45678/S2345", &["Walled Cities"]),
    ("B2-a/S12", &["Just Friends"]),
    ("B3/S2-i34q", &["tlife"]),
    ("B2/S34H", &["Hexagonal Life"]),
    ("2367/3457/5", &["Banners"]),
    ("234/34678/24", &["Bloomerang"]),
    ("/2/3", &["Brian's Brain"]),
    ("124567/378/4", &["Caterpillars"]),
    ("23/2/8", &["Cooties"]),
    ("2/13/21", &["Fireworks"]),
    ("12/34/3", &["Frogs"]),
    ("12345/45678/8", &["Lava"]),
    ("012345/458/3", &["Lines"]),
    ("345/2/4", &["Star Wars"]),
    ("3456/2/6", &["Sticks"]),
    ("345/26/5", &["Transers"]),
    ("1456/2356/16", &["Xtasy"]),
    ("R5,C0,M1,S34..58,B34..45,NM", &["Bosco's Rule", "Bosco", "Bugs"]),
    ("R10,C0,M1,S123..212,B123..170,NM", &["Bugsmovie"]),
    ("R8,C0,M0,S163..223,B74..252,NM", &["Globe"]),
    ("R4,C0,M1,S41..81,B41..81,NM", &["Majority"]),
    ("R7,C0,M1,S113..225,B113..225,NM", &["Majorly"]),
    ("R10,C255,M1,S2..3,B3..3,NM", &["ModernArt"]),
    ("R7,C0,M1,S100..200,B75..170,NM", &["Waffle"]),
];

/// The further names that LifeViewer knows, each with its spelling.
pub(super) fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("aliases.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The aliases that suit a name best, one for each rule: exactly, or else but for case, or else loosely.
pub(super) fn aliases_like(name: &str) -> Vec<(&'static str, &'static str)> {
    if spelling_of(name).is_some() {
        return Vec::new();
    }
    let tests: [fn(&str, &str) -> bool; 3] =
        [|known, given| known == given, str::eq_ignore_ascii_case, is_same];
    let mut suited =
        tests.iter().map(|suits| aliases().filter(|(known, _)| suits(known, name)).collect::<Vec<_>>());
    let mut best = suited.find(|found| !found.is_empty()).unwrap_or_default();
    best.dedup_by_key(|&mut (_, spelling)| spelling);
    best
}

/// What stands before a suffix, whose case is free.
pub(super) fn before_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (before, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(before)
}

/// Whether `given` is the `known` name but for case, and for blanks and punctuation within it. At either end
/// punctuation makes another name: `Conway--` is not Life.
pub(super) fn is_same(known: &str, given: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&c| !"&'’-_ ".contains(c)).map(|c| c.to_ascii_lowercase())
    }
    let is_bare = given.starts_with(char::is_alphanumeric) && given.ends_with(char::is_alphanumeric);
    is_bare && letters(known).eq(letters(given))
}

/// The spelling of the rule with this name.
pub(super) fn spelling_of(name: &str) -> Option<&'static str> {
    let known = |names: &[&str]| names.iter().any(|known| is_same(known, name));
    NAMES.iter().find(|(_, names)| known(names)).map(|&(spelling, _)| spelling)
}

pub(super) fn name_of(spelling: &str) -> Option<&'static str> {
    let usual = NAMES.iter().map(|&(known, names)| (names[0], known));
    usual.chain(aliases()).find(|&(_, known)| known == spelling).map(|(name, _)| name)
}
