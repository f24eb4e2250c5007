use crate::geometry::Topology;
use crate::num::Generation;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// What a pattern file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The cells, in their place.
    pub pattern: Pattern,
    /// The rule that they follow.
    pub rule: Rule,
    /// The grid that they live on.
    pub topology: Topology,
    /// The generation that they show.
    pub generation: Generation,
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Notes, a line each.
    pub comments: Vec<String>,
}

impl From<Pattern> for Document {
    /// The pattern at generation 0, in Conway's rule on the plane.
    fn from(pattern: Pattern) -> Self {
        Self { pattern, ..Self::default() }
    }
}
