//! The patterns of every empty cell, kept by table look-up as stones are made and unmade.

use super::evaluation::WIDTH;
use super::patterns::{Lines, PatternTables, REACH, SHAPES, Shape, Threat};
use crate::games::lines::renju::Fouls;
use crate::games::lines::{Geometry, Rule, Stones, TicTacToe};
use crate::learn::network::{Accumulator, Row};
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide, mix};
use crate::rules::{Move, Side, Square};

/// The array size that holds the cells of any board.
const CELLS: usize = Move::LIMIT;
/// The array size that holds the rows, columns and diagonals of any board.
const LINES: usize = 128;
/// An upper bound on the number of cells whose patterns one stone can change.
const MOST_CHANGES: usize = 64;
/// A renju board is [crowded](Board::is_crowded) if fewer than this many cells are certain to be
/// legal. One stone of each side can reduce that number by at most 42.
const LEAST_ROOM: i16 = 44;
/// Columns and rows from one cell of a line to the next, in the order of `Size::steps`.
const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, -1), (1, 1)];

/// A cell's place on one of its lines.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub line: u8,
    /// The cell's bit in the line's mask. A line's first cell is at bit [`REACH`].
    pub bit: u8,
}

/// The lines of one board.
pub struct Layout {
    pub geometry: Geometry<Wide>,
    pub rule: Rule,
    pub tier: Tier,
    tables: [&'static PatternTables; 2],
    steps: [u32; 4],
    places: [[Place; 4]; CELLS],
    /// The bits of each line that are off the board.
    walls: [u32; LINES],
    /// For each cell, the nearby cells that become candidate moves once it holds a stone.
    surroundings: Vec<Wide>,
}

impl Layout {
    pub fn new<B: Bits>(game: &TicTacToe<B>) -> Self {
        Self::of(Geometry::new(game.geometry.size), game.rule, game.tier)
    }

    fn of(geometry: Geometry<Wide>, rule: Rule, tier: Tier) -> Self {
        let size = geometry.size;
        let (mut places, mut walls) = ([[Place::default(); 4]; CELLS], [u32::MAX; LINES]);
        let beside = |Square { column, row }, (right, up)| {
            let column = column.checked_add_signed(right).filter(|&it| it < size.width)?;
            Some(Square { column, row: row.checked_add_signed(up).filter(|&it| it < size.height)? })
        };
        let mut line = 0;
        for (direction, (right, up)) in DIRECTIONS.into_iter().enumerate() {
            for first in
                size.frame().squares().filter(|&square| beside(square, (-right, -up)).is_none())
            {
                let squares =
                    std::iter::successors(Some(first), |&square| beside(square, (right, up)));
                for (bit, square) in (REACH as u8..).zip(squares) {
                    places[size.index(square) as usize][direction] = Place { line, bit };
                    walls[usize::from(line)] ^= 1 << bit;
                }
                line += 1;
            }
        }
        let surrounding = |index| {
            let offsets = (-3..=3).flat_map(|right| (-3..=3).map(move |up| (right, up)));
            let is_near = |&(right, up): &(i32, i32)| {
                right * up == 0 || right.abs() == up.abs() || (right * up).abs() == 2
            };
            let mut cells = Wide::EMPTY;
            offsets
                .filter(is_near)
                .filter_map(|offset| beside(size.square(index), offset))
                .for_each(|it| cells.toggle(size.index(it)));
            cells
        };
        let surroundings = (0..size.bits()).map(surrounding).collect();
        Self {
            geometry,
            rule,
            tier,
            tables: [Side::First, Side::Second].map(|side| PatternTables::of(rule, side)),
            steps: size.steps(),
            places,
            walls,
            surroundings,
        }
    }

    #[inline(always)]
    pub fn places(&self, cell: u32) -> &[Place; 4] {
        &self.places[cell as usize % CELLS]
    }

