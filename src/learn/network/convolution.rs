//! The convolutional layers of a network, which see how the cells along a line combine.
//!
//! Each cell sends a vector of channels to its neighbours, up to [`RADIUS`] cells away along each
//! of its four lines. For each line, an empty cell adds what it receives to a vector of its own and
//! to one for that line's patterns, and rectifies the total. The four results add up to the cell's
//! units. The sum and the maximum of the units over all cells feed one hidden layer. That gives a
//! correction to the network's value, and the weights that turn each cell's units into a correction
//! to the policy.
//!
//! Channels are single bytes with saturating sums, so that a cell's vector fits in one register.

use std::array::from_fn;

use arrayvec::ArrayVec;

use super::POLICY_UNIT;

pub const CHANNELS: usize = 32;
pub type Channels<T> = [T; CHANNELS];

/// How far a cell's vector is sent along each line.
pub const RADIUS: usize = 3;
/// The longest side of a board.
const MAX_SIDE: usize = 20;
/// The difference between the [`place`]s of two cells side by side. There are [`RADIUS`] unused
/// places between two columns, so that no line wraps round.
const STRIDE: usize = MAX_SIDE + RADIUS;
/// The difference between the places of neighbours along a column, a row and the two diagonals.
pub const STEPS: [usize; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];
/// The greatest difference between a cell's place and a neighbour's.
pub const MARGIN: usize = RADIUS * (STRIDE + 1);
pub const PLACES: usize = MAX_SIDE * STRIDE + 2 * MARGIN;

/// The quantisation scale of the channels.
pub const CHANNEL_UNIT: f32 = 32.0;
/// The quantisation scale of the dense layers' weights.
pub const DENSE_UNIT: f32 = 4096.0;
/// The factors that bring the units' sum and their maximum to about 1.
pub const POOL_SCALES: [f32; 2] = [0.05 / CHANNEL_UNIT, 0.25 / CHANNEL_UNIT];
/// The factor that turns the product of a cell's units and the policy's weights into a logit.
pub const POLICY_SCALE: f32 = 0.5 / CHANNEL_UNIT;
/// The extra bits of precision in [`Activations::integer_policy`].
const POLICY_BITS: u32 = 8;

/// The index of a cell in the convolution's grid.
pub const fn place(column: u32, row: u32) -> u16 {
    (MARGIN + column as usize * STRIDE + row as usize) as u16
}

/// The sizes of the convolution's tables.
#[derive(Clone, Copy, Debug)]
pub struct ConvolutionShape {
    pub cell_features: usize,
    pub line_features: usize,
    pub heads: usize,
}

/// The layout of the dense layers' weight rows: the hidden layer's, which has a row for each of
/// its inputs; the policy's, with a row for each hidden unit; then three rows for each head.
pub mod dense {
    use super::CHANNELS;

    pub const POLICY: usize = 3 * CHANNELS;

    pub const fn hidden_bias(head: usize) -> usize {
        POLICY + CHANNELS + 3 * head
    }

    pub const fn value(head: usize) -> usize {
        hidden_bias(head) + 1
    }

    pub const fn policy_bias(head: usize) -> usize {
        hidden_bias(head) + 2
    }
}

impl ConvolutionShape {
    /// The numbers of weights for the cells, the lines and the dense layers.
    pub const fn weights(self) -> [usize; 3] {
        [
            self.cell_features * 2 * CHANNELS,
            self.line_features * CHANNELS,
            dense::hidden_bias(self.heads) * CHANNELS,
        ]
    }

    /// Its size in a file, where only the dense layers' weights take two bytes.
    pub const fn bytes(self) -> usize {
        let [cells, lines, dense] = self.weights();
        cells + lines + 2 * dense
    }
}

/// An empty cell, as the convolution sees it.
#[derive(Clone, Copy, Debug)]
pub struct EmptyCell {
    pub place: u16,
    pub features: [u16; 2],
    /// A feature for each of its lines, in the order of [`STEPS`].
    pub lines: [u16; 4],
}

#[derive(Clone, Copy, Debug)]
pub struct Stone {
    pub place: u16,
    pub feature: u16,
}

/// The cells of a position that the convolution looks at. Any other cell sends nothing.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub empty: ArrayVec<EmptyCell, { MAX_SIDE * MAX_SIDE }>,
    pub stones: ArrayVec<Stone, { MAX_SIDE * MAX_SIDE }>,
    pub head: usize,
}

impl Cells {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.empty.clear();
        self.stones.clear();
    }
}

/// Keeps a vector from straddling two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Vector<T>(pub Channels<T>);

