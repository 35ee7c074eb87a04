//! How Isolation's network is trained: mostly on the default board.

use std::sync::Arc;

use rand::RngExt;

use super::colours::Halves;
use super::evaluation::{self, Evaluation, Model};
use super::features::ARCHITECTURE;
use super::rules::{Isolation, Knights};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{BoardSize, Curriculum, Input, Method, Plan, random_moves};
use crate::platform::cpu::Tier;
use crate::rules::Move;
use crate::rules::random::Rng;

const BOARDS: [BoardSize; 8] = [
    BoardSize::new(11, 9, 0),
    BoardSize::new(11, 9, 0),
    BoardSize::new(11, 9, 0),
    BoardSize::new(11, 9, 0),
    BoardSize::new(11, 11, 0),
    BoardSize::new(9, 9, 0),
    BoardSize::new(9, 7, 0),
    BoardSize::new(8, 8, 0),
];

pub struct IsolationCurriculum;

impl Curriculum for IsolationCurriculum {
    type Game = Isolation;
    type Evaluator = Evaluation;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    /// An early lead pays off only many moves later, so the labels look far ahead, and few games
    /// are spoilt by exploring moves.
    const METHOD: Method = Method {
        plan: Plan { generations: 40, games: 2000, nodes: 500 },
        exploration: 0.03,
        td_lambda: 0.85,
        max_opening_value: 1000,
        solved_from: 0,
        learning_rate: 0.004,
        batch_games: 32,
        passes: 6,
        window: 2_000_000,
    };
    const BOARDS: &[BoardSize] = &BOARDS;

    fn built_in_network() -> Arc<Network> {
        evaluation::built_in_network()
    }

    fn open(&self, BoardSize { width, height, line, rule }: BoardSize) -> Option<Isolation> {
        let is_valid =
            (3..=11).contains(&width) && (3..=11).contains(&height) && line == 0 && rule == 0;
        is_valid.then(|| Isolation::new(width.into(), height.into(), Tier::chosen()))
    }

    fn evaluator(game: &Isolation, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, Model::Network(network))
    }

    fn opening(game: &Isolation, rng: &mut Rng) -> Vec<Move> {
        random_moves(game, rng.random_range(2..=8), rng)
    }

    #[inline(always)]
    fn describe(
        evaluation: &Evaluation,
        _: &Isolation,
        position: &Knights,
        open: &Halves,
        _: Move,
        _: &mut Rng,
        input: &mut Input,
    ) -> bool {
        evaluation.add_features(position, *open, input)
    }
}
