//! How Connect-N's network is learned: on many boards at once.

use std::sync::Arc;

use rand::RngExt;

use super::Connect;
use super::evaluation::{Evaluation, State};
use super::features::{self, ARCHITECTURE};
use crate::games::lines::{Size, Stones};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{Curriculum, Input, Method, Plan, random_opening};
use crate::platform::cpu::Tier;
use crate::rules::Move;
use crate::rules::random::Rng;

/// Width, height and line. They cover each block of the network.
const SIZES: [(u32, u32, u32); 24] = [
    (7, 6, 4),
    (8, 8, 4),
    (9, 6, 4),
    (11, 8, 4),
    (8, 7, 4),
    (10, 7, 4),
    (10, 9, 4),
    (7, 7, 4),
    (9, 7, 4),
    (9, 7, 4),
    (9, 9, 4),
    (13, 5, 4),
    (9, 6, 5),
    (10, 8, 5),
    (10, 8, 5),
    (13, 8, 5),
    (11, 10, 5),
    (10, 7, 5),
    (12, 9, 5),
    (9, 9, 5),
    (11, 7, 5),
    (11, 9, 5),
    (14, 8, 6),
    (12, 9, 6),
];

pub struct ConnectCurriculum;

impl Curriculum for ConnectCurriculum {
    type Game = Connect<u128>;
    type Evaluator = Evaluation;
    type Sample = Input;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const METHOD: Method = Method {
        plan: Plan { generations: 40, games: 1440, nodes: 150 },
        exploration: 0.06,
        hindsight: 0.8,
        level: 300,
        solved_from: 0,
        learning_rate: 0.002,
        batch: 256,
        passes: 4,
        window: 2_000_000,
    };

    fn boards(&self) -> Vec<Self::Game> {
        SIZES
            .iter()
            .map(|&(width, height, line)| {
                Connect::new(Size { width, height, line }, Tier::chosen())
            })
            .collect()
    }

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, network)
    }

    fn opening(game: &Self::Game, rng: &mut Rng) -> Stones<u128> {
        random_opening(game, rng.random_range(1..=10), rng)
    }

    fn sample(
        evaluation: &Evaluation,
        game: &Self::Game,
        position: &Stones<u128>,
        state: &State<u128>,
        _: Move,
    ) -> Option<Input> {
        evaluation.input(game, position, state)
    }

    fn input<'a>(&self, sample: &'a Input, _: &mut Rng, _: &'a mut Input) -> &'a Input {
        sample
    }

    fn factors(row: usize) -> Vec<usize> {
        features::factors(row)
    }
}
