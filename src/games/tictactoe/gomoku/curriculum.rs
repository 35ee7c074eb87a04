//! How gomoku's network is learned: on both of Gomocup's boards, and under both rules.

use std::sync::Arc;

use rand::RngExt;

use super::board::Board;
use super::evaluation::{self, ARCHITECTURE, Evaluation};
use super::policy;
use crate::games::lines::{Size, Stones};
use crate::games::tictactoe::TicTacToe;
use crate::learn::network::{Architecture, Network};
use crate::learn::training::{Curriculum, Input, Method, Plan};
use crate::platform::cpu::Tier;
use crate::rules::bits::Wide;
use crate::rules::random::Rng;
use crate::rules::{Game, Move, Square};
use crate::search::alphabeta::style::Style;

/// The length of a side, and whether only exactly five win.
const BOARDS: [(u32, bool); 6] =
    [(15, false), (15, false), (15, false), (15, false), (15, true), (20, false)];

pub struct GomokuCurriculum;

impl Curriculum for GomokuCurriculum {
    type Game = TicTacToe<Wide>;
    type Evaluator = Evaluation;
    type Sample = Input;

    const ARCHITECTURE: Architecture = ARCHITECTURE;
    const STYLE: Style = super::STYLE;
    const METHOD: Method = Method {
        plan: Plan { generations: 36, games: 900, nodes: 200 },
        exploration: 0.06,
        hindsight: 0.8,
        level: 200,
        solved_from: 0,
        learning_rate: 0.001,
        batch: 256,
        passes: 6,
        window: 1_500_000,
    };

    fn boards(&self) -> Vec<Self::Game> {
        let board = |&(side, exact)| {
            TicTacToe::new(Size { width: side, height: side, line: 5 }, exact, Tier::chosen())
        };
        BOARDS.iter().map(board).collect()
    }

    fn evaluator(game: &Self::Game, network: Arc<Network>) -> Evaluation {
        Evaluation::new(game, network)
    }

    /// A few stones scattered round a random cell.
    fn opening(game: &Self::Game, rng: &mut Rng) -> Stones<Wide> {
        let (size, spread) = (game.geometry.size, rng.random_range(2..=4));
        let centre = [size.width, size.height].map(|side| rng.random_range(spread..side - spread));
        (0..rng.random_range(2..=8_u32)).fold(game.start(), |position, _| {
            let [column, row] =
                centre.map(|middle| rng.random_range(middle - spread..=middle + spread));
            let mv = Move::new(size.index(Square { column, row }));
            if game.is_legal(&position, mv) { game.play(&position, mv) } else { position }
        })
    }

    fn sample(
        evaluation: &Evaluation,
        game: &Self::Game,
        position: &Stones<Wide>,
        board: &Board,
        best: Move,
    ) -> Option<Input> {
        evaluation.input(game, position, board, best)
    }

    fn input<'a>(&self, sample: &'a Input, _: &mut Rng, _: &'a mut Input) -> &'a Input {
        sample
    }

    fn factors(row: usize) -> Vec<usize> {
        evaluation::factors(row)
    }

    fn policy_factors(feature: usize) -> Vec<usize> {
        policy::factors(feature)
    }
}
