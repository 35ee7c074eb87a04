//! The root of an exact search: it asks a solver null-window questions, and combines the answers into bounds.

use super::book::Entry;
use super::solver::{Scale, Solver, SolverContext, win_in};
use super::table::{Bounds, ProofTable};
use super::threats::ForcedEnd;
use crate::rules::{Game, Move};
use crate::search::watch::RootState;
use crate::search::{Budget, Stopped, ordering};

/// Enough nodes to find an earlier proof in the table.
pub const TABLE_HIT_NODES: u64 = 8;

/// How much of a value to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Win, draw or loss.
    Result,
    /// Also the score, or the number of moves to the end.
    Value,
}

/// A goal as the range of values that matter: values at or beyond either end need not be told apart.
impl From<Goal> for Bounds {
    fn from(goal: Goal) -> Self {
        match goal {
            Goal::Result => Self { lower: -1, upper: 1 },
            Goal::Value => Self::UNKNOWN,
        }
    }
}

/// A game's solver with its table.
pub struct SolverHandle<'a, G, S> {
    pub game: &'a G,
    pub solver: &'a S,
    pub table: &'a ProofTable,
}

impl<G, S> Clone for SolverHandle<'_, G, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G, S> Copy for SolverHandle<'_, G, S> {}

impl<G: Game, S: Solver<G>> SolverHandle<'_, G, S> {
    /// Narrows the `known` bounds of `position` until they tell whether its value exceeds `alpha`.
    #[inline(never)]
    fn narrow(
        &self,
        budget: &mut Budget,
        position: &G::Position,
        known: Bounds,
        alpha: i32,
        selectivity: u8,
    ) -> Result<Bounds, Stopped> {
        if known.answer(alpha).is_some() {
            return Ok(known);
        }
        let Self { game, solver, table } = *self;
        let value = budget.race(&|_, worker| {
            solver.prove(game, SolverContext { table, worker, selectivity }, position, alpha)
        })?;
        // Clamp to the known bounds, since a selective answer may contradict an earlier one.
        Ok(known.narrowed(Bounds::shown(value.clamp(known.lower, known.upper), alpha)))
    }

    /// Proves whether the value of any position, finished or not, exceeds `alpha`.
    pub fn exceeds(
        &self,
        budget: &mut Budget,
        position: &G::Position,
        alpha: i32,
    ) -> Result<bool, Stopped> {
        Ok(self
            .narrow(budget, position, self.solver.evident_bounds(self.game, position), alpha, 0)?
            .lower
            > alpha)
    }
}

/// A root move and what is known of its value for the root's mover.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub mv: Move,
    pub bounds: Bounds,
}

/// Is called with the best move of a finished selective solve, its value and the solve's certainty.
pub type OnSelectiveStep<'a> = dyn FnMut(&Budget, Move, i32, u8) -> Result<(), Stopped> + 'a;

/// A proof of which root move is best. It can be stopped and resumed.
pub struct Proof<'a, G: Game, S> {
    handle: SolverHandle<'a, G, S>,
    position: G::Position,
    candidates: Vec<Candidate>,
    guess: i32,
    selectivity: u8,
}

impl<'a, G: Game, S: Solver<G>> Proof<'a, G, S> {
    /// Starts a proof of which of `moves` is best. They must be legal, and there must be at least one.
    #[inline(never)]
    pub fn new(handle: SolverHandle<'a, G, S>, position: &G::Position, moves: &[Move]) -> Self {
        let candidate = |&mv| Candidate {
            mv,
            bounds: handle
                .solver
                .evident_bounds(handle.game, &handle.game.play(position, mv))
                .negated(),
        };
        Self {
            handle,
            position: *position,
            candidates: moves.iter().map(candidate).collect(),
            guess: 0,
            selectivity: 0,
        }
    }

    /// Orders the moves as the solver would.
    #[inline(never)]
    pub fn survey(&mut self, budget: &mut Budget) -> Result<(), Stopped> {
        let SolverHandle { game, solver, table } = self.handle;
        let survey = budget.solo(|worker| {
            solver.survey(game, SolverContext { table, worker, selectivity: 0 }, &self.position)
        })?;
        self.prefer(&survey.favourites, survey.guess);
        Ok(())
    }

