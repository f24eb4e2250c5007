//! `life patterns`

use crate::report::{Failure, Outcome, facts};
use crate::terminal::Screen;
use herschel::{Builtin, Shelf};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};

#[derive(clap::Args)]
pub struct PatternsArgs {
    /// A name; or words from a kind, rule, discoverer, year or description; or a period, such as p30
    words: Vec<String>,
    /// Print their facts as JSON, one object a line
    #[arg(long)]
    json: bool,
}

impl PatternsArgs {
    pub fn execute(self) -> Outcome {
        let (words, screen) = (self.words.join(" "), Screen::of_stdout());
        let found = Builtin::search(&words);
        if found.is_empty() {
            let nearest =
                Builtin::nearest(&words).first().map(|near| format!("did you mean \"{}\"?", near.name()));
            let hint = nearest.unwrap_or("`life patterns` lists them all".into());
            return Err(Failure::new(format!("no built-in pattern matches \"{words}\"")).hint(hint));
        }
        let mut out = BufWriter::new(io::stdout().lock());
        match screen.window {
            _ if self.json => found.iter().try_for_each(|&builtin| writeln!(out, "{}", json(builtin)))?,
            None => table(&found, screen, &mut out)?,
            Some((columns, _)) if words.is_empty() => overview(columns.into(), screen, &mut out)?,
            Some(_) => {
                table(&found, screen, &mut out)?;
                if let [only] = found[..]
                    && let Some(picture) = facts::picture(&only.document(), screen)
                {
                    write!(out, "{picture}")?;
                }
            }
        }
        Ok(out.flush()?)
    }
}

/// The first few lines' worth of names on each shelf, so that all shelves fit in one window.
fn overview(columns: usize, screen: Screen, out: &mut impl Write) -> io::Result<()> {
    const LABEL: usize = 12;
    const MORE: &str = "and 999 more";
    let width = columns.saturating_sub(LABEL).max(40);
    for Shelf { title, patterns, .. } in Shelf::all() {
        let mut names = patterns.into_iter().map(Builtin::name).peekable();
        let mut line = |width| {
            let mut line = String::new();
            while let Some(name) = names.next_if(|name| line.len() + name.len() + 2 <= width) {
                line += name;
                line += ", ";
            }
            line
        };
        let lines = [line(width), line(width - MORE.len())];
        let rest = match names.count() {
            0 => String::new(),
            count => screen.dim(format!("and {count} more")),
        };
        let text = format!("{}\n{:LABEL$}{}{rest}", lines[0].trim_end(), "", lines[1]);
        writeln!(out, "{}{}", screen.bold(format!("{title:LABEL$}")), text.trim_end().trim_end_matches(','))?;
    }
    writeln!(out, "\nList a kind:  life patterns spaceship\nSearch:       life patterns gosper 1970")?;
    writeln!(out, "See one:      life info copperhead")
}

/// A line each, or on a terminal two.
fn table(found: &[Builtin], screen: Screen, out: &mut impl Write) -> io::Result<()> {
    for &builtin in found {
        let kind = facts::with_discovery(&facts::kind(builtin), builtin);
        let (name, gap) = (screen.bold(builtin.name()), if screen.is_terminal() { "\n  " } else { ". " });
        writeln!(out, "{name}: {kind}{gap}{}", screen.dim(screen.wrap(builtin.description(), 2)))?;
    }
    Ok(())
}

fn json(builtin: Builtin) -> Value {
    json!({
        "name": builtin.name(),
        "aliases": builtin.aliases().collect::<Vec<_>>(),
        "kind": builtin.kind().to_string().replace(' ', "-"),
        "rule": facts::rule(&builtin.document()),
        "population": facts::integer(builtin.pattern().population()),
        "period": builtin.period(),
        "dx": builtin.period().map(|_| builtin.shift().unwrap_or_default().0),
        "dy": builtin.period().map(|_| builtin.shift().unwrap_or_default().1),
        "lifespan": builtin.lifespan(),
        "final_population": builtin.final_population(),
        "apgcode": builtin.apgcode(),
        "discoverer": builtin.discoverer(),
        "year": builtin.year(),
        "description": builtin.description(),
    })
}
