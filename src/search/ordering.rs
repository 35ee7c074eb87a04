//! Move ordering: a queue that yields the most promising move first, and a history of good moves.

use arrayvec::ArrayVec;

use crate::rules::{MAX_MOVES, Move, Side};

/// Moves by rank, highest first. Most nodes need only the first move, so each pop selects the
/// maximum instead of sorting.
pub struct MoveQueue<const CAPACITY: usize = MAX_MOVES>(ArrayVec<u32, CAPACITY>);

/// The highest rank. It is for the move that the table suggests.
pub const TOP_RANK: u32 = (1 << (31 - Move::BITS)) - 1;

/// Set on every entry until its move is deferred, which sends it behind all the others.
const FRESH: u32 = 1 << 31;

/// A move that was taken from a [`MoveQueue`].
#[derive(Clone, Copy)]
pub struct Picked(u32);

impl Picked {
    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::new(self.0 % Move::LIMIT as u32)
    }

    #[inline(always)]
    pub fn rank(self) -> u32 {
        self.0 >> Move::BITS & TOP_RANK
    }

    /// Whether the move has not been deferred yet.
    #[inline(always)]
    pub fn is_fresh(self) -> bool {
        self.0 & FRESH != 0
    }
}

impl<const CAPACITY: usize> MoveQueue<CAPACITY> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// Adds a move. Ranks above [`TOP_RANK`] count as that.
    #[inline(always)]
    pub fn push(&mut self, mv: Move, rank: u32) {
        self.0.push(FRESH | rank.min(TOP_RANK) << Move::BITS | mv.index());
    }

    /// Puts `mv` first, if it is in the queue.
    #[inline(always)]
    pub fn promote(&mut self, mv: Move) {
        self.raise(mv, TOP_RANK);
    }

    /// Adds `bonus` to the rank of `mv`, if it is in the queue, up to [`TOP_RANK`].
    #[inline(always)]
    pub fn raise(&mut self, mv: Move, bonus: u32) {
        for entry in &mut self.0 {
            if Picked(*entry).mv() == mv {
                *entry += bonus.min(TOP_RANK - Picked(*entry).rank()) << Move::BITS;
            }
        }
    }

    /// How far each move ranks below the best, by its index. A move that is not in the queue gets
    /// the gap of the worst that is.
    pub fn rank_gaps(&self) -> [u32; Move::LIMIT] {
        let ranks = || self.0.iter().map(|&entry| Picked(entry).rank());
        let top = ranks().max().unwrap_or(0);
        let mut gaps = [top - ranks().min().unwrap_or(0); Move::LIMIT];
        for picked in self.0.iter().copied().map(Picked) {
            gaps[picked.mv().index() as usize] = top - picked.rank();
        }
        gaps
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Picked> {
        // One pass of swaps finds the greatest entry without branching.
        let mut best = self.0.pop()?;
        for entry in &mut self.0 {
            (*entry, best) = (best.min(*entry), best.max(*entry));
        }
        Some(Picked(best))
    }

    /// Puts a move back, behind all those that have not been deferred.
    #[inline(always)]
    pub fn defer(&mut self, picked: Picked) {
        self.0.push(picked.0 & !FRESH);
    }

    /// Whether a move that was deferred is still waiting.
    pub fn has_deferred(&self) -> bool {
        self.0.iter().any(|&entry| !Picked(entry).is_fresh())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The moves, best first.
    pub fn into_sorted(mut self) -> Vec<Move> {
        std::iter::from_fn(|| self.pop()).map(Picked::mv).collect()
    }
}

/// A set of moves.
pub struct MoveSet([u64; Move::LIMIT / 64]);

impl MoveSet {
    #[inline(always)]
    pub fn new() -> Self {
        Self([0; _])
    }

    #[inline(always)]
    pub fn has(&self, mv: Move) -> bool {
        self.0[mv.index() as usize / 64] >> (mv.index() % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, mv: Move) {
        self.0[mv.index() as usize / 64] |= 1 << (mv.index() % 64);
    }
}

/// A stable sort by rising `key`. The standard sort is large, so all games share one copy of it.
pub fn sort_by_key<T: Copy>(items: &mut [T], key: &dyn Fn(&T) -> i64) {
    #[inline(never)]
    fn sort(keyed: &mut [(i64, usize)]) {
        keyed.sort_unstable();
    }
    let unsorted = items.to_vec();
    let mut keyed: Vec<(i64, usize)> = unsorted.iter().map(key).zip(0..).collect();
    sort(&mut keyed);
    items.iter_mut().zip(keyed).for_each(|(item, (_, place))| *item = unsorted[place]);
}

/// Brings `favourites` to the front of `items`, in their order.
pub fn prefer<T: Copy>(items: &mut [T], favourites: &[Move], move_of: fn(&T) -> Move) {
    let mut places = [u16::MAX; Move::LIMIT];
    (0..).zip(favourites).for_each(|(place, mv)| places[mv.index() as usize] = place);
    sort_by_key(items, &|item| places[move_of(item).index() as usize].into());
}

/// The history heuristic: how often each move has recently been the best in its node, from 0 to [`History::MAX`].
#[derive(Clone)]
pub struct History([[u16; Move::LIMIT]; 2]);

impl History {
    pub const MAX: u32 = 1 << 12;

    pub fn new() -> Self {
        Self([[Self::MAX as u16 / 2; Move::LIMIT]; 2])
    }

    #[inline(always)]
    pub fn rank(&self, side: Side, mv: Move) -> u32 {
        self.0[side.index()][mv.index() as usize].into()
    }

    /// Moves the rank towards the top if `mv` raised alpha in a search of `depth`, and otherwise towards 0.
    #[inline(always)]
    pub fn record(&mut self, side: Side, mv: Move, depth: u32, cut_off: bool) {
        let rank = &mut self.0[side.index()][mv.index() as usize];
        let target = if cut_off { Self::MAX as i32 } else { 0 };
        let weight = (depth * depth).min(64) as i32;
        *rank = (i32::from(*rank) + (target - i32::from(*rank)) * weight / 256) as u16;
    }
}