/// The weights of one feature of a cell.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct CellRow {
    pub sent: Channels<i8>,
    pub own: Channels<i8>,
}

/// What each layer gave for the last position.
pub struct Activations {
    /// By place. It is zero wherever the last position had no cell.
    pub sent: [Vector<i8>; PLACES],
    senders: ArrayVec<u16, PLACES>,
    /// By place. It is up to date only for the last position's empty cells.
    pub units: [Vector<u8>; PLACES],
    pub greatest_units: Channels<u8>,
    /// The hidden layer's inputs: the units' sum, their maximum, and the network's accumulator.
    pub inputs: [Channels<f32>; 3],
    pub hidden: Channels<f32>,
    /// The policy's weights. They are up to date only after [`Convolution::prepare_policy`].
    pub policy: Channels<f32>,
    integer_policy: Vector<i16>,
}

impl Default for Activations {
    fn default() -> Self {
        Self {
            sent: [Vector::default(); _],
            senders: ArrayVec::new(),
            units: [Vector::default(); _],
            greatest_units: [0; _],
            inputs: [[0.0; _]; _],
            hidden: [0.0; _],
            policy: [0.0; _],
            integer_policy: Vector::default(),
        }
    }
}

impl Activations {
    /// The sum of what a cell receives along each of its lines.
    #[inline(always)]
    pub fn received(&self, place: u16) -> [Channels<i8>; 4] {
        let around = &self.sent[usize::from(place) - MARGIN..][..=2 * MARGIN];
        let mut sums = [[0; CHANNELS]; 4];
        for (sum, step) in sums.iter_mut().zip(STEPS) {
            for offset in (1..RADIUS + 1).map(|distance| distance * step) {
                *sum = add(*sum, add(around[MARGIN - offset].0, around[MARGIN + offset].0));
            }
        }
        sums
    }

    /// The correction to the policy's score for a move on one of the position's empty cells.
    #[inline(always)]
    pub fn logit(&self, place: u16) -> i32 {
        let products = self.units[usize::from(place)].0.iter().zip(&self.integer_policy.0);
        products.map(|(&unit, &weight)| i32::from(unit) * i32::from(weight)).sum::<i32>()
            >> POLICY_BITS
    }
}

#[derive(Clone)]
pub struct Convolution {
    pub cells: Vec<CellRow>,
    pub lines: Vec<Vector<i8>>,
    /// See [`dense`].
    pub dense: Vec<Vector<f32>>,
}

impl Convolution {
    /// Reads the [`ConvolutionShape::bytes`] that a file has for it.
    pub(super) fn decode(shape: ConvolutionShape, bytes: &[u8]) -> Self {
        let (cells, rest) = bytes.split_at(shape.weights()[0]);
        let (lines, dense) = rest.split_at(shape.weights()[1]);
        let vectors = |bytes| bytemuck::cast_slice::<u8, i8>(bytes).as_chunks::<CHANNELS>().0;
        let float = |bytes| f32::from(i16::from_le_bytes(bytes)) / DENSE_UNIT;
        let (cells, dense) = (vectors(cells).as_chunks().0, dense.as_chunks().0.as_chunks().0);
        Self {
            cells: cells.iter().map(|&[sent, own]| CellRow { sent, own }).collect(),
            lines: vectors(lines).iter().copied().map(Vector).collect(),
            dense: dense.iter().map(|row| Vector(row.map(float))).collect(),
        }
    }

    pub(super) fn encode(&self, file: &mut Vec<u8>) {
        let [cells, lines, dense] = self.weights();
        file.extend(cells.into_iter().chain(lines).map(|weight| weight as u8));
        file.extend(dense.into_iter().flat_map(i16::to_le_bytes));
    }

    /// These layers with their features repeated to fill a larger `shape`.
    pub(super) fn repeated(&self, shape: ConvolutionShape) -> Self {
        Self {
            cells: self.cells.iter().cycle().take(shape.cell_features).copied().collect(),
            lines: self.lines.iter().cycle().take(shape.line_features).copied().collect(),
            dense: self.dense.clone(),
        }
    }

    /// The quantised weights of the cells, the lines and the dense layers.
    pub fn weights(&self) -> [Vec<i16>; 3] {
        let quantised = |weight: f32| (weight * DENSE_UNIT).round() as i16;
        [
            self.cells
                .iter()
                .flat_map(|row| [row.sent, row.own])
                .flatten()
                .map(i16::from)
                .collect(),
            self.lines.iter().flat_map(|row| row.0).map(i16::from).collect(),
            self.dense.iter().flat_map(|row| row.0).map(quantised).collect(),
        ]
    }

