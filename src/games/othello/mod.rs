//! Othello on the 8x8 board.

mod classic;
mod curriculum;
mod encoding;
mod evaluation;
pub mod kernel;
mod lookahead;
mod model;
mod move_patterns;
mod network;
mod notation;
mod patterns;
mod policy;
mod probcut;
mod probcut_fit;
mod rules;
mod solver;
mod stability;
pub mod weights;

pub use curriculum::trainer;
use evaluation::Evaluation;
use kernel::Kernel;
use model::Model;
pub use probcut_fit::midgame_noise;
pub use rules::Othello;

use crate::agents::{Agent, Best, BestParts};
use crate::learn::model::load_with;
use crate::learn::opening_book::Growth;
use crate::rules::spec::{Spec, SpecError};
use crate::search::alphabeta::parameters::Parameters;
use crate::search::alphabeta::style::Style;
use crate::search::opening_book::OpeningBook;

/// The size and search effort of the built-in book.
pub const BOOK_GROWTH: Growth = Growth { entries: 12_000, nodes: 250_000 };

impl<K: Kernel> BestParts for Othello<K> {
    type Evaluator = Evaluation;
    type Solver = solver::Endgame;

    const STYLE: Style = Style::selective(Parameters {
        aspiration: 70,
        double_step_depth: 5,
        reduction_base: 35,
        reduction_slope: 72,
        reduction_rank: 50,
        reduction_root_rank: 45,
        reduction_pv: 165,
        futility_depth: 8,
        futility_base: -45,
        futility_slope: 95,
        razor_base: 290,
        razor_slope: 155,
        static_weight: 22,
        probcut_confidence: 115,
        ..Parameters::PLAIN
    });

    fn evaluator(&self) -> Self::Evaluator {
        Evaluation::new(Model::built_in(), model::built_in_network())
    }

    fn solver(&self) -> Self::Solver {
        solver::Endgame(Model::built_in())
    }

    fn opening_book(&self) -> OpeningBook<'static> {
        OpeningBook::read(include_bytes!("data/openings.bin")).unwrap_or_default()
    }

    fn best(&self, spec: &mut Spec, bytes: usize) -> Result<Box<dyn Agent<Self>>, SpecError> {
        let model = match spec.text("model") {
            Some(path) => load_with(path.as_ref(), Model::read)?,
            None => Model::built_in(),
        };
        let policy = model.policy();
        Best::boxed(Evaluation::new(model, policy), self.solver(), Self::STYLE, spec, bytes)
    }
}