    /// Narrows the bounds by the book's entries for the position and its children.
    ///
    /// Returns the book's move if that is a candidate, which then comes first.
    pub fn consult_book(&mut self) -> Option<Candidate> {
        let (game, book) = (self.handle.game, self.handle.solver.book());
        let bounds = |entry: Entry| Bounds::of_result(entry.result);
        let root = book.look_up(game, &self.position);
        for candidate in &mut self.candidates {
            let child = book.look_up(game, &game.play(&self.position, candidate.mv));
            let as_child = child.map(|entry| bounds(entry).negated());
            let as_move = root.map(|entry| match bounds(entry) {
                bounds if entry.mv == candidate.mv => bounds,
                bounds => Bounds { upper: bounds.upper, ..Bounds::UNKNOWN },
            });
            candidate.bounds =
                as_child.into_iter().chain(as_move).fold(candidate.bounds, Bounds::narrowed);
        }
        let mv = root?.mv;
        self.prefer(&[mv], self.guess);
        Some(self.best()).filter(|best| best.mv == mv)
    }

    /// Narrows the bounds by what a threat search has proven of the position.
    pub fn accept_forced_end(&mut self, end: &ForcedEnd) {
        let value = win_in(end.plies, self.handle.game.remaining(&self.position));
        let is_won = end.plies % 2 == 1;
        for Candidate { mv, bounds } in &mut self.candidates {
            if !is_won {
                bounds.upper = bounds.upper.min(-value);
            } else if *mv == end.line[0] {
                bounds.lower = bounds.lower.max(value);
            }
        }
        self.prefer(&end.line[..1], if is_won { value } else { -value });
    }

    /// Spends up to `nodes` on each of `moves`, to see whether it wins.
    pub fn probe_for_win(&mut self, budget: &mut Budget, moves: &[Move], nodes: u64) {
        for &mv in moves {
            let is_won = self.bounds().lower > 0;
            if let Some(place) = self.candidates.iter().position(|it| it.mv == mv && !is_won) {
                let _: Result<bool, Stopped> =
                    budget.slice(nodes, |budget| self.test_move(budget, place, 0));
            }
        }
    }

    /// Makes the proof try `favourites` first, in their order, and test the value `guess` first.
    pub fn prefer(&mut self, favourites: &[Move], guess: i32) {
        ordering::prefer(&mut self.candidates, favourites, |candidate| candidate.mv);
        self.guess = guess;
    }

    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The bounds on the value of the best move.
    #[inline(never)]
    pub fn bounds(&self) -> Bounds {
        self.candidates
            .iter()
            .map(|candidate| candidate.bounds)
            .reduce(Bounds::greater)
            .unwrap_or(Bounds::UNKNOWN)
    }

    /// The first candidate in the current order. Once a goal is reached, it achieves the proven
    /// result or value.
    pub fn best(&self) -> Candidate {
        self.candidates[0]
    }

    /// Makes `mv` the best move. The value must be proven, and `mv` must achieve it.
    pub fn accept(&mut self, mv: Move) {
        let bounds = self.bounds();
        self.prefer(&[mv], self.guess);
        self.candidates[0].bounds = bounds;
    }

    /// Takes the best move out, so that solving again finds the next best. `None` if it is the last.
    pub fn without_best(mut self) -> Option<Self> {
        self.candidates.remove(0);
        (!self.candidates.is_empty()).then_some(self)
    }

    /// Runs the solver's selective solves, each more certain than the last. They prove nothing:
    /// only the order of the moves and a guess at the value are kept.
    pub fn solve_selectively(
        &mut self,
        budget: &mut Budget,
        goal: Bounds,
        after_step: &mut OnSelectiveStep,
    ) -> Result<(), Stopped> {
        let SolverHandle { game, solver, .. } = self.handle;
        for &selectivity in solver.selectivities(game, &self.position) {
            let mut step = Self { candidates: self.candidates.clone(), selectivity, ..*self };
            step.solve(budget, goal)?;
            let order: Vec<Move> = step.candidates.iter().map(|candidate| candidate.mv).collect();
            self.prefer(&order, step.guess);
            after_step(budget, self.best().mv, self.guess, solver.certainty(selectivity))?;
        }
        Ok(())
    }

    pub fn has_reached(&self, goal: Bounds) -> bool {
        self.bounds().settle(goal)
    }

