use super::addition::Addition;
use super::{Sink, point, sides};
use crate::inputs::Inputs;
use crate::memory;
use crate::report::{self, Failure, Outcome};
use herschel::os::MemoryLimit;
use herschel::{Builtin, Cause, Diagnostic, Entry, ImageSize, Point, ReadOptions, Reading, Topology};
use herschel_editor::placement;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const PATTERN_HELP: &str = "A pattern file or a picture, or - for standard input; FILE#2 for the second pattern of a \
    file or zip; a built-in name; an apgcode such as xq4_153; \
    text:WORDS; random:WxH[:DENSITY[:SEED]]; soup:SYMMETRY:SEED; or cells such as 'bo$2bo$3o!' or \
    .O./..O/OOO";

const FROM_PICTURE: &str = "Starting from a picture or text";

const RULE_DIR_HINT: &str = "--rule-dir DIR --rule NAME runs DIR/NAME.rule";

/// One pattern, and how to set it up.
#[derive(clap::Args)]
pub struct Input {
    #[arg(help = PATTERN_HELP, help_heading = None)]
    pattern: OsString,
    #[command(flatten)]
    read_args: ReadArgs,
}

impl Input {
    /// Reads the pattern, and fails if saving to the `sink` would destroy a file that was read.
    pub fn open(&self, limit: MemoryLimit, sink: Option<&Sink>) -> Outcome<Reading> {
        let (reading, inputs) = self.read_args.resolve(&self.pattern, limit)?;
        sink.map_or(Ok(()), |sink| sink.check(&inputs, &reading.document))?;
        Ok(reading)
    }

    /// The built-in pattern that was read, unless a file has its name or something was added to it.
    pub fn builtin(&self, reading: &Reading) -> Option<Builtin> {
        Builtin::named(self.pattern.to_str()?)
            .filter(|_| reading.format.is_none() && self.read_args.add.is_empty())
    }
}

/// The rule, grid and place to give a pattern, and how strictly to read it.
#[derive(clap::Args)]
#[command(next_help_heading = "Rule and grid")]
pub struct ReadArgs {
    /// Replace the rule: B36/S23, HighLife, or with a grid B3/S23:T100,100
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// Play on a board whose outside is dead
    #[arg(long, value_name = "WxH", value_parser = sides, allow_hyphen_values = true)]
    board: Option<(u64, u64)>,
    /// Join the board's opposite edges, to make a torus
    #[arg(long, requires = "board")]
    wrap: bool,
    /// Play on the unbounded plane, whatever grid the file has
    #[arg(long, conflicts_with_all = ["board", "wrap"])]
    plane: bool,
    /// Put the pattern's top-left corner here, counted from the board's top-left cell if there is a board
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    at: Option<Point>,
    /// Add another pattern, with its top-left corner placed as by --at; as often as you like. Transforms:
    /// rot90, rot180, rot270 (clockwise), flip-x, flip-y, transpose, anti-transpose. A PHASE such as 3 or -8 then runs it
    /// forwards or back, on its own
    #[arg(long, value_name = "PATTERN@X,Y[:TRANSFORM][:PHASE]", allow_hyphen_values = true)]
    add: Vec<Addition>,
    /// Drop cells that are off the board, instead of refusing them
    #[arg(long)]
    clip: bool,
    /// Refuse a pattern that would be read with a warning
    #[arg(long)]
    strict: bool,
    /// A folder in which to look for .rule files; as often as you like
    #[arg(long, value_name = "DIR")]
    rule_dir: Vec<PathBuf>,
    /// Scale a picture to so many cells and dither it, or scale text:WORDS; a width alone keeps the proportions
    #[arg(long, value_name = "W[xH]", allow_hyphen_values = true, help_heading = FROM_PICTURE)]
    size: Option<ImageSize>,
    /// Make a picture's light pixels the live cells, and not its dark ones
    #[arg(long, help_heading = FROM_PICTURE)]
    invert: bool,
}

impl ReadArgs {
    /// Loads what a PATTERN argument names, prints its warnings, and tells which files were read.
    pub fn resolve(&self, pattern: &OsStr, limit: MemoryLimit) -> Outcome<(Reading, Inputs)> {
        self.resolve_entry(pattern, None, limit)
    }

    /// The patterns of the file that a PATTERN argument names, or `None` if it names no whole file.
    pub fn entries(
        &self,
        pattern: &OsStr,
        limit: MemoryLimit,
    ) -> Outcome<Option<impl Iterator<Item = Entry> + use<>>> {
        self.options(Some(pattern.as_ref()), limit)?.entries(pattern).map_err(|error| explain(error, limit))
    }

