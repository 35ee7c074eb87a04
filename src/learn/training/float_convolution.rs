//! The convolutional layers in floating point, with their gradients.
//!
//! The forward pass is the search's own, on rounded weights, so the fit allows for the rounding
//! (quantisation-aware training). The layers learn what the rest of the network leaves unexplained,
//! and send it no gradient, so the rest stays a whole evaluation that is quick to use alone.

use std::array::from_fn;

use rand::RngExt;

use super::adam::{Gradients, Table, add_scaled};
use super::input::Input;
use super::labels::exp;
use crate::learn::network::convolution::{
    Activations, CHANNEL_UNIT, CHANNELS, CellRow, Cells, Channels, Convolution, ConvolutionShape,
    DENSE_UNIT, MARGIN, PLACES, POLICY_SCALE, POOL_SCALES, RADIUS, STEPS, Vector, dense,
};
use crate::learn::network::{Target, dot, nearest};
use crate::rules::random::Rng;

/// The learning rates of the cells, the lines and the dense layers, relative to the accumulator's.
const CELL_RATE: f32 = 6.0;
const LINE_RATE: f32 = 12.0;
const DENSE_RATE: f32 = 2.0;
/// The weight of the policy's loss, relative to that of the value's.
const POLICY_WEIGHT: f32 = 0.2;

const ZERO: Channels<f32> = [0.0; CHANNELS];

pub struct FloatConvolution {
    cells: Table,
    lines: Table,
    dense: Table,
    /// The weights as the forward pass uses them.
    rounded: Convolution,
}

/// What the rest of the network gives for a position.
pub struct Baseline<'a> {
    pub accumulator: Channels<f32>,
    pub output: f32,
    /// For each of the input's moves, e to the power of its logit.
    pub move_odds: &'a mut [f32],
}

/// The sums of one position's gradients for the rows of a table. Many cells share a row, so this
/// saves the batch from holding a gradient for each cell.
struct RowSums<const VECTORS: usize> {
    sums: Vec<(u16, [Channels<f32>; VECTORS])>,
    /// Where in `sums` each row was last put. Stale entries are harmless.
    places: Vec<u16>,
}

impl<const VECTORS: usize> RowSums<VECTORS> {
    fn new(table: &Table) -> Self {
        Self { sums: Vec::new(), places: vec![0; table.len()] }
    }

    #[inline(always)]
    fn of(&mut self, row: u16) -> &mut [Channels<f32>; VECTORS] {
        let place = &mut self.places[usize::from(row)];
        if self.sums.get(usize::from(*place)).is_none_or(|sum| sum.0 != row) {
            *place = self.sums.len() as u16;
            self.sums.push((row, [ZERO; VECTORS]));
        }
        &mut self.sums[usize::from(*place)].1
    }

    #[inline(always)]
    fn move_to(&mut self, gradients: &mut Gradients) {
        for (row, sum) in &self.sums {
            gradients.add(sum.as_flattened(), [(usize::from(*row), 1.0)]);
        }
        self.sums.clear();
    }
}

/// The gradients from one thread's part of a batch, and its scratch space.
pub struct ConvolutionPart {
    cells: Gradients,
    lines: Gradients,
    dense: Gradients,
    activations: Box<Activations>,
    cell_sums: RowSums<2>,
    line_sums: RowSums<1>,
    /// By place, the gradient of the logit of the move there. It is zero between positions.
    logit_errors: Vec<f32>,
    /// By place, the gradient of what the cell receives along each line. It is zero between positions.
    received_errors: Vec<[Vector<f32>; 4]>,
}

impl ConvolutionPart {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.lines.clear();
        self.dense.clear();
    }
}

impl FloatConvolution {
    /// Starts from `weights`, or from zero. The function gives the factors of a cell's feature.
    pub fn new(
        shape: ConvolutionShape,
        weights: Option<&Convolution>,
        factors: &dyn Fn(usize) -> Vec<usize>,
    ) -> Self {
        let rounded = weights.cloned().unwrap_or_else(|| Convolution {
            cells: vec![CellRow::default(); shape.cell_features],
            lines: vec![Vector::default(); shape.line_features],
            dense: vec![Vector::default(); dense::hidden_bias(shape.heads)],
        });
        let ([cells, lines, dense], none) = (rounded.weights(), &|_| Vec::new());
        Self {
            cells: Table::new(&cells, 2 * CHANNELS, CHANNEL_UNIT, i8::MAX.into(), factors),
            lines: Table::new(&lines, CHANNELS, CHANNEL_UNIT, i8::MAX.into(), none),
            dense: Table::new(&dense, CHANNELS, DENSE_UNIT, i16::MAX, none),
            rounded,
        }
    }

