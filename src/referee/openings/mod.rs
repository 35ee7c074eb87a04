//! Where each pair of games begins.

mod file;
mod random;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use random::RandomOpenings;
pub use random::random_move;

use super::error::Error;
use super::game::history::History;
use super::halt::Halt;
use super::results::tally::Tally;
use super::results::verdict::Extent;
use crate::api::Board;
use crate::formats::journal::settings::{Settings, Shard};
use crate::rules::MAX_MOVES;
use crate::text::number;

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

/// Openings in order. Drawing one may take a while, so it ends early if its run is halted.
pub type Sequence = Box<dyn Iterator<Item = History> + Send>;

/// A run's openings, in order. The same choice and seed give the same ones.
pub struct Openings {
    /// What stands for them in a journal's settings.
    pub identity: String,
    pub have_fens: bool,
    pub sequence: Sequence,
}

impl OpeningChoice {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Checks a file whole, and that there is at least one opening.
    pub fn open(&self, start: &Board, seed: u64, halt: &Arc<Halt>) -> Result<Openings, Error> {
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
        let mut openings = openings.until(halt).peekable();
        if openings.peek().is_none() && !halt.is_set() {
            return Err(Error::Input(format!(
                "--openings {identity}: every such opening of {} is over or decided by a short tactic; \
                 use fewer plies, a file, or --openings none",
                start.spec()
            )));
        }
        Ok(from_start(identity, Box::new(openings)))
    }
}

/// Tells `tally` if a journal's random openings ran out where its games end, or within the next
/// pair of each shard. A journal does not record that, so they are drawn again.
pub fn find_end(settings: &Settings, share: Shard, tally: &mut Tally) -> Result<(), Error> {
    let choice = settings.openings.parse().map_err(Error::Input)?;
    let is_random = matches!(choice, OpeningChoice::Default | OpeningChoice::Random(_));
    if !is_random || Extent::of(tally) == Extent::Whole {
        return Ok(());
    }
    let pairs = tally.last_index().map_or(0, |index| index / 2 + 1);
    let per_opening = tally.pairings.len() as u64;
    let wanted = (pairs + share.count).div_ceil(per_opening);
    // No honest journal is this sparse, and its last index could keep us drawing for hours.
    if wanted / share.count > tally.games() + 1000 {
        return Ok(());
    }
    let openings = choice.open(&settings.start()?, settings.seed, &Arc::default())?;
    let found = openings.sequence.take(wanted as usize).count() as u64;
    if found < wanted && found * per_opening >= pairs {
        tally.end_openings_at(found);
    }
    Ok(())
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
