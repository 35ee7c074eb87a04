//! What a heuristic search needs to know about a game beyond its rules.

use super::value::{self, Value};
use crate::rules::{Game, Move, Outcome};
use crate::search::ordering::{History, MoveQueue};

/// Which moves an evaluator has put up for search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Candidates {
    /// Every move that is not proven to be as bad as one of these.
    Complete,
    /// The likely moves. If they all lose, the search tries the rest before it calls the position lost.
    /// Like reductions, this can hide a quicker win, so it is only for a style that has them.
    Likely,
    /// None, since the position's value is known.
    Settled(Value),
}

/// A shallow search that predicts a deep one (ProbCut).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbCut {
    pub depth: u32,
    /// How far outside the window the shallow value must lie for the deep search to be skipped.
    pub margin: Value,
}

/// Judges positions of a game that is not over, for the side to move.
pub trait Evaluator<G: Game>: Sync {
    /// What the evaluator keeps up to date move by move.
    type State: Copy + Send + Sync;

    /// The half-width of the first window round the last iteration's value.
    const ASPIRATION: Value = 50;

    /// The least depth at which a node is worth a look in the table.
    const TABLE_DEPTH: u32 = 1;

    /// Whether the search is worth compiling for each CPU tier.
    const HAS_TIERS: bool = true;

    fn state(&self, game: &G, position: &G::Position) -> Self::State;

    /// The state of `after`, which is one move on from `before`.
    #[inline(always)]
    fn advance(
        &self,
        game: &G,
        _state: &Self::State,
        _before: &G::Position,
        after: &G::Position,
    ) -> Self::State {
        self.state(game, after)
    }

    /// An estimate, or a win or loss if that is certain.
    fn evaluate(&self, game: &G, position: &G::Position, state: &Self::State) -> Value;

    /// The value of a finished game.
    #[inline(always)]
    fn final_value(&self, game: &G, position: &G::Position, outcome: Outcome) -> Value {
        value::of_outcome(game, position, outcome)
    }

    /// Ranks the moves for a search of `depth` more plies. Unless it settles the position, it queues one at least.
    #[inline(always)]
    fn rank_moves(
        &self,
        game: &G,
        position: &G::Position,
        _state: &Self::State,
        _depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates {
        for mv in game.moves(position) {
            queue.push(mv, history.rank(game.side(position), mv));
        }
        Candidates::Complete
    }

    /// The moves that each stop a win which the opponent threatens at once. A lost side still plays one.
    fn parries(&self, _game: &G, _position: &G::Position) -> Vec<Move> {
        Vec::new()
    }

    /// At an exact depth, the root move with the lowest number here wins a tie.
    fn precedence(&self, _game: &G, _position: &G::Position, mv: Move) -> u32 {
        mv.index()
    }

    /// Whether the mover's hand is forced, so that the search should look a ply further.
    #[inline(always)]
    fn is_forced(&self, _game: &G, _position: &G::Position, _state: &Self::State) -> bool {
        false
    }

    #[inline(always)]
    fn probcut(&self, _game: &G, _position: &G::Position, _depth: u32) -> Option<ProbCut> {
        None
    }
}
