//! Tic-tac-toe on any rectangle, gomoku included: a line of N wins.

mod classic;
mod evaluation;
mod lms;
mod rules;
mod solver;

pub use lms::LineWeights;
pub use rules::TicTacToe;

use super::lines::segments::Segments;
use crate::agents::BestParts;
use crate::rules::bits::Bits;
use crate::search::alphabeta::deepening::Style;

impl<B: Bits> BestParts for TicTacToe<B> {
    type Evaluator = evaluation::Threats<B>;
    type Solver = solver::Potentials<B>;

    const STYLE: Style = Style { reductions: true, ..Style::PRINCIPAL };

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Threats(Segments::new(&self.geometry))
    }

    fn solver(&self) -> Self::Solver {
        solver::Potentials(Segments::new(&self.geometry))
    }
}
