//! The `audit` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::flags::OutputArgs;
use crate::output::{Claims, Kind};
use crate::referee::audit;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::results::verdict;
use crate::text::number;

#[derive(Args, Debug)]
pub struct AuditArgs {
    /// The journal of a match, a tournament or a shard
    journal: PathBuf,
    /// Exit 1 if the engine of this name made a blunder, and 3 if the games cannot tell
    #[arg(long, value_name = "NAME")]
    gate: Option<String>,
    /// The most nodes to spend on solving one position
    #[arg(long, value_name = "N", default_value_t = audit::DEFAULT_NODES, value_parser = |text: &str| number(text, 1..=u64::MAX))]
    nodes: u64,
    /// Write the findings as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
}

impl AuditArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        OutputArgs::json(self.json.as_deref()).guard(|| self.audit())
    }

    fn audit(self) -> Result<ExitCode, Error> {
        let json = Claims::reading([&self.journal]).optional(self.json.as_deref(), Kind::Json)?;
        let findings = audit::examine(&self.journal, self.nodes, self.gate)?;
        Console::beside(&json).say(&findings);
        json.map_or(Ok(()), |json| json.write_json(&findings))?;
        Ok(ExitCode::from(verdict::exit_code(findings.verdict)))
    }
}
