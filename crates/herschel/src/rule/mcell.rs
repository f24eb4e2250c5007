//! The games of Mirek's Cellebration. Each rule is given to the simplest family that can run it.

use super::long_range::weighted_shape;
use super::tabular::folded;
use super::{LongRange, Rule, RuleError, RuleOrigin, StateStyle, Table, Tabular};
use crate::pattern::State;
use crate::text::quoted;
use std::str::FromStr;

/// It reads a rule in capitals and without blanks.
type Reader = fn(&str) -> Result<Rule, String>;

const GAMES: [(&str, Reader); 7] = [
    ("Vote for Life", vote),
    ("Weighted Life", weighted_life),
    ("Weighted Generations", weighted_generations),
    ("General binary", general_binary),
    ("Neumann binary", neumann_binary),
    ("Rules table", rules_table),
    ("Cyclic CA", cyclic),
];

/// The cell and its neighbours, clockwise from north.
const MOORE: &[u8] = &[4, 1, 2, 5, 8, 7, 6, 3, 0];
const VON_NEUMANN: &[u8] = &[4, 1, 5, 7, 3];

const FILLS_SPACE: &str = "it changes a cell in empty space, so it would fill the whole plane at once";

impl Rule {
    /// A rule in the notation of one of MCell's games, or `None` if that is not among [`GAMES`].
    pub(crate) fn of_mcell(game: &str, text: &str) -> Option<Result<Rule, RuleError>> {
        let (_, reader) = GAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(game))?;
        let rule = reader(&text.split_whitespace().collect::<String>().to_ascii_uppercase());
        Some(rule.map_err(|cause| RuleError::Malformed { text: text.into(), cause }))
    }
}

/// The game of a rule that no other family can spell, and that so keeps MCell's spelling.
pub(super) fn game_of(text: &str) -> Option<&'static str> {
    let is_made_of = |others: &str| text.chars().all(|c| c.is_ascii_digit() || others.contains(c));
    if text.starts_with(['R', 'r'])
        && text.split('/').nth(1).is_some_and(|it| it.trim().starts_with(['T', 't']))
    {
        Some("Cyclic CA")
    } else if is_made_of(", ") && text.split(',').count() > 5 {
        Some("Rules table")
    } else {
        (is_made_of("") && matches!(text.len(), 33 | 244)).then_some("Neumann binary")
    }
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("{} is not a number that fits here", quoted(text)))
}

fn numbers<T: FromStr>(list: &str, separator: char) -> Result<Vec<T>, String> {
    list.split_terminator(separator).map(number).collect()
}

/// Each field, split after the first of the keys that it starts with.
fn fields<'a>(text: &'a str, separator: char, keys: &[&str]) -> Result<Vec<(&'a str, &'a str)>, String> {
    let split = |field: &'a str| {
        let key = keys.iter().find(|&key| field.starts_with(key));
        let unknown = || format!("{} starts with none of {}", quoted(field), keys.join(" "));
        Ok(field.split_at(key.ok_or_else(unknown)?.len()))
    };
    text.split_terminator(separator).map(split).collect()
}

/// Fewer than three states mean two.
fn states(text: &str) -> Result<u16, String> {
    let states = text.parse::<u16>().ok().filter(|&states| states <= 256);
    Ok(states.ok_or("the number of states must be from 0 to 256")?.max(2))
}

/// `lives` is told whether the cell at each place is alive.
fn life_like(states: u16, lives: impl Fn(&dyn Fn(u8) -> bool) -> bool) -> Result<Rule, String> {
    let table = Table::from_fn(|cells| lives(&|place| cells >> (8 - place) & 1 == 1));
    if table.get(0) { Err(FILLS_SPACE.into()) } else { Ok(Rule::from_table(table, states)) }
}

/// `46789`: the numbers of live cells, out of nine, that make the middle one alive.
fn vote(text: &str) -> Result<Rule, String> {
    let digits = text.chars().map(|digit| digit.to_digit(10)).collect::<Option<Vec<_>>>();
    let totals = digits.ok_or("write it as digits, such as 46789")?;
    life_like(2, |is_alive| totals.contains(&(0..9).map(|place| u32::from(is_alive(place))).sum()))
}

