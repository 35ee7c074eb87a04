//! Parsers for words separated by white space, which all the protocols share.

use std::str::FromStr;
use std::time::Duration;

use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// A parser's result. It carries no error details, because the caller writes the message.
pub type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The next word, after any white space.
pub fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

/// The next word, if it is `expected` in any letter case.
pub fn keyword<'a>(expected: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(expected))
}

/// The next word, as the value that `table` gives it. Letter case is ignored.
pub fn one_of_words<'a, T: Copy>(
    table: &'static [(&'static str, T)],
) -> impl Parser<&'a str, Output = T, Error = ()> {
    word.map_opt(move |found| {
        table.iter().find(|(name, _)| found.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    })
}

/// The next word, if it is a number of type `T`.
pub fn number<T: FromStr>(input: &str) -> Parsed<'_, T> {
    word.map_res(str::parse).parse(input)
}

/// The words before the first one that `ends` accepts, or all of them. May be empty.
pub fn words_until<'a>(
    ends: impl Fn(&str) -> bool,
) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    recognize(many0_count(verify(word, move |found: &str| !ends(found)))).map(str::trim_start)
}

/// Splits at the first word that is `separator`: the text before it, and any text after it.
pub fn split_at_word<'a>(input: &'a str, separator: &'static str) -> (&'a str, Option<&'a str>) {
    let before = words_until(|found| found.eq_ignore_ascii_case(separator));
    match (before, keyword(separator)).parse(input) {
        Ok((after, (before, _))) => (before, Some(after.trim())),
        Err(_) => (input.trim(), None),
    }
}

/// Parses all of `text` as an integer. A number too large for the type saturates, so that the
/// caller's range check reports it.
pub fn integer(text: &str) -> Option<i128> {
    let parsed: Parsed<_> = all_consuming((opt(one_of("+-")), digit1)).parse(text);
    let (_, (sign, digits)) = parsed.ok()?;
    let magnitude = digits.parse().unwrap_or(i128::MAX);
    Some(if sign == Some('-') { -magnitude } else { magnitude })
}

/// Parses all of `text` as seconds, with an optional fraction. A negative time counts as zero.
pub fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds <= f64::from(u32::MAX))?;
    Some(Duration::from_secs_f64(seconds.max(0.0)))
}

/// The inverse of [`seconds`], to millisecond precision. A whole number of seconds prints without a
/// fraction.
pub fn in_seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
