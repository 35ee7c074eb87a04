//! The heuristic search of `best`: principal variation search under iterative deepening.

mod blend;
pub mod deepening;
pub mod evaluation_cache;
pub mod evaluator;
mod move_loop;
mod node;
pub mod parameters;
pub mod progress;
mod root;
pub mod scout;
pub mod statistics;
pub mod style;
pub mod transposition;
pub mod value;
pub mod window;
