//! Something other than an agent that chooses the server's moves.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::api::Board;
use crate::rules::Move;
use crate::search::Task;

/// The options that mean something to a bot, besides the game.
pub const BOT_OPTIONS: [&str; 2] = ["Move Overhead", "Seed"];

/// Chooses a legal move for a task, whose stop flag it is also given to keep. `None` ends the session at once.
pub type Choose<'a> = dyn FnMut(&Board, &Task, &Arc<AtomicBool>) -> Option<Move> + 'a;

/// An engine of someone else's, which the server speaks for.
pub struct Bot<'a> {
    pub name: &'a str,
    pub author: &'a str,
    pub choose: Box<Choose<'a>>,
}
