//! What the manager sends.

use std::fmt;

use nom::Parser;
use nom::character::complete::{space1, u32 as whole};
use nom::combinator::{all_consuming, opt, rest, success};
use nom::sequence::preceded;

use super::{Cell, cell, comma, pair};
use crate::protocol::words::{Parsed, integer, one_of_words, word};
use crate::rules::notation::quoted;

/// Whether a stone belongs to the engine or to its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own = 1,
    Opponent = 2,
}

impl Owner {
    pub const fn other(self) -> Self {
        match self {
            Self::Own => Self::Opponent,
            Self::Opponent => Self::Own,
        }
    }
}

/// The commands that start a list of stones. The list replaces the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// `BOARD` asks for a move.
    Board,
    /// `YXBOARD` gets no answer.
    Silent,
    /// `SWAP2BOARD` asks for a decision in the swap2 opening.
    Swap2,
}

/// What an `INFO` line sets. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// The time limit for each move; 0 means move at once.
    TimeoutTurn,
    /// The time for the whole game; 0 means no limit.
    TimeoutMatch,
    TimeLeft,
    /// The memory limit in bytes; 0 means no limit.
    MaxMemory,
    /// A bit set; see [`FREESTYLE`](super::FREESTYLE) and [`OTHER_RULES`](super::OTHER_RULES).
    Rule,
    /// This key and those below are protocol extensions from the Yixin engine.
    TimeIncrement,
    MaxDepth,
    MaxNode,
    ThreadNum,
    /// The size of the hash tables, in KiB.
    HashSize,
}

const KEYS: &[(&str, Key)] = &[
    ("timeout_turn", Key::TimeoutTurn),
    ("timeout_match", Key::TimeoutMatch),
    ("time_left", Key::TimeLeft),
    ("max_memory", Key::MaxMemory),
    ("rule", Key::Rule),
    ("time_increment", Key::TimeIncrement),
    ("max_depth", Key::MaxDepth),
    ("max_node", Key::MaxNode),
    ("thread_num", Key::ThreadNum),
    ("hash_size", Key::HashSize),
];

impl Key {
    /// The key of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        one_of_words(KEYS).parse(name).ok().map(|found| found.1)
    }
}

/// One line from the manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// `START N`, `RECTSTART W,H`, or Yixin's `START W H`.
    Start {
        width: u32,
        height: u32,
    },
    Restart,
    /// Asks for the first move of a game.
    Begin,
    /// Gives the opponent's move, and asks for the engine's reply.
    Turn(Cell),
    List(List),
    /// `X,Y,WHO`: one stone of a list. Those of swap2 have no owner.
    Stone(Cell, Option<Owner>),
    /// Ends a list of stones.
    Done,
    Info(Key, u64),
    /// An `INFO` line with a key that we do not know.
    OtherInfo {
        key: &'a str,
        value: &'a str,
    },
    TakeBack(Cell),
    /// Makes the engine play the given move as its own.
    Play(Cell),
    About,
    End,
    /// `YXSTOP`: move now. This command and those below are extensions from the Yixin engine.
    Stop,
    /// `YXNBEST`: show this many of the best moves, and play the first.
    BestMoves(u32),
    /// `YXSHOWFORBID`: list renju's forbidden cells.
    ShowForbidden,
    /// `YXSHOWINFO`: a person is watching, so show each search as it deepens.
    ShowInfo,
    /// `YXHASHCLEAR`: empty the hash tables.
    ClearHash,
    /// `YXQUERYDATABASEALL`, which a list of stones follows: show what a database has on their position.
    QueryDatabase,
}

/// Why a line is not a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    /// An unknown command. Holds its first word, quoted.
    #[error("command {0}")]
    Unknown(String),
    /// A command with the wrong arguments. Holds the correct syntax.
    #[error("expected: {0}")]
    Usage(&'static str),
    /// An `INFO` line with a bad value. Holds the value, quoted.
    #[error("INFO {0} must be a whole number, not {1}")]
    Info(Key, String),
}

