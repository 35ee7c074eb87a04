//! An engine and a referee for five board games.
//!
//! The supported interfaces are the two programs, `plyline` and `plyline-referee`.
//! This library exports their entry points and nothing else.

pub mod engine;
mod protocol;
mod records;
pub mod referee;
mod stats;
