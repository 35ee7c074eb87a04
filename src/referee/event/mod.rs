//! A match or a tournament: its settings, its order of play, and the threads that play it.

mod entrants;
pub mod identity;
mod ledger;
mod machine;
pub mod merge;
mod pairings;
pub mod pgn_ratings;
mod progress;
pub mod rating_list;
pub mod recorder;
pub mod roll_call;
pub mod runner;
mod schedule;
pub mod table;
mod tables;
