//! A time control, as cutechess and fastchess write it: `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{MAX_MILLIS, number, seconds_as_millis};

const MAX_MOVES: u32 = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    /// The time for the game, or for each period.
    pub base_ms: u64,
    pub increment_ms: u64,
    /// The moves in a period, after which `base_ms` is added again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<u32>,
    /// Whether the increment is also added before the first move. It is false only where there is
    /// no increment, and in journals of version 0.2 or earlier.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub increment_first: bool,
}

impl TimeControl {
    /// Whether `self` and `other` are written the same way on a command line.
    pub fn is_written_as(self, other: Self) -> bool {
        Self { increment_first: other.increment_first, ..self } == other
    }

    pub(super) fn is_sound(self) -> bool {
        self.base_ms.max(self.increment_ms) <= MAX_MILLIS
            && (self.base_ms > 0 || (self.increment_first && self.increment_ms > 0))
            && self.moves.is_none_or(|moves| (1..=MAX_MOVES).contains(&moves))
    }

    fn read(text: &str) -> Option<Self> {
        let (period, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (moves, time) = match period.split_once('/') {
            Some((moves, time)) => (Some(number(moves, 1..=MAX_MOVES).ok()?), time),
            None => (None, period),
        };
        let (minutes, seconds) = time.split_once(':').unwrap_or(("0", time));
        let [minutes, seconds, increment_ms] =
            [minutes, seconds, increment].map(|it| seconds_as_millis(it, 0.0).ok());
        let (base_ms, increment_ms) = (60 * minutes? + seconds?, increment_ms?);
        Some(Self { base_ms, increment_ms, moves, increment_first: increment_ms > 0 })
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text).filter(|tc| tc.is_sound()).ok_or_else(|| {
            "expected [MOVES/][MINUTES:]SECONDS[+INCREMENT] such as 10+0.1, 40/60 or 1:30+1, \
             with a time from 0.001 to 1000000 seconds"
                .to_owned()
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |millis: u64| millis as f64 / 1000.0;
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", seconds(self.base_ms), seconds(self.increment_ms))
    }
}

#[cfg(test)]
mod tests {
    use super::TimeControl;

    #[test]
    fn each_form_gives_its_first_clock_and_reads_back() {
        for (text, start_ms, moves) in [
            ("10+0.1", 10_100, None),
            ("40/10+0.1", 10_100, Some(40)),
            ("40/60", 60_000, Some(40)),
            ("1:30+1", 91_000, None),
            ("0:02.5+1", 3500, None),
            ("2/1:00", 60_000, Some(2)),
            ("0+0.5", 500, None),
        ] {
            let tc: TimeControl = text.parse().unwrap();
            assert_eq!((tc.start_ms(), tc.moves), (start_ms, moves), "{text}");
            assert_eq!(tc.to_string().parse(), Ok(tc), "{text}");
        }
    }

    #[test]
    fn what_is_no_clock_is_refused() {
        for text in ["", "0", "0+0", "0/10", "40/", "1:2:3", "1+2+3", "-1+2", "inf", "99999:00"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
