//! Which method answers which problem.

use crate::SearchError;
use crate::backtrack::Backtrack;
use crate::each::Each;
use crate::method::Resources;
use crate::parent::Parent;
use crate::planner::{Planner, start};
use crate::problem::Problem;
use crate::rows::Rows;

pub(crate) fn planner(problem: Problem, resources: Resources) -> Result<Box<dyn Planner>, SearchError> {
    match problem {
        Problem::Box(problems) => start::<Each<Backtrack>>(problems, resources),
        Problem::Rows(problem) => start::<Rows>(problem, resources),
        Problem::Parent(problem) => start::<Parent>(problem, resources),
    }
}
