//! Engines as processes: what they are started with, and how they are spoken to and ended.

pub mod builds;
pub mod connection;
pub mod engine_config;
mod imports;
pub mod meter;
mod names;
pub mod stamp;
pub mod system;
