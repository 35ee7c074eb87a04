//! The endgame solver. Its values are half the final margin, which is always even.

mod cache;
mod effort;
mod last;
mod last_cell;
mod ordering;
mod search;
mod shallow;

use search::Search;
pub use shallow::Shallow;

use super::kernel::Kernel;
use super::lookahead::{BEYOND, Lookahead};
use super::model::Model;
use super::patterns::Indices;
use super::rules::{Discs, Othello, Position};
use super::weights::UNIT;
use crate::rules::{Game, Outcome};
use crate::search::Stopped;
use crate::search::ordering::MoveQueue;
use crate::search::proof::solver::{Scale, Solvability, Solver, SolverContext, Survey};
use crate::search::proof::table::KeyForm;

/// With up to this many empty cells, the solver is ready as soon as the heuristic search's depth
/// reaches the last cell.
const QUICK_EMPTIES: u32 = 19;
/// With up to this many empty cells, the heuristic search never goes beyond the last cell.
const TRIVIAL_EMPTIES: u32 = 14;
/// The plies that are added for each empty cell above `QUICK_EMPTIES` or `TRIVIAL_EMPTIES`.
const PLIES_A_CELL: u32 = 4;
/// The depth, in percent of the empty cells, beyond which the heuristic search gains little.
const MOST_DEPTH_PERCENT: u32 = 250;

/// The depth of the heuristic search's last iteration.
///
/// Reductions stop most lines of that search far short of its depth. So it goes on improving at
/// depths beyond the end of the game, and does so faster than selective solves.
pub fn last_depth(empties: u32) -> u32 {
    depth_beyond_the_end(empties, TRIVIAL_EMPTIES)
}

/// A depth that reaches the last cell, and goes further for each empty cell above `free_empties`.
fn depth_beyond_the_end(empties: u32, free_empties: u32) -> u32 {
    let depth = empties + PLIES_A_CELL * empties.saturating_sub(free_empties);
    depth.min(empties * MOST_DEPTH_PERCENT / 100)
}

/// The model orders moves and, in selective solves, cuts off unlikely lines. A proof does not depend on it.
pub struct Endgame(pub Model);

impl<K: Kernel> Solver<Othello<K>> for Endgame {
    const SCALE: Scale = Scale::Margin;

    fn prove(
        &self,
        game: &Othello<K>,
        context: SolverContext,
        position: &Position,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        cache::with_cache(context.table, |cache| {
            Search::new(*game, &self.0, cache, context).prove(
                position.discs,
                game.remaining(position),
                alpha,
            )
        })
    }

    fn survey(
        &self,
        game: &Othello<K>,
        context: SolverContext,
        position: &Position,
    ) -> Result<Survey, Stopped> {
        let depth = (game.remaining(position).saturating_sub(6) / 2).min(8);
        let (mut queue, mut best) = (<MoveQueue>::new(), -BEYOND);
        for mv in game.moves(position) {
            let child = game.play(position, mv).discs;
            let value = -Lookahead::charged(*game, &self.0, context.worker, |lookahead| {
                lookahead.value(child, &Indices::of(child), depth, -BEYOND, BEYOND)
            })?;
            queue.push(mv, (BEYOND + value) as u32);
            best = best.max(value);
        }
        Ok(Survey { favourites: queue.into_sorted(), guess: (best + UNIT).div_euclid(2 * UNIT) })
    }

    fn selectivities(&self, game: &Othello<K>, position: &Position) -> &'static [u8] {
        match game.remaining(position) {
            ..18 => &[],
            18..20 => &[4],
            20..26 => &[4, 3],
            _ => &[4, 3, 2, 1],
        }
    }

    fn certainty(&self, selectivity: u8) -> u8 {
        search::CERTAINTY[usize::from(selectivity)]
    }

    fn key_form(&self, _: &Othello<K>) -> KeyForm {
        KeyForm { words: 2, hash: |words| Discs { own: words[0], theirs: words[1] }.hash() }
    }

    fn solvability(&self, game: &Othello<K>, position: &Position, depth: u32) -> Solvability {
        let empties = game.remaining(position);
        match depth {
            _ if depth >= depth_beyond_the_end(empties, QUICK_EMPTIES) => Solvability::Near,
            _ if depth + 1 >= empties => Solvability::Possible(0),
            _ => Solvability::Remote,
        }
    }

    fn final_value(&self, _: &Othello<K>, position: &Position, _: Outcome) -> i32 {
        position.discs.final_margin() / 2
    }

    fn customary_score(&self, value: i32) -> Option<i32> {
        Some(2 * value)
    }
}
