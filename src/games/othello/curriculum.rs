//! How Othello's network is learned.

use std::sync::Arc;

use rand::RngExt;

use super::evaluation::Evaluation;
use super::kernel::{Kernel, with_kernel};
use super::model::Model;
use super::network::{ARCHITECTURE, FEWEST_EMPTIES};
use super::patterns::{Indices, TRANSPOSITION};
use super::rules::{Discs, Othello, Position, image};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{Curriculum, Input, Method, Plan, Trainer, random_opening};
use crate::platform::cpu::Tier;
use crate::rules::random::Rng;
use crate::rules::{Game, Move};

pub fn trainer() -> Box<dyn Trainer> {
    with_kernel!(Tier::chosen(), |kernel| Box::new(Othello { kernel }))
}

impl<K: Kernel> Curriculum for Othello<K> {
    type Game = Self;
    type Evaluator = Evaluation;
    type Sample = Discs;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const METHOD: Method = Method {
        plan: Plan { generations: 250, games: 10_000, nodes: 150 },
        exploration: 0.04,
        hindsight: 0.8,
        level: 1200,
        solved_from: 12,
        learning_rate: 0.004,
        batch: 1024,
        passes: 3,
        window: 40_000_000,
    };

    fn boards(&self) -> Vec<Self> {
        vec![*self]
    }

    fn evaluator(_: &Self, network: Arc<Network>) -> Evaluation {
        Evaluation::new(Model::Network(network))
    }

    fn opening(game: &Self, rng: &mut Rng) -> Position {
        random_opening(game, rng.random_range(1..=12), rng)
    }

    fn sample(
        _: &Evaluation,
        game: &Self,
        position: &Position,
        _: &Indices,
        _: Move,
    ) -> Option<Discs> {
        (game.remaining(position) as usize >= FEWEST_EMPTIES).then_some(position.discs)
    }

    /// The views make the network the same when the board is turned. That it is when mirrored has to be learned.
    fn input<'a>(&self, discs: &'a Discs, rng: &mut Rng, scratch: &'a mut Input) -> &'a Input {
        let mirror = if rng.random() { TRANSPOSITION } else { 0 };
        let discs = Discs { own: image(discs.own, mirror), theirs: image(discs.theirs, mirror) };
        self.kernel.run(
            #[inline(always)]
            || self.features(discs, &Indices::of(discs)).describe(scratch),
        );
        scratch
    }
}