    /// Both sides' patterns in one window, with the first player's in the low half.
    #[inline(always)]
    fn patterns(&self, first: u32, second: u32, walls: u32) -> u32 {
        self.tables[0].pattern(first, second | walls) as u32
            | (self.tables[1].pattern(second, first | walls) as u32) << 16
    }

    /// The direction in which two cells can belong to the same five in a row, if there is one.
    #[inline(always)]
    pub fn shared_direction(&self, a: u32, b: u32) -> Option<usize> {
        let is_close = |(a, b): (&Place, &Place)| a.line == b.line && a.bit.abs_diff(b.bit) < 5;
        self.places(a).iter().zip(self.places(b)).position(is_close)
    }
}

/// The part of the board that is small enough to be copied for each move.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The sum of the network's weight rows for both sides' shapes on every empty cell.
    pub accumulator: Accumulator<WIDTH>,
    /// For each side, the cells on which it makes a four or a five.
    pub fours: [Wide; 2],
    /// The cells near any stone, taken or not.
    pub near: Wide,
    /// For each side, the number of cells with each [`Threat`] except [`Threat::Slight`].
    threats: [[u16; 8]; 2],
    /// The number of cells whose shape for Black [may be a foul](Shape::may_be_foul).
    pub possible_fouls: i16,
    /// The board is crowded once there are more possible fouls than this.
    room: i16,
    /// Zobrist's hash of the stones.
    pub key: u64,
    /// The last move and the one before, if they are known.
    pub recent: [Option<u16>; 2],
    changes_before: u32,
}

impl Frame {
    #[inline(always)]
    fn change_threat(&mut self, cell: u32, side: usize, old: Shape, new: Shape) {
        let counts = &mut self.threats[side];
        counts[old.threat()] = counts[old.threat()].wrapping_sub(1);
        counts[new.threat()] = counts[new.threat()].wrapping_add(1);
        if old.reaches(Threat::Four) != new.reaches(Threat::Four) {
            self.fours[side].toggle(cell);
        }
        self.possible_fouls += i16::from(new.may_be_foul()) - i16::from(old.may_be_foul());
    }
}

/// The Zobrist key of one stone, as it goes into [`Frame::key`].
#[inline(always)]
pub fn stone_key(cell: u32, side: Side) -> u64 {
    mix(u64::from(2 * cell + 2) + side.index() as u64)
}

/// The network's weight row for each side and shape.
pub type ShapeRows = [[Row<WIDTH>; SHAPES]; 2];

#[derive(Clone)]
pub struct Board {
    /// Each side's stones.
    cells: [Wide; 2],
    /// Each side's stones on each line.
    stones: [[u32; 2]; LINES],
    /// Each cell's patterns: the first player's in the low half. A taken cell has none.
    patterns: [u32; CELLS],
    /// The cells whose patterns have changed, with their previous patterns.
    changes: Vec<(u32, u32)>,
    change_count: usize,
    pub frame: Frame,
    earlier: Vec<Frame>,
}

impl Board {
    /// The board of `position`. With a network's `rows` and `bias`, it keeps their sum as well.
    pub fn of<B: Bits>(
        layout: &Layout,
        position: &Stones<B>,
        network: Option<(&ShapeRows, &Row<WIDTH>)>,
    ) -> Self {
        let mut board = Self::empty(layout);
        if let Some((_, bias)) = network {
            board.frame.accumulator.add(bias);
        }
        for side in [Side::First, Side::Second] {
            let rows = network.map(|(rows, _)| rows);
            position.of(side).for_each_cell(|cell| board.place(layout, rows, cell, side));
        }
        // These stones are the starting position, so there is nothing to undo.
        board.changes.clear();
        board.change_count = 0;
        board.earlier.clear();
        board.frame.recent = [None; 2];
        board
    }

