//! The referee: plays engines against each other, and says what the games prove.
//!
//! From the bottom up: `process` runs one engine, `dialects` speak to it, an `engine_player`
//! restarts it after a fault, `game` plays one game by its rules, and `event` plays a schedule of them.
//! Finished games go to the journal and to `results`, from which every `report` is made.

pub mod audit;
pub mod cache;
pub mod check;
pub mod console;
pub mod dialects;
pub mod engine_player;
pub mod error;
pub mod event;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
pub mod game;
pub mod generic;
pub mod halt;
pub mod imitation;
pub mod openings;
pub mod plan;
pub mod process;
pub mod regress;
pub mod replay;
pub mod report;
pub mod results;
pub mod suite;
