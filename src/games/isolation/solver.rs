//! The exact solver for Knight's Isolation.
//!
//! Its values count plies from the position, not cells left, so that cells that neither knight can
//! reach may be dropped from a position without changing its value.

use super::evaluation::{Evaluation, Model, promise};
use super::reach::Flood;
use super::rules::{Isolation, Knights, UNPLACED};
use super::walk::{self, JUMPS, by_warnsdorff, walk_bound};
use crate::rules::bits::Bits;
use crate::rules::{Game, Move};
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::proof::solver::{
    MoveLoop, Sharing, Solvability, Solver, SolverContext, Survey, win_in,
};
use crate::search::proof::table::{Bounds, Fact, Key, KeyForm};
use crate::search::{Stopped, Worker};

/// A win in `p` plies is worth `HORIZON - p` and a loss the negative of that. No game lasts this long.
const HORIZON: i32 = 200;
/// From this many open cells up, the evaluation orders the moves.
const EVALUATED_CELLS: u32 = 20;
/// From this many open cells up, threads divide a node's moves among them.
const TEAM_CELLS: u32 = 24;
/// The number of cells on the largest board, and so the most moves that an unplaced knight has.
const CELLS: usize = 11 * 11;

pub struct Regions {
    flood: Flood,
    evaluation: Evaluation,
    /// Whether a half turn of the board moves every cell.
    has_mirror: bool,
}

impl Regions {
    pub fn new(game: &Isolation, model: Model) -> Self {
        Self {
            flood: Flood::new(game),
            evaluation: Evaluation::new(game, model),
            has_mirror: game.board.count().is_multiple_of(2),
        }
    }

    #[inline(always)]
    fn ranked<const MOVES: usize>(&self, game: &Isolation, position: &Knights) -> MoveQueue<MOVES> {
        let mut queue = MoveQueue::new();
        if position.open.count() >= EVALUATED_CELLS {
            let open = self.evaluation.state(game, position);
            for mv in game.moves(position) {
                queue.push(mv, self.evaluation.rank(game, position, open, mv));
            }
        } else {
            game.moves(position).for_each(|mv| queue.push(mv, promise(game, position, mv)));
        }
        queue
    }

    /// Whether the opponent can answer every move with its image under a half turn, and so never runs out first.
    #[inline(always)]
    fn is_mirrored(&self, game: &Isolation, position: &Knights) -> bool {
        let cells = game.board.count();
        let knights_match = u32::from(position.own) + u32::from(position.theirs) == cells - 1
            || (position.own, position.theirs) == (UNPLACED, UNPLACED);
        self.has_mirror
            && knights_match
            && position.open.reverse_bits() >> (128 - cells) == position.open
    }
}

/// The value one ply earlier, for the other side.
#[inline(always)]
fn backed_up(value: i32) -> i32 {
    value.signum() - value
}

/// The `alpha` to search a child with, to learn whether its parent's value exceeds `alpha`.
#[inline(always)]
fn for_child(alpha: i32) -> i32 {
    -alpha - alpha.signum() - 1
}

/// One thread's search.
struct Search<'a, 'w> {
    game: &'a Isolation,
    solver: &'a Regions,
    context: SolverContext<'a, 'w>,
}

impl<'w> Abdada<'w> for Search<'_, 'w> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.context.worker
    }
}

/// The table key: the open cells, with the two knights in the top 14 bits.
///
/// A knight takes 7 bits and 11x11 leaves only 7 free, so on that board the key includes the third
/// word.
#[inline(always)]
fn key_words(open: u128, own: u8, theirs: u8) -> [u64; 3] {
    let knights = u64::from(own) << 7 | u64::from(theirs);
    [open as u64, (open >> 64) as u64 ^ knights << 50, knights]
}

#[inline(always)]
fn key_form(game: &Isolation) -> KeyForm {
    let words = if game.board >> 114 == 0 { 2 } else { 3 };
    KeyForm { words, hash: |words| words[0].mixed_into(words[1].mixed_into(1)) }
}

