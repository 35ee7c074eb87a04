//! A review's findings as sentences, with the names and units that each game's players use.

use super::judgement::{Grade, Judgement, expected_result, is_won_on_discs};
use crate::api::Board;
use crate::api::appraisal::Value;
use crate::rules::{Move, Side};
use crate::search::{Bound, Score};

pub fn side_name(board: &Board, side: Side) -> &'static str {
    let names = match board.name() {
        "connect" => ["Red", "Yellow"],
        "quarto" => ["First player", "Second player"],
        "tictactoe" if board.parameter("n") < Some(5) => ["X", "O"],
        _ => ["Black", "White"],
    };
    names[side.index()]
}

/// A move as a sentence has it. In Connect-N a bare number would read as a count.
pub fn move_in_words(board: &Board, mv: Move) -> String {
    let column = if board.name() == "connect" { "column " } else { "" };
    format!("{column}{}", board.format_move(mv))
}

/// Prints hundredths as a decimal number.
pub(super) fn decimal(centi: i64) -> String {
    format!("{:.2}", centi as f64 / 100.0)
}

/// A value for the side to move, such as `+2.4 discs`, `62% winning chances` or `a win in 5 plies`.
pub fn value_in_words(board: &Board, value: Value) -> String {
    let bound = match value.proof {
        Some(Bound::Lower) => "at least ",
        Some(Bound::Upper) => "at most ",
        _ => "",
    };
    match value.score {
        Score::Mate(plies) => {
            let result = if plies > 0 { "win" } else { "loss" };
            let within = if value.is_exact() { "in" } else { "within" };
            let unit = if plies.abs() == 1 { "ply" } else { "plies" };
            format!("a {result} {within} {} {unit}", plies.abs())
        }
        Score::Centi(0) if value.proof.is_some() => format!("{bound}a draw"),
        Score::Centi(centi) if value.proof.is_some() && is_won_on_discs(board) => {
            format!("{bound}{:+} discs (proven)", centi / 100)
        }
        Score::Centi(centi) if is_won_on_discs(board) => {
            format!("{:+.1} discs", centi as f64 / 100.0)
        }
        Score::Centi(_) => {
            let percent = (100.0 * expected_result(board, value)).clamp(1.0, 99.0);
            format!("{percent:.0}% winning chances")
        }
    }
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

impl Judgement {
    /// Such as `g7 is a blunder: it leaves Black with -12.0 discs, where c5 gives +0.4 discs.`
    pub fn comment(&self) -> String {
        let Self { board, played, value, appraisal } = self;
        let (played, side) = (move_in_words(board, *played), side_name(board, self.side()));
        let left = format!("leaves {side} with {}", value_in_words(board, *value));
        let Some(grade) = self.grade() else { return format!("{played} {left}.") };
        let article = if grade == Grade::Inaccuracy { "an" } else { "a" };
        let (better, best) =
            (move_in_words(board, appraisal.pv[0]), value_in_words(board, appraisal.value));
        format!("{played} is {article} {}: it {left}, where {better} gives {best}.", grade.name())
    }
}