/// `NW3,NN2,NE3,WW2,ME0,EE2,SW3,SS2,SE3,HI0,RS3,RS5,RB4`: weights, states, and the sums for survival and birth.
fn weighted_life(text: &str) -> Result<Rule, String> {
    const KEYS: [&str; 12] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"];
    let (mut weights, mut count, mut sums) = ([1, 1, 1, 1, 0, 1, 1, 1, 1], 2, [Vec::new(), Vec::new()]);
    for (key, value) in fields(text, ',', &KEYS)? {
        match KEYS[..9].iter().position(|&place| place == key) {
            Some(place) => weights[place] = number::<i16>(value)?.into(),
            None if key == "HI" => count = states(value)?,
            None => sums[usize::from(key == "RS")].push(number::<i32>(value)?),
        }
    }
    life_like(count, |is_alive| {
        // MCell takes a negative sum for 0, and never gives birth on 0.
        let sum =
            (0..9).filter(|&place| is_alive(place)).map(|place| weights[usize::from(place)]).sum::<i32>();
        (sum > 0 || is_alive(4)) && sums[usize::from(is_alive(4))].contains(&sum.max(0))
    })
}

/// `WeightedGen,C4,SW0;2;0;1,PW1;1;1;1;1;1;1;1,RS6;7,RB4`: a weight for each state, and one for each neighbour.
fn weighted_generations(text: &str) -> Result<Rule, String> {
    let (mut count, mut of_states, mut of_places, mut sums) = (2, vec![], vec![1; 8], [vec![], vec![]]);
    for (key, value) in fields(text, ',', &["WEIGHTEDGEN", "C", "SW", "PW", "RS", "RB"])? {
        match key {
            "C" => count = states(value)?,
            "SW" => of_states = numbers(value, ';')?,
            "PW" => of_places = numbers(value, ';')?,
            "RS" | "RB" => sums[usize::from(key == "RS")] = numbers::<i32>(value, ';')?,
            _ => {}
        }
    }
    if of_places.len() != 8 || of_states.len() != usize::from(count) {
        return Err("PW takes eight weights, and SW one for each state".into());
    }
    of_places.insert(4, 0);
    let shape = weighted_shape(&of_places, &of_states)?;
    if sums[0].contains(&(of_places.iter().sum::<i32>() * of_states[0])) {
        return Err(FILLS_SPACE.into());
    }
    // MCell lists sums that cannot occur, which the long-range notation refuses.
    let most =
        of_places.iter().map(|&weight| weight.max(0)).sum::<i32>() * of_states.iter().max().unwrap_or(&0);
    let [birth, survival] = sums.map(|sums| joined(sums.into_iter().filter(|&sum| sum <= most), ","));
    Ok(LongRange::from_fields(&format!("R1,C{count},S{survival},B{birth},N{shape}"))?.into())
}

fn joined(numbers: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(separator)
}

/// `C0,NN,S3babbabbabba3b,B7ab3aba3b`: a bit for each arrangement of the neighbours, in runs of `a` for 0 and `b` for 1.
fn general_binary(text: &str) -> Result<Rule, String> {
    let (mut count, mut order, mut bits) = (2, MOORE, [Vec::new(), Vec::new()]);
    for field in fields(text, ',', &["C", "NM", "NN", "S", "B"])? {
        match field {
            ("C", value) => count = states(value)?,
            ("NM", "") => order = MOORE,
            ("NN", "") => order = VON_NEUMANN,
            ("NM" | "NN", _) => return Err("the neighbourhood is NM or NN".into()),
            (key, runs) => {
                let bits = &mut bits[usize::from(key == "S")];
                for run in runs.split_inclusive(['A', 'B']) {
                    let length = run.strip_suffix(['A', 'B']).ok_or("a run ends in a or b")?;
                    let length =
                        bits.len() + if length.is_empty() { 1 } else { number::<u16>(length)?.into() };
                    if length > 256 {
                        return Err("S and B take 256 bits at most".into());
                    }
                    bits.resize(length, run.ends_with('B'));
                }
            }
        }
    }
    life_like(count, |is_alive| {
        let index = order[1..].iter().rfold(0, |index, &place| 2 * index + usize::from(is_alive(place)));
        bits[usize::from(is_alive(4))].get(index) == Some(&true)
    })
}

