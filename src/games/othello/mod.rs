//! Othello on the 8x8 board.

mod classic;
mod evaluation;
pub mod kernel;
mod lookahead;
mod notation;
mod patterns;
mod probcut;
mod rules;
mod solver;
mod stability;
pub mod training;
pub mod weights;

use kernel::Kernel;
pub use rules::Othello;
use weights::Weights;

use crate::agents::{Best, BestParts, Built};
use crate::learn::model;
use crate::rules::spec::Spec;
use crate::search::alphabeta::deepening::Style;

/// `best` with the weights in a file, if that is what `spec` asks for.
fn best_with_model<K: Kernel>(spec: &mut Spec, bytes: usize) -> Built<Othello<K>> {
    Best::with_model(spec, bytes, |path| {
        let weights = model::load_with(path, |file| Weights::read(file.to_vec()))?;
        Ok((evaluation::Patterns(weights.clone()), solver::Endgame(weights)))
    })
}

impl<K: Kernel> BestParts for Othello<K> {
    type Evaluator = evaluation::Patterns;
    type Solver = solver::Endgame;

    const STYLE: Style = Style { reductions: true, ..Style::PRINCIPAL };

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Patterns(Weights::built_in())
    }

    fn solver(&self) -> Self::Solver {
        solver::Endgame(Weights::built_in())
    }
}
