//! The two command lines, a file for each subcommand.

pub mod engine;
pub mod referee;
