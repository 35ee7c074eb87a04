//! The policy's features of a move: the discs on the four lines through its cell, the empty cells
//! beside it, and the state of its quadrant.
//!
//! Ranking all the moves by the policy takes about as long as evaluating one or two of them.

use super::rules::{CORNERS, Discs, image};
use crate::rules::bits::Bits;

/// Cells that the board's symmetries map to each other are of one class. Each class has one of
/// these cells, and a move has the features that it would have if the board were turned to put it there.
const CANONICAL_CELLS: u64 = 0x080c_0e0f;
const CELL_CLASSES: usize = CANONICAL_CELLS.count_ones() as usize;
const PHASES: usize = 16;

/// Each line through a canonical cell has a feature for each way to fill its other cells.
const LINE_FEATURES: usize = TABLES.line_features;
const NEIGHBOURHOODS: usize = LINE_FEATURES;
const SITUATIONS: usize = NEIGHBOURHOODS + CELL_CLASSES * 256;
pub const FEATURES: usize = SITUATIONS + CELL_CLASSES * PHASES * 3 * 8;
const _: () = assert!(FEATURES <= 1 << u16::BITS);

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
    /// The symmetry that maps the cell to its canonical cell.
    symmetry: usize,
}

struct Tables {
    cells: [Cell; 64],
    /// For each length of line and place on it: packed cells as a number in base 3. The number
    /// leaves out the place itself, and starts from the end that is nearer to it.
    ternary: [u16; 4096],
    line_features: usize,
    /// For each symmetry and each set of cells in a 3x3 block: the set's image, without the middle cell.
    turned_neighbours: [[u8; 512]; 8],
}

static TABLES: Tables = Tables::new();

/// Where the part of [`Tables::ternary`] for a `place` on a line of `length` cells starts.
const fn ternary_start(length: usize, place: usize) -> usize {
    (length + place) * (1 << length) + 2 - (2 << length)
}

