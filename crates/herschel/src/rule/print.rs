//! A rule's one printed spelling, and the rule in words. Both follow from its table alone.

use super::neighbourhood::Neighbourhood;
use super::{Rule, Table, hensel, map, names};
use std::fmt;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(around) = self.spelt_by_counts() else {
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

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl Rule {
    /// The name that it is known by, such as "HighLife".
    pub fn name(&self) -> Option<&'static str> {
        names::name_of(&self.to_string())
    }

    /// The rule in words: a few whole sentences, one to a line.
    pub fn describe(&self) -> String {
        let counted = self.spelt_by_counts();
        let mut lines = Vec::new();
        if let Some(around) = counted {
            let [birth, survival] = [0, Table::CENTRE].map(|centre| self.counts(centre, around));
            lines.push(match one_of(&birth) {
                Some(counts) => format!("A dead cell with {counts} is born."),
                None => "No cell is ever born.".into(),
            });
            lines.push(match one_of(&survival) {
                Some(counts) => format!("A live cell with {counts} survives; any other dies."),
                None => "Every live cell dies.".into(),
            });
            if birth.iter().chain(&survival).any(|count| count.len() > 1) {
                lines.push("The letters are Hensel's names for the arrangements of the neighbours.".into());
            }
        } else {
            lines.push("A table gives a cell's next state for each arrangement of its neighbours.".into());
        }
        match counted.unwrap_or_else(|| Neighbourhood::of(&self.table)) {
            Neighbourhood::Moore => {}
            Neighbourhood::Hexagonal => {
                lines.push("A cell has six neighbours, as a hexagon does: all but NE and SW.".into());
            }
            Neighbourhood::VonNeumann => lines.push("A cell has four neighbours: N, E, S and W.".into()),
        }
        match self.states - 2 {
            0 => {}
            1 => lines.push("A cell that dies fades for a generation, neither counted nor born.".into()),
            n => lines.push(format!("A cell that dies fades for {n} generations, neither counted nor born.")),
        }
        if self.has_b0() {
            let how = if self.strobes() { "is alive in every odd generation" } else { "stays alive" };
            lines.push(format!("The background {how}, so the cells shown are those that differ from it."));
        }
        lines.join("\n")
    }

    /// The neighbourhood in which digits and letters can spell it.
    fn spelt_by_counts(&self) -> Option<Neighbourhood> {
        Neighbourhood::counted_by(&self.table).or_else(|| self.is_isotropic().then_some(Neighbourhood::Moore))
    }

    /// Each number of neighbours that leaves this centre alive, with its letters if only some arrangements do.
    fn counts(&self, centre: usize, around: Neighbourhood) -> Vec<String> {
        let alive = |cells| self.table.get(cells | centre);
        let spell = |count| {
            let letters = |wanted| -> String {
                let letters = hensel::letters(count).filter(|_| around == Neighbourhood::Moore);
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

fn one_of(counts: &[String]) -> Option<String> {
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
