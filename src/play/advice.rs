//! Hints and move values, which always come from the agent `best`, whichever engines are playing.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::api::appraisal::{Appraisal, Scope};
use crate::api::{Board, Engine, Options};
use crate::search::parallel::stack::on_search_stack;
use crate::search::{Limits, Task};

const THINKING_TIME: Duration = Duration::from_millis(500);
const HASH_MIB: usize = 16;

/// A hint covers the best move and the two next-best moves.
pub const HINT: Scope = Scope { every_move: false, alternatives: 2, played: None };
pub const VALUES: Scope = Scope { every_move: true, alternatives: 0, played: None };

/// Searches `board`, whose game must not be over. An error is a message to show to the user.
pub fn seek(board: &Board, scope: Scope, stop: &AtomicBool) -> Result<Appraisal, String> {
    let refusal = |cause: &dyn std::fmt::Display| format!("No advice: {cause}");
    let options = Options { hash_mib: HASH_MIB, ..Options::default() };
    let mut engine = Engine::new(board, &options).map_err(|it| refusal(&it))?;
    let search = || {
        let task = Task { stop, ..Task::new(Limits::movetime(THINKING_TIME)) };
        engine.appraise(board, scope, &task)
    };
    let found = on_search_stack(search).map_err(|it| refusal(&it))?;
    found.ok_or_else(|| refusal(&"the search was stopped"))
}

/// Such as `Hint: f5 +0.85, then d6 +0.20, c4 -1.10`.
pub fn hint(board: &Board, appraisal: &Appraisal) -> String {
    format!("Hint: {}", appraisal.listed(board).replacen(", ", ", then ", 1))
}