    /// Gives random weights to layers that have never been trained.
    pub fn initialise(&mut self, rng: &mut Rng) {
        if self.rounded.dense.iter().any(|row| row.0 != ZERO) {
            return;
        }
        let has_factors: Vec<bool> =
            (0..self.cells.len()).map(|row| self.cells.factors(row).next().is_some()).collect();
        let mut scatter = |weights: &mut [f32], reach: f32| {
            weights.fill_with(|| rng.random_range(-reach..reach));
        };
        // A row with factors starts as their sum, so that similar features start alike.
        self.cells.edit(|row, weights, _| {
            if !has_factors[row] {
                scatter(weights, 0.06);
            }
        });
        self.lines.edit(|_, weights, _| scatter(weights, 0.05));
        self.dense.edit(|_, weights, _| scatter(weights, 0.1));
        self.round();
    }

    fn round(&mut self) {
        let bytes = |weights: &[f32]| -> Channels<i8> {
            from_fn(|channel| nearest(weights[channel] * CHANNEL_UNIT).clamp(-127, 127) as i8)
        };
        for (row, rounded) in self.rounded.cells.iter_mut().enumerate() {
            let (sent, own) = self.cells.row(row).split_at(CHANNELS);
            *rounded = CellRow { sent: bytes(&sent[..CHANNELS]), own: bytes(&own[..CHANNELS]) };
        }
        for (row, rounded) in self.rounded.lines.iter_mut().enumerate() {
            rounded.0 = bytes(self.lines.row(row));
        }
        for (row, rounded) in self.rounded.dense.iter_mut().enumerate() {
            rounded.0.copy_from_slice(self.dense.row(row));
        }
    }

    pub fn rounded(&self) -> &Convolution {
        &self.rounded
    }

    pub fn new_batch_part(&self) -> ConvolutionPart {
        ConvolutionPart {
            cells: self.cells.new_gradients(),
            lines: self.lines.new_gradients(),
            dense: self.dense.new_gradients(),
            activations: Box::default(),
            cell_sums: RowSums::new(&self.cells),
            line_sums: RowSums::new(&self.lines),
            logit_errors: vec![0.0; PLACES],
            received_errors: vec![[Vector::default(); 4]; PLACES],
        }
    }

    /// Adds one position's gradients to `part`.
    #[inline(always)]
    pub fn add_gradient(
        &self,
        input: &Input,
        baseline: Baseline,
        (target, label): (Target, f32),
        part: &mut ConvolutionPart,
    ) {
        let (cells, activations) = (&input.cells, &mut part.activations);
        self.rounded.forward(cells, baseline.accumulator, activations);
        self.rounded.prepare_policy(cells.head, activations);
        let output = baseline.output + self.rounded.output(cells.head, activations);
        let policy_error = policy_gradient(&input.move_places, baseline.move_odds, part);
        let pool_errors =
            self.dense_gradient(cells.head, target.prediction(output) - label, policy_error, part);
        self.unit_gradient(cells, pool_errors, part);
        sent_gradient(cells, part);
        part.cell_sums.move_to(&mut part.cells);
        part.line_sums.move_to(&mut part.lines);
    }

