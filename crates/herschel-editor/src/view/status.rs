//! The text and controls around the picture. All its text is safe to print.

use crate::captions::{self, count, with_separators};
use crate::fate::FateQuery;
use crate::jobs::fate::{CensusRow, FateReport, Subject};
use crate::time::timeline;
use crate::{Editor, ParentStage, Tool, Why};
use herschel::text::printable;
use herschel::view::{Colour, Palette};
use herschel::{Generation, Point, State};
use serde::{Serialize, Serializer};

/// The rows of a census that are listed.
const MOST_ROWS: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub name: String,
    /// Its number among the patterns of its file, and how many are offered, if there are several.
    pub choice: Option<(usize, usize)>,
    pub is_unsaved: bool,
    pub generation: String,
    pub population: String,
    pub rule: String,
    /// Such as "HighLife".
    pub rule_name: Option<&'static str>,
    pub speed: String,
    pub zoom: String,
    pub is_running: bool,
    pub is_following: bool,
    /// There are cells, but none is in view.
    pub is_lost: bool,
    /// While changes are marked, what the marks of a birth, a death and another change mean.
    pub legend: Option<[&'static str; 3]>,
    pub is_calm: bool,
    /// The generation that a jump is heading for.
    pub destination: Option<String>,
    /// The first generation, the furthest seen, and the present's share of the way along the timeline.
    pub timeline: (String, String, f64),
    /// Recent populations, the present's last.
    pub graph: Vec<f64>,
    pub tool: Tool,
    /// The state to draw with.
    pub state: State,
    pub states: Vec<Swatch>,
    /// The cell that is pointed at, and its state if there are many.
    pub place: Option<String>,
    /// The size of the selection.
    pub selection: Option<String>,
    pub is_floating: bool,
    pub can_open_paste: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub notice: Option<Notice>,
    /// It is answered by `Discard` or `Cancel`.
    pub question: Option<String>,
    pub parent: Option<ParentStage>,
    pub answer: Option<Answer>,
    pub why: Option<Why>,
}

/// One of the rule's states.
#[derive(Serialize)]
pub struct Swatch {
    /// Its number, and its name if it has one.
    pub label: String,
    #[serde(serialize_with = "as_css")]
    pub colour: Colour,
}

fn as_css<S: Serializer>(colour: &Colour, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(colour)
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
}

/// What "what is this?" has found so far.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub title: String,
    #[serde(skip)]
    pub lines: Vec<String>,
    /// The same without the objects, for a viewer that lists the census.
    pub summary: Vec<String>,
    /// A count and a name for each kind of object.
    pub census: Vec<(String, String)>,
    pub highlighted: Option<usize>,
}

impl Editor {
    pub fn status(&self) -> Status {
        let (displayed, playback, first) = (self.displayed(), &self.playback, self.first_generation());
        let document = &displayed.document;
        let age = |generation: &Generation| generation.since(first).unwrap_or_default();
        let share = timeline::share_at(&age(&document.generation), &age(&playback.furthest));
        let states = self.swatches();
        let place = |cell: Point| {
            let state =
                states.get(usize::from(document.pattern.get(cell.clone()))).filter(|_| states.len() > 2);
            let state = state.map(|state| format!(": {}", state.label)).unwrap_or_default();
            format!("x {} y {}{state}", count(cell.x), count(cell.y))
        };
        Status {
            name: self.name(),
            choice: self.version.choice.as_ref().map(|choice| (choice.number, choice.entries.len())),
            is_unsaved: self.is_unsaved(),
            generation: count(&document.generation),
            population: count(&displayed.population),
            rule: printable(&captions::rule(document)),
            rule_name: document.rule.name(),
            speed: playback.speed.to_string(),
            zoom: self.camera.to_string(),
            is_running: playback.is_running,
            is_following: self.is_following,
            is_lost: self.is_lost(),
            legend: self.legend(),
            is_calm: playback.speed.calm,
            destination: playback.destination().map(count),
            timeline: (count(first), count(&playback.furthest), share),
            graph: playback.graph.iter().map(|(_, population)| population.min(f64::MAX)).collect(),
            tool: self.tool,
            state: self.state,
            place: self.pointed().map(place),
            states,
            selection: self.selected().map(|rect| format!("{}×{}", count(&rect.width), count(&rect.height))),
            is_floating: self.version.floating.is_some(),
            can_open_paste: self.can_open_paste(),
            can_undo: self.history.can_undo(&self.version),
            can_redo: self.history.can_redo(&self.version),
            notice: self.notice.clone().or(self.loading_notice()).or(self.parent_notice()),
            question: self.question_text(),
            parent: self.parent_stage(),
            answer: self.fate_query.as_ref().map(Answer::of),
            why: self.why(),
        }
    }

    fn swatches(&self) -> Vec<Swatch> {
        let (rule, palette) = (&self.document().rule, Palette::new(self.theme, &self.document().rule));
        let swatch = |state| Swatch {
            label: palette
                .name(state)
                .map_or(state.to_string(), |name| printable(&format!("{state} {name:.40}"))),
            colour: palette.state(state),
        };
        (0..=State::MAX).take(rule.states().into()).map(swatch).collect()
    }

    /// The pattern's name, author and comments, and its facts in full.
    pub fn notes(&self) -> Vec<String> {
        let document = self.document();
        let author = document.author.iter().map(|author| format!("By {author}"));
        let written = document.name.iter().cloned().chain(author).chain(document.comments.iter().cloned());
        let mut notes: Vec<_> = written.map(|line| printable(&line).replace('\t', "    ")).collect();
        notes.extend((!notes.is_empty()).then(String::new));
        notes.extend(self.script_note());
        notes.push(with_separators(&printable(&format!("Now at {}.", captions::line(document)))));
        notes
    }
}

impl Answer {
    fn of(query: &FateQuery) -> Answer {
        let title = match query.report.as_ref().map(|report| &report.subject) {
            None => "What is this?",
            Some(Subject::Whole) => "The whole pattern",
            Some(Subject::Selection) => "The selection, on its own",
            Some(Subject::Object(_)) => "This object, on its own",
        };
        let row = |row: &CensusRow| (count(row.count), row.label.clone());
        Answer {
            title: title.into(),
            lines: describe(query, true),
            summary: describe(query, false),
            census: query.census().iter().take(MOST_ROWS).map(row).collect(),
            highlighted: query.highlighted,
        }
    }
}

fn describe(query: &FateQuery, lists_objects: bool) -> Vec<String> {
    let Some(FateReport { start, lines, summary, .. }) = &query.report else {
        return vec!["Looking…".into()];
    };
    let from = (*start != query.asked_at).then(|| format!("From generation {}:", count(start)));
    from.into_iter()
        .chain(if lists_objects { lines } else { summary }.iter().map(|line| with_separators(line)))
        .collect()
}
