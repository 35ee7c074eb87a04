//! A match or a tournament: its settings, its order of play, and the threads that play it.

pub mod merge;
pub mod progress;
pub mod runner;
pub mod schedule;
