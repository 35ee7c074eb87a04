//! The agent `mcts`.

use super::Agent;
use crate::rules::spec::{Spec, SpecError};
use crate::search::mcts::{self, Parameters, Playouts, Policy, Tree};
use crate::search::{Choice, Task};

const POLICIES: [(&str, Policy); 2] =
    [("uniform", Policy::Uniform), ("heuristic", Policy::Heuristic)];

pub struct Mcts {
    parameters: Parameters,
    tree: Tree,
}

impl Mcts {
    /// An agent with the parameters in `spec`, whose tree takes at most `bytes`.
    pub fn from_spec(spec: &mut Spec, bytes: usize) -> Result<Self, SpecError> {
        let parameters = Parameters {
            iterations: spec.number("iterations", 1..=2_000_000_000)?,
            rollouts: spec.number("rollouts", 1..=100_000)?.unwrap_or(1),
            exploration: spec.number("c", 0.0..=1000.0)?.unwrap_or(1.4),
            policy: spec.choice("policy", &POLICIES)?.unwrap_or(Policy::Uniform),
            solver: spec.flag("solver")?.unwrap_or(false),
        };
        Ok(Self { parameters, tree: Tree::new(bytes).map_err(SpecError::out_of_memory)? })
    }
}

impl<G: Playouts> Agent<G> for Mcts {
    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        mcts::search(game, position, self.parameters, &mut self.tree, task)
    }
}