    /// Goes back through the dense layers. Returns the gradients of the units' sum and maximum.
    #[inline(always)]
    fn dense_gradient(
        &self,
        head: usize,
        error: f32,
        policy_error: Channels<f32>,
        ConvolutionPart { dense: gradients, activations, .. }: &mut ConvolutionPart,
    ) -> [Channels<f32>; 2] {
        let (rows, Activations { inputs, hidden, .. }) = (&self.rounded.dense, &**activations);
        let is_active = |&(_, input): &(usize, f32)| input > 0.0;
        gradients.add(hidden, [(dense::value(head), error)]);
        let policy_rows = (dense::POLICY..).zip(*hidden).filter(is_active);
        gradients.add(&policy_error, policy_rows.chain([(dense::policy_bias(head), 1.0)]));

        let mut hidden_error = ZERO;
        for unit in (0..CHANNELS).filter(|&unit| hidden[unit] > 0.0) {
            hidden_error[unit] = error * rows[dense::value(head)].0[unit]
                + dot(&policy_error, &rows[dense::POLICY + unit].0);
        }
        let hidden_rows = inputs.as_flattened().iter().copied().enumerate().filter(is_active);
        gradients.add(&hidden_error, hidden_rows.chain([(dense::hidden_bias(head), 1.0)]));

        let mut pool_errors = [ZERO; 2];
        for (row, error) in pool_errors.as_flattened_mut().iter_mut().enumerate() {
            *error = dot(&hidden_error, &rows[row].0) * POOL_SCALES[row / CHANNELS] * CHANNEL_UNIT;
        }
        pool_errors
    }

    /// Goes back from each cell's units to its own vector, its lines' vectors and what it received.
    #[inline(always)]
    fn unit_gradient(
        &self,
        cells: &Cells,
        [sum_error, greatest_error]: [Channels<f32>; 2],
        part: &mut ConvolutionPart,
    ) {
        let activations = &*part.activations;
        for cell in &cells.empty {
            let place = usize::from(cell.place);
            let (units, mut unit_error) = (activations.units[place].0, sum_error);
            let logit_error = std::mem::take(&mut part.logit_errors[place]);
            add_scaled(&mut unit_error, logit_error * CHANNEL_UNIT, &activations.policy);
            let is_greatest =
                |channel: usize| units[channel] == activations.greatest_units[channel];
            add_scaled(&mut unit_error, 1.0, &masked(greatest_error, is_greatest));
            let unit_error = masked(unit_error, |channel| units[channel] < u8::MAX);

            let received = activations.received(cell.place);
            let (totals, mut own_error) = (self.rounded.line_totals(cell, received), ZERO);
            for line in 0..4 {
                let error = masked(unit_error, |channel| is_linear(totals[line][channel]));
                add_scaled(&mut own_error, 1.0, &error);
                add_scaled(&mut part.line_sums.of(cell.lines[line])[0], 1.0, &error);
                part.received_errors[place][line].0 =
                    masked(error, |channel| received[line][channel] < i8::MAX);
            }
            for feature in cell.features {
                add_scaled(&mut part.cell_sums.of(feature)[1], 1.0, &own_error);
            }
        }
    }

    /// Takes one step of gradient descent on a batch.
    pub fn step(&mut self, batch: &[&ConvolutionPart], rate: f32) {
        let gradients = |of: fn(&ConvolutionPart) -> &Gradients| -> Vec<_> {
            batch.iter().map(|part| of(part)).collect()
        };
        rayon::join(
            || self.cells.step(&gradients(|part| &part.cells), rate * CELL_RATE),
            || {
                self.lines.step(&gradients(|part| &part.lines), rate * LINE_RATE);
                self.dense.step(&gradients(|part| &part.dense), rate * DENSE_RATE);
            },
        );
        self.round();
    }
}

/// Goes back through the softmax over the moves, whose first is the training target. Returns the
/// gradient of the policy's weights.
#[inline(always)]
fn policy_gradient(places: &[u16], odds: &mut [f32], part: &mut ConvolutionPart) -> Channels<f32> {
    let Activations { units, policy, .. } = &*part.activations;
    let units_at = |place: u16| -> Channels<f32> {
        from_fn(|channel| units[usize::from(place)].0[channel].into())
    };
    for (odds, &place) in odds.iter_mut().zip(places) {
        *odds *= exp(dot(&units_at(place), policy) * POLICY_SCALE);
    }
    let (total, mut policy_error) = (odds.iter().sum::<f32>(), ZERO);
    for (rank, (odds, &place)) in odds.iter().zip(places).enumerate() {
        let error = (odds / total - f32::from(rank == 0)) * POLICY_WEIGHT * POLICY_SCALE;
        part.logit_errors[usize::from(place)] = error;
        add_scaled(&mut policy_error, error, &units_at(place));
    }
    policy_error
}

