//! How gomoku's network is trained: on both of Gomocup's boards, and under both rules.

use std::sync::Arc;

use rand::RngExt;

use super::board::Board;
use super::evaluation::{self, ARCHITECTURE, Evaluation};
use super::policy;
use crate::games::lines::{Size, Stones, TicTacToe};
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{BoardSize, Curriculum, Input, Method, Plan};
use crate::platform::cpu::Tier;
use crate::rules::bits::Wide;
use crate::rules::random::Rng;
use crate::rules::{Game, Move, Square};
use crate::search::alphabeta::style::Style;

const STANDARD: BoardSize = BoardSize::new(15, 15, 5);
const EXACT_FIVE: BoardSize = BoardSize { rule: 1, ..STANDARD };
const LARGE: BoardSize = BoardSize::new(20, 20, 5);

pub struct GomokuCurriculum;

impl Curriculum for GomokuCurriculum {
    type Game = TicTacToe<Wide>;
    type Evaluator = Evaluation;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const STYLE: Style = super::STYLE;
    const METHOD: Method = Method {
        plan: Plan { generations: 36, games: 900, nodes: 200 },
        exploration: 0.06,
        td_lambda: 0.8,
        max_opening_value: 200,
        solved_from: 0,
        learning_rate: 0.001,
        batch_games: 64,
        passes: 6,
        window: 1_500_000,
    };
    const BOARDS: &[BoardSize] = &[STANDARD, STANDARD, STANDARD, STANDARD, EXACT_FIVE, LARGE];

    fn built_in_network() -> Arc<Network> {
        evaluation::built_in_network()
    }

    fn open(&self, BoardSize { width, height, line, rule }: BoardSize) -> Option<Self::Game> {
        let size = Size { width: width.into(), height: height.into(), line: line.into() };
        let is_valid = super::suits(size) && width <= 20 && height <= 20 && rule <= 1;
        is_valid.then(|| TicTacToe::new(size, rule == 1, Tier::chosen()))
    }

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, network)
    }

    /// A few stones scattered round a random cell.
    fn opening(game: &Self::Game, rng: &mut Rng) -> Vec<Move> {
        let (size, spread) = (game.geometry.size, rng.random_range(2..=4));
        let centre = [size.width, size.height].map(|side| rng.random_range(spread..side - spread));
        let (mut position, mut moves) = (game.start(), Vec::new());
        for _ in 0..rng.random_range(2..=8_u32) {
            let [column, row] =
                centre.map(|middle| rng.random_range(middle - spread..=middle + spread));
            let mv = Move::new(size.index(Square { column, row }));
            if game.is_legal(&position, mv) {
                position = game.play(&position, mv);
                moves.push(mv);
            }
        }
        moves
    }

    #[inline(always)]
    fn describe(
        evaluation: &Evaluation,
        game: &Self::Game,
        position: &Stones<Wide>,
        board: &Board,
        best: Move,
        _: &mut Rng,
        input: &mut Input,
    ) -> bool {
        evaluation.describe(game, position, board, best, input)
    }

    fn factors(row: usize) -> Vec<usize> {
        evaluation::factors(row)
    }

    fn policy_factors(feature: usize) -> Vec<usize> {
        policy::factors(feature)
    }
}