impl Search<'_, '_> {
    #[inline(always)]
    fn key<'k>(&self, words: &'k [u64; 3]) -> Key<'k> {
        let form = key_form(self.game);
        Key { words: &words[..form.words], hash: (form.hash)(words) }
    }

    /// Proves whether the mover scores more than `alpha`: a lower bound if so, else an upper bound.
    fn prove(&mut self, position: &Knights, alpha: i32) -> Result<i32, Stopped> {
        self.game.accelerated(
            #[inline(always)]
            || {
                if position.own == UNPLACED {
                    self.expand::<CELLS>(position, alpha)
                } else {
                    self.analyse(position, alpha)
                }
            },
        )
    }

    /// Settles a position with both knights placed by what they can reach, or else searches it.
    #[inline(always)]
    fn analyse(&mut self, position: &Knights, alpha: i32) -> Result<i32, Stopped> {
        self.context.worker.tick()?;
        let (own, theirs) =
            (self.game.targets(position), self.game.jumps(position.theirs) & position.open);
        if own == 0 {
            return Ok(-HORIZON);
        }
        if !theirs.several() && theirs & !own == 0 {
            return Ok(HORIZON - 1);
        }
        if let Some(value) = (Bounds { lower: 2 - HORIZON, upper: HORIZON - 3 }).answer(alpha) {
            return Ok(value);
        }
        if !own.several() {
            let child = self.game.play(position, Move::new(own.first()));
            return Ok(backed_up(self.prove(&child, for_child(alpha))?));
        }
        let flood = &self.solver.flood;
        let own_region = flood.region(own, position.open);
        if own_region & theirs == 0 {
            return self.race(position, own_region, flood.region(theirs, position.open));
        }
        let open = own_region | flood.region(theirs & !own_region, position.open);
        self.expand::<JUMPS>(&Knights { open, ..*position }, alpha)
    }

    #[inline(always)]
    fn expand<const MOVES: usize>(
        &mut self,
        position: &Knights,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        let (game, open_cells) = (self.game, position.open.count());
        let slowest = HORIZON - open_cells as i32;
        if open_cells == 0 || (alpha >= -slowest && self.solver.is_mirrored(game, position)) {
            return Ok(-slowest);
        }
        let words = key_words(position.open, position.own, position.theirs);
        let key = self.key(&words);
        let known = self.context.table.probe(key);
        if let Some(value) = known.and_then(|fact| fact.bounds.answer(alpha)) {
            return Ok(value);
        }
        let mut queue = self.solver.ranked::<MOVES>(game, position);
        known.and_then(|fact| fact.best).inspect(|&mv| queue.promote(mv));

        let nodes_before = self.context.worker.nodes();
        let sharing = Sharing::later_moves_if(open_cells >= TEAM_CELLS);
        let turns = MoveLoop { alpha, floor: -HORIZON, sharing };
        let (best_value, best) = turns.take(
            self,
            &mut queue,
            |mv| game.key(&game.play(position, mv)),
            #[inline(always)]
            |search, mv| search.prove(&game.play(position, mv), for_child(alpha)).map(backed_up),
        )?;
        let fact = Fact { bounds: Bounds::shown(best_value, alpha), best, selectivity: 0 };
        self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before);
        Ok(best_value)
    }

    /// The exact value when the knights can never meet: the one with the shorter longest walk loses.
    fn race(
        &mut self,
        position: &Knights,
        own_region: u128,
        their_region: u128,
    ) -> Result<i32, Stopped> {
        let plies = walk::race(position, [own_region, their_region], |cell, region, enough| {
            self.walk(cell, region, enough)
        })? as i32;
        Ok(if plies % 2 == 1 { HORIZON - plies } else { plies - HORIZON })
    }

    /// The length of the longest walk from `cell` through `open`, capped at `enough`.
    fn walk(&mut self, cell: u8, open: u128, enough: u32) -> Result<u32, Stopped> {
        self.game.accelerated(
            #[inline(always)]
            || {
                const TABLE_CELLS: u32 = 8;
                self.context.worker.tick()?;
                let targets = self.game.jumps(cell) & open;
                if targets == 0 || enough <= 1 {
                    return Ok(u32::from(targets != 0).min(enough));
                }
                let region =
                    if targets.several() { self.solver.flood.region(targets, open) } else { open };
                let goal = enough.min(walk_bound(&self.solver.flood, cell, region));
                // No real position has both knights on one cell, so these keys cannot clash with a
                // position's.
                let words = key_words(region, cell, cell);
                let key =
                    (targets.several() && region.count() >= TABLE_CELLS).then(|| self.key(&words));
                let known = key
                    .and_then(|key| self.context.table.probe(key))
                    .map_or(Bounds::UNKNOWN, |fact| fact.bounds);
                let goal = goal.min(known.upper as u32);
                let (mut longest, nodes_before) =
                    (known.lower.max(0) as u32, self.context.worker.nodes());
                let mut queue = by_warnsdorff(self.game, targets, region);
                while longest < goal
                    && let Some(next) = queue.pop()
                {
                    let next = next.mv().index();
                    longest = longest
                        .max(1 + self.walk(next as u8, region ^ u128::cell(next), goal - 1)?);
                }
                if let Some(key) = key {
                    let upper =
                        if longest < enough { longest as i32 } else { Bounds::UNKNOWN.upper };
                    let fact = Fact {
                        bounds: Bounds { lower: longest as i32, upper },
                        best: None,
                        selectivity: 0,
                    };
                    self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before);
                }
                Ok(longest.min(enough))
            },
        )
    }
}

impl Solver<Isolation> for Regions {
    fn prove(
        &self,
        game: &Isolation,
        context: SolverContext,
        position: &Knights,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        let remaining = game.remaining(position);
        let scaled =
            |value: i32| value.signum() * win_in((HORIZON - value.abs()) as u32, remaining).max(1);
        // Convert `alpha` to this solver's ply-based values: the greatest one that scales to
        // `alpha` or less. There are no draws, so 0 and -1 are the same test.
        let threshold = match alpha {
            -1 | 0 => 0,
            1.. => HORIZON - remaining as i32 + 2 * alpha - 1,
            _ => remaining as i32 - HORIZON + 2 * alpha + 2,
        };
        Search { game, solver: self, context }.prove(position, threshold).map(scaled)
    }

    fn survey(
        &self,
        game: &Isolation,
        _: SolverContext,
        position: &Knights,
    ) -> Result<Survey, Stopped> {
        Ok(Survey { favourites: self.ranked::<CELLS>(game, position).into_sorted(), guess: 0 })
    }

    fn static_bounds(&self, game: &Isolation, position: &Knights) -> Bounds {
        Bounds {
            upper: if self.is_mirrored(game, position) { -1 } else { Bounds::UNKNOWN.upper },
            ..Bounds::UNKNOWN
        }
    }

    fn key_form(&self, game: &Isolation) -> KeyForm {
        key_form(game)
    }

    fn solvability(&self, game: &Isolation, position: &Knights, depth: u32) -> Solvability {
        let cells = self.flood.region(game.targets(position), position.open).count();
        match cells.saturating_sub(depth) {
            _ if cells <= 45 => Solvability::Possible(1000),
            ..=14 => Solvability::Possible(300),
            15..=26 => Solvability::Possible(50),
            _ => Solvability::Remote,
        }
    }
}
