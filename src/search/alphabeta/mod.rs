//! Heuristic search: principal variation search under iterative deepening.

pub mod deepening;
pub mod evaluation_cache;
pub mod evaluator;
mod move_loop;
pub mod node;
pub mod parameters;
mod root;
pub mod style;
pub mod transposition;
pub mod value;
mod window;
