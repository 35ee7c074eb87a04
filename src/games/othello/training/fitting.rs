//! Fits one phase's table to labelled positions.

use std::sync::LazyLock;

use super::self_play::Sample;
use crate::games::othello::kernel::Kernel;
use crate::games::othello::lookahead::{BEYOND, Lookahead};
use crate::games::othello::patterns::{Indices, SHAPES};
use crate::games::othello::probcut::{endgame_spread, midgame_spread};
use crate::games::othello::rules::Othello;
use crate::games::othello::weights::{TERMS, UNIT, WEIGHTS, Weights, middle_of, phase};
use crate::learn::regression::{Row, refit};
use crate::rules::bits::Bits;

/// How many positions it takes to move a weight half way to what they suggest.
const STIFFNESS: f32 = 40.0;
const STEPS: usize = 14;
/// The searches whose disagreement measures a phase's noise, and on how many positions.
const NOISE_DEPTHS: [u32; 2] = [2, 6];
const NOISE_POSITIONS: usize = 500;

/// For each place in a table, the place whose weight it shares: a filling and its mirror image have one.
static TWINS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut twins = Vec::with_capacity(WEIGHTS);
    for shape in &SHAPES {
        let first = twins.len() as u32;
        twins
            .extend((0..shape.fillings() as u32).map(|filling| first + shape.least_image(filling)));
    }
    twins.extend(twins.len() as u32..WEIGHTS as u32);
    twins
});

/// The weights of `phase`, refitted to the positions within `reach` empty cells of its middle. Nearer ones count more.
pub fn refitted<K: Kernel>(
    game: Othello<K>,
    weights: &Weights,
    phase: usize,
    reach: f32,
    samples: &[Sample],
) -> Vec<i32> {
    let row = |sample: &Sample| {
        let empties = sample.discs.empty().count();
        let distance = (empties as f32 - middle_of(phase)).abs();
        let is_inside = self::phase(empties) == phase;
        let importance = if is_inside { 1.0 } else { 1.0 - distance / reach };
        (importance > 0.0).then(|| {
            let (mut terms, mut count) = ([0; TERMS], 0);
            game.features(sample.discs, &Indices::of(sample.discs)).for_each_term(|place| {
                terms[count] = TWINS[place];
                count += 1;
            });
            Row { terms, target: sample.label * UNIT as f32, importance }
        })
    };
    let rows: Vec<_> = samples.iter().filter_map(row).collect();
    let mut table: Vec<f32> = (0..WEIGHTS).map(|place| weights.get(phase, place) as f32).collect();
    refit(&mut table, &rows, STIFFNESS, STEPS);
    TWINS.iter().map(|&twin| table[twin as usize].round() as i32).collect()
}

/// The noise of `phase` in the middle game and towards the end, as the `probcut` module uses them.
pub fn noise<K: Kernel>(
    game: Othello<K>,
    weights: &Weights,
    phase: usize,
    held_out: &[Sample],
) -> [i32; 2] {
    let samples = held_out.iter().filter(|it| self::phase(it.discs.empty().count()) == phase);
    let mut lookahead = Lookahead::unlimited(game, weights);
    let drift = root_mean_square(samples.clone().take(NOISE_POSITIONS).map(|sample| {
        let [shallow, deep] = NOISE_DEPTHS.map(|depth| {
            lookahead.value(sample.discs, &Indices::of(sample.discs), depth, -BEYOND, BEYOND)
        });
        (deep - shallow) as f32
    }));
    let error = UNIT as f32 * error(game, weights, samples, |sample| sample.outcome);
    [drift / midgame_spread(NOISE_DEPTHS[0], NOISE_DEPTHS[1]), error / endgame_spread(0)]
        .map(|noise| noise as i32)
}

/// The root mean square, in discs, by which the evaluation misses the samples' `truth`.
pub fn error<'a, K: Kernel>(
    game: Othello<K>,
    weights: &Weights,
    samples: impl IntoIterator<Item = &'a Sample>,
    truth: impl Fn(&Sample) -> f32,
) -> f32 {
    root_mean_square(samples.into_iter().map(|sample| {
        let value = game.evaluate(weights, sample.discs, &Indices::of(sample.discs));
        value as f32 / UNIT as f32 - truth(sample)
    }))
}

fn root_mean_square(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0), |(sum, count), value| (sum + f64::from(value * value), count + 1));
    (sum / f64::from(count.max(1))).sqrt() as f32
}
