//! What the threads of an event share, and the loop in which each of them plays games.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::ledger::Ledger;
use super::schedule::Schedule;
use super::table::{Fixture, Table};
use crate::referee::error::{Error, Failure};
use crate::referee::halt::Halt;
use crate::referee::openings::Openings;
use crate::referee::results::tally::Tally;
use crate::referee::results::tuner::Options;

/// How often a table checks the halt flag while it waits for other tables' results.
const TICK: Duration = Duration::from_millis(50);

/// What a run needs beyond its settings when it is a task of a plan.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    /// The name of this machine, if it is not the host's.
    pub machine: Option<&'a str>,
    /// In a tuning run, the engines' options for a pair.
    pub options: &'a (dyn Fn(u64) -> Option<[Options; 2]> + Sync),
    /// Called once each game is in the journal. It may halt the run.
    pub after_game: &'a (dyn Fn(&Tally) -> Result<(), Error> + Sync),
}

/// The state that all the tables of an event share.
pub struct SharedState<'a> {
    pub openings: &'a Openings,
    pub halt: &'a Halt,
    pub assignment: Option<Assignment<'a>>,
    pub schedule: Mutex<Schedule<'a>>,
    pub ledger: Mutex<Ledger<'a>>,
    /// Signalled after each game of a tuning run, in which later pairs wait for earlier results.
    pub recorded: Condvar,
}

impl SharedState<'_> {
    /// Plays games at `table` until there are no more.
    pub fn work(&self, mut table: Table) {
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
            lock(&self.ledger).imitator.as_ref().inspect(|it| it.game_began(index, places));
            let record = table.play(Fixture { index, places, opening, options })?;
            let mut ledger = lock(&self.ledger);
            ledger.record(record)?;
            self.assignment.map_or(Ok(()), |it| (it.after_game)(&ledger.tally))?;
            drop(ledger);
            if is_tuning {
                self.recorded.notify_all();
            }
        }
        Ok(())
    }

    /// In a tuning run, waits for the results that `pair` depends on, and returns its options.
    fn tuned_options(&self, pair: u64) -> Result<Option<[Options; 2]>, Failure> {
        if let Some(assignment) = self.assignment {
            return Ok((assignment.options)(pair));
        }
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

pub fn lock<'a, T>(mutex: &'a Mutex<T>) -> MutexGuard<'a, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