    fn empty(layout: &Layout) -> Self {
        let cells = layout.geometry.board;
        let is_renju = layout.rule == Rule::Renju;
        let frame = Frame {
            accumulator: Accumulator::ZERO,
            possible_fouls: 0,
            room: if is_renju { cells.count() as i16 - LEAST_ROOM } else { i16::MAX },
            fours: [Wide::EMPTY; 2],
            near: Wide::EMPTY,
            threats: [[0; 8]; 2],
            key: mix(1),
            recent: [None; 2],
            changes_before: 0,
        };
        let mut board = Self {
            cells: [Wide::EMPTY; 2],
            stones: [[0; 2]; LINES],
            patterns: [0; CELLS],
            changes: Vec::new(),
            change_count: 0,
            frame,
            earlier: Vec::new(),
        };
        cells.for_each_cell(|cell| {
            for (direction, place) in layout.places(cell).iter().enumerate() {
                let walls = layout.walls[usize::from(place.line)] >> (u32::from(place.bit) - REACH);
                board.patterns[cell as usize] |= layout.patterns(0, 0, walls) << (4 * direction);
            }
        });
        board
    }

    #[inline(always)]
    pub fn empty_cells(&self, layout: &Layout) -> Wide {
        layout.geometry.board & !(self.cells[0] | self.cells[1])
    }

