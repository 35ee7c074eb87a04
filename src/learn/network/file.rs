//! A network's file: a header of 64 bytes, the rows, the heads, the policy, and a CRC-32 of all that.
//!
//! Numbers are little-endian. The header is [`MAGIC`], the format (16 bits), the game's name (14 bytes),
//! the numbers of rows, heads and policy weights and of generations trained (32 bits each), and the seed (64).

use std::borrow::Cow;
use std::sync::Arc;

use super::{Architecture, HEAD_UNIT, Network, WIDTH};
use crate::learn::model;
use crate::rules::notation::quoted;
use crate::rules::spec::{Spec, SpecError};

const MAGIC: &[u8; 16] = b"plyline network\n";
const FORMAT: u16 = 1;
const GAME_AT: usize = MAGIC.len() + 2;
const SIZES_AT: usize = 32;
const GENERATIONS_AT: usize = SIZES_AT + 12;
const SEED_AT: usize = GENERATIONS_AT + 4;
/// A cache line, so that no row straddles two.
const HEADER_BYTES: usize = 64;
const CHECKSUM_BYTES: usize = 4;

/// Holds a built-in file at the start of a cache line.
#[repr(C, align(64))]
pub struct Aligned<T: ?Sized>(pub T);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a network of `plyline train`")]
    Foreign,
    #[error("it has format {0}, and this plyline reads only up to {FORMAT}")]
    Newer(u16),
    #[error("it is a network for {}, not for {expected:?}", quoted(.found))]
    OtherGame { found: String, expected: &'static str },
    #[error("it is damaged: its length or its checksum is wrong")]
    Damaged,
}

/// How a network came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provenance {
    pub generations: u32,
    pub seed: u64,
}

/// Whether `file` means to be a network, sound or not.
pub fn is_network(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

impl Architecture {
    /// Where the rows, the heads, the policy and the checksum start.
    const fn starts(&self) -> [usize; 4] {
        let heads = HEADER_BYTES + self.rows * WIDTH * self.weight_bytes;
        let policy = heads + self.heads * WIDTH * 2;
        [HEADER_BYTES, heads, policy, policy + self.policy_weights * 2]
    }

    pub const fn file_bytes(&self) -> usize {
        self.starts()[3] + CHECKSUM_BYTES
    }

    /// The header, as far as it is the same in every file.
    fn label(&self) -> Vec<u8> {
        let mut label = [MAGIC, &FORMAT.to_le_bytes()[..], self.game.as_bytes()].concat();
        label.resize(SIZES_AT, 0);
        let sizes = [self.rows, self.heads, self.policy_weights];
        label.extend(sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes()));
        label
    }

    fn check(&self, file: &[u8]) -> Result<(), NetworkError> {
        let rest = file.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let format = u16::from_le_bytes(*rest.first_chunk().ok_or(NetworkError::Damaged)?);
        if format > FORMAT {
            return Err(NetworkError::Newer(format));
        }
        let is_whole = |(body, checksum): &(&[u8], &[u8; CHECKSUM_BYTES])| {
            body.len() >= HEADER_BYTES && crc32fast::hash(body).to_le_bytes() == **checksum
        };
        file.split_last_chunk().filter(is_whole).ok_or(NetworkError::Damaged)?;
        let game = String::from_utf8_lossy(&file[GAME_AT..SIZES_AT]).replace('\0', "");
        if game != self.game {
            return Err(NetworkError::OtherGame { found: game, expected: self.game });
        }
        let fits = file.starts_with(&self.label()) && file.len() == self.file_bytes();
        fits.then_some(()).ok_or(NetworkError::Damaged)
    }
}

impl Network {
    fn within(architecture: &Architecture, bytes: Cow<'static, [u8]>, start: usize) -> Arc<Self> {
        let [rows, heads, policy, _] = architecture.starts().map(|at| start + at);
        let multiplier =
            architecture.target.scale() * (1 << 20) as f32 / architecture.row_unit() / HEAD_UNIT;
        Arc::new(Self { bytes, starts: [rows, heads, policy], multiplier: multiplier as i64 })
    }

    fn copy_of(architecture: &Architecture, file: &[u8]) -> Arc<Self> {
        let mut bytes = Vec::<u8>::with_capacity(file.len() + HEADER_BYTES);
        let start = bytes.as_ptr().addr().wrapping_neg() % HEADER_BYTES;
        bytes.resize(start, 0);
        bytes.extend(file);
        Self::within(architecture, Cow::Owned(bytes), start)
    }

    /// A file that is part of the program. The tests check it, so that a start need not read it through.
    pub fn built_in(architecture: &Architecture, file: &'static Aligned<[u8]>) -> Arc<Self> {
        Self::within(architecture, Cow::Borrowed(&file.0), 0)
    }

    pub fn read(architecture: &Architecture, file: &[u8]) -> Result<Arc<Self>, NetworkError> {
        architecture.check(file).map(|()| Self::copy_of(architecture, file))
    }