    /// The same as [`Self::resolve`], but it may be given one of the argument's [entries](Self::entries).
    pub fn resolve_entry(
        &self,
        pattern: &OsStr,
        entry: Option<&Entry>,
        limit: MemoryLimit,
    ) -> Outcome<(Reading, Inputs)> {
        let mut inputs = Inputs::new(self.rule_dir.clone());
        let mut options = match entry {
            Some(entry) => entry.options().clone(),
            None => self.options(Some(pattern.as_ref()), limit)?,
        };
        let mut reading = load(&options, (pattern, entry), limit, &mut inputs)?;
        if let Some((width, height)) = reading.typed_board.filter(|_| !self.plane) {
            report::note(format!(
                "the plane has no edges; to stop at the grid's own, add --board {width}x{height}"
            ));
        }
        (options.topology, options.at) = (Some(Topology::PLANE), None);
        (options.size, options.invert) = (None, false);
        options.rule = self.rule.as_ref().map(|_| reading.document.rule.clone());
        for addition @ Addition { pattern, .. } in &self.add {
            options.memory = limit.left_for_work();
            let part = load(&options, (pattern.as_ref(), None), limit, &mut inputs)?.document;
            let (part, at) = addition.arrange(part, &reading.document, limit)?;
            let (sum, is_partial) = (options.add(&reading.document, pattern, &part, at), reading.is_partial);
            reading = sum.map_err(|error| explain(error, limit))?;
            reading.is_partial = is_partial;
            reading.warnings.iter().for_each(report::warn);
        }
        Ok((reading, inputs))
    }

    /// What to call a PATTERN argument together with what is added to it.
    pub fn title(&self, pattern: &str) -> String {
        self.add.iter().fold(pattern.into(), |title, addition| title + " + " + &addition.pattern)
    }

    /// The file that `--rule` names may lie in or beside the `pattern`.
    pub fn options(&self, pattern: Option<&Path>, limit: MemoryLimit) -> Outcome<ReadOptions> {
        let mut options = ReadOptions::default();
        (options.clip, options.strict) = (self.clip, self.strict);
        (options.size, options.invert) = (self.size, self.invert);
        (options.rule_dirs, options.memory) = (self.rule_dir.clone(), limit.left_for_work());
        let given = self.rule.as_deref().map(|rule| options.rulestring(rule, pattern)).transpose();
        let given = given.map_err(|error| match error.cause() {
            Cause::Rule if error.advice().is_some() => Failure::from(error).hint(RULE_DIR_HINT),
            Cause::Memory => explain(error, limit),
            _ => error.into(),
        })?;
        let board = self.board.map(|sides| placement::board(sides, self.wrap)).transpose();
        let grid = board.map_err(Failure::usage)?.or(self.plane.then_some(Topology::PLANE));
        placement::apply(&mut options, given, grid, self.at.clone()).map_err(Failure::usage)?;
        Ok(options)
    }
}

fn load(
    options: &ReadOptions,
    (pattern, entry): (&OsStr, Option<&Entry>),
    limit: MemoryLimit,
    inputs: &mut Inputs,
) -> Outcome<Reading> {
    if pattern == "-" && entry.is_none() && io::stdin().is_terminal() {
        report::note("type or paste a pattern, then press Ctrl-D on a line of its own".to_owned());
    }
    let reading = entry.map_or_else(|| options.resolve(pattern), |entry| options.read_entry(entry));
    let reading = reading.map_err(|error| explain(error, limit))?;
    inputs.add(pattern.as_ref(), reading.is_partial);
    reading.warnings.iter().for_each(report::warn);
    if let Some(spelling) = reading.document.name.as_ref().filter(|_| reading.is_seed_chosen) {
        report::note(format!("to get this pattern again, use {spelling}"));
    }
    Ok(reading)
}

/// Adds the flags that would help, of which the library knows nothing.
fn explain(error: Diagnostic, limit: MemoryLimit) -> Failure {
    let hint = match error.cause() {
        Cause::OutsideGrid => "use a larger --board, another --at or --add, or --clip to drop those cells",
        Cause::Option => "leave out --size and --invert; a board's size is --board WxH",
        Cause::Rule => "--rule gives it another rule",
        Cause::Doubtful | Cause::Several => "without --strict this is only a warning",
        Cause::NotAPattern if error.file().or(error.advice()).is_none() => {
            "`life patterns` lists the built-in ones"
        }
        Cause::Memory => &memory::advice(limit),
        _ => return error.into(),
    };
    Failure::from(error).hint(hint)
}
