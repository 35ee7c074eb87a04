//! The checkpoint of `solve`: the answers that are finished, and the most costly entries of the
//! proof table for the positions that are not.
//!
//! A file is [`MAGIC`], a line of JSON that begins with the format, the entries of each unfinished
//! position in turn, and a CRC-32 of all that. An entry is 64-bit words: its fact and cost, and
//! then its key as the game's solver stores it. Numbers are little-endian.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::api::Question;
use crate::rules::Move;
use crate::rules::notation::quoted;
use crate::search::proof::table::{Bounds, Exported, Fact};

const MAGIC: &[u8] = b"plyline checkpoint\n";
const FORMAT: u64 = 1;
/// The entries of all positions together take at most this many words, which is 64 MiB.
const MOST_WORDS: usize = 8 << 20;
/// An entry whose proof took fewer than `2^LEAST_LOG_NODES` nodes is quicker to prove again than to
/// keep.
const LEAST_LOG_NODES: u8 = 10;
const COSTS: usize = 32;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckpointError {
    #[error("it is not a checkpoint of `plyline solve`")]
    Foreign,
    #[error("it has format {0}, and this plyline reads only up to {FORMAT}")]
    Newer(u64),
    #[error("it is a checkpoint of {}, not of {expected:?}", quoted(.found))]
    OtherGame { found: String, expected: String },
    #[error("it is damaged: its length or its checksum is wrong")]
    Damaged,
}

/// The answer to one question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solved {
    pub question: Question,
    /// The best move or every move, by name, with the solver's value.
    pub values: Vec<(String, i32)>,
    pub nodes: u64,
}

#[derive(Deserialize)]
struct Format {
    format: u64,
}

#[derive(Serialize, Deserialize)]
struct Header<Answers> {
    format: u64,
    game: String,
    solved: Answers,
    /// The number of words that follow for each unfinished position.
    unfinished: BTreeMap<String, usize>,
}

/// What has been proven in one game. Positions are named by their fens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    game: String,
    entry_words: usize,
    solved: BTreeMap<String, Vec<Solved>>,
    unfinished: BTreeMap<String, Vec<u64>>,
}

impl Checkpoint {
    /// An empty checkpoint of the `game` whose solver has keys of `key_words` words.
    pub fn new(game: &str, key_words: usize) -> Self {
        let (solved, unfinished) = Default::default();
        Self { game: game.to_owned(), entry_words: 1 + key_words, solved, unfinished }
    }

    /// Whether a file that begins with `head` may be a checkpoint.
    pub fn may_begin(head: &[u8]) -> bool {
        head.starts_with(MAGIC)
    }

    /// Replaces its contents by those of `file`.
    pub fn read(&mut self, file: &[u8]) -> Result<(), CheckpointError> {
        use CheckpointError::*;
        let rest = file.strip_prefix(MAGIC).ok_or(Foreign)?;
        let (json, rest) =
            rest.split_at(rest.iter().position(|&byte| byte == b'\n').ok_or(Damaged)?);
        let Format { format } = serde_json::from_slice(json).map_err(|_| Damaged)?;
        if format > FORMAT {
            return Err(Newer(format));
        }
        let (words, checksum) = rest[1..].split_last_chunk::<4>().ok_or(Damaged)?;
        if crc32fast::hash(&file[..file.len() - checksum.len()]).to_le_bytes() != *checksum {
            return Err(Damaged);
        }
        let Header { game, solved, unfinished, .. } =
            serde_json::from_slice(json).map_err(|_| Damaged)?;
        if game != self.game {
            return Err(OtherGame { found: game, expected: self.game.clone() });
        }
        let mut words = words.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let entries_of = |(fen, count): (String, usize)| {
            let own: Vec<u64> = words.by_ref().take(count).collect();
            let is_sound = own.len() == count
                && count.is_multiple_of(self.entry_words)
                && own.chunks(self.entry_words).all(|entry| is_sound(unpack(entry)));
            if is_sound { Ok((fen, own)) } else { Err(Damaged) }
        };
        self.unfinished = unfinished.into_iter().map(entries_of).collect::<Result<_, _>>()?;
        self.solved = solved;
        Ok(())
    }

    pub fn file(&self) -> Vec<u8> {
        let unfinished =
            self.unfinished.iter().map(|(fen, words)| (fen.clone(), words.len())).collect();
        let header =
            Header { format: FORMAT, game: self.game.clone(), solved: &self.solved, unfinished };
        let json = serde_json::to_vec(&header).expect("the header's keys are strings");
        let mut file = [MAGIC, &json, b"\n"].concat();
        file.extend(self.unfinished.values().flatten().flat_map(|word| word.to_le_bytes()));
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// An answer to `question`, or to one that asks for more.
    pub fn solved(&self, fen: &str, question: Question) -> Option<&Solved> {
        self.solved.get(fen)?.iter().find(|Solved { question: asked, .. }| {
            (question.weak || !asked.weak) && (asked.every_move || !question.every_move)
        })
    }

    /// Keeps an answer in place of the position's entries.
    pub fn add_solved(&mut self, fen: &str, solved: Solved) {
        self.unfinished.remove(fen);
        self.solved.entry(fen.to_owned()).or_default().push(solved);
    }

    pub fn entries(&self, fen: &str) -> impl Iterator<Item = Exported<'_>> {
        self.unfinished
            .get(fen)
            .into_iter()
            .flat_map(|words| words.chunks(self.entry_words))
            .map(unpack)
    }

