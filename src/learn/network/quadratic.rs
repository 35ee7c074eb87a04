//! The quadratic activation, which makes a network a factorisation machine over four views of a square board.
//!
//! The square of a sum of rows holds the product of every two of them. So a quadratic network
//! learns how any two features bear on each other, which rectified units learn much more slowly.

use super::{Accumulator, Network, Row, WIDTH_STEP};

/// The number of views. Each is a quarter turn from the one before.
pub const VIEWS: usize = 4;
/// The number of values that [`products`] gives for one hidden unit.
pub const PRODUCTS: usize = 4;
/// The quantisation scale of the rows.
pub const ROW_UNIT: i16 = 64;
/// A hidden unit is clamped to this size, so that its products fit in 16 bits.
pub const MAX_UNIT: i16 = 90;

/// What the output layer sees of one hidden unit, given its value in each view: the sum, the sum
/// of squares, the products of neighbouring views, and the products of opposite views.
///
/// None of these changes when the board is rotated. `one` is the number 1 on the units' scale.
#[inline(always)]
pub fn products<T>([a, b, c, d]: [T; VIEWS], one: T) -> [T; PRODUCTS]
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Mul<Output = T>,
{
    [(a + b + c + d) * one, a * a + b * b + c * c + d * d, (a + c) * (b + d), a * c + b * d]
}

/// A sum of rows in single bytes, which is four times as fast as widening them. It saturates.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct ByteSum<const WIDTH: usize>([i8; WIDTH]);

impl<const WIDTH: usize> ByteSum<WIDTH> {
    pub const ZERO: Self = Self([0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, row: &Row<WIDTH, i8>) {
        for (unit, &weight) in self.0.iter_mut().zip(row) {
            *unit = unit.saturating_add(weight);
        }
    }
}

impl Network {
    /// The weighted sum of the products of `views`, before it is scaled to a value.
    ///
    /// An output layer has one block of weights for every [`WIDTH_STEP`] hidden units. A block has
    /// those units' weights for the first product, then for the second, and so on. The units of
    /// `views` belong to the blocks from `first_block` on.
    #[inline(always)]
    pub fn quadratic_sum<const WIDTH: usize>(
        &self,
        first_block: usize,
        views: &[ByteSum<WIDTH>; VIEWS],
    ) -> i32 {
        // Forcing the units through memory makes the compiler keep all the sums before this in vector registers.
        let (views, mut sum) = (std::hint::black_box(views), 0_i32);
        for block in 0..WIDTH / WIDTH_STEP {
            let mut hidden = Accumulator::<{ PRODUCTS * WIDTH_STEP }>::ZERO;
            for unit in 0..WIDTH_STEP {
                let clamped = |view: usize| {
                    i16::from(views[view].0[block * WIDTH_STEP + unit]).clamp(-MAX_UNIT, MAX_UNIT)
                };
                let products = products([clamped(0), clamped(1), clamped(2), clamped(3)], ROW_UNIT);
                for (product, value) in products.into_iter().enumerate() {
                    hidden.0[product * WIDTH_STEP + unit] = value;
                }
            }
            sum = sum.wrapping_add(self.output_sum(first_block + block, &hidden));
        }
        sum
    }
}
