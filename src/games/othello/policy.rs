//! The policy's features of a move: the discs on the four lines through its cell, the empty cells
//! beside it, and the state of its quadrant.
//!
//! Ranking all the moves by the policy takes about as long as evaluating one of them.

use super::rules::{CORNERS, Discs};
use crate::rules::bits::Bits;

/// One class of line for each length, place on the line and, for rows and columns, distance from
/// the edge. A class has a feature for each way to fill the line's other cells.
const LINE_FEATURES: usize = TABLES.line_features;
/// Cells that the board's symmetries map to each other are of one class.
const CELL_CLASSES: usize = 10;
const PHASES: usize = 16;

const NEIGHBOURHOODS: usize = LINE_FEATURES;
const SITUATIONS: usize = NEIGHBOURHOODS + CELL_CLASSES * 512;
pub const WEIGHTS: usize = SITUATIONS + CELL_CLASSES * PHASES * 3 * 8;

/// A line through one cell.
#[derive(Clone, Copy)]
struct Line {
    cells: u64,
    /// Multiplying the line's cells by this, and shifting right by `shift`, packs them into the low
    /// bits.
    gather: u64,
    shift: u8,
    /// Where the line's part of [`Tables::ternary`] starts.
    ternary: u16,
    first_feature: u16,
}

#[derive(Clone, Copy)]
struct Cell {
    lines: [Line; 4],
    quadrant: u64,
    /// The cell and those beside it.
    neighbourhood: u64,
    class: usize,
}

struct Tables {
    cells: [Cell; 64],
    /// For each length of line and place on it: packed cells as a number in base 3. The number
    /// leaves out the place itself, and starts from the end that is nearer to it.
    ternary: [u16; 4096],
    line_features: usize,
}

static TABLES: Tables = Tables::new();

const fn inward(place: usize, length: usize) -> usize {
    if 2 * place < length { place } else { length - 1 - place }
}

/// Where the part of [`Tables::ternary`] for a `place` on a line of `length` cells starts.
const fn ternary_start(length: usize, place: usize) -> usize {
    (length + place) * (1 << length) + 2 - (2 << length)
}

impl Tables {
    const fn new() -> Self {
        let line = Line { cells: 0, gather: 0, shift: 0, ternary: 0, first_feature: 0 };
        let cell = Cell { lines: [line; 4], quadrant: 0, neighbourhood: 0, class: 0 };
        let mut tables = Self { cells: [cell; 64], ternary: [0; _], line_features: 0 };
        // The first feature of each class of line, by its kind and place, once it has been met.
        let mut classes = [[None; 4]; 12];
        let mut index = 0;
        while index < 4 * 64 {
            let (cell, direction) = (index / 4, index % 4);
            let (mut line, kind, length, place) = line_through(cell, direction);
            let class = &mut classes[kind][inward(place, length)];
            if class.is_none() {
                *class = Some(tables.line_features as u16);
                tables.line_features += 3_usize.pow(length as u32 - 1);
            }
            line.first_feature = class.unwrap();
            tables.cells[cell].lines[direction] = line;
            index += 1;
        }
        index = 0;
        while index < 64 {
            let (cell, column, row) = (&mut tables.cells[index], index % 8, index / 8);
            let (a, b) = (inward(column, 8), inward(row, 8));
            cell.class = if a < b { b * (b + 1) / 2 + a } else { a * (a + 1) / 2 + b };
            cell.quadrant = 0x0f0f_0f0f << (column / 4 * 4 + row / 4 * 32);
            let beside = ((7 << column >> 1) & 0xff) << (8 * row);
            cell.neighbourhood = beside | beside << 8 | beside >> 8;
            index += 1;
        }
        let mut length = 1;
        while length <= 8 {
            index = 0;
            while index < length << length {
                let (place, packed) = (index >> length, index % (1 << length));
                tables.ternary[ternary_start(length, place) + packed] =
                    ternary(packed, length, place);
                index += 1;
            }
            length += 1;
        }
        tables
    }
}

