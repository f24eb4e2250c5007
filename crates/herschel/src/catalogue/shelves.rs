//! The order in which the built-in patterns are shown.

use super::{Builtin, BuiltinKind};

const FIRST_DOZEN: [&str; 12] = [
    "Gosper glider gun",
    "glider",
    "pulsar",
    "acorn",
    "spacefiller",
    "copperhead",
    "puffer 2",
    "random soup",
    "WireWorld spiral",
    "HighLife replicator",
    "Brian's Brain soup",
    "Persian rug",
];

/// Each shelf after the first, with the kinds of Conway's rule that it holds. The one with none has the other rules.
const BY_KIND: [(&str, &str, &[BuiltinKind]); 9] = {
    use BuiltinKind::*;
    [
        ("Spaceships", "They travel, and keep their shape.", &[Spaceship]),
        ("Guns", "They stay in place and fire spaceships for ever.", &[Gun]),
        (
            "Oscillators",
            "They repeat in place, after a number of generations that is their period.",
            &[Oscillator],
        ),
        ("Methuselahs", "A few cells that take very long to settle.", &[Methuselah]),
        ("Puffers", "They travel, and leave a trail.", &[Puffer]),
        ("Growth", "Other ways to grow for ever.", &[Growth]),
        ("Other rules", "Change the rules, and other worlds appear.", &[]),
        ("Beginnings", "Simple starts, to see what becomes of them.", &[Soup, Seed]),
        ("Still lifes", "They never change.", &[StillLife]),
    ]
};

/// Built-in patterns under a heading.
///
/// ```
/// let guns = herschel::Shelf::all().into_iter().find(|shelf| shelf.title == "Guns").unwrap();
/// assert_eq!(guns.patterns[0].name(), "Gosper glider gun");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shelf {
    /// Its heading.
    pub title: &'static str,
    /// A sentence on what its patterns have in common.
    pub caption: &'static str,
    /// The best known come first.
    pub patterns: Vec<Builtin>,
}

impl Shelf {
    /// A dozen patterns to start with, and then all of them by kind.
    pub fn all() -> Vec<Shelf> {
        let dozen = FIRST_DOZEN.iter().filter_map(|&name| Builtin::all().find(|it| it.name() == name));
        let first =
            Shelf { title: "Start here", caption: "A dozen to see first.", patterns: dozen.collect() };
        let by_kind = BY_KIND.iter().map(|&(title, caption, kinds)| {
            let belongs =
                |it: &Builtin| if it.is_life() { kinds.contains(&it.kind()) } else { kinds.is_empty() };
            Shelf { title, caption, patterns: Builtin::all().filter(belongs).collect() }
        });
        std::iter::once(first).chain(by_kind).collect()
    }

    /// Each pattern once, where it first stands.
    pub(super) fn in_order() -> impl Iterator<Item = Builtin> {
        let shelved = Shelf::all().into_iter().flat_map(|shelf| shelf.patterns).enumerate();
        shelved
            .filter(|(at, it)| *at < FIRST_DOZEN.len() || !FIRST_DOZEN.contains(&it.name()))
            .map(|(_, it)| it)
    }
}
