//! Tic-tac-toe on any rectangle, gomoku included: a line of N or more wins.

mod evaluation;
mod lms;
mod rules;
mod solver;
mod textbook;

pub use lms::LineWeights;
pub use rules::TicTacToe;

use super::lines::windows::Windows;
use crate::agents::Expertise;
use crate::rules::bits::Bits;
use crate::search::alphabeta::deepening::Style;

impl<B: Bits> Expertise for TicTacToe<B> {
    type Evaluator = evaluation::Threats<B>;
    type Solver = solver::Potentials<B>;

    const STYLE: Style = Style { reductions: true, ..Style::PRINCIPAL };

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Threats(Windows::new(&self.geometry))
    }

    fn solver(&self) -> Self::Solver {
        solver::Potentials(Windows::new(&self.geometry))
    }
}
