//! Gathers the evidence about two builds, and plays their match in each game.

use std::path::Path;
use std::time::Duration;

use super::contestants::Contestants;
use super::probe::{self, ProbeOpenings, Prober};
use super::recipe::Recipe;
use super::trial::Trial;
use crate::formats::journal::preflight::{Statement, Topic};
use crate::output::Claims;
use crate::referee::error::{Error, Failure};
use crate::referee::event::runner::Run;
use crate::referee::halt::Halt;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::Supervisor;
use crate::referee::report::{Outputs, Overall};
use crate::referee::results::conduct::FaultReport;

pub struct Matches<'a> {
    pub recipe: &'a Recipe,
    /// The folder that keeps each match's journal and reports.
    pub out: Option<&'a Path>,
    /// Whether the new build plays probe games. Each engine's provenance is checked either way.
    pub has_probes: bool,
}

impl Matches<'_> {
    /// Plays the matches, and adds their summaries to `overall`.
    pub(super) fn play(
        &self,
        trials: Vec<Trial>,
        mut contestants: Contestants,
        (run, claims): (&Run, &mut Claims),
        halt: &Halt,
        overall: &mut Overall,
    ) -> Result<(), Error> {
        let scratch = tempfile::tempdir().map_err(Error::System)?;
        let (own_journal, own_reports) = (&run.journal, &run.outputs.0);
        let run = &mut Run { resume: true, ..run.clone() };
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        for mut trial in trials.into_iter().take_while(|_| !halt.is_interrupted()) {
            self.probe(&mut trial, &mut contestants, (run, halt), |trial, run| {
                let stem = trial.stem_in(self.out.unwrap_or(scratch.path()), run.same_builds)?;
                let is_journalled = self.out.is_some() || trial.is_audited;
                run.journal = match own_journal {
                    None if is_journalled => Some(claims.journal(&stem.with_extension("jsonl"))?),
                    own => own.clone(),
                };
                run.outputs.0.clone_from(own_reports);
                if self.out.is_some() {
                    run.outputs.0.extend(Outputs::kept(&stem, claims)?.0);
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
    pub fn probe(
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
        if (choose_files(trial, run)? || !self.has_probes) && introduced.is_some() {
            return Ok(());
        }

        let prober = Prober { settings: &trial.settings, game: &game, context, concurrency };
        let examined = introduced.ok_or(Failure::Halted).and_then(|(first_games, openings)| {
            run.console
                .say(format_args!("Probing {game}: the first plies, other limits, and clocks"));
            probe::examine(
                prober,
                &openings,
                &first_games,
                self.recipe.accepts_untested,
                &mut preflight,
            )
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
