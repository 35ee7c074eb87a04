//! What the manager's `INFO` lines set: the rule, the limits of a search, and the engine's resources.

use std::collections::BTreeMap;
use std::time::Duration;

use super::super::UNTIMED_MOVE;
use crate::protocol::gomocup::{
    EXACTLY_FIVE, FREESTYLE, Key, OTHER_RULES, RENJU, UNLIMITED, YIXIN_RENJU,
};
use crate::search::Limits;
use crate::server::settings::{HASH_MIB, Settings, THREADS};
use crate::server::state::Server;

/// The memory that the process needs apart from its hash tables.
const RESERVED_MIB: u64 = 12;

pub struct Info {
    /// The last value of each key. `INFO` gets no reply, so a bad value is reported when the next
    /// move is requested.
    values: BTreeMap<Key, Result<u64, String>>,
    /// The value of `--hash`, which holds unless the manager sets `hash_size`.
    hash_mib: usize,
    /// Whether the manager has used one of Yixin's commands. It then numbers the rules as Yixin does.
    pub is_yixin: bool,
}

impl Info {
    pub fn new(server: &Server) -> Self {
        let values =
            BTreeMap::from([(Key::Rule, Ok(server.board.gomocup_rule().unwrap_or(FREESTYLE)))]);
        Self { values, hash_mib: server.settings().hash_mib, is_yixin: false }
    }

    pub fn set(&mut self, key: Key, value: Result<u64, String>) {
        self.values.insert(key, value);
    }

    fn value(&self, key: Key) -> Option<u64> {
        self.values.get(&key)?.as_ref().ok().copied()
    }

    /// Fails if there is a value that the engine cannot obey.
    pub fn check(&self) -> Result<(), String> {
        self.values.values().try_for_each(|value| value.clone().map(drop))?;
        match self.value(Key::MaxMemory) {
            Some(bytes @ 1..) if bytes >> 20 < RESERVED_MIB => Err(format!(
                "max_memory must be at least {} bytes, not {bytes}",
                RESERVED_MIB << 20
            )),
            _ => self.rule().map(drop),
        }
    }

    pub fn rule(&self) -> Result<u64, String> {
        match self.value(Key::Rule).unwrap_or(FREESTYLE) {
            YIXIN_RENJU if self.is_yixin => Ok(RENJU),
            rule @ (FREESTYLE | EXACTLY_FIVE | RENJU) => Ok(rule),
            rule => {
                let named = OTHER_RULES.iter().rfind(|(bit, _)| rule & bit != 0);
                let name = named.map_or("unknown", |(_, name)| name);
                Err(format!(
                    "rule {rule} ({name}) is not played; only 0 (five or more), 1 (exactly five) and 4 (renju) are"
                ))
            }
        }
    }

    /// The server's settings, with the memory and the threads that the manager allows.
    pub fn settings(&self, server: &Server) -> Settings {
        let mut settings = server.settings().clone();
        let mut hash_mib = self.value(Key::HashSize).map_or(self.hash_mib as u64, |kib| kib >> 10);
        if let Some(bytes @ 1..) = self.value(Key::MaxMemory) {
            hash_mib = hash_mib.min((bytes >> 20).saturating_sub(RESERVED_MIB) / 4 * 3);
        }
        settings.hash_mib = hash_mib.clamp(1, *HASH_MIB.end() as u64) as usize;
        if let Some(threads) = self.value(Key::ThreadNum) {
            settings.threads = threads.clamp(1, *THREADS.end() as u64) as usize;
        }
        settings
    }

    pub fn restart_clock(&mut self) {
        self.values.remove(&Key::TimeLeft);
    }

    /// Takes `spent` off the clock, since not every manager sends `time_left`.
    pub fn charge(&mut self, spent: Duration) {
        if let Some(left) = self.time_left() {
            self.set(Key::TimeLeft, Ok(left.saturating_sub(spent.as_millis() as u64)));
        }
    }

    fn time_left(&self) -> Option<u64> {
        match self.value(Key::TimeoutMatch) {
            Some(0) => None,
            whole => self.value(Key::TimeLeft).or(whole).filter(|&left| left < UNLIMITED),
        }
    }

    pub fn limits(&self, server: &Server) -> Limits {
        let time = |key| self.value(key).filter(|&ms| ms < UNLIMITED).map(Duration::from_millis);
        let bound = |key| self.value(key).filter(|&bound| bound > 0);
        let increment = time(Key::TimeIncrement).unwrap_or_default();
        let overhead = server.settings().move_overhead();
        let limits = Limits {
            // `timeout_turn` is a hard deadline, so keep the move overhead in reserve.
            movetime: time(Key::TimeoutTurn).map(|turn| turn - overhead.min(turn / 2)),
            clock: self
                .time_left()
                .map(|ms| server.clock(Duration::from_millis(ms), increment, None)),
            depth: bound(Key::MaxDepth).map(|depth| depth.min(u16::MAX.into()) as u32),
            nodes: bound(Key::MaxNode),
        };
        if limits == Limits::default() {
            Limits { movetime: Some(UNTIMED_MOVE), ..limits }
        } else {
            limits
        }
    }
}
