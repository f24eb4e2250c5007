//! "What is this?": asking for a fate, and marking the objects of its census.

use crate::jobs::JobId;
use crate::jobs::fate::{CensusRow, FateReport, FateTask, Subject};
use crate::jobs::portable::PortableTask;
use crate::{Editor, Refusal};
use herschel::{Document, Generation, Rect};

const MOST_MARKS: usize = 4000;

pub struct FateQuery {
    pub asked_at: Generation,
    pub job: Option<JobId>,
    pub report: Option<FateReport>,
    /// The row of the census whose objects are marked.
    pub highlighted: Option<usize>,
}

impl FateQuery {
    pub fn census(&self) -> &[CensusRow] {
        self.report.as_ref().map_or(&[], |report| &report.census)
    }

    /// The boxes of the highlighted objects, or else of the object that was asked about.
    fn places(&self, generation: &Generation) -> Option<Vec<Rect>> {
        let FateReport { subject, start, settled, census, .. } = self.report.as_ref()?;
        match (self.highlighted, subject) {
            (Some(_), _) if generation < settled.as_ref()? => None,
            (Some(row), _) => Some(census.get(row)?.tracks.places_at(&generation.since(start)?)),
            (None, Subject::Object(place)) if self.asked_at == *generation => Some(vec![place.clone()]),
            _ => None,
        }
    }
}

impl Editor {
    pub(crate) fn what_is_this(&mut self) {
        self.stop_explaining();
        let slack = i32::try_from(&self.camera.cells_in(4.0)).unwrap_or(1);
        let job = Some(self.start_portable(PortableTask::Fate(FateTask {
            present: self.document().clone(),
            keyframe: self.version.keyframe_before(self.generation()).document.clone(),
            selection: self.selected().cloned(),
            // From further out, the pointer cannot single out an object.
            pointer: self.pointed().filter(|_| self.camera.zoom() >= -2.0).map(|cell| (cell, slack)),
        })));
        self.fate_query =
            Some(FateQuery { asked_at: self.generation().clone(), job, report: None, highlighted: None });
    }

    pub(crate) fn finish_fate(&mut self, report: Result<Box<FateReport>, Refusal>) -> Result<(), Refusal> {
        if let Some(query) = self.fate_query.take() {
            self.fate_query = Some(FateQuery { job: None, report: Some(*report?), ..query });
        }
        Ok(())
    }

    /// Marks a row's objects and brings them into view. If they do not exist yet, it jumps to when they do.
    pub(crate) fn highlight(&mut self, row: usize) -> Result<(), Refusal> {
        let query = self.fate_query.as_mut().ok_or("ask what this is first: w")?;
        if query.highlighted.take() == Some(row) {
            return Ok(());
        }
        let report = query.report.as_ref().filter(|report| row < report.census.len());
        let settled = report.and_then(|report| report.settled.clone()).ok_or("the census has no such row")?;
        let generation = settled.max(self.version.present.document.generation.clone());
        query.highlighted = Some(row);
        let places = query.places(&generation).unwrap_or_default();
        let all = places.iter().map(|place| place.grown(2)).reduce(|all, place| all.union(&place));
        if let Some(all) = all.filter(|all| !self.camera.shows(all)) {
            self.drop_scripted_view(false);
            self.camera.fit(&all);
        }
        if *self.generation() < generation { self.go_to(generation) } else { Ok(()) }
    }

    pub(crate) fn highlight_next(&mut self) -> Result<(), Refusal> {
        // Highlighting the last row again turns it off.
        let shown = self.fate_query.as_ref().and_then(|query| Some((query, query.highlighted?)));
        self.highlight(shown.map_or(0, |(query, row)| row + usize::from(row + 1 < query.census().len())))
    }

    /// The boxes, in view, of what was asked about or is highlighted.
    pub(crate) fn marks(&self) -> Vec<Rect> {
        let Some(query) = &self.fate_query else { return Vec::new() };
        let (view, Document { pattern, generation, .. }) =
            (self.camera.visible_cells(), &self.displayed().document);
        // The rest of the pattern may have destroyed an object that a part would leave on its own.
        let is_seen =
            |place: &&Rect| view.intersection(place).is_some() && pattern.cells_in(place).next().is_some();
        let places = query.places(generation).unwrap_or_default();
        places.iter().filter(is_seen).map(|place| place.grown(1)).take(MOST_MARKS).collect()
    }
}
