//! Move generation, flipping and stable discs, once for each instruction set.

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use portable::Portable;

/// The operations that an Othello search spends its time in. Cells count from a1 along each row.
pub trait Kernel: Copy + Send + Sync + 'static {
    /// The cells where `own` can move.
    fn moves(self, own: u64, theirs: u64) -> u64;

    /// The discs that `own` flips by moving on the empty `cell`: none if the move is illegal.
    fn flips(self, own: u64, theirs: u64, cell: u32) -> u64;

    /// Those of one side's `discs` that can never be turned. `known` holds some of them, or none.
    #[inline(always)]
    fn stable(self, discs: u64, taken: u64, known: u64) -> u64 {
        super::stability::stable(discs, taken, known)
    }

    /// The cell at index `place` in `cells`, counting from the lowest.
    #[inline(always)]
    fn nth_cell(self, cells: u64, place: u32) -> u32 {
        (0..place).fold(cells, |cells, _| cells & (cells - 1)).trailing_zeros()
    }

    /// Runs `work` compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Evaluates an expression with the kernel for a CPU tier, whose type differs from tier to tier.
macro_rules! with_kernel {
    ($tier:expr, |$kernel:ident| $body:expr) => {
        match $tier {
            Tier::Portable => {
                let $kernel = crate::games::othello::kernel::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Tier::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            Tier::Avx512($kernel, _) => $body,
            #[cfg(target_arch = "aarch64")]
            Tier::Neon($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;

/// The step to the next cell along a row, down a column, and on each diagonal.
pub const STEPS: [u64; 4] = [1, 8, 9, 7];

/// For each step, the cells that can lie between the two ends of a line. A shift of these cannot
/// wrap round the board's edge.
const INNER: [u64; 4] =
    [0x7e7e_7e7e_7e7e_7e7e, 0x00ff_ffff_ffff_ff00, 0x007e_7e7e_7e7e_7e00, 0x007e_7e7e_7e7e_7e00];

/// The cells seen from one cell along each of the [`STEPS`].
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Rays {
    pub higher: [u64; 4],
    pub lower: [u64; 4],
}

pub static RAYS: [Rays; 64] = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays { higher: [0; 4], lower: [0; 4] }; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (cell, direction) = (entry / 4, entry % 4);
        let (right, down) = DIRECTIONS[direction];
        rays[cell].higher[direction] = ray(cell as i32, right, down);
        rays[cell].lower[direction] = ray(cell as i32, -right, -down);
        entry += 1;
    }
    rays
};

const fn ray(cell: i32, right: i32, down: i32) -> u64 {
    let (mut column, mut row, mut cells) = (cell % 8 + right, cell / 8 + down, 0);
    while 0 <= column && column < 8 && 0 <= row && row < 8 {
        cells |= 1 << (8 * row + column);
        column += right;
        row += down;
    }
    cells
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::platform::cpu::Tier;
    use crate::rules::bits::Bits;
    use crate::rules::random::seeded;

    /// Walks the board by coordinates, as the rule book does.
    fn flips_by_walking(own: u64, theirs: u64, cell: u32) -> u64 {
        let mut flips = 0;
        for (right, down) in (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down))) {
            let line: Vec<u32> = (1..8)
                .map(|distance| {
                    (cell as i32 % 8 + distance * right, cell as i32 / 8 + distance * down)
                })
                .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
                .map(|(column, row)| (8 * row + column) as u32)
                .collect();
            let run = line.iter().take_while(|&&cell| theirs.has(cell)).count();
            if line.get(run).is_some_and(|&end| own.has(end)) {
                flips |= u64::of(line[..run].iter().copied());
            }
        }
        flips
    }

    fn check(kernel: impl Kernel) {
        let mut rng = seeded(7);
        for _ in 0..1000 {
            let taken = rng.random::<u64>() | rng.random::<u64>();
            let own = taken & rng.random::<u64>() & rng.random::<u64>();
            let theirs = taken ^ own;
            for cell in (!taken).cells() {
                let flips = flips_by_walking(own, theirs, cell);
                assert_eq!(kernel.flips(own, theirs, cell), flips);
                assert_eq!(kernel.moves(own, theirs).has(cell), flips != 0);
            }
            assert_eq!(kernel.moves(own, theirs) & taken, 0);

            let crowded = taken | rng.random::<u64>();
            let discs = crowded & !own;
            let expected = Portable.stable(discs, crowded, 0);
            assert_eq!(kernel.stable(discs, crowded, 0), expected);
            assert_eq!(kernel.stable(discs, crowded, expected & rng.random::<u64>()), expected);
        }
    }

    #[test]
    fn every_kernel_agrees_with_walking_the_board() {
        for tier in Tier::available() {
            with_kernel!(tier, |kernel| check(kernel));
        }
    }
}
