//! Rules for generic games, which come from an arbiter or from the two players.

mod arbiter;
mod consensus;
mod legality;

pub use arbiter::Arbiter;
use consensus::Consensus;

use super::error::Failure;
use super::game::{BuiltIn, Rules};
use super::process::connection::Context;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;

/// The rules of `game`: our own, the arbiter's, or else the players'.
pub fn rules_of<'a>(
    game: &GameSpec,
    arbiter: Option<&'a EngineConfig>,
    context: Context<'a>,
) -> Result<Box<dyn Rules + 'a>, Failure> {
    Ok(match (game, arbiter) {
        (GameSpec::Known(start), _) => Box::new(BuiltIn::new(start)),
        (_, Some(arbiter)) => Box::new(Arbiter::start(arbiter, game, context)?),
        (_, None) => Box::new(Consensus::default()),
    })
}
