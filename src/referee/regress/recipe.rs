//! How an engine is built and run in the copy of any revision.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::build::Builder;
use super::contestants::Contestants;
use super::git::{Repository, Revision};
use super::trial::Trial;
use crate::formats::journal::engine::{EngineConfig, Limits, Proto};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::{cache, dialects};
use crate::rules::random::derive_seed;

/// A node limit makes the result the same on any machine.
const DEFAULT_NODES: u64 = 5000;
const DEFAULT_MOVETIME_MS: u64 = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The shell command, if there is anything to build.
    build: Option<String>,
    pub engine: EngineConfig,
    /// Whether the user accepts a change that the match does not test (`--accept-untested`).
    pub accepts_untested: bool,
}

impl Recipe {
    /// Gives the engine a default limit if it has none.
    pub fn new(build: Option<String>, mut engine: EngineConfig, accepts_untested: bool) -> Self {
        let EngineConfig { limits, proto, .. } = &mut engine;
        match proto {
            _ if *limits != Limits::default() => {}
            Proto::Plyline | Proto::Ugi | Proto::Uci | Proto::Uai => {
                limits.nodes = Some(DEFAULT_NODES)
            }
            _ => limits.movetime_ms = Some(DEFAULT_MOVETIME_MS),
        }
        Self { build, engine, accepts_untested }
    }

    /// Names the first flag that differs.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let flags = [
            ("--build", self.build != other.build),
            ("--run", self.engine.command != other.engine.command),
            ("--each", self.engine != other.engine),
            ("--accept-untested", self.accepts_untested != other.accepts_untested),
        ];
        flags.iter().find(|it| it.1).map(|(flag, _)| format!("{flag} is different"))
    }

    /// A name for this recipe that is the same in every run.
    pub(super) fn digest(&self) -> String {
        let words = self.build.iter().cloned().chain(self.engine.as_settings());
        let bytes = words.flat_map(|word| word.into_bytes().into_iter().chain([0]));
        format!("{:016x}", bytes.map(u64::from).fold(0, derive_seed))
    }

    /// Runs those checks on `trials` that need neither a repository nor a build.
    pub(super) fn check(&self, trials: &[Trial]) -> Result<(), Error> {
        for Trial { settings, openings, .. } in trials {
            let mut settings = settings.clone();
            settings.engines = ["new", "base"]
                .map(|name| EngineConfig { name: name.to_owned(), ..self.engine.clone() })
                .into();
            settings.validate().map_err(Error::Input)?;
            dialects::check_support(
                &settings.engines[0],
                &settings.game_spec()?,
                openings.have_fens,
            )?;
        }
        if let Some(dir) = self.engine.dir.as_ref().filter(|dir| Path::new(dir).has_root()) {
            return Err(Error::Input(format!(
                "dir={dir} is in neither build; give it from the repository's root"
            )));
        }
        Ok(())
    }

    /// Builds the new revision and the base, in the folder `shelves` or else in the cache.
    pub fn build(
        &self,
        repository: Repository,
        revisions: [Revision; 2],
        shelves: Option<&Path>,
        console: Console,
        halt: &Halt,
    ) -> Result<Contestants, Error> {
        let shelves = shelves.map_or_else(|| cache::folder("builds"), |it| Ok(it.to_owned()))?;
        std::fs::create_dir_all(&shelves).map_err(Error::file("make the folder", &shelves))?;
        let builder = Builder { command: self.build.as_deref(), shelves: &shelves, console, halt };
        Contestants::build(repository, revisions, self.engine.clone(), &builder)
    }
}
