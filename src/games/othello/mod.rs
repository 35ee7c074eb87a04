//! Othello on the 8x8 board.

mod kernel;
mod notation;
mod rules;

use rules::Othello;

use super::board::{Rules, erase};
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
