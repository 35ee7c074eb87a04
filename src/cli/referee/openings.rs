//! The `openings` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::flags::{GameArgs, OpeningArgs, fresh_seed};
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::{Event, MAX_GAMES, Settings};
use crate::output::{Claims, Kind};
use crate::referee::console::{Console, warn};
use crate::referee::error::Error;
use crate::referee::game::history::History;
use crate::referee::halt::Halt;
use crate::referee::openings::{OpeningChoice, Openings};
use crate::referee::process::connection::Context;
use crate::referee::process::system::Supervisor;
use crate::text::number;

#[derive(Args, Debug)]
pub struct OpeningsArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Most openings to write
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = |text: &str| number(text, 1..=MAX_GAMES as usize))]
    count: usize,
    #[command(flatten)]
    openings: OpeningArgs,
    /// Fixes random openings [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write each opening as a list of moves, not as a fen
    #[arg(long)]
    moves: bool,
    /// Write fens as UCI spells them, for a book of cutechess
    #[arg(long, conflicts_with = "moves")]
    uci: bool,
    /// Where to write them
    #[arg(long, value_name = "FILE|-", default_value = "-")]
    out: PathBuf,
}

impl OpeningsArgs {
    pub fn run(self) -> Result<ExitCode, Error> {
        let start = &self.game.start;
        if self.uci && start.uci_fen().is_none() {
            return Err(Error::Input(format!("--uci: UCI has no fens of {}", start.spec())));
        }
        let seed = self.seed.map_or_else(fresh_seed, Ok)?;
        let plan = self.openings.over(&Settings::new(Event::Match, seed))?;
        let out = Claims::reading(plan.file()).output(&self.out, Kind::Openings)?;
        let (openings, halt) =
            (Openings::new(&plan, &GameSpec::Known(start.clone()), seed)?, Halt::default());
        // With a supervisor, Ctrl-C stops the loop, and the openings made so far are still written.
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let drafts =
            openings.drafts(None, Context { halt: &halt, log: None, stall: Duration::ZERO })?;
        let is_drawn = matches!(plan.choice, OpeningChoice::Random(_) | OpeningChoice::Balanced(_));
        if self.seed.is_none() && (is_drawn || plan.shuffle) {
            Console::Stderr.say(format_args!("seed {seed}"));
        }
        let games = (0..).zip(drafts).map_while(|(number, draft)| {
            openings.complete(number, &draft.ok()?, &halt)?.replay(start).ok()
        });
        let mut games = games.take_while(|_| !halt.is_interrupted()).take(self.count).peekable();
        if games.peek().is_none() && halt.is_interrupted() {
            return Ok(halt.exit_code(0));
        }
        let mut written = 0;
        out.write(|out| {
            games.try_for_each(|opening| {
                written += 1;
                writeln!(out, "{}", self.line(&opening))
            })
        })?;
        if written < self.count {
            let end = if halt.is_interrupted() { "were interrupted" } else { "ran out" };
            warn(format_args!("the openings {end} after {written}"));
        }
        Ok(halt.exit_code(0))
    }

    fn line(&self, opening: &History) -> String {
        match opening.board().uci_fen() {
            _ if self.moves => opening.to_string(),
            Some(fen) if self.uci => fen,
            _ => opening.board().fen(),
        }
    }
}
