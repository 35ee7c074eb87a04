//! What the engine sends.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{space0, space1};
use nom::combinator::{eof, peek};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::{Cell, cell};
use crate::protocol::native::Score;
use crate::protocol::words::word;

/// One line from the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    Ok,
    /// A move, which the engine has also played.
    Move(Cell),
    /// A move that the engine suggests, but does not play until the manager sends `PLAY`.
    Suggest(Cell),
    Error(&'a str),
    Unknown(&'a str),
    /// A `MESSAGE` or `INFO` line that gives a search's depth, its score, or both.
    Progress {
        depth: Option<u32>,
        score: Option<Score>,
    },
    /// In swap2, the engine takes Black.
    Swap,
    /// The stones that the engine adds in swap2. They parse as a move; see [`cells_of`].
    Stones(&'a [Cell]),
    /// The answer to `YXSHOWFORBID`. We print this reply and those below, but never parse them.
    Forbidden(&'a [Cell]),
    /// The answer to `YXSHOWINFO`: the most that the manager may set.
    Capacity {
        threads: usize,
        hash_mib: usize,
    },
    /// The move that Yixin-Board marks during a search.
    BestSoFar(Cell),
    /// The answer to `ABOUT`.
    About {
        name: &'a str,
        version: &'a str,
        author: &'a str,
    },
}

impl<'a> Reply<'a> {
    /// Reads one line. Other messages and chatter give `None`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let first_cell = |text| cells_of(text).first().copied();
        let (text, name) = word(line).ok()?;
        match name.to_ascii_uppercase().as_str() {
            "OK" => Some(Self::Ok),
            "ERROR" => Some(Self::Error(text.trim())),
            "UNKNOWN" => Some(Self::Unknown(text.trim())),
            "SWAP" => Some(Self::Swap),
            "SUGGEST" => first_cell(text).map(Self::Suggest),
            "MESSAGE" | "INFO" => progress(text),
            _ => first_cell(line).map(Self::Move),
        }
    }
}

/// The cells at the start of a line. Some engines write other words after their move.
pub fn cells_of(line: &str) -> Vec<Cell> {
    let whole_cell = terminated(preceded(space0, cell), peek(alt((space1, eof))));
    many0(whole_cell).parse(line).map(|found| found.1).unwrap_or_default()
}

/// Finds the depth and the score of the best line in a message. The protocol specifies no format,
/// so this reads the ones in use: `depth 12-20 ev 35`, `Depth: 9 | Evaluation: +M7`, `depth=9
/// val=-3`, and Rapfi's `(1) 35 | 12-20 | H8 I9`.
fn progress(message: &str) -> Option<Reply<'static>> {
    let message = message.to_ascii_lowercase();
    let is_gap = |character: char| character.is_whitespace() || ":=|,;".contains(character);
    let words: Vec<&str> = message.split(is_gap).filter(|word| !word.is_empty()).collect();
    let after = |names: &'static [&str]| {
        let places = (0..words.len()).filter(|&at| names.contains(&words[at]));
        places.map(|at| &words[at + 1..])
    };
    let is_another_line = after(&["multipv"]).any(|rest| rest.first() != Some(&"1"));
    if is_another_line || words.first() == Some(&"[pondering]") {
        return None;
    }
    let (depth, score) = match &words[..] {
        ["(1)", rest @ ..] => (rest.get(1..).and_then(leading_depth), leading_score(rest)),
        _ => (
            after(&["depth", "dep"]).find_map(leading_depth),
            after(&["ev", "eval", "evaluation", "score", "val", "value"]).find_map(leading_score),
        ),
    };
    (depth.is_some() || score.is_some()).then_some(Reply::Progress { depth, score })
}

/// Reads `12`, or `12-20` or `12/20`, in which the second number is the selective depth.
fn leading_depth(words: &[&str]) -> Option<u32> {
    words.first()?.split(['-', '/']).next()?.parse().ok()
}

/// Reads `35`, `cp 35`, or a forced win or loss: `+m7`, `-v8` or `mate -8`.
fn leading_score(words: &[&str]) -> Option<Score> {
    match words {
        ["cp", value, ..] => value.parse().ok().map(Score::Cp),
        ["mate", plies, ..] => plies.parse().ok().map(Score::Mate),
        [word, ..] => match word.split_once(['m', 'v']) {
            Some((sign @ ("" | "+" | "-"), plies)) => {
                format!("{sign}{plies}").parse().ok().map(Score::Mate)
            }
            _ => word.parse().ok().map(Score::Cp),
        },
        [] => None,
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ok => f.write_str("OK"),
            Self::Move(cell) => cell.fmt(f),
            Self::Suggest(cell) => write!(f, "SUGGEST {cell}"),
            Self::Error(cause) => write!(f, "ERROR {cause}"),
            Self::Unknown(cause) => write!(f, "UNKNOWN {cause}"),
            Self::Progress { depth, score } => {
                f.write_str("MESSAGE")?;
                depth.map_or(Ok(()), |depth| write!(f, " depth {depth}"))?;
                match score {
                    Some(Score::Cp(value)) => write!(f, " ev {value}"),
                    Some(Score::Mate(plies @ 0..)) => write!(f, " ev +M{plies}"),
                    Some(Score::Mate(plies)) => write!(f, " ev -M{}", plies.unsigned_abs()),
                    None => Ok(()),
                }
            }
            Self::Swap => f.write_str("SWAP"),
            Self::Stones(cells) => {
                f.write_str(&cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" "))
            }
            Self::Forbidden(cells) => {
                f.write_str("FORBID ")?;
                cells.iter().try_for_each(|Cell { x, y }| write!(f, "{x:02}{y:02}"))?;
                f.write_str(".")
            }
            // The size of the tables is given as the binary logarithm of their KiB.
            Self::Capacity { threads, hash_mib } => write!(
                f,
                "MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {}",
                (hash_mib << 10).ilog2()
            ),
            Self::BestSoFar(cell) => write!(f, "MESSAGE REALTIME BEST {cell}"),
            Self::About { name, version, author } => {
                write!(f, r#"name="{name}", version="{version}", author="{author}""#)
            }
        }
    }
}
