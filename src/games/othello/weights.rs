//! Plain tables of pattern weights. Earlier releases trained them, and their files can still be played.
//!
//! A file is [`MAGIC`] followed by little-endian numbers: the format version (16 bits), the generations
//! trained (16), the seed (64), a table of [`TABLE_LEN`] weights (16) for each phase, and a CRC-32 of all that.

use std::sync::Arc;

use seq_macro::seq;
use thiserror::Error;

use super::patterns::{FIRST_PATTERNS, Indices, STARTS, VIEW_PATTERNS};

const MAGIC: &[u8; 16] = b"plyline othello\n";
const VERSION: u16 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 2 + 2 + 8;
const CHECKSUM_AT: usize = HEADER_BYTES + 2 * PHASES * TABLE_LEN;
pub const FILE_BYTES: usize = CHECKSUM_AT + 4;

/// The fixed-point scale of evaluations: this value stands for one disc.
pub const UNIT: i32 = 128;
pub const PHASES: usize = 11;
/// The last pattern that has weights of its own. The next one is its mirror image, and shares them.
const LAST_SHAPE: usize = FIRST_PATTERNS - 2;
/// Long enough for any 16-bit index from the last offset, so that look-ups need no bounds check.
const TABLE_LEN: usize = STARTS[LAST_SHAPE] + (1 << 16);

// Where the weights for the mover's move count start. After the patterns, a table holds 65 weights
// for each of the three counts here, and the rest of the table is unused.
const OWN_MOVES: usize = STARTS[LAST_SHAPE + 1];
const THEIR_MOVES: usize = OWN_MOVES + 65;
const EMPTIES: usize = THEIR_MOVES + 65;

/// The phase for each number of empty cells.
#[inline(always)]
pub fn phase(empties: u32) -> usize {
    (empties.saturating_sub(7) as usize / 4).min(PHASES - 1)
}

/// Where a table's weights start for the pattern that is `lane`-th among those of all views, if it has any.
const fn first_weight(lane: usize) -> Option<usize> {
    const LONG_DIAGONAL: usize = 4;
    match (lane / VIEW_PATTERNS, lane % VIEW_PATTERNS) {
        // The first two views have already counted both long diagonals.
        (2.., LONG_DIAGONAL) | (_, FIRST_PATTERNS..) => None,
        (_, LAST_SHAPE..) => Some(STARTS[LAST_SHAPE]),
        (_, pattern) => Some(STARTS[pattern]),
    }
}

/// What the evaluation knows of a position.
#[derive(Clone, Copy)]
pub struct Features<'a> {
    pub indices: &'a Indices,
    /// The cells on which the mover can play, and those on which the opponent could.
    pub placements: [u64; 2],
    pub empty: u64,
}

impl Features<'_> {
    /// Calls `visit` with the table index of each weight that applies to the position.
    #[inline(always)]
    fn for_each_term(&self, mut visit: impl FnMut(usize)) {
        let fillings = self.indices.fillings();
        // Force the array through memory: loading each element is cheaper than extracting it from a
        // vector register.
        let fillings = std::hint::black_box(&fillings);
        // Unrolled, each offset is a constant in its load, which makes evaluation twice as fast.
        seq!(LANE in 0..64 {
            if let Some(start) = const { first_weight(LANE) } {
                visit(start + usize::from(fillings[LANE]));
            }
        });
        visit(OWN_MOVES + self.placements[0].count_ones() as usize);
        visit(THEIR_MOVES + self.placements[1].count_ones() as usize);
        visit(EMPTIES + self.empty.count_ones() as usize);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum WeightsError {
    #[error("it is not a file of plyline's Othello weights")]
    Foreign,
    #[error("it has format {0}, and this plyline reads only up to {VERSION}")]
    Newer(u16),
    #[error("it is damaged: its length or its checksum is wrong")]
    Damaged,
}

/// The contents of a valid file. The weights are read from it in place.
#[derive(Clone)]
pub struct Weights(Arc<Vec<u8>>);

impl Weights {
    pub fn read(file: Vec<u8>) -> Result<Self, WeightsError> {
        let rest = file.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let version = u16::from_le_bytes(*rest.first_chunk().ok_or(WeightsError::Damaged)?);
        if version > VERSION {
            return Err(WeightsError::Newer(version));
        }
        let is_valid = version == VERSION
            && file.len() == FILE_BYTES
            && file[CHECKSUM_AT..] == crc32fast::hash(&file[..CHECKSUM_AT]).to_le_bytes();
        if is_valid { Ok(Self(Arc::new(file))) } else { Err(WeightsError::Damaged) }
    }

    #[inline(always)]
    fn table(&self, phase: usize) -> &[[u8; 2]; TABLE_LEN] {
        &self.0[HEADER_BYTES..].as_chunks().0.as_chunks().0[phase]
    }

    /// The mover's expected final margin, scaled by [`UNIT`].
    #[inline(always)]
    pub fn margin(&self, features: &Features) -> i32 {
        let (table, mut sum) = (self.table(phase(features.empty.count_ones())), 0);
        features.for_each_term(
            #[inline(always)]
            |place| sum += i32::from(i16::from_le_bytes(table[place])),
        );
        sum.clamp(-63 * UNIT, 63 * UNIT)
    }
}
