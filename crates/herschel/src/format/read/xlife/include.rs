//! Xlife's includes. One may be delayed, and then all that came before it runs in the meantime.

use crate::format::limits::{MAX_DELAYED, MAX_INCLUDED, MemoryBudget};
use crate::format::read::draft::DraftDocument;
use crate::format::{Cause, Diagnostic};
use crate::geometry::Transform;
use crate::pattern::Pattern;
use crate::rule::Table;
use foldhash::HashMap;

type Cell = (i64, i64);

/// What is charged for a cell or an include that is put in place, and for a cell that runs, with its neighbours.
const BYTES_PER_CELL: usize = 96;
const BYTES_PER_RUNNING_CELL: usize = 512;

/// `#I :name x y turns flip delay`, of which any end may be left out.
pub(super) struct Include<'a> {
    name: &'a str,
    offset: Cell,
    turn: Transform,
    is_flipped: bool,
    delay: u64,
}

impl<'a> Include<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Diagnostic> {
        let mut words = line[2..].split_whitespace();
        let Some(name) = words.next().and_then(|name| name.strip_prefix(':')) else {
            let error = Diagnostic::malformed(line, "Xlife's #I includes another file, which is not read");
            return Err(
                error.advise("copy that pattern into this file between #B NAME and #E, and write #I :NAME")
            );
        };
        let mut numbers = [0; 5];
        for (number, word) in numbers.iter_mut().zip(words) {
            let refuse = |_| Diagnostic::malformed(word, "expected a whole number within 32 bits");
            *number = word.parse::<i32>().map_err(refuse)?;
        }
        let [x, y, turns, flip, delay] = numbers;
        let turn =
            [Transform::Identity, Transform::Rot90, Transform::Rot180, Transform::Rot270][turns as usize % 4];
        Ok(Self {
            name,
            offset: (x.into(), y.into()),
            turn,
            is_flipped: flip == -1,
            delay: delay.max(0) as u64,
        })
    }

    /// Where a cell of the included block goes in the block that includes it.
    fn place(&self, (x, y): Cell) -> Cell {
        let (x, y) = self.turn.apply(x, if self.is_flipped { -y } else { y });
        (x + self.offset.0, y + self.offset.1)
    }
}

pub(super) struct Block<'a> {
    cells: Vec<Cell>,
    includes: Vec<Include<'a>>,
}

impl<'a> Block<'a> {
    pub fn new(
        start: &str,
        pattern: &Pattern,
        includes: Vec<Include<'a>>,
        budget: &mut MemoryBudget,
    ) -> Result<Self, Diagnostic> {
        let population = u64::try_from(&pattern.population()).unwrap_or(u64::MAX);
        check_included(population).map_err(|error| error.at(start))?;
        budget.spend((population as usize + 4) * 2 * size_of::<Cell>())?;
        let near = |at| i32::try_from(at).ok().map(i64::from);
        let cells = pattern.coords().and_then(|cells| cells.map(|(x, y, _)| near(x).zip(near(y))).collect());
        let too_far = || Diagnostic::new(Cause::Limit, "a place is past Xlife's limit of 32 bits").at(start);
        Ok(Self { cells: cells.ok_or_else(too_far)?, includes })
    }
}

fn check_included(count: u64) -> Result<(), Diagnostic> {
    let message = || format!("its blocks expand past the limit of {MAX_INCLUDED} cells and includes");
    if count > MAX_INCLUDED { Err(Diagnostic::new(Cause::Limit, message())) } else { Ok(()) }
}

/// The cells at the time when the last include arrives.
pub(super) fn assemble(
    main: &Block,
    blocks: &HashMap<&str, Block>,
    draft: &mut DraftDocument,
) -> Result<Pattern, Diagnostic> {
    let mut arrivals = arrivals(main, blocks, &mut draft.budget)?;
    arrivals.sort_by_key(|&(time, _)| time);
    let rule = draft.options.rule.as_ref().unwrap_or(&draft.document.rule).life_like();
    let table = rule.filter(|rule| rule.states == 2 && !rule.table.get(0)).map(|rule| rule.table);
    let (mut cells, mut now, mut work) = (Vec::new(), 0, 0);
    for (time, cell) in arrivals {
        for _ in std::mem::replace(&mut now, time)..time {
            let no_rule = || {
                Diagnostic::new(
                    Cause::Rule,
                    "a delayed include needs a rule of two states and range 1, without B0",
                )
            };
            work += cells.len() as u64 + 1;
            if work > MAX_DELAYED {
                let message =
                    format!("its delays are past the limit of {MAX_DELAYED} cells over all generations");
                return Err(Diagnostic::new(Cause::Limit, message));
            }
            draft.budget.check(cells.len().saturating_mul(BYTES_PER_RUNNING_CELL))?;
            cells = step(&cells, &table.ok_or_else(no_rule)?);
        }
        cells.extend(cell);
    }
    Ok(Pattern::from_coords(cells.into_iter().map(|(x, y)| (x, y, 1))))
}

/// When each cell arrives, and where. An include counts as an arrival even if it brings no cell.
fn arrivals(
    main: &Block,
    blocks: &HashMap<&str, Block>,
    budget: &mut MemoryBudget,
) -> Result<Vec<(u64, Option<Cell>)>, Diagnostic> {
    let mut arrivals = Vec::new();
    // A block's frame is where its origin, (1, 0) and (0, 1) go.
    let mut pending = vec![(main, [(0, 0), (1, 0), (0, 1)], 0, 0)];
    while let Some((block, [origin, right, down], time, depth)) = pending.pop() {
        let count = 1 + block.cells.len() + block.includes.len();
        check_included((arrivals.len() + pending.len() + count) as u64)?;
        budget.spend(count * BYTES_PER_CELL)?;
        let place = |(x, y): Cell| {
            let along = |origin, right, down| origin + x * (right - origin) + y * (down - origin);
            (along(origin.0, right.0, down.0), along(origin.1, right.1, down.1))
        };
        arrivals.push((time, None));
        arrivals.extend(block.cells.iter().map(|&cell| (time, Some(place(cell)))));
        for include in &block.includes {
            let unknown = || Diagnostic::malformed(include.name, "the file has no block of this name");
            let inner = blocks.get(include.name).ok_or_else(unknown)?;
            if depth == blocks.len() {
                return Err(Diagnostic::malformed(include.name, "blocks include each other without end"));
            }
            let frame = [(0, 0), (1, 0), (0, 1)].map(|cell| place(include.place(cell)));
            pending.push((inner, frame, time + include.delay, depth + 1));
        }
    }
    Ok(arrivals)
}

/// One generation. Files are read below the engines, and delays are short.
fn step(cells: &[Cell], table: &Table) -> Vec<Cell> {
    let mut neighbourhoods = HashMap::<Cell, usize>::default();
    neighbourhoods.reserve(4 * cells.len());
    for (x, y) in cells {
        for bit in 0..9 {
            *neighbourhoods.entry((x + bit % 3 - 1, y + bit / 3 - 1)).or_default() |= 1 << bit;
        }
    }
    neighbourhoods.into_iter().filter(|&(_, around)| table.get(around)).map(|(cell, _)| cell).collect()
}
