//! The small quantised network that the learned evaluations share (NNUE).
//!
//! A game describes a position by features, each of which has a row of weights. The rows are summed in an
//! [`Accumulator`] and go through an [`Activation`], and one of several output layers, called heads, turns the result into a value.
//! A policy, if the game has one, scores a move from the weights of the move's features.
//! A network may also have a [`convolution`], which takes longer and corrects both.

pub mod convolution;
mod file;
mod policy;
pub mod quadratic;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use bytemuck::cast_slice;
use convolution::{CHANNELS, Channels, Convolution, ConvolutionShape};
pub use file::{Aligned, Provenance, is_network};
pub use policy::{POLICY_UNIT, Policy, PolicyForm, QUADRATIC_POLICY_WIDTH};

use crate::search::alphabeta::value::{MAX_EVALUATION, Value};

/// The quantisation scale of the output weights.
pub(super) const HEAD_UNIT: f32 = 1024.0;
/// The quantisation scale of rows with weights of two bytes.
const ROW_UNIT: f32 = 1024.0;
/// Every architecture's width is a multiple of this.
pub const WIDTH_STEP: usize = 32;

/// A feature's weights, as the file has them.
pub type Row<const WIDTH: usize, W = i16> = [W; WIDTH];

/// A little-endian weight of one byte or two.
pub trait Weight: bytemuck::Pod {
    fn get(self) -> i16;
}

impl Weight for i8 {
    #[inline(always)]
    fn get(self) -> i16 {
        self.into()
    }
}

impl Weight for i16 {
    #[inline(always)]
    fn get(self) -> i16 {
        i16::from_le(self)
    }
}

/// What a network predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The mover's final margin, in units of 16 points.
    Margin,
    /// The logarithm of the odds that the mover wins, with a draw as half a win.
    Odds,
}

impl Target {
    /// `value` with a convolution's `output` added.
    #[inline(always)]
    pub fn corrected(self, value: Value, output: f32) -> Value {
        let correction = Value::from(nearest(output * self.scale()));
        (value + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// The value that an output of 1 stands for.
    pub const fn scale(self) -> f32 {
        match self {
            Self::Margin => 1600.0,
            Self::Odds => 200.0,
        }
    }
}

/// What is made of the hidden units before the output layer. The number is its code in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Negative units become zero (ReLU), and the views are added up.
    Rectified = 0,
    /// The products of [`quadratic`]. It needs four views, and weights of one byte.
    Quadratic = 1,
}

impl Activation {
    /// The number of weights that an output layer has for each hidden unit.
    pub const fn outputs_per_unit(self) -> usize {
        match self {
            Self::Rectified => 1,
            Self::Quadratic => quadratic::PRODUCTS,
        }
    }
}

/// The shape of one game's network. The evaluation is compiled for it, and a smaller network is converted to it when loaded.
#[derive(Clone, Copy, Debug)]
pub struct Architecture {
    pub game: &'static str,
    pub target: Target,
    /// The number of hidden units.
    pub width: usize,
    /// A game whose activation is quadratic also plays rectified networks of [`WIDTH_STEP`] units.
    pub activation: Activation,
    /// The number of features.
    pub rows: usize,
    /// Bytes per input weight: 1 or 2. One byte keeps a network with very many features small.
    pub weight_bytes: usize,
    pub heads: usize,
    /// The number of variants of each head, for different stages of the game (output buckets).
    pub buckets: usize,
    pub policy_weights: usize,
    pub policy_form: PolicyForm,
    /// It needs an accumulator that is [`CHANNELS`] wide, with weights of two bytes.
    pub convolution: Option<ConvolutionShape>,
}

impl Architecture {
    /// The index of one output layer.
    #[inline(always)]
    pub const fn output(&self, head: usize, bucket: usize) -> usize {
        head * self.buckets + bucket
    }

    pub(super) const fn outputs(&self) -> usize {
        self.heads * self.buckets
    }

    /// The quantisation scale of the rows.
    pub(super) const fn row_unit(&self) -> f32 {
        match (self.activation, self.weight_bytes) {
            (Activation::Quadratic, _) => quadratic::ROW_UNIT as f32,
            (Activation::Rectified, 1) => 128.0,
            (Activation::Rectified, _) => ROW_UNIT,
        }
    }

    /// The quantisation scale of what the output layer sees.
    const fn hidden_unit(&self) -> f32 {
        match self.activation {
            Activation::Rectified => self.row_unit(),
            Activation::Quadratic => self.row_unit() * self.row_unit(),
        }
    }

