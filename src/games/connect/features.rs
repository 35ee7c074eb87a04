//! The network's features for Connect-N. No feature names a cell, so one network serves any board.
//!
//! As a board fills, zugzwang gives each side the cells of alternate rows. So nearly every feature
//! says which side's rows its cells are on. Each class of boards with the same zugzwang has its own
//! set of weights, called a block.

use super::Connect;
use crate::games::lines::segments::Segments;
use crate::games::lines::{Size, Stones};
use crate::learn::network::{Activation, Architecture, PolicyForm, Target};
use crate::rules::bits::Bits;
use crate::rules::{Side, Square};

/// The number of segment codes. A code gives a live segment's owner, how many stones it lacks (1 to
/// 4), and how many of its empty cells are on the first player's rows (0 to 4). Code 0 has no
/// weight, and stands for a dead or empty segment.
const SEGMENT_CODES: usize = 1 + 2 * 4 * 5;
/// A segment's kind is its direction (vertical, horizontal or diagonal) and one of five bands of
/// height.
pub const SEGMENT_KINDS: usize = 3 * 5;
/// The number of codes for a column's lowest threat, by its owners, its row and its height above
/// the stones.
const LOWEST_THREATS: usize = 3 * 2 * 4;
/// The number of codes for the next threat above a column's lowest.
const NEXT_THREATS: usize = 1 + 3 * 3;

const COLUMNS: usize = SEGMENT_KINDS * SEGMENT_CODES;
const STONES: usize = COLUMNS + LOWEST_THREATS * NEXT_THREATS;
const FILL: usize = STONES + 2 * 2 * 3;
const WIDTHS: usize = FILL + 9;
const HEIGHTS: usize = WIDTHS + 4;
pub const BLOCK_ROWS: usize = HEIGHTS + 4;
/// The classes of board: even height, odd height with even width, or both odd; each for short and
/// for long winning lines.
const BLOCKS: usize = 3 * 2;

pub const WIDTH: usize = 64;
/// Each output bucket covers a range of this many empty-cell counts. The last covers all higher
/// counts.
const BUCKET_CELLS: u32 = 12;

pub const ARCHITECTURE: Architecture = Architecture {
    game: "connect",
    target: Target::Odds,
    width: WIDTH,
    rows: BLOCKS * BLOCK_ROWS,
    activation: Activation::Rectified,
    weight_bytes: 2,
    heads: BLOCKS * 2,
    buckets: 6,
    policy_weights: 0,
    policy_form: PolicyForm::Linear,
    convolution: None,
};

/// The factors (shared virtual weight rows) of a feature. A feature shares weights with the same
/// feature in other blocks, and a segment also with segments of other kinds.
pub fn factors(row: usize) -> Vec<usize> {
    let (block, feature) = (row / BLOCK_ROWS, row % BLOCK_ROWS);
    let in_all_blocks = ARCHITECTURE.rows + feature;
    let in_this_block = ARCHITECTURE.rows + (1 + block) * BLOCK_ROWS;
    match feature {
        ..COLUMNS if feature % SEGMENT_CODES == 0 => Vec::new(),
        ..COLUMNS => vec![in_all_blocks, in_this_block + feature % SEGMENT_CODES],
        COLUMNS..STONES => {
            vec![in_all_blocks, in_this_block + COLUMNS + (feature - COLUMNS) / NEXT_THREATS]
        }
        _ => vec![in_all_blocks],
    }
}

/// A segment's packed contents. From the low bits: the counts of each side's stones and of the
/// empty cells on the first player's rows, five bits each; the segment's kind; and the sum of its
/// empty cells' indices. Placing a stone is one addition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents(u32);

const COUNT_BITS: u32 = 5;
const KIND_SHIFT: u32 = 3 * COUNT_BITS;
/// The number of values that the three counts can have together.
pub const COUNTS: usize = 1 << KIND_SHIFT;
const SUM_SHIFT: u32 = KIND_SHIFT + 4;

impl Contents {
    #[inline(always)]
    pub fn with(self, stone: Stone) -> Self {
        Self(self.0.wrapping_add(stone.0))
    }

    /// The three counts, without the kind and the sum.
    #[inline(always)]
    pub fn counts(self) -> usize {
        self.0 as usize % COUNTS
    }

    pub fn kind(self) -> usize {
        (self.0 >> KIND_SHIFT) as usize % 16
    }

    /// A segment of this `kind`, with each side's `stones` and with `odd` empty cells on the first
    /// player's rows.
    pub fn new(kind: usize, stones: [u32; 2], odd: u32) -> Self {
        let counts = stones[0] + (stones[1] << COUNT_BITS) + (odd << (2 * COUNT_BITS));
        Self(counts + ((kind as u32) << KIND_SHIFT))
    }

    #[inline(always)]
    pub fn without(self, stone: Stone) -> Self {
        Self(self.0.wrapping_sub(stone.0))
    }

    /// The segment's one empty cell, if `side` has `stones` stones in it and the opponent has none.
    #[inline(always)]
    pub fn threat(self, side: Side, stones: u32) -> Option<u32> {
        (self.0 % (1 << (2 * COUNT_BITS)) == stones << (COUNT_BITS * side.index() as u32))
            .then_some(self.0 >> SUM_SHIFT)
    }
}

/// What one stone adds to the [`Contents`] of its segments.
#[derive(Clone, Copy)]
pub struct Stone(u32);

