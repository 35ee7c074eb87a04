//! Fits one phase's table to labelled positions.

use std::sync::LazyLock;

use crate::games::othello::kernel::Kernel;
use crate::games::othello::patterns::{Indices, SHAPES};
use crate::games::othello::rules::{Discs, Othello};
use crate::games::othello::weights::{TERMS, UNIT, WEIGHTS, Weights, middle_of, phase};
use crate::learn::network::Target;
use crate::learn::regression::{Row, refit};
use crate::learn::training::Example;
use crate::rules::bits::Bits;

/// How many positions it takes to move a weight half way to what they suggest.
const STIFFNESS: f32 = 40.0;
const STEPS: usize = 14;
/// A label of 1 in parts of a disc.
const LABEL_UNIT: f32 = Target::Margin.scale() / 100.0 * UNIT as f32;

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
    examples: &[Example<Discs>],
) -> Vec<i32> {
    let row = |&Example { sample: discs, label }: &Example<Discs>| {
        let empties = discs.empty().count();
        let distance = (empties as f32 - middle_of(phase)).abs();
        let is_inside = self::phase(empties) == phase;
        let importance = if is_inside { 1.0 } else { 1.0 - distance / reach };
        (importance > 0.0).then(|| {
            let (mut terms, mut count) = ([0; TERMS], 0);
            game.features(discs, &Indices::of(discs)).for_each_term(|place| {
                terms[count] = TWINS[place];
                count += 1;
            });
            Row { terms, target: label * LABEL_UNIT, importance }
        })
    };
    let rows: Vec<_> = examples.iter().filter_map(row).collect();
    let mut table: Vec<f32> = (0..WEIGHTS).map(|place| weights.get(phase, place) as f32).collect();
    refit(&mut table, &rows, STIFFNESS, STEPS);
    TWINS.iter().map(|&twin| table[twin as usize].round() as i32).collect()
}

/// The root mean square, in discs, by which the tables miss the labels.
pub fn error<K: Kernel>(game: Othello<K>, weights: &Weights, examples: &[Example<Discs>]) -> f32 {
    let squared_miss = |&Example { sample: discs, label }: &Example<Discs>| {
        let value = weights.margin(&game.features(discs, &Indices::of(discs)));
        f64::from((value as f32 - label * LABEL_UNIT) / UNIT as f32).powi(2)
    };
    (examples.iter().map(squared_miss).sum::<f64>() / examples.len().max(1) as f64).sqrt() as f32
}
