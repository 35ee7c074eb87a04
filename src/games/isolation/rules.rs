//! The rules of Knight's Isolation.

use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::grid::Frame;
use crate::rules::{Game, Move, Outcome, Side, Square};

/// The "cell" of a knight that is still to be placed. Every cell is a jump away from it.
pub const UNPLACED: u8 = 127;

/// Knight's Isolation. Cells count from a1 along each row, and a move is its cell.
pub struct Isolation {
    pub frame: Frame,
    pub board: u128,
    jumps: [u128; 128],
    tier: Tier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Knights {
    /// The cells that no knight has visited.
    pub open: u128,
    /// The mover's cell, or [`UNPLACED`].
    pub own: u8,
    pub theirs: u8,
    pub side: Side,
}

impl Isolation {
    pub fn new(width: u32, height: u32, tier: Tier) -> Self {
        let frame = Frame::upright(width, height);
        let mut game = Self { frame, board: u128::of(0..width * height), jumps: [0; 128], tier };
        for from in frame.squares() {
            let is_jump =
                |to: &Square| to.column.abs_diff(from.column) * to.row.abs_diff(from.row) == 2;
            game.jumps[game.index(from) as usize] =
                u128::of(frame.squares().filter(is_jump).map(|to| game.index(to)));
        }
        game.jumps[usize::from(UNPLACED)] = game.board;
        game
    }

    pub fn index(&self, square: Square) -> u32 {
        square.row * self.frame.width + square.column
    }

    pub fn square(&self, index: u32) -> Square {
        Square { column: index % self.frame.width, row: index / self.frame.width }
    }

    /// Where a symmetry of the [`Frame`] takes a cell.
    pub fn image(&self, index: u32, symmetry: u32) -> u32 {
        self.index(self.frame.image(self.square(index), symmetry))
    }

    /// The cells, open or not, that a knight on `cell` can move to.
    #[inline(always)]
    pub fn jumps(&self, cell: u8) -> u128 {
        self.jumps[usize::from(cell) % self.jumps.len()]
    }

    /// The cells that the mover can move to.
    #[inline(always)]
    pub fn targets(&self, position: &Knights) -> u128 {
        self.jumps(position.own) & position.open
    }
}

impl Game for Isolation {
    type Position = Knights;

    fn start(&self) -> Knights {
        Knights { open: self.board, own: UNPLACED, theirs: UNPLACED, side: Side::First }
    }

    #[inline(always)]
    fn side(&self, position: &Knights) -> Side {
        position.side
    }

    #[inline(always)]
    fn outcome(&self, position: &Knights) -> Option<Outcome> {
        (self.targets(position) == 0).then_some(Outcome::Win(position.side.opponent()))
    }

    #[inline(always)]
    fn moves(&self, position: &Knights) -> impl Iterator<Item = Move> {
        self.targets(position).cells().map(Move::new)
    }

    #[inline(always)]
    fn move_count(&self, position: &Knights) -> u32 {
        self.targets(position).count()
    }

    #[inline(always)]
    fn is_legal(&self, position: &Knights, mv: Move) -> bool {
        mv.index() < u128::CELLS && self.targets(position).has(mv.index())
    }

    #[inline(always)]
    fn play(&self, position: &Knights, mv: Move) -> Knights {
        Knights {
            open: position.open ^ u128::cell(mv.index()),
            own: position.theirs,
            theirs: mv.index() as u8,
            side: position.side.opponent(),
        }
    }

    #[inline(always)]
    fn remaining(&self, position: &Knights) -> u32 {
        position.open.count()
    }

    #[inline(always)]
    fn key(&self, position: &Knights) -> u64 {
        let knights =
            u64::from_le_bytes([position.own, position.theirs, position.side as u8, 1, 0, 0, 0, 0]);
        position.open.mixed_into(knights.mixed_into(0))
    }

    fn canonical(&self, position: &Knights) -> Knights {
        let image = |symmetry| {
            let knight = |cell: u8| {
                if cell == UNPLACED { cell } else { self.image(cell.into(), symmetry) as u8 }
            };
            let open = u128::of(position.open.cells().map(|cell| self.image(cell, symmetry)));
            Knights {
                open,
                own: knight(position.own),
                theirs: knight(position.theirs),
                side: position.side,
            }
        };
        self.frame.symmetries().map(image).fold(*position, Ord::min)
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.tier.run(work)
    }
}
