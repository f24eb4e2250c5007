//! The built-in patterns, as the Open dialog lists them.

use crate::captions;
use herschel::{Builtin, Shelf};
use serde::Serialize;

/// With no words, all the shelves. Otherwise those patterns that match, on a shelf with no title.
pub(crate) fn shelves(words: &str) -> Vec<GalleryShelf> {
    let shelf = |title, caption, patterns: Vec<Builtin>| GalleryShelf {
        title,
        caption,
        entries: patterns.into_iter().map(GalleryEntry::of).collect(),
    };
    match words.trim() {
        "" => Shelf::all().into_iter().map(|it| shelf(it.title, it.caption, it.patterns)).collect(),
        words => vec![shelf("", "", Builtin::search(words))],
    }
}

#[derive(Serialize)]
pub struct GalleryShelf {
    pub title: &'static str,
    pub caption: &'static str,
    pub entries: Vec<GalleryEntry>,
}

/// A card on the page. Its picture comes from a call of its own, when the card is in view.
#[derive(Serialize)]
pub struct GalleryEntry {
    pub name: &'static str,
    pub description: &'static str,
    pub facts: String,
}

impl GalleryEntry {
    fn of(builtin: Builtin) -> GalleryEntry {
        let facts = captions::with_discovery(&captions::kind(builtin), builtin);
        GalleryEntry { name: builtin.name(), description: builtin.description(), facts }
    }
}
