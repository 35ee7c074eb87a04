//! The NBoard protocol, version 2, between an Othello GUI and its engine.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, space0, space1};
use nom::combinator::{all_consuming, opt, rest, value, verify};
use nom::number::complete::double;
use nom::sequence::preceded;

use super::words::{Parsed, keyword, number, seconds, word};

/// One line from the GUI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// `nboard VERSION`.
    Hello,
    /// `set depth N`.
    SetDepth(u32),
    /// `set contempt N`.
    SetContempt(&'a str),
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
    /// `analyze`: evaluate every position of the game.
    Analyze,
    Learn,
    Quit,
}

impl<'a> Command<'a> {
    /// Parses one line. Returns `None` for an unknown command, which the protocol says to ignore.
    pub fn parse(line: &'a str) -> Option<Self> {
        let text = || rest.map(str::trim);
        let command = alt((
            value(Self::Hello, (keyword("nboard"), rest)),
            preceded((keyword("set"), keyword("depth")), number).map(Self::SetDepth),
            preceded((keyword("set"), keyword("game")), text()).map(Self::SetGame),
            preceded((keyword("set"), keyword("contempt")), word).map(Self::SetContempt),
            preceded(keyword("move"), text()).map(Self::Move),
            preceded(keyword("hint"), number).map(Self::Hint),
            value(Self::Go, keyword("go")),
            preceded(keyword("ping"), word).map(Self::Ping),
            value(Self::Analyze, keyword("analyze")),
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
    /// A principal variation, with no spaces between its moves.
    Search { pv: &'a str, eval: f64, depth: Depth },
    /// The nodes and time that a search used.
    NodeStats { nodes: u64, time: Duration },
    /// The answer to `go`.
    Move { mv: &'a str, eval: Option<f64>, time: Duration },
    /// An answer to `analyze`, for the position after this many moves, passes included.
    Analysis { moves_made: usize, eval: f64 },
    /// The answer to `ping`.
    Pong(&'a str),
    /// The answer to `learn`.
    Learned,
}

/// How far a search looked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// A search of this many plies.
    Plies(u32),
    /// A selective search to the end of the game, with this percentage of certainty.
    Selective(u8),
    /// A search to the end of the game that proves only who wins.
    Result,
    /// A search to the end of the game that proves the exact score.
    Exact,
    /// The depth is missing or in a form that we do not know.
    Unknown,
}

/// Converts a move from our notation to that of NBoard and GGF.
pub fn move_name(plain: &str) -> String {
    if plain == "pass" { "PA".to_owned() } else { plain.to_ascii_uppercase() }
}

impl<'a> Reply<'a> {
    /// Parses the replies that the referee needs. Returns `None` for any other line.
    pub fn parse(line: &'a str) -> Option<Self> {
        let search = (keyword("search"), word, number, word, word.map(Depth::parse));
        let mut reply = alt((
            preceded((keyword("set"), keyword("myname")), rest.map(str::trim)).map(Self::MyName),
            search.map(|(_, pv, eval, _, depth)| Self::Search { pv, eval, depth }),
            chosen_move,
            preceded(keyword("pong"), word).map(Self::Pong),
        ));
        reply.parse(line.trim()).ok().map(|found| found.1)
    }
}

/// Reads `=== F5`, `=== F5/1.50/0.2` or `=== f5 1.50 0.2`.
fn chosen_move(input: &str) -> Parsed<'_, Reply<'_>> {
    let gap = || char('/').map(drop).or(space1.map(drop));
    let mv = take_till1(|next: char| next == '/' || next.is_whitespace());
    let mv = verify(mv, |mv: &str| !mv.starts_with('='));
    let time = opt(preceded(gap(), word.map_opt(seconds))).map(Option::unwrap_or_default);
    (tag("==="), space0, mv, opt(gap()), opt(double), time)
        .map(|(_, _, mv, _, eval, time)| Reply::Move { mv, eval, time })
        .parse(input)
}

impl Depth {
    /// Some engines add the selectivity of a midgame search: `12@73%`.
    fn parse(text: &str) -> Self {
        let percent = text.strip_suffix('%').and_then(|percent| percent.parse().ok());
        match (text.split('@').next().unwrap_or_default().parse(), percent) {
            _ if text.ends_with(['W', 'w']) => Self::Result,
            (Ok(plies), _) => Self::Plies(plies),
            (_, Some(100)) => Self::Exact,
            (_, percent) => percent.map_or(Self::Unknown, Self::Selective),
        }
    }
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Hello => f.write_str("nboard 2"),
            Self::SetDepth(plies) => write!(f, "set depth {plies}"),
            Self::SetContempt(value) => write!(f, "set contempt {value}"),
            Self::SetGame(game) => write!(f, "set game {game}"),
            Self::Move(mv) => write!(f, "move {mv}"),
            Self::Hint(count) => write!(f, "hint {count}"),
            Self::Go => f.write_str("go"),
            Self::Ping(number) => write!(f, "ping {number}"),
            Self::Analyze => f.write_str("analyze"),
            Self::Learn => f.write_str("learn"),
            Self::Quit => f.write_str("quit"),
        }
    }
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
            Self::Analysis { moves_made, eval } => write!(f, "analysis {moves_made} {eval:.2}"),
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
            Self::Unknown => f.write_str("?"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_the_answer_is_read() {
        let answer =
            |mv, eval, millis| Some(Reply::Move { mv, eval, time: Duration::from_millis(millis) });
        assert_eq!(Reply::parse("=== F5"), answer("F5", None, 0));
        assert_eq!(Reply::parse("=== F5//0.25"), answer("F5", None, 250));
        assert_eq!(Reply::parse("=== D6/0.97/0.00"), answer("D6", Some(0.97), 0));
        assert_eq!(Reply::parse("=== d6 -1.00 2"), answer("d6", Some(-1.0), 2000));
        assert_eq!(["status ===", "========"].map(Reply::parse), [None, None]);
    }
}
