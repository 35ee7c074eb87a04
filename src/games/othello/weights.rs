//! The plain tables of pattern weights, and their file.
//!
//! A file is [`MAGIC`] and then little-endian numbers: the format version (16 bits), the generations
//! trained (16), the seed (64), a table of [`TABLE_LEN`] weights (16) for each phase, and a CRC-32 of all that.

use std::sync::Arc;

use seq_macro::seq;
use thiserror::Error;

use super::patterns::{Indices, PATTERNS, SHAPES, STARTS, is_repeated, shape_of};

const MAGIC: &[u8; 16] = b"plyline othello\n";
const VERSION: u16 = 1;
const GENERATIONS_AT: usize = MAGIC.len() + 2;
const SEED_AT: usize = GENERATIONS_AT + 2;
const HEADER_BYTES: usize = SEED_AT + 8;
const CHECKSUM_AT: usize = HEADER_BYTES + 2 * PHASES * TABLE_LEN;
pub const FILE_BYTES: usize = CHECKSUM_AT + 4;

/// Weights are in this many parts of a disc.
pub const UNIT: i32 = 128;
pub const PHASES: usize = 11;
/// Long enough for any 16-bit index from the last offset, so that look-ups need no bounds check.
pub const TABLE_LEN: usize = STARTS[SHAPES.len() - 1] + (1 << 16);

// After the patterns, a table holds 65 weights for each of these counts. The rest of it is not used.
const OWN_MOVES: usize = STARTS[SHAPES.len()];
const THEIR_MOVES: usize = OWN_MOVES + 65;
const EMPTIES: usize = THEIR_MOVES + 65;
/// The number of weights that the evaluation sums over.
pub const WEIGHTS: usize = EMPTIES + 65;

/// The number of weights that one position sums.
pub const TERMS: usize = PATTERNS - 2 + 3;

/// The phase for each number of empty cells.
#[inline(always)]
pub fn phase(empties: u32) -> usize {
    (empties.saturating_sub(7) as usize / 4).min(PHASES - 1)
}

/// The number of empty cells in the middle of a phase.
pub fn middle_of(phase: usize) -> f32 {
    8.5 + 4.0 * phase as f32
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
    /// Calls `visit` with the place in a table of each of the position's weights.
    #[inline(always)]
    pub fn for_each_term(&self, mut visit: impl FnMut(usize)) {
        let fillings = self.indices.fillings();
        // Read back from memory, which is cheaper than taking a vector apart lane by lane.
        let fillings = std::hint::black_box(&fillings);
        // Unrolled, each offset is a constant in its load, which makes evaluation twice as fast.
        const { assert!(PATTERNS == 48) };
        seq!(PATTERN in 0..48 {
            if const { !is_repeated(PATTERN) } {
                visit(const { STARTS[shape_of(PATTERN)] } + usize::from(fillings[PATTERN]));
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

/// A whole file of weights, used as it is.
#[derive(Clone)]
pub struct Weights(Arc<Vec<u8>>);

impl Weights {
    /// All zero, and to be trained from `seed`.
    pub fn untrained(seed: u64) -> Self {
        let mut file = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 2], &seed.to_le_bytes()].concat();
        file.resize(FILE_BYTES, 0);
        let mut weights = Self(Arc::new(file));
        weights.seal();
        weights
    }

    pub fn read(file: Vec<u8>) -> Result<Self, WeightsError> {
        let rest = file.strip_prefix(MAGIC).ok_or(WeightsError::Foreign)?;
        let version = rest.first_chunk().copied().map(u16::from_le_bytes);
        let weights = Self(Arc::new(file));
        match version {
            Some(version) if version > VERSION => Err(WeightsError::Newer(version)),
            Some(VERSION)
                if weights.0.len() == FILE_BYTES
                    && weights.field(CHECKSUM_AT) == weights.checksum() =>
            {
                Ok(weights)
            }
            _ => Err(WeightsError::Damaged),
        }
    }

    pub fn file(&self) -> &[u8] {
        &self.0
    }

    pub fn generations(&self) -> u16 {
        u16::from_le_bytes(self.field(GENERATIONS_AT))
    }

    pub fn seed(&self) -> u64 {
        u64::from_le_bytes(self.field(SEED_AT))
    }

    /// Changes a weight. The file is whole again after [`Weights::finish_generation`].
    pub fn set(&mut self, phase: usize, place: usize, weight: i32) {
        let weight = weight.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.set_field(HEADER_BYTES + 2 * (phase * TABLE_LEN + place), weight.to_le_bytes());
    }

    pub fn finish_generation(&mut self) {
        self.set_field(GENERATIONS_AT, (self.generations() + 1).to_le_bytes());
        self.seal();
    }

    fn seal(&mut self) {
        self.set_field(CHECKSUM_AT, self.checksum());
    }

    fn checksum(&self) -> [u8; 4] {
        crc32fast::hash(&self.0[..CHECKSUM_AT]).to_le_bytes()
    }

    fn field<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|byte| self.0[at + byte])
    }

    fn set_field<const N: usize>(&mut self, at: usize, bytes: [u8; N]) {
        Arc::make_mut(&mut self.0)[at..at + N].copy_from_slice(&bytes);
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
        let (table, mut sum) = (self.table(phase(features.empty.count_ones())), 0);
        features.for_each_term(
            #[inline(always)]
            |place| sum += i32::from(i16::from_le_bytes(table[place])),
        );
        sum.clamp(-63 * UNIT, 63 * UNIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_format_1_opens_and_a_spoilt_one_names_its_fault() {
        let sample = include_bytes!("../../../tests/engine/data/othello-weights-1.bin").to_vec();
        assert_eq!(&sample[..18], b"plyline othello\n\x01\x00");
        assert_eq!(sample.len(), 3_822_576);
        let fault = |file: &[u8]| Weights::read(file.to_vec()).err();
        let changed = |at: usize| [&sample[..at], &[sample[at] ^ 2], &sample[at + 1..]].concat();
        assert_eq!(fault(&sample), None);
        assert_eq!(fault(&changed(0)), Some(WeightsError::Foreign));
        assert_eq!(fault(&changed(16)), Some(WeightsError::Newer(3)));
        assert_eq!(fault(&changed(2_000_000)), Some(WeightsError::Damaged));
        for length in [16, 17, 18, 100, sample.len() - 1] {
            assert_eq!(fault(&sample[..length]), Some(WeightsError::Damaged));
        }
    }
}
