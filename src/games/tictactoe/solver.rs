//! The exact solver for tic-tac-toe on any rectangle.
//!
//! An extra stone never hurts its owner. So a cell in no live segment need not be tried, nor one
//! whose live segments all pass through some other empty cell. Under the exact rule and in renju
//! an extra stone can hurt, so every cell is tried.

use super::TicTacToe;
use super::maker_breaker::Hypergraph;
use crate::games::gomoku::ThreatSolver;
use crate::games::lines::segments::Segments;
use crate::games::lines::{Rule, Stones};
use crate::rules::bits::{Bits, Wide};
use crate::rules::{Game, Move, Side};
use crate::search::ordering::MoveQueue;
use crate::search::parallel::abdada::Abdada;
use crate::search::proof::solver::{
    MoveLoop, Sharing, Solvability, Solver, SolverContext, Survey, win_in,
};
use crate::search::proof::table::{Bounds, Fact, Key, KeyForm, hash_of};
use crate::search::proof::threats::{ForcedEnd, Threats};
use crate::search::{Stopped, Worker};

/// Up to this many stones, positions are searched in one orientation only.
const SYMMETRY_STONES: u32 = 6;
const TEAM_CELLS: u32 = 14;
/// From this many empty cells up, it pays to try a Maker-Breaker proof first.
const BLOCKING_CELLS: u32 = 24;
/// The potential of a segment that lacks no stone. It halves with each stone lacking.
const FULL_POTENTIAL: u32 = 1 << 20;

/// Orders moves and finds draws by the potentials of Erdős and Selfridge.
pub struct Potentials<B> {
    segments: Segments<B>,
    hypergraph: Option<Hypergraph>,
    /// Only five in a row has a threat search.
    threats: Option<ThreatSolver>,
}

/// One side's live segments, summed up.
#[derive(Clone, Copy)]
struct Tally {
    potential: u32,
    /// The fewest stones that any of these segments lacks.
    lacking: u32,
}

/// What one pass over the segments shows.
struct Census<B: Bits> {
    /// The mover's, then the opponent's.
    sides: [Tally; 2],
    /// The cells, taken or not, that matter: those of all live segments.
    live: B,
    /// For each empty cell, the potential of both sides' segments through it.
    urgency: B::PerCell,
}

impl<B: Bits> Potentials<B> {
    pub fn new(game: &TicTacToe<B>) -> Self {
        let segments = Segments::new(&game.geometry);
        // Blocking strategies assume that the blocker may play on any empty cell.
        let hypergraph = if game.rule == Rule::Renju { None } else { Hypergraph::new(&segments) };
        let threats = (game.geometry.size.line == 5).then(ThreatSolver::default);
        Self { segments, hypergraph, threats }
    }

    #[inline(always)]
    fn census(&self, game: &TicTacToe<B>, position: &Stones<B>) -> Census<B> {
        let (line, remaining) = (game.geometry.size.line, game.remaining(position));
        let no_segment = Tally { potential: 0, lacking: u32::from(u16::MAX) };
        let mut census = Census {
            sides: [no_segment; 2],
            live: if game.rule == Rule::Freestyle { B::EMPTY } else { game.geometry.board },
            urgency: B::ZERO_PER_CELL,
        };
        let stones = [position.own, position.theirs()];
        let moves_left = [remaining.div_ceil(2), remaining / 2];
        for segment in &self.segments.all {
            let counts = stones.map(|stones| (segment.cells & stones).count());
            let mut potential = 0;
            for side in 0..2 {
                let lacking = line - counts[side];
                // Skip a segment that lacks no stone: it is part of an overline, which does not
                // win.
                if counts[1 - side] == 0 && (1..=moves_left[side]).contains(&lacking) {
                    let tally = &mut census.sides[side];
                    tally.potential += FULL_POTENTIAL >> lacking;
                    tally.lacking = tally.lacking.min(lacking);
                    potential += FULL_POTENTIAL >> lacking;
                }
            }
            if potential > 0 {
                census.live = census.live | segment.cells;
                (segment.cells & !position.taken)
                    .cells()
                    .for_each(|cell| census.urgency.as_mut()[cell as usize] += potential);
            }
        }
        if game.rule == Rule::Renju {
            // A block may be forbidden, so a low potential proves nothing.
            census.sides.iter_mut().for_each(|tally| tally.potential = FULL_POTENTIAL);
            census.live = position.taken | game.playable(position);
        }
        census
    }

