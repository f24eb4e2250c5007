use super::{Rule, RuleError};
use crate::geometry::Topology;
use std::fmt;
use std::str::FromStr;

/// A rule as people write it, with or without a grid after a colon.
///
/// ```
/// use herschel::{Rulestring, Topology};
///
/// let given: Rulestring = "HighLife:t40,30".parse()?;
/// assert_eq!(given.topology, Topology::torus(40, 30).ok());
/// assert_eq!(given.to_string(), "B36/S23:T40,30");
/// # Ok::<(), herschel::RuleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rulestring {
    /// The rule.
    pub rule: Rule,
    /// The grid, if one is named.
    pub topology: Option<Topology>,
}

impl Rulestring {
    /// The text of the rule, and that of the grid if there is one.
    pub(crate) fn split(text: &str) -> (&str, Option<&str>) {
        text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)))
    }

    pub(crate) fn with_grid(rule: Rule, grid: Option<&str>) -> Result<Self, RuleError> {
        let topology = grid.map(str::parse).transpose()?;
        topology.map(|grid| rule.fit(grid)).transpose()?;
        Ok(Self { rule, topology })
    }
}

impl FromStr for Rulestring {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (rule, grid) = Self::split(text);
        Self::with_grid(rule.parse()?, grid)
    }
}

impl fmt::Display for Rulestring {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.unwrap_or_default())
    }
}
