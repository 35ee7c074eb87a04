//! The policy in floating point, with its gradients.

use rand::RngExt;

use super::adam::{Gradients, Table, add_scaled};
use super::input::MoveFeatures;
use super::labels::exp;
use crate::learn::network::{PolicyForm, QUADRATIC_POLICY_WIDTH, dot};
use crate::rules::random::Rng;

type Row = [f32; QUADRATIC_POLICY_WIDTH];

pub struct FloatPolicy {
    form: PolicyForm,
    table: Table,
    is_blank: bool,
}

impl FloatPolicy {
    /// Starts from quantised `weights`. `factors` gives the factors of a feature.
    pub fn new(form: PolicyForm, weights: &[i16], factors: &dyn Fn(usize) -> Vec<usize>) -> Self {
        let table = Table::new(weights, form.width(), form.unit() as f32, i16::MAX, factors);
        Self { form, table, is_blank: weights.iter().all(|&weight| weight == 0) }
    }

    /// Gives a new quadratic policy random weights for the features that are `seen`, since it has
    /// no gradient while all its weights are zero.
    pub fn initialise(&mut self, seen: &dyn Fn(usize) -> bool, rng: &mut Rng) {
        if self.form == PolicyForm::Quadratic && self.is_blank {
            self.table.edit(|feature, weights, _| {
                if seen(feature) {
                    weights.fill_with(|| rng.random_range(-0.05..0.05));
                    self.is_blank = false;
                }
            });
        }
    }

    pub fn new_gradients(&self) -> Gradients {
        self.table.new_gradients()
    }

    /// Adds the gradients of a softmax over `moves`, whose first move is the training target.
    /// It leaves each move's unnormalised probability in `move_odds`.
    #[inline(always)]
    pub fn add_gradient(
        &self,
        moves: &[MoveFeatures],
        move_odds: &mut Vec<f32>,
        gradients: &mut Gradients,
    ) {
        move_odds.clear();
        for features in moves {
            move_odds.push(exp(self.logit(features)));
        }
        let total: f32 = move_odds.iter().sum();
        for (place, (features, odds)) in moves.iter().zip(&*move_odds).enumerate() {
            let error = odds / total - f32::from(place == 0);
            let rows = features.iter().map(|&feature| (feature.into(), 1.0));
            match self.form {
                PolicyForm::Linear => gradients.add(&[error], rows),
                PolicyForm::Quadratic => {
                    // The slope of a product in one of its halves is the other half.
                    let mut gradient = self.sum(features).map(|unit| error * unit);
                    gradient.rotate_left(QUADRATIC_POLICY_WIDTH / 2);
                    gradients.add(&gradient, rows);
                }
            }
        }
    }

    #[inline(always)]
    fn logit(&self, features: &MoveFeatures) -> f32 {
        match self.form {
            PolicyForm::Linear => {
                features.iter().map(|&feature| self.table.row(feature.into())[0]).sum()
            }
            PolicyForm::Quadratic => {
                let sum = self.sum(features);
                let (first, second) = sum.split_at(QUADRATIC_POLICY_WIDTH / 2);
                dot(first, second)
            }
        }
    }

    /// The sum of a quadratic policy's rows.
    #[inline(always)]
    fn sum(&self, features: &MoveFeatures) -> Row {
        let mut sum = Row::default();
        for &feature in features {
            add_scaled(&mut sum, 1.0, &self.table.row(feature.into())[..QUADRATIC_POLICY_WIDTH]);
        }
        sum
    }

    /// Takes one step against the gradients in `batch`. `rate` is that of the evaluation's rows.
    pub fn step(&mut self, batch: &[&Gradients], rate: f32) {
        let scale = match self.form {
            PolicyForm::Linear => 8.0,
            PolicyForm::Quadratic => 2.0,
        };
        self.table.step(batch, rate * scale);
    }

    pub fn quantised(&self) -> impl Iterator<Item = i16> {
        self.table.quantised()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random::seeded;

    /// No sum of weights gives an exclusive or, so this needs the products.
    #[test]
    fn a_quadratic_policy_learns_an_exclusive_or() {
        let blank = [0; 4 * QUADRATIC_POLICY_WIDTH];
        let mut policy = FloatPolicy::new(PolicyForm::Quadratic, &blank, &|_| Vec::new());
        policy.initialise(&|_| true, &mut seeded(1));
        let (good, bad) = ([[0, 2], [1, 3]], [[0, 3], [1, 2]]);
        let choices = good.map(|best| [best, bad[0], bad[1]].map(MoveFeatures::from_iter));
        let (mut gradients, mut odds) = (policy.new_gradients(), Vec::new());
        for _ in 0..200 {
            gradients.clear();
            choices.iter().for_each(|moves| policy.add_gradient(moves, &mut odds, &mut gradients));
            policy.step(&[&gradients], 0.005);
        }
        for moves in choices {
            policy.add_gradient(&moves, &mut odds, &mut gradients);
            assert!(odds[0] > 10.0 * (odds[1] + odds[2]), "{odds:?}");
        }
    }
}
