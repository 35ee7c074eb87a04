//! The two command lines, a file for each subcommand.

mod arguments;
pub mod engine;
pub mod referee;
