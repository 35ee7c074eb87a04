//! Text helpers: parsing the values that users type, and making untrusted text safe to print.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// The longest duration accepted on a command line: about eleven days.
pub const MAX_MILLIS: u64 = 1_000_000_000;

/// Splits `key=value`.
pub fn setting(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(key, _)| !key.is_empty())
}

/// An option's name with `_` in place of spaces and shell metacharacters.
pub fn as_one_word(name: &str) -> String {
    name.replace(|character: char| !character.is_alphanumeric() && !".-".contains(character), "_")
}

/// Text that is not a number in the range asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}")]
pub struct OutOfRange {
    /// The accepted range in words, to follow "it must be" in the error message.
    pub expected: String,
}

impl From<OutOfRange> for String {
    fn from(error: OutOfRange) -> Self {
        error.to_string()
    }
}

/// Reads a number within `range`.
pub fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, OutOfRange>
where
    T: FromStr + PartialOrd + Display,
{
    text.trim().parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
        let takes_fractions = "0.5".parse::<T>().is_ok();
        let kind = if takes_fractions { "number" } else { "whole number" };
        OutOfRange { expected: format!("a {kind} from {} to {}", range.start(), range.end()) }
    })
}

/// Reads seconds, perhaps with a fraction, as whole milliseconds.
pub fn seconds_as_millis(text: &str, least: f64) -> Result<u64, OutOfRange> {
    let seconds = number(text, least..=MAX_MILLIS as f64 / 1000.0)?;
    Ok((seconds * 1000.0).round() as u64)
}

/// Reads a time in seconds that is not zero.
pub fn duration(text: &str) -> Result<Duration, OutOfRange> {
    seconds_as_millis(text, 0.001).map(Duration::from_millis)
}

/// Escapes control characters, so that the text cannot send commands to a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        // U+FFFE and U+FFFF are escaped too, because XML does not allow them.
        if (character.is_control() && character != '\t')
            || matches!(character, '\u{fffe}' | '\u{ffff}')
        {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
