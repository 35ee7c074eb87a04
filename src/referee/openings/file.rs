//! Openings from a file, which is checked whole before play.

use std::collections::HashMap;
use std::path::Path;

use super::plan::OpeningPlan;
use crate::api::Board;
use crate::formats::{Problems, Record, Source};
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::game::MoveList;
use crate::referee::game::history::History;
use crate::rules::Move;
use crate::rules::random::derive_seed;

pub struct Book {
    start: Board,
    stored: Vec<Stored>,
}

/// An opening stored compactly, since a file may hold millions.
struct Stored {
    fen: Option<Box<str>>,
    moves: Box<[Move]>,
}

impl Book {
    pub fn read(path: &Path, start: &Board, plan: &OpeningPlan, seed: u64) -> Result<Self, Error> {
        let source = Source::open(path).map_err(Error::input)?;
        let (mut stored, mut problems) = (Vec::new(), Problems::default());
        let mut first_lines = HashMap::new();
        let mut first_repeat = None;
        for record in source.records(start) {
            match record.map(|record| cut(record, start, plan.plies)) {
                Err(error) => problems.add(error),
                Ok(Record { board, line, .. }) if board.outcome().is_some() => {
                    let name = source.name();
                    problems.add(format_args!(
                        "{name}:{line}: the game is already over, so it is no opening"
                    ));
                }
                Ok(Record { board, line, fen, moves, .. }) => {
                    if let Some(earlier) = first_lines.insert(board.canonical_key(), line) {
                        first_repeat.get_or_insert((line, earlier));
                    }
                    stored.push(Stored { fen: fen.map(Box::from), moves: moves.into() });
                }
            }
        }
        problems.into_result().map_err(Error::Input)?;
        if stored.is_empty() {
            return Err(Error::Input(format!("{} holds no openings", source.name())));
        }
        if let Some((line, earlier)) = first_repeat {
            warn(format_args!(
                "{}:{line}: repeats the position of line {earlier}, up to symmetry; \
                 {} of the {} openings are repeats, and all are played",
                source.name(),
                stored.len() - first_lines.len(),
                stored.len(),
            ));
        }
        plan.arrange(&mut stored, seed);
        Ok(Self { start: start.clone(), stored })
    }

    pub fn has_fens(&self) -> bool {
        self.stored.iter().any(|opening| opening.fen.is_some())
    }

    pub fn openings(&self) -> impl Iterator<Item = MoveList> + Send {
        self.stored.iter().map(|Stored { fen, moves }| MoveList {
            fen: fen.as_deref().map(str::to_owned),
            moves: self.start.format_moves(moves),
        })
    }
}

fn cut(mut record: Record, start: &Board, plies: Option<usize>) -> Record {
    if let Some(plies) = plies.filter(|&plies| plies < record.moves.len()) {
        record.moves.truncate(plies);
        // This cannot fail: the file's reader has already checked the fen.
        if let Ok(history) = History::replay(start, record.fen.clone(), &record.moves) {
            record.board = history.board().clone();
        }
    }
    record
}

/// Identifies a set of openings by their count and a hash. It must never change between releases.
pub fn identity(openings: impl Iterator<Item = MoveList>) -> String {
    let absorb =
        |hash, word: &str| word.bytes().chain([b' ']).map(u64::from).fold(hash, derive_seed);
    let (count, digest) = openings.fold((0, 0), |(count, hash), MoveList { fen, moves }| {
        let hash = absorb(hash, fen.as_deref().unwrap_or("startpos"));
        (count + 1u64, moves.iter().fold(hash, |hash, word| absorb(hash, word)))
    });
    format!("file:{count}:{digest:016x}")
}
