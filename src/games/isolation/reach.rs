//! Where knights can get to, by flood fill.

use super::rules::Isolation;
use crate::rules::bits::Bits;

/// The masks that move all the knights of a set at once.
#[derive(Clone, Copy)]
pub struct Flood {
    width: u32,
    /// The cells with one and with two columns on their right.
    with_room: [u128; 2],
    /// The cells of a1's colour. A knight changes colour with every move.
    dark: u128,
}

impl Flood {
    pub fn new(game: &Isolation) -> Self {
        let cells = |keep: &dyn Fn(u32, u32) -> bool| {
            u128::of(
                game.frame.squares().filter(|at| keep(at.column, at.row)).map(|at| game.index(at)),
            )
        };
        let width = game.frame.width;
        Self {
            width,
            with_room: [1, 2].map(|room| cells(&|column, _| column + room < width)),
            dark: cells(&|column, row| (column + row).is_multiple_of(2)),
        }
    }

    /// The cells one jump from any of `cells`, and some above the board.
    #[inline(always)]
    pub fn spread(&self, cells: u128) -> u128 {
        let [one, two] = self.with_room;
        let one_across = (cells & one) << 1 | cells >> 1 & one;
        let two_across = (cells & two) << 2 | cells >> 2 & two;
        // Masking with 63 tells the compiler that each shift is by less than 64 bits.
        let (row, two_rows) = (self.width & 63, (2 * self.width) & 63);
        one_across << two_rows | one_across >> two_rows | two_across << row | two_across >> row
    }

    /// The cells one jump from at least two of `cells`, and some above the board.
    #[inline(always)]
    pub fn linked_twice(&self, cells: u128) -> u128 {
        let [one, two] = self.with_room;
        let (row, two_rows) = (self.width & 63, (2 * self.width) & 63);
        let (mut once, mut twice) = (0, 0);
        for (across, rows) in [
            ((cells & one) << 1, two_rows),
            (cells >> 1 & one, two_rows),
            ((cells & two) << 2, row),
            (cells >> 2 & two, row),
        ] {
            for landed in [across << rows, across >> rows] {
                twice |= once & landed;
                once |= landed;
            }
        }
        twice
    }

    /// The `open` cells that a knight can reach if its first moves are `targets`.
    #[inline(always)]
    pub fn region(&self, targets: u128, open: u128) -> u128 {
        let (mut region, mut frontier) = (targets, targets);
        while frontier != 0 {
            frontier = self.spread(frontier) & open & !region;
            region |= frontier;
        }
        region
    }

    /// The cells of the colour that a knight on `cell` lands on first.
    #[inline(always)]
    pub fn next_colour(&self, cell: u8) -> u128 {
        if self.dark.has(cell.into()) { !self.dark } else { self.dark }
    }
}
