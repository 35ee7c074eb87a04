//! The Gomocup protocol, between a gomoku manager and its engine, or "brain".

use std::fmt;

use nom::Parser;
use nom::character::complete::{char, space0, u32 as whole};
use nom::combinator::{all_consuming, rest, success};
use nom::sequence::{preceded, separated_pair};

use super::native::Score;
use super::words::{Parsed, integer, one_of_words, word};
use crate::rules::Square;
use crate::rules::grid::Frame;
use crate::rules::notation::quoted;

/// The length of a winning line, which the protocol cannot change.
pub const LINE_LENGTH: u32 = 5;

/// The time in milliseconds that the protocol uses to mean "no limit".
pub const UNLIMITED: u64 = i32::MAX as u64;

/// The values of [`Key::Rule`]: five or more in a row win, exactly five win, and renju.
pub const FREESTYLE: u64 = 0;
pub const EXACTLY_FIVE: u64 = 1;
pub const RENJU: u64 = 4;

/// The bits of [`Key::Rule`] that stand for games which we do not play.
pub const OTHER_RULES: [(u64, &str); 2] = [(2, "the continuous game"), (8, "caro")];

/// A cell, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub x: u32,
    pub y: u32,
}

impl Cell {
    pub fn of(square: Square, frame: Frame) -> Self {
        Self { x: square.column, y: frame.row_on(square.row) }
    }

    /// Converts to a board square, or `None` if the cell is off the board.
    pub fn square(self, frame: Frame) -> Option<Square> {
        (self.x < frame.width && self.y < frame.height)
            .then(|| Square { column: self.x, row: frame.row_on(self.y) })
    }
}

/// Whether a stone belongs to the engine or to its opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own = 1,
    Opponent = 2,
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
    /// A bit set of [`EXACTLY_FIVE`], [`RENJU`] and [`OTHER_RULES`].
    Rule,
    /// This key and those below are protocol extensions from the Yixin engine.
    TimeIncrement,
    MaxDepth,
    MaxNode,
    ThreadNum,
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
    /// `START N`, or `RECTSTART W,H`.
    Start {
        width: u32,
        height: u32,
    },
    Restart,
    /// Asks for the first move of a game.
    Begin,
    /// Gives the opponent's move, and asks for the engine's reply.
    Turn(Cell),
    /// Starts a list of stones, which replaces the position.
    Board,
    /// Starts a list of stones, under the swap2 opening rule.
    Swap2Board,
    /// `X,Y,WHO`: one stone in the list that follows `BOARD`.
    Stone(Cell, Owner),
    /// Ends the list of stones, and asks for a move.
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
    /// `YXSTOP`, an extension: move now.
    Stop,
    End,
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
            "START" => read(arguments, "START SIZE", whole.map(|size| start((size, size)))),
            "RECTSTART" => read(arguments, "RECTSTART WIDTH,HEIGHT", pair.map(start)),
            "RESTART" => bare("RESTART", Self::Restart),
            "BEGIN" => bare("BEGIN", Self::Begin),
            "TURN" => read(arguments, "TURN X,Y", cell.map(Self::Turn)),
            "BOARD" => bare("BOARD", Self::Board),
            "SWAP2BOARD" => bare("SWAP2BOARD", Self::Swap2Board),
            "DONE" => bare("DONE", Self::Done),
            "INFO" => info(arguments),
            "TAKEBACK" => read(arguments, "TAKEBACK X,Y", cell.map(Self::TakeBack)),
            "PLAY" => read(arguments, "PLAY X,Y", cell.map(Self::Play)),
            "ABOUT" => bare("ABOUT", Self::About),
            "YXSTOP" | "STOP" => bare("YXSTOP", Self::Stop),
            "END" => bare("END", Self::End),
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => {
                read(line, "X,Y,1 for an own stone or X,Y,2 for the opponent's", stone)
            }
            _ => Err(Malformed::Unknown(quoted(name))),
        }
    }
}

fn comma(input: &str) -> Parsed<'_, ()> {
    (space0, char(','), space0).map(drop).parse(input)
}

fn pair(input: &str) -> Parsed<'_, (u32, u32)> {
    separated_pair(whole, comma, whole).parse(input)
}

fn cell(input: &str) -> Parsed<'_, Cell> {
    pair.map(|(x, y)| Cell { x, y }).parse(input)
}

fn stone(input: &str) -> Parsed<'_, Command<'_>> {
    let owner = one_of_words(&[("1", Owner::Own), ("2", Owner::Opponent)]);
    (cell, preceded(comma, owner)).map(|(cell, owner)| Command::Stone(cell, owner)).parse(input)
}

