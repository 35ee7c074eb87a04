//! Searching on several threads.

pub mod abdada;
pub mod pool;
pub mod stack;
pub(super) mod team;
