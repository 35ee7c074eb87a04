//! Summarises the judgements of a whole game.

use std::fmt;

use super::judgement::{Grade, Judgement, is_won_on_discs};
use super::words::decimal;
use crate::rules::Side;

/// A player whose expected result is at least this is still in the game.
const LEAST_HOPE: f64 = 0.4;

/// One side's graded moves, and what they lost together.
pub struct Totals {
    loss: i64,
    unit: &'static str,
    grades: Vec<Grade>,
}

impl Totals {
    pub fn of(judgements: &[Judgement], side: Side) -> Self {
        let own = judgements.iter().filter(|it| it.side() == side);
        let is_in_discs = judgements.first().is_some_and(|it| is_won_on_discs(&it.board));
        Self {
            loss: own.clone().map(Judgement::loss).sum(),
            unit: if is_in_discs { "discs" } else { "points" },
            grades: own.filter_map(Judgement::grade).collect(),
        }
    }
}

/// Such as `lost 12.40 discs in all, with 1 blunder, 0 mistakes and 2 inaccuracies`.
impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let count = |grade: Grade, plural: &str| {
            let count = self.grades.iter().filter(|&&it| it == grade).count();
            format!("{count} {}", if count == 1 { grade.name() } else { plural })
        };
        write!(
            out,
            "lost {} {} in all, with {}, {} and {}",
            decimal(self.loss),
            self.unit,
            count(Grade::Blunder, "blunders"),
            count(Grade::Mistake, "mistakes"),
            count(Grade::Inaccuracy, "inaccuracies"),
        )
    }
}

/// The index of the move that lost the game. That is the losing side's last graded move that turned
/// a position it could still hold into a bad one. If there is no such move, it is that side's worst
/// move.
pub fn turning_point(judgements: &[Judgement]) -> Option<usize> {
    let last = judgements.last()?;
    let loser = match last.expected_results()[1] {
        ..0.45 => last.side(),
        0.55.. => last.side().opponent(),
        _ => return None,
    };
    let errors =
        judgements.iter().enumerate().filter(|(_, it)| it.side() == loser && it.grade().is_some());
    let is_decisive = |(_, it): &(usize, &Judgement)| {
        let [before, after] = it.expected_results();
        before >= LEAST_HOPE && after < 0.5
    };
    let worst = || errors.clone().max_by(|a, b| a.1.fall().total_cmp(&b.1.fall()));
    errors.clone().rfind(is_decisive).or_else(worst).map(|(index, _)| index)
}
