//! Fits a network to labelled positions, by gradient descent in floating point.

use std::sync::Arc;

use rand::RngExt;

use super::HeldOutError;
use super::adam::{Adam, add_scaled, dot};
use super::input::{Input, MoveFeatures, VIEWS};
use crate::learn::network::{
    Architecture, HEAD_UNIT, Network, POLICY_UNIT, Provenance, Target, WIDTH,
};
use crate::platform::cpu::Tier;
use crate::rules::random::Rng;
use crate::search::alphabeta::value::Value;

/// Enough positions to measure the error on.
pub const SURVEYED_POSITIONS: usize = 100_000;
/// The policy is linear, so it can take larger steps than the rest.
const POLICY_PACE: f32 = 8.0;

type Hidden = [f32; WIDTH];

/// By squaring, since the system's own differs from one machine to another.
fn exp(power: f32) -> f32 {
    (0..16).fold(1.0 + f64::from(power.clamp(-30.0, 30.0)) / 65536.0, |base, _| base * base) as f32
}

impl Target {
    /// What an output predicts: a margin, or the mover's share of the point.
    fn prediction(self, output: f32) -> f32 {
        match self {
            Self::Margin => output,
            Self::Odds => 1.0 / (1.0 + exp(-output)) - 0.5,
        }
    }

    /// The label for a search's value. The opponent's is its negative.
    pub(super) fn label(self, value: Value) -> f32 {
        self.prediction(value as f32 / self.scale())
    }
}

/// What has been seen of a generation's games.
#[derive(Default)]
struct Survey {
    positions: u32,
    squared_error: f64,
    choices: u32,
    hits: u32,
    /// For each row, the terms that used it and the sum of their squared counts.
    uses: Vec<(f32, f32)>,
}

pub struct Fitter {
    architecture: Architecture,
    rows: Adam<WIDTH>,
    heads: Adam<WIDTH>,
    policy: Adam<1>,
    survey: Survey,
    odds: Vec<f32>,
    tier: Tier,
}

impl Fitter {
    pub fn new(
        architecture: Architecture,
        network: &Network,
        factors: fn(usize) -> Vec<usize>,
        policy_factors: fn(usize) -> Vec<usize>,
    ) -> Self {
        let weights = network.weights(&architecture);
        let (rows, rest) = weights.split_at(architecture.rows * WIDTH);
        let (heads, policy) = rest.split_at(architecture.heads * WIDTH);
        let limit = if architecture.weight_bytes == 1 { i8::MAX.into() } else { i16::MAX };
        Self {
            architecture,
            rows: Adam::new(rows, architecture.row_unit(), limit, factors),
            heads: Adam::new(heads, HEAD_UNIT, i16::MAX, |_| Vec::new()),
            policy: Adam::new(policy, POLICY_UNIT as f32, i16::MAX, policy_factors),
            survey: Survey::default(),
            odds: Vec::new(),
            tier: Tier::chosen(),
        }
    }

    /// Each view's sum, the rectified views pooled, and the prediction.
    #[inline(always)]
    fn forward(&self, input: &Input) -> ([Hidden; VIEWS], Hidden, f32) {
        let (mut views, mut pooled) = ([[0.0; WIDTH]; VIEWS], [0.0; WIDTH]);
        for terms in input.terms.chunk_by(|a, b| a.view == b.view) {
            let view = usize::from(terms[0].view);
            let mut sum = views[view];
            for term in terms {
                self.rows.add_to(&mut sum, term.row as usize, term.count.into());
            }
            views[view] = sum;
        }
        for mut view in views {
            view.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
            add_scaled(&mut pooled, 1.0, &view);
        }
        let output = dot(&pooled, &self.heads.rows[input.head].weights);
        (views, pooled, self.architecture.target.prediction(output))
    }

    fn logit(&self, features: &MoveFeatures) -> f32 {
        let mut sum = [0.0];
        features.iter().for_each(|&feature| self.policy.add_to(&mut sum, feature.into(), 1.0));
        sum[0]
    }

    /// Measures the error on a position, and how much it uses each row.
    #[inline(never)]
    pub fn survey(&mut self, input: &Input, label: f32) {
        self.survey.positions += 1;
        self.survey.squared_error += f64::from(self.forward(input).2 - label).powi(2);
        if let [best, others @ ..] = &input.moves[..] {
            let best = self.logit(best);
            self.survey.choices += 1;
            self.survey.hits += u32::from(others.iter().all(|other| self.logit(other) < best));
        }
        self.survey.uses.resize(self.rows.rows.len(), (0.0, 0.0));
        for term in &input.terms {
            let row = term.row as usize;
            for &row in self.rows.factors(row).iter().chain([&row]) {
                self.survey.uses[row].0 += 1.0;
                self.survey.uses[row].1 += f32::from(term.count).powi(2);
            }
        }
    }

