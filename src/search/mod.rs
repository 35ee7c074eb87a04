//! Searching, written once for all games. It prints nothing and has no global state.

pub mod book;
pub mod budget;
mod clock;
mod crowd;
pub mod deepening;
pub mod evaluator;
pub mod mcts;
mod node;
pub mod ordering;
pub mod proof;
pub mod proof_table;
pub mod solver;
pub mod table;
mod task;
pub mod value;

pub use budget::{Budget, Stopped, Worker};
pub use clock::Clock;
pub use task::{Bound, Choice, Limits, Line, Report, Score, Task};
