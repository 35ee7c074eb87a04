//! An engine and a referee for five board games.
//!
//! The supported interfaces are the two programs, `plyline` and `plyline-referee`.
//! This library exports their entry points and nothing else.

mod agents;
mod api;
pub mod engine;
mod formats;
mod games;
mod learn;
mod output;
mod platform;
mod protocol;
mod referee;
mod rules;
mod search;
mod stats;
pub mod ui;

#[cfg(fuzzing)]
pub mod fuzzing;
