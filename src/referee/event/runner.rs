//! Plays an event: a thread for each running game, each with engines of its own.

use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::progress::Progress;
use super::schedule::{Fixture, Schedule};
use crate::api::Board;
use crate::formats::journal;
use crate::formats::journal::record::GameRecord;
use crate::formats::journal::settings::Settings;
use crate::output::Output;
use crate::referee::console::{Console, warn};
use crate::referee::engine_player::EnginePlayer;
use crate::referee::error::Error;
use crate::referee::game::Player;
use crate::referee::halt::{Halt, INTERRUPTED};
use crate::referee::openings::Openings;
use crate::referee::process::builds;
use crate::referee::process::connection::{Context, Log};
use crate::referee::process::system::Supervisor;
use crate::referee::report::{Outputs, Reports, Summary};
use crate::referee::results::tally::Tally;
use crate::referee::results::verdict::Extent;
use crate::referee::{dialects, game};
use crate::rules::random::derive_seed;

/// How to play an event. None of this changes its games.
pub struct Run {
    pub concurrency: usize,
    pub journal: Option<Output>,
    pub resume: bool,
    pub log: Option<Output>,
    pub halt: Arc<Halt>,
    pub outputs: Outputs,
}

/// Where finished games go. It is locked between games only, and never while an opening is drawn.
struct Ledger<'a> {
    journal: Option<journal::Writer>,
    /// This run's builds, until a line of the journal has named them.
    new_builds: Option<Vec<String>>,
    tally: Tally,
    reports: Reports<'a>,
    progress: Progress<'a>,
    /// The first fatal error.
    error: Option<Error>,
}

/// One thread's engines, by their places on the command line.
struct Table<'a>(Vec<EnginePlayer<'a>>);

impl Run {
    pub fn play(&self, settings: &Settings, openings: Openings) -> Result<ExitCode, Error> {
        let (game, halt) = (settings.start()?, &*self.halt);
        for engine in &settings.engines {
            dialects::vet(engine, &game, openings.have_fens)?;
        }
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let builds: Vec<String> = settings.engines.iter().map(builds::checksum).collect();
        let mut tally = Tally::new(settings);
        let mut reports = Reports::new(&self.outputs, settings)?;
        let journal_path = self.journal.as_ref().map(Output::path);
        let resumed = match journal_path.filter(|path| self.resume && path.is_file()) {
            Some(path) => journal::resume(path, settings, warn, |record| {
                tally.add(record).map(|()| reports.add(record))
            })?,
            None => None,
        };
        let log = self.log.as_ref().map(|log| Log::open(log, self.resume)).transpose()?;
        let stall = Duration::from_millis(settings.stall_ms);
        let context = Context { halt, log: log.as_ref(), stall };
        let mut table = Table::new(settings, &game, context);
        table.try_out()?;
        let (journal, new_builds) = match (resumed, journal_path) {
            (Some((journal, recorded)), _) => {
                warn_of_rebuilds(settings, &tally, &builds);
                (Some(journal), (recorded != builds).then_some(builds))
            }
            (None, Some(path)) => {
                (Some(journal::Writer::create(path, settings, &builds, self.resume)?), None)
            }
            (None, None) => (None, None),
        };

        let console = self.outputs.console();
        announce(console, settings, tally.games());
        let schedule = Mutex::new(Schedule::new(settings, openings.sequence));
        let progress = Progress::new(settings, console, tally.games());
        let ledger =
            Mutex::new(Ledger { journal, new_builds, tally, reports, progress, error: None });
        let margin = Duration::from_millis(settings.margin_ms);
        thread::scope(|scope| {
            for _ in 1..self.concurrency {
                let work =
                    || Table::new(settings, &game, context).work(&schedule, &ledger, halt, margin);
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    lock(&ledger).fail(Error::System(error), halt);
                }
            }
            table.work(&schedule, &ledger, halt, margin);
        });
        let mut ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(count) = lock(&schedule).openings_spent() {
            ledger.tally.end_openings_at(count);
        }
        ledger.error = ledger.error.or(log.and_then(|log| log.close().err()).map(Error::from));
        self.conclude(settings, ledger)
    }

    /// Whatever ended the event, its games reach the summary and every report that can be written.
    fn conclude(&self, settings: &Settings, ledger: Ledger) -> Result<ExitCode, Error> {
        let Ledger { journal, mut tally, reports, progress, error, .. } = ledger;
        drop(progress);
        let error = error.or(journal.and_then(|journal| journal.close().err()).map(Error::from));
        tally.close();
        let (extent, console) = (Extent::of(&tally), self.outputs.console());
        let is_interrupted = self.halt.is_interrupted();
        if is_interrupted {
            let advice = if self.journal.is_some() { " Add --resume to go on." } else { "" };
            console.say(format_args!("Interrupted.{advice}"));
        } else if extent != Extent::Whole && self.halt.is_out_of_time() {
            console.say("The time limit was reached; games in play were dropped.");
        }
        let summary = Summary::new(settings, &tally, extent).with_error(error.as_ref());
        reports.finish(&summary, &tally.timeline, error)?;
        Ok(ExitCode::from(if is_interrupted { INTERRUPTED } else { summary.exit_code() }))
    }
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

impl Ledger<'_> {
    fn record(&mut self, mut record: GameRecord) -> Result<(), Error> {
        record.builds = self.new_builds.take();
        let stored = self.journal.as_mut().map_or(Ok(()), |journal| journal.append(&record));
        if stored.is_err() {
            self.journal = None;
        }
        self.tally.add(&record).map_err(Error::Input)?;
        self.reports.add(&record);
        self.progress.game_ended(&record, &self.tally);
        Ok(stored?)
    }

    fn fail(&mut self, error: Error, halt: &Halt) {
        self.error.get_or_insert(error);
        halt.abort();
    }
}

impl<'a> Table<'a> {
    fn new(settings: &'a Settings, game: &Board, context: Context<'a>) -> Self {
        let player = |(place, engine)| {
            EnginePlayer::new(engine, game, derive_seed(settings.seed, place), context)
        };
        Self((0..).zip(&settings.engines).map(player).collect())
    }

    fn try_out(&mut self) -> Result<(), Error> {
        for engine in &mut self.0 {
            for warning in engine.try_out()? {
                warn(format_args!("engine {} {warning}", engine.name()));
            }
        }
        Ok(())
    }

    /// Plays games until there are no more.
    fn work(
        mut self,
        schedule: &Mutex<Schedule>,
        ledger: &Mutex<Ledger>,
        halt: &Halt,
        margin: Duration,
    ) {
        let next_fixture = || {
            let mut schedule = lock(schedule);
            let index = schedule.next_index(&lock(ledger).tally)?;
            schedule.fixture(index, halt)
        };
        while let Some(fixture) = next_fixture() {
            let finished = self.play(&fixture, margin);
            let mut ledger = lock(ledger);
            let recorded = finished.and_then(|game| game.map_or(Ok(()), |it| ledger.record(it)));
            recorded.unwrap_or_else(|error| ledger.fail(error, halt));
        }
    }

    fn play(&mut self, fixture: &Fixture, margin: Duration) -> Result<Option<GameRecord>, Error> {
        let [first, second] = self.0.get_disjoint_mut(fixture.engines).map_err(Error::input)?;
        game::play(fixture.index, &fixture.opening, [first, second], margin)
    }
}

/// Tells all the engines to quit before waiting for any, so that they share one grace period.
impl Drop for Table<'_> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(EnginePlayer::dismiss);
    }
}
