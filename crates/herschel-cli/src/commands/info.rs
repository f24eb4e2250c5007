//! `life info`

use crate::args::{Input, Memory};
use crate::report::{Outcome, facts, json_line};
use crate::terminal::Screen;
use herschel::text::printable;
use herschel::{Builtin, Document, Entry};
use serde_json::json;
use std::io::{self, BufWriter, Write};

const LABEL: usize = 12;

#[derive(clap::Args)]
pub struct InfoArgs {
    /// Print the facts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    input: Input,
}

impl InfoArgs {
    pub fn execute(self) -> Outcome {
        let (reading, screen) = (self.input.open(self.memory.limit(), None)?, Screen::of_stdout());
        let (builtin, document) = (self.input.builtin(&reading), reading.document);
        let entries = || reading.entry.iter().flat_map(Entry::all);
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            let mut json = facts::json(&document);
            json["name"] = document.name.into();
            json["author"] = document.author.into();
            json["comments"] = document.comments.into();
            if let Some(entry) = &reading.entry {
                json["number"] = entry.number().into();
                json["patterns"] =
                    entries().map(|it| json!({"number": it.number(), "title": it.title()})).collect();
            }
            writeln!(out, "{}", json_line(&json))?;
            return Ok(out.flush()?);
        }
        if let Some(picture) = screen.window.and_then(|_| facts::picture(&document, screen)) {
            write!(out, "{picture}")?;
        }
        let listed = |entry: Entry| {
            let mark = if reading.entry.as_ref() == Some(&entry) { " (this one)" } else { "" };
            format!("#{} {}{mark}", entry.number(), entry.title())
        };
        let patterns = ("Patterns", entries().map(listed).collect());
        for (label, lines) in rows(&document, builtin).into_iter().chain([patterns]) {
            for (at, line) in lines.iter().enumerate() {
                let label = format!("{:LABEL$}", if at == 0 { label } else { "" });
                writeln!(out, "{}{}", screen.dim(label), screen.wrap(&printable(line), LABEL))?;
            }
        }
        Ok(out.flush()?)
    }
}

/// Each fact's label and its lines, of which it has none if it is not known.
fn rows(document: &Document, builtin: Option<Builtin>) -> Vec<(&'static str, Vec<String>)> {
    let line = |fact: Option<String>| Vec::from_iter(fact);
    // What the catalogue says of its behaviour holds only in its own rule and on its own grid.
    let at_home =
        builtin.filter(|it| document.rule == it.rule() && document.topology == it.document().topology);
    let aliases = builtin.map(|builtin| builtin.aliases().collect::<Vec<_>>().join(", "));
    let rule_name = document.rule.name().map(|name| format!(" ({name})")).unwrap_or_default();
    let mut rule = vec![format!("{}{rule_name}", facts::rule(document))];
    rule.extend(document.rule.describe().lines().map(String::from));
    vec![
        ("Name", line(document.name.clone())),
        ("Also called", line(aliases.filter(|aliases| !aliases.is_empty()))),
        match builtin {
            Some(builtin) => ("Found", line(facts::discovery(builtin))),
            None => ("Author", line(document.author.clone())),
        },
        ("Kind", line(at_home.map(facts::kind))),
        ("Apgcode", line(at_home.and_then(Builtin::apgcode).map(String::from))),
        ("Generation", vec![document.generation.to_string()]),
        ("Population", vec![document.pattern.population().to_string()]),
        ("Box", line(document.pattern.bounds().map(|bounds| facts::place(&bounds, document)))),
        ("Grid", vec![document.topology.describe()]),
        ("Rule", rule),
        ("Notes", document.comments.clone()),
    ]
}
