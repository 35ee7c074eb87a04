//! The activations in floating point, with their derivatives.
//!
//! `views` has the hidden units of each view in turn. `hidden` is what the output layer sees.

use rand::RngExt;

use crate::learn::network::quadratic::{self, MAX_UNIT, PRODUCTS, ROW_UNIT, VIEWS};
use crate::learn::network::{Activation, WIDTH_STEP};
use crate::rules::random::Rng;

const QUADRATIC_LIMIT: f32 = MAX_UNIT as f32 / ROW_UNIT as f32;
/// The size of a new output weight, for each of the quadratic activation's products.
const FIRST_PRODUCT_WEIGHTS: [f32; PRODUCTS] = [0.05, 0.09, 0.03, 0.06];

/// The values of [`WIDTH_STEP`] hidden units.
type Block = [f32; WIDTH_STEP];

impl Activation {
    /// Computes `hidden` from `views`.
    #[inline(always)]
    pub(super) fn forward(self, views: &[f32], hidden: &mut [f32]) {
        match self {
            Self::Rectified => {
                hidden.fill(0.0);
                for view in views.chunks_exact(hidden.len()) {
                    for (sum, &unit) in hidden.iter_mut().zip(view) {
                        *sum += if unit > 0.0 { unit } else { 0.0 };
                    }
                }
            }
            Self::Quadratic => {
                let blocks: &mut [[Block; PRODUCTS]] = hidden.as_chunks_mut().0.as_chunks_mut().0;
                for (block, products) in blocks.iter_mut().enumerate() {
                    let [a, b, c, d] = clamped_block(views, block);
                    for unit in 0..WIDTH_STEP {
                        let values = quadratic::products([a[unit], b[unit], c[unit], d[unit]], 1.0);
                        for (product, value) in products.iter_mut().zip(values) {
                            product[unit] = value;
                        }
                    }
                }
            }
        }
    }

    /// Replaces each unit in `views` by its gradient, given the output's `error` and the output layer `head`.
    #[inline(always)]
    pub(super) fn backward(self, views: &mut [f32], head: &[f32], error: f32) {
        match self {
            Self::Rectified => {
                for view in views.chunks_exact_mut(head.len()) {
                    for (unit, weight) in view.iter_mut().zip(head) {
                        *unit = if *unit > 0.0 { error * weight } else { 0.0 };
                    }
                }
            }
            Self::Quadratic => {
                let blocks: &[[Block; PRODUCTS]] = head.as_chunks().0.as_chunks().0;
                for (block, [linear, square, neighbour, opposite]) in blocks.iter().enumerate() {
                    let units = clamped_block(views, block);
                    for view in 0..VIEWS {
                        let turned = |turns: usize| &units[(view + turns) % VIEWS];
                        let gradients: &mut Block =
                            &mut views.as_chunks_mut().0[view * blocks.len() + block];
                        for (unit, gradient) in gradients.iter_mut().enumerate() {
                            let slope = linear[unit]
                                + 2.0 * square[unit] * turned(0)[unit]
                                + neighbour[unit] * (turned(1)[unit] + turned(3)[unit])
                                + opposite[unit] * turned(2)[unit];
                            let is_clamped = turned(0)[unit].abs() >= QUADRATIC_LIMIT;
                            *gradient = if is_clamped { 0.0 } else { error * slope };
                        }
                    }
                }
            }
        }
    }

    /// The places of a hidden unit's weights in an output layer.
    pub(super) fn output_places(self, unit: usize) -> impl Iterator<Item = usize> {
        let first = unit / WIDTH_STEP * WIDTH_STEP * self.outputs_per_unit() + unit % WIDTH_STEP;
        (first..).step_by(WIDTH_STEP).take(self.outputs_per_unit())
    }

    /// A random first value for the output weight that is `place`-th among those of `unit`. The
    /// signs are spread evenly over the units.
    pub(super) fn first_output_weight(self, unit: usize, place: usize, rng: &mut Rng) -> f32 {
        match self {
            Self::Rectified => rng.random_range(0.05..0.2) * [1.0, -1.0][unit % 2],
            Self::Quadratic => {
                let sign = [1.0, -1.0][(unit >> place) % 2];
                rng.random_range(0.7..1.3) * sign * FIRST_PRODUCT_WEIGHTS[place]
            }
        }
    }
}

/// One block of hidden units in each view, clamped as the quantised network clamps them.
#[inline(always)]
fn clamped_block(views: &[f32], block: usize) -> [Block; VIEWS] {
    let (blocks, mut clamped) = (views.as_chunks::<WIDTH_STEP>().0, [[0.0; WIDTH_STEP]; VIEWS]);
    for (view, units) in clamped.iter_mut().enumerate() {
        for (unit, value) in units.iter_mut().zip(&blocks[view * blocks.len() / VIEWS + block]) {
            *unit = value.clamp(-QUADRATIC_LIMIT, QUADRATIC_LIMIT);
        }
    }
    clamped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn the_gradients_are_the_slopes_of_the_output() {
        const WIDTH: usize = 2 * WIDTH_STEP;
        const STEP: f32 = 1.0 / 64.0;
        let rng = &mut seeded(1);
        for activation in [Activation::Rectified, Activation::Quadratic] {
            let outputs = WIDTH * activation.outputs_per_unit();
            let head: Vec<f32> = (0..outputs).map(|_| rng.random_range(-1.0..1.0)).collect();
            // Some units are clamped, and none is within a step of a bend.
            let unit = |_| (rng.random_range(-8..8) as f32 + 0.5) / 4.0;
            let views: Vec<f32> = (0..VIEWS * WIDTH).map(unit).collect();
            let output = |unit: usize, change: f32| -> f64 {
                let (mut views, mut hidden) = (views.clone(), vec![0.0; outputs]);
                views[unit] += change;
                activation.forward(&views, &mut hidden);
                hidden.iter().zip(&head).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
            };
            let mut gradients = views.clone();
            activation.backward(&mut gradients, &head, 1.0);
            for (unit, gradient) in gradients.into_iter().enumerate() {
                let slope = (output(unit, STEP) - output(unit, -STEP)) / f64::from(2.0 * STEP);
                assert!((slope - f64::from(gradient)).abs() < 0.001, "{activation:?} {unit}");
            }
        }
    }
}
