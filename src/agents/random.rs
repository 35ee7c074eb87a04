//! The agent that plays any legal move.

use rand::seq::IndexedRandom;

use super::Agent;
use crate::rules::random::seeded;
use crate::rules::{Move, Notation};
use crate::search::{Choice, Task};

/// Picks a square uniformly, then uniformly among the moves to it. Only in Quarto is there more than one.
pub struct Random;

impl<G: Notation> Agent<G> for Random {
    fn choose(&mut self, game: &G, position: &G::Position, task: &Task) -> Choice {
        let mut rng = seeded(task.seed);
        let moves = task.root_moves(game, position);
        let by_square: Vec<&[Move]> =
            moves.chunk_by(|&a, &b| game.target(position, a) == game.target(position, b)).collect();
        let mv = by_square.choose(&mut rng).and_then(|moves| moves.choose(&mut rng));
        Choice { mv: *mv.expect("a game that is not over has a move"), line: None, nodes: 1 }
    }
}
