//! The referee's journal: JSON Lines, the settings first and then each game as it ends.

pub mod engine;
mod error;
mod header;
mod positions;
mod reader;
pub mod record;
pub mod settings;
mod writer;

pub use error::JournalError;
pub(super) use positions::read;
pub use reader::{Reader, read_settings};
pub use writer::{Writer, resume};
