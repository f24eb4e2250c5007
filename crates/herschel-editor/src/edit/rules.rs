//! Changing the rule and the grid.

use crate::edit::clip::{keeping_parity, middle_of};
use crate::jobs::Task;
use crate::{Editor, Refusal, captions};
use herschel::{Document, Pattern, Point, Population, Rect, Rule, Topology};
use std::sync::Arc;

impl Editor {
    /// A rule alone keeps the grid, and a grid alone, as in `:T40,30` or `:plane`, keeps the rule.
    pub(crate) fn change_rule(&mut self, text: &str) -> Result<(), Refusal> {
        let (name, grid) = text.split_at(text.find(':').unwrap_or(text.len()));
        let (name, rule) = (name.trim(), &self.document().rule);
        // The current rule is not looked up, since one that came embedded in a file may not be found again.
        if name == rule.to_string() || name.is_empty() && !grid.is_empty() {
            return self.set_rule(rule.clone(), grid);
        }
        let (pattern, options) = (self.version.path.clone(), self.read_options.clone());
        let task = Task::Rule { name: name.into(), grid: grid.into(), pattern, options };
        self.rule_change = Some(self.start_job(task));
        Ok(())
    }

    /// The `grid` is as typed, with its colon, or else empty.
    pub(crate) fn set_rule(&mut self, rule: Rule, grid: &str) -> Result<(), Refusal> {
        self.rule_change = None;
        self.end_stroke();
        let topology = &self.document().topology;
        let new = match grid.strip_prefix(':').map(str::trim) {
            None => *topology,
            Some(grid) if grid.eq_ignore_ascii_case("plane") => Topology::PLANE,
            Some(grid) => grid.parse().map_err(|error| format!("{error}; :plane has no edges"))?,
        };
        let new = rule.fit(new).map_err(|error| format!("{error}"))?;
        let (old, before) = (*topology, self.version.present.population.clone());
        if grid.is_empty() && !new.is_plane() {
            self.notify("the board stays; :plane removes it");
        }
        self.replace_present(converted(self.document(), &rule, new), false);
        self.show_conversion(old, &before);
        Ok(())
    }

    /// If the rule or grid was changed at a later generation, applies the change to every keyframe and goes to the
    /// first. This is one step of undo.
    pub(crate) fn apply_rule_from_start(&mut self) {
        let Document { rule, topology, .. } = self.version.drawing().clone();
        let is_outdated = |document: &Document| document.rule != rule || document.topology != topology;
        if !self.version.keyframes.iter().any(|keyframe| is_outdated(&keyframe.document)) {
            return;
        }
        self.history.record(self.version.clone());
        let (mut version, furthest) = (self.version.clone(), self.playback.furthest.clone());
        let start = version.keyframes[0].document.clone();
        version.keyframes.retain(|keyframe| keyframe.is_drawn);
        for keyframe in version.keyframes.iter_mut().filter(|keyframe| is_outdated(&keyframe.document)) {
            keyframe.document = Arc::new(converted(&keyframe.document, &rule, topology));
            keyframe.revision = self.next_number();
        }
        version.present = Document::clone(&version.keyframes[0].document).into();
        self.restore(version);
        self.playback.furthest = furthest;
        self.notify("the new rule and grid hold from the start; z undoes this");
        self.show_conversion(start.topology, &start.pattern.population());
    }

    /// Counts the cells that were dropped, and brings a new grid into view.
    fn show_conversion(&mut self, old_grid: Topology, old_population: &Population) {
        if self.version.present.population != *old_population {
            let [before, after] = [old_population, &self.version.present.population].map(captions::count);
            self.notify_error(format!(
                "only {after} of {before} cells suit the new rule and grid; z undoes this"
            ));
        }
        if self.document().topology != old_grid {
            self.version.selection = None;
            self.fit();
        }
    }
}

fn converted(old: &Document, rule: &Rule, topology: Topology) -> Document {
    let mut new = old.clone();
    new.pattern = fitted(&old.rule.convert(&old.pattern, rule), rule, &topology);
    (new.rule, new.topology) = (rule.clone(), topology);
    new
}

/// Crops cells to a grid. They stay in place, or are centred, or have their densest part centred: whichever keeps the
/// most, and the earlier on a tie.
fn fitted(cells: &Pattern, rule: &Rule, grid: &Topology) -> Pattern {
    let Some(bounds) = cells.bounds().filter(|bounds| !grid.extent_along(bounds).encloses(bounds)) else {
        return cells.clone();
    };
    let cropped = |cells: Pattern| cells.bounds().map(|bounds| cells.cropped(&grid.extent_along(&bounds)));
    let centred_on = |part: &Rect| {
        let Point { x, y } = keeping_parity(middle_of(part), rule);
        cells.shifted(-&x, -&y)
    };
    let choices =
        [cells.clone(), centred_on(&bounds), centred_on(&crowded_part(cells, bounds.clone(), grid))];
    choices.into_iter().filter_map(cropped).rev().max_by_key(Pattern::population).unwrap_or_default()
}

/// A box of cells that is no larger than the grid, found by repeatedly taking the fuller half.
fn crowded_part(cells: &Pattern, mut bounds: Rect, grid: &Topology) -> Rect {
    loop {
        let (room, Rect { left, top, width, height }) = (grid.extent_along(&bounds), &bounds);
        let halves = if *width > room.width {
            let half = width >> 1;
            [Rect::new(left, top, &half, height), Rect::new(left + &half, top, width - &half, height)]
        } else if *height > room.height {
            let half = height >> 1;
            [Rect::new(left, top, width, &half), Rect::new(left, top + &half, width, height - &half)]
        } else {
            return bounds;
        };
        let fuller = halves.iter().map(|half| cells.cropped(half)).max_by_key(Pattern::population);
        bounds = fuller.and_then(|half| half.bounds()).expect("one half of a box of cells has cells");
    }
}
