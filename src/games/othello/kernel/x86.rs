//! The AVX2 and AVX-512 kernels. Each 64-bit lane works on one of the four directions.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Simd, SimdInto, kernel, u64x4};

use super::{INNER, Kernel, RAYS, STEPS};

#[inline(always)]
fn lanes<S: Simd>(simd: S, words: [u64; 4]) -> u64x4<S> {
    words.simd_into(simd)
}

#[inline]
#[target_feature(enable = "avx2")]
fn union_of_lanes(sets: __m256i) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(sets), _mm256_extracti128_si256::<1>(sets));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

/// Grows the runs of opposing discs that start beside an own disc, two cells at a time.
#[inline]
#[target_feature(enable = "avx2")]
fn moves(own: u64, theirs: u64, step: __m256i, inner: __m256i) -> u64 {
    let (and, or) = (_mm256_and_si256, _mm256_or_si256);
    let (up, down) = (_mm256_sllv_epi64, _mm256_srlv_epi64);
    let anchors = _mm256_set1_epi64x(own as i64);
    let inner = and(_mm256_set1_epi64x(theirs as i64), inner);
    let two_steps = _mm256_add_epi64(step, step);
    let higher_pairs = and(inner, up(inner, step));
    let lower_pairs = down(higher_pairs, step);

    let mut higher = and(inner, up(anchors, step));
    let mut lower = and(inner, down(anchors, step));
    higher = or(higher, and(inner, up(higher, step)));
    lower = or(lower, and(inner, down(lower, step)));
    for _ in 0..2 {
        higher = or(higher, and(higher_pairs, up(higher, two_steps)));
        lower = or(lower, and(lower_pairs, down(lower, two_steps)));
    }
    union_of_lanes(or(up(higher, step), down(lower, step))) & !(own | theirs)
}

/// The flips towards higher cells, where subtraction finds the first cell that is not the opponent's.
#[inline]
#[target_feature(enable = "avx2")]
fn higher_flips(own: __m256i, theirs: __m256i, rays: __m256i) -> __m256i {
    let stops = _mm256_andnot_si256(theirs, rays);
    let through_stop = _mm256_and_si256(
        _mm256_xor_si256(stops, _mm256_add_epi64(stops, _mm256_set1_epi64x(-1))),
        rays,
    );
    let run = _mm256_andnot_si256(own, through_stop);
    _mm256_andnot_si256(_mm256_cmpeq_epi64(run, through_stop), run)
}

#[inline]
#[target_feature(enable = "avx2")]
fn vector([a, b, c, d]: [u64; 4]) -> __m256i {
    _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64)
}

/// In each direction, the cells whose line has an empty cell.
#[inline]
#[target_feature(enable = "avx2")]
fn on_open_lines(empty: u64) -> __m256i {
    let (and, or) = (_mm256_and_si256, _mm256_or_si256);
    let (mut higher, mut lower) = (vector([empty; 4]), vector([empty; 4]));
    for cells in [1, 2, 4] {
        let left = 0x0101_0101_0101_0101 * (0xff >> cells);
        let (right, distance) = (left << cells, vector(STEPS.map(|step| step * cells)));
        let rising = and(higher, vector([left, u64::MAX, left, right]));
        let falling = and(lower, vector([right, u64::MAX, right, left]));
        higher = or(higher, _mm256_sllv_epi64(rising, distance));
        lower = or(lower, _mm256_srlv_epi64(falling, distance));
    }
    or(higher, lower)
}

/// Grows the `known` stable discs until they grow no more. Every lane holds the whole set.
#[inline]
#[target_feature(enable = "avx2")]
fn stable(discs: u64, taken: u64, known: u64) -> u64 {
    let (or, without) = (_mm256_or_si256, _mm256_andnot_si256);
    let (exposed, step) = (_mm256_and_si256(on_open_lines(!taken), vector(INNER)), vector(STEPS));
    let grown = |stable| {
        let sheltered = or(_mm256_sllv_epi64(stable, step), _mm256_srlv_epi64(stable, step));
        let loose = without(sheltered, exposed);
        let loose = or(loose, _mm256_shuffle_epi32::<0b0100_1110>(loose));
        without(or(loose, _mm256_permute2x128_si256::<1>(loose, loose)), vector([discs; 4]))
    };
    // Three steps are usually enough, so the first test is seldom mispredicted.
    let mut stable = grown(vector([known; 4]));
    loop {
        let before = grown(stable);
        stable = grown(before);
        if _mm256_testc_si256(before, stable) != 0 {
            return _mm256_extract_epi64::<0>(stable) as u64;
        }
    }
}