    /// The network that the parameter `model` names, if `spec` has it.
    pub fn named_in(
        architecture: &Architecture,
        spec: &mut Spec,
    ) -> Result<Option<Arc<Self>>, SpecError> {
        let load =
            |path: &str| model::load_with(path.as_ref(), |file| Self::read(architecture, file));
        spec.text("model").map(load).transpose()
    }

    /// The network of these `weights`: those of the rows, the heads and the policy, in turn. Any that are missing are 0.
    pub fn of_weights(
        architecture: &Architecture,
        provenance: Provenance,
        weights: &mut dyn Iterator<Item = i16>,
    ) -> Arc<Self> {
        let mut file = architecture.label();
        file.extend(provenance.generations.to_le_bytes());
        file.extend(provenance.seed.to_le_bytes());
        file.resize(HEADER_BYTES, 0);
        for weight in (&mut *weights).take(architecture.rows * WIDTH) {
            file.extend(&weight.to_le_bytes()[..architecture.weight_bytes]);
        }
        file.extend(weights.flat_map(i16::to_le_bytes));
        file.resize(architecture.starts()[3], 0);
        file.extend(crc32fast::hash(&file).to_le_bytes());
        Self::copy_of(architecture, &file)
    }

    /// All its weights, in the order of [`Network::of_weights`].
    pub fn weights(&self, architecture: &Architecture) -> Vec<i16> {
        let narrow =
            if architecture.weight_bytes == 1 { self.starts[1] - self.starts[0] } else { 0 };
        let (narrow, wide) =
            self.bytes[self.starts[0]..self.bytes.len() - CHECKSUM_BYTES].split_at(narrow);
        let wide = wide.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        narrow.iter().map(|&byte| i16::from(byte as i8)).chain(wide).collect()
    }

    pub fn file(&self) -> &[u8] {
        &self.bytes[self.starts[0] - HEADER_BYTES..]
    }

    /// The CRC-32 that ends its file, which serves to identify it.
    pub fn checksum(&self) -> u32 {
        u32::from_le_bytes(*self.bytes.last_chunk().expect("a file ends with its checksum"))
    }

    pub fn provenance(&self) -> Provenance {
        let file = self.file();
        Provenance {
            generations: u32::from_le_bytes(std::array::from_fn(|at| file[GENERATIONS_AT + at])),
            seed: u64::from_le_bytes(std::array::from_fn(|at| file[SEED_AT + at])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::network::{Accumulator, Target};

    const TOY: Architecture = Architecture {
        game: "toy",
        target: Target::Odds,
        rows: 2,
        weight_bytes: 2,
        heads: 1,
        policy_weights: 1,
    };

    /// A file of format 1, put together by hand from the format's description.
    fn sample() -> Vec<u8> {
        let mut file = b"plyline network\n\x01\0toy\0\0\0\0\0\0\0\0\0\0\0".to_vec();
        file.extend([2, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 9]);
        file.resize(64, 0);
        for first_units in [[1024, -512], [1024, 256], [512, 3000]] {
            file.extend(first_units.into_iter().chain([0; 30]).flat_map(i16::to_le_bytes));
        }
        file.extend((-5_i16).to_le_bytes());
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    #[test]
    fn a_file_of_format_1_gives_the_values_worked_out_by_hand_and_is_written_back_the_same() {
        let network = Network::read(&TOY, &sample()).unwrap();
        let mut sum = Accumulator::ZERO;
        network.rows::<i16>().iter().for_each(|row| sum.add(row));
        // The units are 2 and -0.25, which is cut off. 2 times 0.5 is one unit of log odds.
        assert_eq!(network.value(0, &sum.rectified()), 200);
        assert_eq!(network.policy().weight(0), -5);
        assert_eq!(network.provenance(), Provenance { generations: 7, seed: 9 });
        let weights = &mut network.weights(&TOY).into_iter();
        assert_eq!(Network::of_weights(&TOY, network.provenance(), weights).file(), sample());
    }

    #[test]
    fn a_spoilt_file_names_its_fault() {
        let sample = sample();
        let fault = |file: &[u8]| Network::read(&TOY, file).err();
        let changed = |at: usize| [&sample[..at], &[sample[at] ^ 2], &sample[at + 1..]].concat();
        assert_eq!(fault(&changed(0)), Some(NetworkError::Foreign));
        assert_eq!(fault(&changed(16)), Some(NetworkError::Newer(3)));
        for at in GAME_AT..sample.len() {
            assert_eq!(fault(&changed(at)), Some(NetworkError::Damaged));
            assert_eq!(fault(&sample[..at]), Some(NetworkError::Damaged));
        }
        let other = Network::read(&Architecture { game: "go", ..TOY }, &sample).err().unwrap();
        assert_eq!(other.to_string(), r#"it is a network for "toy", not for "go""#);
    }
}
