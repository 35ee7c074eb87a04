//! Othello on the 8x8 board.

mod evaluation;
mod forecast;
mod kernel;
mod lookahead;
mod notation;
mod patterns;
mod rules;
mod solver;
mod stability;
mod textbook;
pub mod training;
pub mod weights;

use kernel::{Kernel, with_kernel};
use rules::Othello;
use weights::Weights;

use super::board::{Rules, erase};
use crate::agents::{Best, Built, Expertise};
use crate::learn::model;
use crate::platform::cpu::Tier;
use crate::rules::spec::{Spec, SpecError};

pub(super) fn open(tier: Tier) -> Rules {
    with_kernel!(tier, |kernel| erase(Othello { kernel }))
}

/// `best` with the weights in a file, if that is what `spec` asks for.
fn best_with_model<K: Kernel>(spec: &mut Spec, bytes: usize) -> Built<Othello<K>> {
    let path = if spec.name() == "best" { spec.text("model") } else { None };
    let Some(path) = path else { return Ok(None) };
    let weights = model::load_with(path.as_ref(), |file| Weights::read(file.to_vec()))?;
    let best = Best::with(evaluation::Patterns(weights.clone()), solver::Endgame(weights), bytes);
    Ok(Some(Box::new(best.map_err(SpecError::out_of_memory)?)))
}

impl<K: Kernel> Expertise for Othello<K> {
    type Evaluator = evaluation::Patterns;
    type Solver = solver::Endgame;

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Patterns(Weights::built_in())
    }

    fn solver(&self) -> Self::Solver {
        solver::Endgame(Weights::built_in())
    }
}
