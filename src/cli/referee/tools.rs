//! The subcommands that play no match.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::event::{GameArgs, fresh_seed};
use super::gates::{GateArgs, SprtArgs};
use crate::output::Claims;
use crate::referee::audit;
use crate::referee::console::{Console, warn};
use crate::referee::error::Error;
use crate::referee::event::merge;
use crate::referee::event::settings::MAX_GAMES;
use crate::referee::openings::OpeningChoice;
use crate::referee::report::{self, OutputArgs};
use crate::referee::results::verdict;
use crate::referee::words::number;
use crate::stats::{Estimate, Pentanomial, Verdict};

#[derive(Args, Debug)]
pub struct ReportArgs {
    /// One journal, or one for each shard. Their gates apply unless others are given
    #[arg(value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl ReportArgs {
    pub fn run(mut self) -> Result<ExitCode, Error> {
        // `--sprt` takes every word after it, journals included.
        let is_journal = |word: &mut String| Path::new(word).exists();
        self.journals.extend(self.gates.sprt.words.extract_if(.., is_journal).map(PathBuf::from));
        let outputs = self.outputs.claim(&mut Claims::reading(&self.journals))?;
        merge::report(&self.journals, |recorded| self.gates.over(recorded), &outputs)
    }
}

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
        let json = Claims::default().optional(self.json.as_deref())?;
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

#[derive(Args, Debug)]
pub struct OpeningsArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Most openings to write
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = |text: &str| number(text, 1..=MAX_GAMES as usize))]
    count: usize,
    /// Which openings [default: those that `match` plays with the same seed]
    #[arg(long, value_name = "FILE|random:PLIES")]
    openings: Option<OpeningChoice>,
    /// Fixes random openings [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write move lists, which any notation of positions can follow, and not fens
    #[arg(long)]
    moves: bool,
    /// Where to write them
    #[arg(long, value_name = "FILE|-", default_value = "-")]
    out: PathBuf,
}

impl OpeningsArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let choice = self.openings.unwrap_or_default();
        let out = Claims::reading(choice.file()).output(&self.out)?;
        let seed = self.seed.map_or_else(fresh_seed, Ok)?;
        let openings = choice.open(&self.game.start, seed, &Arc::default())?.sequence;
        if self.seed.is_none()
            && matches!(choice, OpeningChoice::Default | OpeningChoice::Random(_))
        {
            Console::Stderr.say(format_args!("seed {seed}"));
        }
        let mut written = 0;
        out.write(|out| {
            openings.take(self.count).try_for_each(|opening| {
                written += 1;
                writeln!(
                    out,
                    "{}",
                    if self.moves { opening.to_string() } else { opening.board().fen() }
                )
            })
        })?;
        if written < self.count {
            warn(format_args!("the openings ran out after {written}"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(Args, Debug)]
pub struct AuditArgs {
    /// The journal of a match, a tournament or a shard
    journal: PathBuf,
    /// Exit 1 if the engine of this name made a blunder, and 3 if the games cannot tell
    #[arg(long, value_name = "NAME")]
    gate: Option<String>,
    /// The budget for solving one position
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = |text: &str| number(text, 1..=u64::MAX))]
    nodes: u64,
    /// Write the findings as JSON; with -, standard output holds it alone
    #[arg(long, value_name = "FILE|-")]
    json: Option<PathBuf>,
}

impl AuditArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let json = Claims::reading([&self.journal]).optional(self.json.as_deref())?;
        let findings = audit::examine(&self.journal, self.nodes, self.gate)?;
        Console::beside(&json).say(&findings);
        json.map_or(Ok(()), |json| json.write_json(&findings))?;
        Ok(ExitCode::from(verdict::exit_code(findings.verdict)))
    }
}
