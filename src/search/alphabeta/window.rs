//! The alpha-beta window.

use super::value::{INFINITY, Value};
use crate::search::Bound;

/// The values that matter to a search: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The window that asks only whether the value exceeds `alpha`.
    pub const fn above(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    pub const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    pub const fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a search in this window has shown by returning `value`.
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
