//! Counts move sequences, to check the rules and to time them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Game;

/// The number of move sequences of exactly `depth` moves, or `None` if `stop` was raised.
pub fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    stop: &AtomicBool,
) -> Option<u64> {
    game.compiled_once(
        #[inline(always)]
        || match depth {
            0 => Some(1),
            1 => Some(game.move_count(position).into()),
            2 => {
                let mut total = 0;
                for mv in game.moves(position) {
                    total += u64::from(game.move_count(&game.play(position, mv)));
                }
                Some(total)
            }
            _ if depth > 2 * game.remaining(position) => Some(0),
            _ if stop.load(Ordering::Relaxed) => None,
            _ => {
                let mut total = 0;
                for mv in game.moves(position) {
                    total += perft(game, &game.play(position, mv), depth - 1, stop)?;
                }
                Some(total)
            }
        },
    )
}
