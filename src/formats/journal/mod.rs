//! The referee's journal: JSON Lines, the settings first and then each game as it ends.

pub mod adjudication;
mod difference;
pub mod engine;
mod error;
pub mod game;
mod header;
pub mod parameter;
mod positions;
pub mod preflight;
mod reader;
pub mod record;
mod score;
mod secrets;
pub mod settings;
mod share;
mod time_control;
mod writer;

pub use error::JournalError;
pub use header::FORMAT;
pub(super) use positions::{named_game, read};
pub use reader::{Reader, read_settings};
pub use secrets::Secrets;
pub use writer::{Resumed, Writer};
