//! Which method answers which problem.

use crate::SearchError;
use crate::method::Resources;
use crate::planner::Planner;
use crate::problem::Problem;

#[allow(unused_variables)]
pub(crate) fn planner(problem: Problem, resources: Resources) -> Result<Box<dyn Planner>, SearchError> {
    match problem {
        Problem::Box(problems) => {
            crate::planner::start::<crate::each::Each<crate::backtrack::Backtrack>>(problems, resources)
        }

        Problem::Rows(problem) => crate::planner::start::<crate::rows::Rows>(problem, resources),

        Problem::Parent(problem) => crate::planner::start::<crate::parent::Parent>(problem, resources),
    }
}
