//! Plays one training game and labels its positions.

use rand::RngExt;

use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::{BEYOND, Lookahead};
use crate::games::othello::patterns::Indices;
use crate::games::othello::rules::{Discs, Othello};
use crate::games::othello::solver::LastCells;
use crate::games::othello::weights::{UNIT, Weights};
use crate::rules::Game;
use crate::rules::random::{Rng, random_move};

/// From here on a label is the exact value.
const EXACT_EMPTIES: u32 = 10;
/// No search evaluates a position nearer to the end.
const FEWEST_EMPTIES: u32 = 6;
/// The chance of a random move after the opening. Searches meet far more blunders than games do.
const EXPLORATION: f64 = 0.03;
/// The share of a label that comes from the rest of the game, not from the position's own search (TD's λ).
const HINDSIGHT: f32 = 0.8;

/// A position with what became of it, in discs for its mover.
#[derive(Clone, Copy)]
pub struct Sample {
    pub discs: Discs,
    /// What to learn: a blend of the searches from here to the end, which is less noisy than `outcome`.
    pub label: f32,
    /// The exact value of the ending, or the search's value before the next random move.
    pub outcome: f32,
}

/// The positions of one game played by searches of `depth`, last first.
pub fn play<K: Kernel>(
    game: Othello<K>,
    weights: &Weights,
    depth: u32,
    rng: &mut Rng,
) -> Vec<Sample> {
    let opening_ends = 60 - rng.random_range(6..=14);
    let (mut position, mut lookahead) = (game.start(), Lookahead::unlimited(game, weights));
    // Each position, its value, and whether the game after it tells any more.
    let mut line = Vec::new();
    while let Some(random) = random_move(&game, &position, rng) {
        let (discs, empties) = (position.discs, game.remaining(&position));
        if empties < FEWEST_EMPTIES {
            break;
        }
        let is_exact = empties <= EXACT_EMPTIES;
        let depth = if is_exact { 2 } else { depth };
        let (value, best) = lookahead.search(discs, &Indices::of(discs), depth, -BEYOND, BEYOND);
        let value = if is_exact { exact_value(game, discs, empties, value) } else { value };
        let explores = empties > opening_ends || rng.random_bool(EXPLORATION);
        position = game.play(&position, random);
        if !explores {
            position.discs = best;
        }
        line.push((discs, value as f32 / UNIT as f32, !is_exact && position.discs == best));
    }

    let mut samples: Vec<Sample> = Vec::with_capacity(line.len());
    for (discs, value, is_followed) in line.into_iter().rev() {
        let (label, outcome) = match samples.last().filter(|_| is_followed) {
            Some(next) => (value + HINDSIGHT * (-next.label - value), -next.outcome),
            None => (value, value),
        };
        samples.push(Sample { discs, label, outcome });
    }
    samples
}

/// The final margin under perfect play, found by null windows from `guess`. Both are in parts of a disc.
fn exact_value<K: Kernel>(game: Othello<K>, discs: Discs, empties: u32, guess: i32) -> i32 {
    let mut solver = LastCells { game, nodes: 0 };
    let (mut lower, mut upper, mut bound) = (-32, 32, guess / (2 * UNIT));
    while lower < upper {
        let alpha = if bound == lower { bound } else { bound - 1 };
        bound = solver.any(discs, empties, alpha);
        *(if bound > alpha { &mut lower } else { &mut upper }) = bound;
    }
    2 * UNIT * lower
}
