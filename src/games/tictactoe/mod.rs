//! Tic-tac-toe on any rectangle, gomoku included: a line of N or more wins.

mod evaluation;
mod lms;
mod rules;
mod solver;
mod textbook;

pub use lms::LineWeights;
use rules::TicTacToe;

use super::board::{Rules, erase};
use super::lines::Size;
use super::lines::windows::Windows;
use crate::agents::Expertise;
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide};
use crate::search::deepening::Style;

pub(super) fn open(width: u32, height: u32, line: u32, tier: Tier) -> Rules {
    let size = Size { width, height, line };
    match size.bits() {
        ..=64 => erase(TicTacToe::<u64>::new(size, tier)),
        65..=128 => erase(TicTacToe::<u128>::new(size, tier)),
        _ => erase(TicTacToe::<Wide>::new(size, tier)),
    }
}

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