/// Goes back from what the cells received to the rows that sent it.
#[inline(always)]
fn sent_gradient(cells: &Cells, part: &mut ConvolutionPart) {
    let ConvolutionPart { activations, received_errors, cell_sums, .. } = part;
    let empty = cells.empty.iter().map(|cell| (cell.place, &cell.features[..]));
    let stones =
        cells.stones.iter().map(|stone| (stone.place, std::slice::from_ref(&stone.feature)));
    for (place, features) in empty.chain(stones) {
        let around = &received_errors[usize::from(place) - MARGIN..][..=2 * MARGIN];
        let mut error = ZERO;
        for (line, step) in STEPS.into_iter().enumerate() {
            for offset in (1..RADIUS + 1).map(|distance| distance * step) {
                add_scaled(&mut error, 1.0, &around[MARGIN - offset][line].0);
                add_scaled(&mut error, 1.0, &around[MARGIN + offset][line].0);
            }
        }
        let sent = activations.sent[usize::from(place)].0;
        let error = masked(error, |channel| is_linear(sent[channel]));
        for &feature in features {
            add_scaled(&mut cell_sums.of(feature)[0], 1.0, &error);
        }
    }
    for cell in &cells.empty {
        received_errors[usize::from(cell.place)] = [Vector::default(); 4];
    }
}

/// Whether a rectified channel is neither cut off nor saturated, so that it passes a gradient.
#[inline(always)]
fn is_linear(channel: i8) -> bool {
    (1..i8::MAX).contains(&channel)
}

#[inline(always)]
fn masked(mut vector: Channels<f32>, is_kept: impl Fn(usize) -> bool) -> Channels<f32> {
    for (channel, number) in vector.iter_mut().enumerate() {
        *number = if is_kept(channel) { *number } else { 0.0 };
    }
    vector
}

#[cfg(test)]
mod tests {
    use super::super::float_network::{FloatNetwork, Rates};
    use super::*;
    use crate::learn::network::convolution::{EmptyCell, Stone, place};
    use crate::learn::network::{Activation, Architecture, Network, PolicyForm, Provenance};
    use crate::rules::random::seeded;

    /// Two like cells and a stone. The position is good, and the first cell is the move, if the
    /// stone is in line with that cell. No sum of features can tell.
    fn position(stone: (u32, u32), is_in_line: bool) -> (Input, i16) {
        let mut input = Input::default();
        input.count(0);
        input.move_places = vec![place(5, 5), place(15, 14)];
        let cell = |&place| EmptyCell { place, features: [0, 1], lines: [0; 4] };
        input.cells.empty = input.move_places.iter().map(cell).collect();
        input.cells.stones.push(Stone { place: place(stone.0, stone.1), feature: 2 });
        if is_in_line {
            input.moves = vec![Default::default(); 2];
        }
        (input, if is_in_line { 200 } else { -200 })
    }

    #[test]
    fn it_learns_a_value_and_a_move_that_depend_on_where_a_stone_lies() {
        let architecture = Architecture {
            game: "toy",
            target: Target::Odds,
            width: CHANNELS,
            rows: 1,
            activation: Activation::Rectified,
            weight_bytes: 2,
            heads: 1,
            buckets: 1,
            policy_weights: 1,
            policy_form: PolicyForm::Linear,
            convolution: Some(ConvolutionShape { cell_features: 3, line_features: 1, heads: 1 }),
        };
        let (provenance, none) = (Provenance { generations: 0, seed: 0 }, &|_| Vec::new());
        let blank = Network::blank(&architecture, provenance);
        let mut floats = FloatNetwork::new(&blank, architecture.convolution, none, none, none);
        floats.calibrate(&floats.new_usage(), &mut seeded(1));
        let mut part = floats.new_batch_part();
        for step in (0..1500).rev() {
            part.clear();
            for (input, score) in [position((5, 7), true), position((6, 7), false)] {
                floats.add_gradient(&input, Target::Odds.prediction_of_score(score), &mut part);
            }
            let rate = 1e-6 * step as f32;
            floats.step(&[&part], Rates { value: rate, policy: rate });
        }
        // These stones lie elsewhere than those that it has seen.
        let (network, scratch) = (floats.quantised(provenance), &mut Activations::default());
        for (input, score) in [position((2, 8), true), position((9, 5), false)] {
            let (value, logits) = input.judge(&network, scratch);
            assert!((value - i64::from(score)).abs() < 30, "{value} for {score}");
            assert!(logits.is_empty() || logits[0] > logits[1] + 256, "{logits:?}");
        }
    }
}
