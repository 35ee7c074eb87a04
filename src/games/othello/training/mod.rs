//! Learns the evaluation from nothing, in generations: play games by the weights, then refit the weights to them.
//!
//! A generation depends only on the seed and the weights before it, not on the CPU or the number of threads.
//! So a run that is resumed from its file gives the same weights as one that never stopped.

mod fitting;
mod self_play;

use rayon::prelude::*;
use self_play::Sample;

use super::kernel::{Kernel, with_kernel};
use super::rules::Othello;
use super::weights::{ENDGAME_NOISE, MIDGAME_NOISE, PHASES, Weights};
use crate::platform::cpu::Tier;
use crate::rules::random::{derive_seed, seeded};

/// One game in this many is kept out of the fit, to measure it.
const HELD_OUT: usize = 32;

/// What one generation does.
#[derive(Clone, Copy)]
pub struct Plan {
    pub games: u64,
    pub depth: u32,
    /// How many empty cells from a phase's middle a position still teaches it.
    reach: f32,
}

impl Plan {
    /// Early generations are small and shallow, since their labels are soon outdated, and share much between phases.
    pub fn of(generation: u16) -> Self {
        let growth = u64::from(generation) + 1;
        Self {
            games: (600 * growth * growth).min(150_000),
            depth: (2 + u32::from(generation) / 3).min(4),
            reach: (18.0 - f32::from(generation)).max(7.0),
        }
    }
}

/// Trains `weights` for one more generation, on the threads of the current pool.
///
/// Returns the evaluation's error in discs, against the labels of games that it was not fitted to.
pub fn advance(weights: &mut Weights, after_game: &(dyn Fn() + Sync)) -> f32 {
    with_kernel!(Tier::chosen(), |kernel| generation(Othello { kernel }, weights, after_game))
}

fn generation<K: Kernel>(
    game: Othello<K>,
    weights: &mut Weights,
    after_game: &(dyn Fn() + Sync),
) -> f32 {
    let plan = Plan::of(weights.generations());
    let seed = derive_seed(weights.seed(), weights.generations().into());
    let play = |index| {
        let samples =
            self_play::play(game, weights, plan.depth, &mut seeded(derive_seed(seed, index)));
        after_game();
        samples
    };
    let split = plan.games / HELD_OUT as u64;
    let [held_out, taught]: [Vec<Sample>; 2] = [0..split, split..plan.games]
        .map(|indices| indices.into_par_iter().flat_map_iter(play).collect());

    let phases = || (0..PHASES).into_par_iter();
    let tables: Vec<_> = phases()
        .map(|phase| fitting::refitted(game, weights, phase, plan.reach, &taught))
        .collect();
    for (phase, table) in tables.into_iter().enumerate() {
        (0..).zip(table).for_each(|(place, weight)| weights.set(phase, place, weight));
    }
    let noises: Vec<_> =
        phases().map(|phase| fitting::noise(game, weights, phase, &held_out)).collect();
    for (phase, [midgame, endgame]) in noises.into_iter().enumerate() {
        weights.set(phase, MIDGAME_NOISE, midgame);
        weights.set(phase, ENDGAME_NOISE, endgame);
    }
    weights.finish_generation();
    fitting::error(game, weights, &held_out, |sample| sample.label)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernel::Portable;
    use crate::games::othello::patterns::Indices;
    use crate::games::othello::rules::{Discs, image};

    #[test]
    fn one_generation_learns_that_a_corner_beats_the_cell_beside_it_in_every_orientation() {
        let mut weights = Weights::untrained(1);
        advance(&mut weights, &|| ());
        let value = |extra: u64, symmetry| {
            let [own, theirs] = [0x0000_0c1c_2800_0000 | extra, 0x0000_3020_143c_0000]
                .map(|it| image(it, symmetry));
            let discs = Discs { own, theirs };
            Othello { kernel: Portable }.evaluate(&weights, discs, &Indices::of(discs))
        };
        let (corner, beside) = (1, 1 << 9);
        assert!(value(corner, 0) > value(beside, 0));
        assert!((1..8).all(|symmetry| value(corner, symmetry) == value(corner, 0)));
        assert_eq!(Weights::read(weights.file().to_vec()).map(|read| read.generations()), Ok(1));
    }
}