impl Tables {
    const fn new() -> Self {
        let line = Line { cells: 0, gather: 0, shift: 0, ternary: 0, first_feature: 0 };
        let cell = Cell { lines: [line; 4], quadrant: 0, neighbourhood: 0, class: 0, symmetry: 0 };
        let mut tables = Self {
            cells: [cell; 64],
            ternary: [0; _],
            line_features: 0,
            turned_neighbours: [[0; _]; _],
        };
        // The first feature of each line through each canonical cell, once it has been met.
        let mut first_features = [[None; 4]; CELL_CLASSES];
        let mut index = 0;
        while index < 4 * 64 {
            let (cell, direction) = (index / 4, index % 4);
            let mut symmetry = 0;
            while image(1 << cell, symmetry) & CANONICAL_CELLS == 0 {
                symmetry += 1;
            }
            let (canonical, mut line) = (image(1 << cell, symmetry), line_through(cell, direction));
            let class = (CANONICAL_CELLS & (canonical - 1)).count_ones() as usize;
            let (canonical, mut turned) = (canonical.trailing_zeros() as usize, 0);
            while line_through(canonical, turned).cells != image(line.cells, symmetry) {
                turned += 1;
            }
            let first_feature = &mut first_features[class][turned];
            if first_feature.is_none() {
                *first_feature = Some(tables.line_features as u16);
                tables.line_features += 3_usize.pow(line.cells.count_ones() - 1);
            }
            line.first_feature = first_feature.unwrap();
            let (entry, column, row) = (&mut tables.cells[cell], cell % 8, cell / 8);
            (entry.lines[direction], entry.class, entry.symmetry) =
                (line, class, symmetry as usize);
            entry.quadrant = 0x0f0f_0f0f << (column / 4 * 4 + row / 4 * 32);
            let beside = ((7 << column >> 1) & 0xff) << (8 * row);
            entry.neighbourhood = beside | beside << 8 | beside >> 8;
            index += 1;
        }
        index = 0;
        while index < 8 * 512 {
            let (symmetry, block) = (index / 512, index % 512);
            tables.turned_neighbours[symmetry][block] =
                turned_neighbours(block as u64, symmetry as u32);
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

/// The line through `cell` along its row, its column or one of its diagonals.
const fn line_through(cell: usize, direction: usize) -> Line {
    const COLUMN: u64 = 0x0101_0101_0101_0101;
    let (column, row) = (cell % 8, cell / 8);
    let (cells, gather, place) = match direction {
        0 => (0xff << (8 * row), 1 << (56 - 8 * row), column),
        1 => (COLUMN << column, 0x0102_0408_1020_4080 >> column, row),
        _ => {
            let (diagonal, offset) = match direction {
                2 => (0x8040_2010_0804_0201_u64, row as i32 - column as i32),
                _ => (0x0102_0408_1020_4080, (row + column) as i32 - 7),
            };
            let cells =
                if offset < 0 { diagonal >> (-8 * offset) } else { diagonal << (8 * offset) };
            (cells, COLUMN, column)
        }
    };
    let length = cells.count_ones() as usize;
    let skipped = (cells.wrapping_mul(gather) >> 56).trailing_zeros() as usize;
    let ternary = ternary_start(length, place - skipped) as u16;
    Line { cells, gather, shift: 56 + skipped as u8, ternary, first_feature: 0 }
}

/// The 3x3 block of `cells` round `middle`, as nine bits.
#[inline(always)]
const fn block_at(cells: u64, middle: u32) -> usize {
    let block = cells.rotate_left(9).rotate_right(middle);
    (block & 7 | block >> 5 & 0o70 | block >> 10 & 0o700) as usize
}

/// The image of a 3x3 `block` under `symmetry`, as eight bits that leave out the middle cell.
const fn turned_neighbours(block: u64, symmetry: u32) -> u8 {
    const B2: u64 = 1 << 9;
    let cells = block & 7 | (block & 0o70) << 5 | (block & 0o700) << 10;
    let turned = block_at(image(cells, symmetry), image(B2, symmetry).trailing_zeros());
    (turned & 0xf | turned >> 1 & 0xf0) as u8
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
    let Cell { lines, quadrant, neighbourhood, class, symmetry } =
        &TABLES.cells[cell as usize % 64];
    let empty = discs.empty();
    let filling = |line: &Line| {
        let number = |discs: u64| {
            let packed = (discs & line.cells).wrapping_mul(line.gather) >> line.shift;
            TABLES.ternary[(usize::from(line.ternary) + packed as usize) % TABLES.ternary.len()]
        };
        line.first_feature + number(discs.own) + 2 * number(discs.theirs)
    };
    let beside = TABLES.turned_neighbours[symmetry % 8][block_at(empty & neighbourhood, cell)];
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
        (NEIGHBOURHOODS + 256 * class + usize::from(beside)) as u16,
        (SITUATIONS + 8 * situation + flags) as u16,
    ]
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::RngExt;

    use super::*;
    use crate::rules::random::{Rng, seeded};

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

    /// Discs that leave `cell` empty.
    fn random_discs(cell: u32, rng: &mut Rng) -> Discs {
        let (taken, own) = (rng.random::<u64>() & !(1 << cell), rng.random::<u64>());
        Discs { own: taken & own, theirs: taken & !own }
    }

    #[test]
    fn a_feature_of_a_line_stands_for_one_filling_of_it() {
        let (rng, mut lines) = (&mut seeded(1), HashMap::new());
        for _ in 0..20_000 {
            let cell = rng.random_range(0..64);
            let discs = random_discs(cell, rng);
            let features = features(discs, rng.random(), cell);
            assert!(features[4..].iter().all(|&it| (LINE_FEATURES..FEATURES).contains(&it.into())));
            for (feature, (x, y)) in features.into_iter().zip([(1, 0), (0, 1), (1, 1), (1, -1)]) {
                let mut halves = [ray(discs, cell, (x, y)), ray(discs, cell, (-x, -y))];
                halves.sort_by_key(Vec::len);
                assert!(usize::from(feature) < LINE_FEATURES);
                assert_eq!(*lines.entry(feature).or_insert(halves.clone()), halves);
            }
        }
    }

    /// A cell on a long diagonal is left out, since two symmetries map it to its canonical cell.
    #[test]
    fn a_move_has_the_same_features_however_the_board_is_turned() {
        let rng = &mut seeded(1);
        for cell in (!0x8142_2418_1824_4281_u64).cells().flat_map(|cell| [cell; 20]) {
            let (discs, replies) = (random_discs(cell, rng), rng.random());
            let sorted_features = |symmetry| {
                let turned = |cells| image(cells, symmetry);
                let discs = Discs { own: turned(discs.own), theirs: turned(discs.theirs) };
                let mut features = features(discs, turned(replies), turned(1 << cell).first());
                features.sort_unstable();
                features
            };
            assert!(
                (1..8).all(|symmetry| sorted_features(symmetry) == sorted_features(0)),
                "{cell}"
            );
        }
    }
}
