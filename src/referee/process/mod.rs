//! Starts, talks to, measures and ends engine processes.

pub mod builds;
pub mod connection;
pub mod engine_config;
mod imports;
pub mod meter;
mod names;
pub mod stamp;
pub mod system;
