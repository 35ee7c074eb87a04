//! Searching, written once for all games. It prints nothing and has no global state.

pub mod alphabeta;
pub mod budget;
mod clock;
pub mod mcts;
pub mod opening_book;
pub mod ordering;
pub mod parallel;
pub mod proof;
pub mod ranking;
pub mod tables;
mod task;

pub use budget::{Budget, Stopped, Worker};
pub use clock::Clock;
pub use task::{Bound, Choice, Limits, Line, Report, Score, Task, per_second};
