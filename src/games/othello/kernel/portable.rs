//! The kernel for any CPU.

use super::{INNER, Kernel, RAYS, STEPS};

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    #[inline]
    fn moves(self, own: u64, theirs: u64) -> u64 {
        let mut moves = 0;
        for (step, inner) in STEPS.into_iter().zip(INNER) {
            let inner = theirs & inner;
            moves |= beyond_runs(own, inner, |set, times| set << (times * step));
            moves |= beyond_runs(own, inner, |set, times| set >> (times * step));
        }
        moves & !(own | theirs)
    }

    #[inline]
    fn flips(self, own: u64, theirs: u64, cell: u32) -> u64 {
        let rays = &RAYS[cell as usize % 64];
        let mut flips = 0;
        for (higher, lower) in rays.higher.into_iter().zip(rays.lower) {
            let stops = higher & !theirs;
            let anchor = stops & stops.wrapping_neg() & own;
            flips |= anchor.saturating_sub(1) & higher;

            let anchor = 1 << (lower & !theirs | 1).ilog2() & own & lower;
            flips |= anchor.wrapping_neg() << 1 & lower;
        }
        flips
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// The cells just past each run of `inner` discs that starts beside one of `own`.
#[inline(always)]
fn beyond_runs(own: u64, inner: u64, shift: impl Fn(u64, u64) -> u64) -> u64 {
    let pairs = inner & shift(inner, 1);
    let mut runs = inner & shift(own, 1);
    runs |= inner & shift(runs, 1);
    runs |= pairs & shift(runs, 2);
    runs |= pairs & shift(runs, 2);
    shift(runs, 1)
}
