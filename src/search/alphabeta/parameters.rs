//! The numbers that shape a selective search. Each game has its own values.

use rand::RngExt;

use super::blend;
use super::value::Value;
use crate::rules::random::Rng;

/// Declares the parameters, each with its range and its value in a search with no reductions or pruning.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident: $range:expr, $plain:literal;)*) => {
        /// Margins are in the units of a value, and reductions in hundredths of a ply.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Parameters {
            /// No reductions and no pruning.
            pub const PLAIN: Self = Self { $($name: $plain,)* };

            /// Each parameter with its name and range, for a tuner.
            #[cfg(feature = "tuning")]
            pub fn fields(&mut self) -> Vec<(&'static str, std::ops::RangeInclusive<i32>, &mut i32)> {
                vec![$((stringify!($name), $range, &mut self.$name),)*]
            }
        }
    };
}

parameters! {
    /// The half-width of the first aspiration window around the last iteration's value.
    aspiration: 1..=2000, 50;
    /// From this depth on, each iteration goes two plies deeper than the last.
    double_step_depth: 1..=1000, 1000;
    /// Late move reductions: the reduction of every move but the first.
    reduction_base: -300..=300, 0;
    /// The further reduction for each unit of ln(depth) times ln(moves tried).
    reduction_slope: 0..=300, 0;
    /// The further reduction for each [`RANK_UNIT`] that a move ranks below the best.
    reduction_rank: 0..=400, 0;
    /// As `reduction_rank`, for a move at the root.
    reduction_root_rank: 0..=400, 0;
    /// A root move is reduced as if only this percentage of the moves before it had been tried.
    root_lateness: 0..=200, 50;
    /// The further reduction of a move that the evaluator extends.
    reduction_extended: 0..=300, 0;
    /// How much smaller the reduction is on the principal variation.
    reduction_pv: 0..=300, 0;
    /// The greatest depth at which the static evaluation alone may cut a node off.
    futility_depth: 0..=16, 0;
    /// Reverse futility pruning: the base of the margin by which the evaluation must exceed beta.
    futility_base: -500..=2000, 0;
    /// What each ply of depth adds to the reverse futility margin.
    futility_slope: 0..=2000, 0;
    /// Razoring: the base of the margin by which the evaluation must fall short of alpha.
    razor_base: -500..=2000, 0;
    /// What each ply of depth adds to the razoring margin.
    razor_slope: 0..=2000, 0;
    /// Late move pruning: the base number of moves that a node tries, in tenths of a move.
    late_base: 0..=4000, 4000;
    /// What each ply of depth adds to `late_base`.
    late_slope: 0..=400, 0;
    /// What is added to the rank of the killer move.
    killer_bonus: 0..=100_000, 0;
    /// What is added to the rank of the counter move.
    counter_bonus: 0..=100_000, 0;
    /// The share of the correction history, in percent, that is added to the static evaluation.
    correction_weight: 0..=200, 0;
    /// The static evaluation's share, in percent, of the value of a node with one ply left. A
    /// deeper node has a smaller share, and one beyond `futility_depth` has none.
    static_weight: 0..=50, 0;
    /// ProbCut: the standard deviations, in hundredths, by which a shallow search must miss the window.
    probcut_confidence: 0..=1000, 1000;
}

/// The unit of rank difference for `reduction_rank`.
pub const RANK_UNIT: i32 = 256;

/// Natural logarithms in 64ths, by the series of ln(n / (n - 1)).
const LN: [i32; 64] = {
    let (mut table, mut sum, mut number) = ([0; 64], 0.0, 2);
    while number < table.len() {
        let x = 1.0 / (2 * number - 1) as f64;
        sum += 128.0 * (x + x * x * x / 3.0);
        table[number] = (sum + 0.5) as i32;
        number += 1;
    }
    table
};

impl Parameters {
    /// These parameters, slightly randomised. The search is about as strong, but chooses
    /// differently between nearly equal moves.
    pub fn varied(mut self, rng: &mut Rng) -> Self {
        self.aspiration += rng.random_range(-self.aspiration / 2..=self.aspiration / 2);
        self.reduction_base += rng.random_range(-60..=60);
        self.futility_base += rng.random_range(-100..=100);
        self.probcut_confidence += rng.random_range(-20..=20);
        self
    }

    /// The late move reduction, in plies, of a move that comes after `tried` others. `extra` is
    /// the part that depends on the move itself, in hundredths. At least one ply of `depth` is left.
    #[inline(always)]
    pub fn reduction(&self, depth: u32, tried: u32, extra: i32, is_principal: bool) -> u32 {
        let ln = |number: u32| LN[(number as usize).min(LN.len() - 1)];
        let hundredths =
            self.reduction_base + self.reduction_slope * ln(depth) * ln(tried) / (64 * 64) + extra
                - self.reduction_pv * i32::from(is_principal);
        (hundredths.max(0) as u32 / 100).min(depth.saturating_sub(1))
    }

    /// The extra reduction of a move that ranks `rank_gap` below the best in its node.
    #[inline(always)]
    pub fn extra_reduction(&self, rank_gap: u32, is_extended: bool) -> i32 {
        self.reduction_rank * rank_gap as i32 / RANK_UNIT
            + self.reduction_extended * i32::from(is_extended)
    }

    /// As [`Parameters::extra_reduction`], at the root.
    pub fn extra_root_reduction(&self, rank_gap: u32) -> i32 {
        self.reduction_root_rank * rank_gap as i32 / RANK_UNIT
    }

    #[inline(always)]
    pub fn futility_margin(&self, depth: u32) -> Value {
        (self.futility_base + self.futility_slope * depth as i32).max(0).into()
    }

    #[inline(always)]
    pub fn razor_margin(&self, depth: u32) -> Value {
        (self.razor_base + self.razor_slope * depth as i32).max(0).into()
    }

    /// The weight of a [`Blend`](blend::Blend) in a node of `depth`.
    #[inline(always)]
    pub fn blend_weight(&self, depth: u32) -> Value {
        (2 * self.static_weight as u32 * blend::WHOLE as u32 / (100 * (depth + 1))).into()
    }

    /// Late move pruning: whether a node of `depth` may skip its remaining moves.
    #[inline(always)]
    pub fn has_tried_enough(&self, depth: u32, tried: u32) -> bool {
        10 * tried as i32 >= self.late_base + self.late_slope * depth as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithms_are_within_a_64th() {
        for (number, ln) in LN.into_iter().enumerate().skip(1) {
            assert!((f64::from(ln) - 64.0 * (number as f64).ln()).abs() <= 1.0, "{number}");
        }
    }
}
