//! The NEON kernel. Each of a vector's two 64-bit lanes works on one of the eight directions.

use std::arch::aarch64::*;

use fearless_simd::{Neon, SimdInto, kernel, u64x2};

use super::{INNER, Kernel, RAYS, STEPS};

#[inline(always)]
fn lanes(neon: Neon, words: [u64; 2]) -> uint64x2_t {
    let lanes: u64x2<Neon> = words.simd_into(neon);
    lanes.into()
}

#[inline]
#[target_feature(enable = "neon")]
fn union_of_lanes(sets: uint64x2_t) -> u64 {
    vgetq_lane_u64::<0>(sets) | vgetq_lane_u64::<1>(sets)
}

kernel!(
    /// Grows the runs of opposing discs that start beside an own disc, two cells at a time.
    #[inline(always)]
    fn moves(neon: Neon, own: u64, theirs: u64) -> u64 {
        let (anchors, mut ends) = (vdupq_n_u64(own), vdupq_n_u64(0));
        for (step, inner) in STEPS.into_iter().zip(INNER) {
            // A negative count shifts down, so the two lanes go opposite ways along a line.
            let step = vreinterpretq_s64_u64(lanes(neon, [step, step.wrapping_neg()]));
            let (two_steps, inner) = (vaddq_s64(step, step), vdupq_n_u64(theirs & inner));
            let pairs = vandq_u64(inner, vshlq_u64(inner, step));
            let mut runs = vandq_u64(inner, vshlq_u64(anchors, step));
            runs = vorrq_u64(runs, vandq_u64(inner, vshlq_u64(runs, step)));
            for _ in 0..2 {
                runs = vorrq_u64(runs, vandq_u64(pairs, vshlq_u64(runs, two_steps)));
            }
            ends = vorrq_u64(ends, vshlq_u64(runs, step));
        }
        union_of_lanes(ends) & !(own | theirs)
    }
);

kernel!(
    /// The flips towards higher cells, where subtraction finds the first cell that is not the
    /// opponent's.
    #[inline(always)]
    fn higher_flips(neon: Neon, own: u64, theirs: u64, cell: u32) -> u64 {
        let (own, theirs, one) = (vdupq_n_u64(own), vdupq_n_u64(theirs), vdupq_n_u64(1));
        let mut flips = vdupq_n_u64(0);
        for &rays in RAYS[cell as usize % 64].higher.as_chunks().0 {
            let rays = lanes(neon, rays);
            let stops = vbicq_u64(rays, theirs);
            let anchor = vbicq_u64(vandq_u64(stops, own), vsubq_u64(stops, one));
            // This subtraction saturates, so a ray with no anchor flips nothing.
            flips = vorrq_u64(flips, vandq_u64(vqsubq_u64(anchor, one), rays));
        }
        union_of_lanes(flips)
    }
);

impl Kernel for Neon {
    #[inline(always)]
    fn moves(self, own: u64, theirs: u64) -> u64 {
        moves(self, own, theirs)
    }

    /// Reversing the bits turns the board half round, which makes the lower cells the higher ones.
    #[inline(always)]
    fn flips(self, own: u64, theirs: u64, cell: u32) -> u64 {
        let turned = higher_flips(self, own.reverse_bits(), theirs.reverse_bits(), cell ^ 63);
        higher_flips(self, own, theirs, cell) | turned.reverse_bits()
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
