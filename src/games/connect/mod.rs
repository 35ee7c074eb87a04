//! Connect-N: stones drop down columns, and a line of N wins.

mod notation;
mod rules;

use rules::Connect;

use super::board::{Rules, erase};
use super::lines::Size;
use crate::platform::cpu::Tier;
use crate::rules::bits::Wide;

pub fn open(width: u32, height: u32, line: u32, tier: Tier) -> Rules {
    let size = Size { width, height, line };
    match size.bits() {
        ..=64 => erase(Connect::<u64>::new(size, tier)),
        65..=128 => erase(Connect::<u128>::new(size, tier)),
        _ => erase(Connect::<Wide>::new(size, tier)),
    }
}
