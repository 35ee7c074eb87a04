//! The table of agents: from a spec to an agent for a game.

use crate::agents::{Agent, Best, Expertise, Random};
use crate::rules::Notation;
use crate::rules::spec::{Spec, SpecError};

/// All that a game must offer to have a row in the registry.
pub trait Playable: Notation + Expertise {}

impl<G: Notation + Expertise> Playable for G {}

/// Builds the agent that `spec` names, with at most `bytes` of tables.
pub fn build<G: Playable>(
    game: &G,
    spec: Spec,
    bytes: usize,
) -> Result<Box<dyn Agent<G>>, SpecError> {
    let agent: Box<dyn Agent<G>> = match spec.name() {
        "best" => Box::new(Best::new(game, bytes).map_err(SpecError::out_of_memory)?),
        "random" => Box::new(Random),
        name => {
            return Err(SpecError::Unknown {
                kind: "agent".to_owned(),
                name: name.to_owned(),
                choices: vec!["best", "random"],
            });
        }
    };
    spec.finish()?;
    Ok(agent)
}
