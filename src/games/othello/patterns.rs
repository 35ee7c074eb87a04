//! The patterns of cells that the evaluation looks up, and their indices in a position.

use super::rules::{Discs, image};
use crate::rules::bits::Bits;

/// A set of cells at a1's corner, along its row, or across it.
pub struct Shape {
    pub cells: u64,
}

/// The largest shape comes last, so that little padding is needed to make any 16-bit index valid in
/// a weight table.
pub const SHAPES: [Shape; 11] = [
    Shape { cells: 0x0102_0408 },
    Shape { cells: 0x01_0204_0810 },
    Shape { cells: 0x0102_0408_1020 },
    Shape { cells: 0x01_0204_0810_2040 },
    Shape { cells: 0x0102_0408_1020_4080 },
    Shape { cells: 0xff00 },
    Shape { cells: 0xff_0000 },
    Shape { cells: 0xff00_0000 },
    Shape { cells: 0x07_0707 },
    Shape { cells: 0x42ff },
    Shape { cells: 0x1f1f },
];
const MAIN_DIAGONAL: usize = 4;

/// The symmetries that rotate the board, giving one view from each corner.
pub const VIEWS: [u32; 4] = [0, 5, 3, 6];
/// The symmetry that mirrors the board in a1's diagonal.
pub const TRANSPOSITION: u32 = 4;
/// A view has a pattern for each shape, and then the last shape again, transposed.
pub const VIEW_PATTERNS: usize = SHAPES.len() + 1;
pub const PATTERNS: usize = VIEWS.len() * VIEW_PATTERNS;
const LANES: usize = PATTERNS;

/// The first feature index of each of a view's patterns, then the total. A pattern has one feature
/// for each way to fill it.
pub const STARTS: [usize; VIEW_PATTERNS + 1] = {
    let (mut starts, mut pattern) = ([0; _], 0);
    while pattern < VIEW_PATTERNS {
        starts[pattern + 1] = starts[pattern] + SHAPES[shape_of(pattern)].fillings();
        pattern += 1;
    }
    starts
};

pub const fn shape_of(pattern: usize) -> usize {
    pattern % VIEW_PATTERNS - (pattern % VIEW_PATTERNS == SHAPES.len()) as usize
}

/// Whether an earlier pattern has the same cells: the main diagonals are each in two views.
pub const fn is_repeated(pattern: usize) -> bool {
    shape_of(pattern) == MAIN_DIAGONAL && pattern >= PATTERNS / 2
}

impl Shape {
    /// The number of ways to fill the shape.
    pub const fn fillings(&self) -> usize {
        3_usize.pow(self.cells.count_ones())
    }

    /// The ternary place value of one of the shape's cells.
    pub const fn digit(&self, cell: u64) -> u16 {
        3_u16.pow((self.cells & (cell - 1)).count_ones())
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Lanes([u16; LANES]);

/// What a disc on each cell adds to each pattern's index. The 65th cell is that of a pass, and adds nothing.
static DIGITS: [Lanes; 65] = {
    let (mut digits, mut pattern) = ([Lanes([0; LANES]); 65], 0);
    while pattern < PATTERNS {
        let shape = &SHAPES[shape_of(pattern)];
        let mirror = if pattern % VIEW_PATTERNS == SHAPES.len() { TRANSPOSITION } else { 0 };
        let mut cells = shape.cells;
        while cells != 0 {
            let cell = cells & cells.wrapping_neg();
            let placed =
                image(image(cell, mirror), VIEWS[pattern / VIEW_PATTERNS]).trailing_zeros();
            digits[placed as usize].0[pattern] = shape.digit(cell);
            cells ^= cell;
        }
        pattern += 1;
    }
    digits
};

/// Each side's contribution to every pattern's index. They are stored separately so that one table
/// of weights serves both sides.
#[derive(Clone, Copy)]
pub struct Indices {
    own: Lanes,
    theirs: Lanes,
}

impl Lanes {
    #[inline(always)]
    fn of(cells: u64) -> Self {
        let mut sum = Self([0; LANES]);
        for cell in cells.cells() {
            sum = sum.combined(&DIGITS[cell as usize], u16::wrapping_add);
        }
        sum
    }

    #[inline(always)]
    fn combined(mut self, other: &Self, operation: impl Fn(u16, u16) -> u16) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Indices {
    #[inline(always)]
    pub fn of(discs: Discs) -> Self {
        Self { own: Lanes::of(discs.own), theirs: Lanes::of(discs.theirs) }
    }

    /// The indices of `after`, given that these are those of `before`, one move or pass earlier.
    #[inline(always)]
    pub fn advanced(&self, before: Discs, after: Discs) -> Self {
        let flipped = Lanes::of(before.theirs ^ after.own);
        let placed = &DIGITS[(before.empty() ^ after.empty()).trailing_zeros() as usize];
        Self {
            own: self.theirs.combined(&flipped, u16::wrapping_sub),
            theirs: self
                .own
                .combined(&flipped, u16::wrapping_add)
                .combined(placed, u16::wrapping_add),
        }
    }

    /// Each pattern's filling as a ternary number: 0 for empty, 1 for the mover, 2 for the opponent.
    #[inline(always)]
    pub fn fillings(&self) -> [u16; LANES] {
        self.own.combined(&self.theirs, |own, theirs| own.wrapping_add(theirs.wrapping_mul(2))).0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_shape_stands_once_in_each_of_its_places() {
        for (number, shape) in SHAPES.iter().enumerate() {
            let cells = |pattern: usize| {
                u64::of((0..64).filter(|&cell| DIGITS[cell as usize].0[pattern] != 0))
            };
            let patterns = (0..PATTERNS)
                .filter(|&pattern| shape_of(pattern) == number && !is_repeated(pattern));
            let listed: Vec<u64> = patterns.map(cells).collect();
            let all: HashSet<u64> = (0..8).map(|symmetry| image(shape.cells, symmetry)).collect();
            assert_eq!(
                (HashSet::from_iter(listed.clone()), listed.len()),
                (all.clone(), all.len())
            );
        }
    }
}
