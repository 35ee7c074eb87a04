//! `work`: plays one task of a plan.
//!
//! Each run writes a journal of its own, which begins with the games of earlier runs. The first run
//! to finish makes its journal the task's result.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::PROGRAM;
use super::attempts::{Attempts, TaskJournal};
use super::job::{Job, Part};
use super::outline::{Input, Outline, PlannedTask, Span};
use super::standing::Standing;
use crate::formats::journal::Writer;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output::{Claims, Kind};
use crate::referee::console::Console;
use crate::referee::error::Error;
use crate::referee::event::identity::Identity;
use crate::referee::event::runner::{Assignment, Run};
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::process::system::Supervisor;
use crate::referee::report::Outputs;
use crate::referee::results::tally::Tally;
use crate::tasks::{Plan, PlanError, Task};

/// The flags of `work`.
pub struct Worker<'a> {
    pub concurrency: Option<usize>,
    pub pin: bool,
    pub same_builds: bool,
    pub machine: Option<&'a str>,
    pub log: Option<&'a Path>,
}

/// One run of a task.
struct Attempt<'a> {
    plan: &'a Plan,
    job: &'a Job,
    part: &'a Part,
    task: &'a Task,
    span: Span,
    same_builds: bool,
    /// All the event's tasks if a gate may end it early, and otherwise none.
    tasks: Vec<PlannedTask>,
}

impl Worker<'_> {
    pub fn work(&self, folder: &Path, number: usize) -> Result<ExitCode, Error> {
        let plan = Plan::open(folder, PROGRAM)?;
        let not_needed = || {
            Console::Stdout.say(format_args!("Task {number} is done, or no longer needed."));
            Ok(ExitCode::SUCCESS)
        };
        let Some((task, input)) = needed_task(&plan, number)? else { return not_needed() };
        let job = Job::load(&plan)?;
        let damaged = || PlanError::damaged(plan.path(), "a task belongs to no event");
        let (span, same_builds) = (input.span, self.same_builds || job.same_builds);
        let part = job.parts.get(span.part).ok_or_else(damaged)?;
        let tasks = match Tally::new(&part.settings).may_end_early() {
            true => Outline::read(&plan, &job)?.parts.swap_remove(span.part),
            false => Vec::new(),
        };
        let attempt =
            Attempt { plan: &plan, job: &job, part, task: &task, span, same_builds, tasks };
        if !attempt.is_needed() {
            return not_needed();
        }
        let halt = Halt::default();
        match self.play(&attempt, &input, &halt) {
            // A run that finishes the task removes the journals of the others, which then fail.
            Err(_) if !attempt.is_needed() => not_needed(),
            Err(error) => Err(error),
            Ok(()) => attempt.judge_finished_tasks().map(|()| halt.exit_code(0)),
        }
    }

    fn play(&self, attempt: &Attempt, input: &Input, halt: &Halt) -> Result<(), Error> {
        let Attempt { plan, job, part, task, span, same_builds, .. } = *attempt;
        let settings = part.settings_of(span.block);
        settings.validate().map_err(|cause| PlanError::damaged(plan.path(), cause))?;
        let first_opening = span.block.first / settings.pairing_count();
        let drafts = input.drafts.iter().map(Into::into).collect();
        let openings = Openings::planned(&settings, first_opening, drafts)?;
        let mut claims = Claims::default();
        let log = claims.optional(self.log, Kind::Log)?;
        let journal = attempt.begin_journal(&settings)?;
        let run = Run {
            concurrency: self.concurrency.unwrap_or(job.concurrency),
            pin: self.pin || job.pin,
            skip_broken: false,
            journal: Some(claims.journal(&journal)?),
            resume: true,
            same_builds,
            log,
            outputs: Outputs(Vec::new()),
            overall: None,
            imitation: None,
            console: Console::Stdout,
        };

        // The files that an engine writes can be told apart from its data files only after a game.
        let check_files = || TaskJournal::open(&journal, part, span.block, same_builds).map(drop);
        let (has_played, has_decided) = (AtomicBool::new(false), AtomicBool::new(false));
        let checkpoint = AtomicU64::new(checkpoint_after(span.block.first));
        let after_game = |tally: &Tally| {
            if !has_played.swap(true, Ordering::Relaxed) {
                check_files()?;
            }
            let pairs = tally.next_pair();
            if pairs >= checkpoint.load(Ordering::Relaxed) && pairs < span.block.end {
                checkpoint.store(checkpoint_after(pairs), Ordering::Relaxed);
                has_decided.fetch_or(attempt.ends_event(&journal)?, Ordering::Relaxed);
            }
            if has_decided.load(Ordering::Relaxed) || !attempt.is_needed() {
                halt.abort();
            }
            Ok(())
        };
        let options = |pair| input.options_of(pair);
        let assignment =
            Assignment { machine: self.machine, options: &options, after_game: &after_game };
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let ending = run.play_assigned(settings, &openings, Some(assignment), halt)?;
        let (summary, played) = ending.publish();
        played?;
        let has_decided = has_decided.into_inner();
        if has_decided || !summary.cut_short {
            check_files()?;
            task.publish(&journal)?;
        }
        if has_decided { attempt.judge(&attempt.tasks) } else { Ok(()) }
    }
}

