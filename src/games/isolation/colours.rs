//! The board as two words, one for each colour of cell.
//!
//! A knight changes colour with every move, so a flood fill works on one word at a time.

use super::rules::Isolation;
use crate::rules::bits::Bits;

/// Cells are numbered as on the widest board. That width is odd, so a cell number's lowest bit is
/// its colour.
const STRIDE: u32 = 11;

/// A set of cells, by colour.
pub type Halves = [u64; 2];

/// A cell: its colour, and its bit in that colour's word.
#[derive(Clone, Copy)]
pub struct Spot(u8);

impl Spot {
    #[inline(always)]
    pub fn colour(self) -> usize {
        usize::from(self.0 % 2)
    }

    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << (self.0 / 2 % 64)
    }
}

/// The [`Spot`] of each of a game's cells.
pub struct Colouring([Spot; 128]);

impl Colouring {
    pub fn new(game: &Isolation) -> Self {
        let mut spots = [Spot(0); 128];
        for square in game.frame.squares() {
            spots[game.index(square) as usize] = Spot((square.row * STRIDE + square.column) as u8);
        }
        Self(spots)
    }

    #[inline(always)]
    pub fn spot(&self, cell: u8) -> Spot {
        self.0[usize::from(cell) % self.0.len()]
    }

    #[inline(always)]
    pub fn halves(&self, cells: u128) -> Halves {
        cells.cells().fold([0; 2], |halves, cell| self.toggled(halves, cell as u8))
    }

    #[inline(always)]
    pub fn toggled(&self, [even, odd]: Halves, cell: u8) -> Halves {
        let spot = self.spot(cell);
        if spot.colour() == 0 { [even ^ spot.bit(), odd] } else { [even, odd ^ spot.bit()] }
    }
}

/// The cells in the columns from `first` to `last`.
const fn columns(first: u32, last: u32) -> Halves {
    let (mut halves, mut number) = ([0; 2], 0);
    while number < STRIDE * STRIDE {
        if number % STRIDE >= first && number % STRIDE <= last {
            halves[number as usize % 2] |= 1 << (number / 2);
        }
        number += 1;
    }
    halves
}

/// Where each of the eight jumps takes `cells` of `colour`: to cells of the other colour, some off the board.
#[inline(always)]
fn jumps(cells: u64, colour: usize) -> [u64; 8] {
    let one_right = (cells & const { columns(0, STRIDE - 2) }[colour]) << colour;
    let one_left = (cells & const { columns(1, STRIDE - 1) }[colour]) >> (1 - colour);
    let two_right = (cells & const { columns(0, STRIDE - 3) }[colour]) << 1;
    let two_left = (cells & const { columns(2, STRIDE - 1) }[colour]) >> 1;
    let (up, down) = (STRIDE as usize / 2 + colour, STRIDE as usize / 2 + 1 - colour);
    [
        one_right << STRIDE,
        one_left << STRIDE,
        one_right >> STRIDE,
        one_left >> STRIDE,
        two_right << up,
        two_left << up,
        two_right >> down,
        two_left >> down,
    ]
}

/// The cells one jump from any of `cells` of `colour`.
#[inline(always)]
pub fn spread(cells: u64, colour: usize) -> u64 {
    jumps(cells, colour).into_iter().fold(0, |all, landed| all | landed)
}

/// The cells that are one jump from at least 1, 2, ... `LEVELS` of `cells` of `colour`.
#[inline(always)]
pub fn linked<const LEVELS: usize>(cells: u64, colour: usize) -> [u64; LEVELS] {
    let mut levels = [0; LEVELS];
    for landed in jumps(cells, colour) {
        for level in (1..LEVELS).rev() {
            levels[level] |= levels[level - 1] & landed;
        }
        levels[0] |= landed;
    }
    levels
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::platform::cpu::Tier;
    use crate::rules::random::seeded;

    #[test]
    fn links_are_those_of_the_rules_on_every_board() {
        let mut rng = seeded(1);
        for (width, height) in (3..=11).flat_map(|width| (3..=11).map(move |it| (width, it))) {
            let game = Isolation::new(width, height, Tier::Portable);
            let (colouring, open) = (Colouring::new(&game), rng.random::<u128>() & game.board);
            let halves = colouring.halves(open);
            for cell in game.board.cells().map(|cell| cell as u8) {
                let (spot, links) = (colouring.spot(cell), (game.jumps(cell) & open).count());
                let other = 1 - spot.colour();
                let levels = linked::<8>(halves[other], other);
                let found = levels.iter().filter(|&level| level & spot.bit() != 0).count();
                assert_eq!(found as u32, links, "{width}x{height}, cell {cell}");
                assert_eq!(spread(halves[other], other), levels[0]);
            }
        }
    }
}
