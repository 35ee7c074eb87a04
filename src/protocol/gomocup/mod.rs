//! The Gomocup protocol, between a gomoku manager and its engine, or "brain".

mod command;
mod reply;

use std::fmt;

pub use command::{Command, Key, List, Malformed, Owner};
use nom::Parser;
use nom::character::complete::{char, space0, u32 as whole};
use nom::sequence::separated_pair;
pub use reply::{Reply, cells_of};

use super::words::Parsed;
use crate::rules::Square;
use crate::rules::grid::Frame;

/// The length of a winning line, which the protocol cannot change.
pub const LINE_LENGTH: u32 = 5;

/// The time in milliseconds that the protocol uses to mean "no limit".
pub const UNLIMITED: u64 = i32::MAX as u64;

/// The values of [`Key::Rule`]: five or more in a row win, exactly five win, and renju.
pub const FREESTYLE: u64 = 0;
pub const EXACTLY_FIVE: u64 = 1;
pub const RENJU: u64 = 4;
/// Renju's number in Yixin's protocol, which has no continuous game.
pub const YIXIN_RENJU: u64 = 2;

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

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::native::Score;

    #[test]
    fn plain_lines_print_as_they_were_read() {
        let commands = "START 20;RECTSTART 20,15;RESTART;BEGIN;TURN 10,9;BOARD;3,4,1;0,19,2;DONE;\
            INFO max_memory 83886080;INFO folder my games;TAKEBACK 1,2;PLAY 2,1;ABOUT;YXSTOP;END;\
            SWAP2BOARD;7,7;YXBOARD;YXNBEST 3;YXSHOWFORBID;YXSHOWINFO;YXHASHCLEAR";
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
            ("7,7,1", None),
            ("7,7th", None),
            ("7,8 (depth 9)", Some(Reply::Move(Cell { x: 7, y: 8 }))),
        ] {
            assert_eq!(Reply::parse(line), expected, "{line}");
        }
    }
}
