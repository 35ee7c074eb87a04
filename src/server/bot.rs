//! Lets outside code, such as a Python function, choose the server's moves in place of an agent.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::api::Board;
use crate::rules::Move;
use crate::search::Task;

/// The options that a bot supports, in addition to `Game`.
pub const BOT_OPTIONS: [&str; 2] = ["Move Overhead", "Seed"];

/// A function that chooses a legal move. It also gets a shareable handle to the task's stop flag.
/// Returning `None` ends the session at once.
pub type Choose<'a> = dyn FnMut(&Board, &Task, &Arc<AtomicBool>) -> Option<Move> + 'a;

/// A move-choosing function that the server presents to runners as an engine.
pub struct Bot<'a> {
    pub name: &'a str,
    pub author: &'a str,
    pub choose: Box<Choose<'a>>,
}
