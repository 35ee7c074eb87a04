//! Quarto: each player places the piece that the other chose, and four alike in a line win.

mod notation;
mod rules;
mod symmetry;

use rules::Quarto;

use super::board::{Rules, erase};
use crate::platform::cpu::Tier;
use crate::rules::grid::Frame;

const FRAME: Frame = Frame::upright(4, 4);

pub fn open(squares: bool, tier: Tier) -> Rules {
    erase(Quarto::new(squares, tier))
}
