//! Bitboards of 64, 128 or more cells behind one trait.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of cells, one bit each.
pub trait Bits:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + 'static
{
    const WORDS: usize;
    const CELLS: u32 = 64 * Self::WORDS as u32;
    const EMPTY: Self;

    /// An array with a number for each cell.
    type PerCell: Copy + Send + Sync + AsRef<[u32]> + AsMut<[u32]>;
    const ZERO_PER_CELL: Self::PerCell;

    fn cell(index: u32) -> Self;

    /// The set whose first 64 cells are `word`.
    fn from_word(word: u64) -> Self;

    /// The 64 cells from `64 * index` on.
    fn word(self, index: usize) -> u64;

    /// Moves every cell to a higher index; any distance is allowed.
    fn up(self, distance: u32) -> Self;

    /// Moves every cell to a lower index; any distance is allowed.
    fn down(self, distance: u32) -> Self;

    /// The wrapping sum of the two sets, read as numbers.
    fn plus(self, other: Self) -> Self;

    fn count(self) -> u32;

    /// The lowest cell of a set that is not empty.
    fn first(self) -> u32;

    fn without_first(self) -> Self;

    /// Puts a cell in, or takes it out if it is in.
    #[inline(always)]
    fn toggle(&mut self, index: u32) {
        *self = *self ^ Self::cell(index);
    }

    /// [`Bits::toggle`] if `condition` holds, without a branch.
    #[inline(always)]
    fn toggle_if(&mut self, index: u32, condition: bool) {
        *self = *self ^ if condition { Self::cell(index) } else { Self::EMPTY };
    }

    /// Like [`Bits::cells`], but quicker for a set of many words.
    #[inline(always)]
    fn for_each_cell(self, mut visit: impl FnMut(u32)) {
        for at in 0..Self::WORDS {
            for bit in self.word(at).cells() {
                visit(64 * at as u32 + bit);
            }
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// Whether the set has at least two cells.
    #[inline(always)]
    fn several(self) -> bool {
        self.without_first().any()
    }

    /// The cells in ascending order.
    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }

    fn of(cells: impl IntoIterator<Item = u32>) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, index| set | Self::cell(index))
    }

    /// Folds the set into the running hash `seed`.
    #[inline(always)]
    fn mixed_into(self, seed: u64) -> u64 {
        (0..Self::WORDS).fold(seed, |hash, index| mix(hash ^ self.word(index)))
    }
}

/// A bijection in which every output bit depends on every input bit.
#[inline(always)]
pub const fn mix(word: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let word = (word ^ word >> 32).wrapping_mul(GOLDEN_RATIO);
    let word = (word ^ word >> 29).wrapping_mul(GOLDEN_RATIO);
    word ^ word >> 32
}

/// A quick hash of two words: the two halves of a wide product, combined.
#[inline(always)]
pub const fn fold(first: u64, second: u64) -> u64 {
    let product =
        (first ^ 0x9e37_79b9_7f4a_7c15) as u128 * (second ^ 0xd1b5_4a32_d192_ed03) as u128;
    product as u64 ^ (product >> 64) as u64
}

/// The iterator of [`Bits::cells`].
#[derive(Clone)]
pub struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let index = self.0.first();
        self.0 = self.0.without_first();
        Some(index)
    }
}

macro_rules! bits_for_integer {
    ($integer:ty) => {
        impl Bits for $integer {
            const WORDS: usize = Self::BITS as usize / 64;
            const EMPTY: Self = 0;

            type PerCell = [u32; <$integer>::BITS as usize];
            const ZERO_PER_CELL: Self::PerCell = [0; _];

            #[inline(always)]
            fn cell(index: u32) -> Self {
                1 << index
            }
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word.into()
            }
            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }
            #[inline(always)]
            fn up(self, distance: u32) -> Self {
                self.unbounded_shl(distance)
            }
            #[inline(always)]
            fn down(self, distance: u32) -> Self {
                self.unbounded_shr(distance)
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    };
}

bits_for_integer!(u64);
bits_for_integer!(u128);

/// Enough cells for a 20x20 board with a spare row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide([u64; 7]);

impl Wide {
    #[inline(always)]
    fn from_fn(mut word: impl FnMut(usize) -> u64) -> Self {
        Self([word(0), word(1), word(2), word(3), word(4), word(5), word(6)])
    }

    /// The 64-bit word at `index`, or zero if `index` is out of range.
    #[inline(always)]
    fn padded(self, index: usize) -> u128 {
        self.0.get(index).map_or(0, |&word| word.into())
    }
}

impl Bits for Wide {
    const WORDS: usize = 7;
    const EMPTY: Self = Self([0; Self::WORDS]);

    type PerCell = [u32; 7 * 64];
    const ZERO_PER_CELL: Self::PerCell = [0; _];

    #[inline(always)]
    fn cell(index: u32) -> Self {
        Self::from_fn(|at| u64::from(at == index as usize / 64) << (index % 64))
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self([word, 0, 0, 0, 0, 0, 0])
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline(always)]
    fn up(mut self, distance: u32) -> Self {
        for _ in 0..distance / 64 {
            self = Self::from_fn(|at| self.padded(at.wrapping_sub(1)) as u64);
        }
        let pair = |at: usize| self.padded(at) << 64 | self.padded(at.wrapping_sub(1));
        Self::from_fn(|at| (pair(at) << (distance % 64) >> 64) as u64)
    }

    #[inline(always)]
    fn down(mut self, distance: u32) -> Self {
        for _ in 0..distance / 64 {
            self = Self::from_fn(|at| self.padded(at + 1) as u64);
        }
        Self::from_fn(|at| {
            ((self.padded(at + 1) << 64 | self.padded(at)) >> (distance % 64)) as u64
        })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let mut sum = 0;
        Self::from_fn(|at| {
            sum = (sum >> 64) + self.padded(at) + other.padded(at);
            sum as u64
        })
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let at = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        64 * at as u32 + self.0[at].trailing_zeros()
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.plus(!Self::EMPTY)
    }

    #[inline(always)]
    fn toggle(&mut self, index: u32) {
        self.toggle_if(index, true);
    }

    #[inline(always)]
    fn toggle_if(&mut self, index: u32, condition: bool) {
        self.0[index as usize / 64] ^= u64::from(condition) << (index % 64);
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) != 0
    }
}

macro_rules! wordwise_operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|at| self.0[at].$method(other.0[at]))
            }
        }
    };
}

wordwise_operator!(BitAnd, bitand);
wordwise_operator!(BitOr, bitor);
wordwise_operator!(BitXor, bitxor);

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|at| !self.0[at])
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rules::random::seeded;

    #[test]
    fn wide_shifts_move_each_cell_and_drop_those_that_fall_off() {
        let mut rng = seeded(1);
        for distance in 0..500 {
            let cells: Vec<u32> = (0..Wide::CELLS).filter(|_| rng.random_bool(0.2)).collect();
            let set = Wide::of(cells.iter().copied());
            let raised =
                cells.iter().map(|cell| cell + distance).filter(|&cell| cell < Wide::CELLS);
            let lowered = cells.iter().filter_map(|cell| cell.checked_sub(distance));
            assert!(set.up(distance).cells().eq(raised));
            assert!(set.down(distance).cells().eq(lowered));
            assert_eq!(set.count() as usize, cells.len());
        }
    }

    #[test]
    fn a_wide_sum_carries_across_words() {
        assert_eq!(Wide::of(60..200).plus(Wide::cell(60)), Wide::cell(200));
    }
}
