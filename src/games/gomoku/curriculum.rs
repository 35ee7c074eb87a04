//! How the networks of gomoku and renju are trained. Gomoku's plays on both of Gomocup's boards,
//! with and without the exact rule.

use std::sync::Arc;

use rand::RngExt;

use super::board::Board;
use super::evaluation::Evaluation;
use super::{cells, network, policy};
use crate::games::lines::{Rule, Size, Stones, TicTacToe};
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

const RENJU: BoardSize = BoardSize { rule: 2, ..STANDARD };

#[derive(Default)]
pub struct FiveInARow<const IS_RENJU: bool>;
pub type GomokuCurriculum = FiveInARow<false>;
pub type RenjuCurriculum = FiveInARow<true>;

impl<const IS_RENJU: bool> FiveInARow<IS_RENJU> {
    const RULE: Rule = if IS_RENJU { Rule::Renju } else { Rule::Freestyle };
}

impl<const IS_RENJU: bool> Curriculum for FiveInARow<IS_RENJU> {
    type Game = TicTacToe<Wide>;
    type Evaluator = Evaluation;

    const ARCHITECTURE: Architecture = network::architecture(Self::RULE);
    const RELATIVE: Option<Architecture> =
        if IS_RENJU { Some(network::architecture(Rule::Freestyle)) } else { None };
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
    const BOARDS: &[BoardSize] = if IS_RENJU {
        &[RENJU]
    } else {
        &[STANDARD, STANDARD, STANDARD, STANDARD, EXACT_FIVE, LARGE]
    };

    fn built_in_network() -> Arc<Network> {
        network::built_in_network(Self::RULE)
    }

    fn open(
        &self,
        board @ BoardSize { width, height, line, rule }: BoardSize,
    ) -> Option<Self::Game> {
        let size = Size { width: width.into(), height: height.into(), line: line.into() };
        let (is_valid, rule) = if IS_RENJU {
            (board == RENJU, Rule::Renju)
        } else {
            (
                super::suits(size) && width <= 20 && height <= 20 && rule <= 1,
                Rule::exact_if(rule == 1),
            )
        };
        is_valid.then(|| TicTacToe::new(size, rule, Tier::chosen()))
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
        _: &Self::Game,
        position: &Stones<Wide>,
        board: &Board,
        best: Move,
        _: &mut Rng,
        input: &mut Input,
    ) -> bool {
        evaluation.describe(board, position.side(), best, input)
    }

    fn factors(row: usize) -> Vec<usize> {
        network::factors(row)
    }

    fn policy_factors(feature: usize) -> Vec<usize> {
        policy::factors(feature)
    }

    fn cell_factors(feature: usize) -> Vec<usize> {
        let features = Self::ARCHITECTURE.convolution.map_or(0, |shape| shape.cell_features);
        cells::factors(feature).into_iter().map(|factor| features + factor).collect()
    }
}
