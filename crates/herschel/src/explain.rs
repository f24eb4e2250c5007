//! Why a cell will live or die, and which cells are about to.
//!
//! No engine runs: each cell is looked up in the rule on its own, so the cost follows the cells that are asked about.

use crate::format::Document;
use crate::geometry::{Point, Rect};
use crate::num::Coord;
use crate::pattern::State;
use crate::rule::{Rule, Transition};
use crate::text::grouped;
use std::cell::OnceCell;

/// The most neighbours that an [`Explanation`] lists, which are those of range 10.
const MOST_LISTED: usize = 21 * 21;
/// The most cells that [`Document::changes`] reads, counting each once for every cell that it is a neighbour of.
const MOST_READS: usize = 1 << 24;

/// What decides one cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Its state now.
    pub state: State,
    /// Its state in the next generation.
    pub next: State,
    /// How many columns and rows away its neighbours can be.
    pub range: u32,
    /// Its neighbours, row by row. Where there are more than 441, none is listed.
    pub neighbours: Vec<Neighbour>,
    /// The number that the rule goes by, if it counts: usually that of the live neighbours.
    pub count: Option<i32>,
    /// Its future in a few words, such as "It will be born".
    pub verdict: String,
    /// What the cell has around it, the sentence of the rule that applies, and any remarks.
    pub sentences: Vec<String>,
}

/// One of the cells that a cell looks at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbour {
    /// How far to the right and below it is seen.
    pub offset: (i32, i32),
    /// Where it is, which may be across a joined edge. Beyond a dead edge there is no cell.
    pub cell: Option<Point>,
    /// Its state.
    pub state: State,
    /// Whether it adds to the count.
    pub is_counted: bool,
}

/// What is about to happen to a cell, as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It comes alive. In WireWorld it becomes an electron's head.
    Birth,
    /// It stops being alive.
    Death,
    /// In a rule file, it goes from one state to another, neither of which is 0.
    Other,
}

impl Change {
    /// What it means in a rule, such as "will be born". With B0 the cells that are drawn may be the dead ones.
    pub fn describe(self, rule: &Rule) -> &'static str {
        let transition = Transition::new(rule, false);
        match self {
            Change::Birth if transition.has_live_background() => "will appear",
            Change::Death if transition.has_live_background() => "will vanish",
            Change::Birth if transition.is_wireworld() => "will be a head",
            Change::Death if transition.is_wireworld() => "will be a tail",
            Change::Birth => "will be born",
            Change::Death => "will die",
            Change::Other => "will change",
        }
    }
}

impl Document {
    /// Why a cell will have its next state, or `None` if it is off the board.
    ///
    /// ```
    /// let blinker: herschel::Document = "3o!".parse()?;
    /// let above = blinker.explain(&(1, -1).into()).unwrap();
    /// assert_eq!((above.count, above.next), (Some(3), 1));
    /// assert_eq!(above.sentences[1], "A dead cell with exactly 3 live neighbours is born.");
    /// # Ok::<(), herschel::Diagnostic>(())
    /// ```
    pub fn explain(&self, cell: &Point) -> Option<Explanation> {
        let alone = Rect::new(&cell.x, &cell.y, 1, 1);
        let window = Window::new(self, &self.topology.extent_along(&alone).intersection(&alone)?);
        let (transition, at) = (window.transition(0, 0), window.around(0, 0));
        let (verdict, count, mut sentences) = transition.reason(&at);

        let places = transition.places.iter().filter(|&&(x, y, _)| (x, y) != (0, 0));
        let offsets = places.map(|&(x, y, _)| (x, y));
        let beyond = offsets.clone().filter(|&(x, y)| !window.is_on_grid(x, y)).count();
        if beyond > 0 {
            let lie =
                format!("{} of its neighbours {}", grouped(beyond), if beyond == 1 { "lies" } else { "lie" });
            sentences.push(match (self.topology.has_dead_border(), transition.has_live_background()) {
                (false, _) => format!("{lie} across a joined edge."),
                (true, false) => format!("{lie} beyond the edge, where nothing lives."),
                (true, true) => format!("{lie} beyond the edge, where all is background."),
            });
        }
        let neighbour = |(x, y)| {
            let state = window.get(x, y);
            Neighbour {
                offset: (x, y),
                cell: window.seen_at(x, y),
                state,
                is_counted: transition.counts(state),
            }
        };
        let listed = offsets.filter(|_| transition.places.len() <= MOST_LISTED);
        let mut neighbours: Vec<_> = listed.map(neighbour).collect();
        neighbours.sort_by_key(|&Neighbour { offset: (x, y), .. }| (y, x));
        let (state, next, range) = (at(0, 0), transition.next(&at), window.range as u32);
        Some(Explanation { state, next, range, neighbours, count, verdict, sentences })
    }

