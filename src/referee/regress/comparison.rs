//! Builds both revisions, plays each game's match, and reports on them together.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use super::build::Builder;
use super::contestants::Contestants;
use super::git::{Repository, Revision};
use super::probe::{self, ProbeOpenings, Prober};
use super::trial::Trial;
use crate::formats::journal::Secrets;
use crate::formats::journal::engine::{EngineConfig, Limits, Proto};
use crate::formats::journal::preflight::{Commits, Statement, Topic};
use crate::output::{Claims, Output};
use crate::referee::console::warn;
use crate::referee::dialects;
use crate::referee::error::{Error, Failure};
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::Supervisor;
use crate::referee::report::{self, KINDS, Outputs, Overall};
use crate::referee::results::conduct::FaultReport;
use crate::text::printable;

/// A node limit makes the result the same on any machine.
const DEFAULT_NODES: u64 = 5000;
const DEFAULT_MOVETIME_MS: u64 = 100;
/// The reports that `--out` gets for each game, by flag and extension.
const KEPT_REPORTS: [(&str, &str); 3] = [("json", "json"), ("junit", "xml"), ("html", "html")];

pub struct Comparison<'a> {
    pub base: &'a str,
    /// `None` stands for `HEAD`.
    pub new: Option<&'a str>,
    pub build: Option<&'a str>,
    /// The engine's settings, used in the copies of both revisions.
    pub engine: EngineConfig,
    pub out: Option<&'a Path>,
    /// Whether the user accepts a change that the match does not test (`--accept-untested`).
    pub accepts_untested: bool,
}