    /// Slows the rows that count many times in a position. Given `rng`, it starts the common rows and the heads at random.
    pub fn conclude_survey(&mut self, mut rng: Option<&mut Rng>) -> HeldOutError {
        let Survey { positions, squared_error, choices, hits, uses } =
            std::mem::take(&mut self.survey);
        for (row, (terms, squares)) in
            self.rows.rows.iter_mut().zip(uses).filter(|(_, (terms, _))| *terms > 0.0)
        {
            row.pace = (terms / squares).sqrt() / (terms / positions as f32).max(1.0).sqrt();
            if let Some(rng) = rng.as_mut().filter(|_| 50.0 * terms > positions as f32) {
                row.weights = [(); WIDTH].map(|()| row.pace * rng.random_range(-0.05..0.06));
            }
        }
        if let Some(rng) = rng {
            let head: Hidden =
                std::array::from_fn(|unit| rng.random_range(0.05..0.2) * [1.0, -1.0][unit % 2]);
            self.heads.rows.iter_mut().for_each(|row| row.weights = head);
        }
        let scale = match self.architecture.target {
            Target::Margin => f64::from(Target::Margin.scale()) / 100.0,
            Target::Odds => 100.0,
        };
        HeldOutError {
            value: scale * (squared_error / f64::from(positions.max(1))).sqrt(),
            policy_hits: (choices > 0).then(|| f64::from(hits) / f64::from(choices)),
        }
    }

    /// Adds a position's gradient: that of the squared error for a margin, else of the cross-entropy.
    #[inline(never)]
    pub fn learn(&mut self, input: &Input, label: f32) {
        self.tier.run(
            #[inline(always)]
            || {
                input.terms.iter().for_each(|term| self.rows.prefetch(term.row as usize));
                let (mut views, pooled, prediction) = self.forward(input);
                let (error, head) = (prediction - label, self.heads.rows[input.head].weights);
                self.heads.blame(input.head, error, &pooled);
                for view in &mut views {
                    for (unit, weight) in view.iter_mut().zip(head) {
                        *unit = if *unit > 0.0 { error * weight } else { 0.0 };
                    }
                }
                for term in &input.terms {
                    self.rows.blame(
                        term.row as usize,
                        term.count.into(),
                        &views[usize::from(term.view)],
                    );
                }
            },
        );
        self.learn_policy(&input.moves);
    }

    fn learn_policy(&mut self, moves: &[MoveFeatures]) {
        let mut odds = std::mem::take(&mut self.odds);
        odds.extend(moves.iter().map(|features| exp(self.logit(features))));
        let total: f32 = odds.iter().sum();
        for (place, (features, odds)) in moves.iter().zip(odds.drain(..)).enumerate() {
            let error = odds / total - f32::from(u8::from(place == 0));
            features.iter().for_each(|&feature| self.policy.blame(feature.into(), error, &[1.0]));
        }
        self.odds = odds;
    }

    /// Descends along the gradients that were added since the last step.
    #[inline(never)]
    pub fn step(&mut self, rate: f32) {
        self.tier.run(
            #[inline(always)]
            || self.rows.step(rate),
        );
        self.heads.step(rate / 2.0);
        self.policy.step(rate * POLICY_PACE);
    }

    pub fn network(&self, provenance: Provenance) -> Arc<Network> {
        let rows = self.rows.quantised(self.architecture.row_unit());
        let rest = self.heads.quantised(HEAD_UNIT).chain(self.policy.quantised(POLICY_UNIT as f32));
        Network::of_weights(&self.architecture, provenance, &mut rows.chain(rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::seeded;

    /// No sum of weights gives an exclusive or, so this needs the hidden layer.
    #[test]
    fn it_learns_an_exclusive_or_and_a_policy_and_keeps_them_when_quantised() {
        let architecture = Architecture {
            game: "toy",
            target: Target::Margin,
            rows: 4,
            weight_bytes: 2,
            heads: 1,
            policy_weights: 3,
        };
        let provenance = Provenance { generations: 0, seed: 0 };
        let blank = Network::of_weights(&architecture, provenance, &mut std::iter::empty());
        let mut fitter = Fitter::new(architecture, &blank, |row| vec![4 + row / 2], |_| Vec::new());
        let cases =
            [([0, 2], 800), ([0, 3], -800), ([1, 2], -800), ([1, 3], 800)].map(|(rows, value)| {
                // Move 1 is the best three times in four.
                let moves = if rows == [1, 3] {
                    vec![[2, 0, 0, 0], [1, 0, 0, 0]]
                } else {
                    vec![[1, 0, 0, 0], [2, 0, 0, 0]]
                };
                (Input { moves, ..Input::counting(0, rows.to_vec()) }, value)
            });
        cases.iter().for_each(|(input, value)| fitter.survey(input, Target::Margin.label(*value)));
        assert_eq!(fitter.conclude_survey(Some(&mut seeded(1))).value, 8.0);
        for step in (0..1000).rev() {
            cases
                .iter()
                .for_each(|(input, value)| fitter.learn(input, Target::Margin.label(*value)));
            fitter.step(1e-5 * step as f32);
        }
        let network = fitter.network(provenance);
        for (input, value) in cases {
            assert!((input.value::<i16>(&network) - value).abs() < 20, "{input:?}");
        }
        let lead = network.policy().weight(1) - network.policy().weight(2);
        assert!((f64::from(lead) / 256.0 - 3_f64.ln()).abs() < 0.05, "{lead}");
    }
}
