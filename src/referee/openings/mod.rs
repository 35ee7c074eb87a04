//! Where each pair of games begins.

mod file;
mod random;

use std::path::PathBuf;
use std::str::FromStr;

use random::RandomOpenings;
pub use random::random_move;

use super::error::Error;
use super::history::History;
use super::words::number;
use crate::games::Board;
use crate::rules::MAX_MOVES;

/// The value of `--openings`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum OpeningChoice {
    /// Random, with as many moves as suit the game.
    #[default]
    Default,
    Random(usize),
    /// Every pair plays from the start position.
    None,
    File(PathBuf),
}

/// A run's openings, in order. The same choice and seed give the same ones.
pub struct Openings {
    /// What stands for them in a journal's settings.
    pub identity: String,
    pub have_fens: bool,
    pub sequence: Box<dyn Iterator<Item = History> + Send>,
}

impl OpeningChoice {
    /// Checks a file whole, and that there is at least one opening.
    pub fn open(&self, start: &Board, seed: u64) -> Result<Openings, Error> {
        let from_start =
            |identity: String, sequence| Openings { identity, have_fens: false, sequence };
        let (identity, openings) = match self {
            Self::File(path) => return file::read(path, start),
            Self::None => {
                let start = History::new(start.clone(), None);
                return Ok(from_start("none".to_owned(), Box::new(std::iter::repeat(start))));
            }
            Self::Default => ("default".to_owned(), RandomOpenings::to_suit(start, seed)),
            Self::Random(plies) => {
                (format!("random:{plies}"), RandomOpenings::of_length(start, *plies, seed))
            }
        };
        let mut openings = openings.peekable();
        if openings.peek().is_none() {
            return Err(Error::Input(format!(
                "--openings {identity}: every such opening of {} is over or decided by a short tactic; \
                 use fewer plies, a file, or --openings none",
                start.spec()
            )));
        }
        Ok(from_start(identity, Box::new(openings)))
    }
}

impl FromStr for OpeningChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower_case = text.to_ascii_lowercase();
        Ok(match (lower_case.as_str(), lower_case.strip_prefix("random:")) {
            ("none", _) => Self::None,
            ("default" | "random", _) => Self::Default,
            (_, Some(plies)) => Self::Random(number(plies, 0..=MAX_MOVES)?),
            _ => Self::File(text.into()),
        })
    }
}
