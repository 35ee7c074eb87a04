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
mod weights;

use kernel::Kernel;
use rules::Othello;
use weights::Weights;

use super::board::{Rules, erase};
use crate::agents::Expertise;
use crate::platform::cpu::Tier;

pub fn open(tier: Tier) -> Rules {
    match tier {
        Tier::Portable => erase(Othello { kernel: kernel::Portable }),
        #[cfg(target_arch = "x86_64")]
        Tier::Avx2(kernel) => erase(Othello { kernel }),
        #[cfg(target_arch = "x86_64")]
        Tier::Avx512(kernel, _) => erase(Othello { kernel }),
    }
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
