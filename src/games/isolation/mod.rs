//! Knight's Isolation: two knights block every cell they visit, and the first that cannot move loses.

mod evaluation;
mod notation;
mod reach;
mod rules;
mod solver;
mod textbook;

use rules::Isolation;

use super::board::{Rules, erase};
use crate::agents::Expertise;
use crate::platform::cpu::Tier;

pub(super) fn open(width: u32, height: u32, tier: Tier) -> Rules {
    erase(Isolation::new(width, height, tier))
}

impl Expertise for Isolation {
    type Evaluator = evaluation::Territory;
    type Solver = solver::Regions;

    fn evaluator(&self) -> Self::Evaluator {
        evaluation::Territory(reach::Flood::new(self))
    }

    fn solver(&self) -> Self::Solver {
        solver::Regions::new(self)
    }
}
