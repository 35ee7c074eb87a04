//! SPSA tuning with fishtest's gain schedule. Each pair of games is played between two opposite
//! perturbations of all the parameters, and the values then move towards the winner's.
//!
//! Results are applied in pair order, and each pair uses the values from a fixed number of pairs
//! earlier. So neither concurrency nor resuming changes the outcome.

use std::collections::VecDeque;

use super::timeline::Timeline;
use crate::formats::journal::parameter::Parameter;
use crate::rules::random::derive_seed;

/// The SPSA exponent that shrinks the step size as the run goes on.
const ALPHA: f64 = 0.602;
/// The SPSA exponent that shrinks the perturbation as the run goes on.
const GAMMA: f64 = 0.101;
/// SPSA's stability constant A, as a share of all the pairs. It damps the first steps.
const STABILITY: f64 = 0.1;

/// Option names and values, ready for `setoption`.
pub type Options = Vec<(String, String)>;

pub struct Tuner {
    pub parameters: Vec<Parameter>,
    pairs: u64,
    seed: u64,
    /// How many pairs may be in play at once.
    pub lag: u64,
    learned: u64,
    /// The values after each of the last pairs, the newest first.
    recent: VecDeque<Vec<f64>>,
    timeline: Timeline<Vec<f64>>,
}

impl Tuner {
    pub fn new(parameters: &[Parameter], pairs: u64, seed: u64) -> Self {
        let start: Vec<f64> = parameters.iter().map(|parameter| parameter.start).collect();
        let mut timeline = Timeline::new();
        timeline.add(0, &start);
        Self {
            parameters: parameters.to_vec(),
            pairs,
            seed: derive_seed(seed, u64::MAX),
            lag: (pairs / 50).clamp(4, 512),
            learned: 0,
            recent: [start].into(),
            timeline,
        }
    }

    pub fn values(&self) -> &[f64] {
        &self.recent[0]
    }

    /// Snapshots of the values, each with the number of pairs played by then.
    pub fn history(&self) -> Vec<(u64, Vec<f64>)> {
        self.timeline.until(self.learned, &self.recent[0])
    }

    /// The two engines' options for `pair`. `None` until the results that it depends on are in.
    pub fn options(&self, pair: u64) -> Option<[Options; 2]> {
        let age = self.learned.checked_sub((pair + 1).saturating_sub(self.lag))?;
        let values = self.recent.get(age as usize)?;
        Some([1.0, -1.0].map(|direction| {
            let option = |(place, (parameter, value)): (u64, (&Parameter, &f64))| {
                let (sign, fraction) = self.chance(pair, place);
                let mut nudged = value + direction * sign * self.gains(parameter, pair).0;
                if parameter.is_integer {
                    // Round at random, so that a perturbation smaller than 1 still has an effect on
                    // average.
                    nudged = (nudged + fraction).floor();
                }
                (
                    parameter.name.clone(),
                    parameter.spell(nudged.clamp(parameter.min, parameter.max)),
                )
            };
            (0..).zip(self.parameters.iter().zip(values)).map(option).collect()
        }))
    }

    /// Updates the values with the next pair, in which the first engine scored `half_points`.
    pub fn learn(&mut self, half_points: u8) {
        let (pair, net_wins) = (self.learned, f64::from(half_points) - 2.0);
        let moved = |(place, (parameter, value)): (u64, (&Parameter, &f64))| {
            let (nudge, rate) = self.gains(parameter, pair);
            let step = rate * nudge * net_wins * self.chance(pair, place).0;
            (value + step).clamp(parameter.min, parameter.max)
        };
        let values = (0..).zip(self.parameters.iter().zip(self.values())).map(moved).collect();
        self.learned += 1;
        self.timeline.add(self.learned, &values);
        self.recent.push_front(values);
        self.recent.truncate(self.lag as usize);
    }

    /// fishtest's `c` and `R` for `pair`: the size of the perturbation, and the learning rate.
    fn gains(&self, parameter: &Parameter, pair: u64) -> (f64, f64) {
        let (number, last) = ((pair + 1) as f64, self.pairs as f64);
        let least = if parameter.is_integer { 0.5 } else { 0.0 };
        let c_end = parameter.c_end.unwrap_or(((parameter.max - parameter.min) / 10.0).max(least));
        // With this default, noise alone moves a value by about a tenth of its range in any run.
        let r_end = parameter.r_end.unwrap_or(0.4 / last.sqrt());
        let nudge = c_end * (last / number).powf(GAMMA);
        let slowing = ((STABILITY * last + last) / (STABILITY * last + number)).powf(ALPHA);
        (nudge, r_end * c_end.powi(2) * slowing / nudge.powi(2))
    }

    /// The random sign of one parameter's perturbation, and a random fraction for rounding it.
    fn chance(&self, pair: u64, place: u64) -> (f64, f64) {
        let bits = derive_seed(derive_seed(self.seed, pair), place);
        (if bits & 1 == 0 { 1.0 } else { -1.0 }, (bits >> 11) as f64 / (1u64 << 53) as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gains_are_those_of_fishtests_schedule() {
        // c = c_end N^γ / k^γ and R = a / (A + k)^α / c², worked out for N = 1000 and A = 100.
        let parameter = Parameter::from_flag("X=50,0,100,4,0.002").unwrap();
        let tuner = Tuner::new(std::slice::from_ref(&parameter), 1000, 1);
        for (pair, c, r) in [(0, 8.03637, 0.00208616), (99, 5.04731, 0.00350533), (999, 4.0, 0.002)]
        {
            let (nudge, rate) = tuner.gains(&parameter, pair);
            assert!((nudge / c - 1.0).abs() < 1e-4 && (rate / r - 1.0).abs() < 1e-4, "{pair}");
        }
    }

    #[test]
    fn a_pair_has_the_same_options_however_late_it_is_played() {
        let mut tuner = Tuner::new(&[Parameter::from_flag("X=0.0,-9,9").unwrap()], 100, 1);
        (0..6).for_each(|_| tuner.learn(4));
        let (early, too_early) = (tuner.options(9), tuner.options(10));
        (0..3).for_each(|_| tuner.learn(0));
        assert!(early.is_some() && too_early.is_none());
        assert_eq!(tuner.options(9), early);
    }
}
