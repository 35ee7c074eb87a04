//! Tic-tac-toe on any rectangle: a line of N wins. On gomoku's boards, `best` takes its evaluation from `games::gomoku`.

mod classic;
mod evaluation;
mod lms;
mod maker_breaker;
mod prospects;
mod solver;

pub use lms::LineWeights;

use super::gomoku;
use super::lines::TicTacToe;
use super::lines::segments::Segments;
use crate::agents::{Agent, Best, BestParts};
use crate::learn::network::Network;
use crate::rules::bits::{Bits, Wide};
use crate::rules::spec::{Spec, SpecError};
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::Style;

impl<B: Bits> BestParts for TicTacToe<B> {
    type Evaluator = evaluation::Threats<B>;
    type Solver = solver::Potentials<B>;

    const STYLE: Style = Style::selective(Parameters {
        reduction_base: 30,
        reduction_slope: 90,
        ..Parameters::PLAIN
    });

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Threats(Segments::new(&self.geometry))
    }

    fn solver(&self) -> Self::Solver {
        solver::Potentials::new(self)
    }

    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        // Gomoku is always opened on the widest bitboard, so its search is compiled once.
        if const { B::WORDS == Wide::WORDS } && gomoku::suits(self.geometry.size) {
            let network = Network::named_in(&gomoku::architecture(self.rule), spec)?
                .unwrap_or_else(|| gomoku::built_in_network(self.rule));
            return Best::boxed(
                gomoku::Evaluation::new(self, network),
                self.solver(),
                gomoku::STYLE,
                spec,
                bytes,
            );
        }
        Best::boxed(self.evaluator(), self.solver(), Self::STYLE, spec, bytes)
    }
}
