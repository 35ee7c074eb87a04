//! Tic-tac-toe on any rectangle, gomoku included: a line of N or more wins.

mod rules;

use rules::TicTacToe;

use super::board::{Rules, erase};
use super::lines::Size;
use crate::platform::cpu::Tier;
use crate::rules::bits::Wide;

pub fn open(width: u32, height: u32, line: u32, tier: Tier) -> Rules {
    let size = Size { width, height, line };
    match size.bits() {
        ..=64 => erase(TicTacToe::<u64>::new(size, tier)),
        65..=128 => erase(TicTacToe::<u128>::new(size, tier)),
        _ => erase(TicTacToe::<Wide>::new(size, tier)),
    }
}
