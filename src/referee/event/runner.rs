//! Plays an event: a thread for each running game, each with engines of its own.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::ledger::Ledger;
use super::progress::Progress;
use super::roll_call;
use super::schedule::Schedule;
use super::table::{Fixture, Table};
use crate::formats::journal;
use crate::formats::journal::settings::Settings;
use crate::output::Output;
use crate::referee::console::{Console, warn};
use crate::referee::dialects;
use crate::referee::error::{Error, Failure};
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::process::builds;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::affinity::{self, Pinned};
use crate::referee::process::system::usage;
use crate::referee::report::{Ending, Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::tuner::Options;
use crate::referee::results::verdict::Extent;

/// How often a table that waits for other tables' results looks at the halt switch.
const TICK: Duration = Duration::from_millis(50);

/// How to play an event. None of this changes its games.
pub struct Run {
    pub concurrency: usize,
    /// Whether each table gets CPUs of its own.
    pub pin: bool,
    /// Whether engines that do not start are left out.
    pub skip_broken: bool,
    pub journal: Option<Output>,
    pub resume: bool,
    pub log: Option<Output>,
    pub outputs: Outputs,
    pub console: Console,
}

/// What the tables share.
struct Hall<'a> {
    openings: &'a Openings,
    halt: &'a Halt,
    schedule: Mutex<Schedule<'a>>,
    ledger: Mutex<Ledger<'a>>,
    /// Signalled for each game recorded, if games wait for others.
    recorded: Condvar,
}

impl Run {
    /// Needs a `Supervisor`. Once play has begun there is an ending, whatever stops it.
    pub fn play(
        &self,
        mut settings: Settings,
        openings: &Openings,
        halt: &Halt,
    ) -> Result<Ending, Error> {
        let game = settings.game_spec()?;
        for engine in settings.engines.iter().chain(&settings.arbiter) {
            dialects::vet(engine, &game, openings.have_fens)?;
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
        let has_roll_call = settings.engines.len() > 2 || self.skip_broken;
        if has_roll_call {
            match roll_call::call(&settings, &game, self.concurrency, context)? {
                broken if self.skip_broken && self.has_begun()? => {
                    roll_call::keep_in(&broken, &settings)?;
                }
                broken if self.skip_broken => roll_call::leave_out(broken, &mut settings)?,
                broken => {
                    roll_call::refuse(broken.into_iter().map(|it| it.1).collect(), &settings)?
                }
            }
        }

        let settings = &settings;
        let drafts = openings.drafts(settings.arbiter.as_ref(), context)?;
        let _pinned = pin(0)?;
        let mut table = Table::new(settings, &game, context);
        let ledger = self.open_ledger(settings, halt, || {
            if !has_roll_call {
                roll_call::refuse(table.try_out_both(), settings)?;
            }
            table.open_rules().err().and_then(Failure::into_error).map_or(Ok(()), Err)
        })?;
        let hall = Hall {
            openings,
            halt,
            schedule: Mutex::new(Schedule::new(settings, drafts)),
            ledger: Mutex::new(ledger),
            recorded: Condvar::new(),
        };
        thread::scope(|scope| {
            for number in 1..self.concurrency {
                let (hall, game, pin) = (&hall, &game, &pin);
                let work = move || match pin(number) {
                    Ok(_pinned) => hall.work(Table::new(settings, game, context)),
                    Err(error) => lock(&hall.ledger).fail(error, halt),
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    lock(&hall.ledger).fail(Error::System(error), halt);
                }
            }
            hall.work(table);
        });
        let Hall { schedule, ledger, .. } = hall;
        let mut ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(count) = lock(&schedule).openings_spent() {
            ledger.tally.end_openings_at(count);
        }
        drop(schedule);
        ledger.error = ledger.error.or(log.as_ref().and_then(Log::failure).map(Error::from));
        Ok(self.conclude(settings, ledger, halt))
    }

    fn has_begun(&self) -> Result<bool, Error> {
        let path =
            self.journal.as_ref().map(Output::path).filter(|path| self.resume && path.is_file());
        Ok(path.map(journal::read_settings).transpose()?.flatten().is_some())
    }

    /// Reads the journal's games, and begins a journal only if `try_out` finds nothing wrong.
    fn open_ledger<'a>(
        &self,
        settings: &'a Settings,
        halt: &Halt,
        try_out: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Ledger<'a>, Error> {
        let builds: Vec<String> = settings.engines.iter().map(builds::checksum).collect();
        let mut tally = Tally::new(settings);
        let mut reports = Reports::new(&self.outputs, self.console, settings)?;
        let path = self.journal.as_ref().map(Output::path);
        let resumed = match path.filter(|path| self.resume && path.is_file()) {
            Some(path) => journal::resume(path, settings, warn, |record| {
                tally.add(record).map(|()| reports.add(record))
            })?,
            None => None,
        };
        try_out()?;
        let (journal, new_builds) = match (resumed, path) {
            (Some((journal, recorded)), _) => {
                warn_of_rebuilds(settings, &tally, &builds);
                (Some(journal), (recorded != builds).then_some(builds))
            }
            // A roll call that was halted has not found all that is to be left out.
            (None, Some(path)) if !(self.skip_broken && halt.is_set()) => {
                (Some(journal::Writer::create(path, settings, &builds, self.resume)?), None)
            }
            (None, _) => (None, None),
        };
        announce(self.console, settings, tally.games());
        let progress = Progress::new(settings, self.console, tally.games());
        Ok(Ledger { journal, new_builds, tally, reports, progress, error: None })
    }

