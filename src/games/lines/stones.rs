//! A position in a game of lines.

use super::{Geometry, Rule};
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::grid::{EMPTY, Grid};
use crate::rules::notation::{ROWS_AND_SIDE, fen_fields};
use crate::rules::{FenError, Outcome, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stones<B> {
    /// The mover's stones.
    pub own: B,
    pub taken: B,
    /// The number of stones, whose parity gives the side to move. A puzzle of five in a row adds
    /// one if needed to make the parity right.
    pub count: u32,
    /// Whether the last mover has a line.
    pub lost: bool,
}

impl<B: Bits> Stones<B> {
    pub const NONE: Self = Self { own: B::EMPTY, taken: B::EMPTY, count: 0, lost: false };

    #[inline(always)]
    pub fn theirs(&self) -> B {
        self.own ^ self.taken
    }

    #[inline(always)]
    pub fn of(&self, side: Side) -> B {
        if side == self.side() { self.own } else { self.theirs() }
    }

    #[inline(always)]
    pub fn side(&self) -> Side {
        Side::after(self.count)
    }

    #[inline(always)]
    pub fn outcome(&self, geometry: &Geometry<B>) -> Option<Outcome> {
        if self.lost {
            Some(Outcome::Win(self.side().opponent()))
        } else {
            (self.taken == geometry.board).then_some(Outcome::Draw)
        }
    }

    /// The position after the mover fills the empty `cell`.
    #[inline(always)]
    pub fn with(&self, geometry: &Geometry<B>, cell: B) -> Self {
        let lost = geometry.has_line(self.own | cell);
        Self { own: self.theirs(), taken: self.taken | cell, count: self.count + 1, lost }
    }

    /// The position with every stone moved to the cell that `image` gives.
    pub fn mapped(&self, image: impl Fn(u32) -> u32) -> Self {
        Self {
            own: B::of(self.own.cells().map(&image)),
            taken: B::of(self.taken.cells().map(&image)),
            ..*self
        }
    }

    pub fn grid(&self, geometry: &Geometry<B>) -> Grid {
        Grid::from_fn(geometry.size.frame(), |square| match geometry.size.index(square) {
            index if self.own.has(index) => self.side().symbol(),
            index if self.taken.has(index) => self.side().opponent().symbol(),
            _ => EMPTY,
        })
    }

    /// The stones with which `side` has won.
    fn winning(&self, geometry: &Geometry<B>, rule: Rule, side: Side) -> B {
        geometry.in_lines(self.of(side), rule.is_exact_for(side))
    }

    pub fn diagram(&self, geometry: &Geometry<B>, rule: Rule) -> Diagram {
        let winning = geometry.squares(self.winning(geometry, rule, self.side().opponent()));
        Diagram { winning, ..Diagram::plain(self.grid(geometry)) }
    }

    /// Reads a position in which the sides have taken turns.
    pub fn parse(geometry: &Geometry<B>, rule: Rule, fen: &str) -> Result<Self, FenError> {
        let position = Self::parse_puzzle(geometry, rule, fen)?;
        if position.theirs().count() != position.own.count() + position.side().index() as u32 {
            return Err(FenError::Impossible("the numbers of stones do not fit the side to move"));
        }
        Ok(position)
    }

    /// As [`Self::parse`], but either side may have any number of stones.
    pub fn parse_puzzle(geometry: &Geometry<B>, rule: Rule, fen: &str) -> Result<Self, FenError> {
        let ([rows], side) = fen_fields(fen, ROWS_AND_SIDE)?;
        let grid = Grid::parse(rows, geometry.size.frame(), "xo")?;
        let stones_of = |side: Side| {
            B::of(grid.holding(side.symbol()).map(|square| geometry.size.index(square)))
        };
        let own = stones_of(side);
        let taken = own | stones_of(side.opponent());
        let count = taken.count() + u32::from(Side::after(taken.count()) != side);
        let position = Self { own, taken, count, lost: false };
        if position.winning(geometry, rule, side).any() {
            return Err(FenError::Impossible("the side to move already has a line"));
        }
        Ok(Self { lost: position.winning(geometry, rule, side.opponent()).any(), ..position })
    }
}
