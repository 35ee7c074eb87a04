//! The patterns of every empty cell, kept by table look-up as stones are made and unmade.

use super::line_table::{self, Line, LineTable};
use super::network::WIDTH;
use super::patterns::{PatternTables, REACH, SHAPES, Shape, Threat};
use crate::games::lines::renju::Fouls;
use crate::games::lines::{Geometry, Rule, Stones, TicTacToe};
use crate::learn::network::{Accumulator, Row};
use crate::platform::cpu::Tier;
use crate::rules::bits::{Bits, Wide, mix};
use crate::rules::{Move, Side, Square};

/// The array size that holds the cells of any board.
const CELLS: usize = Move::LIMIT;
/// An index that is no cell of any board. It stands for the cells beyond the edge.
const OFF_BOARD: u16 = CELLS as u16 - 1;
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
    /// The cell's offset in the [`Line`]. A line's first cell is at [`REACH`].
    pub offset: u8,
}

/// The cells of a line that are within [`REACH`] of one of its cells, with that cell in the middle.
type Neighbours = [u16; 2 * REACH as usize + 1];

/// The lines of one board.
pub struct Layout {
    pub geometry: Geometry<Wide>,
    pub rule: Rule,
    pub tier: Tier,
    tables: [&'static PatternTables; 2],
    line_table: &'static LineTable,
    places: [[Place; 4]; CELLS],
    /// For each cell, its neighbours in each direction.
    neighbours: Vec<[Neighbours; 4]>,
    empty_lines: [Line; LINES],
    /// For each cell, the nearby cells that become candidate moves once it holds a stone.
    surroundings: Vec<Wide>,
}

impl Layout {
    pub fn new<B: Bits>(game: &TicTacToe<B>) -> Self {
        Self::of(Geometry::new(game.geometry.size), game.rule, game.tier)
    }

    fn of(geometry: Geometry<Wide>, rule: Rule, tier: Tier) -> Self {
        let size = geometry.size;
        let (mut places, mut empty_lines) = ([[Place::default(); 4]; CELLS], [Line::MAX; LINES]);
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
                for (offset, square) in (REACH as u8..).zip(squares) {
                    places[size.index(square) as usize][direction] = Place { line, offset };
                    empty_lines[usize::from(line)] ^= 3 << (2 * offset);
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
        let neighbours_of = |index| {
            DIRECTIONS.map(|(right, up)| {
                std::array::from_fn(|along| {
                    let steps = along as i32 - REACH as i32;
                    beside(size.square(index), (right * steps, up * steps))
                        .map_or(OFF_BOARD, |square| size.index(square) as u16)
                })
            })
        };
        Self {
            geometry,
            rule,
            tier,
            tables: [Side::First, Side::Second].map(|side| PatternTables::of(rule, side)),
            line_table: LineTable::of(rule),
            places,
            neighbours: (0..size.bits()).map(neighbours_of).collect(),
            empty_lines,
            surroundings,
        }
    }

    #[inline(always)]
    pub fn places(&self, cell: u32) -> &[Place; 4] {
        &self.places[cell as usize % CELLS]
    }

    /// The shape for the side with this index of a cell with these [`Cell::patterns`].
    #[inline(always)]
    fn shape(&self, patterns: u32, side: usize) -> Shape {
        let own = patterns >> (4 * side) & 0x0f0f_0f0f;
        self.tables[side].shape((own | own >> 12) as u16)
    }

    /// The direction in which two cells can belong to the same five in a row, if there is one.
    #[inline(always)]
    pub fn shared_direction(&self, a: u32, b: u32) -> Option<usize> {
        let is_close =
            |(a, b): (&Place, &Place)| a.line == b.line && a.offset.abs_diff(b.offset) < 5;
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
        self.fours[side].toggle_if(cell, old.reaches(Threat::Four) != new.reaches(Threat::Four));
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

/// What each side would make on a cell. It is all zero for a cell that is taken.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Cell {
    /// A [`line_table::PatternPair`] for each direction, from the low byte up.
    patterns: u32,
    shapes: [Shape; 2],
}

#[derive(Clone)]
pub struct Board {
    /// Each side's stones.
    stones: [Wide; 2],
    lines: [Line; LINES],
    cells: [Cell; CELLS],
    /// The cells whose patterns have changed, as they were before.
    changes: Vec<(u32, Cell)>,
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
            stones: [Wide::EMPTY; 2],
            lines: layout.empty_lines,
            cells: [Cell::default(); CELLS],
            changes: Vec::new(),
            change_count: 0,
            frame,
            earlier: Vec::new(),
        };
        cells.for_each_cell(|cell| {
            let pair = |Place { line, offset }| {
                layout.line_table.pair(layout.empty_lines[usize::from(line)], offset)
            };
            board.cells[cell as usize].patterns = u32::from_le_bytes(layout.places(cell).map(pair));
        });
        board
    }

    #[inline(always)]
    pub fn stones_of(&self, side: Side) -> Wide {
        self.stones[side.index()]
    }

    #[inline(always)]
    pub fn empty_cells(&self, layout: &Layout) -> Wide {
        layout.geometry.board & !(self.stones[0] | self.stones[1])
    }

