//! Plays an event as tasks on many machines, in the scheme of [`crate::tasks`].
//!
//! A task is a block of consecutive pairs, and its result is an ordinary journal. The results are
//! counted in order, up to the pair at which a plain run (one without `--plan`) would have stopped,
//! so the outcome does not depend on which task was played when.

mod attempts;
mod job;
mod lookup;
mod outline;
mod planner;
mod regress;
mod report;
mod rounds;
mod standing;
mod worker;

pub use lookup::find_game;
pub use planner::Planner;
pub use report::Reporter;
pub use worker::Worker;

/// The program that our plans belong to.
const PROGRAM: &str = "plyline-referee";
