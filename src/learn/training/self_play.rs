//! Plays one training game and labels its positions.

use rand::RngExt;

use super::{Curriculum, Position};
use crate::agents::BestParts;
use crate::rules::random::Rng;
use crate::rules::{Game, Move};
use crate::search::alphabeta::deepening::Deepening;
use crate::search::alphabeta::evaluator::Evaluator;
use crate::search::alphabeta::value::{self, Value};
use crate::search::ordering::History;
use crate::search::proof::root::{Goal, Proof, SolverHandle};
use crate::search::proof::solver::Solver;
use crate::search::tables::{Phase, Tables};
use crate::search::{Budget, Limits, Task};

/// An exploring move is one of this many of the likeliest.
const EXPLORED_MOVES: usize = 8;
/// The chance that an opening which is far from level is played out all the same.
const LOPSIDED_SHARE: f64 = 0.1;
/// No iteration may overrun the plan's nodes by more than this factor.
const OVERRUN: u64 = 8;

pub struct Example<S> {
    pub sample: S,
    /// For the mover: a blend of the searches from here to the end, which is less noisy than the result.
    pub label: f32,
}

/// What a search made of a position.
struct Finding {
    /// Best first.
    moves: Vec<Move>,
    value: Value,
    is_exact: bool,
}

/// One board, and a player for it.
pub struct SelfPlay<C: Curriculum> {
    game: C::Game,
    evaluator: C::Evaluator,
    solver: <C::Game as BestParts>::Solver,
    nodes: u64,
}

impl<C: Curriculum> SelfPlay<C> {
    pub fn new(evaluator: C::Evaluator, game: C::Game, nodes: u64) -> Self {
        Self { evaluator, solver: game.solver(), game, nodes }
    }

    pub fn play(&self, tables: &mut Tables, rng: &mut Rng) -> Vec<Example<C::Sample>> {
        let Self { game, evaluator, .. } = self;
        tables.forget(1);
        let history = &mut History::new();
        let mut position = loop {
            let opening = C::opening(game, rng);
            if game.outcome(&opening).is_none()
                && (rng.random_bool(LOPSIDED_SHARE)
                    || self.search(&opening, tables, history).value.abs() <= C::METHOD.level)
            {
                break opening;
            }
        };
        let mut state = evaluator.state(game, &position);
        // Each position, its search's label, and whether the game after it tells any more.
        let mut line = Vec::new();
        while game.outcome(&position).is_none() {
            let Finding { moves, value, is_exact } = self.search(&position, tables, history);
            let choices = if rng.random_bool(C::METHOD.exploration) {
                moves.len().min(EXPLORED_MOVES)
            } else {
                1
            };
            let place = rng.random_range(0..choices as u32) as usize;
            let sample = C::sample(evaluator, game, &position, &state, moves[0]);
            line.push((sample, C::ARCHITECTURE.target.label(value), place == 0 && !is_exact));
            position = evaluator.make(game, &position, &mut state, moves[place]).0;
        }

        let (mut examples, mut next) = (Vec::new(), None::<f32>);
        for (sample, own, is_followed) in line.into_iter().rev() {
            let label = next
                .filter(|_| is_followed)
                .map_or(own, |next| own + C::METHOD.hindsight * (-next - own));
            examples.extend(sample.map(|sample| Example { sample, label }));
            next = Some(label);
        }
        examples
    }

    fn search(
        &self,
        position: &Position<C>,
        tables: &mut Tables,
        history: &mut History,
    ) -> Finding {
        let Self { game, evaluator, solver, nodes } = self;
        tables.begin_search(Phase::Midgame);
        let (remaining, task) = (game.remaining(position), Task::new(Limits::default()));
        let budget = &mut Budget::new(&task, remaining);
        let mut search =
            Deepening::new(game, evaluator, &tables.transpositions, C::STYLE, position, &task);
        search.recall(history);
        // With no limit, nothing stops a search.
        let _ = search.deepen(budget);
        if remaining <= C::METHOD.solved_from {
            let scale = <<C::Game as BestParts>::Solver as Solver<C::Game>>::SCALE;
            let mut proof = Proof::new(
                SolverHandle { game, solver, table: &tables.proofs },
                position,
                &search.moves(),
            );
            proof.prefer(&search.moves(), scale.nearest(search.best_value()));
            let _ = proof.solve(budget, Goal::Value);
            return Finding {
                moves: vec![proof.best().mv],
                value: scale.estimate(proof.bounds().lower),
                is_exact: true,
            };
        }
        budget.slice(OVERRUN * nodes, |budget| {
            let is_open = |search: &Deepening<_, _>| {
                !search.is_finished() && value::is_estimate(search.best_value())
            };
            while budget.nodes() < *nodes && is_open(&search) && search.deepen(budget).is_ok() {}
        });
        *history = search.history();
        let value = search.best_value();
        Finding { moves: search.moves(), value, is_exact: !value::is_estimate(value) }
    }
}
