//! The `suite` subcommand.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::flags::{EngineArgs, FaultArgs, GameArgs, OutputArgs};
use crate::formats::journal::Secrets;
use crate::output::{Claims, Kind};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::halt::Halt;
use crate::referee::process::builds;
use crate::referee::process::connection::Context;
use crate::referee::process::system::Supervisor;
use crate::referee::suite::{Suite, Terms};
use crate::text::{MAX_MILLIS, duration, number, setting};

#[derive(Args, Debug)]
pub struct SuiteArgs {
    /// The positions, in any form that the engine reads; - is standard input
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    engines: EngineArgs,
    /// Fail unless it is right in this share of the positions, from 0 to 1
    #[arg(long, value_name = "FRACTION", value_parser = |text: &str| number(text, 0.0..=1.0))]
    min_score: Option<f64>,
    #[command(flatten)]
    faults: FaultArgs,
    /// The most nodes to spend on solving a position that has no answer in the file
    #[arg(long, value_name = "N", default_value_t = 100_000_000, value_parser = |text: &str| number(text, 1..=u64::MAX))]
    nodes: u64,
    /// Fixes the engine's seeds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Extra milliseconds that an engine may take past its time limit
    #[arg(long, value_name = "MS", default_value_t = 250, value_parser = |text: &str| number(text, 0..=MAX_MILLIS))]
    margin: u64,
    /// Longest wait for any answer that has no time limit of its own
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = duration)]
    stall: Duration,
    /// Write the findings as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
}

impl SuiteArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        OutputArgs::json(self.json.as_deref()).guard(|| self.judge())
    }

    fn judge(mut self) -> Result<ExitCode, Error> {
        // `--engine` and `--each` consume every word after them, including the file's path.
        let is_file = |word: &str| setting(word).is_none() || Path::new(word).is_file();
        let file =
            self.file.take().or_else(|| self.engines.take_last_word(is_file).map(PathBuf::from));
        let file = file.ok_or_else(|| Error::input("name a file of positions"))?;
        let engine = self.engines.single("suite")?;
        let mut claims = Claims::reading(builds::files(&engine).iter().chain([&file]));
        let json = claims.optional(self.json.as_deref(), Kind::Json)?;
        let suite = Suite::read(&file, &self.game.start)?;
        let terms = Terms {
            engine: &engine,
            seed: self.seed,
            margin: Duration::from_millis(self.margin),
            nodes: self.nodes,
            min_score: self.min_score,
            max_faults: self.faults.max_faults.unwrap_or(0),
        };
        let halt = Halt::default();
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let findings = suite.run(&terms, Context { halt: &halt, log: None, stall: self.stall });
        let findings = findings.map_err(|error| error.hiding(&Secrets::of([&engine])))?;
        Console::beside(&json).say(&findings);
        json.map_or(Ok(()), |json| json.write_json(&findings))?;
        Ok(halt.exit_code(findings.exit_code()))
    }
}
