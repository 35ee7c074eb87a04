//! What a game must provide for its network to be trained.

use std::sync::Arc;

use super::{BoardSize, Input};
use crate::agents::BestParts;
use crate::learn::network::{Architecture, Network};
use crate::rules::random::{Rng, random_move};
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::style::Style;

pub type Position<C> = <<C as Curriculum>::Game as Game>::Position;
type State<C> = <<C as Curriculum>::Evaluator as Evaluator<<C as Curriculum>::Game>>::State;

/// The boards, openings and features on which one network is trained.
pub trait Curriculum: Sync + 'static {
    type Game: BestParts;
    type Evaluator: Evaluator<Self::Game> + Send;

    const ARCHITECTURE: Architecture;
    /// Another game's architecture, from whose network a fit may start. It differs only in its name
    /// and in having fewer sets of features in its convolution.
    const RELATIVE: Option<Architecture> = None;
    const METHOD: Method;
    const STYLE: Style = <Self::Game as BestParts>::STYLE;
    /// Self-play takes these boards in turn, so a board that is listed twice is played twice as often.
    const BOARDS: &[BoardSize];

    fn built_in_network() -> Arc<Network>;

    /// The game on this board, if the network can be trained on it. The size may come from a file.
    fn open(&self, size: BoardSize) -> Option<Self::Game>;

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Self::Evaluator;

    /// The random legal moves that a game starts with.
    fn opening(game: &Self::Game, rng: &mut Rng) -> Vec<Move>;

    /// Adds the features of `position`, or of a random symmetric image of it, to the empty `input`.
    ///
    /// Returns false if a search would never ask the network about the position. `best` is the search's move.
    fn describe(
        evaluator: &Self::Evaluator,
        game: &Self::Game,
        position: &Position<Self>,
        state: &State<Self>,
        best: Move,
        rng: &mut Rng,
        input: &mut Input,
    ) -> bool;

    /// The virtual rows that `row` shares with similar features, so that a rare feature learns from the others.
    ///
    /// They are numbered after the network's own rows, and are added into those when the network is saved.
    fn factors(_row: usize) -> Vec<usize> {
        Vec::new()
    }

    /// As [`Curriculum::factors`], for a weight of the policy.
    fn policy_factors(_feature: usize) -> Vec<usize> {
        Vec::new()
    }

    /// As [`Curriculum::factors`], for a cell's feature in the convolution.
    fn cell_factors(_feature: usize) -> Vec<usize> {
        Vec::new()
    }
}

/// A game's training hyperparameters.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// The default size of a `train network` run. Its node limit is also the default for `train
    /// games`.
    pub plan: Plan,
    /// The probability of playing a random one of the best few moves. Searches meet far more mistakes than games do.
    pub exploration: f64,
    /// The λ of TD(λ): a label's weight on the rest of the game, as opposed to the position's own
    /// search score.
    pub td_lambda: f32,
    /// Most openings whose value is further from zero than this are discarded.
    pub max_opening_value: i64,
    /// The solver scores positions with at most this many moves left.
    pub solved_from: u32,
    /// The learning rate at the start. It falls linearly to zero.
    pub learning_rate: f32,
    /// In `train network`, the games in a batch.
    pub batch_games: u64,
    /// In `train network`, how often a position is learned from, on average.
    pub passes: u64,
    /// In `train network`, how many of the latest positions are learned from.
    pub window: u64,
}

/// The size of a `train network` run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub generations: u32,
    /// Games in each generation.
    pub games: u32,
    /// A search starts no new iteration once it has visited this many nodes.
    pub nodes: u32,
}

impl Plan {
    /// The plan for one generation. Those in the first quarter are smaller, since their labels are soon outdated.
    pub fn of_generation(self, generation: u32) -> Self {
        let share = (4.0 * f64::from(generation + 1) / f64::from(self.generations)).min(1.0);
        let part = |whole: u32| (f64::from(whole) * (0.2 + 0.8 * share)).ceil() as u32;
        Self { games: part(self.games), nodes: part(self.nodes), ..self }
    }
}

/// `plies` random moves from the start, or fewer if the game ends.
pub fn random_moves<G: Game>(game: &G, plies: u32, rng: &mut Rng) -> Vec<Move> {
    let mut position = game.start();
    let next_move = |_| {
        let mv = random_move(game, &position, rng)?;
        position = game.play(&position, mv);
        Some(mv)
    };
    (0..plies).map_while(next_move).collect()
}

/// The position after [`random_moves`].
#[cfg(test)]
pub fn random_opening<G: Game>(game: &G, plies: u32, rng: &mut Rng) -> G::Position {
    let moves = random_moves(game, plies, rng);
    moves.into_iter().fold(game.start(), |position, mv| game.play(&position, mv))
}
