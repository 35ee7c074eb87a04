//! Solves the last empty cell. All other cells are taken, so each of its four lines is one byte to
//! look up.

use crate::games::othello::rules::Discs;
use crate::rules::bits::Bits;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
/// Multiplying by it gathers the first column in the top byte.
const COLUMN_TO_ROW: u64 = 0x0102_0408_1020_4080;

/// The number of discs that a move flips, by its index in a line and the set of the mover's discs
/// in that line.
static TURNED: [[u8; 256]; 8] = {
    let mut turned = [[0; 256]; 8];
    let mut entry: u32 = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry as u8);
        let (above, below) = (own.unbounded_shr(place + 1), own.unbounded_shl(8 - place));
        // If none of the mover's discs ends a run, the bit count is 8, and `% 8` turns that into 0
        // flips.
        turned[place as usize][own as usize] =
            (above.trailing_zeros() % 8 + below.leading_zeros() % 8) as u8;
        entry += 1;
    }
    turned
};

/// The two diagonals through each cell.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (cell, other) = (pair / 64, pair % 64);
        diagonals[cell][0] |= ((cell / 8 + other % 8 == other / 8 + cell % 8) as u64) << other;
        diagonals[cell][1] |= ((cell / 8 + cell % 8 == other / 8 + other % 8) as u64) << other;
        pair += 1;
    }
    diagonals
};

/// The number of discs that the side with `own` turns by a move on `cell`.
#[inline(always)]
fn turned(own: u64, cell: u32) -> i32 {
    let (column, row) = (cell as usize % 8, cell as usize / 8 % 8);
    let count = |place: usize, line: u64| i32::from(TURNED[place][usize::from(line as u8)]);
    let [rising, falling] = DIAGONALS[cell as usize % 64];
    count(column, own >> (8 * row))
        + count(row, (own >> column & FIRST_COLUMN).wrapping_mul(COLUMN_TO_ROW) >> 56)
        + count(column, (own & rising).wrapping_mul(FIRST_COLUMN) >> 56)
        + count(column, (own & falling).wrapping_mul(FIRST_COLUMN) >> 56)
}

/// The mover's half margin when only `cell` is empty. It has no branch, since none could be predicted.
#[inline(always)]
pub fn value(discs: Discs, cell: u32) -> i32 {
    use std::hint::select_unpredictable as select;
    let lead = discs.own.count() as i32 - 32;
    let (gained, lost) = (turned(discs.own, cell), turned(discs.theirs, cell));
    let after_pass = select(lost != 0, -lost, i32::from(lead >= 0));
    lead + select(gained != 0, 1 + gained, after_pass)
}
