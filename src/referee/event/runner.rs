//! Plays an event. Each concurrent game has its own thread and engines, together called a table.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::identity::RebuildWatch;
use super::ledger::Ledger;
use super::machine;
use super::progress::Progress;
use super::recorder::{Builds, Recorder};
use super::roll_call::{self, IfBroken};
use super::schedule::Schedule;
use super::table::Table;
pub use super::tables::Assignment;
use super::tables::{SharedState, lock};
use crate::formats::journal;
use crate::formats::journal::engine::Proto;
use crate::formats::journal::preflight::Preflight;
use crate::formats::journal::settings::Settings;
use crate::output::Output;
use crate::referee::console::{Console, warn};
use crate::referee::dialects;
use crate::referee::error::{Error, Failure};
use crate::referee::halt::Halt;
use crate::referee::imitation::{Imitation, Imitator};
use crate::referee::openings::Openings;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::affinity::{self, Pinned};
use crate::referee::process::system::usage;
use crate::referee::report::{Ending, Outputs, Overall, PreviewTimer, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;

/// How an event is run and where its output goes. None of this affects the games themselves.
#[derive(Clone)]
pub struct Run {
    pub concurrency: usize,
    /// Whether each table gets CPUs of its own.
    pub pin: bool,
    /// Whether engines that do not start are left out.
    pub skip_broken: bool,
    pub journal: Option<Output>,
    pub resume: bool,
    /// Whether builds that differ from the journal's are treated as the same program.
    pub same_builds: bool,
    pub log: Option<Output>,
    pub outputs: Outputs,
    /// The reports on all the matches of `regress`, if this run plays one of them.
    pub overall: Option<Overall>,
    /// Set if the games are reported in the lines of another runner.
    pub imitation: Option<Imitation>,
    pub console: Console,
}

/// The games of a resumed journal, already counted.
struct Past {
    resumed: journal::Resumed,
    tally: Tally,
    reports: Reports,
}

impl Run {
    /// Plays the event. A `Supervisor` must be installed. Once play has begun this returns an
    /// `Ending`, even if an error stops it.
    pub fn play(
        &self,
        settings: Settings,
        openings: &Openings,
        halt: &Halt,
    ) -> Result<Ending, Error> {
        self.play_assigned(settings, openings, None, halt)
    }

    /// Like [`Self::play`], for a run that may be a task of a plan.
    pub fn play_assigned(
        &self,
        settings: Settings,
        openings: &Openings,
        assignment: Option<Assignment>,
        halt: &Halt,
    ) -> Result<Ending, Error> {
        let secrets = settings.secrets();
        self.play_event(settings, openings, assignment, halt).map_err(|it| it.hiding(&secrets))
    }

    fn play_event(
        &self,
        mut settings: Settings,
        openings: &Openings,
        assignment: Option<Assignment>,
        halt: &Halt,
    ) -> Result<Ending, Error> {
        let game = settings.game_spec()?;
        check_support(&settings, openings)?;
        let shares =
            self.pin.then(|| affinity::shares(self.concurrency)).transpose().map_err(pin_error)?;
        let pin = |table: usize| -> Result<Option<Pinned>, Error> {
            shares.as_ref().map(|it| affinity::pin(&it[table])).transpose().map_err(pin_error)
        };
        let log = self.log.as_ref().map(|log| Log::open(log, self.resume)).transpose()?;
        let context =
            Context { halt, log: log.as_ref(), stall: Duration::from_millis(settings.stall_ms) };
        // Compute the checksums before any engine runs, since an engine may write to the files in
        // its settings.
        let mut builds = self.journal.as_ref().map(|_| Builds::of(&settings));
        let past = self.read_journal(&mut settings, builds.as_ref())?;
        let has_roll_call = settings.engines.len() > 2 || self.skip_broken;
        if has_roll_call {
            let if_broken = match (self.skip_broken, &past) {
                (false, _) => IfBroken::Refuse,
                (true, None) => IfBroken::LeaveOut,
                (true, Some(_)) => IfBroken::KeepIn,
            };
            roll_call::take(&mut settings, if_broken, self.concurrency, context)?;
            if if_broken == IfBroken::LeaveOut {
                builds = builds.map(|builds| builds.of_remaining(&settings));
            }
        }

        let settings = &settings;
        let drafts = openings.drafts_for(settings, context)?;
        let _pinned = pin(0)?;
        let rebuilds = RebuildWatch::new(&settings.engines);
        let new_table = || Table::new(settings, &game, context).watching(&rebuilds);
        let mut table = new_table();
        if !has_roll_call {
            roll_call::refuse(table.try_out_both(), settings)?;
        }
        table.open_rules().err().and_then(Failure::into_error).map_or(Ok(()), Err)?;
        let greetings = if has_roll_call { settings.greetings.clone() } else { table.greetings() };
        let mut ledger = self.open_ledger(settings, builds, greetings, past, halt)?;
        ledger.machine = machine::describe(settings, assignment.and_then(|it| it.machine));
        let state = SharedState {
            openings,
            halt,
            assignment,
            schedule: Mutex::new(Schedule::new(settings, drafts, openings.first_draft())),
            ledger: Mutex::new(ledger),
            recorded: Condvar::new(),
        };
        thread::scope(|scope| {
            for number in 1..self.concurrency {
                let (state, new_table, pin) = (&state, &new_table, &pin);
                let work = move || match pin(number) {
                    Ok(_pinned) => state.work(new_table()),
                    Err(error) => lock(&state.ledger).fail(error, halt),
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    lock(&state.ledger).fail(Error::System(error), halt);
                }
            }
            state.work(table);
        });
        let SharedState { schedule, ledger, .. } = state;
        let mut ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(count) = lock(&schedule).openings_spent() {
            ledger.tally.end_openings_at(count);
        }
        drop(schedule);
        ledger.error = ledger.error.or(log.as_ref().and_then(Log::failure).map(Error::from));
        Ok(self.conclude(settings, ledger, halt))
    }

    /// Reads the journal to resume, if there is one, and checks that `builds` played its games.
    /// Records in `settings` whether `--same-builds` was needed to accept them.
    fn read_journal(
        &self,
        settings: &mut Settings,
        builds: Option<&Builds>,
    ) -> Result<Option<Past>, Error> {
        let (Some(journal), Some(builds)) = (&self.journal, builds) else { return Ok(None) };
        let path = journal.path();
        if !self.resume || !path.is_file() {
            return Ok(None);
        }
        settings.validate().map_err(Error::Input)?;
        let mut tally = Tally::new(settings);
        let mut reports = Reports::new(&self.outputs, self.console, settings)?;
        let count = |record: &_| tally.add(record).map(|()| reports.add(record));
        let Some(resumed) = journal::Writer::resume(path, settings, warn, count)? else {
            return Ok(None);
        };
        let is_vouched_for = tally.games() > 0
            && builds
                .admit(&resumed, settings, self.same_builds)
                .map_err(|why| Error::Input(format!("cannot resume {}: {why}", path.display())))?;
        settings.started.clone_from(&resumed.settings.started);
        settings.record_pv |= resumed.settings.record_pv;
        settings.same_builds = resumed.settings.same_builds
            || is_vouched_for
            || (self.same_builds && tally.mixes_builds());
        Ok(Some(Past { resumed, tally, reports }))
    }

    /// Continues from the `past` games if there are any, or else starts a journal and reports.
    fn open_ledger<'a>(
        &'a self,
        settings: &'a Settings,
        builds: Option<Builds>,
        greetings: Vec<Vec<String>>,
        past: Option<Past>,
        halt: &Halt,
    ) -> Result<Ledger<'a>, Error> {
        let (resumed, tally, reports) = match past {
            Some(Past { resumed, tally, reports }) => (Some(resumed), tally, reports),
            None => {
                (None, Tally::new(settings), Reports::new(&self.outputs, self.console, settings)?)
            }
        };
        let journal = match (self.journal.as_ref().zip(builds), resumed) {
            (None, _) => None,
            (Some((_, builds)), Some(resumed)) => {
                Some(Recorder::resume(resumed, settings, builds, tally.games() > 0)?)
            }
            // The start-up check was interrupted, so the list of skipped engines may be incomplete.
            (Some(_), None) if self.skip_broken && halt.is_set() => None,
            (Some((journal, builds)), None) => {
                Some(Recorder::begin(journal.path(), settings, builds, greetings, self.resume)?)
            }
        };
        let imitator = self.imitation.as_ref().map(|it| Imitator::new(it, settings)).transpose()?;
        self.outputs.mark_unfinished();
        announce(self.console, settings, tally.games());
        let progress = match imitator {
            Some(_) => Progress::of_faults(settings, self.console),
            None => Progress::new(settings, self.console, tally.games()),
        };
        Ok(Ledger {
            settings,
            journal,
            secrets: settings.secrets(),
            machine: None,
            tally,
            reports,
            overall: self.overall.as_ref(),
            preview_timer: PreviewTimer::start(),
            progress,
            imitator,
            error: None,
        })
    }

    fn conclude(&self, settings: &Settings, ledger: Ledger, halt: &Halt) -> Ending {
        let Ledger { journal, mut tally, reports, progress, imitator, error, .. } = ledger;
        drop(progress);
        let error = error.or(journal.and_then(|journal| journal.close().err()));
        let error = error.map(|error| error.hiding(&settings.secrets()));
        tally.close();
        imitator.as_ref().inspect(|imitator| imitator.conclude(&tally));
        let reports = if imitator.is_some() { reports.without_standings() } else { reports };
        let extent = Extent::of(&tally);
        if halt.is_interrupted() {
            let advice = match (&self.journal, settings.block) {
                (_, Some(_)) => " Run the task again to go on.",
                (Some(_), None) => " Add --resume to go on.",
                (None, None) => "",
            };
            self.console.say(format_args!("Interrupted.{advice}"));
        } else if extent != Extent::Whole && halt.is_out_of_time() {
            self.console.say("The time limit was reached; games in play were dropped.");
        }
        Ending::new(Summary::new(settings, &tally, extent), reports, error)
    }
}

