//! How Isolation's network is learned: mostly on the default board.

use std::sync::Arc;

use rand::RngExt;

use super::colours::Halves;
use super::evaluation::{Evaluation, Model};
use super::features::ARCHITECTURE;
use super::rules::{Isolation, Knights};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{Curriculum, Input, Method, Plan, random_opening};
use crate::platform::cpu::Tier;
use crate::rules::Move;
use crate::rules::random::Rng;

const SIZES: [(u32, u32); 8] =
    [(11, 9), (11, 9), (11, 9), (11, 9), (11, 11), (9, 9), (9, 7), (8, 8)];

pub struct IsolationCurriculum;

impl Curriculum for IsolationCurriculum {
    type Game = Isolation;
    type Evaluator = Evaluation;
    type Sample = Input;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const METHOD: Method = Method {
        plan: Plan { generations: 40, games: 2000, nodes: 500 },
        exploration: 0.08,
        hindsight: 0.75,
        level: 1000,
        solved_from: 0,
        learning_rate: 0.004,
        batch: 256,
        passes: 6,
        window: 2_000_000,
    };

    fn boards(&self) -> Vec<Isolation> {
        SIZES.iter().map(|&(width, height)| Isolation::new(width, height, Tier::chosen())).collect()
    }

    fn evaluator(game: &Isolation, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, Model::Network(network)).without_outlook()
    }

    fn opening(game: &Isolation, rng: &mut Rng) -> Knights {
        random_opening(game, rng.random_range(2..=8), rng)
    }

    fn sample(
        evaluation: &Evaluation,
        _: &Isolation,
        position: &Knights,
        open: &Halves,
        _: Move,
    ) -> Option<Input> {
        evaluation.input(position, *open)
    }

    fn input<'a>(&self, sample: &'a Input, _: &mut Rng, _: &'a mut Input) -> &'a Input {
        sample
    }
}
