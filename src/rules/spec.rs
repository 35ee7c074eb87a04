//! Specs: `name[:key=value,...]`, which choose a game or an agent.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::bytes::complete::is_not;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};
use thiserror::Error;

use super::notation::quoted;
use crate::text::{OutOfRange, number};

/// Why a spec cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum SpecError {
    #[error("{} is not of the form name[:key=value,...]", quoted(.0))]
    Malformed(String),
    #[error("unknown {kind} {} (choices: {})", quoted(.name), list(.choices))]
    Unknown { kind: String, name: String, choices: Vec<&'static str> },
    /// The agent or evaluator is not available for this game, though it may be for another.
    #[error("unknown {kind} {} for this game (choices: {})", quoted(.name), list(.choices))]
    Unfit { kind: &'static str, name: String, choices: Vec<&'static str> },
    #[error("parameter {} is given twice", quoted(.0))]
    Repeated(String),
    #[error("{key} must be {expected}, not {}", quoted(.value))]
    BadValue { key: &'static str, value: String, expected: String },
    /// The spec is well formed, but something that it names, such as a model file, cannot be used.
    #[error("{0}")]
    Unusable(String),
}

impl SpecError {
    pub fn out_of_memory(error: io::Error) -> Self {
        Self::Unusable(format!("cannot get the memory for the hash table: {error}"))
    }
}

fn list(choices: &[&str]) -> String {
    if choices.is_empty() { "none".to_owned() } else { choices.join(", ") }
}

/// A parsed spec. The caller reads each parameter that it supports, and then calls [`Spec::finish`]
/// to reject any others.
#[derive(Clone, Debug)]
pub struct Spec {
    name: String,
    given: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let (_, (name, pairs)) =
            spec(text.trim()).map_err(|_| SpecError::Malformed(text.to_owned()))?;
        let mut given: Vec<_> = pairs
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim().to_owned()))
            .collect();
        given.sort();
        if let Some(pair) = given.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(SpecError::Repeated(pair[0].0.clone()));
        }
        Ok(Self { name: name.trim().to_ascii_lowercase(), given, known: Vec::new() })
    }
}

type Pairs<'a> = Vec<(&'a str, &'a str)>;

fn spec(input: &str) -> IResult<&str, (&str, Option<Pairs<'_>>)> {
    let pair = separated_pair(is_not("=,"), char('='), is_not(","));
    all_consuming((is_not(":"), opt(preceded(char(':'), separated_list1(char(','), pair)))))
        .parse(input)
}

impl Spec {
    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value of `key` as it was written, letter case included.
    pub fn text(&mut self, key: &'static str) -> Option<&str> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.given.iter().find(|(given, _)| given == key).map(|(_, value)| value.as_str())
    }

    /// Parses the lower-cased value of `key` with `read`. On failure, the error message says "it
    /// must be" followed by `expected`.
    pub fn value<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, SpecError> {
        let Some(value) = self.text(key) else { return Ok(None) };
        let bad =
            || SpecError::BadValue { key, value: value.to_owned(), expected: expected.to_owned() };
        read(&value.to_ascii_lowercase()).map(Some).ok_or_else(bad)
    }

    pub fn number<T>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, SpecError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(value) = self.text(key) else { return Ok(None) };
        let bad = |OutOfRange { expected }| SpecError::BadValue {
            key,
            value: value.to_owned(),
            expected,
        };
        number(value, range).map(Some).map_err(bad)
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>, SpecError> {
        self.value(key, "true or false", |text| text.parse().ok())
    }

    /// The one of `choices` that the value of `key` names.
    pub fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, SpecError> {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        self.value(key, &format!("one of {}", list(&names)), |text| {
            choices.iter().find(|&&(name, _)| name == text).map(|&(_, choice)| choice)
        })
    }

    /// The spec with one more parameter, whose value may hold any text.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.given.push((key.to_owned(), value.to_owned()));
        self
    }

    /// Rejects any parameter that the caller has not read.
    pub fn finish(self) -> Result<(), SpecError> {
        match self.given.into_iter().find(|(key, _)| !self.known.contains(&key.as_str())) {
            Some((name, _)) => Err(SpecError::Unknown {
                kind: format!("{} parameter", self.name),
                name,
                choices: self.known,
            }),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_keys_lose_their_case_but_paths_keep_theirs() {
        let mut spec: Spec = r"LMS:Model=C:\My Models\A=1.json,DEPTH=3,lmr=TRUE".parse().unwrap();
        assert_eq!(spec.name(), "lms");
        assert_eq!(spec.text("model"), Some(r"C:\My Models\A=1.json"));
        assert_eq!(spec.number("depth", 1..=9), Ok(Some(3)));
        assert_eq!(spec.flag("lmr"), Ok(Some(true)));
        assert_eq!(spec.finish(), Ok(()));
    }

    #[test]
    fn a_misspelt_parameter_gets_the_choices() {
        let mut spec: Spec = "connect:width=7".parse().unwrap();
        assert_eq!(spec.number("w", 1..=19), Ok(None));
        assert_eq!(
            spec.finish().unwrap_err().to_string(),
            r#"unknown connect parameter "width" (choices: w)"#
        );
    }

    #[test]
    fn malformed_and_contradictory_specs_are_refused() {
        for text in ["", ":w=1", "a:", "a:w", "a:w=", "a:w=1,", "a:w=1,W=2"] {
            assert!(text.parse::<Spec>().is_err(), "{text}");
        }
    }
}
