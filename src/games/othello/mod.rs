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
use crate::agents::Expertise;
use crate::platform::cpu::Tier;

pub fn open(tier: Tier) -> Rules {
    with_kernel!(tier, |kernel| erase(Othello { kernel }))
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
