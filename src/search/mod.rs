//! Searching, written once for all games. It prints nothing and has no global state.

pub mod alphabeta;
mod budget;
mod clock;
pub mod mcts;
pub mod minimax;
pub mod opening_book;
pub mod ordering;
pub mod parallel;
pub mod proof;
pub mod ranking;
pub mod tables;
mod task;
pub mod watch;
mod worker;

pub use budget::Budget;
pub use clock::Clock;
pub use task::{Bound, Choice, Limits, Line, Report, Score, Task, per_second};
pub use worker::{Stopped, Worker};
