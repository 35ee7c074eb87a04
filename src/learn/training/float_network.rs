//! The network in floating point, with its gradients.

use std::sync::Arc;

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::adam::{Gradients, Table, add_scaled, prefetch_all};
use super::float_convolution::{Baseline, ConvolutionPart, FloatConvolution};
use super::float_policy::FloatPolicy;
use super::input::Input;
use crate::learn::network::convolution::ConvolutionShape;
use crate::learn::network::{
    Architecture, HEAD_UNIT, Network, Provenance, Target, WIDTH_STEP, dot,
};
use crate::platform::cpu::Tier;
use crate::rules::random::Rng;

/// The learning rate of the output layers, relative to that of the features' weight rows.
const HEAD_RATE: f32 = 0.5;
/// A feature's weight row starts with random weights if the feature occurs in at least this share
/// of the positions. Other rows start at zero.
const COMMON_SHARE: f32 = 0.02;

/// An error beyond this, which is 8 discs, pulls no harder. The largest errors come from tactics
/// that only a search can see.
const MAX_MARGIN_ERROR: f32 = 0.5;

/// A row is rare if it is used in fewer than one position in this many.
const RARE_PERIOD: u64 = 40_000;
/// The weights of the rarest rows are rounded to multiples of this.
const COARSEST_STEP: u64 = 8;

/// The learning rates of one step.
#[derive(Clone, Copy)]
pub struct Rates {
    pub value: f32,
    pub policy: f32,
}

pub struct FloatNetwork {
    architecture: Architecture,
    rows: Table,
    heads: Table,
    policy: FloatPolicy,
    convolution: Option<FloatConvolution>,
}

/// The gradients from one thread's part of a batch, and its scratch space.
pub struct BatchPart {
    rows: Gradients,
    heads: Gradients,
    policy: Gradients,
    convolution: Option<ConvolutionPart>,
    /// The hidden units of each view in turn.
    views: Vec<f32>,
    /// What the output layer sees.
    hidden: Vec<f32>,
    move_odds: Vec<f32>,
}

impl BatchPart {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.heads.clear();
        self.policy.clear();
        self.convolution.iter_mut().for_each(ConvolutionPart::clear);
    }
}

/// How often each feature, and so its row of weights, occurs in a sample of positions.
pub struct Usage {
    positions: f32,
    /// For each weight row: how many of the sample's input terms use it, and the sum of the squares
    /// of those terms' counts. A term is one feature with its number of occurrences in one view of
    /// a position.
    rows: Vec<(f32, f32)>,
    /// The policy's features that occur.
    move_features: FxHashSet<u16>,
}

impl FloatNetwork {
    /// Starts from the weights of `network`, and adds the `convolution` if it lacks one. The
    /// functions give the factors of a row, of a policy weight and of a cell's feature in the
    /// convolution.
    pub fn new(
        network: &Network,
        convolution: Option<ConvolutionShape>,
        factors: &dyn Fn(usize) -> Vec<usize>,
        policy_factors: &dyn Fn(usize) -> Vec<usize>,
        cell_factors: &dyn Fn(usize) -> Vec<usize>,
    ) -> Self {
        let architecture = Architecture { convolution, ..*network.architecture() };
        let weights = network.weights();
        let (width, output_width) = (architecture.width, architecture.output_width());
        let (rows, rest) = weights.split_at(architecture.rows * width);
        let (heads, policy) = rest.split_at(architecture.outputs() * output_width);
        let limit = if architecture.weight_bytes == 1 { i8::MAX.into() } else { i16::MAX };
        Self {
            architecture,
            rows: Table::new(rows, width, architecture.row_unit(), limit, factors),
            heads: Table::new(heads, output_width, HEAD_UNIT, i16::MAX, &|_| Vec::new()),
            policy: FloatPolicy::new(architecture.policy_form, policy, policy_factors),
            convolution: convolution
                .map(|shape| FloatConvolution::new(shape, network.convolution(), cell_factors)),
        }
    }

    pub fn new_usage(&self) -> Usage {
        let rows = vec![(0.0, 0.0); self.rows.len()];
        Usage { positions: 0.0, rows, move_features: FxHashSet::default() }
    }

    pub fn count_usage(&self, input: &Input, usage: &mut Usage) {
        usage.positions += 1.0;
        usage.move_features.extend(input.moves.iter().flatten());
        for term in input.terms() {
            for row in self.rows.factors(term.row as usize).chain([term.row as usize]) {
                usage.rows[row].0 += 1.0;
                usage.rows[row].1 += f32::from(term.count) * f32::from(term.count);
            }
        }
    }

