//! The message types of each protocol, with their parsers and printers. Nothing here depends on a
//! game's rules.
//!
//! Messages borrow from the line that they were parsed from, and moves are kept as text.

pub mod gomocup;
pub mod gtp;
pub mod native;
pub mod nboard;
pub mod uci;
pub mod words;
