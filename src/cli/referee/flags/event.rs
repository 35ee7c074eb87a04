//! The flags of `match` and `tournament`, and the settings of an event that they make.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use rand::TryRng;
use rand::rngs::SysRng;

use super::engines::EngineArgs;
use super::game::GameArgs;
use super::reports::OutputArgs;
use crate::formats::journal;
use crate::formats::journal::settings::{Event, Gates, MAX_GAMES, Settings, Shard};
use crate::output::Claims;
use crate::referee::console::warn;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::openings::OpeningChoice;
use crate::referee::process::builds;
use crate::text::{MAX_MILLIS, duration, number};

const MAX_CONCURRENCY: usize = 256;
const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 100_000;

#[derive(Args, Debug)]
pub struct EventArgs {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    engines: EngineArgs,
    /// Most games between two engines, in pairs [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 2..=MAX_GAMES))]
    games: Option<u64>,
    /// Games at once, up to 256
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = |text: &str| number(text, 1..=MAX_CONCURRENCY))]
    concurrency: usize,
    /// Where pairs begin [default: distinct random openings that suit the game]
    #[arg(long, value_name = "FILE|random:PLIES|none")]
    openings: Option<OpeningChoice>,
    /// Fixes the openings and the engines' seeds [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Grace past a time limit
    #[arg(long, value_name = "MS", default_value_t = 250, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    margin: u64,
    /// Longest wait for any answer that has no time limit of its own
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = duration)]
    stall: Duration,
    /// Stop after this much wall time, and judge the games that were finished
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Record each game as it ends, as JSON Lines
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Go on from the journal, if it exists
    #[arg(long, requires = "journal")]
    resume: bool,
    /// Play only the I-th of N shares of the pairs, leaving the gates to `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep every line to and from the engines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl EventArgs {
    pub fn run(self, event: Event, gates: Gates) -> Result<ExitCode, Error> {
        let choice = self.openings.clone().unwrap_or_default();
        self.vet_files()?;
        let engines = self.engines.configs(if event == Event::Match { 2 } else { 0 })?;
        let inputs = engines.iter().flat_map(builds::files).chain(choice.file().map(Into::into));
        let mut claims = Claims::reading(inputs);
        let run = Run {
            concurrency: self.concurrency,
            journal: self.journal.as_deref().map(|path| claims.journal(path)).transpose()?,
            resume: self.resume,
            log: claims.optional(self.log.as_deref())?,
            halt: Arc::new(Halt::after(self.time_limit)),
            outputs: self.outputs.claim(&mut claims)?,
        };
        let seed = self.seed()?;
        let openings = choice.open(&self.game.start, seed, &run.halt)?;
        let games = self.games.unwrap_or(if gates.sprt.is_some() {
            DEFAULT_SPRT_GAMES
        } else {
            DEFAULT_GAMES
        });
        if games % 2 == 1 {
            warn(format_args!("games are played in pairs, so --games {games} plays {}", games - 1));
        }
        let settings = Settings {
            game: self.game.start.spec().to_owned(),
            event,
            engines,
            games: games / 2 * 2,
            openings: openings.identity.clone(),
            seed,
            margin_ms: self.margin,
            stall_ms: self.stall.as_millis() as u64,
            gates,
            shard: self.shard,
        };
        settings.validate().map_err(Error::Input)?;
        run.play(&settings, openings)
    }

    fn vet_files(&self) -> Result<(), Error> {
        if let Some(path) = self.begun_journal().filter(|_| !self.resume) {
            let advice = "add --resume to go on from it, or name another file";
            return Err(Error::Input(format!("the journal {} exists; {advice}", path.display())));
        }
        if self.journal.iter().chain(&self.log).any(|path| path == Path::new("-")) {
            return Err(Error::input("--journal and --log need a file, not -"));
        }
        Ok(())
    }

    fn begun_journal(&self) -> Option<&Path> {
        let holds_something =
            |path: &&Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        self.journal.as_deref().filter(holds_something)
    }

    fn seed(&self) -> Result<u64, Error> {
        let recorded = match self.begun_journal() {
            Some(path) => journal::read_settings(path)?.map(|settings| settings.seed),
            None => None,
        };
        // Shards must agree without talking to each other.
        self.seed.or(recorded).or(self.shard.map(|_| 0)).map_or_else(fresh_seed, Ok)
    }
}

/// A seed short enough to type, and for any JSON reader to hold exactly.
pub fn fresh_seed() -> Result<u64, Error> {
    SysRng
        .try_next_u32()
        .map(u64::from)
        .map_err(|error| Error::Input(format!("give --seed: {error}")))
}
