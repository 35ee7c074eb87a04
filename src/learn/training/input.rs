//! A position as the network sees it.

use arrayvec::ArrayVec;

use crate::learn::network::convolution::{Activations, Cells};
use crate::learn::network::quadratic::{ByteSum, VIEWS};
use crate::learn::network::{Accumulator, Activation, Network, PolicyForm, WIDTH_STEP};
use crate::search::alphabeta::value::Value;

/// The policy's features of one move.
pub type MoveFeatures = ArrayVec<u16, 6>;

/// A feature, and how many times it occurs in one view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub row: u32,
    pub view: u16,
    pub count: u16,
}

/// The features of a position, in one view of the board or several.
///
/// Each view is summed on its own, and the network's [`Activation`] combines them.
#[derive(Clone, Debug, Default)]
pub struct Input {
    terms: Vec<Term>,
    /// For [`Input::count`]: where in `terms` each row was last put. Stale entries are harmless.
    places: Vec<u16>,
    /// Which of the network's output layers applies.
    pub output: usize,
    /// The moves that the policy chooses among, with the best first. It is empty if there is no choice to learn.
    pub moves: Vec<MoveFeatures>,
    /// What the convolution sees. With no empty cells, it does not apply to the position.
    pub cells: Cells,
    /// Where in the convolution's grid each of `moves` is.
    pub move_places: Vec<u16>,
}

impl Input {
    pub fn clear(&mut self) {
        self.terms.clear();
        self.moves.clear();
        self.cells.clear();
        self.move_places.clear();
    }

    /// Adds a feature that occurs `count` times. The features of one view must be added together.
    #[inline(always)]
    pub fn add(&mut self, view: usize, row: usize, count: u16) {
        if count > 0 {
            self.terms.push(Term { row: row as u32, view: view as u16, count });
        }
    }

    /// Counts one more occurrence of a feature, in an input that has a single view.
    #[inline(always)]
    pub fn count(&mut self, row: usize) {
        if row >= self.places.len() {
            self.places.resize(row + 1, 0);
        }
        match self.terms.get_mut(usize::from(self.places[row])) {
            Some(term) if term.row as usize == row => term.count += 1,
            _ => {
                self.places[row] = self.terms.len() as u16;
                self.add(0, row, 1);
            }
        }
    }

    #[inline(always)]
    pub(super) fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The terms of each view.
    #[inline(always)]
    pub(super) fn views(&self) -> impl Iterator<Item = &[Term]> {
        self.terms.chunk_by(|a, b| a.view == b.view)
    }

    /// The quantised `network`'s value for this input, and its score for each of the moves. They
    /// equal those that a search gets by incremental updates.
    #[inline(always)]
    pub fn judge(&self, network: &Network, scratch: &mut Activations) -> (Value, Vec<i32>) {
        let architecture = network.architecture();
        let parts = architecture.width / WIDTH_STEP;
        let part_sum = |part| {
            let block = self.output * parts + part;
            match architecture.activation {
                Activation::Rectified => network.output_sum(block, &self.rectified(network, part)),
                Activation::Quadratic => network.quadratic_sum(block, &self.sums(network, part)),
            }
        };
        let mut value = network.value_of_sum((0..parts).map(part_sum).fold(0, i32::wrapping_add));
        let policy = network.policy();
        let logit = |features: &MoveFeatures| match architecture.policy_form {
            PolicyForm::Linear => features.iter().map(|&feature| policy.weight(feature)).sum(),
            PolicyForm::Quadratic => policy.quadratic_logit(features),
        };
        let mut logits: Vec<i32> = self.moves.iter().map(logit).collect();
        if let Some(convolution) = network.convolution()
            && !self.cells.empty.is_empty()
        {
            let (accumulator, head) = (self.rectified(network, 0), self.cells.head);
            convolution.forward(&self.cells, accumulator.to_floats(), scratch);
            convolution.prepare_policy(head, scratch);
            value = architecture.target.corrected(value, convolution.output(head, scratch));
            for (logit, &place) in logits.iter_mut().zip(&self.move_places) {
                *logit += scratch.logit(place);
            }
        }
        (value, logits)
    }

    /// One `part` of a quadratic network's hidden units, in each view.
    fn sums(&self, network: &Network, part: usize) -> [ByteSum<WIDTH_STEP>; VIEWS] {
        let (parts, mut sums) = (network.architecture().width / WIDTH_STEP, [ByteSum::ZERO; _]);
        for term in &self.terms {
            let row = &network.rows()[term.row as usize * parts + part];
            (0..term.count).for_each(|_| sums[usize::from(term.view)].add(row));
        }
        sums
    }

    /// One `part` of a rectified network's hidden units, summed over the views.
    fn rectified(&self, network: &Network, part: usize) -> Accumulator<WIDTH_STEP> {
        let architecture = network.architecture();
        let (parts, mut pooled) = (architecture.width / WIDTH_STEP, Accumulator::ZERO);
        for terms in self.views() {
            let mut sum = Accumulator::ZERO;
            for term in terms {
                let (index, count) = (term.row as usize * parts + part, term.count as i16);
                match architecture.weight_bytes {
                    1 => sum.add_times(&network.rows::<_, i8>()[index], count),
                    _ => sum.add_times(&network.rows::<_, i16>()[index], count),
                }
            }
            pooled = pooled.plus(&sum.rectified());
        }
        pooled
    }

    /// The value that [`Input::judge`] gives.
    #[cfg(test)]
    pub fn value(&self, network: &Network) -> Value {
        self.judge(network, &mut Activations::default()).0
    }
}
