//! Plays an event. Each concurrent game has its own thread and engines, together called a table.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::identity::RebuildWatch;
use super::ledger::Ledger;
use super::progress::Progress;
use super::recorder::{Builds, Recorder};
use super::roll_call;
use super::schedule::Schedule;
use super::table::{Fixture, Table};
use crate::formats::journal;
use crate::formats::journal::preflight::Preflight;
use crate::formats::journal::settings::Settings;
use crate::output::Output;
use crate::referee::console::{Console, warn};
use crate::referee::dialects;
use crate::referee::error::{Error, Failure};
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::affinity::{self, Pinned};
use crate::referee::process::system::usage;
use crate::referee::report::{Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::tuner::Options;
use crate::referee::results::verdict::Extent;

/// How often a table checks the halt flag while it waits for other tables' results.
const TICK: Duration = Duration::from_millis(50);

/// How an event is run and where its output goes. None of this affects the games themselves.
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
    pub console: Console,
}

/// The games of a resumed journal, already counted.
struct Past {
    resumed: journal::Resumed,
    tally: Tally,
    reports: Reports,
}

/// The state that all the tables of an event share.
struct SharedState<'a> {
    openings: &'a Openings,
    halt: &'a Halt,
    schedule: Mutex<Schedule<'a>>,
    ledger: Mutex<Ledger<'a>>,
    /// Signalled after each game of a tuning run, in which later pairs wait for earlier results.
    recorded: Condvar,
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
        let secrets = settings.secrets();
        self.play_event(settings, openings, halt).map_err(|error| error.hiding(&secrets))
    }

    fn play_event(
        &self,
        mut settings: Settings,
        openings: &Openings,
        halt: &Halt,
    ) -> Result<Ending, Error> {
        let game = settings.game_spec()?;
        for engine in settings.programs() {
            dialects::check_support(engine, &game, openings.have_fens)?;
            if engine.memory_mib.is_some() && !usage::is_available() {
                return Err(Error::input("memory= needs Linux's /proc"));
            }
        }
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
            match roll_call::call(&settings, &game, self.concurrency, context)? {
                broken if self.skip_broken && past.is_some() => {
                    roll_call::keep_in(&broken, &settings)?;
                }
                broken if self.skip_broken => {
                    roll_call::leave_out(broken, &mut settings)?;
                    builds = builds.map(|builds| builds.of_remaining(&settings));
                }
                broken => {
                    roll_call::refuse(broken.into_iter().map(|it| it.1).collect(), &settings)?
                }
            }
        }

        let settings = &settings;
        let drafts = openings.drafts(settings.arbiter.as_ref(), context)?;
        let _pinned = pin(0)?;
        let rebuilds = RebuildWatch::new(&settings.engines);
        let new_table = || Table::new(settings, &game, context).watching(&rebuilds);
        let mut table = new_table();
        if !has_roll_call {
            roll_call::refuse(table.try_out_both(), settings)?;
        }
        table.open_rules().err().and_then(Failure::into_error).map_or(Ok(()), Err)?;
        let ledger = self.open_ledger(settings, builds, past, halt)?;
        let state = SharedState {
            openings,
            halt,
            schedule: Mutex::new(Schedule::new(settings, drafts)),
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
        settings.same_builds = resumed.settings.same_builds
            || is_vouched_for
            || (self.same_builds && tally.mixes_builds());
        Ok(Some(Past { resumed, tally, reports }))
    }

    /// Continues from the `past` games if there are any, or else starts a journal and reports.
    fn open_ledger<'a>(
        &self,
        settings: &'a Settings,
        builds: Option<Builds>,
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
                Some(Recorder::begin(journal.path(), settings, builds, self.resume)?)
            }
        };
        self.outputs.mark_unfinished();
        announce(self.console, settings, tally.games());
        let progress = Progress::new(settings, self.console, tally.games());
        Ok(Ledger { journal, secrets: settings.secrets(), tally, reports, progress, error: None })
    }

    fn conclude(&self, settings: &Settings, ledger: Ledger, halt: &Halt) -> Ending {
        let Ledger { journal, mut tally, reports, progress, error, .. } = ledger;
        drop(progress);
        let error = error.or(journal.and_then(|journal| journal.close().err()));
        let error = error.map(|error| error.hiding(&settings.secrets()));
        tally.close();
        let extent = Extent::of(&tally);
        if halt.is_interrupted() {
            let advice = if self.journal.is_some() { " Add --resume to go on." } else { "" };
            self.console.say(format_args!("Interrupted.{advice}"));
        } else if extent != Extent::Whole && halt.is_out_of_time() {
            self.console.say("The time limit was reached; games in play were dropped.");
        }
        Ending::new(Summary::new(settings, &tally, extent), reports, error)
    }
}

impl SharedState<'_> {
    /// Plays games at `table` until there are no more.
    fn work(&self, mut table: Table) {
        let failure = std::iter::repeat_with(|| self.play_next(&mut table)).find_map(Result::err);
        if let Some(error) = failure.and_then(Failure::into_error) {
            lock(&self.ledger).fail(error, self.halt);
        }
    }

    /// Plays the next game or pair. Returns `Halted` if there are no more games.
    fn play_next(&self, table: &mut Table) -> Result<(), Failure> {
        let mut schedule = lock(&self.schedule);
        let games = schedule.next_games(&lock(&self.ledger).tally).ok_or(Failure::Halted)?;
        let (pair, [first, second]) = (games[0] / 2, schedule.players(games[0]));
        let shared = schedule.opening(games[0], self.halt)?.ok_or(Failure::Halted)?;
        drop(schedule);
        // Finish a half-played pair from its recorded opening, which another release may have
        // generated.
        let begun = lock(&self.ledger).tally.opening_of(pair).cloned();
        let opening = begun.as_ref().or_else(|| shared.moves(self.openings, self.halt));
        let opening = opening.ok_or(Failure::Halted)?;
        for (index, places) in games.into_iter().zip([[first, second], [second, first]]) {
            let options = self.tuned_options(pair)?;
            let is_tuning = options.is_some();
            let options =
                options.map_or_else(Default::default, |it| places.map(|at| it[at].clone()));
            let record = table.play(Fixture { index, places, opening, options })?;
            lock(&self.ledger).record(record)?;
            if is_tuning {
                self.recorded.notify_all();
            }
        }
        Ok(())
    }

    /// In a tuning run, waits for the results that `pair` depends on, and returns its options.
    fn tuned_options(&self, pair: u64) -> Result<Option<[Options; 2]>, Failure> {
        let mut ledger = lock(&self.ledger);
        while !self.halt.is_set() {
            match ledger.tally.tuner.as_ref().map(|tuner| tuner.options(pair)) {
                Some(None) => {}
                options => return Ok(options.flatten()),
            }
            ledger =
                self.recorded.wait_timeout(ledger, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        Err(Failure::Halted)
    }
}

fn pin_error(cause: std::io::Error) -> Error {
    Error::Input(format!("--pin: {cause}"))
}

fn announce(console: Console, settings: &Settings, games_so_far: u64) {
    let Settings { game, openings, seed, .. } = settings;
    let shard = settings.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let games = settings.planned_games();
    let openings = if openings == "default" { "random" } else { openings };
    if settings.preflight.as_ref().is_some_and(Preflight::stops_match) {
        return;
    }
    console.say(format_args!(
        "Playing {game}: up to {games} games{shard}, openings {openings}, seed {seed}"
    ));
    if games_so_far > 0 {
        console.say(format_args!("Resuming after {games_so_far} games"));
    }
}

fn lock<'a, T>(mutex: &'a Mutex<T>) -> MutexGuard<'a, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