/// Task `number` of the current round or, if that is not needed, of an earlier round whose result
/// has been removed.
fn needed_task(plan: &Plan, number: usize) -> Result<Option<(Task, Input)>, Error> {
    let if_needed = |task: Task| {
        let input = task.input::<Input>()?;
        Ok::<_, Error>((!plan.is_part_decided(input.span.part)).then_some((task, input)))
    };
    let current = plan.task_to_do(number)?.map_or(Ok(None), if_needed)?;
    if current.is_some() || plan.is_decided() {
        return Ok(current);
    }
    plan.unfinished_tasks(number)?.into_iter().find_map(|it| if_needed(it).transpose()).transpose()
}

impl Attempt<'_> {
    fn is_needed(&self) -> bool {
        !self.task.is_done() && !self.plan.is_part_decided(self.span.part)
    }

    /// Starts this run's journal, with the games that earlier runs of the task have played.
    fn begin_journal(&self, settings: &Settings) -> Result<PathBuf, Error> {
        let Self { part, task, span, same_builds, .. } = *self;
        part.require_files()?;
        let builds = Identity::of(settings);
        let code = Identity { code: builds.code.clone(), data: Vec::new() };
        part.admit(&code, same_builds).map_err(Error::Input)?;
        let earlier = Attempts::open(task, part, span.block)?;
        let is_vouched_for = same_builds && part.admit(&builds, true) == Ok(true);
        let header = Settings {
            same_builds: is_vouched_for || earlier.have_other_builds(),
            data_files: builds.data,
            ..settings.clone()
        };
        let path = task.begin_attempt()?;
        let mut journal = Writer::create(&path, &header, &builds.code, true)?;
        for game in earlier.into_games() {
            journal.append(&GameRecord { builds: None, ..game })?;
        }
        journal.close()?;
        Ok(path)
    }

    fn new_standing(&self) -> Standing<'_> {
        Standing::new(self.part, self.part.settings.gates, self.same_builds).on_one_thread()
    }

    /// Whether all the earlier tasks are done, and their games together with this run's `journal`
    /// end the event.
    fn ends_event(&self, journal: &Path) -> Result<bool, Error> {
        let count = self.tasks.partition_point(|it| it.span.block.first < self.span.block.first);
        let earlier = &self.tasks[..count];
        if self.tasks.is_empty() || !earlier.iter().rev().all(|it| it.task.is_done()) {
            return Ok(false);
        }
        let mut standing = self.new_standing();
        standing.add_finished(earlier)?;
        standing.add_journal(journal, self.span.block)?;
        Ok(standing.tally.test_has_ended())
    }

    /// Applies the gates if, counting this task, the unbroken run of finished tasks from the start
    /// reaches the next checkpoint. So a test ends even if nobody runs `report`.
    fn judge_finished_tasks(&self) -> Result<(), Error> {
        let count = self.tasks.iter().take_while(|it| it.task.is_done()).count();
        let finished = &self.tasks[..count];
        let checkpoint = checkpoint_after(self.span.block.first);
        let is_due = finished.last().is_some_and(|last| last.span.block.end >= checkpoint);
        if is_due && !self.plan.is_part_decided(self.span.part) {
            self.judge(finished)
        } else {
            Ok(())
        }
    }

    fn judge(&self, tasks: &[PlannedTask]) -> Result<(), Error> {
        let mut standing = self.new_standing();
        standing.add_finished(tasks)?;
        if standing.is_over() {
            self.job.mark_over(self.plan, self.span.part)?;
        }
        Ok(())
    }
}

/// The next number of pairs after `pairs` at which a task applies the gates. That means reading all
/// the earlier games, so the checkpoints lie further apart as the event goes on: by up to a
/// sixteenth of its length.
fn checkpoint_after(pairs: u64) -> u64 {
    let spacing = 1 << pairs.max(1).ilog2().saturating_sub(4);
    (pairs + 1).next_multiple_of(spacing)
}