    /// Whether some other empty cell lies in every live segment through `cell`, and is to be tried instead.
    #[inline(always)]
    fn is_dominated(&self, position: &Stones<B>, census: &Census<B>, cell: u32) -> bool {
        let is_open =
            |&cells: &B| !(cells & position.own).any() || !(cells & position.theirs()).any();
        let open = self.segments.through(cell).iter().map(|segment| segment.cells).filter(is_open);
        let standing = |cell: u32| (census.urgency.as_ref()[cell as usize], cell);
        open.fold(!position.taken, |common, cells| common & cells)
            .cells()
            .any(|other| standing(other) > standing(cell))
    }
}

impl<B: Bits> Census<B> {
    /// A side cannot win while a blocker can keep its potential below that of a full segment.
    #[inline(always)]
    fn bounds(&self, remaining: u32) -> Bounds {
        let [own, theirs] = self.sides;
        Bounds {
            upper: if own.potential < FULL_POTENTIAL / 2 {
                0
            } else {
                win_in(2 * own.lacking - 1, remaining)
            },
            lower: if theirs.potential < FULL_POTENTIAL {
                0
            } else {
                -win_in(2 * theirs.lacking, remaining)
            },
        }
    }

    #[inline(always)]
    fn moves(&self, position: &Stones<B>) -> MoveQueue {
        let mut queue = MoveQueue::new();
        let least_lacking = self.sides[0].lacking.min(self.sides[1].lacking);
        for cell in (self.live & !position.taken).cells() {
            queue.push(
                Move::new(cell),
                self.urgency.as_ref()[cell as usize] >> 6_u32.saturating_sub(least_lacking),
            );
        }
        queue
    }
}

/// One thread's search.
struct Search<'a, 'w, B> {
    game: &'a TicTacToe<B>,
    solver: &'a Potentials<B>,
    context: SolverContext<'a, 'w>,
    /// Whether no node has been expanded yet.
    is_at_root: bool,
}

impl<'w, B> Abdada<'w> for Search<'_, 'w, B> {
    fn worker(&mut self) -> &mut Worker<'w> {
        self.context.worker
    }
}

impl<B: Bits> Search<'_, '_, B> {
    /// Proves whether the mover scores more than `alpha`: a lower bound if so, else an upper bound.
    fn prove(&mut self, position: &Stones<B>, alpha: i32) -> Result<i32, Stopped> {
        self.game.accelerated(
            #[inline(always)]
            || self.expand(position, alpha),
        )
    }

    /// Whether the side that needs a win (the mover to exceed `alpha`, or the opponent to prevent
    /// that) can be blocked from ever making a line.
    #[cold]
    fn is_held_to_a_draw(&mut self, position: &Stones<B>, alpha: i32) -> Result<bool, Stopped> {
        let Some(hypergraph) = &self.solver.hypergraph else { return Ok(false) };
        let stones = if alpha >= 0 {
            [position.own, position.theirs()]
        } else {
            [position.theirs(), position.own]
        };
        hypergraph.is_blocked(stones, alpha >= 0, self.context.worker)
    }

