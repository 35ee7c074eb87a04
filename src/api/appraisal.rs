//! What a position and its moves are worth, as far as a limited search can tell.

use std::ops::RangeInclusive;

use super::Board;
use crate::rules::{Move, Outcome};
use crate::search::{Bound, Line, Score};

/// A score, and what is proven of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub score: Score,
    /// Whether the score is exact or a bound; `None` if it is only an estimate.
    pub proof: Option<Bound>,
}

impl Value {
    pub(super) fn of(line: &Line) -> Self {
        Self { score: line.score, proof: (line.certainty == Line::PROVEN).then_some(line.bound) }
    }

    /// The value of a finished game. In a game won on points, the empty cells count for the winner.
    pub fn of_finished(board: &Board, outcome: Outcome) -> Self {
        let diagram = board.diagram();
        let score = match (outcome, diagram.points) {
            (Outcome::Draw, _) => Score::Centi(0),
            (Outcome::Win(_), None) => Score::Mate(0),
            (Outcome::Win(winner), Some([x, o])) => {
                let margin = diagram.grid.cells().count() as i64 - 2 * i64::from(x.min(o));
                Score::Centi(if winner == board.side() { 100 * margin } else { -100 * margin })
            }
        };
        Self { score, proof: Some(Bound::Exact) }
    }

    /// Caps a move's value at that of the `best` move, if the latter is proven exact.
    pub(super) fn within(self, best: Self) -> Self {
        let is_refuted = best.is_exact() && self.score.merit() > best.score.merit();
        if is_refuted { Self { proof: Some(Bound::Upper), ..best } } else { self }
    }

    pub fn is_exact(self) -> bool {
        self.proof == Some(Bound::Exact)
    }

    /// The results that no proof rules out: -1 for a loss, 0 for a draw and 1 for a win.
    pub fn results(self) -> RangeInclusive<i64> {
        match (self.score, self.proof) {
            (_, None) => -1..=1,
            (Score::Mate(1..), _) => 1..=1,
            (Score::Mate(_), _) => -1..=-1,
            (Score::Centi(value), Some(Bound::Exact)) => value.signum()..=value.signum(),
            (Score::Centi(value), Some(Bound::Lower)) => value.signum()..=1,
            (Score::Centi(value), Some(Bound::Upper)) => -1..=value.signum(),
        }
    }

    /// How much worse the `played` move's value is than this one. `None` if either is a mate score.
    pub fn loss(self, played: Self) -> Option<i64> {
        let (Score::Centi(best), Score::Centi(played)) = (self.score, played.score) else {
            return None;
        };
        Some((best - played).max(0))
    }

    /// Whether a `played` move provably has a worse result than this value.
    pub fn is_thrown_away_by(self, played: Self) -> bool {
        played.results().end() < self.results().start()
    }

    /// Whether this value and `played` are proven well enough that [`Self::loss`] and
    /// [`Self::is_thrown_away_by`] give the same answers as a solver would.
    pub fn settles(self, played: Self) -> bool {
        let is_lost = matches!(self.score, Score::Mate(..=0));
        let has_proven_end = matches!(played.score, Score::Mate(_)) && played.proof.is_some();
        self.is_exact() && (is_lost || has_proven_end || played.is_exact())
    }
}

/// Which moves are to be valued, besides the best.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub every_move: bool,
    /// How many of the next best moves to value, if the limits allow.
    pub alternatives: usize,
    pub played: Option<Move>,
}

#[derive(Clone, Debug)]
pub struct Appraisal {
    pub value: Value,
    /// The expected moves; none if the game is over.
    pub pv: Vec<Move>,
    pub depth: u32,
    pub nodes: u64,
    /// The best move, then the other moves in the [`Scope`], best first.
    pub moves: Vec<(Move, Value)>,
    /// The principal variation of each of those moves. Moves that are symmetric to each other have
    /// only one between them.
    pub lines: Vec<Vec<Move>>,
}

impl Appraisal {
    pub fn value_of(&self, mv: Move) -> Option<Value> {
        self.moves.iter().find(|it| it.0 == mv).map(|it| it.1)
    }

    /// The moves and their values as text, such as `f5 +0.85, d6 +0.20`.
    pub fn listed(&self, board: &Board) -> String {
        let named = |&(mv, value)| format!("{} {value}", board.format_move(mv));
        self.moves.iter().map(named).collect::<Vec<_>>().join(", ")
    }
}

/// Prints an estimate as `+0.85`, a proven score as `=+4.00`, a forced loss as `-M7`, and a bound
/// as `<=-M40`.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mark = match (self.proof, self.score) {
            (None, _) | (Some(Bound::Exact), Score::Mate(_)) => "",
            (Some(Bound::Exact), _) => "=",
            (Some(Bound::Lower), _) => ">=",
            (Some(Bound::Upper), _) => "<=",
        };
        f.pad(&match self.score {
            Score::Centi(value) => format!("{mark}{:+.2}", value as f64 / 100.0),
            Score::Mate(plies) => {
                format!("{mark}{}M{}", if plies > 0 { '+' } else { '-' }, plies.abs())
            }
        })
    }
}