impl<'a> Command<'a> {
    /// Reads one line, in any letter case.
    pub fn parse(line: &'a str) -> Result<Self, Malformed> {
        fn read<'a>(
            arguments: &'a str,
            usage: &'static str,
            parser: impl Parser<&'a str, Output = Command<'a>, Error = ()>,
        ) -> Result<Command<'a>, Malformed> {
            let parsed = all_consuming(parser).parse(arguments.trim());
            parsed.map(|found| found.1).map_err(|_| Malformed::Usage(usage))
        }
        let (arguments, name) = word(line).unwrap_or_default();
        let bare = |usage, command| read(arguments, usage, success(command));
        let start = |(width, height)| Self::Start { width, height };
        match name.to_ascii_uppercase().as_str() {
            "START" => {
                let sides = (whole, opt(preceded(space1, whole)));
                read(
                    arguments,
                    "START SIZE",
                    sides.map(|(size, other)| start((size, other.unwrap_or(size)))),
                )
            }
            "RECTSTART" => read(arguments, "RECTSTART WIDTH,HEIGHT", pair.map(start)),
            "RESTART" => bare("RESTART", Self::Restart),
            "BEGIN" => bare("BEGIN", Self::Begin),
            "TURN" => read(arguments, "TURN X,Y", cell.map(Self::Turn)),
            "BOARD" => bare("BOARD", Self::List(List::Board)),
            "YXBOARD" => bare("YXBOARD", Self::List(List::Silent)),
            "SWAP2BOARD" => bare("SWAP2BOARD", Self::List(List::Swap2)),
            "DONE" => bare("DONE", Self::Done),
            "INFO" => info(arguments),
            "TAKEBACK" => read(arguments, "TAKEBACK X,Y", cell.map(Self::TakeBack)),
            "PLAY" => read(arguments, "PLAY X,Y", cell.map(Self::Play)),
            "ABOUT" => bare("ABOUT", Self::About),
            "YXSTOP" | "STOP" => bare("YXSTOP", Self::Stop),
            "YXNBEST" => read(arguments, "YXNBEST COUNT", whole.map(Self::BestMoves)),
            "YXSHOWFORBID" => bare("YXSHOWFORBID", Self::ShowForbidden),
            "YXSHOWINFO" => bare("YXSHOWINFO", Self::ShowInfo),
            "YXHASHCLEAR" => bare("YXHASHCLEAR", Self::ClearHash),
            "YXQUERYDATABASEALL" => bare("YXQUERYDATABASEALL", Self::QueryDatabase),
            "END" => bare("END", Self::End),
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                read(line, "X,Y,1 for an own stone or X,Y,2 for the opponent's", stone)
            }
            _ => Err(Malformed::Unknown(quoted(name))),
        }
    }
}

fn stone(input: &str) -> Parsed<'_, Command<'_>> {
    let owner = one_of_words(&[("1", Owner::Own), ("2", Owner::Opponent)]);
    (cell, opt(preceded(comma, owner)))
        .map(|(cell, owner)| Command::Stone(cell, owner))
        .parse(input)
}

fn info(arguments: &str) -> Result<Command<'_>, Malformed> {
    let (_, (key, value)) = (word, rest.map(str::trim)).parse(arguments).unwrap_or_default();
    let Some(key) = Key::named(key) else { return Ok(Command::OtherInfo { key, value }) };
    // A clock that has run out is negative, and Yixin-Board sends -1 for "no limit".
    let may_be_negative = matches!(key, Key::TimeLeft | Key::MaxDepth | Key::MaxNode);
    let number = integer(value).filter(|&number| number >= 0 || may_be_negative);
    let number = number.ok_or_else(|| Malformed::Info(key, quoted(value)))?;
    Ok(Command::Info(key, number.max(0).try_into().unwrap_or(u64::MAX)))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KEYS.iter().find(|(_, key)| key == self).ok_or(fmt::Error)?.0)
    }
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Start { width, height } if width == height => write!(f, "START {width}"),
            Self::Start { width, height } => write!(f, "RECTSTART {width},{height}"),
            Self::Restart => f.write_str("RESTART"),
            Self::Begin => f.write_str("BEGIN"),
            Self::Turn(cell) => write!(f, "TURN {cell}"),
            Self::List(List::Board) => f.write_str("BOARD"),
            Self::List(List::Silent) => f.write_str("YXBOARD"),
            Self::List(List::Swap2) => f.write_str("SWAP2BOARD"),
            Self::Stone(cell, Some(owner)) => write!(f, "{cell},{}", owner as u8),
            Self::Stone(cell, None) => cell.fmt(f),
            Self::Done => f.write_str("DONE"),
            Self::Info(key, value) => write!(f, "INFO {key} {value}"),
            Self::OtherInfo { key, value } => write!(f, "INFO {key} {value}"),
            Self::TakeBack(cell) => write!(f, "TAKEBACK {cell}"),
            Self::Play(cell) => write!(f, "PLAY {cell}"),
            Self::About => f.write_str("ABOUT"),
            Self::Stop => f.write_str("YXSTOP"),
            Self::BestMoves(count) => write!(f, "YXNBEST {count}"),
            Self::ShowForbidden => f.write_str("YXSHOWFORBID"),
            Self::ShowInfo => f.write_str("YXSHOWINFO"),
            Self::ClearHash => f.write_str("YXHASHCLEAR"),
            Self::QueryDatabase => f.write_str("YXQUERYDATABASEALL"),
            Self::End => f.write_str("END"),
        }
    }
}
