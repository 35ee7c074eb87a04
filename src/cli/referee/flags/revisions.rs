//! The flags of the subcommands that build and compare revisions: `regress`, `history` and `bisect`.

use std::path::PathBuf;

use clap::Args;

use super::{EventArgs, GateArgs, STABLE_SEED};
use crate::formats::journal::engine::EngineConfig;
use crate::formats::journal::game::GameSpec;
use crate::formats::journal::settings::{Event, Gates, Settings};
use crate::output::Claims;
use crate::referee::error::Error;
use crate::referee::event::runner::Run;
use crate::referee::openings::{Openings, is_small_and_drawn};
use crate::referee::regress::{Recipe, Series, Trial};
use crate::referee::report::{KINDS, SERIES_REPORTS};
use crate::stats::{Model, Sprt};
use crate::text::number;

const DEFAULT_RATING_GAMES: u64 = 1000;
const NO_WEAKER: Sprt =
    Sprt { elo0: -10.0, elo1: 0.0, alpha: 0.05, beta: 0.05, model: Model::Normalized };

#[derive(Args, Debug)]
pub struct RevisionArgs {
    /// Run by the shell at the root of a copy of each revision [default: there is nothing to build]
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// The engine's command line in that copy
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// A game to play; may be given again
    #[arg(long, value_name = "GAME", default_value = "othello")]
    game: Vec<GameSpec>,
    /// Settings for both builds; with no limit at all it is nodes=5000
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    each: Vec<String>,
    /// Keep each game's journal and reports in this folder, and resume them when run again
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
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
    pub event: EventArgs,
    #[command(flatten)]
    gates: GateArgs,
}

impl RevisionArgs {
    pub fn recipe(&self) -> Result<Recipe, Error> {
        if cfg!(windows) {
            return Err(Error::input(
                "regress, history and bisect need Unix; on Windows, run them under WSL, or build \
                 both revisions and use match",
            ));
        }
        self.event.check_journal()?;
        self.check_audits()?;
        let mut engine = EngineConfig::default().with_each(&self.each)?;
        let missing = || Error::input("give the engine's command line as --run");
        let run = self.run.as_deref().ok_or_else(missing)?;
        engine.set_command(run).map_err(|why| Error::Input(format!("--run: {why}")))?;
        Ok(Recipe::new(self.build.clone(), engine, self.accept_untested))
    }

    /// Reserves the output files, and makes the folder of `--out`.
    pub fn claim(&self, trials: &[Trial]) -> Result<(Run, Claims), Error> {
        if let Some(out) = &self.out {
            std::fs::create_dir_all(out).map_err(Error::file("make the folder", out))?;
        }
        self.event.claim(trials.iter().filter_map(|trial| trial.opening_file.clone()))
    }

    /// A match with its gates for each game. Together they get this `share` of the SPRT's error
    /// rates.
    pub fn gated_trials(&self, share: f64) -> Result<Vec<Trial>, Error> {
        let usual = Gates { sprt: Some(NO_WEAKER), pass_identical: true, ..Gates::default() };
        let mut gates = self.gates.over(usual)?;
        if let Some(sprt) = &mut gates.sprt {
            let games = self.game.len() as f64;
            (sprt.alpha, sprt.beta) = (sprt.alpha * share / games, sprt.beta * share / games);
        }
        let trial = |game: &GameSpec| {
            let mut trial = self.trial(game, Settings { gates, ..new_match() })?;
            trial.is_audited = self.is_audited(game)?;
            trial.fit_to_openings(self.fallback_score)?;
            Ok(trial)
        };
        self.game.iter().map(trial).collect()
    }

    /// The match without gates by which `history` rates a commit.
    pub fn rating_trial(&self) -> Result<Trial, Error> {
        let [game] = &self.game[..] else {
            return Err(Error::input("history rates one --game at a time"));
        };
        let gates = self.gates.over(Gates::default())?;
        if gates != (Gates { max_faults: gates.max_faults, ..Gates::default() })
            || !self.audit.is_empty()
        {
            return Err(Error::input(
                "history only measures, and has no gate; --games sets its precision",
            ));
        }
        self.trial(game, Settings { gates, games: DEFAULT_RATING_GAMES, ..new_match() })
    }

    /// Starts a series of comparisons like these `trials`, for the named `subcommand`.
    pub fn series(
        &self,
        subcommand: &str,
        recipe: Recipe,
        trials: &[Trial],
    ) -> Result<Series, Error> {
        let reports = KINDS.iter().map(|kind| kind.flag).filter(|it| !SERIES_REPORTS.contains(it));
        let refused: Vec<_> = reports.chain(["journal", "shard", "plan"]).collect();
        if let Some(flag) = self.event.first_given(&refused) {
            return Err(Error::Input(format!(
                "--{flag} is for a single match, and {subcommand} plays many; --out DIR keeps their journals"
            )));
        }
        Series::new(recipe, trials, self.claim(trials)?, self.event.halt())
    }

    /// Sets up the match for one game, from these default `settings`.
    fn trial(&self, game: &GameSpec, mut settings: Settings) -> Result<Trial, Error> {
        settings.game = game.to_string();
        settings.prefer_balanced_openings()?;
        let plan = self.event.apply(&mut settings, true)?;
        let openings = Openings::new(&plan, game, settings.seed)?;
        settings.openings.clone_from(&openings.identity);
        let opening_file = plan.file().map(Into::into);
        Ok(Trial { settings, openings, opening_file, is_audited: false })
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

fn new_match() -> Settings {
    Settings { paired_seeds: true, ..Settings::new(Event::Match, STABLE_SEED) }
}