    #[inline(always)]
    pub fn fouls<'a>(&self, layout: &'a Layout) -> Fouls<'a, Wide> {
        Fouls { geometry: &layout.geometry, black: self.cells[0], white: self.cells[1] }
    }

    /// Whether renju forbids `side` to play on the empty `cell`.
    #[inline(always)]
    pub fn is_forbidden(&self, layout: &Layout, cell: u32, side: Side) -> bool {
        self.shape(layout, cell, side).may_be_foul() && self.fouls(layout).foul(cell).is_some()
    }

    /// Those of the empty `cells` on which `side` may play.
    #[inline(always)]
    pub fn legal(&self, layout: &Layout, mut cells: Wide, side: Side) -> Wide {
        if side == Side::First && self.frame.possible_fouls > 0 {
            cells.for_each_cell(|cell| {
                if self.is_forbidden(layout, cell, side) {
                    cells.toggle(cell);
                }
            });
        }
        cells
    }

    /// Whether, in renju, Black might be left with no legal move within two turns. That draws the
    /// game, so the patterns alone no longer prove a win.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.frame.possible_fouls > self.frame.room
    }

    #[inline(always)]
    pub fn lines(&self, cell: u32, side: Side) -> Lines {
        (self.patterns[cell as usize % CELLS] >> (16 * side.index())) as Lines
    }

    #[inline(always)]
    pub fn shape(&self, layout: &Layout, cell: u32, side: Side) -> Shape {
        layout.tables[side.index()].shape(self.lines(cell, side))
    }

    /// The number of cells on which `side` makes exactly this `threat`.
    #[inline(always)]
    pub fn count(&self, side: Side, threat: Threat) -> u16 {
        self.frame.threats[side.index()][threat as usize]
    }

    /// What `side` would make on `cell` if the opponent first took `block`, which lies in `direction` from it.
    #[inline(always)]
    pub fn shape_after_block(
        &self,
        layout: &Layout,
        cell: u32,
        side: Side,
        block: u32,
        direction: usize,
    ) -> Shape {
        let Place { line, bit } = layout.places(cell)[direction];
        let (stones, shift) = (self.stones[usize::from(line) % LINES], u32::from(bit) - REACH);
        let blocked = stones[side.opponent().index()]
            | layout.walls[usize::from(line) % LINES]
            | 1 << layout.places(block)[direction].bit;
        let tables = layout.tables[side.index()];
        let pattern = tables.pattern(stones[side.index()] >> shift, blocked >> shift);
        tables.shape(
            self.lines(cell, side) & !(15 << (4 * direction))
                | (pattern as Lines) << (4 * direction),
        )
    }

    /// [`Board::make`], not inlined, since it is large.
    #[inline(never)]
    pub fn place(&mut self, layout: &Layout, rows: Option<&ShapeRows>, cell: u32, side: Side) {
        layout.tier.run(
            #[inline(always)]
            || self.make(layout, rows, cell, side),
        );
    }

    /// Puts a stone on the empty `cell`. Without `rows` the accumulator is out of date until [`Board::unmake`].
    #[inline(always)]
    pub fn make(&mut self, layout: &Layout, rows: Option<&ShapeRows>, cell: u32, side: Side) {
        self.earlier.push(self.frame);
        let frame = &mut self.frame;
        frame.changes_before = self.change_count as u32;
        frame.key ^= stone_key(cell, side);
        frame.room -= 1;
        self.cells[side.index()].toggle(cell);
        frame.recent = [Some(cell as u16), frame.recent[0]];
        frame.near = frame.near | layout.surroundings[cell as usize];

        // List the changed cells first, so that the costly update visits only those and needs no
        // branch.
        let first_change = self.change_count;
        if self.changes.len() < first_change + MOST_CHANGES {
            self.changes.resize(first_change + 8 * MOST_CHANGES, (0, 0));
        }
        let (changes, mut count) = (
            self.changes[first_change..].first_chunk_mut::<MOST_CHANGES>().expect("there is room"),
            1,
        );
        changes[0] = (cell, std::mem::take(&mut self.patterns[cell as usize % CELLS]));
        for (direction, &Place { line, bit }) in layout.places(cell).iter().enumerate() {
            let (line, step) = (usize::from(line) % LINES, layout.steps[direction]);
            self.stones[line][side.index()] |= 1 << bit;
            // Shift the line so that the cell is at bit 2 * REACH. The window of the neighbour at
            // `along` then starts at bit `along`.
            let [first, second, walls] =
                [self.stones[line][0], self.stones[line][1], layout.walls[line]]
                    .map(|cells| (u64::from(cells) << (2 * REACH) >> bit) as u32);
            let (origin, mask) = (cell.wrapping_sub(REACH * step), 0xf_000f << (4 * direction));
            for along in
                u64::from(!(first | second | walls) >> REACH & layout.tables[0].window).cells()
            {
                let other = origin.wrapping_add(along * step);
                let both = layout.patterns(first >> along, second >> along, walls >> along);
                let patterns = &mut self.patterns[other as usize % CELLS];
                let before =
                    std::mem::replace(patterns, *patterns & !mask | both << (4 * direction));
                changes[count % MOST_CHANGES] = (other, before);
                count += usize::from(*patterns != before);
            }
        }
        self.change_count += count;

        let mut accumulator = frame.accumulator;
        for &(other, before) in &changes[..count] {
            let patterns = self.patterns[other as usize % CELLS];
            for side in 0..2 {
                let old = layout.tables[side].shape((before >> (16 * side)) as Lines);
                let new = layout.tables[side].shape((patterns >> (16 * side)) as Lines);
                if let Some(rows) = rows {
                    accumulator.replace(&rows[side][old.number()], &rows[side][new.number()]);
                }
                if old.differs_in_threat(new) {
                    frame.change_threat(other, side, old, new);
                }
            }
        }
        frame.accumulator = accumulator;
    }

    /// Takes back the last stone, which was `side`'s on `cell`.
    #[inline(always)]
    pub fn unmake(&mut self, layout: &Layout, cell: u32, side: Side) {
        self.cells[side.index()].toggle(cell);
        for &Place { line, bit } in layout.places(cell) {
            self.stones[usize::from(line) % LINES][side.index()] ^= 1 << bit;
        }
        // A move changes each cell once at most, so the order does not matter.
        let end = std::mem::replace(&mut self.change_count, self.frame.changes_before as usize);
        for &(cell, before) in &self.changes[self.change_count..end] {
            self.patterns[cell as usize % CELLS] = before;
        }
        self.frame = self.earlier.pop().expect("a stone was made");
    }
}
