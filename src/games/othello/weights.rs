//! The learned weights of the evaluation, and their file.
//!
//! A file is [`MAGIC`], then little-endian 16-bit numbers: the format version, the generations
//! trained, the seed in four parts, and a table of [`TABLE_LEN`] numbers for each phase.

use std::borrow::Cow;

use thiserror::Error;

use super::patterns::{Indices, OFFSETS, PATTERNS, SHAPES};

const MAGIC: &[u8; 16] = b"plyline othello\n";
const VERSION: u16 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 2 * 6;
pub const FILE_BYTES: usize = HEADER_BYTES + 2 * PHASES * TABLE_LEN;

/// Weights are in this many parts of a disc.
pub const UNIT: i32 = 128;
pub const PHASES: usize = 11;
/// Long enough for any 16-bit index from the last offset, so that look-ups need no bounds check.
pub const TABLE_LEN: usize = OFFSETS[PATTERNS - 1] + (1 << 16);

// After the patterns, a table holds 65 weights for each of these counts, then the noise of searches.
const OWN_MOVES: usize = OFFSETS[PATTERNS - 1] + SHAPES[SHAPES.len() - 1].fillings();
const THEIR_MOVES: usize = OWN_MOVES + 65;
const EMPTIES: usize = THEIR_MOVES + 65;
/// The number of weights that the evaluation sums over.
pub const WEIGHTS: usize = EMPTIES + 65;
/// Where a table holds the noise of its phase; see the `forecast` module.
pub const MIDGAME_NOISE: usize = WEIGHTS;
pub const ENDGAME_NOISE: usize = WEIGHTS + 1;

/// The number of weights that one position sums.
pub const TERMS: usize = PATTERNS + 3;

/// The phase for each number of empty cells.
#[inline(always)]
pub fn phase(empties: u32) -> usize {
    (empties.saturating_sub(7) as usize / 4).min(PHASES - 1)
}

/// What the evaluation knows of a position.
#[derive(Clone, Copy)]
pub struct Features<'a> {
    pub indices: &'a Indices,
    pub own_moves: u32,
    pub their_moves: u32,
    pub empties: u32,
}

impl Features<'_> {
    /// Calls `visit` with the place in a table of each of the position's weights.
    #[inline(always)]
    pub fn for_each_term(&self, mut visit: impl FnMut(usize)) {
        let fillings = self.indices.fillings();
        for pattern in 0..PATTERNS {
            visit(OFFSETS[pattern] + usize::from(fillings[pattern]));
        }
        visit(OWN_MOVES + self.own_moves as usize);
        visit(THEIR_MOVES + self.their_moves as usize);
        visit(EMPTIES + self.empties as usize);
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

/// A whole file of weights, used as it is.
#[derive(Clone)]
pub struct Weights(Cow<'static, [u8]>);

impl Weights {
    pub fn built_in() -> Self {
        static FILE: &[u8; FILE_BYTES] = include_bytes!("data/weights.bin");
        Self(Cow::Borrowed(FILE))
    }

    #[inline(always)]
    fn table(&self, phase: usize) -> &[[u8; 2]; TABLE_LEN] {
        &self.0[HEADER_BYTES..].as_chunks().0.as_chunks().0[phase]
    }

    #[inline(always)]
    pub fn get(&self, phase: usize, place: usize) -> i32 {
        i16::from_le_bytes(self.table(phase)[place]).into()
    }

    /// The mover's expected final margin, in parts of a disc.
    #[inline(always)]
    pub fn margin(&self, features: &Features) -> i32 {
        let (table, mut sum) = (self.table(phase(features.empties)), 0);
        features.for_each_term(
            #[inline(always)]
            |place| sum += i32::from(i16::from_le_bytes(table[place])),
        );
        sum.clamp(-63 * UNIT, 63 * UNIT)
    }
}
