//! The haul file.

use super::haul::{SAMPLES, UNDECIDED_SAMPLES};
use super::{Grower, Haul, HaulError, LongLived, SeedRange, Symmetry, Tally};
use crate::os::{self, AtomicFile};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

/// Version 2 adds `patterns`. A haul of seeded soups has none, and is written as version 1.
const VERSIONS: [u64; 2] = [1, 2];
/// Far more than any haul takes, so that a wrong file is refused before it fills the memory.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    rule: String,
    symmetry: String,
    soups: u64,
    ranges: Vec<RangeRow>,
    census: Vec<ObjectRow>,
    longest_lived: Vec<LifespanRow>,
    growing: Vec<GrowerRow>,
    undecided: TallyRow,
    #[serde(skip_serializing_if = "Option::is_none")]
    patterns: Option<BTreeMap<String, String>>,
}

// The file has rows of its own, so that serde stays out of the public types.

#[derive(Serialize, Deserialize)]
struct RangeRow {
    seed: String,
    first: u64,
    soups: u64,
}

#[derive(Serialize, Deserialize)]
struct LifespanRow {
    seed: String,
    lifespan: u64,
}

#[derive(Serialize, Deserialize)]
struct TallyRow {
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct ObjectRow {
    apgcode: String,
    /// Names come from the catalogue, which may learn more of them.
    #[serde(skip_deserializing)]
    name: Option<String>,
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct GrowerRow {
    #[serde(skip_deserializing)]
    fate: String,
    period: u64,
    dx: u64,
    dy: u64,
    count: u64,
    samples: Vec<String>,
}

impl Haul {
    /// The haul file, on one line.
    pub fn to_json(&self) -> String {
        let object = |(apgcode, tally): (&str, &Tally)| {
            let Tally { count, samples } = tally.clone();
            ObjectRow { apgcode: apgcode.into(), name: self.name_of(apgcode).map(Into::into), count, samples }
        };
        let grower = |(grower, tally): (Grower, &Tally)| {
            let (Grower { period, shift: (dx, dy) }, Tally { count, samples }) = (grower, tally.clone());
            GrowerRow { fate: grower.fate().name().into(), period, dx, dy, count, samples }
        };
        let range = |SeedRange { seed, first, soups }| RangeRow { seed, first, soups };
        let lifespan = |LongLived { seed, lifespan }| LifespanRow { seed, lifespan };
        let Tally { count, samples } = self.undecided.clone();
        let patterns = (self.symmetry == Symmetry::STDIN).then(|| self.patterns.clone());
        let file = File {
            version: VERSIONS[usize::from(patterns.is_some())],
            rule: self.rule.to_string(),
            symmetry: self.symmetry.to_string(),
            soups: self.soups(),
            ranges: self.ranges.iter().cloned().map(range).collect(),
            census: self.census().into_iter().map(object).collect(),
            longest_lived: self.longest_lived.iter().cloned().map(lifespan).collect(),
            growing: self.growing().into_iter().map(grower).collect(),
            undecided: TallyRow { count, samples },
            patterns,
        };
        serde_json::to_string(&file).expect("strings and integers are always JSON")
    }

    /// Reads a haul file.
    pub fn from_json(text: &str) -> Result<Haul, HaulError> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text).map_err(malformed)? {
            Versioned { version } if VERSIONS.contains(&version) => {}
            Versioned { version } => return Err(HaulError::UnknownVersion(version)),
        }
        let file: File = serde_json::from_str(text).map_err(malformed)?;
        let mut haul =
            Haul::new(&file.rule.parse().map_err(malformed)?, file.symmetry.parse().map_err(malformed)?)?;
        let range = |RangeRow { seed, first, soups }| SeedRange { seed, first, soups };
        haul.ranges = haul.ranges_with(&Vec::from_iter(file.ranges.into_iter().map(range)))?;
        if haul.soups() != file.soups {
            let (claimed, held) = (file.soups, haul.soups());
            return Err(malformed(format!("it claims {claimed} soups, but its ranges hold {held}")));
        }
        for ObjectRow { apgcode, count, samples, .. } in file.census {
            if !apgcode.starts_with('x')
                || !apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            {
                return Err(malformed(format!("{} is no apgcode", crate::text::quoted(&apgcode))));
            }
            haul.census.entry(apgcode).or_default().add(&Tally { count, samples }, SAMPLES)?;
        }
        for GrowerRow { period, dx, dy, count, samples, .. } in file.growing {
            let grower = Grower::new(period, [dx, dy]);
            haul.growing.entry(grower).or_default().add(&Tally { count, samples }, SAMPLES)?;
        }
        let TallyRow { count, samples } = file.undecided;
        haul.undecided.add(&Tally { count, samples }, UNDECIDED_SAMPLES)?;
        for LifespanRow { seed, lifespan } in file.longest_lived {
            haul.rank(LongLived { seed, lifespan });
        }
        let patterns = file.patterns.filter(|_| haul.symmetry == Symmetry::STDIN).unwrap_or_default();
        let is_run = |byte: u8| byte.is_ascii_alphanumeric() || b".$".contains(&byte);
        let is_rle = |text: &str| text.strip_suffix('!').is_some_and(|runs| runs.bytes().all(is_run));
        if let Some(text) = patterns.values().find(|text| !is_rle(text)) {
            return Err(malformed(format!("{} is no RLE", crate::text::quoted(text))));
        }
        haul.add_patterns(patterns);
        Ok(haul)
    }

    /// Opens a haul file. If it is not one, the error's kind is `InvalidData` and it holds a [`HaulError`].
    pub fn open(path: impl AsRef<Path>) -> io::Result<Haul> {
        let bytes = os::read_at_most(path.as_ref(), MOST_BYTES)?;
        let text = str::from_utf8(&bytes).map_err(|_| malformed("it is not text"));
        text.and_then(Haul::from_json).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
    }

    /// Writes the haul file. A failure, or a kill, leaves the old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = AtomicFile::create(path)?;
        file.write_all((self.to_json() + "\n").as_bytes())?;
        file.commit()
    }
}

fn malformed(cause: impl ToString) -> HaulError {
    HaulError::Malformed(cause.to_string())
}
