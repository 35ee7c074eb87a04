//! What a search is asked, and what it answers.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Clock;
use super::watch::Watch;
use crate::rules::{Game, Move};

/// When to stop. The first limit reached ends the search; with none it goes on until it has nothing left to find.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The time for the move. All of it is used, unless the result is proven sooner.
    pub movetime: Option<Duration>,
    /// The mover's clock.
    pub clock: Option<Clock>,
    /// In plies, not counting passes. It limits the solver too.
    pub depth: Option<u32>,
    /// The most positions to visit. With one thread the result is then the same on any machine.
    pub nodes: Option<u64>,
}

impl Limits {
    /// A limit of time alone.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// A limit of plies alone.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// A limit of nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }
}

/// One request for a move.
pub struct Task<'a> {
    pub limits: Limits,
    /// The legal moves to choose among; empty means all.
    pub search_moves: Vec<Move>,
    /// The moment from which time limits count.
    pub started: Instant,
    /// Ends the search when raised.
    pub stop: &'a AtomicBool,
    pub threads: usize,
    /// How many of the best lines to report.
    pub multi_pv: usize,
    /// Whether built-in tables of proven values may be used.
    pub proof_book: bool,
    /// Whether the built-in opening book, whose values are estimates, may be used.
    pub own_book: bool,
    /// Fixes every random choice in this search.
    pub seed: u64,
    /// Is called with each line as the search deepens, on the thread that asked for the move.
    pub on_report: &'a dyn Fn(&Report),
    pub watch: Option<&'a Watch>,
}

impl<'a> Task<'a> {
    /// A silent task for one thread that starts now.
    pub fn new(limits: Limits) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            limits,
            search_moves: Vec::new(),
            started: Instant::now(),
            stop: &NEVER,
            threads: 1,
            multi_pv: 1,
            proof_book: true,
            own_book: false,
            seed: 0,
            on_report: &|_| (),
            watch: None,
        }
    }

    /// The same task, but with these limits and these moves to choose among.
    pub fn narrowed(&self, limits: Limits, search_moves: Vec<Move>) -> Self {
        Self { limits, search_moves, ..*self }
    }

    /// The moves to choose among, in the game's order. There is at least one, unless the game is over.
    pub fn root_moves<G: Game>(&self, game: &G, position: &G::Position) -> Vec<Move> {
        let chosen: Vec<Move> =
            game.moves(position).filter(|mv| self.search_moves.contains(mv)).collect();
        if chosen.is_empty() { game.moves(position).collect() } else { chosen }
    }

    /// Whether searching would only waste time on the clock, since all the moves are the same up to symmetry.
    pub fn has_no_choice<G: Game>(&self, game: &G, position: &G::Position) -> bool {
        self.limits.clock.is_some() && {
            let moves = self.root_moves(game, position);
            let mut children = moves.iter().map(|&mv| game.canonical(&game.play(position, mv)));
            let first = children.next();
            children.all(|child| Some(child) == first)
        }
    }
}

/// A score for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// In hundredths of the game's unit, which in Othello is a disc. A proven draw is 0.
    Centi(i64),
    /// The game ends in this many plies: in a win if positive, in a loss if negative.
    Mate(i32),
}

impl Score {
    /// A number that is greater for a better score.
    pub(crate) fn merit(self) -> i64 {
        match self {
            Self::Centi(value) => value,
            Self::Mate(plies) => i64::from(plies.signum()) * i64::MAX - i64::from(plies),
        }
    }
}

/// Whether a score is the true value, or a bound on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    Lower,
    Upper,
}

/// A line of play, with the search's score for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub depth: u32,
    /// The deepest ply reached.
    pub seldepth: u32,
    pub score: Score,
    pub bound: Bound,
    /// Set if the search reached the end of the game: [`Line::PROVEN`], or a lesser percentage if
    /// it was selective.
    ///
    /// A bound or value proven by the best line holds for the position, not only for the line's
    /// first move.
    pub certainty: Option<u8>,
    /// A legal sequence of moves from the searched position, never empty.
    pub moves: Vec<Move>,
}

impl Line {
    /// The certainty of a score, or a bound, that is proven.
    pub const PROVEN: Option<u8> = Some(100);
}

/// A line reported by a running search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// 1 for the best line.
    pub rank: usize,
    pub line: Line,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// The answer to a [`Task`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub mv: Move,
    /// The line that starts with `mv`, if the agent searched one.
    pub line: Option<Line>,
    pub nodes: u64,
}

/// A count divided by a time.
pub fn per_second(count: u64, elapsed: Duration) -> u64 {
    (u128::from(count) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