/// Fails if an engine or the arbiter has settings that its protocol or this operating system does
/// not support.
pub fn check_support(settings: &Settings, openings: &Openings) -> Result<(), Error> {
    let game = settings.game_spec()?;
    for engine in settings.programs() {
        dialects::check_support(engine, &game, openings.have_fens)?;
        if settings.is_swap2() && engine.proto != Proto::Gomocup {
            return Err(Error::input(dialects::NEEDS_GOMOCUP));
        }
        if engine.memory_mib.is_some() && !usage::is_available() {
            return Err(Error::input("memory= needs Linux's /proc"));
        }
    }
    Ok(())
}

fn pin_error(cause: std::io::Error) -> Error {
    Error::Input(format!("--pin: {cause}"))
}

fn announce(console: Console, settings: &Settings, games_so_far: u64) {
    let Settings { game, openings, seed, .. } = settings;
    let shard = settings.shard.map(|shard| format!(" in shard {shard}"));
    let part = shard.or(settings.block.map(|block| format!(" in {block}"))).unwrap_or_default();
    let games = settings.planned_games();
    let openings = if openings == "default" { "random" } else { openings };
    if settings.preflight.as_ref().is_some_and(Preflight::stops_match) {
        return;
    }
    console.say(format_args!(
        "Playing {game}: up to {games} games{part}, openings {openings}, seed {seed}"
    ));
    if games_so_far > 0 {
        console.say(format_args!("Resuming after {games_so_far} games"));
    }
}
