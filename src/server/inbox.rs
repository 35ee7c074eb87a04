//! The commands that wait their turn, and the stop flag of the search they wait for.
//!
//! The reader thread puts lines in and the engine's thread takes them out. A `stop` raises the
//! flag as it arrives and then waits in line like any other command, which is how it also ends the
//! searches queued before it and none queued after it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::lines::Line;

/// Past this much waiting input, the reader pauses until the engine catches up.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// What a line does before its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Nothing.
    InTurn,
    /// It asks for a sign of life, which must not wait for a search.
    Ping,
    /// It ends every search asked for before it.
    Stop,
    /// It ends the pondering that was asked for before it.
    PonderHit,
}

/// A line and when it came.
pub struct Letter {
    pub line: Line,
    pub urgency: Urgency,
    pub arrived: Instant,
}

impl Letter {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.line.text.capacity()
    }
}

/// What becomes of a search that nobody stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It ends by itself.
    Bounded,
    /// It is stopped when no `stop` can arrive any more.
    Infinite,
    /// It is infinite, but a `ponderhit` ends it too.
    Pondering,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Letter>,
    waiting_bytes: usize,
    waiting_stops: usize,
    waiting_pings: usize,
    waiting_hits: usize,
    search: Option<Extent>,
    input_ended: bool,
    abandoned: bool,
}

impl State {
    fn is_full(&self) -> bool {
        self.waiting_bytes > MAX_WAITING_BYTES
    }

    fn is_open_ended(&self) -> bool {
        matches!(self.search, Some(Extent::Infinite | Extent::Pondering))
    }

    fn search_must_stop(&self) -> bool {
        let no_stop_can_arrive = self.input_ended || self.is_full();
        self.abandoned
            || self.waiting_stops > 0
            || (self.search == Some(Extent::Pondering) && self.waiting_hits > 0)
            || (self.is_open_ended() && no_stop_can_arrive)
    }

    fn count_in(&mut self, letter: &Letter) {
        self.waiting_bytes += letter.bytes();
        self.waiting_stops += usize::from(letter.urgency == Urgency::Stop);
        self.waiting_hits += usize::from(letter.urgency == Urgency::PonderHit);
        self.waiting_pings += usize::from(letter.urgency == Urgency::Ping);
    }

    fn count_out(&mut self, letter: &Letter) {
        self.waiting_bytes -= letter.bytes();
        self.waiting_stops -= usize::from(letter.urgency == Urgency::Stop);
        self.waiting_hits -= usize::from(letter.urgency == Urgency::PonderHit);
        self.waiting_pings -= usize::from(letter.urgency == Urgency::Ping);
    }

    /// Takes the pings out of the queue, and counts them.
    fn take_pings(&mut self) -> usize {
        let pings = std::mem::take(&mut self.waiting_pings);
        if pings > 0 {
            self.waiting.retain(|letter| {
                let is_ping = letter.urgency == Urgency::Ping;
                self.waiting_bytes -= if is_ping { letter.bytes() } else { 0 };
                !is_ping
            });
        }
        pings
    }
}

/// See the module's description.
#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
    stop: Arc<AtomicBool>,
}

impl Inbox {
    /// Queues a letter. A ping during a search comes back, for the reader to answer.
    ///
    /// A ping after a `stop` does wait, so that its answer follows that search's move.
    pub fn put(&self, letter: Letter) -> Option<Letter> {
        let mut state = self.lock();
        if letter.urgency == Urgency::Ping && state.search.is_some() && !state.search_must_stop() {
            return Some(letter);
        }
        state.count_in(&letter);
        state.waiting.push_back(letter);
        let is_full = state.is_full();
        self.publish(state);
        if is_full {
            drop(self.wait_while(|state| state.is_full()));
        }
        None
    }

    /// No more letters will come: those that wait are still handled.
    pub fn end_input(&self) {
        let mut state = self.lock();
        state.input_ended = true;
        self.publish(state);
    }

    /// Nobody is listening any more: ends the search and drops what waits.
    pub fn abandon(&self) {
        let mut state = self.lock();
        state.abandoned = true;
        self.publish(state);
    }

    /// Waits for the next letter. `None` means that there will be no more.
    pub fn take(&self) -> Option<Letter> {
        let mut state = self.wait_while(|state| state.waiting.is_empty() && !state.input_ended);
        let letter = state.waiting.pop_front().filter(|_| !state.abandoned)?;
        let was_full = state.is_full();
        state.count_out(&letter);
        if was_full {
            self.publish(state);
        }
        Some(letter)
    }

    /// Marks the start of a search. Returns how many waiting pings the caller must answer now.
    pub fn begin_search(&self, extent: Extent) -> usize {
        let mut state = self.lock();
        state.search = Some(extent);
        let stopped = state.search_must_stop();
        self.stop.store(stopped, Ordering::Relaxed);
        let was_full = state.is_full();
        let pings = if stopped { 0 } else { state.take_pings() };
        if was_full {
            self.publish(state);
        }
        pings
    }

    /// Marks the end of a search. One that is not bounded first waits to be stopped.
    pub fn end_search(&self) {
        self.wait_while(|state| state.is_open_ended() && !state.search_must_stop()).search = None;
    }

    /// Whether a `ponderhit` waits, and no `stop` does.
    pub fn has_ponder_hit(&self) -> bool {
        let state = self.lock();
        state.waiting_hits > 0 && state.waiting_stops == 0
    }

    /// Raised when the running search must end.
    pub fn stop_flag(&self) -> &Arc<AtomicBool> {
        &self.stop
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, blocked: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let wait = self.changed.wait_while(self.lock(), |state| !state.abandoned && blocked(state));
        wait.unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change of state known to the search and to the other thread.
    fn publish(&self, state: MutexGuard<'_, State>) {
        if state.search_must_stop() {
            self.stop.store(true, Ordering::Relaxed);
        }
        drop(state);
        self.changed.notify_all();
    }
}
