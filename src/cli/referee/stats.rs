//! The `stats` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use super::flags::SprtArgs;
use crate::output::{Claims, Kind};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::report;
use crate::stats::{Estimate, Pentanomial, Verdict};

#[derive(Args, Debug)]
pub struct StatsArgs {
    /// How many pairs scored 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "A,B,C,D,E")]
    pentanomial: Pentanomial,
    #[command(flatten)]
    sprt: SprtArgs,
    /// Write the figures as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
}

#[derive(Serialize)]
struct Figures {
    games: u64,
    pentanomial: Pentanomial,
    #[serde(flatten)]
    estimate: Estimate,
    llr: Option<f64>,
    verdict: Option<Verdict>,
}

impl StatsArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let (pentanomial, sprt) = (self.pentanomial, self.sprt.parse()?);
        let (games, estimate) = (2 * pentanomial.pairs(), pentanomial.estimate());
        let llr = sprt.and_then(|sprt| sprt.llr(&pentanomial));
        let verdict = sprt.map(|sprt| sprt.verdict(llr));
        let json = Claims::default().optional(self.json.as_deref(), Kind::Json)?;
        let console = Console::beside(&json);
        console.say(report::estimate_lines(&estimate));
        console.say(format_args!("Games: {games}, Ptnml(0-2): {:?}", pentanomial.0));
        if let Some((sprt, verdict)) = sprt.zip(verdict) {
            console.say(format_args!("{}\nSPRT: {verdict}", report::llr_line(&sprt, llr)));
        }
        if let Some(json) = json {
            json.write_json(&Figures { games, pentanomial, estimate, llr, verdict })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