    /// Lowers the learning rate of features that occur many times in a position, and gives random
    /// weights to unused hidden units.
    ///
    /// A unit is unused if all its output weights are zero, as in a new network or one that was
    /// widened when loaded.
    pub fn calibrate(&mut self, usage: &Usage, rng: &mut Rng) {
        let activation = self.architecture.activation;
        let is_unused = |&unit: &usize| {
            let mut heads = (0..self.architecture.outputs()).map(|head| self.heads.row(head));
            heads.all(|head| activation.output_places(unit).all(|place| head[place] == 0.0))
        };
        let unused: Vec<usize> = (0..self.architecture.width).filter(is_unused).collect();
        self.rows.edit(|row, weights, rate_scale| {
            let (terms, squares) = usage.rows[row];
            if terms == 0.0 {
                return;
            }
            *rate_scale = (terms / squares).sqrt() / (terms / usage.positions).max(1.0).sqrt();
            if terms >= COMMON_SHARE * usage.positions {
                for &unit in &unused {
                    weights[unit] = *rate_scale * rng.random_range(-0.05..0.06);
                }
            }
        });
        for unit in unused {
            for (number, place) in activation.output_places(unit).enumerate() {
                let weight = activation.first_output_weight(unit, number, rng);
                self.heads.edit(|_, weights, _| weights[place] = weight);
            }
        }
        self.policy.initialise(&|feature| usage.move_features.contains(&(feature as u16)), rng);
        if let Some(convolution) = &mut self.convolution {
            convolution.initialise(rng);
        }
    }

    pub fn new_batch_part(&self) -> BatchPart {
        BatchPart {
            rows: self.rows.new_gradients(),
            heads: self.heads.new_gradients(),
            policy: self.policy.new_gradients(),
            convolution: self.convolution.as_ref().map(FloatConvolution::new_batch_part),
            views: Vec::new(),
            hidden: vec![0.0; self.architecture.output_width()],
            move_odds: Vec::new(),
        }
    }

    /// Adds one position's gradients to `part`. The loss is Huber's for a margin, and otherwise the cross-entropy.
    #[inline(never)]
    pub fn add_gradient(&self, input: &Input, label: f32, part: &mut BatchPart) {
        Tier::chosen().run(
            #[inline(always)]
            || {
                let output = self.add_value_gradient(input, label, part);
                self.policy.add_gradient(&input.moves, &mut part.move_odds, &mut part.policy);
                if let (Some(convolution), Some(gradients), Some(&accumulator)) =
                    (&self.convolution, &mut part.convolution, part.hidden.first_chunk())
                    && !input.cells.empty.is_empty()
                {
                    let baseline = Baseline { accumulator, output, move_odds: &mut part.move_odds };
                    convolution.add_gradient(
                        input,
                        baseline,
                        (self.architecture.target, label),
                        gradients,
                    );
                }
            },
        );
    }

    /// Returns the network's output.
    #[inline(always)]
    fn add_value_gradient(&self, input: &Input, label: f32, part: &mut BatchPart) -> f32 {
        let BatchPart { views, hidden, .. } = part;
        let Architecture { width, activation, target, .. } = self.architecture;
        for term in input.terms() {
            prefetch_all(self.rows.row(term.row as usize));
        }

        // The forward pass.
        views.clear();
        for terms in input.views() {
            for block in 0..width / WIDTH_STEP {
                // A sum of a fixed length stays in registers.
                let mut sum = [0.0; WIDTH_STEP];
                for term in terms {
                    let row = self.rows.row(term.row as usize).as_chunks::<WIDTH_STEP>().0;
                    add_scaled(&mut sum, term.count.into(), &row[block]);
                }
                views.extend_from_slice(&sum);
            }
        }
        activation.forward(views, hidden);
        let head = self.heads.row(input.output);
        let output = dot(hidden, head);
        let error = match (target, target.prediction(output) - label) {
            (Target::Margin, error) => error.clamp(-MAX_MARGIN_ERROR, MAX_MARGIN_ERROR),
            (Target::Odds, error) => error,
        };

        // The backward pass.
        part.heads.add(hidden, [(input.output, error)]);
        activation.backward(views, head, error);
        for (terms, gradient) in input.views().zip(views.chunks_exact(width)) {
            part.rows
                .add(gradient, terms.iter().map(|term| (term.row as usize, term.count.into())));
        }
        output
    }

    /// Takes one step of gradient descent on a batch.
    pub fn step(&mut self, batch: &[&BatchPart], rates: Rates) {
        let gradients = |of: fn(&BatchPart) -> &Gradients| -> Vec<_> {
            batch.iter().map(|part| of(part)).collect()
        };
        // The output layers are too few to share out evenly, so they fill the gaps in the rows' work.
        rayon::join(
            || self.rows.step(&gradients(|part| &part.rows), rates.value),
            || self.heads.step(&gradients(|part| &part.heads), rates.value * HEAD_RATE),
        );
        self.policy.step(&gradients(|part| &part.policy), rates.policy);
        if let Some(convolution) = &mut self.convolution {
            let parts: Vec<_> = batch.iter().filter_map(|part| part.convolution.as_ref()).collect();
            convolution.step(&parts, rates.value);
        }
    }

