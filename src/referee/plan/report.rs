//! `report` on a plan: the result that a run without `--plan` would give, or the games so far.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::PROGRAM;
use super::job::Job;
use super::outline::{Outline, PlannedTask};
use super::standing::Standing;
use crate::formats::journal::settings::Gates;
use crate::output::Claims;
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::report::{
    Ending, Outputs, Overall, PreviewTimer, Reports, Summary, standings_so_far,
};
use crate::referee::results::verdict::Extent;
use crate::referee::{audit, cache};
use crate::tasks::Plan;

/// How often `--follow` looks whether the job is decided.
const TICK: Duration = Duration::from_millis(250);
/// After each reading of the results, `--follow` waits this many times as long as the reading took.
const REST_RATIO: u32 = 10;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

pub struct Reporter<'a> {
    plan: Plan,
    job: Job,
    /// The gates to apply to each part.
    gates: Vec<Gates>,
    same_builds: bool,
    console: Console,
    /// The reports of each part.
    outputs: Vec<Outputs>,
    overall: Option<Overall>,
    folder: &'a Path,
}

/// What a part's results showed when they were read.
struct Reading {
    summary: Summary,
    reports: Reports,
    journals: Vec<PathBuf>,
}

impl<'a> Reporter<'a> {
    /// `choose_gates` gets the planned gates and returns those to apply. `out` is a folder that gets
    /// the reports of each game.
    pub fn open(
        folder: &'a Path,
        choose_gates: impl Fn(Gates) -> Result<Gates, Error>,
        same_builds: bool,
        mut outputs: Outputs,
        (out, claims): (Option<&Path>, &mut Claims),
    ) -> Result<Self, Error> {
        let plan = Plan::open(folder, PROGRAM)?;
        let job = Job::load(&plan)?;
        let (console, mut overall) = (outputs.console(), None);
        if let Some(comparison) = &job.comparison {
            let taken =
                Overall::take_from(&mut outputs, comparison.names.clone(), job.parts.len())?;
            let commits = job.parts[0].settings.preflight.as_ref().map(|it| it.commits.clone());
            overall = Some(Overall { commits, ..taken });
        }
        let (mut gates, mut outputs) = (Vec::new(), vec![outputs; job.parts.len()]);
        for (part, outputs) in job.parts.iter().zip(&mut outputs) {
            let mut settings = part.settings.clone();
            settings.gates = choose_gates(settings.gates)?;
            settings.validate().map_err(Error::Input)?;
            gates.push(settings.gates);
            if let Some(out) = out {
                std::fs::create_dir_all(out).map_err(Error::file("make the folder", out))?;
                outputs.0.extend(Outputs::kept(&out.join(cache::stem(&settings.game)), claims)?.0);
            }
        }
        let same_builds = same_builds || job.same_builds;
        Ok(Self { plan, job, gates, same_builds, console, outputs, overall, folder })
    }

    /// Writes the reports. With `follow`, first shows progress until the job is over.
    pub fn report(&self, follow: bool) -> Result<ExitCode, Error> {
        if follow {
            self.outputs
                .iter()
                .chain(self.overall.iter().map(|it| &it.outputs))
                .for_each(Outputs::mark_unfinished);
        }
        let (mut timer, mut shown) = (PreviewTimer::due_at_once(), None::<(Instant, u64)>);
        loop {
            let (began, was_decided) = (Instant::now(), self.plan.is_decided());
            let outline = Outline::read(&self.plan, &self.job)?;
            let unfinished: Vec<_> =
                outline.parts.iter().flatten().filter(|it| !it.task.is_done()).collect();
            let parts =
                outline.parts.iter().enumerate().map(|(part, tasks)| self.read(part, tasks));
            let mut readings = parts.collect::<Result<Vec<_>, _>>()?;
            let is_over = readings.iter().all(|it| it.summary.is_final);
            let progress = self.progress_line(&outline, unfinished.len(), was_decided);
            if is_over || !follow {
                if !is_over {
                    self.console.say(progress);
                }
                return self.publish(readings);
            }
            let games = readings.iter().map(|it| it.summary.games()).sum();
            if shown.is_none_or(|(then, seen)| games != seen && then.elapsed() >= PROGRESS_INTERVAL)
            {
                self.console.say(progress);
                readings.iter().for_each(|it| self.console.say(standings_so_far(&it.summary)));
                shown = Some((Instant::now(), games));
            }
            if timer.is_due() {
                self.preview(&mut readings);
            }
            drop(readings);
            self.rest(REST_RATIO * began.elapsed(), was_decided, &unfinished);
        }
    }

    fn read(&self, number: usize, tasks: &[PlannedTask]) -> Result<Reading, Error> {
        let part = &self.job.parts[number];
        let mut reports = Reports::new(&self.outputs[number], self.console, &part.settings)?;
        let mut standing =
            Standing::new(part, self.gates[number], self.same_builds).reporting_to(&mut reports);
        let uncounted = standing.add_finished(tasks)?;
        let is_over = standing.is_over();
        if !is_over {
            standing.add_progress(uncounted)?;
        } else if self.gates[number] == part.settings.gates {
            // Someone who may only read the plan still gets the report.
            let _ = self.job.mark_over(&self.plan, number);
        }
        standing.tally.close();
        let extent = if is_over { Extent::Whole } else { Extent::Running };
        let summary = Summary::new(&standing.settings, &standing.tally, extent);
        Ok(Reading { summary, journals: standing.journals, reports })
    }

    fn progress_line(&self, outline: &Outline, unfinished: usize, was_decided: bool) -> String {
        let (folder, Outline { rounds, current_tasks, .. }) = (self.folder.display(), outline);
        match current_tasks.saturating_sub(unfinished) {
            _ if was_decided => {
                format!("A result has been removed from {folder}; run --plan and its tasks again")
            }
            done if done < *current_tasks => {
                format!("Round {rounds} of {folder}: {done} of {current_tasks} tasks are done")
            }
            _ => format!("The next round of {folder} has not been planned; run --plan again"),
        }
    }

    /// Waits for about `time`, or until there is a reason to think that the job is over.
    fn rest(&self, time: Duration, was_decided: bool, unfinished: &[&PlannedTask]) {
        let began = Instant::now();
        loop {
            std::thread::sleep(TICK);
            let is_round_over =
                !unfinished.is_empty() && unfinished.iter().rev().all(|it| it.task.is_done());
            if began.elapsed() >= time || is_round_over || self.plan.is_decided() != was_decided {
                return;
            }
        }
    }

    fn preview(&self, readings: &mut [Reading]) {
        readings.iter_mut().for_each(|it| it.reports.preview(&it.summary));
        if let Some(overall) = &self.overall {
            let summaries = readings.iter().map(|it| it.summary.clone()).collect();
            Overall { summaries, ..overall.clone() }.preview(None);
        }
    }

    fn publish(&self, readings: Vec<Reading>) -> Result<ExitCode, Error> {
        let (mut summaries, mut error) = (Vec::new(), None);
        for Reading { mut summary, reports, journals } in readings {
            if summary.awaits_audit() {
                summary.add_audit(audit::count_blunders(&journals, self.console)?);
            }
            let (summary, written) = Ending::new(summary, reports, None).publish();
            summaries.push(summary);
            error = error.or(written.err());
        }
        let Some(overall) = self.overall.clone() else {
            return error.map_or(Ok(ExitCode::from(summaries[0].exit_code())), Err);
        };
        let (code, written) = Overall { summaries, ..overall }.publish(self.console, error);
        written.map(|()| ExitCode::from(code)).map_err(|error| Error::Reported(Box::new(error)))
    }
}
