//! The small quantised network that the learned evaluations share (NNUE).
//!
//! A game describes a position by features, each of which has a row of weights. The rows are summed in an
//! [`Accumulator`], cut off at zero, and weighed by one of several heads. A policy, if the game has one,
//! is a plain weight for each feature of a move.

mod file;

use std::borrow::Cow;

use bytemuck::cast_slice;
pub use file::{Aligned, Provenance, is_network};

use crate::search::alphabeta::value::{MAX_EVALUATION, Value};

/// The hidden units.
pub const WIDTH: usize = 32;
/// A weight of a head is in this many parts.
pub(super) const HEAD_UNIT: f32 = 1024.0;
/// A move whose policy is this much higher is e times as likely to be the best.
pub const POLICY_UNIT: i32 = 256;

/// A feature's weights, as the file has them.
pub type Row<W = i16> = [W; WIDTH];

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
    /// The value that an output of 1 stands for.
    pub const fn scale(self) -> f32 {
        match self {
            Self::Margin => 1600.0,
            Self::Odds => 200.0,
        }
    }
}

/// The sizes of one game's network.
#[derive(Clone, Copy, Debug)]
pub struct Architecture {
    pub game: &'static str,
    pub target: Target,
    pub rows: usize,
    /// 1 or 2. Single bytes suit a game with very many features, each of which counts once.
    pub weight_bytes: usize,
    pub heads: usize,
    pub policy_weights: usize,
}

impl Architecture {
    /// A weight of a row is in this many parts.
    pub(super) const fn row_unit(&self) -> f32 {
        if self.weight_bytes == 1 { 128.0 } else { 1024.0 }
    }
}

/// A whole file, used as it is.
pub struct Network {
    bytes: Cow<'static, [u8]>,
    /// Where in `bytes` the rows, the heads and the policy start.
    starts: [usize; 3],
    /// Turns a weighted sum into a value, in 2^20 parts.
    multiplier: i64,
}

impl Network {
    #[inline(always)]
    pub fn rows<W: Weight>(&self) -> &[Row<W>] {
        cast_slice(&self.bytes[self.starts[0]..self.starts[1]]).as_chunks().0
    }

    #[inline(always)]
    fn heads(&self) -> &[Row] {
        cast_slice(&self.bytes[self.starts[1]..self.starts[2]]).as_chunks().0
    }

    #[inline(always)]
    pub fn policy(&self) -> Policy<'_> {
        Policy(cast_slice(&self.bytes[self.starts[2]..]))
    }

    /// What `head` makes of hidden units that are already [`Accumulator::rectified`].
    #[inline(always)]
    pub fn value(&self, head: usize, hidden: &Accumulator) -> Value {
        // Passing through memory is what makes the compiler keep all the sums before this in vectors.
        let (hidden, mut sum) = (std::hint::black_box(hidden), 0_i32);
        for (&unit, weight) in hidden.0.iter().zip(&self.heads()[head]) {
            sum = sum.wrapping_add(i32::from(unit) * i32::from(weight.get()));
        }
        ((i64::from(sum) * self.multiplier) >> 20).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

#[derive(Clone, Copy)]
pub struct Policy<'a>(&'a [i16]);

impl Policy<'_> {
    #[inline(always)]
    pub fn weight(self, feature: u16) -> i32 {
        self.0[usize::from(feature)].get().into()
    }
}

/// A sum of rows. It wraps, so that taking a row off again is always exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Accumulator([i16; WIDTH]);

impl Accumulator {
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn add<W: Weight>(&mut self, row: &Row<W>) {
        self.add_times(row, 1);
    }

    #[inline(always)]
    pub fn add_times<W: Weight>(&mut self, row: &Row<W>, count: i16) {
        for (unit, weight) in self.0.iter_mut().zip(row) {
            *unit = unit.wrapping_add(weight.get().wrapping_mul(count));
        }
    }

    #[inline(always)]
    pub fn replace<W: Weight>(&mut self, old: &Row<W>, new: &Row<W>) {
        self.add_times(old, -1);
        self.add(new);
    }

    /// Cut off at zero (ReLU).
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
