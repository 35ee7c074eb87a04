//! The alpha-beta window.

use super::value::{self, INFINITY, Value};
use crate::search::{Bound, Stopped};

/// The values that matter to a search: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The null window that asks only whether the value exceeds `alpha`.
    pub const fn above(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    pub const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    pub const fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The kind of bound that `value` is, when a search in this window returns it.
    pub const fn bound(self, value: Value) -> Bound {
        if value <= self.alpha {
            Bound::Upper
        } else if value >= self.beta {
            Bound::Lower
        } else {
            Bound::Exact
        }
    }
}

/// Runs `search` in a window of `margin` on either side of `guess`, and widens the window until the value falls inside.
pub fn aspiration_search(
    guess: Value,
    mut margin: Value,
    search: &mut dyn FnMut(Window) -> Result<Value, Stopped>,
) -> Result<Value, Stopped> {
    let mut window = Window { alpha: guess - margin, beta: guess + margin };
    loop {
        let value = search(window)?;
        margin = margin.saturating_mul(2).min(INFINITY);
        let margin = if value::is_estimate(value) { margin } else { INFINITY };
        match window.bound(value) {
            Bound::Exact => return Ok(value),
            Bound::Upper => window.alpha = (value - margin).max(-INFINITY),
            Bound::Lower => window.beta = (value + margin).min(INFINITY),
        }
    }
}