    #[inline(always)]
    pub fn fouls<'a>(&self, layout: &'a Layout) -> Fouls<'a, Wide> {
        Fouls { geometry: &layout.geometry, black: self.stones[0], white: self.stones[1] }
    }

    /// Whether renju forbids `side` to play on the empty `cell`.
    #[inline(always)]
    pub fn is_forbidden(&self, layout: &Layout, cell: u32, side: Side) -> bool {
        self.shape(cell, side).may_be_foul() && self.fouls(layout).foul(cell).is_some()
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

    /// The patterns of each of a cell's lines, with those of `side` in the low four bits and its
    /// opponent's in the high four.
    #[inline(always)]
    pub fn pattern_pairs(&self, cell: u32, side: Side) -> [u8; 4] {
        let pairs = self.cells[cell as usize % CELLS].patterns;
        let swapped = pairs >> 4 & 0x0f0f_0f0f | pairs << 4 & 0xf0f0_f0f0;
        if side == Side::First { pairs } else { swapped }.to_le_bytes()
    }

    #[inline(always)]
    pub fn shape(&self, cell: u32, side: Side) -> Shape {
        self.cells[cell as usize % CELLS].shapes[side.index()]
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
        let Place { line, offset } = layout.places(cell)[direction];
        let stone = line_table::stone(layout.places(block)[direction].offset, side.opponent());
        let pair = layout.line_table.pair(self.lines[usize::from(line) % LINES] | stone, offset);
        let patterns = self.cells[cell as usize % CELLS].patterns;
        layout.shape(with_pair(patterns, direction, pair), side.index())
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
        self.stones[side.index()].toggle(cell);
        frame.recent = [Some(cell as u16), frame.recent[0]];
        frame.near = frame.near | layout.surroundings[cell as usize];

        // Each step lists the cells that the next one needs, since a branch for each cell would
        // often be mispredicted.
        let first_change = self.change_count;
        match layout.line_table.reach {
            REACH => self.update_patterns::<REACH>(layout, cell, side),
            _ => self.update_patterns::<{ REACH - 1 }>(layout, cell, side),
        }
        let changes = &self.changes[first_change..self.change_count];
        let (mut accumulator, mut new_threats) = (self.frame.accumulator, 0_u64);
        for &(other, before) in changes.iter().rev() {
            let Cell { patterns, shapes } = &mut self.cells[other as usize % CELLS];
            let (old, new) =
                (before.shapes, [layout.shape(*patterns, 0), layout.shape(*patterns, 1)]);
            *shapes = new;
            if let Some([first, second]) = rows {
                accumulator.replace(&first[old[0].number()], &first[new[0].number()]);
                accumulator.replace(&second[old[1].number()], &second[new[1].number()]);
            }
            let is_new = old[0].differs_in_threat(new[0]) | old[1].differs_in_threat(new[1]);
            new_threats = 2 * new_threats + u64::from(is_new);
        }
        self.frame.accumulator = accumulator;
        for index in new_threats.cells() {
            let (other, before) = changes[index as usize];
            let shapes = self.cells[other as usize % CELLS].shapes;
            self.frame.change_threat(other, 0, before.shapes[0], shapes[0]);
            self.frame.change_threat(other, 1, before.shapes[1], shapes[1]);
        }
    }

    /// Adds a stone to its lines, updates the patterns within `RADIUS` of it, and records the cells
    /// that change. `RADIUS` is the reach of the line table.
    #[inline(never)]
    fn update_patterns<const RADIUS: u32>(&mut self, layout: &Layout, cell: u32, side: Side) {
        if self.changes.len() < self.change_count + MOST_CHANGES {
            self.changes.resize(self.change_count + 8 * MOST_CHANGES, Default::default());
        }
        let changes = &mut self.changes[self.change_count..][..MOST_CHANGES];
        changes[0] = (cell, std::mem::take(&mut self.cells[cell as usize % CELLS]));
        let (mut count, neighbours) = (1, &layout.neighbours[cell as usize]);
        let pair_in = layout.line_table.look_up(RADIUS);
        for (direction, &Place { line, offset }) in layout.places(cell).iter().enumerate() {
            let line = &mut self.lines[usize::from(line) % LINES];
            *line |= line_table::stone(offset, side);
            // Put the stone at offset 2 * RADIUS, so that the window of the neighbour at `along`
            // starts at that offset. The cells that wrap round are all off the board.
            let around = line.rotate_right((2 * u32::from(offset)).wrapping_sub(4 * RADIUS));
            for step in 0..2 * RADIUS {
                let along = step + u32::from(step >= RADIUS);
                let other = neighbours[direction][(along + REACH - RADIUS) as usize];
                let pair = pair_in(around >> (2 * along));
                let cell = &mut self.cells[usize::from(other) % CELLS];
                let before = *cell;
                cell.patterns = with_pair(before.patterns, direction, pair);
                changes[count % MOST_CHANGES] = (other.into(), before);
                count += usize::from(cell.patterns != before.patterns);
            }
        }
        self.change_count += count;
    }

    /// Takes back the last stone, which was `side`'s on `cell`.
    #[inline(always)]
    pub fn unmake(&mut self, layout: &Layout, cell: u32, side: Side) {
        self.stones[side.index()].toggle(cell);
        for &Place { line, offset } in layout.places(cell) {
            self.lines[usize::from(line) % LINES] ^= line_table::stone(offset, side);
        }
        // A move changes each cell once at most, so the order does not matter.
        let end = std::mem::replace(&mut self.change_count, self.frame.changes_before as usize);
        for &(cell, before) in &self.changes[self.change_count..end] {
            self.cells[cell as usize % CELLS] = before;
        }
        self.frame = self.earlier.pop().expect("a stone was made");
    }
}

/// [`Cell::patterns`] with those of one `direction` replaced.
#[inline(always)]
fn with_pair(patterns: u32, direction: usize, pair: line_table::PatternPair) -> u32 {
    patterns & !(0xff << (8 * direction)) | u32::from(pair) << (8 * direction)
}
