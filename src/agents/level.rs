//! Levels: `best` with a person's weaknesses. It searches shallowly, overlooks moves, and cannot tell
//! near-equal ones apart.
//!
//! Nothing here is measured in time or in one game's units, so a level is the same on any machine.

use std::ops::RangeInclusive;

use rand::RngExt;

use crate::rules::Move;
use crate::rules::random::{Rng, seeded};
use crate::search::ranking::{Search, ranked_lines};
use crate::search::{Bound, Choice, Limits, Line, Score, Task};

/// The level with no handicap.
pub const FULL_LEVEL: usize = 10;
pub const LEVELS: RangeInclusive<usize> = 1..=FULL_LEVEL;

/// The choice is among this many of the best moves.
const CANDIDATES: usize = 6;

/// The weaknesses of one level.
#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    depth: u32,
    /// A node limit, for positions with many moves.
    nodes: u64,
    /// The probability that each legal move is considered.
    notice_chance: f64,
    /// How far a score may be misjudged, in units of the usual gap between the best move and another.
    noise: f64,
}

const fn handicap(depth: u32, nodes: u64, notice_chance: f64, noise: f64) -> Handicap {
    Handicap { depth, nodes, notice_chance, noise }
}

const HANDICAPS: [Handicap; FULL_LEVEL - 1] = [
    handicap(1, 1_000, 0.25, 2.0),
    handicap(1, 1_000, 0.45, 1.5),
    handicap(2, 2_000, 0.6, 1.2),
    handicap(2, 2_000, 0.75, 1.0),
    handicap(3, 3_000, 0.88, 0.9),
    handicap(3, 4_000, 0.97, 0.8),
    handicap(4, 6_000, 1.0, 0.6),
    handicap(5, 10_000, 1.0, 0.42),
    handicap(7, 20_000, 1.0, 0.25),
];

impl Handicap {
    /// `None` at full strength.
    pub fn of_level(level: usize) -> Option<Self> {
        HANDICAPS.get(level.checked_sub(1)?).copied()
    }

    /// Chooses among the `legal` moves by running `search` on a more limited version of `task`.
    pub fn choose(self, legal: Vec<Move>, task: &Task, search: &mut Search) -> Option<Choice> {
        let mut rng = seeded(task.seed);
        let allowed = if task.search_moves.is_empty() { &legal } else { &task.search_moves };
        let noticed = self.notice(allowed, &mut rng);
        let saw_all = noticed.len() == allowed.len();
        let limits = Limits {
            depth: Some(task.limits.depth.map_or(self.depth, |depth| depth.min(self.depth))),
            nodes: Some(task.limits.nodes.map_or(self.nodes, |nodes| nodes.min(self.nodes))),
            ..task.limits
        };
        let lesser = Task {
            threads: 1,
            proof_book: false,
            own_book: false,
            ..task.narrowed(limits, noticed)
        };
        let (choice, lines) = ranked_lines(&lesser, CANDIDATES, search)?;
        let place = self.misjudge(&lines, &mut rng);
        let Some(line) = lines.into_iter().nth(place) else { return Some(choice) };
        let mv = line.moves[0];
        let line = if saw_all && place == 0 { Some(line) } else { as_one_of_many(line) };
        Some(Choice { mv, line, nodes: choice.nodes })
    }

    /// A random subset of `moves` to consider, never empty.
    fn notice(self, moves: &[Move], rng: &mut Rng) -> Vec<Move> {
        let mut noticed = moves.to_vec();
        noticed.retain(|_| rng.random_bool(self.notice_chance));
        if noticed.is_empty() {
            noticed.push(moves[rng.random_range(0..moves.len() as u32) as usize]);
        }
        noticed
    }

    /// The index of the best line once noise is added to the scores. A forced win or loss that the
    /// search found is never misjudged.
    fn misjudge(self, lines: &[Line], rng: &mut Rng) -> usize {
        let estimate = |line: &Line| match line.score {
            Score::Centi(value) => Some(value),
            Score::Mate(_) => None,
        };
        let scores: Vec<i64> = lines.iter().map_while(estimate).collect();
        let Some(best) = scores.first() else { return 0 };
        let usual_gap = (best - scores[scores.len() / 2]).max(1) as f64;
        // The difference of two uniform random numbers makes small errors likelier than large ones.
        let mut error =
            || (rng.random::<f64>() - rng.random::<f64>()) * self.noise * usual_gap * 2.0;
        let seeming = scores.iter().map(|&score| score as f64 + error());
        seeming.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
    }
}

/// Adapts a move's `line` to describe the whole position, for which the move's proven score is only
/// a lower bound. `None` if that score is a loss or an upper bound. Estimates are unchanged.
fn as_one_of_many(line: Line) -> Option<Line> {
    match (line.certainty, line.score, line.bound) {
        (None, ..) => Some(line),
        (_, Score::Mate(..0), _) | (_, _, Bound::Upper) => None,
        _ => Some(Line { bound: Bound::Lower, ..line }),
    }
}
