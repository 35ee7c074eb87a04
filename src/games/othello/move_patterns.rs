//! Patterns of legal moves: for a few cells at a time, which are empty and who can play on them.
//!
//! The patterns of discs cannot show this, since a move may depend on a line that they do not cover.

use super::patterns::VIEWS;
use super::rules::image;

/// The groups of cells in a1's quadrant. Each view has them in its own quadrant.
const GROUPS: [u64; 3] = [0x04_0303, 0x08_0c0c, 0x0703_0000];
/// The number of move patterns in a view.
pub const MOVE_PATTERNS: usize = GROUPS.len();
/// A cell is occupied, or is empty and open to neither side, to the mover, to the opponent or to both.
const CELL_STATES: u16 = 5;
/// The number of ways to fill one group.
pub const MOVE_FILLINGS: usize = CELL_STATES.pow(GROUPS[0].count_ones()) as usize;

/// Reorders the cells so that each byte holds two rows of one quadrant.
#[inline(always)]
const fn by_quadrant(cells: u64) -> u64 {
    let differences = (cells ^ cells >> 4) & 0x00f0_00f0_00f0_00f0;
    cells ^ differences ^ differences << 4
}

/// The first of the two bytes of [`by_quadrant`] that hold a view's quadrant. The other is two bytes later.
const fn first_byte(view: usize) -> usize {
    by_quadrant(image(0x0f0f_0f0f, VIEWS[view])).trailing_zeros() as usize / 8
}

/// For each byte of [`by_quadrant`] and each value of it: the sum of its cells' place values in
/// each group, at 16 bits a group.
static DIGITS: [[u64; 256]; 8] = {
    let (mut digits, mut pattern) = ([[0; 256]; 8], 0);
    while pattern < VIEWS.len() * MOVE_PATTERNS {
        let (view, group) = (pattern / MOVE_PATTERNS, pattern % MOVE_PATTERNS);
        let (mut cells, mut digit) = (GROUPS[group], 1 << (16 * group));
        while cells != 0 {
            let cell = cells & cells.wrapping_neg();
            let place = by_quadrant(image(cell, VIEWS[view])).trailing_zeros() as usize;
            let mut byte = 0;
            while byte < 256 {
                digits[place / 8][byte] += digit * (byte >> (place % 8) & 1) as u64;
                byte += 1;
            }
            (cells, digit) = (cells ^ cell, digit * CELL_STATES as u64);
        }
        pattern += 1;
    }
    digits
};

/// The empty cells and both sides' legal moves, arranged for looking up their patterns.
pub struct MovePatterns([[u8; 8]; 3]);

impl MovePatterns {
    #[inline(always)]
    pub fn new(empty: u64, [own, theirs]: [u64; 2]) -> Self {
        let bytes = |cells| by_quadrant(cells).to_le_bytes();
        Self([bytes(empty), bytes(own), bytes(theirs)])
    }

    /// The filling of each of a view's groups, as a number in base 5.
    #[inline(always)]
    pub fn fillings<const VIEW: usize>(&self) -> [u16; MOVE_PATTERNS] {
        let first = const { first_byte(VIEW) };
        let digits = |bytes: &[u8; 8]| {
            DIGITS[first][usize::from(bytes[first])]
                + DIGITS[first + 2][usize::from(bytes[first + 2])]
        };
        let [empty, own, theirs] = &self.0;
        let packed = digits(empty) + digits(own) + 2 * digits(theirs);
        [packed as u16, (packed >> 16) as u16, (packed >> 32) as u16]
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use seq_macro::seq;

    use super::*;
    use crate::rules::bits::Bits;
    use crate::rules::random::seeded;

    #[test]
    fn a_filling_has_one_digit_for_each_cell_of_its_group() {
        let rng = &mut seeded(1);
        for _ in 0..1000 {
            let empty: u64 = rng.random();
            let [own, theirs] = rng.random::<[u64; 2]>().map(|cells| cells & empty);
            let patterns = MovePatterns::new(empty, [own, theirs]);
            let found = seq!(VIEW in 0..4 { [#(patterns.fillings::<VIEW>(),)*] });
            let expected = VIEWS.map(|view| {
                let state = |cell: u32| {
                    let has = |cells: u64| u16::from(cells & image(1 << cell, view) != 0);
                    has(empty) + has(own) + 2 * has(theirs)
                };
                let digit = |(place, cell)| 5_u16.pow(place) * state(cell);
                GROUPS.map(|group| (0..).zip(group.cells()).map(digit).sum::<u16>())
            });
            assert_eq!(found, expected);
        }
    }
}
