//! The `info` line, which reports a search's progress.

use std::fmt;
use std::str::FromStr;

use nom::Parser;

use crate::protocol::words::{number, one_of_words, word, words_until};

/// The fields of an `info` line, each of which may be absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info<'a> {
    /// Plies searched in full.
    pub depth: Option<u32>,
    /// Plies in the longest line looked at.
    pub seldepth: Option<u32>,
    /// The rank of this line of play in a MultiPV search, from 1.
    pub multipv: Option<u32>,
    /// The value for the mover.
    pub score: Option<Score>,
    /// Set when `score` is only a bound.
    pub bound: Option<Bound>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// Positions visited per second.
    pub nps: Option<u64>,
    /// Milliseconds spent.
    pub time: Option<u64>,
    /// For a search to the end of the game: 100 if the score or bound is proven, else 1 to 99.
    pub certainty: Option<u8>,
    /// The expected moves; may be empty.
    pub pv: &'a str,
}

/// A value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An estimate, in hundredths of the game's unit.
    Cp(i64),
    /// The distance to a forced win, negative for a forced loss: in plies under UGI, in moves under
    /// UCI.
    Mate(i32),
}

/// Which side of the true value a score lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at least the score.
    Lower,
    /// The true value is at most the score.
    Upper,
}

#[derive(Clone, Copy)]
enum Field {
    Depth,
    SelDepth,
    MultiPv,
    Cp,
    Mate,
    Bound(Bound),
    Nodes,
    Nps,
    Time,
    Certainty,
    Pv,
    Text,
    Ignored,
}

const FIELDS: &[(&str, Field)] = &[
    ("depth", Field::Depth),
    ("seldepth", Field::SelDepth),
    ("multipv", Field::MultiPv),
    ("score", Field::Ignored),
    ("cp", Field::Cp),
    ("mate", Field::Mate),
    ("nodes", Field::Nodes),
    ("nps", Field::Nps),
    ("time", Field::Time),
    ("certainty", Field::Certainty),
    ("pv", Field::Pv),
    ("lowerbound", Field::Bound(Bound::Lower)),
    ("upperbound", Field::Bound(Bound::Upper)),
    ("hashfull", Field::Ignored),
    ("string", Field::Text),
];

impl<'a> Info<'a> {
    /// Reads the words after `info`. Unknown words are skipped, since engines add their own.
    pub(super) fn parse(mut input: &'a str) -> Self {
        let field_named = |name: &str| one_of_words(FIELDS).parse(name).ok().map(|found| found.1);
        let mut info = Self::default();
        while let Ok((rest, name)) = word(input) {
            input = rest;
            match field_named(name) {
                Some(Field::Depth) => info.depth = take_number(&mut input),
                Some(Field::SelDepth) => info.seldepth = take_number(&mut input),
                Some(Field::MultiPv) => info.multipv = take_number(&mut input),
                Some(Field::Cp) => info.score = take_number(&mut input).map(Score::Cp),
                Some(Field::Mate) => info.score = take_number(&mut input).map(Score::Mate),
                Some(Field::Bound(bound)) => info.bound = Some(bound),
                Some(Field::Nodes) => info.nodes = take_number(&mut input),
                Some(Field::Nps) => info.nps = take_number(&mut input),
                Some(Field::Time) => info.time = take_number(&mut input),
                Some(Field::Certainty) => info.certainty = take_number(&mut input),
                Some(Field::Pv) => {
                    let moves = words_until(|next| field_named(next).is_some()).parse(input);
                    (input, info.pv) = moves.unwrap_or_default();
                }
                Some(Field::Text) => break,
                Some(Field::Ignored) | None => {}
            }
        }
        info
    }
}

/// Consumes and returns the next word if it is a number.
fn take_number<T: FromStr>(input: &mut &str) -> Option<T> {
    let (rest, value) = number(input).ok()?;
    *input = rest;
    Some(value)
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "seldepth", self.seldepth)?;
        write_field(f, "multipv", self.multipv)?;
        write_field(f, "score", self.score)?;
        match self.bound {
            Some(Bound::Lower) => f.write_str(" lowerbound")?,
            Some(Bound::Upper) => f.write_str(" upperbound")?,
            None => {}
        }
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "nps", self.nps)?;
        write_field(f, "time", self.time)?;
        write_field(f, "certainty", self.certainty)?;
        write_field(f, "pv", Some(self.pv).filter(|pv| !pv.is_empty()))
    }
}

fn write_field(
    f: &mut fmt::Formatter,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cp(value) => write!(f, "cp {value}"),
            Self::Mate(distance) => write!(f, "mate {distance}"),
        }
    }
}