fn info(arguments: &str) -> Result<Command<'_>, Malformed> {
    let (_, (key, value)) = (word, rest.map(str::trim)).parse(arguments).unwrap_or_default();
    let Some(key) = Key::named(key) else { return Ok(Command::OtherInfo { key, value }) };
    // Only `time_left` may be negative, which happens when the clock has run out.
    let number = integer(value).filter(|&number| number >= 0 || key == Key::TimeLeft);
    let number = number.ok_or_else(|| Malformed::Info(key, quoted(value)))?;
    Ok(Command::Info(key, number.max(0).try_into().unwrap_or(u64::MAX)))
}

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
    /// The answer to `ABOUT`. We print this reply but never parse it.
    About {
        name: &'a str,
        version: &'a str,
        author: &'a str,
    },
}

impl<'a> Reply<'a> {
    /// Reads one line. Other messages and chatter give `None`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let only_cell = |text: &str| Some(all_consuming(cell).parse(text.trim()).ok()?.1);
        let (text, name) = word(line).ok()?;
        match name.to_ascii_uppercase().as_str() {
            "OK" => Some(Self::Ok),
            "ERROR" => Some(Self::Error(text.trim())),
            "UNKNOWN" => Some(Self::Unknown(text.trim())),
            "SUGGEST" => only_cell(text).map(Self::Suggest),
            "MESSAGE" | "INFO" => progress(text),
            _ => only_cell(line).map(Self::Move),
        }
    }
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

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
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
            Self::Board => f.write_str("BOARD"),
            Self::Swap2Board => f.write_str("SWAP2BOARD"),
            Self::Stone(cell, owner) => write!(f, "{cell},{}", owner as u8),
            Self::Done => f.write_str("DONE"),
            Self::Info(key, value) => write!(f, "INFO {key} {value}"),
            Self::OtherInfo { key, value } => write!(f, "INFO {key} {value}"),
            Self::TakeBack(cell) => write!(f, "TAKEBACK {cell}"),
            Self::Play(cell) => write!(f, "PLAY {cell}"),
            Self::About => f.write_str("ABOUT"),
            Self::Stop => f.write_str("YXSTOP"),
            Self::End => f.write_str("END"),
        }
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
            Self::About { name, version, author } => {
                write!(f, r#"name="{name}", version="{version}", author="{author}""#)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_lines_print_as_they_were_read() {
        let commands = "START 20;RECTSTART 20,15;RESTART;BEGIN;TURN 10,9;BOARD;3,4,1;0,19,2;DONE;\
            INFO max_memory 83886080;INFO folder my games;TAKEBACK 1,2;PLAY 2,1;ABOUT;YXSTOP;END";
        for line in commands.split(';') {
            assert_eq!(Command::parse(line).unwrap().to_string(), line);
        }
        for line in ["OK", "9,10", "SUGGEST 1,2", "ERROR no", "MESSAGE depth 3 ev -M4"] {
            assert_eq!(Reply::parse(line).unwrap().to_string(), line);
        }
    }

    #[test]
    fn progress_is_read_in_each_common_spelling_and_chatter_is_no_move() {
        let progress =
            |depth, score| Some(Reply::Progress { depth: Some(depth), score: Some(score) });
        let score_alone = |score| Some(Reply::Progress { depth: None, score: Some(score) });
        for (line, expected) in [
            ("MESSAGE Speed 1M | Depth 14-22 | Eval -87 | Node 9K", progress(14, Score::Cp(-87))),
            ("MESSAGE dep 9-14 ev +v7 tm 40", progress(9, Score::Mate(7))),
            ("MESSAGE DEPTH: 10-20 | EVALUATION: 33 | TIME: 5", progress(10, Score::Cp(33))),
            ("MESSAGE depth=8, val=-120, nodes=5000", progress(8, Score::Cp(-120))),
            ("MESSAGE depth 8/11 score mate -6", progress(8, Score::Mate(-6))),
            ("MESSAGE (1) -M4 | 12-20 | H8 I9", progress(12, Score::Mate(-4))),
            ("MESSAGE multipv 1 ev 51 w 60.20 d 1.00 v 9K", score_alone(Score::Cp(51))),
            ("INFO EVAL +M3", score_alone(Score::Mate(3))),
            ("INFO DEPTH 7", Some(Reply::Progress { depth: Some(7), score: None })),
            ("MESSAGE depth 9-12 multipv 2 ev -400", None),
            ("MESSAGE (2) -400 | 12-20 | H8 I9", None),
            ("MESSAGE [Pondering] Depth 9-12 | Eval 400", None),
            ("MESSAGE eval 5m nodes", None),
            ("INFO SELDEPTH 20", None),
            ("MESSAGE 7,7", None),
            ("DEBUG depth 3 ev 1", None),
            ("7,7 8,7 9,9", None),
        ] {
            assert_eq!(Reply::parse(line), expected, "{line}");
        }
    }
}
