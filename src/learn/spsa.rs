//! Tunes parameters by SPSA: two copies, perturbed in opposite random directions, play each other.

use std::io;

use rand::RngExt;
use rayon::prelude::*;

use crate::rules::random::{Rng, derive_seed, seeded};

/// The number of contests in a step. All start from the same parameters, so the result does not
/// depend on the threads.
pub const CONTESTS: u64 = 100;

pub struct Spsa {
    pub steps: u64,
    /// The size of the perturbation of each parameter.
    pub nudge: f64,
    /// How far a clear win moves each parameter at first. It falls to zero by the last step.
    pub rate: f64,
    pub seed: u64,
}

impl Spsa {
    /// Improves `numbers`. `contest` compares two sets of them, and returns from 1 (the first wins)
    /// to -1 (the second wins).
    pub fn run(
        &self,
        mut numbers: Vec<f64>,
        contest: impl Fn([&[f64]; 2], &mut Rng) -> io::Result<f64> + Sync,
        mut on_step: impl FnMut(&[f64]),
    ) -> io::Result<Vec<f64>> {
        for step in 0..self.steps {
            let trial = |index| {
                let rng = &mut seeded(derive_seed(self.seed, step * CONTESTS + index));
                let signs: Vec<f64> =
                    numbers.iter().map(|_| if rng.random() { 1.0 } else { -1.0 }).collect();
                let nudged = |by: f64| -> Vec<f64> {
                    numbers.iter().zip(&signs).map(|(number, sign)| number + by * sign).collect()
                };
                Ok((contest([&nudged(self.nudge), &nudged(-self.nudge)], rng)?, signs))
            };
            let trials: Vec<_> =
                (0..CONTESTS).into_par_iter().map(trial).collect::<io::Result<_>>()?;
            let rate = self.rate * (self.steps - step) as f64 / self.steps as f64;
            for (result, signs) in trials {
                numbers.iter_mut().zip(signs).for_each(|(it, sign)| *it += rate * result * sign);
            }
            on_step(&numbers);
        }
        Ok(numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contests_lead_to_a_known_peak() {
        let peak = [30.0, -20.0, 0.0, 7.0];
        let distance =
            |at: &[f64]| at.iter().zip(peak).map(|(at, peak)| (at - peak).powi(2)).sum::<f64>();
        let contest = |[a, b]: [&[f64]; 2], _: &mut Rng| Ok((distance(b) - distance(a)).signum());
        let spsa = Spsa { steps: 200, nudge: 4.0, rate: 0.02, seed: 1 };
        let found = spsa.run(vec![0.0; 4], contest, |_| ()).unwrap();
        assert!(distance(&found) < 0.1, "{found:?}");
    }
}
