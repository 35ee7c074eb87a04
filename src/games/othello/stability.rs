//! Discs that can never be turned.

use super::rules::BORDER;

const SIDE_COLUMNS: u64 = 0x8181_8181_8181_8181;
const END_ROWS: u64 = 0xff00_0000_0000_00ff;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The cells whose diagonal holds none of `empty`. `step` is 9 or 7.
#[inline(always)]
fn on_full_diagonals(empty: u64, step: u32) -> u64 {
    let (mut higher, mut lower) = (empty, empty);
    for columns in [1, 2, 4] {
        let left = FIRST_COLUMN * (0xff >> columns);
        let (rising, falling) =
            if step == 9 { (left, left << columns) } else { (left << columns, left) };
        higher |= (higher & rising) << (columns * step);
        lower |= (lower & falling) >> (columns * step);
    }
    !(higher | lower)
}

/// The stable discs among `discs`. A disc is stable if, in each direction, it lies on a full line,
/// at the border, or beside another stable disc. It is quicker if some are already `known`.
#[inline(always)]
pub fn stable(discs: u64, taken: u64, known: u64) -> u64 {
    let (mut rows, mut columns) = (taken, taken);
    for distance in [1, 2, 4] {
        rows &= rows >> distance;
        columns &= columns.rotate_right(8 * distance);
    }
    let sheltered = [
        (1, ((rows & FIRST_COLUMN) * 0xff) | SIDE_COLUMNS),
        (8, columns | END_ROWS),
        (9, on_full_diagonals(!taken, 9) | BORDER),
        (7, on_full_diagonals(!taken, 7) | BORDER),
    ];
    let mut stable = known;
    loop {
        // A shift that wraps round the board lands on the border, which counts as protected anyway.
        let grown = sheltered
            .iter()
            .fold(discs, |cells, (step, safe)| cells & (safe | stable << step | stable >> step));
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::kernel::Portable;
    use crate::games::othello::rules::Othello;
    use crate::rules::Game;
    use crate::rules::random::{random_move, seeded};

    #[test]
    fn a_stable_disc_keeps_its_colour_to_the_end_when_all_are_stable() {
        let game = Othello { kernel: Portable };
        for seed in 0..300 {
            let (mut rng, mut position, mut known) = (seeded(seed), game.start(), (0, 0));
            while let Some(mv) = random_move(&game, &position, &mut rng) {
                position = game.play(&position, mv);
                let discs = position.discs;
                assert_eq!((known.1 & !discs.own, known.0 & !discs.theirs), (0, 0));
                known = (
                    known.1 | stable(discs.own, !discs.empty(), 0),
                    known.0 | stable(discs.theirs, !discs.empty(), 0),
                );
            }
            assert!(position.discs.empty() != 0 || known.0 | known.1 == u64::MAX);
        }
    }
}
