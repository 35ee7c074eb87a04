//! Exact search: the root that drives each game's solver, with its table and its book.

pub mod book;
pub mod root;
pub mod solver;
pub mod table;
pub mod threats;
