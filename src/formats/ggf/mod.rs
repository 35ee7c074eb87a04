//! GGF, the format of Othello servers: `(;GM[Othello]BO[8 ... *]B[f5//1.2]W[d6];)`.

mod reader;
mod writer;

pub(super) use reader::length;
pub use reader::{Clock, read, timed_move};
pub use writer::write;
pub(super) use writer::write_casual;
