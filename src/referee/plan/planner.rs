//! `--plan`: stores a job, and adds its rounds one by one.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::PROGRAM;
use super::attempts::TaskJournal;
use super::job::{Job, Part, PlannedComparison};
use super::outline::{Input, Outline, PlannedTask, Span};
use super::rounds;
use super::standing::Standing;
use crate::formats::journal::FORMAT;
use crate::formats::journal::preflight::Preflight;
use crate::formats::journal::settings::Settings;
use crate::output::Output;
use crate::referee::error::{Error, Failure};
use crate::referee::event::identity::Identity;
use crate::referee::event::recorder::Builds;
use crate::referee::event::roll_call::{self, IfBroken};
use crate::referee::event::runner::{Run, check_support};
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::process::connection::Context;
use crate::tasks::Plan;

/// The index of a part that needs more games, and its results so far.
type OpenPart<'a> = (usize, Standing<'a>);

pub struct Planner {
    pub(super) plan: Plan,
    /// The most tasks that a new round may have.
    tasks: usize,
}

impl Planner {
    pub fn open(folder: &Path, tasks: usize) -> Result<Self, Error> {
        Ok(Self { plan: Plan::create(folder, PROGRAM)?, tasks })
    }

    /// The seed of the plan in `folder`, if there is one.
    pub fn seed_in(folder: &Path) -> Option<u64> {
        let job: Job = Plan::open(folder, PROGRAM).ok()?.job().ok()??;
        Some(job.parts.first()?.settings.seed)
    }

    /// Plans the next round of an event, and prints how many tasks there are. A `Supervisor` must be
    /// installed.
    pub fn plan_event(
        &self,
        mut settings: Settings,
        openings: &Openings,
        run: &Run,
        halt: &Halt,
    ) -> Result<ExitCode, Error> {
        let secrets = settings.secrets();
        let part = match self.plan.job::<Job>()? {
            None => begin_part(settings, openings, run, halt),
            Some(stored) => {
                let skipped: Vec<_> =
                    stored.parts.iter().flat_map(|it| &it.settings.skipped).collect();
                settings.engines.retain(|engine| !skipped.contains(&&engine.name));
                Ok(Part { settings, builds: Vec::new() })
            }
        };
        let planned = part.and_then(|part| self.plan_job(vec![part], None, &[openings], run, halt));
        planned.map_err(|error| error.hiding(&secrets))
    }

    /// Stores the job or compares it with the stored one, and then plans its next round.
    pub(super) fn plan_job(
        &self,
        parts: Vec<Part>,
        comparison: Option<PlannedComparison>,
        openings: &[&Openings],
        run: &Run,
        halt: &Halt,
    ) -> Result<ExitCode, Error> {
        // An interrupted run may not have started every engine, or played every probe game.
        if !halt.is_set() {
            let Run { concurrency, pin, same_builds, .. } = *run;
            let planned_in = self.plan.path().to_owned();
            let wanted = Job {
                format: FORMAT,
                parts,
                comparison,
                concurrency,
                pin,
                same_builds,
                planned_in,
            };
            self.plan.settle_job(&wanted, Job::difference)?;
            match self.next_round(&Job::load(&self.plan)?, openings, same_builds, halt) {
                Ok(count) => Output::stdout().write(|out| writeln!(out, "{count}"))?,
                Err(failure) => failure.into_error().map_or(Ok(()), Err)?,
            }
        }
        Ok(halt.exit_code(0))
    }

