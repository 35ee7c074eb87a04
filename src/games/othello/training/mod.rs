//! Learns the plain tables of pattern weights from nothing: each generation plays by them, then refits them by least squares.
//!
//! A generation depends only on the seed and the weights before it, not on the CPU or the number of threads.
//! So a run that is resumed from its file gives the same weights as one that never stopped.

mod fitting;

use std::io;

use rayon::prelude::*;

use super::evaluation::Evaluation;
use super::kernel::{Kernel, with_kernel};
use super::model::Model;
use super::rules::Othello;
use super::weights::{PHASES, Weights};
use crate::learn::training::{self, play_games};
use crate::platform::cpu::Tier;
use crate::rules::random::derive_seed;

/// One position in this many is kept out of the fit, to measure it.
const HELD_OUT: usize = 32;

/// What one generation does.
#[derive(Clone, Copy)]
pub struct Plan {
    pub games: u32,
    pub nodes: u32,
    /// How many empty cells from a phase's middle a position still teaches it.
    reach: f32,
}

impl Plan {
    /// Early generations are small and shallow, since their labels are soon outdated, and share much between phases.
    pub fn of(generation: u16) -> Self {
        let growth = u32::from(generation) + 1;
        Self {
            games: (600 * growth * growth).min(150_000),
            nodes: (10 * growth).min(60),
            reach: (18.0 - f32::from(generation)).max(7.0),
        }
    }
}

/// Trains `weights` for one more generation, on the threads of the current pool.
///
/// Returns the evaluation's error in discs, against the labels of games that it was not fitted to.
pub fn advance(weights: &mut Weights, after_game: &(dyn Fn() + Sync)) -> io::Result<f32> {
    with_kernel!(Tier::chosen(), |kernel| generation(Othello { kernel }, weights, after_game))
}

fn generation<K: Kernel>(
    game: Othello<K>,
    weights: &mut Weights,
    after_game: &(dyn Fn() + Sync),
) -> io::Result<f32> {
    let plan = Plan::of(weights.generations());
    let seed = derive_seed(weights.seed(), weights.generations().into());
    let games = training::Plan { generations: 1, games: plan.games, nodes: plan.nodes };
    let examples = play_games(
        &game,
        &|_| Evaluation::new(Model::Tables(weights.clone())),
        games,
        seed,
        after_game,
    )?;
    let (held_out, taught) = examples.split_at(examples.len() / HELD_OUT);

    let phases = || (0..PHASES).into_par_iter();
    let tables: Vec<_> =
        phases().map(|phase| fitting::refitted(game, weights, phase, plan.reach, taught)).collect();
    for (phase, table) in tables.into_iter().enumerate() {
        (0..).zip(table).for_each(|(place, weight)| weights.set(phase, place, weight));
    }
    weights.finish_generation();
    Ok(fitting::error(game, weights, held_out))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernel::Portable;
    use crate::games::othello::patterns::Indices;
    use crate::games::othello::rules::{Discs, image};
    use crate::learn::training::random_opening;
    use crate::rules::random::seeded;

    #[test]
    fn one_generation_learns_that_a_corner_is_worth_having_in_every_orientation() {
        let (mut weights, game) = (Weights::untrained(1), Othello { kernel: Portable });
        advance(&mut weights, &|| ()).unwrap();
        let value = |discs: [u64; 2], symmetry| {
            let [own, theirs] = discs.map(|it| image(it, symmetry));
            let discs = Discs { own, theirs };
            weights.margin(&game.features(discs, &Indices::of(discs)))
        };
        let mut agreeing = 0;
        for seed in 0..100 {
            let Discs { own, theirs } = random_opening(&game, 48, &mut seeded(seed)).discs;
            let (with, without) = ([own | 1, theirs & !1], [own & !1, theirs | 1]);
            agreeing += u32::from(value(with, 0) > value(without, 0));
            assert!((1..8).all(|symmetry| value(with, symmetry) == value(with, 0)));
        }
        assert!(agreeing > 75, "{agreeing}");
        assert_eq!(Weights::read(weights.file().to_vec()).map(|read| read.generations()), Ok(1));
    }
}
