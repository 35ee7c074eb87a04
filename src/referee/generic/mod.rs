//! The rules of a game that we do not know, which an arbiter or the two players are asked for.

mod arbiter;
mod consensus;

pub use arbiter::Arbiter;
use consensus::Consensus;

use super::error::Failure;
use super::game::{BuiltIn, Rules, illegal};
use super::process::connection::Context;
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::record::{MAX_MOVE_BYTES, is_opaque_move};
use crate::rules::notation::quoted;

/// The rules of `game`, from whoever knows them.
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

/// Finds fault with a word that can be no game's move.
fn check_form(word: &str) -> Result<(), Failure> {
    if is_opaque_move(word) {
        return Ok(());
    }
    Err(illegal(format_args!("{} is not a word of 1 to {MAX_MOVE_BYTES} bytes", quoted(word))))
}
