//! The built-in patterns.
//!
//! Each is one line of `patterns.tsv`, which is searched in place, so nothing is built at start-up. Cells, discoverers
//! and dates are from the Life Lexicon by Stephen Silver, Dave Greene and David Bell, and Breeder 1 is from Golly's
//! collection. The names and ranks of the common still lifes are LifeWiki's, from Catagolue's census. The soup and the
//! examples in other rules were made for Herschel, or are well-known shapes of their rules.

mod kind;
mod names;
mod random;
mod shelves;
#[cfg(test)]
mod tests;

pub use kind::BuiltinKind;
pub(crate) use random::Recipe;
pub use shelves::Shelf;

use crate::format::{Document, Entry, ReadOptions};
use crate::geometry::{Point, Transform};
use crate::pattern::Pattern;
use crate::rule::{Rule, Rulestring};
use std::fmt;

const TABLE: &str = include_str!("patterns.tsv");

/// The table's columns, in order.
#[derive(Clone, Copy)]
enum TsvColumn {
    /// The name and then its aliases, between semicolons.
    Names,
    Kind,
    Period,
    Shift,
    /// For a pattern that has no period, a generation whose population is known: its lifespan, if it has one.
    Generation,
    Population,
    Discoverer,
    Year,
    Description,
    Apgcode,
    /// RLE with no header, or a `random:` recipe.
    Cells,
    /// The rule and any grid, unless that is Conway's on the plane.
    Rule,
}

/// A pattern that comes with the library: a well-known one of Conway's rule, or an example of another rule.
///
/// ```
/// use herschel::Builtin;
///
/// let gun = Builtin::named("Gosper's glider gun").unwrap();
/// assert_eq!((gun.period(), gun.year()), (Some(30), Some(1970)));
/// assert_eq!(Builtin::with_apgcode("xq4_153").unwrap().name(), "glider");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Builtin {
    line: &'static str,
}

impl Builtin {
    /// All of them: Conway's kind by kind, with the best known of each kind first, and then those of other rules.
    pub fn all() -> impl Iterator<Item = Builtin> {
        TABLE.lines().skip(1).map(|line| Builtin { line })
    }

    /// The still life, oscillator or spaceship of Conway's rule with this canonical apgcode.
    pub fn with_apgcode(apgcode: &str) -> Option<Builtin> {
        // A substring search of a line is many times faster than splitting it.
        Self::all().find(|builtin| builtin.line.contains(apgcode) && builtin.apgcode() == Some(apgcode))
    }

    /// The one of Conway's rule that has these cells, in any place and orientation, among those with no apgcode.
    pub(crate) fn with_cells(pattern: &Pattern) -> Option<Builtin> {
        let population = pattern.population();
        Self::all().filter(|builtin| builtin.apgcode().is_none() && builtin.is_life()).find(|builtin| {
            let known = builtin.pattern();
            known.population() == population
                && Transform::ALL.iter().any(|&turn| pattern.transformed(turn).at_origin() == known)
        })
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    /// Its other names.
    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.names().skip(1)
    }

    /// What sort of pattern it is.
    pub fn kind(self) -> BuiltinKind {
        let name = self.field(TsvColumn::Kind);
        *BuiltinKind::ALL.iter().find(|kind| Some(kind.name()) == name).expect("a test reads every kind")
    }

    /// The generations after which it repeats, or after which the core of a gun or puffer does.
    pub fn period(self) -> Option<u32> {
        self.number(TsvColumn::Period)
    }

    /// How far a spaceship or puffer moves in a period, right and down.
    pub fn shift(self) -> Option<(i32, i32)> {
        let (dx, dy) = self.field(TsvColumn::Shift)?.split_once(',')?;
        Some((dx.parse().ok()?, dy.parse().ok()?))
    }

    /// The generation at which a methuselah, a seed or a soup of Conway's rule settles.
    pub fn lifespan(self) -> Option<u32> {
        self.number(TsvColumn::Generation).filter(|_| self.kind() != BuiltinKind::Growth)
    }

    /// The number of cells at the end of its [lifespan](Self::lifespan).
    pub fn final_population(self) -> Option<u32> {
        self.lifespan().and(self.number(TsvColumn::Population))
    }

    /// Who found or built it, where that is known.
    pub fn discoverer(self) -> Option<&'static str> {
        self.field(TsvColumn::Discoverer)
    }

    /// When it was found, where that is known.
    pub fn year(self) -> Option<u32> {
        self.number(TsvColumn::Year)
    }

    /// A line about it.
    pub fn description(self) -> &'static str {
        self.field(TsvColumn::Description).unwrap_or_default()
    }

    /// The canonical apgcode of a still life, oscillator or spaceship of Conway's rule.
    pub fn apgcode(self) -> Option<&'static str> {
        self.field(TsvColumn::Apgcode)
    }

    /// Its cells, with the corner of their box at (0, 0).
    pub fn pattern(self) -> Pattern {
        let cells = self.field(TsvColumn::Cells).unwrap_or_default();
        if let Some(recipe) = cells.strip_prefix("random:") {
            let soup = recipe.parse().and_then(|recipe: Recipe| recipe.draw(&Point::default(), usize::MAX));
            return soup.expect("a test reads every pattern").0.at_origin();
        }
        // Without a header, a lone `!` would be a comment.
        let text = format!("x = 0, y = 0, rule = {}\n{cells}", self.rule());
        let options = ReadOptions::default();
        let parsed = Entry::first("", (text.as_bytes(), 0), None, &options).and_then(|it| it.parse(&options));
        parsed.expect("a test reads every pattern").0.document.pattern
    }

    /// The rule that it was made for.
    pub fn rule(self) -> Rule {
        self.rulestring().rule
    }

    /// Its cells with its rule, name, discoverer and description. If it has a board, they are in the middle.
    pub fn document(self) -> Document {
        let (Rulestring { rule, topology }, mut pattern) = (self.rulestring(), self.pattern());
        if let Some(bounds) = pattern.bounds().filter(|_| topology.is_some()) {
            pattern = pattern.shifted(-(&bounds.width >> 1), -(&bounds.height >> 1));
        }
        Document {
            rule,
            topology: topology.unwrap_or_default(),
            name: Some(self.name().into()),
            author: self.discoverer().map(Into::into),
            comments: vec![self.description().into()],
            ..pattern.into()
        }
    }

    fn is_life(self) -> bool {
        self.field(TsvColumn::Rule).is_none()
    }

    fn rulestring(self) -> Rulestring {
        let life = Rulestring { rule: Rule::LIFE, topology: None };
        self.field(TsvColumn::Rule).map_or(life, |text| text.parse().expect("a test reads every rule"))
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        self.field(TsvColumn::Names).unwrap_or_default().split(';')
    }

    fn field(self, column: TsvColumn) -> Option<&'static str> {
        self.line.split('\t').nth(column as usize).filter(|field| !field.is_empty())
    }

    fn number(self, column: TsvColumn) -> Option<u32> {
        self.field(column)?.parse().ok()
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Builtin").field(&self.name()).finish()
    }
}
