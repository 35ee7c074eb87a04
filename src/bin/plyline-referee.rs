//! The referee.

fn main() {}
