//! Everything that decides which games are played and how they are judged: a journal's first line.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::engine::EngineConfig;
use crate::api::Board;
use crate::rules::spec::SpecError;
use crate::stats::Sprt;
use crate::text::{number, printable};

pub const MAX_GAMES: u64 = 1_000_000_000;
const MAX_ENGINES: usize = 32;
const MAX_SHARDS: u64 = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The game's spec.
    pub game: String,
    pub event: Event,
    pub engines: Vec<EngineConfig>,
    /// The most games between any two engines; even.
    pub games: u64,
    /// `default`, `random:PLIES`, `none`, or `file:` and a digest of the file's positions.
    pub openings: String,
    pub seed: u64,
    pub margin_ms: u64,
    pub stall_ms: u64,
    pub gates: Gates,
    pub shard: Option<Shard>,
}

/// Who plays whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Match,
    RoundRobin,
    /// The first engine against each of the others.
    Gauntlet,
}

/// What decides the exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gates {
    pub sprt: Option<Sprt>,
    pub min_score: Option<f64>,
    /// Forfeits tolerated among the engines that have no allowance of their own.
    pub max_faults: u64,
}

/// The share of the pairs whose numbers leave `index - 1` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Settings {
    /// Refuses what no command line gives, but an edited journal might.
    pub fn validate(&self) -> Result<(), String> {
        let require = |holds: bool, rule: &str| holds.then_some(()).ok_or_else(|| rule.to_owned());
        let engines = self.engines.len();
        if self.event == Event::Match {
            require(engines == 2, "a match needs two engines: give --engine twice, or not at all")?;
        } else {
            let rule = format!("a tournament needs 2 to {MAX_ENGINES} engines");
            require((2..=MAX_ENGINES).contains(&engines), &rule)?;
            require(!self.gates.judge_strength(), "--sprt and --min-score are for a match")?;
        }
        for (place, EngineConfig { name, .. }) in self.engines.iter().enumerate() {
            require(*name == printable(name), "an engine's name holds control characters")?;
            let is_new = self.engines[..place].iter().all(|earlier| earlier.name != *name);
            require(is_new, "two engines have one name")?;
        }
        require((2..=MAX_GAMES).contains(&self.games), "the number of games is out of range")?;
        require(self.games.is_multiple_of(2), "the number of games is odd")?;
        let is_score = |score| (0.0..=1.0).contains(&score);
        require(self.gates.min_score.is_none_or(is_score), "min_score is not from 0 to 1")?;
        let is_plain = |text: &String| *text == printable(text);
        require(is_plain(&self.game) && is_plain(&self.openings), "it holds control characters")?;
        require(self.share().is_sound(), "the shard is out of range")?;
        self.gates.sprt.map_or(Ok(()), |sprt| sprt.validate()).map_err(|it| it.to_string())?;
        self.start().map(drop).map_err(|it| it.to_string())
    }

    pub fn start(&self) -> Result<Board, SpecError> {
        Board::open(&self.game)
    }

    /// The places on the command line of the engines that meet. Pair `p` is played by entry
    /// `p % len` from opening `p / len`, so that all engines play the same openings.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.engines.len();
        let hosts = if self.event == Event::RoundRobin { count } else { 1 };
        (0..hosts).flat_map(|host| (host + 1..count).map(move |guest| [host, guest])).collect()
    }

    /// The pairs of the whole event, in all shards.
    pub fn total_pairs(&self) -> u64 {
        self.games / 2 * self.pairings().len() as u64
    }

    pub fn share(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    /// The games of this shard, if nothing ends it early.
    pub fn planned_games(&self) -> u64 {
        self.share().games_among(self.total_pairs())
    }

    /// The number of openings, if they come from a file.
    pub fn openings_in_file(&self) -> Option<u64> {
        self.openings.strip_prefix("file:")?.split(':').next()?.parse().ok()
    }

    /// Names the first setting in which `self` and `other` differ, with its two values.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [own, other] = [self, other].map(|it| serde_json::to_value(it).unwrap_or_default());
        first_difference("", &own, &other).map(|text| printable(&text))
    }
}

fn first_difference(path: &str, a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        _ if a == b => None,
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .find_map(|(key, value)| first_difference(&format!("{path}.{key}"), value, &b[key])),
        (Value::Array(a), Value::Array(b)) if path == ".engines" && a.len() == b.len() => (1..)
            .zip(a.iter().zip(b))
            .find_map(|(place, (a, b))| first_difference(&format!("engine {place}"), a, b)),
        _ => Some(format!("{} is {a}, not {b}", path.trim_start_matches('.'))),
    }
}

impl Gates {
    pub fn judge_strength(&self) -> bool {
        self.sprt.is_some() || self.min_score.is_some()
    }
}

impl Shard {
    pub fn holds(self, pair: u64) -> bool {
        pair % self.count == self.index - 1
    }

    /// How many games of the first `pairs` pairs it holds.
    pub fn games_among(self, pairs: u64) -> u64 {
        2 * pairs.saturating_sub(self.index - 1).div_ceil(self.count)
    }

    fn is_sound(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let part = |text| number(text, 1..=MAX_SHARDS).ok();
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: part(index)?, count: part(count)? }));
        shard.filter(|shard| shard.is_sound()).ok_or_else(|| {
            format!("expected I/N such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
