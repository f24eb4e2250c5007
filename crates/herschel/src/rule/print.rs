//! A life-like rule's one printed spelling, and the rule in words. Both follow from its table alone.

use super::neighbourhood::Neighbourhood;
use super::{LifeLike, Table, map};
use std::fmt;

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(around) = self.spelt_by_counts() else {
            if let Some(number) = self.wolfram_number() {
                return write!(f, "W{number}");
            }
            write!(f, "MAP{}", map::write(&self.table))?;
            return if self.states > 2 { write!(f, "/{}", self.states) } else { Ok(()) };
        };
        let [birth, survival] = [0, Table::CENTRE].map(|centre| self.counts(centre, around).concat());
        match self.states {
            2 => write!(f, "B{birth}/S{survival}{}", around.suffix()),
            states => write!(f, "{survival}/{birth}/{states}{}", around.suffix()),
        }
    }
}

impl LifeLike {
    pub(super) fn describe(&self) -> String {
        let counted = self.spelt_by_counts();
        let mut lines = Vec::new();
        if let Some(around) = counted {
            let [birth, survival] = [0, Table::CENTRE].map(|centre| self.counts(centre, around));
            lines.extend(births_and_deaths(one_of(&birth), one_of(&survival)));
            if birth.iter().chain(&survival).any(|count| count.len() > 1) {
                let author = if around == Neighbourhood::Moore { "Hensel" } else { "Callahan" };
                lines.push(format!(
                    "The letters are {author}'s names for the arrangements of the neighbours."
                ));
            }
        } else if let Some(number) = self.wolfram_number() {
            return format!(
                "Live cells stay, and each row gives birth to the one below by Wolfram's rule {number}.\n\
                 A dead cell is born if bit 4·NW + 2·N + NE of that number is set."
            );
        } else {
            lines.push("A table gives a cell's next state for each arrangement of its neighbours.".into());
        }
        match self.neighbours() {
            Neighbourhood::Moore => {}
            Neighbourhood::Hexagonal => {
                lines.push("A cell has six neighbours, as a hexagon does: all but NE and SW.".into());
            }
            Neighbourhood::VonNeumann => lines.push("A cell has four neighbours: N, E, S and W.".into()),
            Neighbourhood::Tripod => {
                lines.push("A cell has three of a hexagon's neighbours: N, W and SE.".into())
            }
        }
        lines.extend(fading(self.states));
        lines.extend(self.has_b0().then(|| live_background(self.strobes())));
        lines.join("\n")
    }

    /// The cells that a cell touches.
    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        match self.neighbours() {
            Neighbourhood::Tripod => Neighbourhood::Hexagonal,
            around => around,
        }
    }

    /// The cells that its spelling names.
    pub(super) fn neighbours(&self) -> Neighbourhood {
        self.spelt_by_counts().unwrap_or_else(|| Neighbourhood::of(&self.table))
    }

    /// The neighbourhood in which digits and letters can spell it.
    pub(super) fn spelt_by_counts(&self) -> Option<Neighbourhood> {
        let is_isotropic = |around: &Neighbourhood| self.table.ignores(|cells| around.class(cells));
        let lettered = || [Neighbourhood::Moore, Neighbourhood::Hexagonal].into_iter().find(is_isotropic);
        Neighbourhood::counted_by(&self.table).or_else(lettered)
    }

    /// Each number of neighbours that leaves this centre alive, with its letters if only some arrangements do.
    pub(super) fn counts(&self, centre: usize, around: Neighbourhood) -> Vec<String> {
        let alive = |cells| self.table.get(cells | centre);
        let spell = |count| {
            let letters = |wanted| -> String {
                let letters = around.letters(count).into_iter();
                letters.filter(|&(_, cells)| alive(cells) == wanted).map(|(letter, _)| letter).collect()
            };
            let (with, without) = (letters(true), letters(false));
            if with.is_empty() || without.is_empty() {
                alive(around.example(count)).then(|| count.to_string())
            } else if with.len() <= without.len() + 1 {
                Some(format!("{count}{with}"))
            } else {
                Some(format!("{count}-{without}"))
            }
        };
        (0..=around.size()).filter_map(spell).collect()
    }
}

/// Two sentences on the neighbours with which a cell is born and survives, if it ever does.
pub(super) fn births_and_deaths(birth: Option<String>, survival: Option<String>) -> [String; 2] {
    let born = birth.map(|counts| format!("A dead cell with {counts} is born."));
    let survives = survival.map(|counts| format!("A live cell with {counts} survives; any other dies."));
    [born.unwrap_or("No cell is ever born.".into()), survives.unwrap_or("Every live cell dies.".into())]
}

pub(super) fn fading(states: u16) -> Option<String> {
    match states - 2 {
        0 => None,
        1 => Some("A cell that dies fades for a generation, neither counted nor born.".into()),
        n => Some(format!("A cell that dies fades for {n} generations, neither counted nor born.")),
    }
}

pub(super) fn live_background(strobes: bool) -> String {
    let how = if strobes { "is alive in every odd generation" } else { "stays alive" };
    format!("The background {how}, so the cells shown are those that differ from it.")
}

pub(super) fn one_of(counts: &[String]) -> Option<String> {
    let in_words = |count: &String| match count.split_at(1) {
        (number, "") => number.to_owned(),
        (number, letters) if letters.starts_with('-') => {
            format!("{number} (but not {number}{})", &letters[1..])
        }
        (number, _) => format!("{number} (only {count})"),
    };
    Some(match counts.iter().map(in_words).collect::<Vec<_>>().split_last()? {
        (only, []) => {
            format!("exactly {only} live neighbour{}", if only.starts_with('1') { "" } else { "s" })
        }
        (last, others) => format!("{} or {last} live neighbours", others.join(", ")),
    })
}
