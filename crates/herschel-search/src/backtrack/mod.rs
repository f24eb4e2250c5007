//! Backtracking with propagation, for a [`BoxProblem`](crate::problem::BoxProblem).
