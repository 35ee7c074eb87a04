//! The patterns of cells that the evaluation looks up, and their indices in a position.

use super::rules::{Discs, image};
use crate::rules::bits::Bits;

/// A set of cells, and the symmetries that give its distinct places on the board.
pub struct Shape {
    pub cells: u64,
    pub places: &'static [u32],
}

const CORNERS: &[u32] = &[0, 1, 2, 3];
const SIDES: &[u32] = &[0, 2, 4, 6];

/// The largest comes last, so that a table can be padded for any 16-bit index at little cost.
pub const SHAPES: [Shape; 11] = [
    Shape { cells: 0x0102_0408, places: CORNERS },
    Shape { cells: 0x01_0204_0810, places: CORNERS },
    Shape { cells: 0x0102_0408_1020, places: CORNERS },
    Shape { cells: 0x01_0204_0810_2040, places: CORNERS },
    Shape { cells: 0x0102_0408_1020_4080, places: &[0, 1] },
    Shape { cells: 0xff00, places: SIDES },
    Shape { cells: 0xff_0000, places: SIDES },
    Shape { cells: 0xff00_0000, places: SIDES },
    Shape { cells: 0x07_0707, places: CORNERS },
    Shape { cells: 0x42ff, places: SIDES },
    Shape { cells: 0x1f1f, places: &[0, 1, 2, 3, 4, 5, 6, 7] },
];

/// The number of places of all shapes.
pub const PATTERNS: usize = 46;
/// Rounded up to whole vectors.
const LANES: usize = 48;

impl Shape {
    /// The number of ways to fill the shape.
    pub const fn fillings(&self) -> usize {
        3_usize.pow(self.cells.count_ones())
    }

    /// The worth, as a ternary digit, of one of the shape's cells.
    pub const fn digit(&self, cell: u64) -> u16 {
        3_u16.pow((self.cells & (cell - 1)).count_ones())
    }

    /// The least filling that a symmetry of the shape itself turns `filling` into.
    pub fn least_image(&self, filling: u32) -> u32 {
        let turned = |symmetry| {
            let moved = |cell: u32| {
                let content = filling / u32::from(self.digit(1 << cell)) % 3;
                content * u32::from(self.digit(image(1 << cell, symmetry)))
            };
            self.cells.cells().map(moved).sum()
        };
        let symmetries = (1..8).filter(|&symmetry| image(self.cells, symmetry) == self.cells);
        symmetries.map(turned).fold(filling, u32::min)
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Lanes([u16; LANES]);

/// Where each pattern's weights start, and what a disc on each cell adds to each pattern's index.
const LAYOUT: ([usize; PATTERNS], [Lanes; 65]) = {
    let (mut offsets, mut digits) = ([0; PATTERNS], [Lanes([0; LANES]); 65]);
    let (mut shape, mut place, mut pattern, mut offset) = (0, 0, 0, 0);
    while shape < SHAPES.len() {
        offsets[pattern] = offset;
        let mut cells = SHAPES[shape].cells;
        while cells != 0 {
            let cell = cells & cells.wrapping_neg();
            let placed = image(cell, SHAPES[shape].places[place]).trailing_zeros();
            digits[placed as usize].0[pattern] = SHAPES[shape].digit(cell);
            cells ^= cell;
        }
        (pattern, place) = (pattern + 1, place + 1);
        if place == SHAPES[shape].places.len() {
            (offset, shape, place) = (offset + SHAPES[shape].fillings(), shape + 1, 0);
        }
    }
    (offsets, digits)
};

pub const OFFSETS: [usize; PATTERNS] = LAYOUT.0;
/// The 65th cell is that of a pass, and adds nothing.
static DIGITS: [Lanes; 65] = LAYOUT.1;

/// Each side's share of every pattern's index. Keeping them apart lets one table of weights serve both sides.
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
        for shape in &SHAPES {
            let listed: HashSet<u64> =
                shape.places.iter().map(|&place| image(shape.cells, place)).collect();
            let all: HashSet<u64> = (0..8).map(|symmetry| image(shape.cells, symmetry)).collect();
            assert_eq!((&listed, listed.len()), (&all, shape.places.len()));
        }
    }
}
