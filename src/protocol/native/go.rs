//! The limits that `go` puts on a search.

use std::fmt;
use std::time::Duration;

use nom::Parser;

use super::Flavor;
use crate::protocol::words::{integer, one_of_words, word, words_until};
use crate::rules::notation::quoted;

/// The largest `depth` or `movestogo`.
const MAX_PLIES: u32 = 10_000;
/// The longest time, about 31 years. Sums of such times fit every clock type.
const MAX_MILLIS: u64 = 1_000_000_000_000;

/// The arguments of `go`. Times are printed in whole milliseconds, rounded down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Go<'a> {
    /// Whether the clocks are spelled `p1time` or `wtime`.
    pub flavor: Flavor,
    /// Time left on the first and the second player's clock.
    pub time: [Option<Duration>; 2],
    /// The increments of the first and second players' clocks.
    pub increment: [Option<Duration>; 2],
    /// Moves until the clock is refilled.
    pub moves_to_go: Option<u32>,
    /// Time for this move.
    pub movetime: Option<Duration>,
    /// Plies to look ahead.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Whether the word `infinite` is present.
    pub infinite: bool,
    /// Whether the search is on the opponent's time, until `ponderhit`.
    pub ponder: bool,
    /// The only moves to consider; empty for all.
    pub search_moves: &'a str,
}

/// What is wrong with a `go`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GoError {
    #[error("unknown word {0}")]
    UnknownWord(String),
    #[error("{0} needs a value")]
    MissingValue(String),
    #[error("{name} must be a whole number from 0 to {max}, not {found}")]
    BadValue { name: String, max: u64, found: String },
}

#[derive(Clone, Copy)]
enum Limit {
    Time(Flavor, usize),
    Increment(Flavor, usize),
    MovesToGo,
    MoveTime,
    Depth,
    Nodes,
    Infinite,
    Ponder,
    SearchMoves,
}

const LIMITS: &[(&str, Limit)] = &[
    ("movetime", Limit::MoveTime),
    ("depth", Limit::Depth),
    ("nodes", Limit::Nodes),
    ("p1time", Limit::Time(Flavor::Ugi, 0)),
    ("p2time", Limit::Time(Flavor::Ugi, 1)),
    ("p1inc", Limit::Increment(Flavor::Ugi, 0)),
    ("p2inc", Limit::Increment(Flavor::Ugi, 1)),
    ("wtime", Limit::Time(Flavor::Uci, 0)),
    ("btime", Limit::Time(Flavor::Uci, 1)),
    ("winc", Limit::Increment(Flavor::Uci, 0)),
    ("binc", Limit::Increment(Flavor::Uci, 1)),
    ("movestogo", Limit::MovesToGo),
    ("infinite", Limit::Infinite),
    ("ponder", Limit::Ponder),
    ("searchmoves", Limit::SearchMoves),
];

impl<'a> Go<'a> {
    /// Reads the words after `go`. Under UCI, unknown words are skipped.
    pub(super) fn parse(mut input: &'a str, flavor: Flavor) -> Result<Self, GoError> {
        let limit_named = |name: &str| one_of_words(LIMITS).parse(name).ok().map(|found| found.1);
        let is_lenient = flavor == Flavor::Uci;
        let ends_moves =
            |next: &str| limit_named(next).is_some() || (is_lenient && is_keyword(next));
        let mut go = Self::default();
        while let Ok((rest, name)) = word(input) {
            let limit = match limit_named(name) {
                Some(limit) => limit,
                None if is_lenient => {
                    input = rest;
                    continue;
                }
                None => return Err(GoError::UnknownWord(quoted(name))),
            };
            let value = match limit {
                Limit::Infinite | Limit::Ponder => Ok((rest, name)),
                Limit::SearchMoves => words_until(ends_moves).parse(rest),
                _ => word(rest),
            };
            let (rest, text) = value
                .ok()
                .filter(|(_, text)| !text.is_empty())
                .ok_or_else(|| GoError::MissingValue(name.to_owned()))?;
            go.set(limit, Argument { name, text })?;
            input = rest;
        }
        Ok(go)
    }

    fn set(&mut self, limit: Limit, argument: Argument<'a>) -> Result<(), GoError> {
        match limit {
            Limit::Time(flavor, side) => {
                (self.flavor, self.time[side]) = (flavor, Some(argument.clock()?));
            }
            Limit::Increment(flavor, side) => {
                (self.flavor, self.increment[side]) = (flavor, Some(argument.clock()?));
            }
            Limit::MovesToGo => self.moves_to_go = Some(argument.up_to(MAX_PLIES)?),
            Limit::MoveTime => self.movetime = Some(argument.millis()?),
            Limit::Depth => self.depth = Some(argument.up_to(MAX_PLIES)?),
            Limit::Nodes => self.nodes = Some(argument.up_to(u64::MAX)?),
            Limit::Infinite => self.infinite = true,
            Limit::Ponder => self.ponder = true,
            Limit::SearchMoves => self.search_moves = argument.text,
        }
        Ok(())
    }
}

/// Whether `word` looks like a keyword rather than a move. `pass` is the only move that could be
/// confused with one.
fn is_keyword(word: &str) -> bool {
    word.len() > 2 && word.chars().all(char::is_alphabetic) && !word.eq_ignore_ascii_case("pass")
}

/// Reads the text after `go perft`.
pub(super) fn perft_depth(input: &str) -> Result<u32, GoError> {
    match input.trim() {
        "" => Err(GoError::MissingValue("perft".to_owned())),
        text => Argument { name: "perft", text }.up_to(MAX_PLIES),
    }
}

#[derive(Clone, Copy)]
struct Argument<'a> {
    name: &'a str,
    text: &'a str,
}

impl Argument<'_> {
    fn up_to<T: TryFrom<i128> + Into<u64> + Ord + Copy>(self, max: T) -> Result<T, GoError> {
        let value = integer(self.text).and_then(|value| T::try_from(value).ok());
        value.filter(|&value| value <= max).ok_or_else(|| GoError::BadValue {
            name: self.name.to_owned(),
            max: max.into(),
            found: quoted(self.text),
        })
    }

    fn millis(self) -> Result<Duration, GoError> {
        self.up_to(MAX_MILLIS).map(Duration::from_millis)
    }

    /// Parses a clock. A negative time counts as 0; runners that allow a grace period send such
    /// times.
    fn clock(self) -> Result<Duration, GoError> {
        match integer(self.text) {
            Some(..0) => Ok(Duration::ZERO),
            _ => self.millis(),
        }
    }
}

impl fmt::Display for Go<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first_time, second_time, first_increment, second_increment] = match self.flavor {
            Flavor::Ugi => ["p1time", "p2time", "p1inc", "p2inc"],
            Flavor::Uci => ["wtime", "btime", "winc", "binc"],
        };
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        let numbers = [
            (first_time, millis(self.time[0])),
            (second_time, millis(self.time[1])),
            (first_increment, millis(self.increment[0])),
            (second_increment, millis(self.increment[1])),
            ("movestogo", self.moves_to_go.map(u128::from)),
            ("movetime", millis(self.movetime)),
            ("depth", self.depth.map(u128::from)),
            ("nodes", self.nodes.map(u128::from)),
        ];
        f.write_str(if self.ponder { "go ponder" } else { "go" })?;
        for (name, value) in numbers {
            if let Some(value) = value {
                write!(f, " {name} {value}")?;
            }
        }
        if self.infinite {
            f.write_str(" infinite")?;
        }
        if !self.search_moves.is_empty() {
            write!(f, " searchmoves {}", self.search_moves)?;
        }
        Ok(())
    }
}
