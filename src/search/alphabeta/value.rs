//! The scale on which heuristic searches compare positions.

use crate::rules::{Game, Outcome};
use crate::search::Score;

/// A value for the mover: an estimate up to [`MAX_ESTIMATE`], and a forced win or loss beyond it.
///
/// A win is scored by the moves left on the board when the game ends, not by its distance from the
/// root. So a value does not depend on the path to the position, and tables can store it
/// unadjusted.
pub type Value = i64;

pub const MAX_ESTIMATE: Value = (1 << 60) - 1;
const WIN: Value = MAX_ESTIMATE + 1;
pub const INFINITY: Value = 2 * WIN;

/// A win that ends with `remaining` moves to spare, as [`Game::remaining`] counts them.
#[inline(always)]
pub const fn win(remaining: u32) -> Value {
    WIN + remaining as Value
}

#[inline(always)]
pub const fn is_win(value: Value) -> bool {
    value >= WIN
}

#[inline(always)]
pub const fn is_loss(value: Value) -> bool {
    value <= -WIN
}

#[inline(always)]
pub const fn is_estimate(value: Value) -> bool {
    !is_win(value) && !is_loss(value)
}

/// The largest static evaluation in the agent `best`.
pub const MAX_EVALUATION: Value = 10_000;
/// An estimate beyond this makes a win likelier than a draw, in a game that has no margin.
pub const WINNING_LEAD: Value = 40;
/// Values from here up stand for a win against every likely move. They are still estimates.
const LIKELY_WIN: Value = 20_000;

/// Whether a selective search has found a win or loss, proven or only likely.
#[inline(always)]
pub const fn is_decisive(value: Value) -> bool {
    value.abs() >= LIKELY_WIN
}

/// The value of a loss in which unlikely moves were left untried. A slower loss still has the higher value.
#[inline(always)]
pub const fn unproven(value: Value) -> Value {
    if is_loss(value) { value + WIN - LIKELY_WIN } else { value }
}

/// The estimate that is reported for a likely win. On a network's scale, it is odds of 1,000 to 1.
const SHOWN_LIKELY_WIN: Value = 1381;

/// Converts a value that a selective search has found to the value to report.
pub const fn shown(value: Value) -> Value {
    if is_decisive(value) && is_estimate(value) { value.signum() * SHOWN_LIKELY_WIN } else { value }
}

/// The value of a finished game.
#[inline(always)]
pub fn of_outcome<G: Game>(game: &G, position: &G::Position, outcome: Outcome) -> Value {
    match outcome {
        Outcome::Draw => 0,
        Outcome::Win(side) if side == game.side(position) => win(game.remaining(position)),
        Outcome::Win(_) => -win(game.remaining(position)),
    }
}

/// The score to report for a position that can last `remaining` more moves.
pub fn to_score(value: Value, remaining: u32) -> Score {
    if is_estimate(value) {
        return Score::Centi(value);
    }
    let plies = Value::from(remaining) - (value.abs() - WIN);
    Score::Mate((plies * value.signum()) as i32)
}
