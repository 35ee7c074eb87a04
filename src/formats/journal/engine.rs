//! An engine's settings, as a journal records them.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use super::time_control::TimeControl;
use crate::platform::command_line;
use crate::text::{MAX_MILLIS, printable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Proto {
    #[default]
    Plyline,
    Ugi,
    Uci,
    Uai,
    Gtp,
    Nboard,
    Gomocup,
}

impl Proto {
    /// Whether the protocol has `query`, by which an engine tells the rules of a generic game.
    pub fn has_queries(self) -> bool {
        matches!(self, Self::Plyline | Self::Ugi)
    }

    /// Whether the protocol has UCI's grammar, with its `go ponder` and its `pv`.
    pub fn is_like_uci(self) -> bool {
        matches!(self, Self::Plyline | Self::Ugi | Self::Uci | Self::Uai)
    }
}

/// The limits on an engine's search. It stops at whichever comes first.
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
    /// How many forfeits this engine may have. It overrides `--max-faults`.
    pub max_faults: Option<u64>,
    /// Extra time that this engine may take past its limit. It overrides `--margin`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin_ms: Option<u64>,
    /// Whether each game gets a fresh process.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restart: bool,
    /// Whether the engine thinks on its opponent's time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ponder: bool,
    /// The most resident memory that the engine and its child processes may use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<u64>,
    /// The base folder for the engine's relative paths, when an event is resumed from another
    /// folder.
    #[serde(skip)]
    pub home: Option<PathBuf>,
    /// Whether the referee chose the name, because the user gave none.
    #[serde(skip)]
    pub has_default_name: bool,
}

impl EngineConfig {
    /// Everything but the name, as it is written on the command line.
    pub fn as_settings(&self) -> Vec<String> {
        let command =
            command_line::join(self.command.iter().map(String::as_str)).unwrap_or_default();
        let proto =
            if self.proto == Proto::default() { None } else { self.proto.to_possible_value() };
        let single = [
            Some(format!("the command {command}")),
            self.dir.as_ref().map(|dir| format!("dir={dir}")),
            proto.map(|proto| format!("proto={}", proto.get_name())),
            self.max_faults.map(|count| format!("max-faults={count}")),
            self.margin_ms.map(|millis| format!("margin={millis}")),
            self.restart.then(|| "restart=on".to_owned()),
            self.ponder.then(|| "ponder=on".to_owned()),
            self.memory_mib.map(|mib| format!("memory={mib}")),
        ];
        let options = self.options.iter().map(|(name, value)| format!("option.{name}={value}"));
        single.into_iter().flatten().chain(self.limits.as_settings()).chain(options).collect()
    }

    /// Rejects values that the command line cannot produce, but an edited journal might hold.
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        let is_plain = |text: &String| *text == printable(text);
        let Limits { movetime_ms, tc, .. } = self.limits;
        let mut times = [movetime_ms, self.margin_ms].into_iter().flatten();
        if !is_plain(&self.name) {
            Err("an engine's name holds control characters")
        } else if self.options.iter().any(|(name, value)| !is_plain(name) || !is_plain(value)) {
            Err("an engine's option holds control characters")
        } else if times.any(|millis| millis > MAX_MILLIS) || tc.is_some_and(|tc| !tc.is_sound()) {
            Err("an engine's time is out of range")
        } else if self.command.is_empty() {
            Err("an engine has no command")
        } else {
            Ok(())
        }
    }
}

impl Limits {
    pub fn movetime(&self) -> Option<Duration> {
        self.movetime_ms.map(Duration::from_millis)
    }

    /// Whether the games depend on the speed of the machine.
    pub fn is_timed(&self) -> bool {
        self.movetime_ms.is_some() || self.tc.is_some()
    }

    /// Adopts the `recorded` clock if it is written the same way on a command line as this one, so
    /// that a resumed match keeps its clock.
    pub fn adopt_clock(&mut self, recorded: Self) {
        if self.tc.zip(recorded.tc).is_some_and(|(own, recorded)| own.is_written_as(recorded)) {
            self.tc = recorded.tc;
        }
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