    fn conclude(&self, settings: &Settings, ledger: Ledger, halt: &Halt) -> Ending {
        let Ledger { journal, mut tally, reports, progress, error, .. } = ledger;
        drop(progress);
        let error = error.or(journal.and_then(|journal| journal.close().err()).map(Error::from));
        tally.close();
        let extent = Extent::of(&tally);
        if halt.is_interrupted() {
            let advice = if self.journal.is_some() { " Add --resume to go on." } else { "" };
            self.console.say(format_args!("Interrupted.{advice}"));
        } else if extent != Extent::Whole && halt.is_out_of_time() {
            self.console.say("The time limit was reached; games in play were dropped.");
        }
        let mut summary = Summary::new(settings, &tally, extent);
        for (engine, played) in settings.engines.iter().zip(&tally.engines).filter(|_| self.resume)
        {
            if !played.builds.is_empty() && !played.builds.contains(&builds::checksum(engine)) {
                let name = &engine.name;
                summary.notes.push(format!(
                    "Warning: {name} was rebuilt, and its present build played none of these games."
                ));
            }
        }
        Ending::new(summary, reports, error)
    }
}

impl Hall<'_> {
    /// Plays games at `table` until there are no more.
    fn work(&self, mut table: Table) {
        let failure = std::iter::repeat_with(|| self.play_next(&mut table)).find_map(Result::err);
        if let Some(error) = failure.and_then(Failure::into_error) {
            lock(&self.ledger).fail(error, self.halt);
        }
    }

    /// Plays the next game or pair. `Halted` also stands for there being none.
    fn play_next(&self, table: &mut Table) -> Result<(), Failure> {
        let mut schedule = lock(&self.schedule);
        let games = schedule.next_games(&lock(&self.ledger).tally).ok_or(Failure::Halted)?;
        let (pair, [first, second]) = (games[0] / 2, schedule.players(games[0]));
        let shared = schedule.opening(games[0], self.halt)?.ok_or(Failure::Halted)?;
        drop(schedule);
        // A pair that another release began goes on from its own opening.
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

    /// In a tuning run, waits until the results are in that `pair` depends on.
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

fn warn_of_rebuilds(settings: &Settings, tally: &Tally, builds: &[String]) {
    for ((engine, played), build) in settings.engines.iter().zip(&tally.engines).zip(builds) {
        if !played.builds.is_empty() && !played.builds.contains(build) {
            warn(format_args!(
                "engine {} was rebuilt since the journal's games, so more games will mix two builds",
                engine.name
            ));
        }
    }
}

fn announce(console: Console, settings: &Settings, games_so_far: u64) {
    let Settings { game, openings, seed, .. } = settings;
    let shard = settings.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let games = settings.planned_games();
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
