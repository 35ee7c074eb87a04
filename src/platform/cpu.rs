//! Instruction-set tiers, chosen at run time so that a plain `cargo install` is fast.

use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Avx512, Level, Simd};
#[cfg(target_arch = "aarch64")]
use fearless_simd::{Level, Neon};

/// Proof that this CPU has an instruction set.
#[derive(Clone, Copy, Debug)]
pub enum Tier {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512, Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl Tier {
    /// The tiers that this CPU has, slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let vector_tiers = {
            let level = Level::new();
            let both = level.as_avx512().zip(level.as_avx2());
            [level.as_avx2().map(Self::Avx2), both.map(|(avx512, avx2)| Self::Avx512(avx512, avx2))]
        };
        #[cfg(target_arch = "aarch64")]
        let vector_tiers = [Level::new().as_neon().map(Self::Neon)];
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let vector_tiers = [None];
        std::iter::once(Self::Portable).chain(vector_tiers.into_iter().flatten()).collect()
    }

    /// The fastest tier, or the one that `PLYLINE_CPU` names if this CPU has it.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Tier> = LazyLock::new(|| {
            let tiers = Tier::available();
            let wanted = std::env::var("PLYLINE_CPU").unwrap_or_default();
            let named = tiers.iter().find(|tier| tier.name().eq_ignore_ascii_case(&wanted));
            let tier = *named.or(tiers.last()).unwrap_or(&Tier::Portable);
            if named.is_none() && !wanted.is_empty() {
                log::warn!(
                    "PLYLINE_CPU={wanted:?} is not a tier of this CPU; using {}",
                    tier.name()
                );
            }
            tier
        });
        *CHOSEN
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(..) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }

    /// Runs `work` with the bit-counting and vector instructions of AVX2, if this tier has them.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            Self::Portable => out_of_line(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) | Self::Avx512(_, avx2) => avx2.vectorize(work),
            // Every 64-bit ARM has NEON, so the compiler uses it in the portable copy already.
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => out_of_line(work),
        }
    }
}

/// Keeps the portable copy of a search from being inlined, so that its caller only dispatches.
#[inline(never)]
fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}
