//! Builds reported lines from the bounds of a proof, so that they claim no more than is proven.

use crate::rules::Move;
use crate::search::proof::root::Candidate;
use crate::search::proof::solver::Scale;
use crate::search::proof::table::Bounds;
use crate::search::{Bound, Line, Score};

/// Builds the reported lines of one position.
///
/// A `ceiling` is a proven upper bound. For the best line it bounds the whole position, since
/// another move may yet prove better. For any other line it bounds that line's move.
#[derive(Clone, Copy)]
pub struct Certifier {
    pub scale: Scale,
    /// The most moves that the game can still last.
    pub remaining: u32,
    pub max_depth: u32,
}

impl Certifier {
    pub fn proven(self, value: i32, bound: Bound, moves: Vec<Move>) -> Line {
        let score = self.scale.score(value, self.remaining);
        let depth = self.max_depth.min(match score {
            Score::Mate(plies) => plies.unsigned_abs(),
            Score::Centi(_) => self.remaining,
        });
        Line { depth, seldepth: depth, score, bound, certainty: Line::PROVEN, moves }
    }

    /// The line for a move whose bounds rule out a win or a loss.
    pub fn bounded(self, Candidate { mv, bounds }: Candidate, ceiling: i32) -> Line {
        match bounds.lower {
            lower if lower == ceiling => self.proven(lower, Bound::Exact, vec![mv]),
            lower @ 0.. => self.proven(lower, Bound::Lower, vec![mv]),
            _ => self.proven(ceiling, Bound::Upper, vec![mv]),
        }
    }

    /// A heuristic search's `line`, corrected by the proven `bounds` of its move.
    pub fn corrected(self, line: Line, Bounds { lower, upper }: Bounds, ceiling: i32) -> Line {
        let score_of = |value| self.scale.score(value, self.remaining);
        let claimed = line.score.merit();
        let [least, most, top] = [lower, upper, ceiling].map(|value| score_of(value).merit());
        let instead = |value, bound| self.proven(value, bound, vec![line.moves[0]]);
        match (line.certainty == Line::PROVEN).then_some(line.bound) {
            Some(Bound::Exact) => line,
            Some(Bound::Lower) if claimed == top => Line { bound: Bound::Exact, ..line },
            Some(Bound::Upper) if claimed == least => Line { bound: Bound::Exact, ..line },
            _ if lower == ceiling => instead(lower, Bound::Exact),
            _ if claimed < least => instead(lower, Bound::Lower),
            _ if claimed <= most => line,
            _ if upper == ceiling => instead(upper, Bound::Upper),
            // `upper` bounds only this move, so the line claims no bound on the position.
            None if upper >= 0 || self.scale == Scale::Margin => {
                Line { score: score_of(upper), ..line }
            }
            None if ceiling < 0 => instead(ceiling, Bound::Upper),
            _ => line,
        }
    }
}