impl Comparison<'_> {
    /// `start_clock` is called once the builds are made, and returns the halt flag that ends play.
    pub fn run(
        mut self,
        trials: Vec<Trial>,
        mut run: Run,
        mut claims: Claims,
        start_clock: impl FnOnce() -> Halt,
    ) -> Result<ExitCode, Error> {
        let names = [self.base, self.new.unwrap_or("HEAD")].map(printable);
        let mut overall = Overall::take_from(&mut run.outputs, names, trials.len())?;
        if run.journal.is_some() && trials.len() > 1 {
            return Err(Overall::needs_one_match("journal"));
        }
        self.choose_limit();
        let errors = self.clear_error_reports(&mut claims)?;
        overall.outputs.mark_unfinished();
        run.outputs.mark_unfinished();
        let (per_match, mut halt) = (run.outputs.clone(), Halt::default());
        let played = self.find_revisions(&trials).and_then(|(repository, [new, base])| {
            overall.commits = Some(Commits { new: new.commit.clone(), base: base.commit.clone() });
            let builder = Builder { command: self.build, console: run.console, halt: &halt };
            let contestants =
                Contestants::build(repository, [new, base], self.engine.clone(), &builder)?;
            halt = start_clock();
            self.play(trials, contestants, (&mut run, &mut claims), &halt, &mut overall)
        });
        let secrets = Secrets::of([&self.engine]);
        let error = played.err().map(|error| error.hiding(&secrets));
        if let (Some(error), true) = (&error, overall.summaries.is_empty()) {
            per_match.write_failure(error);
        }
        error.iter().for_each(|error| errors.write_failure(error));
        let (code, published) = overall.publish(run.console, error);
        match published {
            Err(error) if halt.is_interrupted() => warn(error.with_causes()),
            Err(error) => return Err(Error::Reported(Box::new(error))),
            Ok(()) => {}
        }
        Ok(halt.exit_code(code))
    }

    /// Removes the last run's error reports from `--out`, and returns their outputs. Errors get
    /// separate files because the folder's other reports may be from earlier runs.
    fn clear_error_reports(&self, claims: &mut Claims) -> Result<Outputs, Error> {
        let Some(out) = self.out else { return Ok(Outputs(Vec::new())) };
        let reports = kept_reports(out.join("error"), claims)?;
        for (_, report) in &reports {
            let _ = std::fs::remove_file(report.path());
        }
        Ok(Outputs(reports))
    }

    fn choose_limit(&mut self) {
        let EngineConfig { limits, proto, .. } = &mut self.engine;
        match proto {
            _ if *limits != Limits::default() => {}
            Proto::Plyline | Proto::Ugi | Proto::Uci => limits.nodes = Some(DEFAULT_NODES),
            _ => limits.movetime_ms = Some(DEFAULT_MOVETIME_MS),
        }
    }

    /// Finds the new revision and the base, and makes every check that needs no build.
    fn find_revisions(&self, trials: &[Trial]) -> Result<(Repository, [Revision; 2]), Error> {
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
        let repository = Repository::here()?;
        let base = repository.revision(self.base)?;
        let new = repository.revision(self.new.unwrap_or("HEAD"))?;
        let has_changes = new.name == "HEAD" && repository.has_changes();
        if self.new.is_none() && new.tree == base.tree && has_changes {
            return Err(Error::public(format!(
                "HEAD has the same files as {}, and only commits are built; commit the changes in \
                 the working tree first",
                base.name
            )));
        }
        // Playing a commit against itself is a valid test of the gate, but must be asked for
        // explicitly.
        if self.new.is_none() && new.commit == base.commit && base.name != "HEAD" {
            return Err(Error::public(format!(
                "HEAD is the same commit as {0}, so there is no change to test; name an earlier \
                 base, such as HEAD~1, or play the commit against itself with `regress {0} HEAD`",
                base.name
            )));
        }
        if has_changes {
            warn("only commits are built, so the changes in the working tree are left out");
        }
        Ok((repository, [new, base]))
    }

    fn play(
        &self,
        trials: Vec<Trial>,
        mut contestants: Contestants,
        (run, claims): (&mut Run, &mut Claims),
        halt: &Halt,
        overall: &mut Overall,
    ) -> Result<(), Error> {
        let scratch = tempfile::tempdir().map_err(Error::System)?;
        let (own_journal, own_reports) = (run.journal.take(), run.outputs.0.clone());
        run.resume = true;
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        for mut trial in trials.into_iter().take_while(|_| !halt.is_interrupted()) {
            self.probe(&mut trial, &mut contestants, (run, halt), |trial, run| {
                let stem = trial.stem_in(self.out.unwrap_or(scratch.path()), run.same_builds)?;
                let is_journalled = self.out.is_some() || trial.is_audited;
                run.journal = match &own_journal {
                    None if is_journalled => Some(claims.journal(&stem.with_extension("jsonl"))?),
                    own => own.clone(),
                };
                run.outputs.0.clone_from(&own_reports);
                if self.out.is_some() {
                    run.outputs.0.extend(kept_reports(stem, claims)?);
                }
                run.journal.as_ref().map_or(Ok(false), |journal| trial.adopt(journal.path()))
            })?;
            run.overall = Some(overall.clone());
            let (summary, published) = trial.play(run, halt)?;
            overall.summaries.push(summary);
            published?;
        }
        Ok(())
    }

    /// Sets the engines of `trial`, and adds the evidence from the probe games. `choose_files` is
    /// called once the engines are known, and returns whether a journal already holds that
    /// evidence.
    fn probe(
        &self,
        trial: &mut Trial,
        contestants: &mut Contestants,
        (run, halt): (&mut Run, &Halt),
        choose_files: impl FnOnce(&mut Trial, &mut Run) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let log = run.log.as_ref().map(|log| Log::open(log, true)).transpose()?;
        let stall = Duration::from_millis(trial.settings.stall_ms);
        let context = Context { halt, log: log.as_ref(), stall };
        let (game, concurrency) = (trial.settings.game_spec()?, run.concurrency);
        let mut preflight = contestants.preflight(trial.is_audited);

        let prober = Prober { settings: &trial.settings, game: &game, context, concurrency };
        let introduced = ProbeOpenings::new(&trial.settings, &game, &trial.openings, context)
            .and_then(|openings| {
                Ok((contestants.introduce(prober, &openings, &mut preflight)?, openings))
            });
        let introduced = unless_halted(introduced)?;
        trial.settings.engines = contestants.engines()?;
        trial.settings.preflight = Some(preflight.clone());
        if choose_files(trial, run)? && introduced.is_some() {
            return Ok(());
        }

        let prober = Prober { settings: &trial.settings, game: &game, context, concurrency };
        let examined = introduced.ok_or(Failure::Halted).and_then(|(first_games, openings)| {
            run.console
                .say(format_args!("Probing {game}: the first plies, other limits, and clocks"));
            probe::examine(prober, &openings, &first_games, self.accepts_untested, &mut preflight)
        });
        if unless_halted(examined)?.is_none() {
            let text = "The run was stopped before its probe games were finished.";
            preflight.statements.push(Statement::missing(Topic::Coverage, text));
            preflight.is_unplayable = true;
        }
        for fault in &preflight.faults {
            run.console.say(FaultReport::of_probe(&trial.settings.engines[0].name, fault));
        }
        trial.settings.preflight = Some(preflight);
        Ok(())
    }
}

/// `None` if the run was halted.
fn unless_halted<T>(result: Result<T, Failure>) -> Result<Option<T>, Error> {
    result.map(Some).or_else(|failure| failure.into_error().map_or(Ok(None), Err))
}

fn kept_reports(
    stem: PathBuf,
    claims: &mut Claims,
) -> Result<Vec<(&'static report::Kind, Output)>, Error> {
    let kept = KINDS
        .iter()
        .filter_map(|kind| Some((kind, KEPT_REPORTS.iter().find(|it| it.0 == kind.flag)?.1)));
    kept.map(|(kind, extension)| {
        Ok((kind, claims.output(&stem.with_extension(extension), kind.contents)?))
    })
    .collect()
}
