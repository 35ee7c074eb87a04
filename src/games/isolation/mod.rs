//! Knight's Isolation: two knights block every cell they visit, and the first that cannot move loses.

mod notation;
mod rules;

use rules::Isolation;

use super::board::{Rules, erase};
use crate::platform::cpu::Tier;

pub fn open(width: u32, height: u32, tier: Tier) -> Rules {
    erase(Isolation::new(width, height, tier))
}
