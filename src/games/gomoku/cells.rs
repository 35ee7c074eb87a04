//! The features that the network's convolution sees: the stones, and the shapes and line patterns
//! of the empty cells near them. All are from the mover's point of view.

use super::board::{Board, Layout};
use super::patterns::{self, SHAPE_FACTORS, SHAPES};
use crate::games::lines::Rule;
use crate::learn::network::convolution::{self, Cells, ConvolutionShape, EmptyCell, Stone};
use crate::rules::bits::Bits;
use crate::rules::{Move, Side};

/// One side's features of a cell: each shape, then a stone.
const SIDE_FEATURES: usize = SHAPES + 1;
/// A line's feature has the mover's pattern in its low four bits, and the opponent's above them.
const LINE_FEATURES: usize = 256;

/// The colours have different rules in renju, so it has a set of features for each to move.
pub const fn shape(rule: Rule, heads: usize) -> ConvolutionShape {
    let sets = if matches!(rule, Rule::Renju) { 2 } else { 1 };
    ConvolutionShape {
        cell_features: sets * 2 * SIDE_FEATURES,
        line_features: sets * LINE_FEATURES,
        heads,
    }
}

/// The factors of a cell's feature, numbered from 0. Renju's two sets share them.
pub fn factors(feature: usize) -> Vec<usize> {
    let (side, shape) = (feature / SIDE_FEATURES % 2, feature % SIDE_FEATURES);
    if shape == SHAPES {
        return Vec::new();
    }
    patterns::factors(shape).map(|factor| side * SHAPE_FACTORS + factor).into()
}

pub struct CellFeatures {
    places: [u16; Move::LIMIT],
}

impl CellFeatures {
    pub fn new(layout: &Layout) -> Self {
        let (size, mut places) = (layout.geometry.size, [0; _]);
        for square in size.frame().squares() {
            places[size.index(square) as usize] = convolution::place(square.column, square.row);
        }
        Self { places }
    }

    #[inline(always)]
    pub fn place(&self, cell: u32) -> u16 {
        self.places[cell as usize % Move::LIMIT]
    }

    /// Overwrites `cells` with the position on `board`.
    #[inline(always)]
    pub fn describe(
        &self,
        layout: &Layout,
        board: &Board,
        mover: Side,
        head: usize,
        cells: &mut Cells,
    ) {
        let set = u16::from(layout.rule == Rule::Renju && mover == Side::Second);
        let (own, opponent) = (2 * set * SIDE_FEATURES as u16, mover.opponent());
        let (theirs, lines) = (own + SIDE_FEATURES as u16, set * LINE_FEATURES as u16);
        cells.clear();
        cells.head = head;
        for (side, features) in [(mover, own), (opponent, theirs)] {
            let feature = features + SHAPES as u16;
            board.stones_of(side).for_each_cell(
                #[inline(always)]
                |cell| cells.stones.push(Stone { place: self.place(cell), feature }),
            );
        }
        (board.frame.near & board.empty_cells(layout)).for_each_cell(
            #[inline(always)]
            |cell| {
                let [a, b, c, d] = board.pattern_pairs(cell, mover);
                cells.empty.push(EmptyCell {
                    place: self.place(cell),
                    features: [
                        own + board.shape(cell, mover).number() as u16,
                        theirs + board.shape(cell, opponent).number() as u16,
                    ],
                    lines: [
                        lines + u16::from(a),
                        lines + u16::from(b),
                        lines + u16::from(c),
                        lines + u16::from(d),
                    ],
                });
            },
        );
    }
}
