//! What finished games add up to, and whether that is enough to decide.

pub mod conduct;
pub mod evidence;
pub mod sample;
pub mod tally;
pub mod timeline;
pub mod tuner;
pub mod verdict;
