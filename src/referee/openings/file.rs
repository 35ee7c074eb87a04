//! Openings from a file, which is checked whole before play.

use std::collections::HashMap;
use std::path::Path;

use super::Openings;
use crate::api::Board;
use crate::formats::Source;
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::game::history::History;
use crate::rules::Move;
use crate::rules::random::derive_seed;

const MAX_ERRORS_SHOWN: usize = 20;

/// An opening in little memory, since files hold millions.
struct Stored {
    fen: Option<Box<str>>,
    moves: Box<[Move]>,
}

pub fn read(path: &Path, start: &Board) -> Result<Openings, Error> {
    let source = Source::open(path).map_err(Error::input)?;
    let (mut stored, mut errors) = (Vec::new(), Vec::new());
    let mut first_lines = HashMap::new();
    let mut first_repeat = None;
    for record in source.records(start) {
        match record {
            Err(error) => errors.push(error.to_string()),
            Ok(record) if record.board.outcome().is_some() => {
                let place = format!("{}:{}", source.name(), record.line);
                errors.push(format!("{place}: the game is already over, so it is no opening"));
            }
            Ok(record) => {
                if let Some(earlier) = first_lines.insert(record.board.canonical_key(), record.line)
                {
                    first_repeat.get_or_insert((record.line, earlier));
                }
                stored.push(Stored { fen: record.fen.map(Box::from), moves: record.moves.into() });
            }
        }
        if errors.len() == MAX_ERRORS_SHOWN {
            errors.push("the rest of the file was not read".to_owned());
            break;
        }
    }
    if stored.is_empty() && errors.is_empty() {
        errors.push(format!("{} holds no openings", source.name()));
    }
    if !errors.is_empty() {
        return Err(Error::Input(errors.join("\n")));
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
    let start = start.clone();
    Ok(Openings {
        identity: format!("file:{}:{:016x}", stored.len(), digest(&stored, &start)),
        have_fens: stored.iter().any(|opening| opening.fen.is_some()),
        sequence: Box::new(stored.into_iter().map_while(move |opening| opening.replay(&start))),
    })
}

impl Stored {
    /// Never `None`, as the reader has checked the fen.
    fn replay(self, start: &Board) -> Option<History> {
        History::replay(start, self.fen.map(String::from), &self.moves).ok()
    }
}

/// A hash of the openings in their plain form, the same on every machine and in every release.
fn digest(openings: &[Stored], game: &Board) -> u64 {
    let absorb =
        |hash, word: &str| word.bytes().chain([b' ']).map(u64::from).fold(hash, derive_seed);
    openings.iter().fold(0, |hash, opening| {
        let hash = absorb(hash, opening.fen.as_deref().unwrap_or("startpos"));
        opening.moves.iter().fold(hash, |hash, &mv| absorb(hash, &game.format_move(mv)))
    })
}
