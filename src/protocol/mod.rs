//! Typed protocol messages, with their parsers and printers. Knows no game.
//!
//! Messages borrow from the line that they were read from, and moves stay text.

pub mod gomocup;
pub mod gtp;
pub mod native;
pub mod nboard;
pub mod uci;
pub mod words;
