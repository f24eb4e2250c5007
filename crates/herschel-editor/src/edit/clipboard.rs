//! Copying, and pasting. A paste floats over the pattern until it is placed.

use crate::edit::clip::{Clip, SelectedBy};
use crate::{Editor, Effect, Purpose, Refusal, Source, captions};
use herschel::{Document, Format, Pattern, Point, Reading};

/// The largest population that is written as RLE for the system's clipboard.
const MOST_COPIED_CELLS: u32 = 4_000_000;

impl Editor {
    /// Copies the floating paste, or else the selection, or else the whole.
    pub(crate) fn copy(&mut self) -> Result<(), Refusal> {
        let Document { pattern, rule, generation, .. } = self.document();
        let (what, clip) = match (&self.version.floating, self.selected(), &self.version.present.bounds) {
            (Some(floating), ..) => ("the paste", floating.clone()),
            (_, Some(frame), _) => ("the selection", Clip::of(pattern, frame.clone())),
            (.., Some(bounds)) => ("the pattern", Clip::of(pattern, bounds.clone())),
            _ => return Err(self.no_selection()),
        };
        // Only a copy of the whole keeps its place, grid and notes.
        let is_whole = self.version.floating.is_none() && self.selected().is_none();
        let mut document = self.document().clone();
        if !is_whole {
            // A part keeps just the parities that its future depends on.
            let [x, y] = rule.parity_of(&Point::new(&clip.frame.left, &clip.frame.top));
            let is_odd = rule.strobes() && generation.is_odd();
            document = clip.cells.shifted(x, y).into();
            (document.rule, document.generation) = (rule.clone(), u32::from(is_odd).into());
        }
        // An empty copy is refused, since it could replace the only copy of cells that were cut.
        if clip.cells.is_empty() {
            return Err("the selection has no cells to copy".into());
        }
        let (population, mut text) = (clip.cells.population(), Vec::new());
        let is_written =
            population <= MOST_COPIED_CELLS.into() && document.write(&mut text, Format::Rle).is_ok();
        let population = captions::count(population);
        let text = if is_written {
            // A terminal never tells whether it took the text.
            self.notify(format!("copied {what} and offered it to the clipboard, population {population}"));
            String::from_utf8_lossy(&text).into_owned()
        } else {
            self.notify(format!(
                "copied {what} for pasting here; it is too large for the system's clipboard"
            ));
            // A paste always comes through the system's clipboard, so that gets a placeholder for the copy.
            format!("A copy of {population} cells, which only the viewer that made it can paste.")
        };
        self.effects.push(Effect::Clipboard(text.clone()));
        self.clipboard = Some((clip, text));
        Ok(())
    }

    pub(crate) fn cut(&mut self) -> Result<(), Refusal> {
        if self.version.floating.is_none() {
            self.selection()?;
        }
        self.copy().and_then(|()| self.clear())
    }

    pub(crate) fn paste(&mut self) -> Result<(), Refusal> {
        self.float(self.clipboard.clone().ok_or("nothing has been copied here")?.0)
    }

    pub(crate) fn float(&mut self, mut clip: Clip) -> Result<(), Refusal> {
        self.check_states(&clip.cells)?;
        let middle = self.pointed().unwrap_or_else(|| self.camera.cell_at(self.camera.middle()));
        clip.centre_on(&middle, &self.document().rule);
        let view = self.camera.visible_cells();
        if clip.frame.width > view.width || clip.frame.height > view.height {
            self.drop_scripted_view(false);
            self.camera.fit(&clip.frame);
        }
        (self.version.floating, self.pasted) = (Some(clip), None);
        Ok(())
    }

    pub(crate) fn check_states(&self, cells: &Pattern) -> Result<(), Refusal> {
        match cells.highest_state() {
            state if self.has_state(state) => Ok(()),
            state => Err(format!("it has cells in state {state}, which this rule lacks")),
        }
    }

    pub(crate) fn check_fits(&self, cells: &Pattern) -> Result<(), Refusal> {
        let fits = cells.bounds().is_none_or(|bounds| self.on_grid(&bounds) == Some(bounds));
        if fits { self.check_states(cells) } else { Err("that would put cells off the board".into()) }
    }

    /// Adds the floating paste's cells, if there is one, to those under it, and selects them.
    pub(crate) fn place(&mut self) -> Result<(), Refusal> {
        let Some(paste) = self.version.floating.clone() else { return Ok(()) };
        self.check_fits(&paste.placed()).map_err(|why| format!("{why}; move the paste, or Esc drops it"))?;
        self.version.floating = None;
        self.lay(paste, &self.document().pattern.clone(), SelectedBy::Paste);
        Ok(())
    }

    /// The generation on show, with as much of a floating paste as is on the grid.
    pub fn document_with_paste(&self) -> Document {
        let mut document = self.document().clone();
        if let Some(floating) = &self.version.floating {
            document.pattern = document.pattern.union(&self.kept_on_grid(&floating.placed()));
        }
        document
    }

    /// Text is read as a pattern, unless it is what was last copied here.
    pub(crate) fn paste_text(&mut self, text: String) -> Result<(), Refusal> {
        let is_own = |(_, own): &(Clip, String)| own.split_whitespace().eq(text.split_whitespace());
        if self.clipboard.as_ref().is_some_and(is_own) || text.trim().is_empty() {
            return self.paste();
        }
        self.load(Purpose::Paste, Source::Pasted(text))
    }

    /// Floats a pattern from elsewhere. One with states that this rule lacks can only be opened.
    pub(crate) fn paste_reading(&mut self, reading: Reading) -> Result<(), Refusal> {
        if self.check_states(&reading.document.pattern).is_err() {
            return self.open(reading, None);
        }
        self.stamp(&reading)?;
        self.pasted = Some(Box::new(reading));
        Ok(())
    }

    pub(crate) fn can_open_paste(&self) -> bool {
        self.version.floating.is_some() && self.pasted.is_some()
    }

    pub(crate) fn open_paste(&mut self) -> Result<(), Refusal> {
        let reading = self.pasted.take().filter(|_| self.version.floating.is_some());
        let reading = reading.ok_or("no pattern from elsewhere is being pasted")?;
        self.version.floating = None;
        self.open(*reading, None)
    }
}
