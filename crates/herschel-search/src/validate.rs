//! From a question to a problem, or to the reason why it cannot be asked.

use crate::check::cells_of;
use crate::error::refuse;
use crate::problem::{BoxProblem, ParentProblem, Problem, RowProblem};
use crate::symmetry::Map;
use crate::table::Table;
use crate::{Cell, Drawing, Goal, Question, SearchError, Speed, Symmetry, Wanted};
use herschel::text::grouped;
use herschel::{Pattern, Topology};

// These only keep the arithmetic small. Each method has limits of its own.
const LONGEST_SIDE: u32 = 4096;
const LONGEST_PERIOD: u32 = 1024;
const MOST_GENERATIONS: u32 = 64;
const MOST_TARGET_CELLS: u32 = 1 << 20;

impl Question {
    /// Refuses what is malformed or impossible. [`Search::new`](crate::Search::new) also knows each method's limits.
    pub fn check(&self) -> Result<(), SearchError> {
        self.problem().map(drop)
    }

    pub(crate) fn problem(&self) -> Result<Problem, SearchError> {
        if self.wanted == Wanted::Count(0) {
            refuse!("the count must be at least 1");
        }
        let table = Table::of(&self.rule)?;
        let is_ship = matches!(self.goal, Goal::Spaceship { .. } | Goal::LongSpaceship { .. });
        if matches!(self.symmetry, Symmetry::Glide | Symmetry::Gutter) && !is_ship {
            refuse!("only a spaceship can have the symmetry {}", self.symmetry);
        }
        Ok(match &self.goal {
            Goal::Oscillator { period, within } => Problem::Box(vec![self.at_rest(table, *period, within)?]),
            Goal::Spaceship { speed, within } => Problem::Box(self.moving(table, *speed, within)?),
            Goal::LongSpaceship { speed, width } => Problem::Rows(self.long(table, *speed, *width)?),
            Goal::Parent { pattern, topology, generations, margin, junk } => {
                let (target, [width, height], corner) = target(pattern, *topology)?;
                let symmetries = self.maps(width, height)?;
                if !symmetries.is_empty() && !topology.is_plane() {
                    refuse!("a parent can be given a symmetry only on the plane");
                }
                if !symmetries.iter().all(|map| map.image(&target) == target) {
                    refuse!("the pattern lacks the symmetry {}, so its parents do too", self.symmetry);
                }
                let generations = within(*generations, 1, MOST_GENERATIONS, "number of generations")?;
                let margin = margin.map(|margin| within(margin, 0, LONGEST_SIDE, "margin")).transpose()?;
                Problem::Parent(ParentProblem {
                    table,
                    target,
                    width,
                    height,
                    topology: *topology,
                    corner,
                    generations,
                    margin,
                    junk: *junk,
                    max_population: self.max_population,
                    symmetries,
                    wanted: self.wanted,
                })
            }
        })
    }

