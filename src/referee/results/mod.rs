//! Adds up finished games, and decides whether they are enough for a verdict.

pub mod breakdown;
pub mod conduct;
pub mod evidence;
pub mod sample;
pub mod speed;
pub mod tally;
pub mod timeline;
pub mod tuner;
pub mod verdict;
