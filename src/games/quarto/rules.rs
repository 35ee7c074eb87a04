//! The rules of Quarto.

use arrayvec::ArrayVec;

use super::symmetry;
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, mix};
use crate::rules::{Game, Move, Outcome, Side};

/// The rows, columns and diagonals, then the 2x2 blocks. Cells count from a1 along each row.
const GROUPS: [u16; 19] = [
    0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248, //
    0x0033, 0x0066, 0x00cc, 0x0330, 0x0660, 0x0cc0, 0x3300, 0x6600, 0xcc00,
];
const STRAIGHT_GROUPS: usize = 10;

/// Quarto, with or without wins on 2x2 blocks.
pub struct Quarto {
    pub squares: bool,
    groups_through: [ArrayVec<u16, 7>; 16],
    tier: Tier,
}

/// What a move does: place the piece in hand, give the next one, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub cell: Option<u32>,
    pub gift: Option<u32>,
}

impl Turn {
    const NOTHING: u32 = 16;

    #[inline(always)]
    pub fn to_move(self) -> Move {
        Move::new(
            self.cell.unwrap_or(Self::NOTHING) * (Self::NOTHING + 1)
                + self.gift.unwrap_or(Self::NOTHING),
        )
    }

    #[inline(always)]
    pub fn of(mv: Move) -> Self {
        let part = |index| (index < Self::NOTHING).then_some(index);
        Self {
            cell: part(mv.index() / (Self::NOTHING + 1)),
            gift: part(mv.index() % (Self::NOTHING + 1)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pieces {
    /// For each attribute, the cells whose piece has it set.
    pub planes: [u16; 4],
    pub taken: u16,
    /// The pieces that are neither placed nor in hand.
    pub unused: u16,
    /// The piece to be placed next. `None` at the start and at the end of the game.
    pub hand: Option<u8>,
    /// Whether the last mover completed a group.
    pub lost: bool,
}

impl Pieces {
    pub const START: Self =
        Self { planes: [0; 4], taken: 0, unused: u16::MAX, hand: None, lost: false };

    pub fn piece_on(&self, cell: u32) -> Option<u32> {
        let piece = (0..4)
            .map(|attribute| u32::from(self.planes[attribute] >> cell & 1) << attribute)
            .sum();
        (self.taken >> cell & 1 != 0).then_some(piece)
    }

    /// The position with `piece` on the empty `cell`, and nothing else changed.
    #[inline(always)]
    pub fn with(mut self, cell: u32, piece: u32) -> Self {
        for (attribute, plane) in self.planes.iter_mut().enumerate() {
            *plane |= (piece as u16 >> attribute & 1) << cell;
        }
        self.taken |= 1 << cell;
        self
    }

    /// Whether `group` is full of pieces that share an attribute.
    #[inline(always)]
    pub fn completes(&self, group: u16) -> bool {
        self.taken & group == group
            && self.planes.iter().any(|plane| plane & group == 0 || plane & group == group)
    }
}

/// The members of a set of cells or of pieces.
#[inline(always)]
pub fn members(set: u16) -> impl Iterator<Item = u32> + Clone {
    u64::from(set).cells()
}

impl Quarto {
    pub fn new(squares: bool, tier: Tier) -> Self {
        let mut game = Self { squares, groups_through: Default::default(), tier };
        for &group in game.groups() {
            members(group).for_each(|cell| game.groups_through[cell as usize].push(group));
        }
        game
    }

    /// The sets of four cells on which a game is won.
    #[inline(always)]
    pub fn groups(&self) -> &'static [u16] {
        if self.squares { &GROUPS } else { &GROUPS[..STRAIGHT_GROUPS] }
    }

    /// Whether `piece` would win on the empty `cell`.
    #[inline(always)]
    pub fn wins(&self, position: &Pieces, cell: u32, piece: u32) -> bool {
        let after = position.with(cell, piece);
        self.groups_through[cell as usize].iter().any(|&group| after.completes(group))
    }

    /// A cell on which the piece in hand wins.
    #[inline(always)]
    pub fn winning_cell(&self, position: &Pieces) -> Option<u32> {
        let piece = position.hand?.into();
        members(!position.taken).find(|&cell| self.wins(position, cell, piece))
    }

    /// The pieces that may be given after a placement on `cell`: none if it ends the game.
    #[inline(always)]
    pub fn gifts(&self, position: &Pieces, cell: Option<u32>) -> u16 {
        match cell.zip(position.hand) {
            Some((cell, piece)) if self.wins(position, cell, piece.into()) => 0,
            _ => position.unused,
        }
    }
}

impl Game for Quarto {
    type Position = Pieces;

    fn start(&self) -> Pieces {
        Pieces::START
    }

    #[inline(always)]
    fn side(&self, position: &Pieces) -> Side {
        Side::after(17 - self.remaining(position))
    }

    #[inline(always)]
    fn outcome(&self, position: &Pieces) -> Option<Outcome> {
        if position.lost {
            Some(Outcome::Win(self.side(position).opponent()))
        } else {
            (position.taken == u16::MAX).then_some(Outcome::Draw)
        }
    }

    #[inline(always)]
    fn moves(&self, position: &Pieces) -> impl Iterator<Item = Move> {
        let cells = members(if position.hand.is_some() { !position.taken } else { 0 });
        let opening = (*position == Pieces::START).then_some(None);
        cells.map(Some).chain(opening).flat_map(move |cell| {
            let gifts = self.gifts(position, cell);
            members(gifts)
                .map(Some)
                .chain((gifts == 0).then_some(None))
                .map(move |gift| Turn { cell, gift }.to_move())
        })
    }

    #[inline(always)]
    fn move_count(&self, position: &Pieces) -> u32 {
        match position.hand {
            Some(_) => members(!position.taken)
                .map(|cell| self.gifts(position, Some(cell)).count_ones().max(1))
                .sum(),
            None if position.taken == 0 => 16,
            None => 0,
        }
    }

    #[inline(always)]
    fn play(&self, position: &Pieces, mv: Move) -> Pieces {
        let Turn { cell, gift } = Turn::of(mv);
        let mut next = *position;
        if let Some((cell, piece)) = cell.zip(position.hand) {
            next = next.with(cell, piece.into());
            next.lost = gift.is_none() && self.wins(position, cell, piece.into());
        }
        next.hand = gift.map(|piece| piece as u8);
        next.unused &= !gift.map_or(0, |piece| 1 << piece);
        next
    }

    #[inline(always)]
    fn remaining(&self, position: &Pieces) -> u32 {
        position.taken.count_zeros() + u32::from(position.unused == u16::MAX)
    }

    #[inline(always)]
    fn key(&self, position: &Pieces) -> u64 {
        let planes = position.planes.iter().fold(0, |word, &plane| word << 16 | u64::from(plane));
        mix(planes
            ^ mix(u64::from(position.taken) << 8 | u64::from(position.hand.unwrap_or(16)) << 1 | 1))
    }

    fn canonical(&self, position: &Pieces) -> Pieces {
        symmetry::canonical(position, self.squares)
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.tier.run(work)
    }
}