    /// Returns how many tasks there are now. A round stays the current one until all its tasks that
    /// are needed are done, so a task's number never changes its meaning while the task may run.
    fn next_round(
        &self,
        job: &Job,
        openings: &[&Openings],
        same_builds: bool,
        halt: &Halt,
    ) -> Result<usize, Failure> {
        let outline = Outline::read(&self.plan, job)?;
        let (open, last_unfinished) =
            self.open_parts(job, &outline, same_builds || job.same_builds)?;
        if open.is_empty() || last_unfinished.is_some() {
            // A result may have been removed from an earlier round that had more tasks.
            return Ok(last_unfinished.map_or(0, |last| last.max(outline.current_tasks)));
        }
        let sharing = open.len().min(self.tasks);
        let mut inputs: Vec<(usize, Input)> = Vec::new();
        for (at, (part, standing)) in open.iter().take(sharing).enumerate() {
            let stall = Duration::from_millis(standing.settings.stall_ms);
            let context = Context { halt, log: None, stall };
            let most = (self.tasks - at).div_ceil(sharing) as u64;
            let own = rounds::divide(*part, standing, openings[*part], most, context)?;
            if own.is_empty() {
                return Err(
                    Error::input("the openings are not those that the plan began with").into()
                );
            }
            inputs.extend(own.into_iter().enumerate());
        }
        // Interleave the parts, so that the first tasks hold the first pairs of each part.
        inputs.sort_by_key(|(place, _)| *place);
        let spans: Vec<Span> = inputs.iter().map(|(_, input)| input.span).collect();
        let round = self.plan.add_round(outline.rounds + 1, &spans, inputs.iter().map(|it| &it.1));
        Ok(round.map_err(Error::from)?.task_count())
    }

    /// Marks the parts that are over. Returns the others, each with its index, and the highest
    /// number among their unfinished tasks.
    fn open_parts<'a>(
        &self,
        job: &'a Job,
        outline: &Outline,
        same_builds: bool,
    ) -> Result<(Vec<OpenPart<'a>>, Option<usize>), Error> {
        let (mut open, mut over, mut last_unfinished) = (Vec::new(), Vec::new(), None);
        for (number, (part, tasks)) in job.parts.iter().zip(&outline.parts).enumerate() {
            check_builds(part, tasks, same_builds)?;
            let was_marked = self.plan.is_part_decided(number);
            let mut standing = Standing::new(part, part.settings.gates, same_builds);
            let uncounted = standing.add_finished(tasks)?;
            if standing.is_over() {
                over.push(number);
                continue;
            }
            if was_marked {
                self.plan.unmark()?;
            }
            // A task that finished after the results were counted still holds up the next round.
            let unfinished = uncounted.iter().skip(1).filter(|it| !it.task.is_done());
            let numbers = uncounted.first().into_iter().chain(unfinished).map(|it| it.task.number);
            last_unfinished = last_unfinished.max(numbers.max());
            open.push((number, standing));
        }
        over.into_iter().try_for_each(|number| job.mark_over(&self.plan, number))?;
        Ok((open, last_unfinished))
    }
}

/// Makes sure that the engines start, and records the checksums that their builds must have in
/// every task.
pub(super) fn begin_part(
    mut settings: Settings,
    openings: &Openings,
    run: &Run,
    halt: &Halt,
) -> Result<Part, Error> {
    check_support(&settings, openings)?;
    let builds = Builds::of(&settings);
    if !settings.preflight.as_ref().is_some_and(Preflight::stops_match) {
        let context = Context { halt, log: None, stall: Duration::from_millis(settings.stall_ms) };
        let if_broken = if run.skip_broken { IfBroken::LeaveOut } else { IfBroken::Refuse };
        roll_call::take(&mut settings, if_broken, run.concurrency, context)?;
    }
    let Identity { code, data } = builds.of_remaining(&settings).into_identity();
    Ok(Part { settings: Settings { data_files: data, ..settings }, builds: code })
}

/// Fails if an engine has been rebuilt, so that an old result is not taken for that of a new build.
fn check_builds(part: &Part, tasks: &[PlannedTask], same_builds: bool) -> Result<(), Error> {
    let mut now = Identity::of(&part.settings);
    // A file that an engine writes to is no part of its build. A finished task shows which those are.
    let played = match tasks.iter().find(|it| it.task.is_done()) {
        Some(PlannedTask { span, task }) => {
            TaskJournal::open(&task.result(), part, span.block, same_builds)?.builds
        }
        None => Identity::default(),
    };
    now.data.retain(|file| played.counterpart(file).is_some());
    part.require_files()?;
    part.admit(&now, same_builds).map(drop).map_err(Error::Input)
}
