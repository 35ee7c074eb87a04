//! The framing of a data file: headers and game records, each with a checksum of its own.
//!
//! A header names the run that the games after it belong to. It may appear anywhere between
//! records, so one file can hold several runs, and whole files can be concatenated.

use std::io::{self, Read};

use super::{DataError, GameRecord};

pub const VERSION: u16 = 1;
const MAGIC: &[u8; 16] = b"plyline games\n\0\0";
const GAME_AT: usize = MAGIC.len() + 2;
const SEED_AT: usize = 32;
const NODES_AT: usize = 40;
const NETWORK_AT: usize = 44;
const HEADER_BYTES: usize = 64;
/// A record starts with the length of its body and the complement of that length. So a damaged
/// length cannot be mistaken for a truncated record, nor a record for a header.
const LENGTH_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 4;

/// The settings that determine a sequence of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub seed: u64,
    pub nodes: u32,
    /// The checksum of the network that plays.
    pub network: u32,
}

pub fn encode_header(game: &str, run: Run) -> Vec<u8> {
    let mut header = [MAGIC, &VERSION.to_le_bytes()[..], game.as_bytes()].concat();
    header.resize(SEED_AT, 0);
    header.extend(run.seed.to_le_bytes());
    header.extend(run.nodes.to_le_bytes());
    header.extend(run.network.to_le_bytes());
    header.resize(HEADER_BYTES - CHECKSUM_BYTES, 0);
    with_checksum(header)
}

pub fn encode_record(game: &GameRecord) -> Vec<u8> {
    let body = game.encode();
    let length = u16::try_from(body.len()).expect("no game has more than a few hundred moves");
    with_checksum([&length.to_le_bytes(), &(!length).to_le_bytes(), &body[..]].concat())
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[derive(Debug, PartialEq, Eq)]
pub enum Item {
    Header(Run),
    Game(GameRecord),
}

/// Reads the items of a data file in order.
pub struct Reader<R> {
    source: R,
    game: &'static str,
    offset: u64,
    /// The bytes of the item that is being read.
    bytes: Vec<u8>,
}

impl<R: Read> Reader<R> {
    /// Reads a file of `game` from `source`, which is at `offset` in the file and at the start of an item.
    pub fn new(source: R, game: &'static str, offset: u64) -> Self {
        Self { source, game, offset, bytes: Vec::new() }
    }

    /// Where the last whole item ended.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether the source ended in the middle of an item, as when its writer was killed. Meaningful
    /// once all whole items are read.
    pub fn is_cut_short(&self) -> bool {
        !self.bytes.is_empty()
    }

    /// The next whole item, or `None` at the end.
    pub fn next_item(&mut self) -> Result<Option<Item>, DataError> {
        self.bytes.clear();
        let has_length = self.read_up_to(LENGTH_BYTES)?;
        let item = if self.offset == 0 || self.bytes == MAGIC[..LENGTH_BYTES] {
            self.read_header()?.map(Item::Header)
        } else if has_length {
            self.read_record()?.map(Item::Game)
        } else {
            None
        };
        if item.is_some() {
            self.offset += self.bytes.len() as u64;
        }
        Ok(item)
    }

    fn read_header(&mut self) -> Result<Option<Run>, DataError> {
        let is_whole = self.read_up_to(HEADER_BYTES)?;
        if self.bytes.iter().zip(MAGIC).any(|(found, expected)| found != expected) {
            return Err(match self.offset {
                0 => DataError::Foreign,
                _ => self.damaged("a header is malformed"),
            });
        }
        if !is_whole {
            return Ok(None);
        }
        // Check the version before the checksum, since a later format may store its checksum
        // elsewhere.
        let version = u16::from_le_bytes(self.field(MAGIC.len()));
        if version > VERSION {
            return Err(DataError::Newer(version));
        }
        self.verify_checksum()?;
        let found = String::from_utf8_lossy(&self.bytes[GAME_AT..SEED_AT]).replace('\0', "");
        if found != self.game {
            return Err(DataError::OtherGame { found, expected: self.game });
        }
        Ok(Some(Run {
            seed: u64::from_le_bytes(self.field(SEED_AT)),
            nodes: u32::from_le_bytes(self.field(NODES_AT)),
            network: u32::from_le_bytes(self.field(NETWORK_AT)),
        }))
    }

    fn read_record(&mut self) -> Result<Option<GameRecord>, DataError> {
        let length = u16::from_le_bytes(self.field(0));
        if u16::from_le_bytes(self.field(2)) != !length {
            return Err(self.damaged("the length of a game is wrong"));
        }
        let body_end = LENGTH_BYTES + usize::from(length);
        if !self.read_up_to(body_end + CHECKSUM_BYTES)? {
            return Ok(None);
        }
        self.verify_checksum()?;
        let game = GameRecord::decode(&self.bytes[LENGTH_BYTES..body_end]);
        game.map(Some).ok_or_else(|| self.damaged("a game is malformed"))
    }

    /// Reads until the current item has `length` bytes. Returns false if the source ends first.
    fn read_up_to(&mut self, length: usize) -> io::Result<bool> {
        let missing = length - self.bytes.len();
        self.bytes.reserve(missing);
        Ok(self.source.by_ref().take(missing as u64).read_to_end(&mut self.bytes)? == missing)
    }

    fn verify_checksum(&self) -> Result<(), DataError> {
        let (contents, checksum) = self.bytes.split_at(self.bytes.len() - CHECKSUM_BYTES);
        if checksum == crc32fast::hash(contents).to_le_bytes() {
            Ok(())
        } else {
            Err(self.damaged("a checksum is wrong"))
        }
    }

    fn field<const N: usize>(&self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.bytes[at + index])
    }

    fn damaged(&self, cause: &'static str) -> DataError {
        DataError::Damaged { offset: self.offset, cause }
    }
}
