//! Blends a node's static evaluation into the result of its search.
//!
//! A shallow search takes the best of a few noisy estimates, so its result is noisy too. The node's
//! own evaluation is a second opinion, and a weighted mean of the two is nearer to the truth.

use super::value::{self, MAX_EVALUATION, Value};
use super::window::Window;
use crate::search::Bound;

/// Weights are in parts of this.
pub const WHOLE: Value = 256;
/// A bound that is an estimate stays within this, however many nodes move it outwards in turn.
const MAX_BOUND: Value = MAX_EVALUATION + 1;

#[derive(Clone, Copy, Debug)]
pub struct Blend {
    pub static_value: Value,
    /// The static evaluation's share of the result. It is at most half of [`WHOLE`].
    pub weight: Value,
}

impl Blend {
    /// The window in which to search the moves, so that the blended result can be compared with `window`.
    #[inline(always)]
    pub fn inner_window(self, window: Window) -> Window {
        let unblended = |bound: Value| {
            let Self { static_value, weight } = self;
            if value::is_decisive(bound) {
                return bound;
            }
            let shift = (bound - static_value) * weight / (WHOLE - weight);
            (bound + shift).clamp(-MAX_BOUND, MAX_BOUND)
        };
        let alpha = unblended(window.alpha);
        let beta = if window.is_null() { alpha } else { unblended(window.beta) };
        Window { alpha, beta: beta.max(alpha + 1) }
    }

    /// The node's value, given what its moves scored in the `inner` window. It is the same kind of
    /// bound in `window` as that score is in `inner`. A win or a loss is not blended.
    #[inline(always)]
    pub fn value(self, score: Value, inner: Window, window: Window) -> Value {
        if value::is_decisive(score) {
            return score;
        }
        let blended = score + (self.static_value - score) * self.weight / WHOLE;
        // Rounding must not carry the value across a bound of the window.
        match inner.bound(score) {
            Bound::Upper => blended.min(window.alpha),
            Bound::Lower => blended.max(window.beta),
            Bound::Exact => blended.max(window.alpha + 1).min(window.beta - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn a_value_inside_the_window_is_the_weighted_mean_and_a_win_stays_a_win() {
        let (blend, window) = (Blend { static_value: 100, weight: WHOLE / 4 }, Window::FULL);
        let inner = blend.inner_window(window);
        assert_eq!(blend.value(500, inner, window), 400);
        assert_eq!(blend.value(-300, inner, window), -200);
        assert_eq!(blend.value(value::win(7), inner, window), value::win(7));
    }

    #[test]
    fn a_score_falls_on_the_side_of_the_inner_window_that_its_mean_falls_on_of_the_outer() {
        let rng = &mut seeded(1);
        for _ in 0..10_000 {
            let [static_value, alpha, score] = [(); 3].map(|()| rng.random_range(-300..300));
            let blend = Blend { static_value, weight: rng.random_range(0..=WHOLE / 2) };
            let window = Window { alpha, beta: alpha + [1, 2, 150][rng.random_range(0..3)] };
            let inner = blend.inner_window(window);
            let value = blend.value(score, inner, window);
            let mean = (static_value * blend.weight + score * (WHOLE - blend.weight)) / WHOLE;
            assert!((value - mean).abs() <= 2, "{blend:?} {window:?} {score}");
            assert_eq!(window.bound(value), inner.bound(score));
            assert_eq!(inner.is_null(), window.is_null());
        }
    }
}
