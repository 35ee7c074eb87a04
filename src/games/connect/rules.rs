//! The rules of Connect-N.

use crate::games::lines::{Geometry, Size, Stones};
use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::{Game, Move, Outcome, Side, Square};

/// Connect-N. A move is its column, from 0.
pub struct Connect<B> {
    pub geometry: Geometry<B>,
    pub tier: Tier,
}

impl<B: Bits> Connect<B> {
    pub fn new(size: Size, tier: Tier) -> Self {
        Self { geometry: Geometry::new(size), tier }
    }

    /// The cells on which a stone can land now.
    #[inline(always)]
    pub fn landings(&self, position: &Stones<B>) -> B {
        position.taken.plus(self.geometry.bottom_row) & self.geometry.board
    }

    /// The cell on which a stone dropped in `column` lands; none if the column is full.
    #[inline(always)]
    pub fn landing(&self, position: &Stones<B>, column: u32) -> B {
        self.landings(position) & self.geometry.column(column)
    }
}

impl<B: Bits> Game for Connect<B> {
    type Position = Stones<B>;

    fn start(&self) -> Stones<B> {
        Stones::NONE
    }

    #[inline(always)]
    fn side(&self, position: &Stones<B>) -> Side {
        position.side()
    }

    #[inline(always)]
    fn outcome(&self, position: &Stones<B>) -> Option<Outcome> {
        position.outcome(&self.geometry)
    }

    #[inline(always)]
    fn moves(&self, position: &Stones<B>) -> impl Iterator<Item = Move> {
        let size = self.geometry.size;
        let columns = if position.lost { 0 } else { size.width };
        let top = move |column| size.index(Square { column, row: size.height - 1 });
        (0..columns).filter(move |&column| !position.taken.has(top(column))).map(Move::new)
    }

    #[inline(always)]
    fn move_count(&self, position: &Stones<B>) -> u32 {
        if position.lost { 0 } else { self.landings(position).count() }
    }

    #[inline(always)]
    fn is_legal(&self, position: &Stones<B>, mv: Move) -> bool {
        mv.index() < self.geometry.size.width
            && !position.lost
            && self.landing(position, mv.index()).any()
    }

    #[inline(always)]
    fn play(&self, position: &Stones<B>, mv: Move) -> Stones<B> {
        position.with(&self.geometry, self.landing(position, mv.index()))
    }

    #[inline(always)]
    fn remaining(&self, position: &Stones<B>) -> u32 {
        self.geometry.size.area() - position.count
    }

    #[inline(always)]
    fn key(&self, position: &Stones<B>) -> u64 {
        // Stones fill each column from the bottom, so `own + taken` identifies the position
        // uniquely.
        position.own.plus(position.taken).mixed_into(u64::MAX)
    }

    fn canonical(&self, position: &Stones<B>) -> Stones<B> {
        let size = self.geometry.size;
        let mirrored = position.mapped(|index| {
            let square = size.square(index);
            size.index(Square { column: size.width - 1 - square.column, ..square })
        });
        mirrored.min(*position)
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.tier.run(work)
    }
}
