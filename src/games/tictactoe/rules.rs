//! The rules and notation of tic-tac-toe on any rectangle (the m,n,k games).

use crate::games::lines::{Geometry, Size, Stones};
use crate::platform::cpu::Tier;
use crate::rules::bits::Bits;
use crate::rules::diagram::Diagram;
use crate::rules::{FenError, Game, Illegal, Move, Notation, Outcome, Side, Square};

/// Tic-tac-toe. A move is its cell's index in the [`Geometry`].
pub struct TicTacToe<B> {
    pub geometry: Geometry<B>,
    tier: Tier,
}

impl<B: Bits> TicTacToe<B> {
    pub fn new(size: Size, tier: Tier) -> Self {
        Self { geometry: Geometry::new(size), tier }
    }

    #[inline(always)]
    pub fn playable(&self, position: &Stones<B>) -> B {
        if position.lost { B::EMPTY } else { self.geometry.board & !position.taken }
    }
}

impl<B: Bits> Game for TicTacToe<B> {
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
        self.playable(position).cells().map(Move::new)
    }

    #[inline(always)]
    fn move_count(&self, position: &Stones<B>) -> u32 {
        self.playable(position).count()
    }

    #[inline(always)]
    fn play(&self, position: &Stones<B>, mv: Move) -> Stones<B> {
        position.with(&self.geometry, B::cell(mv.index()))
    }

    #[inline(always)]
    fn remaining(&self, position: &Stones<B>) -> u32 {
        self.geometry.size.area() - position.count
    }

    #[inline(always)]
    fn key(&self, position: &Stones<B>) -> u64 {
        position.own.mixed_into(position.taken.mixed_into(u64::MAX))
    }

    fn canonical(&self, position: &Stones<B>) -> Stones<B> {
        let size = self.geometry.size;
        let image = |symmetry| {
            position.mapped(|index| size.index(size.frame().image(size.square(index), symmetry)))
        };
        size.frame().symmetries().map(image).fold(*position, Ord::min)
    }

    #[inline(always)]
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        self.tier.run(work)
    }
}

impl<B: Bits> Notation for TicTacToe<B> {
    fn parse_move(&self, position: &Stones<B>, word: &str) -> Result<Move, Illegal> {
        let size = self.geometry.size;
        let index = size.index(Square::parse(word, size.width, size.height)?);
        if position.taken.has(index) { Err(Illegal::Occupied) } else { Ok(Move::new(index)) }
    }

    fn format_move(&self, mv: Move) -> String {
        self.geometry.size.square(mv.index()).to_string()
    }

    fn target(&self, _: &Stones<B>, mv: Move) -> Option<Square> {
        Some(self.geometry.size.square(mv.index()))
    }

    fn parse_fen(&self, fen: &str) -> Result<Stones<B>, FenError> {
        Stones::parse(&self.geometry, fen)
    }

    fn diagram(&self, position: &Stones<B>) -> Diagram {
        position.diagram(&self.geometry)
    }
}
