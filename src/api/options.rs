//! How an engine or a solver is set up, and how it is stopped.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Error;
pub use crate::agents::level::{FULL_LEVEL, LEVELS};
use crate::search::{Limits, Task};

pub const DEFAULT_AGENT: &str = "best";
pub const DEFAULT_HASH_MIB: usize = 64;
pub const HASH_MIB: RangeInclusive<usize> = 1..=65_536;
pub const THREADS: RangeInclusive<usize> = 1..=256;

/// The settings of an [`Engine`](super::Engine) or a [`Solver`](super::Solver).
///
/// ```
/// let mut options = plyline::Options::default();
/// options.threads = 2;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The spec of the agent that chooses an engine's moves; `plyline list` shows the agents. The
    /// default is `best`.
    pub agent: String,
    /// The strength of `best`, from 1 to 10. The default is 10, full strength.
    pub level: usize,
    /// Memory for tables, from 1 to 65,536 MiB. The default is 64.
    pub hash_mib: usize,
    /// Threads that search, from 1 to 256. The default is 1.
    pub threads: usize,
    /// Fixes every random choice. The default is 0.
    pub seed: u64,
    /// Whether the built-in books of proven moves are used. The default is true.
    pub proof_book: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            agent: DEFAULT_AGENT.to_owned(),
            level: FULL_LEVEL,
            hash_mib: DEFAULT_HASH_MIB,
            threads: 1,
            seed: 0,
            proof_book: true,
        }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<(), Error> {
        for (name, value, range) in [
            ("hash_mib", self.hash_mib, HASH_MIB),
            ("threads", self.threads, THREADS),
            ("level", self.level, LEVELS),
        ] {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                let cause = format!("{name} must be from {least} to {most}, not {value}");
                return Err(Error::Options(cause));
            }
        }
        Ok(())
    }

    /// A silent task that starts now.
    pub(crate) fn task<'a>(&self, limits: &Limits, stop: &'a Stop) -> Task<'a> {
        let Self { threads, seed, proof_book, .. } = *self;
        Task { stop: &stop.0, threads, seed, proof_book, ..Task::new(limits.clone()) }
    }
}

/// Ends a search from another thread. Clones share one flag, which stays set once stopped.
#[derive(Clone, Debug, Default)]
pub struct Stop(pub(crate) Arc<AtomicBool>);

impl Stop {
    /// Ends every search that has this handle, within about a millisecond.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }
}
