//! How Othello's network is trained.

use std::sync::Arc;

use rand::RngExt;

use super::evaluation::Evaluation;
use super::kernel::{Kernel, with_kernel};
use super::model::{self, Model};
use super::network::{ARCHITECTURE, FEWEST_EMPTIES};
use super::patterns::Indices;
use super::policy;
use super::rules::{Discs, Othello, Position, image};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{BoardSize, Curriculum, Input, Method, Plan, Trainer, random_moves};
use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::random::Rng;
use crate::rules::{Game, Move};

/// The policy learns from one position in this many. It is small, and needs far less data than the evaluation.
const POLICY_STRIDE: u32 = 4;

pub fn trainer() -> Box<dyn Trainer> {
    with_kernel!(Tier::chosen(), |kernel| Box::new(Othello { kernel }))
}

impl<K: Kernel> Curriculum for Othello<K> {
    type Game = Self;
    type Evaluator = Evaluation;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const METHOD: Method = Method {
        plan: Plan { generations: 250, games: 10_000, nodes: 50 },
        exploration: 0.04,
        td_lambda: 0.5,
        max_opening_value: 1200,
        solved_from: 12,
        learning_rate: 0.004,
        batch_games: 256,
        passes: 2,
        window: 40_000_000,
    };
    const BOARDS: &[BoardSize] = &[BoardSize::new(8, 8, 0)];

    fn built_in_network() -> Arc<Network> {
        model::built_in_network()
    }

    fn open(&self, size: BoardSize) -> Option<Self> {
        Self::BOARDS.contains(&size).then_some(*self)
    }

    fn evaluator(_: &Self, network: Arc<Network>) -> Evaluation {
        Evaluation::new(Model::Network(Arc::clone(&network)), network)
    }

    /// Short openings are rare. There are so few of them that their games repeat, and the network
    /// would learn those by heart.
    fn opening(game: &Self, rng: &mut Rng) -> Vec<Move> {
        let plies = if rng.random_ratio(1, 64) { 1..=7 } else { 8..=16 };
        random_moves(game, rng.random_range(plies), rng)
    }

    /// The four views make the value invariant under rotation. The network has to learn the rest
    /// of the symmetry from the data.
    #[inline(always)]
    fn describe(
        _: &Evaluation,
        game: &Self,
        position: &Position,
        _: &Indices,
        best: Move,
        rng: &mut Rng,
        input: &mut Input,
    ) -> bool {
        let (Discs { own, theirs }, symmetry) = (position.discs, rng.random_range(0..8));
        let discs = Discs { own: image(own, symmetry), theirs: image(theirs, symmetry) };
        let indices = Indices::of(discs);
        let features = game.features(discs, &indices);
        features.describe(input);
        if let [placements, replies] = features.placements
            && placements.several()
            && rng.random_ratio(1, POLICY_STRIDE)
        {
            let best = image(1 << best.index(), symmetry);
            for cell in best.cells().chain((placements & !best).cells()) {
                input.moves.push(policy::features(discs, replies, cell).into());
            }
        }
        game.remaining(position) as usize >= FEWEST_EMPTIES
    }
}
