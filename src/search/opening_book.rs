//! Opening books: estimated values of early positions, and a seeded choice among the moves that are nearly best.
//!
//! A file is [`MAGIC`], a byte for the format, entries in ascending order, and a CRC-32 of all that. An entry is the
//! [`Game::key`] of a canonical position and its value for the mover in 16 bits. Numbers are big-endian.
//! The lowest keys are not positions: `learn::opening_book` records there how many nodes each search had.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;

use super::alphabeta::value::Value;
use crate::rules::random::Rng;
use crate::rules::{Game, Move};

const MAGIC: &[u8] = b"plyline opening book\n";
const FORMAT: u8 = 1;
/// This many entries fit in 1 MB.
pub const MOST_ENTRIES: usize = 99_000;
pub const MAX_FILE_BYTES: usize = MAGIC.len() + 1 + MOST_ENTRIES * size_of::<Packed>() + 4;

/// A move that is at least this much worse than the best is never chosen.
pub const TOLERANCE: Value = 75;

type Packed = [u8; 10];

#[derive(Clone, Copy, Debug, Default)]
pub struct OpeningBook<'a>(&'a [Packed]);

/// A position's key in a book.
pub fn key<G: Game>(game: &G, position: &G::Position) -> u64 {
    game.key(&game.canonical(position))
}

impl<'a> OpeningBook<'a> {
    /// `None` if the file is not a whole book of this format.
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let (body, checksum) = file.split_last_chunk()?;
        let [FORMAT, entries @ ..] = body.strip_prefix(MAGIC)? else { return None };
        let (entries, rest) = entries.as_chunks();
        (rest.is_empty() && crc32fast::hash(body).to_be_bytes() == *checksum)
            .then_some(Self(entries))
    }

    pub fn file(entries: &BTreeMap<u64, i16>) -> Vec<u8> {
        let mut file = [MAGIC, &[FORMAT]].concat();
        for (key, value) in entries {
            file.extend(key.to_be_bytes().into_iter().chain(value.to_be_bytes()));
        }
        file.extend(crc32fast::hash(&file).to_be_bytes());
        file
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, i16)> {
        self.0.iter().map(unpack)
    }

    fn value(&self, key: u64) -> Option<Value> {
        let place = self.0.binary_search_by_key(&key, |entry| unpack(entry).0).ok()?;
        Some(unpack(&self.0[place]).1.into())
    }

    /// One of `moves` that is nearly the best in the book, with its value.
    pub fn choose<G: Game>(
        &self,
        game: &G,
        position: &G::Position,
        moves: &[Move],
        rng: &mut Rng,
    ) -> Option<(Move, Value)> {
        let best = self.value(key(game, position))?;
        let known = |&mv: &Move| Some((mv, -self.value(key(game, &game.play(position, mv)))?));
        let is_near = |&(_, value): &(Move, Value)| best - value < TOLERANCE;
        moves.iter().filter_map(known).filter(is_near).collect::<Vec<_>>().choose(rng).copied()
    }
}

fn unpack(&[ref key @ .., high, low]: &Packed) -> (u64, i16) {
    (u64::from_be_bytes(*key), i16::from_be_bytes([high, low]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::Othello;
    use crate::games::othello::kernel::Portable;
    use crate::rules::random::seeded;

    #[test]
    fn a_file_of_format_1_opens_and_no_spoilt_one_does() {
        let body = b"plyline opening book\n\x01\0\0\0\0\0\0\x01\x02\xff\xfe";
        let sample = [&body[..], &crc32fast::hash(body).to_be_bytes()].concat();
        let entries: BTreeMap<_, _> = OpeningBook::read(&sample).unwrap().entries().collect();
        assert_eq!(entries, [(258, -2)].into());
        assert_eq!(OpeningBook::file(&entries), sample);
        for at in 0..sample.len() {
            let changed = [&sample[..at], &[sample[at] ^ 2], &sample[at + 1..]].concat();
            assert!(OpeningBook::read(&changed).or(OpeningBook::read(&sample[..at])).is_none());
        }
    }

    #[test]
    fn nearly_equal_moves_are_equally_likely_and_a_worse_one_is_never_chosen() {
        let game = Othello { kernel: Portable };
        let position = game.play(&game.start(), game.moves(&game.start()).next().unwrap());
        let moves: Vec<Move> = game.moves(&position).collect();
        let keys = moves.iter().map(|&mv| key(&game, &game.play(&position, mv)));
        let entries = keys.zip([-20, 54, 55]).chain([(key(&game, &position), 20)]);
        let (file, rng) = (OpeningBook::file(&entries.collect()), &mut seeded(1));
        let book = OpeningBook::read(&file).unwrap();
        let chosen: Vec<_> =
            (0..1000).map(|_| book.choose(&game, &position, &moves, rng)).collect();
        let times = |mv, value| chosen.iter().filter(|&&it| it == Some((mv, value))).count();
        assert!((450..550).contains(&times(moves[0], 20)));
        assert_eq!(times(moves[0], 20) + times(moves[1], -54), 1000);
        assert_eq!(book.choose(&game, &position, &moves[2..], rng), None);
    }
}
