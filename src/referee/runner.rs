//! Plays an event: a thread for each running game, each with engines of its own.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::connection::{Context, Log};
use super::console::{Console, warn};
use super::dialects;
use super::error::Error;
use super::game::{self, Player};
use super::halt::{Halt, INTERRUPTED};
use super::journal;
use super::openings::Openings;
use super::player::EnginePlayer;
use super::progress::Progress;
use super::record::GameRecord;
use super::report::{Outputs, Reports, Summary};
use super::schedule::{Fixture, Schedule};
use super::settings::Settings;
use super::system::Supervisor;
use super::tally::Tally;
use crate::games::Board;
use crate::rules::random::derive_seed;

/// How to play an event. None of this changes its games.
pub struct Run {
    pub concurrency: usize,
    pub journal: Option<PathBuf>,
    pub resume: bool,
    pub log: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub outputs: Outputs,
}

/// What the threads share. It is locked between games only.
struct Ledger<'a> {
    schedule: Schedule,
    journal: Option<journal::Writer>,
    tally: Tally,
    reports: Reports<'a>,
    progress: Progress<'a>,
    /// The first fatal error, after which nothing more is written.
    error: Option<Error>,
}

/// One thread's engines, by their places on the command line.
struct Table<'a>(Vec<EnginePlayer<'a>>);

impl Run {
    pub fn play(&self, settings: &Settings, openings: Openings) -> Result<ExitCode, Error> {
        let game = settings.start()?;
        for engine in &settings.engines {
            dialects::vet(engine, &game, openings.have_fens)?;
        }
        let halt = Halt::after(self.time_limit);
        let _supervisor = Supervisor::install(halt.interrupt_flag()).map_err(Error::System)?;
        let mut tally = Tally::new(settings);
        let mut reports = Reports::new(&self.outputs, settings)?;
        let resumed = match self.journal.as_deref().filter(|path| self.resume && path.is_file()) {
            Some(path) => resume(path, settings, &mut tally, &mut reports)?,
            None => None,
        };
        let log = self.log.as_deref().map(|path| Log::open(path, self.resume)).transpose()?;
        let stall = Duration::from_millis(settings.stall_ms);
        let context = Context { halt: &halt, log: log.as_ref(), stall };
        let mut table = Table::new(settings, &game, context);
        table.try_out()?;
        let journal = match (resumed, &self.journal) {
            (None, Some(path)) => Some(journal::Writer::create(path, settings, self.resume)?),
            (resumed, _) => resumed,
        };

        let console = self.outputs.console();
        announce(console, settings, tally.games());
        let ledger = Mutex::new(Ledger {
            schedule: Schedule::new(settings, openings.sequence),
            progress: Progress::new(settings, console, tally.games()),
            journal,
            tally,
            reports,
            error: None,
        });
        let margin = Duration::from_millis(settings.margin_ms);
        thread::scope(|scope| {
            for _ in 1..self.concurrency {
                let work = || Table::new(settings, &game, context).work(&ledger, &halt, margin);
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                    lock(&ledger).fail(Error::System(error), &halt);
                }
            }
            table.work(&ledger, &halt, margin);
        });
        self.conclude(settings, ledger.into_inner().unwrap_or_else(PoisonError::into_inner), &halt)
    }

    fn conclude(
        &self,
        settings: &Settings,
        ledger: Ledger,
        halt: &Halt,
    ) -> Result<ExitCode, Error> {
        let Ledger { schedule, journal, mut tally, reports, progress, error } = ledger;
        drop(progress);
        error.map_or(Ok(()), Err)?;
        journal.map_or(Ok(()), journal::Writer::close)?;
        tally.close();
        let is_cut_short = tally.games() < settings.planned_games() && !tally.test_has_ended();
        let is_interrupted = halt.is_interrupted();
        let console = self.outputs.console();
        if is_interrupted {
            let advice = if self.journal.is_some() { " Add --resume to go on." } else { "" };
            console.say(format_args!("Interrupted.{advice}"));
        } else if let Some(count) = schedule.openings_spent() {
            console.say(format_args!("The openings ran out after {count}, and none is reused."));
        } else if is_cut_short && halt.is_out_of_time() {
            console.say("The time limit was reached; games in play were dropped.");
        }
        let summary = Summary::new(settings, &tally, is_interrupted && is_cut_short);
        reports.finish(&summary, &tally.timeline)?;
        Ok(ExitCode::from(if is_interrupted { INTERRUPTED } else { summary.exit_code() }))
    }
}

/// Counts a journal's games and readies it for more. Gives `None` if it was never begun.
fn resume(
    path: &Path,
    settings: &Settings,
    tally: &mut Tally,
    reports: &mut Reports,
) -> Result<Option<journal::Writer>, Error> {
    let mut writer = journal::Writer::lock(path)?;
    let mut reader = journal::Reader::open(path)?;
    let Some(recorded) = reader.settings()? else { return Ok(None) };
    // A match may be made longer: its games do not depend on how many follow.
    let extended = Settings { games: recorded.games.max(settings.games), ..recorded.clone() };
    if let Some(difference) = extended.difference(settings) {
        return Err(
            reader.error(format!("cannot resume with different settings: its {difference}"))
        );
    }
    while let Some(record) = reader.next_game(&recorded)? {
        tally.add(&record).map_err(|cause| reader.error(cause))?;
        reports.add(&record)?;
    }
    writer.mend(&reader)?;
    if recorded.games < settings.games {
        writer.replace_settings(&reader, settings)?;
    }
    Ok(Some(writer))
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
    fn record(&mut self, record: &GameRecord) -> Result<(), Error> {
        if self.error.is_some() {
            return Ok(());
        }
        self.journal.as_mut().map_or(Ok(()), |journal| journal.append(record))?;
        self.tally.add(record).map_err(Error::Input)?;
        self.reports.add(record)?;
        self.progress.game_ended(record, &self.tally);
        Ok(())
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
    fn work(mut self, ledger: &Mutex<Ledger>, halt: &Halt, margin: Duration) {
        let mut finished: Result<Option<GameRecord>, Error> = Ok(None);
        loop {
            let fixture = {
                let ledger = &mut *lock(ledger);
                let recorded =
                    finished.and_then(|game| game.map_or(Ok(()), |it| ledger.record(&it)));
                recorded.unwrap_or_else(|error| ledger.fail(error, halt));
                ledger.schedule.next(&ledger.tally, halt)
            };
            let Some(fixture) = fixture else { return };
            finished = self.play(&fixture, margin);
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
