//! The rules that the search needs from a game.

use std::fmt::Debug;
use std::hash::Hash;

/// No position of any game has more moves than this, and no game is longer.
pub const MAX_MOVES: usize = 20 * 20;

/// One of the two players. They strictly alternate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// `x`, or p1.
    First,
    /// `o`, or p2.
    Second,
}

impl Side {
    /// The side to move after `plies` moves from the start.
    pub(crate) const fn after(plies: u32) -> Self {
        if plies.is_multiple_of(2) { Self::First } else { Self::Second }
    }

    /// The other player.
    pub const fn opponent(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 for the first player, 1 for the second.
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    pub(crate) const fn symbol(self) -> char {
        match self {
            Self::First => 'x',
            Self::Second => 'o',
        }
    }

    /// Swaps `a` and `b` if this side is the second player. This converts (mover, opponent) to
    /// (first player, second player), and back.
    pub(crate) fn arrange<T>(self, a: T, b: T) -> (T, T) {
        match self {
            Self::First => (a, b),
            Self::Second => (b, a),
        }
    }
}

/// How a finished game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Neither side won.
    Draw,
}

#[cfg(feature = "python")]
impl Outcome {
    /// 1 if `side` won, -1 if it lost, and 0 for a draw.
    pub(crate) fn reward(self, side: Side) -> i8 {
        match self {
            Self::Win(winner) if winner == side => 1,
            Self::Win(_) => -1,
            Self::Draw => 0,
        }
    }
}

/// A move, as a small number whose meaning belongs to its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move(u16);

impl Move {
    /// Bits that a packed `Option<Move>` takes.
    pub const BITS: u32 = 9;
    /// Every index is below this, so it sizes tables that are indexed by move.
    pub const LIMIT: usize = 1 << Self::BITS;
    const ABSENT: u64 = Self::LIMIT as u64 - 1;

    pub const fn new(index: u32) -> Self {
        debug_assert!((index as u64) < Self::ABSENT);
        Self(index as u16)
    }

    pub const fn index(self) -> u32 {
        self.0 as u32 % Self::LIMIT as u32
    }

    pub fn pack(mv: Option<Self>) -> u64 {
        mv.map_or(Self::ABSENT, |mv| mv.0.into())
    }

    /// Reads the low [`Move::BITS`] bits of `word`.
    pub fn unpack(word: u64) -> Option<Self> {
        let index = word & Self::ABSENT;
        (index != Self::ABSENT).then_some(Self(index as u16))
    }
}

/// The rules of one game at one board size. `Self` holds the board's geometry, so that a `Position`
/// is small and cheap to copy.
pub trait Game: Send + Sync + 'static {
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;

    fn start(&self) -> Self::Position;

    /// The side to move. In a finished game, this is the opponent of the player who moved last.
    fn side(&self, position: &Self::Position) -> Side;

    /// `None` while the game goes on.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// The legal moves in ascending order. There are none exactly when the game is over.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Move>;

    /// The number of legal moves, for games that can count faster than they can list.
    #[inline(always)]
    fn move_count(&self, position: &Self::Position) -> u32 {
        self.moves(position).count() as u32
    }

    /// Whether `mv`, which may be any number, is one of the legal moves.
    #[inline(always)]
    fn is_legal(&self, position: &Self::Position, mv: Move) -> bool {
        self.moves(position).any(|legal| legal == mv)
    }

    /// The position after `mv`, which must be legal.
    fn play(&self, position: &Self::Position, mv: Move) -> Self::Position;

    /// Whether `mv` is a pass.
    #[inline(always)]
    fn is_pass(&self, _mv: Move) -> bool {
        false
    }

    /// The most moves that the game can still last, not counting passes. Every other move lowers it by one.
    fn remaining(&self, position: &Self::Position) -> u32;

    /// A well-mixed hash, the same on every machine.
    fn key(&self, position: &Self::Position) -> u64;

    /// One representative of all the positions that are the same as this one up to symmetry.
    fn canonical(&self, position: &Self::Position) -> Self::Position;

    /// Runs `work` compiled for this CPU's instruction set.
    ///
    /// Only code that is inlined into `work` benefits, so a recursive search calls this at each node.
    fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R;

    /// Like [`Game::accelerated`], but compiles `work` only once instead of once per instruction
    /// set. This saves build time where speed matters less.
    #[inline(always)]
    fn compiled_once<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
