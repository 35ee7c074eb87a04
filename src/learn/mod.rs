//! Learning, written for no game in particular, and the files that keep what was learned.

pub mod book;
pub mod genetic;
pub mod lms;
pub mod model;
pub mod network;
pub mod opening_book;
pub mod spsa;
pub mod training;
