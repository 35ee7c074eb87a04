//! The rules of Othello.

use std::cmp::Ordering;

use super::kernel::Kernel;
use crate::rules::bits::{Bits, fold};
use crate::rules::{Game, Move, Outcome, Side};

/// The move of a side that cannot place a disc. Any other move is its cell.
pub const PASS: Move = Move::new(64);

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
pub const BORDER: u64 = 0xff81_8181_8181_81ff;
/// An upper bound on the number of moves in any position. Positions that arise in play have at most
/// 33.
pub const MAX_PLACEMENTS: usize = 64;

/// Othello on the kernel for one instruction set.
#[derive(Clone, Copy)]
pub struct Othello<K> {
    pub kernel: K,
}

/// The discs as the mover sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Discs {
    pub own: u64,
    pub theirs: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub discs: Discs,
    pub side: Side,
}

impl Discs {
    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.own | self.theirs)
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { own: self.theirs, theirs: self.own }
    }

    /// The opponent's view after the mover takes `cell` and turns `flips`.
    #[inline(always)]
    pub fn played(self, cell: u32, flips: u64) -> Self {
        Self { own: self.theirs ^ flips, theirs: self.own ^ flips ^ 1 << cell }
    }

    /// The mover's lead if the game ends here, with the empty cells going to the winner.
    #[inline(always)]
    pub fn final_margin(self) -> i32 {
        let lead = self.own.count() as i32 - self.theirs.count() as i32;
        lead + lead.signum() * self.empty().count() as i32
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        // It must be cheap, since the solver hashes every child of its nodes.
        fold(self.own, self.theirs)
    }
}

/// The image of a set of cells under one of the board's eight symmetries.
pub const fn image(mut cells: u64, symmetry: u32) -> u64 {
    const fn swap(cells: u64, mask: u64, distance: u32) -> u64 {
        let differing = (cells ^ cells >> distance) & mask;
        cells ^ differing ^ differing << distance
    }
    if symmetry & 1 != 0 {
        cells = cells.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        cells = cells.swap_bytes();
    }
    if symmetry & 4 != 0 {
        cells = swap(
            swap(swap(cells, 0x00aa_00aa_00aa_00aa, 7), 0x0000_cccc_0000_cccc, 14),
            0xf0f0_f0f0,
            28,
        );
    }
    cells
}

impl<K: Kernel> Othello<K> {
    /// The cells on which the mover can place a disc.
    #[inline(always)]
    pub fn placements(&self, discs: Discs) -> u64 {
        self.kernel.moves(discs.own, discs.theirs)
    }

    /// The discs flipped by a move on the empty `cell`: none if the move is illegal.
    #[inline(always)]
    pub fn flips(&self, discs: Discs, cell: u32) -> u64 {
        self.kernel.flips(discs.own, discs.theirs, cell)
    }

    /// The mover's placements, and whether it has to pass instead.
    #[inline(always)]
    pub fn choices(&self, discs: Discs) -> (u64, bool) {
        let placements = self.placements(discs);
        (placements, placements == 0 && self.placements(discs.passed()) != 0)
    }
}

impl<K: Kernel> Game for Othello<K> {
    type Position = Position;

    fn start(&self) -> Position {
        Position {
            discs: Discs { own: 0x0008_1000_0000, theirs: 0x0010_0800_0000 },
            side: Side::First,
        }
    }

    #[inline(always)]
    fn side(&self, position: &Position) -> Side {
        position.side
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        if self.choices(position.discs) != (0, false) {
            return None;
        }
        Some(match position.discs.final_margin().cmp(&0) {
            Ordering::Greater => Outcome::Win(position.side),
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Win(position.side.opponent()),
        })
    }

    #[inline(always)]
    fn moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        let (placements, passes) = self.choices(position.discs);
        placements.cells().map(Move::new).chain(passes.then_some(PASS))
    }

    #[inline(always)]
    fn move_count(&self, position: &Position) -> u32 {
        let (placements, passes) = self.choices(position.discs);
        placements.count() + u32::from(passes)
    }

    #[inline(always)]
    fn play(&self, position: &Position, mv: Move) -> Position {
        let discs = position.discs;
        let discs = if mv == PASS {
            discs.passed()
        } else {
            discs.played(mv.index(), self.flips(discs, mv.index()))
        };
        Position { discs, side: position.side.opponent() }
    }

    #[inline(always)]
    fn is_pass(&self, mv: Move) -> bool {
        mv == PASS
    }

    #[inline(always)]
    fn remaining(&self, position: &Position) -> u32 {
        position.discs.empty().count()
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        position.discs.hash() ^ (position.side as u64).wrapping_neg()
    }

    fn canonical(&self, position: &Position) -> Position {
        let Discs { own, theirs } = position.discs;
        let images = (1..8)
            .map(|symmetry| Discs { own: image(own, symmetry), theirs: image(theirs, symmetry) });
        Position { discs: images.fold(position.discs, Ord::min), ..*position }
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.kernel.run(work)
    }

    /// The kernel type already fixes the instruction set, so `work` is compiled only once anyway.
    #[inline(always)]
    fn compiled_once<R>(&self, work: impl FnOnce() -> R) -> R {
        self.kernel.run(work)
    }
}
