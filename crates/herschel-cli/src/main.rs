//! The command `life`.

fn main() {}
