//! The search row by row, for a [`RowProblem`](crate::problem::RowProblem).
