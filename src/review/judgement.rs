//! Grades one move by how much it lowered its player's expected result.

use serde::Serialize;

use crate::api::Board;
use crate::api::appraisal::{Appraisal, Value};
use crate::rules::{Move, Side};
use crate::search::Score;

/// A score this much higher multiplies the odds of winning by e. The networks are trained on the
/// first scale. The second scale, six discs, is for a game that is won by counting discs.
const ODDS_SCALE: f64 = 200.0;
const ODDS_SCALE_IN_DISCS: f64 = 600.0;
/// The least fall in the expected result that earns each grade. A smaller one may be noise.
const LEAST_FALLS: [(Grade, f64); 3] =
    [(Grade::Blunder, 0.30), (Grade::Mistake, 0.20), (Grade::Inaccuracy, 0.10)];
/// Losing this many hundredths of a disc is an inaccuracy even in a game that is already decided.
const LEAST_PROVEN_DISC_LOSS: i64 = 200;
const LEAST_ESTIMATED_DISC_LOSS: i64 = 600;
/// A win in more plies than this is so distant that a short search may no longer see it, even after
/// a move that keeps the win.
const FARTHEST_PLAIN_WIN: i32 = 15;
/// A loss in at most this many plies is one that any opponent will find.
const FARTHEST_OBVIOUS_LOSS: i32 = 4;
/// The expected result, against a fallible opponent, of a bad position whose end is still far off.
/// So a move that allows an obvious loss is a mistake, even if the position was already lost in
/// theory.
const PRACTICAL_CHANCE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Inaccuracy,
    Mistake,
    Blunder,
}

/// The result that the mover can expect from `value`: 0 for a loss, ½ for a draw and 1 for a win.
pub fn expected_result(board: &Board, value: Value) -> f64 {
    let scale = if is_won_on_discs(board) { ODDS_SCALE_IN_DISCS } else { ODDS_SCALE };
    match value.score {
        Score::Mate(plies) => f64::from(plies > 0),
        Score::Centi(centi) => 1.0 / (1.0 + (-centi as f64 / scale).exp()),
    }
}

pub(super) fn is_won_on_discs(board: &Board) -> bool {
    board.diagram().points.is_some()
}

/// A move that was played, with a search's assessment of it.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The position before the move.
    pub board: Board,
    pub played: Move,
    /// The value of the move that was played.
    pub value: Value,
    pub appraisal: Appraisal,
}

impl Judgement {
    /// `appraisal` is of `board`, with `played` in its scope.
    pub fn new(board: Board, played: Move, appraisal: Appraisal) -> Self {
        let value = appraisal.value_of(played).unwrap_or(appraisal.value);
        Self { board, played, value, appraisal }
    }

    pub fn side(&self) -> Side {
        self.board.side()
    }

    /// The mover's expected result with the best move, and with the move that was played.
    pub fn expected_results(&self) -> [f64; 2] {
        let after = expected_result(&self.board, self.value);
        let before = match (self.appraisal.value.score, self.value.score, self.value.proof) {
            (Score::Mate(plies), Score::Centi(_), None) if plies > FARTHEST_PLAIN_WIN => 0.5,
            _ => expected_result(&self.board, self.appraisal.value),
        };
        let loses_within = |value: Value, most: i32| matches!(value.score, Score::Mate(plies) if (-most..0).contains(&plies));
        let gives_up = loses_within(self.value, FARTHEST_OBVIOUS_LOSS)
            && !loses_within(self.appraisal.value, FARTHEST_PLAIN_WIN);
        [before.max(if gives_up { PRACTICAL_CHANCE } else { after }), after]
    }

    pub(super) fn fall(&self) -> f64 {
        let [before, after] = self.expected_results();
        before - after
    }

    /// `None` for a move that is as good as the best, as far as the search can tell.
    pub fn grade(&self) -> Option<Grade> {
        let best = self.appraisal.value;
        if best.is_thrown_away_by(self.value) {
            return Some(Grade::Blunder);
        }
        let by_fall = LEAST_FALLS.iter().find(|it| self.fall() >= it.1).map(|it| it.0);
        let least = match best.settles(self.value) {
            true => LEAST_PROVEN_DISC_LOSS,
            false => LEAST_ESTIMATED_DISC_LOSS,
        };
        let loses_discs = is_won_on_discs(&self.board) && best.loss(self.value) >= Some(least);
        by_fall.or(loses_discs.then_some(Grade::Inaccuracy))
    }

    /// What a graded move lost, in hundredths of a disc or, in other games, of a point. A win is
    /// worth one point. A move with no grade lost nothing.
    pub fn loss(&self) -> i64 {
        match self.grade() {
            None => 0,
            Some(_) if is_won_on_discs(&self.board) => {
                self.appraisal.value.loss(self.value).unwrap_or(0)
            }
            Some(_) => (100.0 * self.fall()).round() as i64,
        }
    }

    /// The moves that the engine prefers, if the move that was played has a grade.
    pub fn better_line(&self) -> &[Move] {
        if self.grade().is_some() { &self.appraisal.pv } else { &[] }
    }
}
