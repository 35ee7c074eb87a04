//! An engine's settings, as a journal records them.

use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::text::seconds_as_millis;

/// The protocol that an engine speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Proto {
    #[default]
    Plyline,
    Ugi,
    Uci,
    Gtp,
    Nboard,
    Gomocup,
}

/// A clock for the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u64,
    pub increment_ms: u64,
}

/// What bounds a player's thinking. The first limit reached ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub movetime_ms: Option<u64>,
    pub tc: Option<TimeControl>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// How to start an engine and what to tell it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineConfig {
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    pub dir: Option<String>,
    pub proto: Proto,
    pub limits: Limits,
    /// Names and values, in the order in which they are sent.
    pub options: Vec<(String, String)>,
    /// This engine's own allowance of forfeits, in place of the shared one.
    pub max_faults: Option<u64>,
}

impl Limits {
    pub fn movetime(&self) -> Option<Duration> {
        self.movetime_ms.map(Duration::from_millis)
    }

    /// The limits that are set, each as it is written on the command line.
    pub fn as_settings(&self) -> Vec<String> {
        let settings = [
            self.movetime_ms.map(|millis| format!("movetime={millis}")),
            self.tc.map(|tc| format!("tc={tc}")),
            self.depth.map(|depth| format!("depth={depth}")),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
        ];
        settings.into_iter().flatten().collect()
    }
}

impl std::fmt::Display for TimeControl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}+{}", self.base_ms as f64 / 1000.0, self.increment_ms as f64 / 1000.0)
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds_as_millis(base, 0.001), seconds_as_millis(increment, 0.0)) {
            (Ok(base_ms), Ok(increment_ms)) => Ok(Self { base_ms, increment_ms }),
            _ => {
                Err("expected SECONDS[+INCREMENT] such as 10+0.1, from 0.001 to 1000000".to_owned())
            }
        }
    }
}
