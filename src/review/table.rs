//! A review as a table of text, with a row for each move and then each side's totals.

use super::words::decimal;
use super::{Judgement, Totals};
use crate::rules::Side;

/// `line` is where the game starts in its file.
pub fn heading(line: usize) -> String {
    format!("line {line}\n ply  move       value    loss  better")
}

/// The row of move number `ply`. With `all`, a second line has the value of every move.
pub fn row(ply: usize, judgement: &Judgement, all: bool) -> String {
    let Judgement { board, played, value, appraisal } = judgement;
    let mut row =
        format!("{ply:>4}  {} {:<4} {value:>9}", board.side().symbol(), board.format_move(*played));
    if let Some(grade) = judgement.grade() {
        let (loss, better) = (decimal(judgement.loss()), board.format_move(appraisal.pv[0]));
        row += &format!(" {loss:>7}  {better} {}  {}", appraisal.value, grade.name());
    }
    if all {
        row += &format!("\n      {}", appraisal.listed(board));
    }
    row
}

pub fn totals(judgements: &[Judgement]) -> String {
    let line = |side: Side| format!("{} {}", side.symbol(), Totals::of(judgements, side));
    [Side::First, Side::Second].map(line).join("\n")
}

pub fn whole(line: usize, judgements: &[Judgement], all: bool) -> String {
    let rows = (1..).zip(judgements).map(|(ply, judgement)| row(ply, judgement, all));
    let lines: Vec<String> =
        [heading(line)].into_iter().chain(rows).chain([totals(judgements)]).collect();
    lines.join("\n")
}