kernel!(
    #[inline(always)]
    fn moves_avx2(avx2: Avx2, own: u64, theirs: u64) -> u64 {
        moves(own, theirs, lanes(avx2, STEPS).into(), lanes(avx2, INNER).into())
    }
);

kernel!(
    #[inline(always)]
    fn moves_avx512(avx512: Avx512, own: u64, theirs: u64) -> u64 {
        moves(own, theirs, lanes(avx512, STEPS).into(), lanes(avx512, INNER).into())
    }
);

kernel!(
    #[inline(always)]
    fn flips_avx2(avx2: Avx2, own: u64, theirs: u64, cell: u32) -> u64 {
        let rays = &RAYS[cell as usize % 64];
        let (own, theirs) = (_mm256_set1_epi64x(own as i64), _mm256_set1_epi64x(theirs as i64));
        let (lower, step) = (lanes(avx2, rays.lower).into(), lanes(avx2, STEPS).into());

        // AVX2 cannot count leading zeros, so smear the first cell that is not the opponent's over
        // the rest of its ray.
        let mut beyond = _mm256_andnot_si256(theirs, lower);
        let mut distance = step;
        for _ in 0..3 {
            beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, distance));
            distance = _mm256_add_epi64(distance, distance);
        }
        let run = _mm256_andnot_si256(beyond, lower);
        let anchor = _mm256_and_si256(_mm256_srlv_epi64(run, step), _mm256_and_si256(own, lower));
        let lower_flips =
            _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, _mm256_setzero_si256()), run);
        union_of_lanes(_mm256_or_si256(
            lower_flips,
            higher_flips(own, theirs, lanes(avx2, rays.higher).into()),
        ))
    }
);

kernel!(
    #[inline(always)]
    fn flips_avx512(avx512: Avx512, own: u64, theirs: u64, cell: u32) -> u64 {
        let rays = &RAYS[cell as usize % 64];
        let (own, theirs) = (_mm256_set1_epi64x(own as i64), _mm256_set1_epi64x(theirs as i64));
        let lower = lanes(avx512, rays.lower).into();

        let to_stop = _mm256_lzcnt_epi64(_mm256_andnot_si256(theirs, lower));
        let anchor =
            _mm256_and_si256(_mm256_srlv_epi64(_mm256_set1_epi64x(i64::MIN), to_stop), own);
        let above_anchor =
            _mm256_xor_si256(anchor, _mm256_sub_epi64(_mm256_setzero_si256(), anchor));
        let lower_flips = _mm256_and_si256(above_anchor, lower);
        union_of_lanes(_mm256_or_si256(
            lower_flips,
            higher_flips(own, theirs, lanes(avx512, rays.higher).into()),
        ))
    }
);

kernel!(
    #[inline(always)]
    fn stable_avx2(_avx2: Avx2, discs: u64, taken: u64, known: u64) -> u64 {
        stable(discs, taken, known)
    }
);

kernel!(
    #[inline(always)]
    fn stable_avx512(_avx512: Avx512, discs: u64, taken: u64, known: u64) -> u64 {
        stable(discs, taken, known)
    }
);

kernel!(
    #[inline(always)]
    fn deposit_avx2(_avx2: Avx2, bits: u64, cells: u64) -> u64 {
        _pdep_u64(bits, cells)
    }
);

kernel!(
    #[inline(always)]
    fn deposit_avx512(_avx512: Avx512, bits: u64, cells: u64) -> u64 {
        _pdep_u64(bits, cells)
    }
);

macro_rules! impl_kernel {
    ($token:ty, $moves:ident, $flips:ident, $stable:ident, $deposit:ident) => {
        impl Kernel for $token {
            #[inline(always)]
            fn moves(self, own: u64, theirs: u64) -> u64 {
                $moves(self, own, theirs)
            }

            #[inline(always)]
            fn flips(self, own: u64, theirs: u64, cell: u32) -> u64 {
                $flips(self, own, theirs, cell)
            }

            #[inline(always)]
            fn stable(self, discs: u64, taken: u64, known: u64) -> u64 {
                $stable(self, discs, taken, known)
            }

            #[inline(always)]
            fn nth_cell(self, cells: u64, place: u32) -> u32 {
                $deposit(self, 1 << place, cells).trailing_zeros()
            }

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                self.vectorize(work)
            }
        }
    };
}

impl_kernel!(Avx2, moves_avx2, flips_avx2, stable_avx2, deposit_avx2);
impl_kernel!(Avx512, moves_avx512, flips_avx512, stable_avx512, deposit_avx512);