/// The number of states, 2 or 3, and then a digit for each arrangement of the cell, N, E, S and W.
fn neumann_binary(text: &str) -> Result<Rule, String> {
    let digits: Vec<u8> = text.bytes().map(|byte| byte.wrapping_sub(b'0')).collect();
    let is_whole = |&(&states, next): &(&u8, &[u8])| {
        matches!((states, next.len()), (2, 32) | (3, 243)) && next.iter().all(|&state| state < states)
    };
    let (&states, next) =
        digits.split_first().filter(is_whole).ok_or("write it as 2 and 32 states, or as 3 and 243 states")?;
    if next[0] != 0 {
        return Err(FILLS_SPACE.into());
    }
    let read = |index: u8, _, state| index * states + state;
    let diagram = folded(states.into(), VON_NEUMANN, read, |index| next[usize::from(index)]);
    let description = "A cell has three states, and four neighbours: N, E, S and W.\n\
        The digits give its next state for each arrangement of them.";
    let (origin, styles) =
        (RuleOrigin::BuiltIn(description.into()), vec![StateStyle::default(); states.into()]);
    Ok(simplest(Tabular::new(text, origin, diagram, false, styles)))
}

/// The neighbourhood, whether the cell counts itself, and whether all odd states count. Then for each state, its next
/// states at the counts 0 to 9. Zeros at the end may be left out.
fn rules_table(text: &str) -> Result<Rule, String> {
    let numbers: Vec<State> = numbers(text, ',')?;
    let &[around @ (1 | 2), itself @ (0 | 1), odd @ (0 | 1), ref entries @ ..] = &numbers[..] else {
        return Err("a table starts with 1 or 2 for its neighbourhood, and then 0 or 1 twice".into());
    };
    let highest = entries.iter().fold(1, |highest, &state| state.max(highest));
    let states = entries.len().div_ceil(10).max(usize::from(highest) + 1);
    if states > 256 {
        return Err("a table has ten entries for each state, and 256 states at most".into());
    }
    let mut next = entries.to_vec();
    next.resize(10 * states, 0);
    // As in MCell, empty space stays empty whatever the table says.
    next[0] = 0;

    let read = |(centre, count): (State, u8), depth, state: State| {
        let fires = u8::from(if odd == 1 { state % 2 == 1 } else { state == 1 });
        if depth == 0 { (state, fires * itself) } else { (centre, count + fires) }
    };
    let order = if around == 1 { MOORE } else { VON_NEUMANN };
    let diagram =
        folded(states, order, read, |(centre, count)| next[10 * usize::from(centre) + usize::from(count)]);
    let description = format!(
        "A cell has {states} states, and counts the cells in {} among {}its {} neighbours.\n\
         The table gives its next state for each state and each count from 0 to 9.",
        if odd == 1 { "odd states" } else { "state 1" },
        if itself == 1 { "itself and " } else { "" },
        order.len() - 1,
    );
    let (name, styles) =
        (format!("{around},{itself},{odd},{}", joined(&next, ",")), vec![StateStyle::default(); states]);
    Ok(simplest(Tabular::new(&name, RuleOrigin::BuiltIn(description), diagram, true, styles)))
}

/// The same rule in a family that has a kernel and a spelling of its own, if there is one.
fn simplest(rule: Tabular) -> Rule {
    let (rule, wireworld) = (Rule::from(rule), Rule::from(Tabular::wireworld()));
    rule.life_like().map_or(if rule.acts_as(&wireworld) { wireworld } else { rule.clone() }, Rule::from)
}

/// `R1/T3/C4/NM`: the range, threshold, states and neighbourhood. With `/GH` all states but 0 move on by themselves,
/// as Greenberg and Hastings had it.
fn cyclic(text: &str) -> Result<Rule, String> {
    let fields = fields(text, '/', &["R", "T", "C", "N", "GH"])?;
    let [("R", range), ("T", threshold), ("C", count), ("N", shape @ ("M" | "N")), ref rest @ ..] =
        fields[..]
    else {
        return Err("write it as R1/T3/C4/NM, or with NN, and perhaps /GH".into());
    };
    let (range, threshold, count) =
        (u64::from(number::<u16>(range)?), number::<u64>(threshold)?, states(count)?);
    let neighbours = range * (range + 1) * if shape == "M" { 4 } else { 2 };
    if !(1..=neighbours).contains(&threshold) {
        return Err(format!("the threshold must be from 1 to {neighbours}, the number of neighbours"));
    }
    let with = |survival: &str| {
        LongRange::from_fields(&format!("R{range},C{count},S{survival},B{threshold}-{neighbours},N{shape}"))
    };
    Ok(Rule::from(match (rest, count) {
        ([("GH", "")], _) => with("")?,
        ([], 2) => with(&format!("{}-{neighbours}", neighbours + 1 - threshold))?,
        ([], _) => with("")?.into_cyclic(),
        _ => return Err("only /GH can follow the neighbourhood".into()),
    }))
}
