//! A haul, for people.

use crate::terminal::Screen;
use herschel::text::{grouped, printable};
use herschel::{Grower, Haul, LongLived, Symmetry, Tally};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::Duration;

/// The table's rows, on a terminal. A pipe gets them all.
const ROWS_SHOWN: usize = 30;
/// How many of the rarest objects and of each other kind of find are called out.
const CALLED_OUT: usize = 5;
/// An object is rare if it takes this many soups to find one.
const SOUPS_FOR_RARE: u64 = 1000;
/// The widest apgcode in the table.
const CODE: usize = 24;

pub fn text(haul: &Haul, screen: Screen) -> String {
    let census = haul.census();
    let objects = census.iter().map(|(_, tally)| u128::from(tally.count)).sum::<u128>();
    let soups = format!("{} {} soups in {}", grouped(haul.soups()), haul.symmetry(), haul.rule());
    let mut text =
        format!("{} left {} objects of {} kinds.\n", screen.bold(soups), grouped(objects), census.len());

    let shown = if screen.is_terminal() { ROWS_SHOWN } else { usize::MAX };
    let row = |&(apgcode, tally): &(&str, &Tally)| {
        let one_in = objects as f64 / tally.count as f64;
        [
            grouped(tally.count),
            if one_in < 100.0 {
                format!("{:.1}%", 100.0 / one_in)
            } else {
                format!("1/{}", grouped(one_in.round()))
            },
            haul.name_of(apgcode).unwrap_or_default().into(),
            if screen.is_terminal() { shortened(apgcode) } else { apgcode.into() },
            tally.samples.first().map(|seed| sample(haul, seed, screen)).unwrap_or_default(),
        ]
    };
    if !census.is_empty() {
        let head = ["Count", "Share", "Name", "Apgcode", "Sample"].map(String::from);
        text += &table([head].into_iter().chain(census.iter().take(shown).map(row)).collect(), screen);
    }
    if census.len() > shown {
        text +=
            &screen.dim(format!("and {} more kinds, which --json or a pipe lists\n", census.len() - shown));
    }

    let mut section = |title: &str, finds: Vec<Find>| {
        if !finds.is_empty() {
            text += &format!("\n{}\n", screen.bold(title));
        }
        for (what, seed) in finds.into_iter().take(CALLED_OUT) {
            text += &format!("  {what}\n    {}\n", screen.dim(command(haul, seed)));
        }
    };
    let mut rare: Vec<_> = census.iter().rev().filter(|(_, tally)| is_rare(haul, tally)).collect();
    // Among equals, what moves or oscillates is the better find, and then what is large.
    rare.sort_by_key(|(apgcode, tally)| (tally.count, apgcode.starts_with("xs"), Reverse(apgcode.len())));
    section("Rare", rare.iter().filter_map(|(code, tally)| counted(object(haul, code), tally)).collect());
    let lifespan = |soup: &LongLived| format!("{} generations", grouped(soup.lifespan));
    section("Longest-lived", haul.longest_lived().iter().map(|soup| (lifespan(soup), &soup.seed)).collect());
    let growing = haul.growing().into_iter().filter_map(|(kind, tally)| counted(grower(kind), tally));
    section("Growing for ever", growing.collect());
    let undecided = format!("{} not explained within the budget, such as", grouped(haul.undecided().count));
    section("Undecided", Vec::from_iter(sampled(undecided, haul.undecided())));
    text
}

/// Its seed, and the cells of a supplied pattern if there is room for them.
fn sample(haul: &Haul, seed: &str, screen: Screen) -> String {
    let is_shown =
        |rle: &String| haul.symmetry() == Symmetry::STDIN && (rle.len() <= CODE || !screen.is_terminal());
    printable(&haul.source(seed).filter(is_shown).map_or(seed.into(), |rle| format!("{seed}  {rle}")))
}

/// What was found, and the seed of a soup that makes it.
type Find<'a> = (String, &'a String);

fn sampled(what: String, tally: &Tally) -> Option<Find<'_>> {
    Some((what, tally.samples.first()?))
}

fn counted(what: String, tally: &Tally) -> Option<Find<'_>> {
    sampled(format!("{} × {what}", tally.count), tally)
}

/// The first two columns are numbers.
fn table(rows: Vec<[String; 5]>, screen: Screen) -> String {
    let [count, share, name, code] =
        [0, 1, 2, 3].map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let code = code.min(CODE);
    let line = |[a, b, c, d, e]: &[String; 5]| format!("{a:>count$}  {b:>share$}  {c:name$}  {d:code$}  {e}");
    let body: String = rows[1..].iter().map(|row| line(row) + "\n").collect();
    format!("\n{}\n{body}", screen.dim(line(&rows[0])))
}

/// `12,345 soups, 20,000 a second, 46 kinds of object`
pub fn status(haul: &Haul, soups: u64, elapsed: Duration) -> String {
    let rate = grouped((soups as f64 / elapsed.as_secs_f64()).round());
    let kinds = haul.census().len();
    let kinds = if kinds > 0 { format!(", {kinds} kinds of object") } else { String::new() };
    format!("{} soups, {rate} a second{kinds}; Ctrl-C stops", grouped(soups))
}

/// The finds to announce during a search: rare oscillators and ships, growers and records. Each is announced once.
pub fn new_finds(haul: &Haul, announced: &mut HashSet<String>) -> Vec<String> {
    let mut notable = haul.census();
    notable.retain(|(apgcode, tally)| !apgcode.starts_with("xs") && is_rare(haul, tally));
    let objects = notable.into_iter().filter_map(|(apgcode, tally)| sampled(object(haul, apgcode), tally));
    let growers = haul.growing().into_iter().filter_map(|(kind, tally)| sampled(grower(kind), tally));
    let record = haul.longest_lived().first();
    let record = record.map(|soup| (format!("a lifespan of {}", grouped(soup.lifespan)), &soup.seed));
    let mut finds: Vec<Find> = objects.chain(growers).chain(record).collect();
    finds.retain(|(what, _)| announced.insert(what.clone()));
    finds.truncate(2 * CALLED_OUT);
    finds.into_iter().map(|(what, seed)| format!("found {what}: {}", command(haul, seed))).collect()
}

fn is_rare(haul: &Haul, tally: &Tally) -> bool {
    tally.count <= haul.soups() / SOUPS_FOR_RARE
}

fn object(haul: &Haul, apgcode: &str) -> String {
    haul.name_of(apgcode).map_or_else(|| apgcode.into(), String::from)
}

fn shortened(apgcode: &str) -> String {
    if apgcode.len() > CODE { format!("{}…", &apgcode[..CODE - 1]) } else { apgcode.into() }
}

fn grower(kind: Grower) -> String {
    let (dx, dy) = kind.shift;
    let speed = herschel::Speed::new(dx.cast_signed(), dy.cast_signed(), kind.period);
    let flight = if kind.shift == (0, 0) { String::new() } else { format!(", {speed}") };
    format!("{} of period {}{flight}", kind.fate().name(), kind.period)
}

/// The command that opens a soup, ready to paste into a shell.
fn command(haul: &Haul, seed: &str) -> String {
    let quoted = |word: String| {
        let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "_+-:/.,=".contains(c));
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    match haul.source(seed) {
        Some(soup) => {
            format!("life fate {} --rule {}", quoted(printable(&soup)), quoted(haul.rule().to_string()))
        }
        None => printable(&format!("{seed}, which is too large to keep")),
    }
}
