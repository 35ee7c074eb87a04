//! The policy's features of a move: both sides' shapes on its cell, and its offsets from the last
//! two moves.

use super::board::Board;
use super::patterns::{PATTERNS, SHAPE_PATTERNS, SHAPES};
use crate::games::lines::Size;
use crate::rules::{Move, Side};

/// The number of relations, which classify a move's offset from an earlier move: far or unknown; 1
/// to 4 cells along a row or column; the same on a diagonal; a knight's move; any other within
/// three cells.
const RELATIONS: usize = 11;
/// Where the relation features start. Each pairs a relation to an earlier move with the strongest
/// pattern that the side which played that move has on the cell.
const AFTER_MOVES: usize = 2 * SHAPES;
/// The size of one set of policy weights. There are two sets: for quiet positions, and for those
/// with an open three to answer.
const BLOCK: usize = AFTER_MOVES + 2 * RELATIONS * PATTERNS;
pub const WEIGHTS: usize = 2 * BLOCK;

/// The factors (shared virtual weights) of a shape. It shares weights with shapes that have the
/// same pattern in a given slot.
pub fn factors(feature: usize) -> Vec<usize> {
    if feature % BLOCK >= AFTER_MOVES {
        return Vec::new();
    }
    let (group, shape) =
        (2 * (feature / BLOCK) + feature % BLOCK / SHAPES, feature % BLOCK % SHAPES);
    let [first, second, third, last] = SHAPE_PATTERNS[shape].map(usize::from);
    let start = WEIGHTS + group * (PATTERNS + 2) * PATTERNS;
    [first * PATTERNS + second, PATTERNS * PATTERNS + third, (PATTERNS + 1) * PATTERNS + last]
        .map(|at| start + at)
        .into()
}

/// A cell's coordinate is `column * SPAN + row`, so that the difference of two coordinates
/// identifies the cells' offset.
const SPAN: usize = 64;
const CENTRE: usize = 20 * SPAN + 20;

pub struct PolicyFeatures {
    coordinates: [u16; Move::LIMIT],
    /// The relation times [`PATTERNS`], indexed by [`CENTRE`] plus the offset.
    relations: [u8; SPAN * SPAN],
    strongest: [u8; 2048],
}

impl PolicyFeatures {
    pub fn new(size: Size) -> Self {
        let (mut coordinates, mut relations, mut strongest) = ([0; _], [0; _], [0; _]);
        for square in size.frame().squares() {
            coordinates[size.index(square) as usize] =
                (square.column * SPAN as u32 + square.row) as u16;
        }
        for (right, up) in
            (-4_isize..=4).flat_map(|right| (-4_isize..=4).map(move |up| (right, up)))
        {
            let relation = match (right.abs().min(up.abs()), right.abs().max(up.abs())) {
                (0, far) => far,
                (near, far) if near == far => 4 + far,
                (1, 2) => 9,
                (_, 3) => 10,
                _ => 0,
            };
            relations[CENTRE.wrapping_add_signed(right * SPAN as isize + up)] =
                relation as u8 * PATTERNS as u8;
        }
        strongest
            .iter_mut()
            .zip(SHAPE_PATTERNS.iter())
            .for_each(|(it, patterns)| *it = patterns[0]);
        Self { coordinates, relations, strongest }
    }

    /// A function that gives the features of each of the `mover`'s moves on `board`.
    #[inline(always)]
    pub fn features<'a>(
        &'a self,
        board: &'a Board,
        mover: Side,
        is_defending: bool,
    ) -> impl Fn(u32) -> [u16; 4] + 'a {
        let block = BLOCK * usize::from(is_defending);
        // An unknown move gets a coordinate that is far from every cell.
        let origin = |recent: Option<u16>| {
            recent.map_or(30, |cell| usize::from(self.coordinates[usize::from(cell) % Move::LIMIT]))
        };
        let origins = [origin(board.frame.recent[0]), origin(board.frame.recent[1])];
        #[inline(always)]
        move |cell| {
            let own = board.shape(cell, mover).number();
            let theirs = board.shape(cell, mover.opponent()).number();
            let at = CENTRE + usize::from(self.coordinates[cell as usize % Move::LIMIT]);
            let relation = |origin: usize, shape: usize| {
                usize::from(self.relations[(at - origin) % (SPAN * SPAN)] + self.strongest[shape])
            };
            [
                (block + own) as u16,
                (block + SHAPES + theirs) as u16,
                (block + AFTER_MOVES + relation(origins[0], theirs)) as u16,
                (block + AFTER_MOVES + RELATIONS * PATTERNS + relation(origins[1], own)) as u16,
            ]
        }
    }
}
