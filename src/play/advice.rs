//! Hints and move values, which always come from the agent `best`, whichever engines are playing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::api::appraisal::{Appraisal, Scope};
use crate::api::{Board, Engine, Options};
use crate::search::parallel::stack::on_search_stack;
use crate::search::{Limits, Score, Task};

const THINKING_TIME: Duration = Duration::from_millis(500);
const HASH_MIB: usize = 16;
/// The first round of deepening. Each later round has twice the time of the one before.
const FIRST_ROUND: Duration = Duration::from_millis(25);
const DEEPENING_HASH_MIB: usize = 128;
/// Where stones go on any empty cell, a position with more moves than this has only its best few
/// valued.
const MOST_CELLS_VALUED: usize = 25;

/// A hint covers the best move and the two next-best moves.
pub const HINT: Scope = Scope { every_move: false, alternatives: 2, played: None };
const BEST_FEW: Scope = Scope { alternatives: 5, ..HINT };
const EVERY_MOVE: Scope = Scope { every_move: true, alternatives: 0, played: None };

/// The moves of `board` whose values are worth showing.
pub fn values_scope(board: &Board) -> Scope {
    if is_wide_open(board) { BEST_FEW } else { EVERY_MOVE }
}

fn is_wide_open(board: &Board) -> bool {
    board.free_line_length().is_some() && board.moves().len() > MOST_CELLS_VALUED
}

pub(super) fn refusal(cause: impl std::fmt::Display) -> String {
    format!("No advice: {cause}")
}

pub fn engine(board: &Board, hash_mib: usize) -> Result<Engine, String> {
    Engine::new(board, &Options { hash_mib, ..Options::default() }).map_err(refusal)
}

/// Searches `board`, whose game must not be over. An error is a message to show to the user.
pub fn seek(board: &Board, scope: Scope, stop: &AtomicBool) -> Result<Appraisal, String> {
    let mut engine = engine(board, HASH_MIB)?;
    let search = || {
        let task = Task { stop, ..Task::new(Limits::movetime(THINKING_TIME)) };
        engine.appraise(board, scope, &task)
    };
    let found = on_search_stack(search).map_err(refusal)?;
    found.map(|it| playable(board, it)).ok_or_else(|| refusal("the search was stopped"))
}

/// Values the moves of `board` in ever longer rounds, and reports each, until nothing is left to
/// find or `stop` is raised. This thread needs a search stack.
pub fn deepen(board: &Board, stop: &AtomicBool, report: &dyn Fn(Appraisal)) -> Result<(), String> {
    let (mut engine, mut time) = (engine(board, DEEPENING_HASH_MIB)?, FIRST_ROUND);
    loop {
        let task = Task { stop, ..Task::new(Limits::movetime(time)) };
        let found = engine.appraise_further(board, values_scope(board), &task);
        let (Some(found), false) = (found, stop.load(Ordering::Relaxed)) else { return Ok(()) };
        let is_proven = found.moves.iter().all(|(_, value)| value.is_exact());
        report(playable(board, found));
        if is_proven || task.started.elapsed() < time / 2 {
            return Ok(());
        }
        time *= 2;
    }
}

/// On a wide open board, leaves out the moves that lose by force, except for the best move.
fn playable(board: &Board, mut found: Appraisal) -> Appraisal {
    if is_wide_open(board) {
        let best = found.pv[0];
        found.moves.retain(|&(mv, value)| mv == best || !matches!(value.score, Score::Mate(..0)));
    }
    found
}

/// Such as `Hint: f5 +0.85, then d6 +0.20, c4 -1.10`.
pub fn hint(board: &Board, appraisal: &Appraisal) -> String {
    format!("Hint: {}", appraisal.listed(board).replacen(", ", ", then ", 1))
}
