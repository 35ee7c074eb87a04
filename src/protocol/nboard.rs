//! The NBoard protocol, version 2, between an Othello GUI and its engine.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{all_consuming, rest, value};
use nom::sequence::preceded;

use super::words::{keyword, number, word};

/// One line from the GUI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// `nboard VERSION`.
    Hello,
    /// `set depth N`.
    SetDepth(u32),
    /// `set game GGF`.
    SetGame(&'a str),
    /// `move MOVE[/EVAL[/TIME]]`; holds the text after `move`.
    Move(&'a str),
    /// `hint N`: evaluate the N best moves.
    Hint(usize),
    /// `go`: name a move, without playing it.
    Go,
    /// `ping N`: stop thinking.
    Ping(&'a str),
    /// `learn`.
    Learn,
    /// `quit`.
    Quit,
}

impl<'a> Command<'a> {
    /// Reads one line. The protocol has an engine ignore what it does not understand.
    pub fn parse(line: &'a str) -> Option<Self> {
        let text = || rest.map(str::trim);
        let command = alt((
            value(Self::Hello, (keyword("nboard"), rest)),
            preceded((keyword("set"), keyword("depth")), number).map(Self::SetDepth),
            preceded((keyword("set"), keyword("game")), text()).map(Self::SetGame),
            preceded(keyword("move"), text()).map(Self::Move),
            preceded(keyword("hint"), number).map(Self::Hint),
            value(Self::Go, keyword("go")),
            preceded(keyword("ping"), word).map(Self::Ping),
            value(Self::Learn, keyword("learn")),
            value(Self::Quit, keyword("quit")),
        ));
        all_consuming(command).parse(line.trim()).ok().map(|found| found.1)
    }
}

/// One line from the engine. Evaluations are in discs, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reply<'a> {
    /// The engine's name.
    MyName(&'a str),
    /// Text for the GUI's status line; may be empty.
    Status(&'a str),
    /// A line of play, with its moves run together.
    Search { pv: &'a str, eval: f64, depth: Depth },
    /// The cost of a search.
    NodeStats { nodes: u64, time: Duration },
    /// The answer to `go`.
    Move { mv: &'a str, eval: Option<f64>, time: Duration },
    /// The answer to `ping`.
    Pong(&'a str),
    /// The answer to `learn`.
    Learned,
}

/// How far a search looked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// This many plies.
    Plies(u32),
    /// To the end, but selectively, with this percentage of certainty.
    Selective(u8),
    /// To the end, for the winner alone.
    Result,
    /// To the end, for the exact score.
    Exact,
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MyName(name) => write!(f, "set myname {name}"),
            Self::Status("") => f.write_str("status"),
            Self::Status(text) => write!(f, "status {text}"),
            Self::Search { pv, eval, depth } => write!(f, "search {pv} {eval:.2} 0 {depth}"),
            Self::NodeStats { nodes, time } => {
                write!(f, "nodestats {nodes} {:.3}", time.as_secs_f64())
            }
            Self::Move { mv, eval, time } => {
                let eval = eval.map(|eval| format!("{eval:.2}")).unwrap_or_default();
                write!(f, "=== {mv}/{eval}/{:.3}", time.as_secs_f64())
            }
            Self::Pong(number) => write!(f, "pong {number}"),
            Self::Learned => f.write_str("learned"),
        }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plies(plies) => plies.fmt(f),
            Self::Selective(percent) => write!(f, "{percent}%"),
            Self::Result => f.write_str("100%W"),
            Self::Exact => f.write_str("100%"),
        }
    }
}
