//! What a heuristic search needs to know about a game beyond its rules.

use super::value::{self, Value};
use crate::rules::{Game, Move, Outcome};
use crate::search::ordering::{History, MoveQueue};
use crate::search::{Stopped, Worker};

/// Which of the legal moves an evaluator has queued for the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Candidates {
    /// All legal moves, except any proven to be no better than a queued one.
    Complete,
    /// The likely moves. If they all lose, the search tries the rest before it calls the position lost.
    /// Like reductions, this can hide a quicker win, so it is only for a selective style.
    Likely,
    /// The likely moves, where there are too many to try them all. If they all lose, the search
    /// asks for the wider selection of a greater depth; if these lose too, the loss is
    /// [`value::unproven`].
    Selected,
    /// No move needs searching, since the position's value is known. Any queued moves are the ones
    /// to play at the root.
    Settled(Value),
}

/// A shallow search that predicts a deep one (ProbCut).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbCut {
    pub depth: u32,
    /// The standard deviation of the deep value about the shallow one.
    pub deviation: Value,
}

/// Evaluates positions of a game that is not over, for the side to move.
pub trait Evaluator<G: Game>: Sync {
    /// What each thread keeps up to date move by move.
    type State: Clone + Send + Sync;
    /// What is needed to restore the state after a move.
    type Undo;

    /// The least depth at which a node uses the transposition table.
    const TABLE_DEPTH: u32 = 1;
    /// The least depth at which threads mark their nodes, and defer each other's. It should be
    /// higher where reductions make a search of a given depth small.
    const SHARING_DEPTH: u32 = 4;

    fn state(&self, game: &G, position: &G::Position) -> Self::State;

    /// The depth of the last iteration. In a selective search it may exceed the moves that are
    /// left, since reduced lines still stop short of the end of the game.
    fn max_depth(&self, game: &G, position: &G::Position) -> u32 {
        game.remaining(position)
    }

    /// The position after the legal `mv`. It updates `state` to match, until [`Evaluator::unmake`].
    fn make(
        &self,
        game: &G,
        position: &G::Position,
        state: &mut Self::State,
        mv: Move,
    ) -> (G::Position, Self::Undo);

    /// Takes back the last move that was made.
    fn unmake(&self, state: &mut Self::State, undo: Self::Undo);

    /// A well-mixed hash of the position.
    #[inline(always)]
    fn key(&self, game: &G, position: &G::Position, _state: &Self::State) -> u64 {
        game.key(position)
    }

    /// The [`Evaluator::key`] of the position after the legal `mv`.
    #[inline(always)]
    fn key_after(&self, game: &G, position: &G::Position, _state: &Self::State, mv: Move) -> u64 {
        game.key(&game.play(position, mv))
    }

    /// The static evaluation: an estimate, or a win or loss if that is certain.
    fn evaluate(&self, game: &G, position: &G::Position, state: &Self::State) -> Value;

    /// Quiescence search: the value of a leaf, after searching forcing moves as far as needed to tell if it reaches `beta`.
    #[inline(always)]
    fn quiesce(
        &self,
        game: &G,
        position: &G::Position,
        state: &mut Self::State,
        _beta: Value,
    ) -> Value {
        self.evaluate(game, position, state)
    }

    /// Proves whether the value exceeds `alpha`, if that is quicker than a search of `depth` plies.
    /// The result is a lower bound if it does, and an upper bound if not.
    #[inline(always)]
    fn solve(
        &self,
        _game: &G,
        _position: &G::Position,
        _depth: u32,
        _alpha: Value,
        _worker: &mut Worker,
    ) -> Result<Option<Value>, Stopped> {
        Ok(None)
    }

    /// The value of a finished game.
    #[inline(always)]
    fn final_value(&self, game: &G, position: &G::Position, outcome: Outcome) -> Value {
        value::of_outcome(game, position, outcome)
    }

    /// Ranks the moves for a search of `depth` more plies. Unless it settles the position, it queues at least one.
    fn rank_moves(
        &self,
        game: &G,
        position: &G::Position,
        state: &mut Self::State,
        depth: u32,
        history: &History,
        queue: &mut MoveQueue,
    ) -> Candidates;

    /// The index of `mv` in the history table.
    #[inline(always)]
    fn history_slot(&self, _game: &G, _position: &G::Position, mv: Move) -> Move {
        mv
    }

    /// The moves that stop the opponent's immediate win. A side plays one even in a lost position.
    fn blocking_moves(&self, _game: &G, _position: &G::Position) -> Vec<Move> {
        Vec::new()
    }

    /// Whether the move is forced, so that the search should look a ply further.
    #[inline(always)]
    fn is_forced(&self, _game: &G, _position: &G::Position, _state: &Self::State) -> bool {
        false
    }

    /// Whether `mv` is extended, so that it costs no depth.
    #[inline(always)]
    fn is_extended(
        &self,
        _game: &G,
        _position: &G::Position,
        _state: &Self::State,
        _mv: Move,
    ) -> bool {
        false
    }

    #[inline(always)]
    fn probcut(&self, _game: &G, _position: &G::Position, _depth: u32) -> Option<ProbCut> {
        None
    }
}
