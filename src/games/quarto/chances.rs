//! A position as the traits that can still win on each group of four cells, one byte per group.
//!
//! A trait is one value of an attribute. The low four bits of a byte stand for the attributes being
//! set, the high four for their being clear.

use super::rules::{Pieces, Quarto, members};

const ONES: u64 = 0x0101_0101_0101_0101;

/// A piece's traits, in the form of a group's byte.
#[inline(always)]
const fn traits(piece: u32) -> u64 {
    (piece | (piece ^ 0xf) << 4) as u64
}

/// The pieces that have any of the given traits.
static HAVING_ANY: [u16; 256] = {
    let mut pieces = [0; 256];
    let mut entry: usize = 0;
    while entry < 256 * 16 {
        let (wanted, piece) = (entry / 16, entry % 16);
        pieces[wanted] |= ((traits(piece as u32) & wanted as u64 != 0) as u16) << piece;
        entry += 1;
    }
    pieces
};

/// Bit `k` of `byte` as the low bit of byte `k`.
#[inline(always)]
const fn spread(byte: u64) -> u64 {
    nonzero_bytes((byte * ONES) & 0x8040_2010_0804_0201)
}

/// The inverse of [`spread`].
#[inline(always)]
const fn gathered(low_bits: u64) -> u64 {
    low_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// 1 in each byte of `word` that is not 0.
#[inline(always)]
const fn nonzero_bytes(word: u64) -> u64 {
    (((word & (0x7f * ONES)) + 0x7f * ONES) | word) >> 7 & ONES
}

#[inline(always)]
fn union_of_bytes<const WORDS: usize>(words: [u64; WORDS]) -> usize {
    let word = words.into_iter().fold(0, |all, word| all | word);
    let word = word | word >> 32;
    let word = word | word >> 16;
    usize::from((word | word >> 8) as u8)
}

/// For each cell, 1 in the byte of each group through it. Two words hold the lines; three also hold
/// the 2x2 blocks.
#[derive(Clone, Copy)]
pub struct Incidence<const WORDS: usize>([[u64; WORDS]; 16]);

impl<const WORDS: usize> Incidence<WORDS> {
    pub fn new(game: &Quarto) -> Self {
        let mut incidence = [[0; WORDS]; 16];
        for (number, &group) in game.groups().iter().enumerate().take(8 * WORDS) {
            members(group)
                .for_each(|cell| incidence[cell as usize][number / 8] |= 1 << (8 * (number % 8)));
        }
        Self(incidence)
    }
}

#[derive(Clone, Copy)]
pub struct Chances<const WORDS: usize> {
    /// The traits that all the pieces of a group share.
    pub shared: [u64; WORDS],
    /// The number of pieces in each group.
    filled: [u64; WORDS],
    /// For each trait, the number of pieces off the board that have it.
    supply: u64,
}

impl<const WORDS: usize> Chances<WORDS> {
    pub fn of(incidence: &Incidence<WORDS>, position: &Pieces) -> Self {
        let groups = std::array::from_fn(|word| {
            incidence.0.iter().fold(0, |all, cell| all | cell[word]) * 0xff
        });
        let empty = Self { shared: groups, filled: [0; WORDS], supply: 8 * ONES };
        let placed = (0..16).filter_map(|cell| Some((cell, position.piece_on(cell)?)));
        placed.fold(empty, |chances, (cell, piece)| chances.with(incidence, cell, piece))
    }

    #[inline(always)]
    pub fn with(&self, incidence: &Incidence<WORDS>, cell: u32, piece: u32) -> Self {
        let through = &incidence.0[cell as usize % 16];
        let mut next = Self { supply: self.supply - spread(traits(piece)), ..*self };
        for (word, through) in through.iter().enumerate() {
            next.shared[word] &= !(through * (traits(piece) ^ 0xff));
            next.filled[word] += through;
        }
        next
    }

    /// The shared traits of the groups that hold `count` pieces, for a count below 4.
    #[inline(always)]
    pub fn shared_by(&self, count: u64) -> [u64; WORDS] {
        let mut shared = self.shared;
        for (shared, filled) in shared.iter_mut().zip(self.filled) {
            let differing = filled ^ (count * ONES);
            *shared &= (!(differing | differing >> 1) & ONES) * 0xff;
        }
        shared
    }

    /// The pieces that win at once.
    #[inline(always)]
    pub fn winners(&self) -> u16 {
        winners(self.shared_by(3))
    }

    /// Keeps only the traits of `piece`.
    #[inline(always)]
    pub fn matching(&self, piece: u32) -> Self {
        Self { shared: self.shared.map(|word| word & (traits(piece) * ONES)), ..*self }
    }

    /// Drops the traits of which too few pieces are left to fill a group.
    #[inline(always)]
    pub fn pruned(&self) -> Self {
        let mut shared = [0; WORDS];
        for count in 0..4 {
            let plentiful = gathered((self.supply + (0x80 - (4 - count)) * ONES) >> 7 & ONES);
            for (kept, candidates) in shared.iter_mut().zip(self.shared_by(count)) {
                *kept |= candidates & (plentiful * ONES);
            }
        }
        Self { shared, ..*self }
    }

    /// The attributes that can still win on some group, as the bits of a piece.
    #[inline(always)]
    pub fn live_attributes(&self) -> u32 {
        let traits = union_of_bytes(self.shared) as u32;
        (traits | traits >> 4) & 0xf
    }

    /// Whether a group through `cell` can still be won.
    #[inline(always)]
    pub fn is_live(&self, incidence: &Incidence<WORDS>, cell: u32) -> bool {
        let through = incidence.0[cell as usize % 16];
        (0..WORDS).fold(0, |live, word| live | self.shared[word] & (through[word] * 0xff)) != 0
    }
}

/// The number of traits, over all groups, in the result of [`Chances::shared_by`].
#[inline(always)]
pub fn trait_count<const WORDS: usize>(shared: [u64; WORDS]) -> u32 {
    shared.into_iter().map(u64::count_ones).sum()
}

/// The number of groups that have any trait in `shared`.
#[inline(always)]
pub fn group_count<const WORDS: usize>(shared: [u64; WORDS]) -> u32 {
    trait_count(shared.map(nonzero_bytes))
}

/// The pieces that have any trait in `shared`.
#[inline(always)]
pub fn winners<const WORDS: usize>(shared: [u64; WORDS]) -> u16 {
    HAVING_ANY[union_of_bytes(shared)]
}
