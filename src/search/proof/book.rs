//! Tables of proven results, each with a move that achieves it.
//!
//! A file is [`MAGIC`], a byte for the format, a byte for the number of complete plies, and entries
//! in ascending order. An entry is the big-endian [`Game::key`] of a canonical position, then 16
//! bits: the move in the low bits, and the result plus one above it.

use std::collections::BTreeMap;

use crate::rules::{Game, Move};

const MAGIC: &[u8] = b"plyline proof book\n";
const VERSION: u8 = 1;
pub const MAX_FILE_BYTES: usize = 1_000_000;

type Packed = [u8; 10];

/// What is proven of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// 1, 0 or -1 for the mover's win, draw or loss.
    pub result: i32,
    pub mv: Move,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Book<'a> {
    /// Every position before this ply that needs an entry has one.
    pub complete_plies: u8,
    entries: &'a [Packed],
}

impl<'a> Book<'a> {
    /// `None` if the file is not a book of this format.
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let [VERSION, complete_plies, entries @ ..] = file.strip_prefix(MAGIC)? else {
            return None;
        };
        let (entries, rest) = entries.as_chunks();
        rest.is_empty().then_some(Self { complete_plies: *complete_plies, entries })
    }

    pub fn file(complete_plies: u8, entries: &BTreeMap<u64, Entry>) -> Vec<u8> {
        let mut file = [MAGIC, &[VERSION, complete_plies]].concat();
        for (key, entry) in entries {
            file.extend(key.to_be_bytes());
            let rest = ((entry.result + 1) as u16) << Move::BITS | entry.mv.index() as u16;
            file.extend(rest.to_be_bytes());
        }
        file
    }

    /// The entries by key. Their moves are those of the canonical positions.
    pub fn entries(&self) -> impl Iterator<Item = (u64, Entry)> {
        self.entries.iter().filter_map(unpack)
    }

    /// Whether this is the book of `game`, going by its start position.
    pub fn is_of<G: Game>(&self, game: &G) -> bool {
        self.look_up(game, &game.start()).is_some()
    }

    pub fn look_up<G: Game>(&self, game: &G, position: &G::Position) -> Option<Entry> {
        if self.entries.is_empty() {
            return None;
        }
        let canonical = game.canonical(position);
        let key = game.key(&canonical).to_be_bytes();
        let place = self.entries.binary_search_by(|entry| entry[..key.len()].cmp(&key)).ok()?;
        let (_, entry) = unpack(&self.entries[place])?;
        let legal = game.moves(&canonical).find(|&mv| mv == entry.mv)?;
        let goal = game.canonical(&game.play(&canonical, legal));
        let mv =
            game.moves(position).find(|&mv| game.canonical(&game.play(position, mv)) == goal)?;
        Some(Entry { mv, ..entry })
    }
}

fn unpack(&[ref key @ .., high, low]: &Packed) -> Option<(u64, Entry)> {
    let rest = u16::from_be_bytes([high, low]);
    let entry = Entry { result: i32::from(rest >> Move::BITS) - 1, mv: Move::unpack(rest.into())? };
    Some((u64::from_be_bytes(*key), entry))
}