    #[inline(always)]
    fn expand(&mut self, position: &Stones<B>, alpha: i32) -> Result<i32, Stopped> {
        self.context.worker.tick()?;
        let (game, remaining) = (self.game, self.game.remaining(position));
        if game.is_stalemate(position) {
            return Ok(0);
        }
        if game.threats(position, position.side()).any() {
            return Ok(win_in(1, remaining));
        }
        match game.threats(position, position.side().opponent()) {
            cells
                if cells.several() || cells.any() && game.is_forbidden(position, cells.first()) =>
            {
                return Ok(-win_in(2, remaining));
            }
            cell if cell.any() => return Ok(-self.prove(&after(position, cell), -alpha - 1)?),
            _ => {}
        }
        let position =
            &if position.count <= SYMMETRY_STONES { game.canonical(position) } else { *position };
        let census = self.solver.census(game, position);
        let bounds = census.bounds(remaining);
        if let Some(value) = bounds.answer(alpha) {
            return Ok(value);
        }

        // Cells outside the live segments are marked alike, so positions that differ only there share an entry.
        let dead = if game.rule == Rule::Freestyle {
            game.geometry.board & !census.live
        } else {
            B::EMPTY
        };
        let (own, theirs) = (position.own | dead, position.theirs() | dead);
        let is_restricted = game.rule.restricts(position.side());
        let mut words =
            [u64::from(remaining) | u64::from(is_restricted) << 32; 2 * Wide::WORDS + 1];
        for at in 0..B::WORDS {
            (words[2 * at], words[2 * at + 1]) = (own.word(at), theirs.word(at));
        }
        let words = &words[..=2 * B::WORDS];
        let key = Key { words, hash: hash_of(words) };
        let known = self.context.table.probe(key);
        if let Some(value) = known.and_then(|fact| fact.bounds.answer(alpha)) {
            return Ok(value);
        }

        let nodes_before = self.context.worker.nodes();
        if std::mem::take(&mut self.is_at_root)
            && remaining >= BLOCKING_CELLS
            && self.is_held_to_a_draw(position, alpha)?
        {
            let fact = Fact { bounds: Bounds::shown(0, alpha), best: None, selectivity: 0 };
            self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before);
            return Ok(0);
        }

        let mut queue = census.moves(position);
        known.and_then(|fact| fact.best).inspect(|&mv| queue.promote(mv));
        let child = |mv: Move| after(position, B::cell(mv.index()));
        let sharing = Sharing::later_moves_if(remaining >= TEAM_CELLS);
        let turns = MoveLoop { alpha, floor: bounds.lower, sharing };
        let (best_value, best) = turns.take(
            self,
            &mut queue,
            |mv| game.key(&child(mv)),
            #[inline(always)]
            |search, mv| {
                if game.rule == Rule::Freestyle
                    && search.solver.is_dominated(position, &census, mv.index())
                {
                    return Ok(bounds.lower);
                }
                Ok(-search.prove(&child(mv), -alpha - 1)?)
            },
        )?;
        let fact = Fact { bounds: Bounds::shown(best_value, alpha), best, selectivity: 0 };
        self.context.table.store(key, fact, self.context.worker.nodes() - nodes_before);
        Ok(best_value)
    }
}

/// The position after a move that is known not to win.
#[inline(always)]
fn after<B: Bits>(position: &Stones<B>, cell: B) -> Stones<B> {
    Stones {
        own: position.theirs(),
        taken: position.taken | cell,
        count: position.count + 1,
        lost: false,
    }
}

impl<B: Bits> Solver<TicTacToe<B>> for Potentials<B> {
    fn prove(
        &self,
        game: &TicTacToe<B>,
        context: SolverContext,
        position: &Stones<B>,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        Search { game, solver: self, context, is_at_root: true }.prove(position, alpha)
    }

    fn survey(
        &self,
        game: &TicTacToe<B>,
        _: SolverContext,
        position: &Stones<B>,
    ) -> Result<Survey, Stopped> {
        Ok(Survey {
            favourites: self.census(game, position).moves(position).into_sorted(),
            guess: 0,
        })
    }

    fn forced_win(
        &self,
        game: &TicTacToe<B>,
        context: SolverContext,
        position: &Stones<B>,
        attacker: Side,
        threats: Threats,
    ) -> Result<Option<ForcedEnd>, Stopped> {
        let Some(solver) = &self.threats else { return Ok(None) };
        solver.search(game, context, position, attacker, threats)
    }

    fn static_bounds(&self, _: &TicTacToe<B>, _: &Stones<B>) -> Bounds {
        if self.segments.all.is_empty() { Bounds::exactly(0) } else { Bounds::UNKNOWN }
    }

    fn key_form(&self, _: &TicTacToe<B>) -> KeyForm {
        KeyForm { words: 2 * B::WORDS + 1, hash: hash_of }
    }

    fn solvability(&self, game: &TicTacToe<B>, position: &Stones<B>, _depth: u32) -> Solvability {
        match game.remaining(position) {
            ..=25 => Solvability::Possible(400),
            26..=40 => Solvability::Possible(50),
            _ => Solvability::Remote,
        }
    }
}
