//! What an exact solver is, and what its numbers mean.

use std::cmp::Ordering;

use super::book::Book;
use super::table::{Bounds, KeyForm, ProofTable};
use super::threats::{ForcedEnd, Threats};
use crate::rules::{Game, Move, Outcome, Side};
use crate::search::alphabeta::value;
use crate::search::alphabeta::value::Value;
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::{Score, Stopped, Worker};

/// The meaning of a solver's values. They are consecutive integers, 0 for a draw and positive for the mover's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// For games that the last mover wins. A quicker win has a higher value; see [`win_with`].
    Distance,
    /// Half the final margin.
    Margin,
}

/// The value on [`Scale::Distance`] of a win that ends with `spare` moves left, as
/// [`Game::remaining`] counts them.
///
/// `spare` has the same parity in all of one side's wins, so halving it loses no information.
#[inline(always)]
pub const fn win_with(spare: u32) -> i32 {
    1 + spare as i32 / 2
}

/// The value on [`Scale::Distance`] of a win in `plies`, when the game can last `remaining` more
/// plies. It is 0 if the game cannot last that long.
#[inline(always)]
pub const fn win_in(plies: u32, remaining: u32) -> i32 {
    (remaining + 2).saturating_sub(plies) as i32 / 2
}

/// On [`Scale::Distance`], the plies to the end of a game that is not drawn: odd for a win, even for a loss.
pub fn plies_to_end(value: i32, remaining: u32) -> u32 {
    let plies = remaining - 2 * (value.unsigned_abs() - 1);
    plies - u32::from(plies % 2 != u32::from(value > 0))
}

impl Scale {
    /// The values that a position can have, if its game is not over and can last `remaining` more moves.
    pub fn range(self, remaining: u32) -> Bounds {
        match self {
            Self::Distance => Bounds { lower: -win_in(2, remaining), upper: win_in(1, remaining) },
            Self::Margin => Bounds { lower: -32, upper: 32 },
        }
    }

    /// The solver value nearest to a heuristic search's `value`.
    pub fn nearest(self, value: Value) -> i32 {
        match self {
            Self::Margin => (value.clamp(-6400, 6400) + 100).div_euclid(200) as i32,
            Self::Distance if value::is_estimate(value) => 0,
            Self::Distance => {
                value.signum() as i32 * win_with((value.abs() - value::win(0)) as u32)
            }
        }
    }

    /// Converts an unproven solver value to the scale of heuristic searches.
    pub fn estimate(self, value: i32) -> Value {
        200 * Value::from(value)
    }

    pub fn score(self, value: i32, remaining: u32) -> Score {
        match (self, value.cmp(&0)) {
            (Self::Margin, _) | (_, Ordering::Equal) => Score::Centi(self.estimate(value)),
            (Self::Distance, _) => {
                Score::Mate(value.signum() * plies_to_end(value, remaining) as i32)
            }
        }
    }
}

/// A solver's quick ordering of a position's moves, before any proof.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The promising moves, best first. Others may be left out.
    pub favourites: Vec<Move>,
    /// The likeliest value.
    pub guess: i32,
}

/// How close a proof is, given how deep the heuristic search has got. It tells an agent how much to use the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solvability {
    /// The end is out of reach.
    Remote,
    /// A proof may come at any time, so the solver gets this percentage of the heuristic search's
    /// nodes.
    Possible(u64),
    /// Solving is now the better search, if the limits leave room to finish it.
    Near,
}

/// What a solver works with on one thread.
pub struct SolverContext<'a, 'w> {
    pub table: &'a ProofTable,
    pub worker: &'a mut Worker<'w>,
    /// Above 0, lines that are unlikely to matter may be skipped, and then nothing is proven.
    pub selectivity: u8,
}

/// Which of a node's moves a thread defers while another thread is searching them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Off,
    /// Defer all but the first move. That one is likely to settle the node, so threads search it
    /// together.
    LaterMoves,
    /// Defer any move. For nodes whose children are too small to share, where a second thread would
    /// only repeat the work.
    AllMoves,
}

impl Sharing {
    #[inline(always)]
    pub const fn later_moves_if(is_large: bool) -> Self {
        if is_large { Self::LaterMoves } else { Self::Off }
    }
}

