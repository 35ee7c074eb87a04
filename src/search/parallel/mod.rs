//! What the threads of one search share.

pub mod abdada;
pub mod pool;
pub mod stack;
