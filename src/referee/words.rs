//! The small values that command lines are made of. Errors say what would be right.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use nom::Parser;
use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::rest;
use nom::sequence::separated_pair;

use crate::protocol::words::Parsed;

/// No time on a command line is longer: about eleven days.
pub const MAX_MILLIS: u64 = 1_000_000_000;

/// Splits `key=value`.
pub fn setting(word: &str) -> Option<(&str, &str)> {
    let parsed: Parsed<_> = separated_pair(is_not("="), char('='), rest).parse(word);
    parsed.ok().map(|(_, pair)| pair)
}

pub fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let value = text.trim().parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

/// Reads seconds, perhaps with a fraction, as whole milliseconds.
pub fn seconds_as_millis(text: &str, least: f64) -> Result<u64, String> {
    let seconds = number(text, least..=MAX_MILLIS as f64 / 1000.0)?;
    Ok((seconds * 1000.0).round() as u64)
}

/// Reads a time in seconds that is not zero.
pub fn duration(text: &str) -> Result<Duration, String> {
    seconds_as_millis(text, 0.001).map(Duration::from_millis)
}