    /// Replaces a position's entries by those that `export` gives. `export` is passed the lowest
    /// cost that is worth keeping. If there are too many entries, the cheapest are dropped,
    /// whichever position they belong to.
    pub fn set_entries(&mut self, fen: &str, export: impl Fn(u8, &mut dyn FnMut(Exported))) {
        self.unfinished.remove(fen);
        let mut words_by_cost = [0; COSTS];
        let mut count =
            |entry: Exported| words_by_cost[usize::from(entry.log_nodes)] += self.entry_words;
        self.unfinished.keys().flat_map(|other| self.entries(other)).for_each(&mut count);
        export(LEAST_LOG_NODES, &mut count);
        let fits = |&least: &u8| words_by_cost[least.into()..].iter().sum::<usize>() <= MOST_WORDS;
        let least = (LEAST_LOG_NODES..COSTS as u8).find(fits).unwrap_or(COSTS as u8 - 1);

        for words in self.unfinished.values_mut() {
            let kept =
                words.chunks(self.entry_words).filter(|entry| unpack(entry).log_nodes >= least);
            *words = kept.flatten().copied().collect();
        }
        let words = self.unfinished.entry(fen.to_owned()).or_default();
        export(least, &mut |entry| words.extend([pack(entry)].iter().chain(entry.key)));
    }
}

/// From the low end, 16 bits each: the lower bound, the upper bound and the move, which is 511 for
/// none. Then a byte each: the selectivity, and the logarithm of the nodes.
fn pack(Exported { fact: Fact { bounds, best, selectivity }, log_nodes, .. }: Exported) -> u64 {
    u64::from(bounds.lower as u16)
        | u64::from(bounds.upper as u16) << 16
        | Move::pack(best) << 32
        | u64::from(selectivity) << 48
        | u64::from(log_nodes) << 56
}

fn unpack(entry: &[u64]) -> Exported<'_> {
    let word = entry[0];
    let bounds = Bounds { lower: (word as i16).into(), upper: ((word >> 16) as i16).into() };
    let fact = Fact { bounds, best: Move::unpack(word >> 32), selectivity: (word >> 48) as u8 };
    Exported { key: &entry[1..], fact, log_nodes: (word >> 56) as u8 }
}

fn is_sound(Exported { fact, log_nodes, .. }: Exported) -> bool {
    fact.bounds.clamped(Bounds::UNKNOWN) == fact.bounds
        && fact.selectivity < 8
        && usize::from(log_nodes) < COSTS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let header = r#"{"format":1,"game":"connect","solved":{"a":[{"question":{"weak":false,"every_move":false},"values":[["4",-2]],"nodes":9}]},"unfinished":{"b":2}}"#;
        let entry = b"\xfd\xff\x05\x00\x03\x00\x00\x14\x07\x01\0\0\0\0\0\0";
        let body = [b"plyline checkpoint\n", header.as_bytes(), b"\n", entry].concat();
        [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
    }

    #[test]
    fn a_file_of_format_1_opens_whole_and_no_spoilt_one_does() {
        let (sample, mut checkpoint) = (sample(), Checkpoint::new("connect", 1));
        checkpoint.read(&sample).unwrap();
        let weak = Question { weak: true, every_move: false };
        assert_eq!(checkpoint.solved("a", weak).unwrap().values, [("4".to_owned(), -2)]);
        assert_eq!(checkpoint.solved("a", Question { every_move: true, ..weak }), None);
        let fact = Fact {
            bounds: Bounds { lower: -3, upper: 5 },
            best: Some(Move::new(3)),
            selectivity: 0,
        };
        assert!(checkpoint.entries("b").eq([Exported { key: &[263], fact, log_nodes: 20 }]));
        assert_eq!(checkpoint.file(), sample);
        for at in 0..sample.len() {
            let changed = [&sample[..at], &[sample[at] ^ 2], &sample[at + 1..]].concat();
            assert!(checkpoint.read(&changed).is_err() && checkpoint.read(&sample[..at]).is_err());
        }
        let refusal = Checkpoint::new("othello", 2).read(&sample).unwrap_err();
        assert_eq!(refusal.to_string(), r#"it is a checkpoint of "connect", not of "othello""#);
    }

    #[test]
    fn when_it_is_full_the_cheapest_entries_of_all_positions_go() {
        let (key, mut checkpoint) =
            (vec![0; MOST_WORDS / 4 - 1], Checkpoint::new("toy", MOST_WORDS / 4 - 1));
        for (fen, costs) in [("a", [11, 12, 20]), ("b", [13, 14, 15])] {
            checkpoint.set_entries(fen, |least, visit| {
                let fact = Fact { bounds: Bounds::exactly(0), best: None, selectivity: 0 };
                for log_nodes in costs.into_iter().filter(|&cost| cost >= least) {
                    visit(Exported { key: &key, fact, log_nodes });
                }
            });
        }
        let costs = |fen| checkpoint.entries(fen).map(|it| it.log_nodes).collect::<Vec<_>>();
        assert_eq!((costs("a"), costs("b")), (vec![20], vec![13, 14, 15]));
    }
}
