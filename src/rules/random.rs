//! Seeded randomness that is the same on every machine and in every release.

use rand::{RngExt, SeedableRng};

use super::bits::mix;
use super::{Game, Move};

/// A fixed algorithm, because `rand`'s default generators differ across versions and platforms.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// The seed of the `index`-th independent stream under `seed`.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    mix(mix(!seed).wrapping_add(index))
}

/// A uniformly chosen legal move, or `None` if the game is over.
#[inline(always)]
pub fn random_move<G: Game>(game: &G, position: &G::Position, rng: &mut Rng) -> Option<Move> {
    let count = game.move_count(position);
    game.moves(position).nth(rng.random_range(0..count.max(1)) as usize)
}
