//! The part of an event that one run plays: all of it, a shard, or the block of a planned task.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::number;

const MAX_SHARDS: u64 = 100_000;

/// Shard `index` of `count`. It plays the pairs numbered `index - 1`, `index - 1 + count`, and so
/// on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

/// The consecutive pairs from `first` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub first: u64,
    pub end: u64,
}

/// Every `step`th pair from `first` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub first: u64,
    pub step: u64,
    pub end: u64,
}

impl Share {
    pub const WHOLE: Self = Self { first: 0, step: 1, end: u64::MAX };

    pub fn holds(self, pair: u64) -> bool {
        (self.first..self.end).contains(&pair) && (pair - self.first).is_multiple_of(self.step)
    }

    /// How many games this share has among the event's first `pairs` pairs.
    pub fn games_among(self, pairs: u64) -> u64 {
        2 * pairs.min(self.end).saturating_sub(self.first).div_ceil(self.step)
    }
}

impl From<Shard> for Share {
    fn from(Shard { index, count }: Shard) -> Self {
        Self { first: index - 1, step: count, ..Self::WHOLE }
    }
}

impl From<Block> for Share {
    fn from(Block { first, end }: Block) -> Self {
        Self { first, step: 1, end }
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, self.end - 1) {
            (first, last) if first == last => write!(f, "pair {first}"),
            (first, last) => write!(f, "pairs {first} to {last}"),
        }
    }
}

impl Shard {
    /// The single shard of an event that is not divided.
    pub const ONLY: Self = Self { index: 1, count: 1 };

    pub(super) fn is_sound(self) -> bool {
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
