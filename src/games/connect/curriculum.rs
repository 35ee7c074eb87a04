//! How Connect-N's network is trained: on many board sizes at once.

use std::sync::Arc;

use rand::RngExt;

use super::Connect;
use super::evaluation::{self, Evaluation, State};
use super::features::{self, ARCHITECTURE};
use crate::games::lines::{Size, Stones};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{BoardSize, Curriculum, Input, Method, Plan, random_moves};
use crate::platform::cpu::Tier;
use crate::rules::Move;
use crate::rules::bits::Bits;
use crate::rules::random::Rng;

/// These boards cover every class of board that has its own weights in the network.
const BOARDS: [BoardSize; 24] = [
    BoardSize::new(7, 6, 4),
    BoardSize::new(8, 8, 4),
    BoardSize::new(9, 6, 4),
    BoardSize::new(11, 8, 4),
    BoardSize::new(8, 7, 4),
    BoardSize::new(10, 7, 4),
    BoardSize::new(10, 9, 4),
    BoardSize::new(7, 7, 4),
    BoardSize::new(9, 7, 4),
    BoardSize::new(9, 7, 4),
    BoardSize::new(9, 9, 4),
    BoardSize::new(13, 5, 4),
    BoardSize::new(9, 6, 5),
    BoardSize::new(10, 8, 5),
    BoardSize::new(10, 8, 5),
    BoardSize::new(13, 8, 5),
    BoardSize::new(11, 10, 5),
    BoardSize::new(10, 7, 5),
    BoardSize::new(12, 9, 5),
    BoardSize::new(9, 9, 5),
    BoardSize::new(11, 7, 5),
    BoardSize::new(11, 9, 5),
    BoardSize::new(14, 8, 6),
    BoardSize::new(12, 9, 6),
];

pub struct ConnectCurriculum;

impl Curriculum for ConnectCurriculum {
    type Game = Connect<u128>;
    type Evaluator = Evaluation;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const METHOD: Method = Method {
        plan: Plan { generations: 40, games: 1440, nodes: 150 },
        exploration: 0.06,
        td_lambda: 0.7,
        max_opening_value: 300,
        solved_from: 0,
        learning_rate: 0.002,
        batch_games: 32,
        passes: 4,
        window: 2_000_000,
    };
    const BOARDS: &[BoardSize] = &BOARDS;

    fn built_in_network() -> Arc<Network> {
        evaluation::built_in_network()
    }

    fn open(&self, board: BoardSize) -> Option<Self::Game> {
        let [width, height, line] = [board.width, board.height, board.line].map(u32::from);
        let size = Size { width, height, line };
        let is_valid = [width, height, line].iter().all(|length| (1..=19).contains(length))
            && size.bits() <= u128::CELLS
            && board.rule == 0;
        is_valid.then(|| Connect::new(size, Tier::chosen()))
    }

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, network)
    }

    fn opening(game: &Self::Game, rng: &mut Rng) -> Vec<Move> {
        random_moves(game, rng.random_range(1..=10), rng)
    }

    #[inline(always)]
    fn describe(
        evaluation: &Evaluation,
        game: &Self::Game,
        position: &Stones<u128>,
        state: &State<u128>,
        _: Move,
        _: &mut Rng,
        input: &mut Input,
    ) -> bool {
        evaluation.describe(game, position, state, input)
    }

    fn factors(row: usize) -> Vec<usize> {
        features::factors(row)
    }
}
