//! The evaluation of `best`. The solver sees the end within a few moves of the start, so a simple
//! evaluation is enough.

use super::chances::{Chances, Incidence};
use super::ordering::rank_safe_moves;
use super::rules::{Pieces, Quarto};
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::{Candidates, Evaluator};
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::ordering::{History, MoveQueue};

/// Evaluates by the parity of the number of pieces that are safe to give. If no more become unsafe,
/// an odd number means that the mover gives the last safe piece.
pub struct SafePieces(pub Incidence<3>);

impl Evaluator<Quarto> for SafePieces {
    type State = ();
    type Undo = ();

    fn state(&self, _: &Quarto, _: &Pieces) {}

    #[inline(always)]
    fn make(&self, game: &Quarto, position: &Pieces, (): &mut (), mv: Move) -> (Pieces, ()) {
        (game.play(position, mv), ())
    }

    fn unmake(&self, (): &mut (), (): ()) {}

    #[inline(always)]
    fn evaluate(&self, game: &Quarto, position: &Pieces, (): &()) -> Value {
        let winners = Chances::of(&self.0, position).winners();
        if position.hand.is_some_and(|piece| winners >> piece & 1 != 0) {
            return value::win(game.remaining(position) - 1);
        }
        let safe = Value::from((position.unused & !winners).count_ones());
        if position.unused & winners == 0 { 0 } else { (safe % 2 * 2 - 1) * 40 / (safe + 1) }
    }

    #[inline(always)]
    fn rank_moves(
        &self,
        game: &Quarto,
        position: &Pieces,
        (): &mut (),
        _: u32,
        _: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        let remaining = game.remaining(position);
        if game.winning_cell(position).is_some() {
            return Candidates::Settled(value::win(remaining - 1));
        }
        rank_safe_moves(&self.0, position, queue);
        match (queue.len(), remaining) {
            (0, 1) => Candidates::Settled(0),
            (0, _) => Candidates::Settled(-value::win(remaining - 2)),
            _ => Candidates::Complete,
        }
    }
}
