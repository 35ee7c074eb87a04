//! The board's shape as a bitboard, and the lines on it.

use crate::rules::Square;
use crate::rules::bits::Bits;
use crate::rules::grid::Frame;

/// A board of `width` by `height` cells on which `line` stones in a row win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
    pub line: u32,
}

impl Size {
    /// The distance between neighbouring columns. The spare cell on top keeps lines from wrapping.
    #[inline(always)]
    pub const fn stride(self) -> u32 {
        self.height + 1
    }

    /// The bits that a bitboard of this size needs.
    pub const fn bits(self) -> u32 {
        self.width * self.stride()
    }

    #[inline(always)]
    pub const fn area(self) -> u32 {
        self.width * self.height
    }

    /// The step to the next cell up, along, and on each diagonal.
    #[inline(always)]
    pub const fn steps(self) -> [u32; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    #[inline(always)]
    pub const fn index(self, square: Square) -> u32 {
        square.column * self.stride() + square.row
    }

    #[inline(always)]
    pub const fn square(self, index: u32) -> Square {
        Square { column: index / self.stride(), row: index % self.stride() }
    }

    pub const fn frame(self) -> Frame {
        Frame::upright(self.width, self.height)
    }
}

/// A [`Size`] with its masks. Cells run up each column, from the left.
#[derive(Clone, Copy, Debug)]
pub struct Geometry<B> {
    pub size: Size,
    pub board: B,
    pub bottom_row: B,
    pub first_column: B,
}

impl<B: Bits> Geometry<B> {
    pub fn new(size: Size) -> Self {
        assert!(size.bits() <= B::CELLS, "the registry picks a bitboard that is wide enough");
        Self {
            size,
            board: B::of(size.frame().squares().map(|square| size.index(square))),
            bottom_row: B::of((0..size.width).map(|column| column * size.stride())),
            first_column: B::of(0..size.height),
        }
    }

    #[inline(always)]
    pub fn column(&self, column: u32) -> B {
        self.first_column.up(column * self.size.stride())
    }

    /// The squares of `cells`, in reading order.
    pub fn squares(&self, cells: B) -> Vec<Square> {
        self.size.frame().squares().filter(|&square| cells.has(self.size.index(square))).collect()
    }

    /// Calls `work` with the line length, as a constant for the usual ones so that its loops unroll.
    #[inline(always)]
    fn unrolled<R>(&self, work: impl FnOnce(u32) -> R) -> R {
        match self.size.line {
            4 => work(4),
            5 => work(5),
            line => work(line),
        }
    }

    /// Whether `stones` hold a winning line.
    #[inline(always)]
    pub fn has_line(&self, stones: B) -> bool {
        self.unrolled(
            #[inline(always)]
            |line| {
                let mut starts = B::EMPTY;
                for step in self.size.steps() {
                    starts = starts | run_starts(stones, step, line);
                }
                starts.any()
            },
        )
    }

    /// The stones that lie in a winning line. If it has to be `exact`, a longer one does not count.
    #[inline(never)]
    pub fn in_lines(&self, stones: B, exact: bool) -> B {
        let mut cells = B::EMPTY;
        for step in self.size.steps() {
            let mut starts = run_starts(stones, step, self.size.line);
            if exact {
                starts = starts & !stones.up(step) & !stones.down(self.size.line * step);
            }
            cells = (0..self.size.line).fold(cells, |cells, along| cells | starts.up(along * step));
        }
        cells
    }

    /// The cells, taken or not, where one more stone would give `stones` a line.
    #[inline(always)]
    pub fn completions(&self, stones: B) -> B {
        self.unrolled(
            #[inline(always)]
            |line| {
                let mut cells = B::EMPTY;
                for step in self.size.steps() {
                    cells = cells | gaps(stones, step, line);
                }
                cells & self.board
            },
        )
    }
}

/// The lowest cell of every run of `length` stones that lie `step` apart.
#[inline(always)]
pub fn run_starts<B: Bits>(stones: B, step: u32, length: u32) -> B {
    let (mut starts, mut covered) = (stones, 1);
    while covered < length {
        let more = covered.min(length - covered);
        starts = starts & starts.down(more * step);
        covered += more;
    }
    starts
}

/// The cells that have `length - 1` stones beside them along `step`, counting both directions.
#[inline(always)]
pub fn gaps<B: Bits>(stones: B, step: u32, length: u32) -> B {
    // Horner's rule over the ways to split the stones between the two directions.
    let (mut ahead, mut cells) = (!B::EMPTY, !B::EMPTY);
    for count in 1..length {
        ahead = ahead & stones.down(count * step);
        cells = ahead | (cells & stones.up((length - count) * step));
    }
    cells
}
