//! A network's policy, which scores moves by how likely each is to be the best.

use super::{Accumulator, Weight};
use crate::platform::memory::prefetch;

/// The policy's scale: a move that scores this much higher is e times as likely to be the best.
pub const POLICY_UNIT: i32 = 256;
/// The number of weights that a quadratic policy has for each feature.
pub const QUADRATIC_POLICY_WIDTH: usize = 16;
/// The quantisation scale of a quadratic policy's weights.
const QUADRATIC_UNIT: i32 = 64;

/// How a move's score follows from its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyForm {
    /// Each feature has one weight, and the score is their sum.
    Linear,
    /// Each feature has a row of weights. The score is the dot product of the two halves of the
    /// rows' sum, so it has a term for every pair of features.
    Quadratic,
}

impl PolicyForm {
    /// The number of weights for each feature.
    pub const fn width(self) -> usize {
        match self {
            Self::Linear => 1,
            Self::Quadratic => QUADRATIC_POLICY_WIDTH,
        }
    }

    /// The quantisation scale of the weights.
    pub const fn unit(self) -> i32 {
        match self {
            Self::Linear => POLICY_UNIT,
            Self::Quadratic => QUADRATIC_UNIT,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Policy<'a>(pub(super) &'a [i16]);

impl Policy<'_> {
    /// Whether it has never been trained.
    pub fn is_blank(self) -> bool {
        self.0.iter().all(|&weight| weight == 0)
    }

    /// What `feature` adds to a move's score in a linear policy.
    #[inline(always)]
    pub fn weight(self, feature: u16) -> i32 {
        self.0[usize::from(feature)].get().into()
    }

    /// Starts to fetch a quadratic policy's rows for these `features` from memory.
    #[inline(always)]
    pub fn prefetch(self, features: &[u16]) {
        for &feature in features {
            prefetch(&self.0[usize::from(feature) * QUADRATIC_POLICY_WIDTH]);
        }
    }

    /// The score of a move with these `features` in a quadratic policy.
    ///
    /// Not inlined, since the compiler does not vectorise it inside a large function.
    #[inline(never)]
    pub fn quadratic_logit(self, features: &[u16]) -> i32 {
        const HALF: usize = QUADRATIC_POLICY_WIDTH / 2;
        let (rows, mut sum) = (self.0.as_chunks::<QUADRATIC_POLICY_WIDTH>().0, Accumulator::ZERO);
        for &feature in features {
            sum.add(&rows[usize::from(feature)]);
        }
        // Forcing the sum through memory makes the compiler keep it in vector registers until here.
        let (sum, mut product) = (std::hint::black_box(sum.0), 0_i32);
        for unit in 0..HALF {
            product = product.wrapping_add(i32::from(sum[unit]) * i32::from(sum[HALF + unit]));
        }
        product / (QUADRATIC_UNIT * QUADRATIC_UNIT / POLICY_UNIT)
    }
}
