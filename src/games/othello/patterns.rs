//! The patterns of cells that the evaluation looks up, and their indices in a position.

use super::rules::{Discs, image};
use crate::rules::bits::Bits;

/// The cells of one pattern, in the view from a1.
struct Shape {
    cells: u64,
    /// Whether the cells are then mirrored in a1's diagonal, which also changes the order of their digits.
    is_transposed: bool,
}

const fn shape(cells: u64) -> Shape {
    Shape { cells, is_transposed: false }
}

/// The patterns of one view. Files of weights depend on their order.
const SHAPES: [Shape; VIEW_PATTERNS] = [
    // The diagonals that cut off the corner.
    shape(0x0102_0408),
    shape(0x01_0204_0810),
    shape(0x0102_0408_1020),
    shape(0x01_0204_0810_2040),
    shape(0x0102_0408_1020_4080),
    // Rows 2 to 4.
    shape(0xff00),
    shape(0xff_0000),
    shape(0xff00_0000),
    // The corner's 3x3 block, row 1 with b2 and g2, and the corner's two 5x2 blocks.
    shape(0x07_0707),
    shape(0x42ff),
    shape(0x1f1f),
    Shape { cells: 0x1f1f, is_transposed: true },
    // Columns a and b, the diagonal from the corner, and the block from b2 to d4.
    shape(0x0101_0101_0101_0101),
    shape(0x0202_0202_0202_0202),
    shape(0x8040_2010_0804_0201),
    shape(0x0e0e_0e00),
];

/// The symmetries that rotate the board by quarter turns, giving one view from each corner.
pub const VIEWS: [u32; 4] = [0, 5, 3, 6];
/// The symmetry that mirrors the board in a1's diagonal.
const TRANSPOSITION: u32 = 4;
pub const VIEW_PATTERNS: usize = 16;
/// The number of a view's patterns that files of version 0.2 and earlier have weights for.
pub const FIRST_PATTERNS: usize = 12;
const LANES: usize = VIEWS.len() * VIEW_PATTERNS;

/// The first feature index of each of a view's patterns, then the total. A pattern has one feature
/// for each way to fill it.
pub const STARTS: [usize; VIEW_PATTERNS + 1] = {
    let (mut starts, mut pattern) = ([0; _], 0);
    while pattern < VIEW_PATTERNS {
        starts[pattern + 1] = starts[pattern] + 3_usize.pow(SHAPES[pattern].cells.count_ones());
        pattern += 1;
    }
    starts
};

impl Shape {
    /// The ternary place value of one of the shape's cells.
    const fn digit(&self, cell: u64) -> u16 {
        3_u16.pow((self.cells & (cell - 1)).count_ones())
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Lanes([u16; LANES]);

/// What a disc on each cell adds to each pattern's index. The 65th cell is that of a pass, and adds nothing.
static DIGITS: [Lanes; 65] = {
    let (mut digits, mut pattern) = ([Lanes([0; LANES]); 65], 0);
    while pattern < LANES {
        let shape = &SHAPES[pattern % VIEW_PATTERNS];
        let mirror = if shape.is_transposed { TRANSPOSITION } else { 0 };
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
    use super::*;

    #[test]
    fn every_line_of_four_cells_or_more_lies_within_a_pattern() {
        let pattern = |lane: usize| u64::of((0..64).filter(|&it| DIGITS[it as usize].0[lane] != 0));
        let line =
            |through: u32, of: fn(u32) -> u32| u64::of((0..64).filter(|&it| of(it) == of(through)));
        let directions: [fn(u32) -> u32; 4] =
            [|it| it / 8, |it| it % 8, |it| it / 8 + it % 8, |it| 8 + it / 8 - it % 8];
        for line in (0..64).flat_map(|cell| directions.map(|direction| line(cell, direction))) {
            assert!(
                line.count() < 4 || (0..LANES).any(|lane| line & !pattern(lane) == 0),
                "{line:x}"
            );
        }
    }

    #[test]
    fn each_view_is_a_quarter_turn_from_the_one_before() {
        let turned = |cells| image(cells, VIEWS[1]);
        let corners = VIEWS.map(|view| image(1, view).trailing_zeros());
        assert!([[0, 7, 63, 56], [0, 56, 63, 7]].contains(&corners), "{corners:?}");
        for view in 0..VIEWS.len() {
            assert_eq!(turned(image(0b11, VIEWS[view])), image(0b11, VIEWS[(view + 1) % 4]));
        }
    }
}