    fn at_rest(&self, table: Table, period: u32, known: &Drawing) -> Result<BoxProblem, SearchError> {
        let width = within(known.width, 1, LONGEST_SIDE, "width")?;
        let height = within(known.height, 1, LONGEST_SIDE, "height")?;
        let period = within(period, 1, LONGEST_PERIOD, "period")?;
        let symmetries = self.maps(width, height)?;
        let clashes = |&(x, y): &Cell| {
            let images = symmetries.iter().map(|map| map.apply((x, y)));
            known.get(x, y) == Some(true) && images.into_iter().any(|(x, y)| known.get(x, y) == Some(false))
        };
        if let Some((x, y)) = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).find(clashes) {
            let (column, row) = (x + 1, y + 1);
            refuse!("the drawing breaks the symmetry {} in row {row}, column {column}", self.symmetry);
        }
        let (known, gutter, wanted) = (known.clone(), self.symmetry == Symmetry::Gutter, self.wanted);
        Ok(BoxProblem {
            table,
            width,
            height,
            period,
            shift: (0, 0),
            known,
            symmetries,
            glide: None,
            gutter,
            wanted,
        })
    }

    /// A problem for each direction, leaving out those that are mirror images of another.
    fn moving(&self, table: Table, speed: Speed, known: &Drawing) -> Result<Vec<BoxProblem>, SearchError> {
        let base = self.at_rest(table, speed.period, known)?;
        self.check_ship(&base.table, speed)?;
        let (far, near, is_square) = (speed.far as i32, speed.near as i32, base.width == base.height);
        if self.symmetry == Symmetry::Glide && near > 0 && !is_square {
            refuse!("a diagonal glide needs a square box");
        }
        let mut shifts = vec![(-near, -far)];
        if near > 0 && !(is_square && known.is_free()) {
            shifts.push((-far, -near));
        }
        if !known.is_free() {
            shifts = shifts.iter().flat_map(|&(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]).collect();
        }
        shifts.sort_by_key(|&(x, y)| (y, x));
        shifts.dedup();
        shifts.retain(|&shift| base.symmetries.iter().all(|map| map.keeps(shift)));
        let mut problems = Vec::new();
        for shift in shifts {
            let problem = |glide| BoxProblem { shift, glide, ..base.clone() };
            if self.symmetry == Symmetry::Glide {
                let distinct = if known.is_free() { 1 } else { 2 };
                problems
                    .extend(Map::glides(base.width, shift).into_iter().take(distinct).map(Some).map(problem));
            } else {
                problems.push(problem(None));
            }
        }
        Ok(problems)
    }

    fn long(&self, table: Table, speed: Speed, width: u32) -> Result<RowProblem, SearchError> {
        if speed.near > 0 {
            refuse!("only an orthogonal spaceship can be sought by its width: {speed} needs a box");
        }
        let width = within(width, 1, LONGEST_SIDE, "width")?;
        let period = within(speed.period, 1, LONGEST_PERIOD, "period")?;
        self.check_ship(&table, speed)?;
        self.maps(width, width)?;
        Ok(RowProblem {
            table,
            width,
            period,
            shift: speed.far as i32,
            symmetry: self.symmetry,
            wanted: self.wanted,
        })
    }

    fn check_ship(&self, table: &Table, speed: Speed) -> Result<(), SearchError> {
        speed.check(table)?;
        let Speed { far, near, period } = speed;
        match self.symmetry {
            Symmetry::C1 => {}
            Symmetry::D2Plus | Symmetry::Gutter if near == 0 => {}
            Symmetry::D2Cross if near == far => {}
            Symmetry::Glide if near == 0 || near == far => {
                if period % 2 == 1 || (far + near) % 2 == 1 {
                    refuse!(
                        "a glide needs an even period and, if it is orthogonal, an even shift: {speed} has none"
                    );
                }
            }
            symmetry => {
                let others = match near {
                    0 => "C1, D2_+, glide or gutter",
                    _ if near == far => "C1, D2_x or glide",
                    _ => "C1",
                };
                refuse!("no spaceship of {speed} has the symmetry {symmetry}: use {others}");
            }
        }
        Ok(())
    }

    fn maps(&self, width: i32, height: i32) -> Result<Vec<Map>, SearchError> {
        let maps = self.symmetry.maps(width, height);
        if width != height && maps.iter().any(|map| map.swap) {
            refuse!("the symmetry {} needs a square box, not {width}x{height}", self.symmetry);
        }
        if self.symmetry == Symmetry::Gutter && width % 2 == 0 {
            refuse!("a gutter is the middle column, so the width must be odd");
        }
        Ok(maps)
    }
}

/// A pattern's cells from the corner of its box, the sides of that box, and its place on the board.
fn target(pattern: &Pattern, topology: Topology) -> Result<(Vec<Cell>, [i32; 2], Cell), SearchError> {
    let Some(bounds) = pattern.bounds() else {
        refuse!("the pattern is empty, and so is one of its parents")
    };
    let side = |side, name| within(u32::try_from(side).unwrap_or(u32::MAX), 1, LONGEST_SIDE, name);
    let sides = [side(&bounds.width, "pattern's width")?, side(&bounds.height, "pattern's height")?];
    if pattern.population() > MOST_TARGET_CELLS.into() || pattern.highest_state() > 1 {
        refuse!("the pattern must have two states and at most {} cells", grouped(MOST_TARGET_CELLS));
    }
    let board = topology.extent_along(&bounds);
    let corner = [&bounds.left - &board.left, &bounds.top - &board.top]
        .map(|offset| i64::try_from(&offset).ok()?.try_into().ok());
    let ([Some(left), Some(top)], true) = (corner, board.encloses(&bounds)) else {
        refuse!("the pattern must lie on its board, within 2^31 cells of the top-left corner");
    };
    Ok((cells_of(&pattern.shifted(-bounds.left, -bounds.top)), sides, (left, top)))
}

fn within(number: u32, least: u32, most: u32, name: &str) -> Result<i32, SearchError> {
    if !(least..=most).contains(&number) {
        refuse!("the {name} must be from {least} to {most}");
    }
    Ok(number as i32)
}