    /// Rounds the weights of rare rows coarsely, so that a network with very many features
    /// compresses better. A step grows with the square root of its row's rarity, so no rare row
    /// adds more to the mean square error than any other.
    pub fn round_rare_rows(&mut self) {
        let Architecture { rows, weight_bytes: 1, .. } = self.architecture else { return };
        // Each position uses exactly one output layer.
        let outputs = 0..self.architecture.outputs();
        let positions: u64 = outputs.map(|head| u64::from(self.heads.uses(head))).sum();
        let step = |row| {
            let rarity = positions / (RARE_PERIOD * (u64::from(self.rows.uses(row)) + 1));
            rarity.isqrt().min(COARSEST_STEP) as f32
        };
        let (steps, unit): (Vec<f32>, f32) =
            ((0..rows).map(step).collect(), self.architecture.row_unit());
        self.rows.edit(|row, weights, _| {
            if let Some(&step) = steps.get(row).filter(|&&step| step > 1.0) {
                for weight in weights {
                    *weight = (*weight * unit / step).round() * step / unit;
                }
            }
        });
    }

    pub fn quantised(&self, provenance: Provenance) -> Arc<Network> {
        let mut weights =
            self.rows.quantised().chain(self.heads.quantised()).chain(self.policy.quantised());
        let convolution = self.convolution.as_ref().map(FloatConvolution::rounded);
        Network::of_weights(&self.architecture, provenance, &mut weights, convolution)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::network::{Activation, PolicyForm};
    use crate::learn::training::input::MoveFeatures;
    use crate::rules::random::seeded;

    const TOY: Architecture = Architecture {
        game: "toy",
        target: Target::Margin,
        width: 64,
        rows: 4,
        activation: Activation::Rectified,
        weight_bytes: 2,
        heads: 1,
        buckets: 1,
        policy_weights: 3,
        policy_form: PolicyForm::Linear,
        convolution: None,
    };
    const PROVENANCE: Provenance = Provenance { generations: 0, seed: 0 };

    #[test]
    fn the_rarer_a_row_of_bytes_the_more_coarsely_it_is_rounded() {
        for (weight_bytes, expected) in [(1, [5, 5, 4, 6]), (2, [5; 4])] {
            let none = &|_| Vec::new();
            let blank = Network::blank(&Architecture { weight_bytes, ..TOY }, PROVENANCE);
            let mut floats = FloatNetwork::new(&blank, None, none, none, none);
            let weight = 4.9 / floats.architecture.row_unit();
            floats.rows.edit(|_, weights, _| weights.fill(weight));
            // Row 0 is in almost every position, row 1 in three, row 2 in one, and row 3 in none.
            for (row, batch, batches) in [(0, RARE_PERIOD / 100, 900), (1, 3, 1), (2, 1, 1)] {
                let (mut input, mut part) = (Input::default(), floats.new_batch_part());
                input.count(row);
                (0..batch).for_each(|_| floats.add_gradient(&input, 0.0, &mut part));
                (0..batches).for_each(|_| floats.step(&[&part], Rates { value: 0.0, policy: 0.0 }));
            }
            floats.round_rare_rows();
            let weights = floats.quantised(PROVENANCE).weights();
            assert_eq!([0, 1, 2, 3].map(|row| weights[row * TOY.width]), expected);
        }
    }

    /// No sum of weights gives an exclusive or, so this needs the hidden layer.
    #[test]
    fn it_learns_an_exclusive_or_and_a_policy_and_keeps_them_when_quantised() {
        let blank = Network::blank(&TOY, PROVENANCE);
        let mut floats =
            FloatNetwork::new(&blank, None, &|row| vec![4 + row / 2], &|_| Vec::new(), &|_| {
                Vec::new()
            });
        let cases =
            [([0, 2], 800), ([0, 3], -800), ([1, 2], -800), ([1, 3], 800)].map(|(rows, value)| {
                let mut input = Input::default();
                rows.into_iter().for_each(|row| input.count(row));
                // Move 1 is the best three times in four.
                input.moves =
                    vec![MoveFeatures::from_iter([1, 0]), MoveFeatures::from_iter([2, 0])];
                if rows == [1, 3] {
                    input.moves.reverse();
                }
                (input, value)
            });
        let (mut usage, mut part) = (floats.new_usage(), floats.new_batch_part());
        cases.iter().for_each(|(input, _)| floats.count_usage(input, &mut usage));
        floats.calibrate(&usage, &mut seeded(1));
        for step in (0..1000).rev() {
            part.clear();
            for (input, value) in &cases {
                floats.add_gradient(input, Target::Margin.prediction_of_score(*value), &mut part);
            }
            let rate = 1e-5 * step as f32;
            floats.step(&[&part], Rates { value: rate, policy: rate });
        }
        let network = floats.quantised(PROVENANCE);
        for (input, value) in cases {
            assert!((input.value(&network) - i64::from(value)).abs() < 20, "{input:?}");
        }
        let lead = network.policy().weight(1) - network.policy().weight(2);
        assert!((f64::from(lead) / 256.0 - 3_f64.ln()).abs() < 0.05, "{lead}");
    }
}
