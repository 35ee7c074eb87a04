//! What a thread learns about moves as it searches, and keeps for the game's next search.

use super::parameters::Parameters;
use super::value::Value;
use crate::rules::{Move, Side};
use crate::search::ordering::{History, MoveQueue};

/// Corrections are kept in fractions of a value, so that small steps are not lost to rounding.
const CORRECTION_UNIT: i32 = 64;
/// A single search moves a correction towards no larger an error than this.
const MAX_ERROR: Value = 300;

/// What the statistics know a node by.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub side: Side,
    /// The node's [`Game::remaining`](crate::rules::Game::remaining), which stands for its ply.
    pub remaining: u32,
    /// The move that led to the node.
    pub last_move: Move,
}

impl Context {
    #[inline(always)]
    fn ply(self) -> usize {
        self.remaining as usize % Move::LIMIT
    }

    #[inline(always)]
    fn after(self) -> usize {
        self.side.index() * Move::LIMIT + self.last_move.index() as usize
    }
}

#[derive(Clone)]
pub struct Statistics {
    pub(super) history: History,
    /// The killer move: the last to cause a cut-off at each ply.
    killers: [Option<Move>; Move::LIMIT],
    /// The counter move: the last to refute each of the opponent's moves.
    counter_moves: [Option<Move>; 2 * Move::LIMIT],
    /// Correction history: by how much searches have lately beaten the static evaluation after each
    /// of the opponent's moves.
    corrections: [i16; 2 * Move::LIMIT],
}

impl Statistics {
    pub fn new() -> Self {
        Self {
            history: History::new(),
            killers: [None; _],
            counter_moves: [None; _],
            corrections: [0; _],
        }
    }

    #[inline(always)]
    pub(super) fn record_cutoff(&mut self, context: Context, mv: Move) {
        self.killers[context.ply()] = Some(mv);
        self.counter_moves[context.after()] = Some(mv);
    }

    /// Raises the ranks of the killer move and the counter move, if they are in the `queue`.
    #[inline(always)]
    pub(super) fn favour_refutations(
        &self,
        context: Context,
        parameters: &Parameters,
        queue: &mut MoveQueue,
    ) {
        let favourites = [
            (self.killers[context.ply()], parameters.killer_bonus),
            (self.counter_moves[context.after()], parameters.counter_bonus),
        ];
        for (mv, bonus) in favourites {
            if let Some(mv) = mv
                && bonus > 0
            {
                queue.raise(mv, bonus as u32);
            }
        }
    }

    /// What to add to a node's static evaluation.
    #[inline(always)]
    pub(super) fn correction(&self, context: Context, parameters: &Parameters) -> Value {
        let correction = i32::from(self.corrections[context.after()]);
        (correction * parameters.correction_weight / (100 * CORRECTION_UNIT)).into()
    }

    /// Notes that a search of `depth` beat the static evaluation by `error`.
    #[inline(always)]
    pub(super) fn record_error(&mut self, context: Context, depth: u32, error: Value) {
        let correction = &mut self.corrections[context.after()];
        let target = error.clamp(-MAX_ERROR, MAX_ERROR) as i32 * CORRECTION_UNIT;
        *correction += ((target - i32::from(*correction)) * depth.min(8) as i32 / 64) as i16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn context(side: Side, remaining: u32, last_move: u32) -> Context {
        Context { side, remaining, last_move: Move::new(last_move) }
    }

    #[test]
    fn a_cut_off_favours_its_move_at_the_same_ply_and_after_the_same_move() {
        let parameters = Parameters { killer_bonus: 15, counter_bonus: 10, ..Parameters::PLAIN };
        let mut statistics = Statistics::new();
        statistics.record_cutoff(context(Side::First, 30, 7), Move::new(3));
        let place_of_the_move = |context| {
            let mut queue = MoveQueue::new();
            for (cell, rank) in [(0, 22), (1, 12), (2, 5), (3, 0)] {
                queue.push(Move::new(cell), rank);
            }
            statistics.favour_refutations(context, &parameters, &mut queue);
            queue.into_sorted().iter().position(|mv| mv.index() == 3).unwrap()
        };
        assert_eq!(place_of_the_move(context(Side::First, 30, 7)), 0);
        assert_eq!(place_of_the_move(context(Side::First, 30, 8)), 1);
        assert_eq!(place_of_the_move(context(Side::First, 28, 7)), 2);
        assert_eq!(place_of_the_move(context(Side::Second, 29, 7)), 3);
    }

    #[test]
    fn a_correction_approaches_the_usual_error_after_one_move_and_no_other() {
        let parameters = Parameters { correction_weight: 50, ..Parameters::PLAIN };
        let (mut statistics, node) = (Statistics::new(), context(Side::First, 30, 7));
        for (error, expected) in [(100, 50), (-10_000, -150), (10_000, 150)] {
            (0..200).for_each(|_| statistics.record_error(node, 20, error));
            assert!((statistics.correction(node, &parameters) - expected).abs() <= 1, "{error}");
        }
        assert_eq!(statistics.correction(context(Side::First, 30, 8), &parameters), 0);
    }
}
