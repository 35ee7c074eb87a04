use std::fmt;

use serde::{Deserialize, Serialize};

use crate::protocol::native;

/// The mover's score for the position. A mate is counted in plies, whatever the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Cp(i64),
    Mate(i32),
}

impl Score {
    pub fn from_info(score: native::Score, flavor: native::Flavor) -> Self {
        match (score, flavor) {
            (native::Score::Cp(value), _) => Self::Cp(value),
            (native::Score::Mate(plies), native::Flavor::Ugi) => Self::Mate(plies),
            (native::Score::Mate(moves), native::Flavor::Uci) => {
                Self::Mate(moves.saturating_mul(2) - i32::from(moves > 0))
            }
        }
    }
}

impl From<crate::search::Score> for Score {
    fn from(score: crate::search::Score) -> Self {
        match score {
            crate::search::Score::Centi(value) => Self::Cp(value),
            crate::search::Score::Mate(plies) => Self::Mate(plies),
        }
    }
}

/// Writes an estimate such as `+0.85`, or a forced win or loss such as `-M4`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cp(value) => write!(f, "{:+.2}", value as f64 / 100.0),
            Self::Mate(plies) => {
                write!(f, "{}M{}", if plies > 0 { '+' } else { '-' }, plies.unsigned_abs())
            }
        }
    }
}
