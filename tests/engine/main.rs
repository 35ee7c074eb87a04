//! The `plyline` program, driven as its users drive it.

mod agents;
mod analyze;
mod awkward;
mod claims;
mod commands;
mod files;
mod gomocup;
mod gtp;
mod levels;
mod long_jobs;
mod long_proofs;
mod manual;
mod native;
mod nboard;
mod other_program;
mod pipeline;
mod pondering;
mod process;
mod renju;
mod replays;
mod solved;
mod train;
#[cfg(feature = "tuning")]
mod tuning;
mod uci;
