//! Both sides' patterns on a cell of a line, by one table look-up.

use std::sync::LazyLock;

use super::patterns::{PatternTables, REACH};
use crate::games::lines::Rule;
use crate::rules::Side;

/// A line of the board, with two bits a cell: the low one for a stone of the first player's, the
/// high one for the second player's, and both for a cell that is off the board.
pub type Line = u64;

/// The first player's pattern in the low four bits, and the second player's in the high four.
pub type PatternPair = u8;

/// The bit of a [`Line`] for a stone of `side` on the cell at `offset`.
#[inline(always)]
pub fn stone(offset: u8, side: Side) -> Line {
    1 << (2 * usize::from(offset) + side.index())
}

pub struct LineTable {
    /// The number of cells on either side that matter under the rule.
    pub reach: u32,
    /// Indexed by the two bits of each of those cells.
    pairs: Vec<PatternPair>,
}

impl LineTable {
    pub fn of(rule: Rule) -> &'static Self {
        static FREESTYLE: LazyLock<LineTable> =
            LazyLock::new(|| LineTable::new(Rule::Freestyle, REACH - 1));
        static EXACT: LazyLock<LineTable> = LazyLock::new(|| LineTable::new(Rule::Exact, REACH));
        static RENJU: LazyLock<LineTable> = LazyLock::new(|| LineTable::new(Rule::Renju, REACH));
        match rule {
            Rule::Freestyle => &FREESTYLE,
            Rule::Exact => &EXACT,
            Rule::Renju => &RENJU,
        }
    }

    fn new(rule: Rule, reach: u32) -> Self {
        let tables = [Side::First, Side::Second].map(|side| PatternTables::of(rule, side));
        // Each set of neighbours, as a window of `PatternTables` and as the low bits of an index.
        let forms = |cells: u32| {
            let window = (cells % (1 << reach)) | (cells >> reach << (reach + 1));
            let index = (0..2 * reach).map(|cell| (cells as usize >> cell & 1) << (2 * cell));
            (window << (REACH - reach), index.sum::<usize>())
        };
        let sets: Vec<(u32, usize)> = (0..1 << (2 * reach)).map(forms).collect();
        let mut pairs = vec![0; sets.len() * sets.len()];
        for &(second, high_bits) in &sets {
            for &(first, low_bits) in &sets {
                pairs[high_bits << 1 | low_bits] = tables[0].pattern(first & !second, second) as u8
                    | (tables[1].pattern(second & !first, first) as u8) << 4;
            }
        }
        Self { reach, pairs }
    }

    /// The patterns of the cell at `offset` in `line`, which must be at least [`REACH`].
    #[inline(always)]
    pub fn pair(&self, line: Line, offset: u8) -> PatternPair {
        self.look_up(self.reach)(line >> (2 * (u32::from(offset) - self.reach)))
    }

    /// A function that gives the patterns of the cell at offset `reach` in a line, or 0 unless that
    /// cell is empty. `reach` must be the table's own. Passing it as a constant gives faster code.
    #[inline(always)]
    pub fn look_up(&self, reach: u32) -> impl Fn(Line) -> PatternPair {
        let (pairs, half) = (&self.pairs[..1 << (4 * reach)], (1 << (2 * reach)) - 1);
        #[inline(always)]
        move |line| {
            let cells = line as usize;
            let pair = pairs[cells & half | cells >> 2 & half << (2 * reach)];
            std::hint::select_unpredictable(cells >> (2 * reach) & 3 == 0, pair, 0)
        }
    }
}