    /// The number of weights in one output layer.
    pub(super) const fn output_width(&self) -> usize {
        self.width * self.activation.outputs_per_unit()
    }
}

/// The contents of a network's file. The weights are read from it in place.
pub struct Network {
    architecture: Architecture,
    bytes: Cow<'static, [u8]>,
    /// Where in `bytes` the rows, the output layers and the policy start, and where the policy ends.
    starts: [usize; 4],
    /// A file may lack the convolution that its game's architecture has.
    convolution: Option<Convolution>,
    /// Converts an output layer's sum to a value: multiply by this, then shift right by 20 bits.
    multiplier: i64,
    /// The checksum of the file that the network came from.
    checksum: u32,
}

impl Network {
    #[inline(always)]
    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    /// The weight rows. `WIDTH` is the architecture's width, or a divisor of it, which splits each
    /// row into several slices.
    #[inline(always)]
    pub fn rows<const WIDTH: usize, W: Weight>(&self) -> &[Row<WIDTH, W>] {
        cast_slice(&self.bytes[self.starts[0]..self.starts[1]]).as_chunks().0
    }

    #[inline(always)]
    fn outputs<const WIDTH: usize>(&self) -> &[Row<WIDTH>] {
        cast_slice(&self.bytes[self.starts[1]..self.starts[2]]).as_chunks().0
    }

    #[inline(always)]
    pub fn policy(&self) -> Policy<'_> {
        Policy(cast_slice(&self.bytes[self.starts[2]..self.starts[3]]))
    }

    #[inline(always)]
    pub fn convolution(&self) -> Option<&Convolution> {
        self.convolution.as_ref()
    }

    /// The value that the layer `output` gives to hidden units that are already [`Accumulator::rectified`].
    #[inline(always)]
    pub fn value<const WIDTH: usize>(&self, output: usize, hidden: &Accumulator<WIDTH>) -> Value {
        self.value_of_sum(self.output_sum(output, hidden))
    }

    #[inline(always)]
    pub(super) fn output_sum<const WIDTH: usize>(
        &self,
        output: usize,
        hidden: &Accumulator<WIDTH>,
    ) -> i32 {
        // Forcing the units through memory makes the compiler keep all the sums before this in vector registers.
        let (hidden, mut sum) = (std::hint::black_box(hidden), 0_i32);
        for (&unit, weight) in hidden.0.iter().zip(&self.outputs::<WIDTH>()[output]) {
            sum = sum.wrapping_add(i32::from(unit) * i32::from(weight.get()));
        }
        sum
    }

    /// Scales an output layer's sum to a value.
    #[inline(always)]
    pub fn value_of_sum(&self, sum: i32) -> Value {
        ((i64::from(sum) * self.multiplier) >> 20).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// A sum of rows. It wraps on overflow, so that subtracting a row again is always exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Accumulator<const WIDTH: usize>([i16; WIDTH]);

impl<const WIDTH: usize> Accumulator<WIDTH> {
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn add<W: Weight>(&mut self, row: &Row<WIDTH, W>) {
        self.add_times(row, 1);
    }

    #[inline(always)]
    pub fn add_times<W: Weight>(&mut self, row: &Row<WIDTH, W>, count: i16) {
        for (unit, weight) in self.0.iter_mut().zip(row) {
            *unit = unit.wrapping_add(weight.get().wrapping_mul(count));
        }
    }

    #[inline(always)]
    pub fn replace<W: Weight>(&mut self, old: &Row<WIDTH, W>, new: &Row<WIDTH, W>) {
        self.add_times(old, -1);
        self.add(new);
    }

    /// Negative units become zero (ReLU).
    #[inline(always)]
    pub fn rectified(mut self) -> Self {
        self.0.iter_mut().for_each(|unit| *unit = (*unit).max(0));
        self
    }

    #[inline(always)]
    pub fn plus(mut self, other: &Self) -> Self {
        for (unit, &other) in self.0.iter_mut().zip(&other.0) {
            *unit = unit.wrapping_add(other);
        }
        self
    }
}

impl Accumulator<CHANNELS> {
    /// The units on the scale that a convolution takes them.
    #[inline(always)]
    pub fn to_floats(self) -> Channels<f32> {
        std::array::from_fn(|unit| f32::from(self.0[unit]) / ROW_UNIT)
    }
}

/// The nearest integer that fits. Adding 1.5 times 2 to the 23rd leaves that integer in the low
/// bits of a float, which vectorises where `round` and `as` do not.
#[inline(always)]
pub fn nearest(number: f32) -> i16 {
    (number.clamp(i16::MIN.into(), i16::MAX.into()) + 12_582_912.0).to_bits() as i16
}

/// The dot product. It is summed in eight lanes, which vectorises and gives the same result on every CPU.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
