//! Random playouts.

use rand::RngExt;

use crate::rules::random::{Rng, random_move};
use crate::rules::{Game, MAX_MOVES, Move};

/// The highest level in a game's ranking of moves, which is for a move that wins.
pub const MAX_LEVEL: u32 = 15;

/// What playouts need from a game beyond its rules.
pub trait Playouts: Game + Sized {
    /// Calls `visit` with each legal move and its level. Each level makes a move twice as likely.
    fn rank(&self, position: &Self::Position, visit: impl FnMut(Move, u32));

    /// The position after a uniformly chosen move, or `None` if the game is over.
    #[inline(always)]
    fn random_step(&self, position: &Self::Position, rng: &mut Rng) -> Option<Self::Position> {
        let mv = random_move(self, position, rng)?;
        Some(self.play(position, mv))
    }
}

/// How a playout picks its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Uniform,
    /// By the game's ranking.
    Heuristic,
}

impl Policy {
    /// Plays each of `positions` to its end, a move of each in turn, and counts the moves.
    #[inline(always)]
    pub fn play_out<G: Playouts>(
        self,
        game: &G,
        positions: &mut [G::Position],
        rng: &mut Rng,
    ) -> u32 {
        let mut plies = 0;
        loop {
            let before = plies;
            for position in positions.iter_mut() {
                let next = match self {
                    Self::Uniform => game.random_step(position, rng),
                    Self::Heuristic => ranked_step(game, position, rng),
                };
                if let Some(next) = next {
                    (*position, plies) = (next, plies + 1);
                }
            }
            if plies == before {
                return plies;
            }
        }
    }
}

#[inline(always)]
fn ranked_step<G: Playouts>(
    game: &G,
    position: &G::Position,
    rng: &mut Rng,
) -> Option<G::Position> {
    let mut shares = arrayvec::ArrayVec::<(u32, Move), MAX_MOVES>::new();
    let mut total = 0;
    game.rank(
        position,
        #[inline(always)]
        |mv, level| {
            total += 1 << level;
            shares.push((total, mv));
        },
    );
    let ticket = rng.random_range(0..total.max(1));
    let &(_, mv) = shares.iter().find(|&&(end, _)| ticket < end)?;
    Some(game.play(position, mv))
}