/// How a node of a solver tries its moves.
#[derive(Clone, Copy)]
pub struct MoveLoop {
    pub alpha: i32,
    /// A lower bound on the node's value that is known before trying the moves.
    pub floor: i32,
    pub sharing: Sharing,
}

impl MoveLoop {
    /// Tries the queued moves until the `value` of one exceeds `alpha`. Returns the greatest value,
    /// and that move.
    ///
    /// `key` gives the key by which other threads know a move's child node.
    #[inline(always)]
    pub fn take<'w, S: Abdada<'w>, const CAPACITY: usize>(
        self,
        search: &mut S,
        queue: &mut MoveQueue<CAPACITY>,
        key: impl Fn(Move) -> u64,
        value: impl Fn(&mut S, Move) -> Result<i32, Stopped>,
    ) -> Result<(i32, Option<Move>), Stopped> {
        let in_team = self.sharing != Sharing::Off && search.worker().has_team();
        let (mut greatest, mut may_defer) = (self.floor, self.sharing == Sharing::AllMoves);
        while let Some(picked) = queue.pop() {
            let mv = picked.mv();
            let found = if !in_team {
                value(search, mv)?
            } else if may_defer && picked.is_fresh() && search.worker().is_busy(key(mv)) {
                queue.defer(picked);
                continue;
            } else {
                search.shared(key(mv), |search| value(search, mv))?
            };
            if found > self.alpha {
                return Ok((found, Some(mv)));
            }
            (greatest, may_defer) = (greatest.max(found), true);
        }
        Ok((greatest, None))
    }
}

/// Proves the values of one game's positions, with a recursion of its own. It is never given a finished game.
pub trait Solver<G: Game>: Send + Sync {
    const SCALE: Scale = Scale::Distance;

    /// Proves whether the mover's value exceeds `alpha`.
    ///
    /// Returns a lower bound above `alpha` if so, else an upper bound at or below it.
    fn prove(
        &self,
        game: &G,
        context: SolverContext,
        position: &G::Position,
        alpha: i32,
    ) -> Result<i32, Stopped>;

    fn survey(
        &self,
        game: &G,
        context: SolverContext,
        position: &G::Position,
    ) -> Result<Survey, Stopped>;

    fn key_form(&self, game: &G) -> KeyForm;

    /// A win for `attacker`, who need not be the mover, by forcing moves alone. `None` if there is
    /// none, or if the game has no threat search.
    fn forced_win(
        &self,
        _game: &G,
        _context: SolverContext,
        _position: &G::Position,
        _attacker: Side,
        _threats: Threats,
    ) -> Result<Option<ForcedEnd>, Stopped> {
        Ok(None)
    }

    /// Bounds on the value that need no search.
    fn static_bounds(&self, _game: &G, _position: &G::Position) -> Bounds {
        Bounds::UNKNOWN
    }

    /// All that is known of a value without searching. This alone may be given a finished game.
    #[inline(never)]
    fn evident_bounds(&self, game: &G, position: &G::Position) -> Bounds {
        match game.outcome(position) {
            Some(outcome) => Bounds::exactly(self.final_value(game, position, outcome)),
            None => Self::SCALE
                .range(game.remaining(position))
                .narrowed(self.static_bounds(game, position)),
        }
    }

    /// The selective solves to run before the exact one, to speed it up. The most selective comes first.
    fn selectivities(&self, _game: &G, _position: &G::Position) -> &'static [u8] {
        &[]
    }

    /// How sure a selective solve at `selectivity` is, as a percentage from 1 to 99.
    fn certainty(&self, _selectivity: u8) -> u8 {
        1
    }

    /// The built-in table of proven opening moves.
    fn book(&self) -> Book<'static> {
        Book::default()
    }

    fn solvability(&self, game: &G, position: &G::Position, depth: u32) -> Solvability;

    /// The mover's value in a finished game.
    fn final_value(&self, game: &G, position: &G::Position, outcome: Outcome) -> i32 {
        if outcome == Outcome::Draw { 0 } else { -win_with(game.remaining(position)) }
    }

    /// The score that the game's players would quote for a value, if they have such a measure.
    fn customary_score(&self, _value: i32) -> Option<i32> {
        None
    }
}