    /// What the next generation changes in a box, cell by cell and row by row. It is `None` if the box's cells have
    /// more than about sixteen million neighbours between them.
    ///
    /// ```
    /// use herschel::{Change::Death, Document, Rect};
    ///
    /// let blinker: Document = "3o!".parse()?;
    /// assert_eq!(blinker.changes(&Rect::new(0, 0, 3, 1)), Some(vec![Some(Death), None, Some(Death)]));
    /// # Ok::<(), herschel::Diagnostic>(())
    /// ```
    pub fn changes(&self, rect: &Rect) -> Option<Vec<Option<Change>>> {
        let side = |length: &Coord| i32::try_from(length).ok().map(|length| length.max(0));
        let (width, height) = (side(&rect.width)?, side(&rect.height)?);
        let reads = Transition::new(&self.rule, self.generation.0.bit(0)).places.len();
        let area = (width as usize).checked_mul(height as usize)?;
        if area.checked_mul(reads.max(1))? > MOST_READS {
            return None;
        } else if area == 0 {
            return Some(Vec::new());
        }
        let window = Window::new(self, rect);
        let change = |(x, y)| {
            let at = window.is_on_grid(x, y).then(|| window.around(x, y))?;
            let transition = window.transition(x, y);
            let (state, next) = (at(0, 0), transition.next(&at));
            match (transition.looks_alive(state), transition.looks_alive(next)) {
                (false, true) => Some(Change::Birth),
                (true, false) => Some(Change::Death),
                _ => (state != next && transition.is_opaque()).then_some(Change::Other),
            }
        };
        Some((0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(change).collect())
    }
}

/// The cells of a box and all that they see. Places are counted from the box's top-left cell.
struct Window<'a> {
    document: &'a Document,
    /// The parity of the box's top-left cell, and the transition for each parity.
    parity: [i64; 2],
    transitions: [[OnceCell<Transition<'a>>; 2]; 2],
    range: i32,
    /// The board's top-left cell, or along an infinite side the box's; and the box's corner as counted from there.
    origin: Point,
    start: (i64, i64),
    /// Rows of the box, with a margin of the range.
    states: Vec<State>,
    stride: usize,
}

impl<'a> Window<'a> {
    fn new(document: &'a Document, rect: &Rect) -> Self {
        let (range, extent) = (document.rule.range() as i32, document.topology.extent_along(rect));
        // A box that is further than this from a board has no cell on it.
        let small = |length: Coord| i64::try_from(&length).unwrap_or(i64::MAX).clamp(-1 << 40, 1 << 40);
        let (start, outer) =
            ((small(&rect.left - &extent.left), small(&rect.top - &extent.top)), rect.grown(range));
        let [stride, rows] = [outer.width, outer.height].map(|side| small(side) as usize);
        let parity = document.rule.parity_of(&Point::new(&rect.left, &rect.top));
        let (origin, states, transitions) =
            (Point::new(extent.left, extent.top), vec![0; stride * rows], Default::default());
        let mut window = Window { document, parity, transitions, range, origin, start, states, stride };
        document.pattern.copy_rows(Point::new(outer.left, outer.top), &mut window.states, stride);
        for at in 0..window.states.len() {
            let (x, y) = ((at % stride) as i32 - range, (at / stride) as i32 - range);
            if window.distance_from_grid(x, y) > 0 {
                window.states[at] = window.seen_at(x, y).map_or(0, |cell| document.pattern.get(cell));
            }
        }
        window
    }

    fn distance_from_grid(&self, x: i32, y: i32) -> i64 {
        let outside =
            |at: i64, side: Option<u32>| side.map_or(0, |side| (-at).max(at + 1 - i64::from(side)).max(0));
        let topology = &self.document.topology;
        let across = outside(self.start.0 + i64::from(x), topology.width());
        across.max(outside(self.start.1 + i64::from(y), topology.height()))
    }

    fn is_on_grid(&self, x: i32, y: i32) -> bool {
        self.distance_from_grid(x, y) == 0
    }

    /// The cell that the board's cells see at a place, if any.
    fn seen_at(&self, x: i32, y: i32) -> Option<Point> {
        let is_near = self.distance_from_grid(x, y) <= self.range.into();
        let (x, y) = (self.start.0 + i64::from(x), self.start.1 + i64::from(y));
        let (x, y) = is_near.then(|| self.document.topology.seen_at(x, y))??;
        Some(Point::new(&self.origin.x + x, &self.origin.y + y))
    }

    fn get(&self, x: i32, y: i32) -> State {
        self.states[(y + self.range) as usize * self.stride + (x + self.range) as usize]
    }

    fn transition(&self, x: i32, y: i32) -> &Transition<'a> {
        let Document { rule, generation, .. } = self.document;
        let parity = rule.parity([self.parity[0] + i64::from(x), self.parity[1] + i64::from(y)]);
        let transition = &self.transitions[parity[0] as usize][parity[1] as usize];
        transition.get_or_init(|| Transition::with_parity(rule, generation.0.bit(0), parity))
    }

    /// What the cell at a place sees.
    fn around(&self, x: i32, y: i32) -> impl Fn(i32, i32) -> State {
        move |dx, dy| self.get(x + dx, y + dy)
    }
}
