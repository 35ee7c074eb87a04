//! The table of agents: from a spec to an agent for a game.

use crate::agents::{Agent, BestParts, ClassicParts, Listing, Mcts, Minimax, Random};
use crate::rules::encoding::Encoding;
use crate::rules::spec::{Spec, SpecError};

/// The traits that a game must implement to be listed in the registry.
pub trait Playable: ClassicParts + BestParts + Encoding {}

impl<G: ClassicParts + BestParts + Encoding> Playable for G {}

/// The agents that every game has.
pub const AGENTS: [Listing; 5] = [
    Listing::new(
        "best",
        "",
        "The strongest, and the default. With a learned evaluation it takes model=FILE",
    ),
    Listing::new("random", "", "Any legal move"),
    Listing::new("greedy", "eval=E", "The best evaluation after one move"),
    Listing::new(
        "minimax",
        "eval=E,depth=D,driver=alphabeta|mtdf|plain,lmr=false",
        "Negamax with iterative deepening and a table",
    ),
    Listing::new(
        "mcts",
        "iterations=N,rollouts=1,c=1.4,policy=uniform|heuristic,solver=false",
        "Monte Carlo tree search",
    ),
];

/// Builds the agent that `spec` names, with at most `bytes` of tables.
pub fn build<G: Playable>(
    game: &G,
    mut spec: Spec,
    bytes: usize,
) -> Result<Box<dyn Agent<G>>, SpecError> {
    let agent = match game.own_agent(&mut spec, bytes)? {
        Some(agent) => agent,
        None => common_agent(game, &mut spec, bytes)?,
    };
    spec.finish()?;
    Ok(agent)
}

fn common_agent<G: Playable>(
    game: &G,
    spec: &mut Spec,
    bytes: usize,
) -> Result<Box<dyn Agent<G>>, SpecError> {
    Ok(match spec.name() {
        "best" => game.best(spec, bytes)?,
        "random" => Box::new(Random),
        "greedy" => Box::new(Minimax::greedy(game, spec)?),
        "minimax" => Box::new(Minimax::from_spec(game, spec, bytes)?),
        "mcts" => Box::new(Mcts::from_spec(spec, bytes)?),
        name => {
            let choices = AGENTS.iter().chain(G::CATALOGUE.agents).map(|it| it.name).collect();
            return Err(SpecError::Unfit { kind: "agent", name: name.to_owned(), choices });
        }
    })
}
