//! The text review of a game: each move's loss and the better move, then each side's total.

use super::job::{Finding, Played};
use crate::rules::Side;
use crate::search::Score;

/// The total value that each side's moves have lost so far.
#[derive(Default)]
pub struct Review {
    losses: [i64; 2],
    blunders: [u32; 2],
    /// Moves that missed a forced win or allowed one, and are not proven blunders.
    oversights: [u32; 2],
}

impl Review {
    /// Adds a move to the totals, and returns its table row. The heading comes before a game's
    /// first move, and the totals after its last.
    pub fn add(&mut self, finding: &Finding, played: Played, all: bool) -> String {
        let (board, mut lines) = (&finding.job.board, Vec::new());
        if played.ply == 1 {
            *self = Self::default();
            lines
                .push(format!("line {}\n ply  move       value    loss  better", finding.job.line));
        }
        self.losses[board.side().index()] += finding.loss().unwrap_or(0);
        self.blunders[board.side().index()] += u32::from(finding.is_blunder());
        let [best, found] = [finding.appraisal.value, finding.played_value()].map(|it| it.score);
        let is_oversight = matches!(
            (best, found),
            (Score::Mate(1..), Score::Centi(_)) | (Score::Centi(_), Score::Mate(..0))
        );
        self.oversights[board.side().index()] += u32::from(is_oversight && !finding.is_blunder());
        let (side, mv, value) =
            (board.side().symbol(), board.format_move(played.mv), finding.played_value());
        let loss = finding.loss().filter(|&loss| loss > 0).map(units).unwrap_or_default();
        let line =
            format!("{:>4}  {side} {mv:<4} {value:>9} {loss:>7}  {}", played.ply, advice(finding));
        lines.push(line.trim_end().to_owned());
        lines.extend(all.then(|| format!("      {}", finding.every_value())));
        lines.extend(played.is_last.then(|| self.totals().join("\n")));
        lines.join("\n")
    }

    pub fn totals(&self) -> [String; 2] {
        [Side::First, Side::Second].map(|side| {
            let (loss, blunders) = (units(self.losses[side.index()]), self.blunders[side.index()]);
            let plural = if blunders == 1 { "" } else { "s" };
            let total =
                format!("{} lost {loss} in all, with {blunders} blunder{plural}", side.symbol());
            match self.oversights[side.index()] {
                0 => total,
                count => format!("{total}; forced wins missed or allowed: {count}"),
            }
        })
    }
}

/// The better move and its value, if there was one.
pub fn advice(finding: &Finding) -> String {
    let best = finding.appraisal.value;
    let is_worse = finding.played_value().score.merit() < best.score.merit();
    let verdict = if finding.is_blunder() { "  blunder" } else { "" };
    let better = if is_worse || finding.is_blunder() { finding.best() } else { None };
    better.map(|mv| format!("{mv} {best}{verdict}")).unwrap_or_default()
}

pub fn units(centi: i64) -> String {
    format!("{:.2}", centi as f64 / 100.0)
}
