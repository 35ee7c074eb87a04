//! The engine's options, which persist from game to game, and their ranges.

use std::ops::RangeInclusive;
use std::time::Duration;

pub use crate::api::options::{
    DEFAULT_AGENT, DEFAULT_HASH_MIB, FULL_LEVEL, HASH_MIB, LEVELS, THREADS,
};
use crate::protocol::native::{OptionKind, OptionLine, Reply};
use crate::rules::MAX_MOVES;
use crate::rules::notation::quoted;
use crate::text::number;

const MULTI_PV: RangeInclusive<usize> = 1..=MAX_MOVES;
const MOVE_OVERHEAD_MS: RangeInclusive<usize> = 0..=60_000;

/// The value of every option but the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub agent: String,
    pub hash_mib: usize,
    pub threads: usize,
    pub multi_pv: usize,
    pub move_overhead_ms: usize,
    pub seed: u64,
    pub proof_book: bool,
    pub own_book: bool,
    pub ponder: bool,
    pub level: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            agent: DEFAULT_AGENT.to_owned(),
            hash_mib: DEFAULT_HASH_MIB,
            threads: 1,
            multi_pv: 1,
            move_overhead_ms: 10,
            seed: 0,
            proof_book: true,
            own_book: false,
            ponder: false,
            level: FULL_LEVEL,
        }
    }
}

/// Why an option cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error(
        "unknown option {0} (choices: Game, Agent, Hash, Threads, MultiPV, Move Overhead, Seed, ProofBook, OwnBook, Ponder, Level)"
    )]
    Unknown(String),
    #[error("{name} must be {expected}, not {found}")]
    BadValue { name: &'static str, expected: String, found: String },
}

impl Settings {
    pub fn move_overhead(&self) -> Duration {
        Duration::from_millis(self.move_overhead_ms as u64)
    }

    /// These settings with one option changed. Its name may have any case and spacing.
    pub fn with(&self, name: &str, value: &str) -> Result<Self, SettingError> {
        let bad = |name, expected| SettingError::BadValue { name, expected, found: quoted(value) };
        let count = |name, range| number(value, range).map_err(|it| bad(name, it.expected));
        let flag = |name| {
            value.to_ascii_lowercase().parse().map_err(|_| bad(name, "true or false".to_owned()))
        };
        let mut new = self.clone();
        match name.split_whitespace().collect::<String>().to_ascii_lowercase().as_str() {
            "agent" => value.clone_into(&mut new.agent),
            "hash" => new.hash_mib = count("Hash", HASH_MIB)?,
            "threads" => new.threads = count("Threads", THREADS)?,
            "multipv" => new.multi_pv = count("MultiPV", MULTI_PV)?,
            "moveoverhead" => new.move_overhead_ms = count("Move Overhead", MOVE_OVERHEAD_MS)?,
            "seed" => {
                new.seed = number(value, 0..=u64::MAX).map_err(|it| bad("Seed", it.expected))?;
            }
            "proofbook" => new.proof_book = flag("ProofBook")?,
            "ownbook" => new.own_book = flag("OwnBook")?,
            "ponder" => new.ponder = flag("Ponder")?,
            "level" => new.level = count("Level", LEVELS)?,
            #[cfg(feature = "tuning")]
            name if super::tuning::is_parameter(name) => {
                new.agent = super::tuning::agent_with(&self.agent, name, value)
            }
            _ => return Err(SettingError::Unknown(quoted(name))),
        }
        Ok(new)
    }

    /// The `option` lines for the options that `wanted` accepts. Each lists its current value as
    /// its default.
    pub fn option_lines(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let spin = |default: usize, range: RangeInclusive<usize>| OptionKind::Spin {
            default: default as i128,
            min: *range.start() as i128,
            max: *range.end() as i128,
        };
        // `Seed` is a string option, because runners store a spin option's range in 32 bits.
        let seed = self.seed.to_string();
        let options = [
            ("Agent", OptionKind::String { default: &self.agent }),
            ("Hash", spin(self.hash_mib, HASH_MIB)),
            ("Threads", spin(self.threads, THREADS)),
            ("MultiPV", spin(self.multi_pv, MULTI_PV)),
            ("Move Overhead", spin(self.move_overhead_ms, MOVE_OVERHEAD_MS)),
            ("Seed", OptionKind::String { default: &seed }),
            ("ProofBook", OptionKind::Check { default: self.proof_book }),
            ("OwnBook", OptionKind::Check { default: self.own_book }),
            ("Ponder", OptionKind::Check { default: self.ponder }),
            ("Level", spin(self.level, LEVELS)),
        ];
        #[cfg(feature = "tuning")]
        let options = options.into_iter().chain(super::tuning::options());
        options
            .into_iter()
            .filter(|(name, _)| wanted(name))
            .map(|(name, kind)| Reply::Option(OptionLine { name, kind }).to_string())
            .collect()
    }
}