pub struct Cell {
    pub column: u32,
    /// The indices of the segments through this cell.
    pub segments: Vec<u16>,
    /// For each side, the update for its stone on this cell, and that stone's own feature.
    pub stones: [(Stone, usize); 2],
    pub is_first_players: bool,
}

/// The features of one board. Their indices are relative to the start of the board's block of
/// weights.
pub struct Features {
    pub block: usize,
    pub cells: Vec<Cell>,
    /// The segments of the empty board.
    pub segments: Vec<Contents>,
    /// The segment code for the three counts of a [`Contents`].
    codes: Box<[u8; COUNTS]>,
    size: Size,
}

impl Features {
    pub fn new<B: Bits>(game: &Connect<B>) -> Self {
        let size = game.geometry.size;
        let mut cells: Vec<Cell> = (0..size.bits()).map(|index| cell(size, index)).collect();
        let mut segments = Vec::new();
        for (number, segment) in (0..).zip(Segments::new(&game.geometry).all) {
            let (mut contents, mut rows) = (0, 0);
            for index in segment.cells.cells() {
                let cell = &mut cells[index as usize];
                cell.segments.push(number);
                contents += emptiness(index, cell.is_first_players);
                rows += size.square(index).row;
            }
            let direction = size
                .steps()
                .iter()
                .take(2)
                .take_while(|&&step| step != u32::from(segment.step))
                .count() as u32;
            let band = 5 * (2 * rows + size.line) / (2 * size.line * size.height);
            segments.push(Contents(contents + ((5 * direction + band) << KIND_SHIFT)));
        }
        let mut codes = Box::new([0; _]);
        for (side, stones) in
            (0..2).flat_map(|side| (1..size.line).map(move |stones| (side, stones)))
        {
            for odd in 0..=size.line - stones {
                let code = 1 + 20 * side + 5 * ((size.line - stones).min(4) - 1) + odd.min(4);
                codes[((stones << (COUNT_BITS * side)) + (odd << (2 * COUNT_BITS))) as usize] =
                    code as u8;
            }
        }
        let zugzwang = size.height % 2 * (1 + size.width % 2);
        Self {
            block: (zugzwang + 3 * u32::from(size.line > 4)) as usize,
            cells,
            segments,
            codes,
            size,
        }
    }

    /// The output layer for a position. It depends on the board's block, the mover and the number of empty cells.
    #[inline(always)]
    pub fn output<B: Bits>(&self, position: &Stones<B>) -> usize {
        let bucket = ((self.size.area() - position.count) / BUCKET_CELLS) as usize;
        ARCHITECTURE
            .output(2 * self.block + position.side().index(), bucket.min(ARCHITECTURE.buckets - 1))
    }

    pub fn of_board(&self) -> [usize; 2] {
        let class = |length: u32, least: u32| (length.saturating_sub(least) / 2).min(3) as usize;
        [WIDTHS + class(self.size.width, 6), HEIGHTS + class(self.size.height, 4)]
    }

    #[inline(always)]
    pub fn of_segment(&self, contents: Contents) -> usize {
        contents.kind() * SEGMENT_CODES + usize::from(self.codes[contents.counts()])
    }

    /// Whether a feature stands for nothing, and so has no weights.
    pub fn is_blank(feature: usize) -> bool {
        feature < COLUMNS && feature.is_multiple_of(SEGMENT_CODES)
    }

    /// Visits the features that are not updated incrementally: the number of cells left, and each
    /// column that has a threat.
    #[inline(always)]
    pub fn of_threats<B: Bits>(
        &self,
        game: &Connect<B>,
        position: &Stones<B>,
        threats: &[B; 2],
        mut visit: impl FnMut(usize),
    ) {
        visit(FILL + ((self.size.area() - position.count) as usize / 8).min(8));
        let owners = |cell: u32| {
            usize::from(threats[0].has(cell)) + 2 * usize::from(threats[1].has(cell)) - 1
        };
        let mut left = threats[0] | threats[1];
        while left.any() {
            let lowest = left.first();
            let cell = &self.cells[lowest as usize];
            let column = game.geometry.column(cell.column);
            let height = (lowest - (column & !position.taken).first()).min(3) as usize;
            let above = (left & column).without_first();
            let next = if above.any() {
                let gap = above.first() - lowest;
                1 + 3 * owners(above.first()) + if gap == 1 { 2 } else { gap as usize % 2 }
            } else {
                0
            };
            visit(
                COLUMNS
                    + NEXT_THREATS
                        * (8 * owners(lowest) + 4 * usize::from(cell.is_first_players) + height)
                    + next,
            );
            left = left & !column;
        }
    }
}

/// What an empty cell adds to the [`Contents`] of its segments.
fn emptiness(index: u32, is_first_players: bool) -> u32 {
    (index << SUM_SHIFT) + (u32::from(is_first_players) << (2 * COUNT_BITS))
}

fn cell(size: Size, index: u32) -> Cell {
    let Square { column, row } = size.square(index);
    // A cell is the first player's if that player would get it when every other column fills first.
    let is_first_players = (size.area() - size.height + row).is_multiple_of(2);
    let centrality = (6 * column.min(size.width - 1 - column) / size.width) as usize;
    let stone = |side: usize| {
        let stone = Stone(
            (1_u32 << (COUNT_BITS * side as u32)).wrapping_sub(emptiness(index, is_first_players)),
        );
        (stone, STONES + 6 * side + 3 * usize::from(is_first_players) + centrality)
    };
    Cell { column, segments: Vec::new(), stones: [stone(0), stone(1)], is_first_players }
}