/// The line through `cell` along its row, its column or one of its diagonals; then the line's kind
/// and length, and the cell's place on it.
const fn line_through(cell: usize, direction: usize) -> (Line, usize, usize, usize) {
    const COLUMN: u64 = 0x0101_0101_0101_0101;
    let (column, row) = (cell % 8, cell / 8);
    let (cells, gather, kind, place) = match direction {
        0 => (0xff << (8 * row), 1 << (56 - 8 * row), inward(row, 8), column),
        1 => (COLUMN << column, 0x0102_0408_1020_4080 >> column, inward(column, 8), row),
        _ => {
            let (diagonal, offset) = match direction {
                2 => (0x8040_2010_0804_0201_u64, row as i32 - column as i32),
                _ => (0x0102_0408_1020_4080, (row + column) as i32 - 7),
            };
            let cells =
                if offset < 0 { diagonal >> (-8 * offset) } else { diagonal << (8 * offset) };
            (cells, COLUMN, 3 + cells.count_ones() as usize, column)
        }
    };
    let length = cells.count_ones() as usize;
    let skipped = (cells.wrapping_mul(gather) >> 56).trailing_zeros() as usize;
    let ternary = ternary_start(length, place - skipped) as u16;
    let line = Line { cells, gather, shift: 56 + skipped as u8, ternary, first_feature: 0 };
    (line, kind, length, place - skipped)
}

const fn ternary(packed: usize, length: usize, place: usize) -> u16 {
    let (mut number, mut step) = (0, 0);
    while step < length {
        let at = if 2 * place < length { length - 1 - step } else { step };
        if at != place {
            number = 3 * number + (packed >> at & 1) as u16;
        }
        step += 1;
    }
    number
}

/// The features of the move to `cell`. `replies` are the cells on which the opponent could play now.
#[inline(always)]
pub fn features(discs: Discs, replies: u64, cell: u32) -> [u16; 6] {
    let Cell { lines, quadrant, neighbourhood, class } = &TABLES.cells[cell as usize % 64];
    let empty = discs.empty();
    let filling = |line: &Line| {
        let number = |discs: u64| {
            let packed = (discs & line.cells).wrapping_mul(line.gather) >> line.shift;
            TABLES.ternary[(usize::from(line.ternary) + packed as usize) % TABLES.ternary.len()]
        };
        line.first_feature + number(discs.own) + 2 * number(discs.theirs)
    };
    let beside = (empty & neighbourhood).rotate_left(9).rotate_right(cell);
    let beside = (beside & 7 | beside >> 5 & 0o70 | beside >> 10 & 0o700) as usize;
    let corner = quadrant & CORNERS;
    let corner = usize::from(discs.own & corner != 0) + 2 * usize::from(discs.theirs & corner != 0);
    let room = (empty & quadrant).count() as usize;
    let situation = 3 * (class * PHASES + empty.count() as usize / 4 % PHASES) + corner;
    let flags = 4 * usize::from(replies.has(cell)) + 2 * usize::from(room > 4) + room % 2;
    [
        filling(&lines[0]),
        filling(&lines[1]),
        filling(&lines[2]),
        filling(&lines[3]),
        (NEIGHBOURHOODS + 512 * class + beside) as u16,
        (SITUATIONS + 8 * situation + flags) as u16,
    ]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::RngExt;

    use super::*;
    use crate::rules::random::seeded;

    /// What stands on each cell from `cell` to the edge, going by `step`.
    fn ray(discs: Discs, cell: u32, step: (i32, i32)) -> Vec<(bool, bool)> {
        let at =
            |distance| (cell as i32 % 8 + distance * step.0, cell as i32 / 8 + distance * step.1);
        let cells = (1..).map(at).take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y));
        cells
            .map(|(x, y)| (8 * y + x) as u32)
            .map(|it| (discs.own.has(it), discs.theirs.has(it)))
            .collect()
    }

    #[test]
    fn two_lines_share_a_feature_exactly_when_they_are_mirror_images() {
        let (rng, mut lines, mut numbers) = (&mut seeded(1), HashMap::new(), HashMap::new());
        for _ in 0..20_000 {
            let cell = rng.random_range(0..64);
            let (taken, own) = (rng.random::<u64>() & !(1 << cell), rng.random::<u64>());
            let discs = Discs { own: taken & own, theirs: taken & !own };
            let features = features(discs, rng.random(), cell);
            assert!(features[4..].iter().all(|&it| (LINE_FEATURES..WEIGHTS).contains(&it.into())));
            let from_edge = |place: u32| Some(place.min(7 - place));
            let kinds = [from_edge(cell / 8), from_edge(cell % 8), None, None];
            for (direction, (x, y)) in [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().enumerate() {
                let mut halves = [ray(discs, cell, (x, y)), ray(discs, cell, (-x, -y))];
                // The middle of an odd line has no nearer end, so its mirror image is not merged.
                halves.sort_by_key(Vec::len);
                let (line, feature) = ((kinds[direction], halves), features[direction]);
                assert!(usize::from(feature) < LINE_FEATURES);
                assert_eq!(*numbers.entry(line.clone()).or_insert(feature), feature);
                assert_eq!(*lines.entry(feature).or_insert(line.clone()), line);
            }
        }
    }
}
