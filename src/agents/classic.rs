//! What a game offers to the classic agents.

use super::Agent;
use crate::rules::spec::{Spec, SpecError};
use crate::rules::{Move, Notation, Side};
use crate::search::mcts::Playouts;

/// An agent or an evaluator, as `plyline list` shows it.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub name: &'static str,
    /// Each parameter, with its default or its choices.
    pub parameters: &'static str,
    pub summary: &'static str,
}

impl Listing {
    pub const fn new(name: &'static str, parameters: &'static str, summary: &'static str) -> Self {
        Self { name, parameters, summary }
    }
}

/// One game's evaluators and agents.
#[derive(Clone, Copy, Debug)]
pub struct Catalogue {
    pub evaluators: &'static [Listing],
    /// The evaluator of `greedy`, unless the spec names one.
    pub for_greedy: &'static str,
    pub for_minimax: &'static str,
    /// The agents that only this game has.
    pub agents: &'static [Listing],
}

/// An agent, if the spec names one.
pub type Built<G> = Result<Option<Box<dyn Agent<G>>>, SpecError>;

/// A game's classic evaluators and agents.
pub trait ClassicParts: Notation + Playouts {
    /// One type for all the game's evaluators, so that the search is compiled once.
    type ClassicEvaluator: Send + Sync;

    const CATALOGUE: Catalogue;

    /// The part of [`Self::CATALOGUE`] that `plyline list` shows for this game.
    fn catalogue(&self) -> Catalogue {
        Self::CATALOGUE
    }

    /// The evaluator called `name`, if there is one. It takes its parameters from `spec`.
    fn evaluator(
        &self,
        name: &str,
        spec: &mut Spec,
    ) -> Result<Option<Self::ClassicEvaluator>, SpecError>;

    /// The value of an unfinished position for `searcher`, whoever is to move.
    fn estimate(
        &self,
        evaluator: &Self::ClassicEvaluator,
        position: &Self::Position,
        searcher: Side,
    ) -> f64;

    /// A legal move that the evaluator prescribes, without a search.
    fn prescribed_move(
        &self,
        _heuristic: &Self::ClassicEvaluator,
        _position: &Self::Position,
    ) -> Option<Move> {
        None
    }

    /// Breaks ties between moves of equal value: the lowest number is played.
    fn precedence(&self, _position: &Self::Position, mv: Move) -> u32 {
        mv.index()
    }

    /// One of the game's own agents, with at most `bytes` of tables.
    fn own_agent(&self, _spec: &mut Spec, _bytes: usize) -> Built<Self> {
        Ok(None)
    }
}