    /// Searches until the value is known, or is shown to lie at or beyond one end of `goal`.
    #[inline(never)]
    pub fn solve(&mut self, budget: &mut Budget, goal: Bounds) -> Result<(), Stopped> {
        loop {
            let bounds = self.bounds().clamped(goal);
            self.guess = self.guess.clamp(bounds.lower, bounds.upper);
            if bounds.lower == bounds.upper {
                // The goal is reached. The bounds answer the test below at once; it is run only to
                // bring a move that achieves them to the front.
                return if bounds.lower == goal.lower {
                    Ok(())
                } else {
                    self.test(budget, bounds.lower - 1)
                };
            }
            // MTD(f): the guess is the latest bound, and each test asks whether the value goes beyond it.
            self.test(
                budget,
                if self.guess == bounds.lower { self.guess } else { self.guess - 1 },
            )?;
        }
    }

    /// Looks for a quick win or loss, shortest first, for a small part of what a full proof would
    /// cost.
    ///
    /// Tests of values far from a draw are shallow searches, while the tests near a draw, which
    /// [`Proof::solve`] starts with, are the deepest.
    pub fn look_for_quick_end(&mut self, budget: &mut Budget) {
        const STRIDE: i32 = 2;
        if S::SCALE != Scale::Distance {
            return;
        }
        let nodes = 1 << (self.handle.game.remaining(&self.position) / 2).min(16);
        let _: Result<(), Stopped> = budget.slice(nodes, |budget| {
            loop {
                let Bounds { lower, upper } = self.bounds();
                if lower > 0 || upper < 0 || upper.max(-lower) <= STRIDE {
                    return Ok(());
                }
                self.test(
                    budget,
                    if upper > -lower { upper - STRIDE } else { lower + STRIDE - 1 },
                )?;
            }
        });
    }

    /// Finds whether any move is worth more than `alpha`, and brings such a move to the front.
    #[inline(never)]
    fn test(&mut self, budget: &mut Budget, alpha: i32) -> Result<(), Stopped> {
        let known = self.candidates.iter().position(|candidate| candidate.bounds.lower > alpha);
        for place in known.unwrap_or(0)..self.candidates.len() {
            let moves = self.candidates.len();
            budget.show(|| {
                let bounds = if self.selectivity == 0 { self.bounds() } else { Bounds::UNKNOWN };
                RootState { bounds, tested: place, moves }
            });
            if self.test_move(budget, place, alpha)? {
                break;
            }
        }
        Ok(())
    }

    /// Finds whether the move at index `place` is worth more than `alpha`, and if so brings it to
    /// the front.
    #[inline(never)]
    fn test_move(
        &mut self,
        budget: &mut Budget,
        place: usize,
        alpha: i32,
    ) -> Result<bool, Stopped> {
        let Candidate { mv, bounds } = &mut self.candidates[place];
        let child = self.handle.game.play(&self.position, *mv);
        *bounds = self
            .handle
            .narrow(budget, &child, bounds.negated(), -alpha - 1, self.selectivity)?
            .negated();
        let exceeds = bounds.lower > alpha;
        if exceeds {
            self.candidates[..=place].rotate_right(1);
        }
        Ok(exceeds)
    }

    /// The best move and the best moves after it, to the end of the game if the budget lasts. The value must be proven.
    pub fn principal_line(&self, budget: &mut Budget) -> Vec<Move> {
        let (game, best) = (self.handle.game, self.best());
        let (mut position, mut value) = (self.position, best.bounds.lower);
        let next = |&mv: &Move| {
            (position, value) = (game.play(&position, mv), -value);
            game.outcome(&position).is_none().then_some(())?;
            let moves: Vec<Move> = game.moves(&position).collect();
            Self::new(self.handle, &position, &moves).move_worth(budget, value).ok()
        };
        std::iter::successors(Some(best.mv), next).collect()
    }

    /// A move that achieves `value`, which must be the position's value.
    fn move_worth(mut self, budget: &mut Budget, value: i32) -> Result<Move, Stopped> {
        // Order the moves as the solver would: of equally quick losses, the first in that order
        // looks the most natural.
        let is_surveyed = S::SCALE == Scale::Distance && self.survey(budget).is_ok();
        let is_known = self.bounds().lower >= value
            || (0..self.candidates.len()).any(|place| {
                budget.slice(TABLE_HIT_NODES, |budget| self.test_move(budget, place, value - 1))
                    == Ok(true)
            });
        if !is_known && !budget.allows_more() {
            return Err(Stopped);
        }
        if !is_known && !is_surveyed {
            self.survey(budget)?;
        }
        self.test(budget, value - 1).map(|()| self.best().mv)
    }
}
