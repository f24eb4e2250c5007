//! Finding a built-in pattern by what people type.

use super::{Builtin, Shelf, TsvColumn};
use crate::rule::Rule;

impl Builtin {
    /// The one with this name or alias, whatever its case, spaces, hyphens and `'s`.
    pub fn named(name: &str) -> Option<Builtin> {
        Self::all().find(|builtin| builtin.names().any(|known| same_name(known, name)))
    }

    /// Suggestions for a misspelt name: up to three whose names are close to it or contain it, the closest first.
    ///
    /// ```
    /// assert_eq!(herschel::Builtin::nearest("acron")[0].name(), "acorn");
    /// ```
    pub fn nearest(name: &str) -> Vec<Builtin> {
        let typed: String = letters(name).take(LONGEST_NAME).collect();
        let typos_allowed = typed.len() / 4 + usize::from(typed.len() == 3);
        let distance = |known: &str| {
            let known: String = letters(known).collect();
            let typos = strsim::osa_distance(&typed, &known);
            let is_part = typed.len() >= 3 && known.contains(&typed);
            (typos <= typos_allowed || is_part).then_some(typos)
        };
        let near: Vec<_> = Self::all()
            .filter_map(|builtin| Some((builtin.names().filter_map(distance).min()?, builtin)))
            .collect();
        let closest_first = (0..=LONGEST_NAME).flat_map(|typos| near.iter().filter(move |it| it.0 == typos));
        closest_first.take(3).map(|&(_, builtin)| builtin).collect()
    }

    /// The patterns in which every one of `words` starts a word of the name, kind, rule, discoverer, year, apgcode or
    /// description, in the order of their [shelves](Shelf). `p30` and `period 30` mean a period, and a plural matches
    /// its singular. Matches by name come first, and so do the examples of a rule that `words` spells.
    pub fn search(words: &str) -> Vec<Builtin> {
        let (exact, rule) = (Self::named(words), words.parse::<Rule>().ok());
        let words = with_short_periods(words_of(words));
        let all_match =
            |own: &[String]| words.iter().all(|word| own.iter().any(|own| word_matches(word, own)));
        let is_named = |builtin: &Builtin| {
            all_match(&words_of(builtin.name())) || !builtin.is_life() && rule == Some(builtin.rule())
        };
        let (by_name, mut others): (Vec<_>, _) =
            Shelf::in_order().filter(|&builtin| Some(builtin) != exact).partition(is_named);
        others.retain(|builtin| all_match(&builtin.keywords()));
        exact.into_iter().chain(by_name).chain(others).collect()
    }

    fn keywords(self) -> Vec<String> {
        let rule = self.field(TsvColumn::Rule).map(|spelling| self.rule().name().unwrap_or(spelling));
        let facts =
            [self.discoverer(), self.apgcode(), Some(self.description()), Some(self.kind().name()), rule];
        let numbers = [self.year().map(|year| year.to_string()), self.period().map(|it| format!("p{it}"))];
        let words = self.names().chain(facts.into_iter().flatten()).flat_map(words_of);
        words.chain(numbers.into_iter().flatten()).collect()
    }
}

/// Turns `period 3` and `period3` into `p3`.
fn with_short_periods(words: Vec<String>) -> Vec<String> {
    let mut text = words.join(" ");
    for digit in '1'..='9' {
        for gap in [" ", ""] {
            text = text.replace(&format!("period{gap}{digit}"), &format!("p{digit}"));
        }
    }
    words_of(&text)
}

/// Longer text is cut before it is compared, since the comparison is quadratic.
const LONGEST_NAME: usize = 100;

/// `Kok's galaxy` is also `Kok galaxy` and `koks-galaxy`.
fn same_name(known: &str, typed: &str) -> bool {
    let bare = |name| without_possessives(name).flat_map(letters);
    letters(known).eq(letters(typed)) || bare(known).eq(bare(typed))
}

fn without_possessives(name: &str) -> impl Iterator<Item = &str> {
    let mut parts = name.split(['\'', '’']);
    parts.next().into_iter().chain(parts.map(|part| part.strip_prefix(['s', 'S']).unwrap_or(part)))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !" -_'’".contains(*letter)).map(|letter| letter.to_ascii_lowercase())
}

fn words_of(text: &str) -> Vec<String> {
    let words = without_possessives(text).flat_map(|part| part.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn word_matches(typed: &str, own: &str) -> bool {
    // A number must match whole: p3 is not p30.
    own == typed
        || Some(own) == typed.strip_suffix('s')
        || own.starts_with(typed) && !typed.ends_with(|last: char| last.is_ascii_digit())
}
