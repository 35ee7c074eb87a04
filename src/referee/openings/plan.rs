//! The user's choice of openings.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::formats::journal::settings::{OpeningFile, Settings};
use crate::referee::error::{Error, Failure};
use crate::referee::game::MoveList;
use crate::rules::MAX_MOVES;
use crate::rules::random::derive_seed;
use crate::text::number;

pub const SWAP2: &str = "swap2";

impl Settings {
    pub fn is_swap2(&self) -> bool {
        self.openings == SWAP2
    }
}

/// A sequence of draft openings. It ends early if the run is halted.
pub type Drafts<'a> = Box<dyn Iterator<Item = Result<MoveList, Failure>> + Send + 'a>;

/// The value of `--openings`. A length of `None` means the game's default length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpeningChoice {
    Random(Option<usize>),
    Balanced(Option<usize>),
    /// Every pair plays from the start position.
    None,
    /// The engines make each opening themselves, by the swap2 rule.
    Swap2,
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub struct OpeningPlan {
    pub choice: OpeningChoice,
    /// The number of plies at which a file's games are truncated, or the length of random openings.
    pub plies: Option<usize>,
    /// Whether a file's openings are shuffled, using the seed.
    pub shuffle: bool,
    /// The opening of a file with which play begins, counting from 1 after any shuffling.
    pub first: Option<usize>,
}

impl OpeningPlan {
    /// The plan that gave the openings of `settings`.
    pub fn of(settings: &Settings) -> Result<Self, Error> {
        let lost = "the journal does not say where its opening file is; give --openings";
        match (&settings.opening_file, settings.openings.parse().map_err(Error::Input)?) {
            (Some(OpeningFile { path, plies, shuffle, first }), _) => Ok(Self {
                choice: OpeningChoice::File(path.into()),
                plies: *plies,
                shuffle: *shuffle,
                first: *first,
            }),
            (None, OpeningChoice::File(_)) => Err(Error::input(lost)),
            (None, choice) => Ok(Self { choice, plies: None, shuffle: false, first: None }),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        if let OpeningChoice::File(path) = &self.choice { Some(path) } else { None }
    }

    /// The opening file's path and flags, for the journal to store.
    pub fn opening_file(&self) -> Option<OpeningFile> {
        let path = self.file()?.to_str().filter(|&path| path != "-")?.to_owned();
        Some(OpeningFile { path, plies: self.plies, shuffle: self.shuffle, first: self.first })
    }

    /// The length of random openings, from `--openings` or `--opening-plies`. The two must agree.
    pub(super) fn length(&self) -> Result<Option<usize>, Error> {
        match (&self.choice, self.plies) {
            (OpeningChoice::Random(Some(own)) | OpeningChoice::Balanced(Some(own)), other) => {
                let clash = "--openings and --opening-plies give different lengths";
                other
                    .is_none_or(|other| other == *own)
                    .then_some(Some(*own))
                    .ok_or(Error::input(clash))
            }
            (OpeningChoice::Random(_) | OpeningChoice::Balanced(_), Some(plies))
                if plies > MAX_MOVES =>
            {
                Err(Error::Input(format!(
                    "--opening-plies: drawn openings have at most {MAX_MOVES}"
                )))
            }
            (_, plies) => Ok(plies),
        }
    }

    /// Shuffles a file's openings if `--shuffle` was given. The order must never change between
    /// releases.
    pub(super) fn arrange<T>(&self, openings: &mut Vec<T>, seed: u64) {
        if self.shuffle {
            let keys = (0..).map(|place| derive_seed(seed, place));
            let mut keyed: Vec<(u64, T)> = keys.zip(openings.drain(..)).collect();
            keyed.sort_unstable_by_key(|&(key, _)| key);
            openings.extend(keyed.into_iter().map(|(_, opening)| opening));
        }
        let skipped = self.first.unwrap_or(1).saturating_sub(1).checked_rem(openings.len());
        openings.rotate_left(skipped.unwrap_or(0));
    }
}

impl FromStr for OpeningChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower_case = text.to_ascii_lowercase();
        let (kind, plies) = match lower_case.split_once(':') {
            Some((kind, plies)) => (kind, Some(plies)),
            None => (lower_case.as_str(), None),
        };
        let length = || plies.map(|plies| number(plies, 0..=MAX_MOVES)).transpose();
        Ok(match (kind, plies) {
            ("none", None) => Self::None,
            (SWAP2, None) => Self::Swap2,
            ("default", None) | ("random", _) => Self::Random(length()?),
            ("balanced", _) => Self::Balanced(length()?),
            _ => Self::File(text.into()),
        })
    }
}
