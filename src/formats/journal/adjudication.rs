//! The settings of `--resign`, `--draw` and `--max-plies`, which end a game early.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    /// Adjudicates a win when both engines score the same side at least this far ahead.
    pub resign: Option<Agreement>,
    /// Adjudicates a draw when both engines' scores are within this threshold of zero.
    pub draw: Option<Agreement>,
    pub max_plies: Option<usize>,
}

/// A score threshold that each engine must meet on its last `moves` moves, from ply `after` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agreement {
    pub score: u32,
    pub moves: usize,
    pub after: usize,
    /// Whether the loser's scores are enough for a resignation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_sided: bool,
}

impl Adjudication {
    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "score={} moves={}", self.score, self.moves)?;
        if self.one_sided {
            f.write_str(" twosided=false")?;
        }
        if self.after > 0 { write!(f, " after={}", self.after) } else { Ok(()) }
    }
}
