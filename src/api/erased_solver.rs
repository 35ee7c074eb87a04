//! The object-safe form of a game's solver.

use super::agents::Playable;
use super::erased::AnyGame;
use super::valuation::Valuation;
use crate::rules::Move;
use crate::search::proof::root::{Proof, SolverHandle};
use crate::search::proof::solver::Solver;
use crate::search::proof::table::{Bounds, KeyForm, ProofTable};
use crate::search::proof::threats::{ForcedEnd, Threats, forced_end};
use crate::search::{Budget, Stopped, Task};

/// What a proof has shown, whether it was finished or not.
#[derive(Clone, Copy, Debug)]
pub struct Narrowed {
    pub bounds: Bounds,
    /// A move whose value is at least the lower bound, once both are clamped to the goal.
    pub best: Move,
    pub nodes: u64,
}

/// Each method must be given a position of the solver's own game.
pub(super) trait AnySolver: Send + Sync {
    fn valuation(&self, position: &dyn AnyGame) -> Valuation;

    fn key_form(&self, position: &dyn AnyGame) -> KeyForm;

    /// Proves the value of the best of the task's moves, or shows that it lies at or beyond one end
    /// of `goal`. The game must not be over.
    fn narrow(
        &self,
        position: &dyn AnyGame,
        table: &ProofTable,
        goal: Bounds,
        task: &Task,
    ) -> Narrowed;

    /// The mover's win by `threats`. The game must not be over.
    fn forced_win(
        &self,
        position: &dyn AnyGame,
        table: &ProofTable,
        threats: Threats,
        budget: &mut Budget,
    ) -> Result<Option<ForcedEnd>, Stopped>;
}

pub(super) struct SolverOf<G: Playable>(pub G::Solver);

fn typed<G: Playable>(position: &dyn AnyGame) -> (&G, &G::Position) {
    position.typed::<G>().expect("the position is of the solver's game")
}

impl<G: Playable> AnySolver for SolverOf<G> {
    fn valuation(&self, position: &dyn AnyGame) -> Valuation {
        let (game, position) = typed::<G>(position);
        Valuation {
            scale: G::Solver::SCALE,
            remaining: game.remaining(position),
            evident: self.0.evident_bounds(game, position),
            score_unit: self.0.customary_score(1),
        }
    }

    fn key_form(&self, position: &dyn AnyGame) -> KeyForm {
        self.0.key_form(typed::<G>(position).0)
    }

    fn narrow(
        &self,
        position: &dyn AnyGame,
        table: &ProofTable,
        goal: Bounds,
        task: &Task,
    ) -> Narrowed {
        let (game, position) = typed::<G>(position);
        let handle = SolverHandle { game, solver: &self.0, table };
        let budget = &mut Budget::new(task, game.remaining(position));
        let mut proof = Proof::new(handle, position, &task.root_moves(game, position));
        let _: Result<(), Stopped> = proof.survey(budget).and_then(|()| {
            if task.proof_book {
                proof.consult_book();
            }
            if !proof.has_reached(goal)
                && let Some(end) = forced_end(handle, position, budget)
            {
                proof.accept_forced_end(&end);
            }
            if !proof.has_reached(goal) {
                proof.look_for_quick_end(budget);
            }
            proof.solve_selectively(budget, goal, &mut |_, _, _, _| Ok(()))?;
            proof.solve(budget, goal)
        });
        let bounds = proof.bounds();
        let achieves = proof
            .candidates()
            .iter()
            .find(|it| it.bounds.clamped(goal).lower == bounds.clamped(goal).lower);
        Narrowed { bounds, best: achieves.unwrap_or(&proof.best()).mv, nodes: budget.nodes() }
    }

    fn forced_win(
        &self,
        position: &dyn AnyGame,
        table: &ProofTable,
        threats: Threats,
        budget: &mut Budget,
    ) -> Result<Option<ForcedEnd>, Stopped> {
        let (game, position) = typed::<G>(position);
        let handle = SolverHandle { game, solver: &self.0, table };
        handle.forced_win(budget, position, game.side(position), threats)
    }
}
