//! How much memory the process may use, and how much of that is left for the work.
//!
//! The system's figures come from Linux's `/proc` and `/sys`. Where those are missing, modest ones stand in.

use std::fmt;
use std::fs::read_to_string;
use std::path::Path;
use std::str::FromStr;

const UNITS: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];
const ASSUMED_AVAILABLE: u64 = 4 << 30;
const ASSUMED_RESIDENT: u64 = 8 << 20;

/// Memory enough for the process, written as `512MiB`, `4G` or `1.5GB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "expected a size with a unit, such as 512MiB or 4GiB";
        let text = text.trim().to_ascii_uppercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let number: f64 = number.trim().parse().map_err(|_| HELP)?;
        let power = |letter| UNITS.iter().position(|unit| unit.as_bytes()[0] == letter).ok_or(HELP);
        let unit = match *unit.as_bytes() {
            // A small bare number is likelier to be Golly's megabytes than bytes, so it is not guessed at.
            [] if number >= 1e6 => 1.0,
            [letter] | [letter, b'I', b'B'] => 1024f64.powi(power(letter)? as i32),
            [letter, b'B'] => 1000f64.powi(power(letter)? as i32),
            _ => return Err(HELP),
        };
        let bytes = (number * unit) as u64;
        if bytes >= 8 << 20 { Ok(Bytes(bytes)) } else { Err("the program itself needs 8MiB") }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let power = (self.0.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
        let tenths = (self.0 as f64 / 1024f64.powi(power as i32) * 10.0).round();
        write!(f, "{}{}", tenths / 10.0, UNITS[power])
    }
}

/// What the whole process may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    bytes: u64,
    /// The system's limit, if that is what holds it down.
    ceiling: Option<&'static str>,
}

impl Limit {
    /// What was asked for, or else half of what is available; and never so much that the system would step in.
    pub fn new(asked: Option<Bytes>) -> Limit {
        let read = |path| read_to_string(path).unwrap_or_default();
        let limits = read("/proc/self/limits");
        let ceilings = [
            // Threads' stacks and heaps take address space that they never fill.
            (number_after("Max address space", &limits).map(|bytes| bytes / 2), "ulimit -v"),
            (number_after("Max data size", &limits).map(|bytes| bytes / 2), "ulimit -d"),
            (
                cgroup_limit(Path::new("/sys/fs/cgroup"), &read("/proc/self/cgroup"))
                    .map(|bytes| if asked.is_some() { bytes } else { bytes / 2 }),
                "the container's memory limit",
            ),
        ];
        let available = || number_after("MemAvailable:", &read("/proc/meminfo")).map(|kib| kib << 10);
        let bytes = asked.map_or_else(|| available().unwrap_or(ASSUMED_AVAILABLE) / 2, |asked| asked.0);
        let ceilings = ceilings
            .into_iter()
            .filter_map(|(bytes, name)| Some(Limit { bytes: bytes?, ceiling: Some(name) }));
        ceilings.fold(
            Limit { bytes, ceiling: None },
            |least, next| if next.bytes < least.bytes { next } else { least },
        )
    }

    /// What the engines may take: the limit, less what the process holds now and room to report the result.
    pub fn left_for_work(self) -> usize {
        let status = read_to_string("/proc/self/status").unwrap_or_default();
        let resident = number_after("VmRSS:", &status).map_or(ASSUMED_RESIDENT, |kib| kib << 10);
        let left = self.bytes.saturating_sub(resident + (2 << 20));
        (left - left / 8).try_into().unwrap_or(usize::MAX)
    }

    /// What to raise when memory has run out.
    pub fn advice(self) -> String {
        let (now, more) = (Bytes(self.bytes), Bytes(self.bytes.max(16 << 20).saturating_mul(2)));
        match self.ceiling {
            None => format!("the limit was {now}; raise it, as in --memory {more}"),
            Some(ceiling) => format!("{ceiling} held --memory down to {now}; raise that"),
        }
    }
}

/// The first number on the line that starts with `label`. There is none where a limit is "unlimited".
fn number_after(label: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The lowest limit of the process's control groups and their parents, in either version of the scheme.
fn cgroup_limit(root: &Path, memberships: &str) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let files = Path::new(group).ancestors().map(|group| root.join(group).join(file));
        files.filter_map(|file| read_to_string(file).ok()?.trim().parse::<u64>().ok()).min()
    };
    memberships.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in
            [("4GiB", 4 << 30), ("512 m", 512 << 20), ("1.5GB", 1_500_000_000), ("9000000", 9_000_000)]
        {
            assert_eq!(text.parse(), Ok(Bytes(bytes)));
        }
        for text in ["", "lots", "500", "-1GiB", "7MiB", "4 gallons", "4XB", "nan"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
        assert_eq!([Bytes(1536 << 20), Bytes(64 << 20)].map(|bytes| bytes.to_string()), ["1.5GiB", "64MiB"]);
    }

    #[test]
    fn a_parent_group_can_set_the_limit() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in
            [("a/memory.max", "700\n"), ("a/b/memory.max", "max\n"), ("memory/memory.limit_in_bytes", "500")]
        {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, limit).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/a/b\n"), Some(700));
        assert_eq!(cgroup_limit(root.path(), "5:cpu:/a\n4:memory:/hidden/from/container\n"), Some(500));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
