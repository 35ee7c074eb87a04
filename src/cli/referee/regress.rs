//! The `regress` subcommand.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::flags::{EventArgs, GateArgs, STABLE_SEED};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::{Event, Gates, Settings};
use crate::referee::error::Error;
use crate::referee::openings::{Openings, is_small_and_drawn};
use crate::referee::regress::{Comparison, Trial};
use crate::stats::{Model, Sprt};
use crate::text::number;

const NO_WEAKER: Sprt =
    Sprt { elo0: -10.0, elo1: 0.0, alpha: 0.05, beta: 0.05, model: Model::Normalized };

#[derive(Args, Debug)]
pub struct RegressArgs {
    /// The revision to compare against
    base: String,
    /// The revision to judge [default: HEAD]
    new: Option<String>,
    /// Run by the shell at the root of a copy of each revision [default: there is nothing to build]
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// The engine's command line in that copy
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// A game to play; may be given again [default: othello]
    #[arg(long, value_name = "GAME")]
    game: Vec<GameSpec>,
    /// Settings for both builds; with no limit at all it is nodes=5000
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    each: Vec<String>,
    /// Keep each game's journal and reports in this folder, and resume them when run again
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A game to audit for blunders, or none [default: games that the solver proves drawn at once]
    #[arg(long, value_name = "GAME|none")]
    audit: Vec<String>,
    /// The score needed in a game that has too few openings for an SPRT
    #[arg(long, value_name = "FRACTION", default_value_t = 0.5, value_parser = |text: &str| number(text, 0.0..=1.0))]
    fallback_score: f64,
    /// Vouch for a change that probe games see and the match does not, such as a new first move
    #[arg(long)]
    accept_untested: bool,
    #[command(flatten)]
    event: EventArgs,
    #[command(flatten)]
    gates: GateArgs,
}

impl RegressArgs {
    pub fn run(mut self) -> Result<ExitCode, Error> {
        self.event.check_journal()?;
        if self.game.is_empty() {
            self.game.push("othello".parse()?);
        }
        self.check_audits()?;
        let mut engine = EngineConfig::default().with_each(&self.each)?;
        let run = self
            .run
            .as_deref()
            .ok_or_else(|| Error::input("give the engine's command line as --run"))?;
        engine.set_command(run).map_err(|why| Error::Input(format!("--run: {why}")))?;
        let (trials, files): (Vec<Trial>, Vec<_>) = self
            .game
            .iter()
            .map(|game| self.trial(game))
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .unzip();
        if let Some(out) = &self.out {
            std::fs::create_dir_all(out).map_err(Error::file("make the folder", out))?;
        }
        let (run, claims) = self.event.claim(files.into_iter().flatten())?;
        let comparison = Comparison {
            base: &self.base,
            new: self.new.as_deref(),
            accepts_untested: self.accept_untested,
            build: self.build.as_deref(),
            engine,
            out: self.out.as_deref(),
        };
        comparison.run(trials, run, claims, || self.event.halt())
    }

    /// Sets up the match for one game. Also returns the path of its opening file, if it has one.
    fn trial(&self, game: &GameSpec) -> Result<(Trial, Option<PathBuf>), Error> {
        let mut settings = Settings {
            game: game.to_string(),
            paired_seeds: true,
            ..Settings::new(Event::Match, STABLE_SEED)
        };
        settings.prefer_balanced_openings()?;
        settings.gates = self.gates.over(Gates {
            sprt: Some(NO_WEAKER),
            pass_identical: true,
            ..Gates::default()
        })?;
        if let Some(sprt) = &mut settings.gates.sprt {
            let games = self.game.len() as f64;
            (sprt.alpha, sprt.beta) = (sprt.alpha / games, sprt.beta / games);
        }
        let plan = self.event.apply(&mut settings, true)?;
        let openings = Openings::new(&plan, game, settings.seed)?;
        let mut trial = Trial { settings, openings, is_audited: self.is_audited(game)? };
        trial.fit_to_openings(self.fallback_score)?;
        Ok((trial, plan.file().map(Into::into)))
    }

    fn is_audited(&self, game: &GameSpec) -> Result<bool, Error> {
        if self.audit.is_empty() {
            return game.board().map_or(Ok(false), is_small_and_drawn);
        }
        Ok(self.audited_games()?.iter().any(|named| named.to_string() == game.to_string()))
    }

    fn audited_games(&self) -> Result<Vec<GameSpec>, Error> {
        let named = self.audit.iter().filter(|name| *name != "none").map(|name| name.parse());
        Ok(named.collect::<Result<_, _>>()?)
    }

    /// Fails if an audit was requested that would not be run.
    fn check_audits(&self) -> Result<(), Error> {
        for game in self.audited_games()? {
            game.required_board("--audit").map_err(Error::Input)?;
            if self.game.iter().all(|played| played.to_string() != game.to_string()) {
                return Err(Error::Input(format!("--audit {game}: no --game names that game")));
            }
        }
        Ok(())
    }
}