    /// The rectified total of each of a cell's lines, given what it `received` along them.
    #[inline(always)]
    pub fn line_totals(&self, cell: &EmptyCell, received: [Channels<i8>; 4]) -> [Channels<i8>; 4] {
        let [first, second] = self.rows_of(cell);
        let (own, mut totals) = (add(first.own, second.own), received);
        for (total, line) in totals.iter_mut().zip(cell.lines) {
            *total = rectified(add(add(own, self.lines[usize::from(line)].0), *total));
        }
        totals
    }

    #[inline(always)]
    fn rows_of(&self, cell: &EmptyCell) -> [&CellRow; 2] {
        [&self.cells[usize::from(cell.features[0])], &self.cells[usize::from(cell.features[1])]]
    }

    /// Runs the layers up to the hidden one. `accumulator` has the network's own rectified units.
    #[inline(always)]
    pub fn forward(&self, cells: &Cells, accumulator: Channels<f32>, out: &mut Activations) {
        self.send(cells, out);
        let (mut sums, mut greatest) = ([0_u16; CHANNELS], [0_u8; CHANNELS]);
        for cell in &cells.empty {
            let mut units = [0_u8; CHANNELS];
            for total in self.line_totals(cell, out.received(cell.place)) {
                units = from_fn(|channel| units[channel].saturating_add(total[channel] as u8));
            }
            sums = from_fn(|channel| sums[channel].saturating_add(units[channel].into()));
            greatest = from_fn(|channel| greatest[channel].max(units[channel]));
            out.units[usize::from(cell.place)].0 = units;
        }
        out.greatest_units = greatest;
        out.inputs = [
            from_fn(|channel| f32::from(sums[channel]) * POOL_SCALES[0]),
            from_fn(|channel| f32::from(greatest[channel]) * POOL_SCALES[1]),
            accumulator,
        ];
        let bias = &self.dense[dense::hidden_bias(cells.head)];
        let hidden = affine(bias, out.inputs.as_flattened(), &self.dense);
        out.hidden = from_fn(|unit| if hidden[unit] > 0.0 { hidden[unit] } else { 0.0 });
    }

    #[inline(always)]
    fn send(&self, cells: &Cells, Activations { sent, senders, .. }: &mut Activations) {
        for &place in &*senders {
            sent[usize::from(place)] = Vector::default();
        }
        senders.clear();
        senders.extend(cells.stones.iter().map(|stone| stone.place));
        senders.extend(cells.empty.iter().map(|cell| cell.place));
        for stone in &cells.stones {
            sent[usize::from(stone.place)].0 =
                rectified(self.cells[usize::from(stone.feature)].sent);
        }
        for cell in &cells.empty {
            let [first, second] = self.rows_of(cell);
            sent[usize::from(cell.place)].0 = rectified(add(first.sent, second.sent));
        }
    }

    /// The correction to the network's output, after [`Convolution::forward`].
    #[inline(always)]
    pub fn output(&self, head: usize, activations: &Activations) -> f32 {
        let weights = &self.dense[dense::value(head)].0;
        super::dot(&activations.hidden, weights)
    }

    /// Makes [`Activations::logit`] ready, after [`Convolution::forward`].
    #[inline(always)]
    pub fn prepare_policy(&self, head: usize, out: &mut Activations) {
        let bias = &self.dense[dense::policy_bias(head)];
        out.policy = affine(bias, &out.hidden, &self.dense[dense::POLICY..]);
        let scale = POLICY_SCALE * (POLICY_UNIT << POLICY_BITS) as f32;
        out.integer_policy.0 = from_fn(|channel| super::nearest(out.policy[channel] * scale));
    }
}

#[inline(always)]
fn add(a: Channels<i8>, b: Channels<i8>) -> Channels<i8> {
    from_fn(|channel| a[channel].saturating_add(b[channel]))
}

#[inline(always)]
fn rectified(vector: Channels<i8>) -> Channels<i8> {
    from_fn(|channel| vector[channel].max(0))
}

/// `bias` plus each input times its row. The order of the sums is fixed, so every CPU agrees.
#[inline(always)]
fn affine(bias: &Vector<f32>, inputs: &[f32], rows: &[Vector<f32>]) -> Channels<f32> {
    let mut sums = bias.0;
    for (input, row) in inputs.iter().zip(rows) {
        for (sum, weight) in sums.iter_mut().zip(&row.0) {
            *sum += input * weight;
        }
    }
    sums
}
