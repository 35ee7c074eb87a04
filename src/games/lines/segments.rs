//! Segments: the sets of cells on which a line can be made. One is live for a side while it holds no opposing stone.

use super::Geometry;
use super::geometry::run_starts;
use crate::rules::bits::Bits;

#[derive(Clone, Copy, Debug)]
pub struct Segment<B> {
    pub cells: B,
    pub first: u16,
    pub step: u16,
}

/// Every segment of a board.
pub struct Segments<B> {
    pub all: Vec<Segment<B>>,
    through: Vec<Vec<Segment<B>>>,
    pub line: u32,
}

impl<B: Bits> Segments<B> {
    pub fn new(geometry: &Geometry<B>) -> Self {
        let size = geometry.size;
        let mut segments = Self {
            all: Vec::new(),
            through: vec![Vec::new(); size.bits() as usize],
            line: size.line,
        };
        for step in size.steps() {
            for first in run_starts(geometry.board, step, size.line).cells() {
                let cells = B::of((0..size.line).map(|place| first + place * step));
                let segment = Segment { cells, first: first as u16, step: step as u16 };
                segments.all.push(segment);
                cells.cells().for_each(|cell| segments.through[cell as usize].push(segment));
            }
        }
        segments
    }

    #[inline(always)]
    pub fn through(&self, cell: u32) -> &[Segment<B>] {
        &self.through[cell as usize]
    }
}
