//! The search for parents, for a [`ParentProblem`](crate::problem::ParentProblem).
