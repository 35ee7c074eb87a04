//! The queue of commands waiting to be executed, and the stop flag of the running search.
//!
//! The reader thread adds lines and the engine's thread removes them. A `stop` sets the flag as
//! soon as it arrives, and is then queued like any other command. The flag stays set until the
//! `stop` is dequeued, so it ends the searches queued before it and none queued after it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::lines::Line;

/// Past this much waiting input, the reader pauses until the engine catches up.
const MAX_WAITING_BYTES: usize = 64 << 20;

/// The effect that a command has on arrival, before it reaches the front of the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// No immediate effect.
    InTurn,
    /// A liveness check such as `isready`, which must be answered even during a search.
    Ping,
    /// Ends every search that was requested earlier.
    Stop,
    /// Ends the pondering that was requested earlier.
    PonderHit,
}

/// An input line and its arrival time.
pub struct QueuedLine {
    pub line: Line,
    pub urgency: Urgency,
    pub arrived: Instant,
}

impl QueuedLine {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.line.text.capacity()
    }
}

/// How a search ends if no `stop` arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The search ends at its own limits.
    Bounded,
    /// The search runs until the engine can no longer receive a `stop`, for example at the end of
    /// input.
    Infinite,
    /// Like `Infinite`, but a `ponderhit` also ends the search.
    Pondering,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<QueuedLine>,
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

    fn count_in(&mut self, queued: &QueuedLine) {
        self.waiting_bytes += queued.bytes();
        self.waiting_stops += usize::from(queued.urgency == Urgency::Stop);
        self.waiting_hits += usize::from(queued.urgency == Urgency::PonderHit);
        self.waiting_pings += usize::from(queued.urgency == Urgency::Ping);
    }

    fn count_out(&mut self, queued: &QueuedLine) {
        self.waiting_bytes -= queued.bytes();
        self.waiting_stops -= usize::from(queued.urgency == Urgency::Stop);
        self.waiting_hits -= usize::from(queued.urgency == Urgency::PonderHit);
        self.waiting_pings -= usize::from(queued.urgency == Urgency::Ping);
    }

    /// Removes the pings from the queue, and returns how many there were.
    fn take_pings(&mut self) -> usize {
        let pings = std::mem::take(&mut self.waiting_pings);
        if pings > 0 {
            self.waiting.retain(|queued| {
                let is_ping = queued.urgency == Urgency::Ping;
                self.waiting_bytes -= if is_ping { queued.bytes() } else { 0 };
                !is_ping
            });
        }
        pings
    }
}

/// The command queue that the reader thread and the engine's thread share.
#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
    stop: Arc<AtomicBool>,
}

impl Inbox {
    /// Queues a line. A ping that arrives during a search is returned instead, for the reader
    /// thread to answer at once.
    ///
    /// A ping that follows a `stop` is queued, so that its answer comes after that search's
    /// `bestmove`.
    pub fn put(&self, queued: QueuedLine) -> Option<QueuedLine> {
        let mut state = self.lock();
        if queued.urgency == Urgency::Ping && state.search.is_some() && !state.search_must_stop() {
            return Some(queued);
        }
        state.count_in(&queued);
        state.waiting.push_back(queued);
        let is_full = state.is_full();
        self.publish(state);
        if is_full {
            drop(self.wait_while(|state| state.is_full()));
        }
        None
    }

    /// Marks the end of input. Lines that are already queued will still be executed.
    pub fn end_input(&self) {
        let mut state = self.lock();
        state.input_ended = true;
        self.publish(state);
    }

    /// Stops the search and discards the queue, because the runner has gone.
    pub fn abandon(&self) {
        let mut state = self.lock();
        state.abandoned = true;
        self.publish(state);
    }

    /// Waits for the next line. Returns `None` when there will be no more.
    pub fn take(&self) -> Option<QueuedLine> {
        let mut state = self.wait_while(|state| state.waiting.is_empty() && !state.input_ended);
        let queued = if state.abandoned { None } else { state.waiting.pop_front() }?;
        let was_full = state.is_full();
        state.count_out(&queued);
        if was_full {
            self.publish(state);
        }
        Some(queued)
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

    /// Marks the end of a search. For a search with no limit, this first blocks until it is told to
    /// stop.
    pub fn end_search(&self) {
        self.wait_while(|state| state.is_open_ended() && !state.search_must_stop()).search = None;
    }

    /// Whether the queue holds a `ponderhit` and no `stop`.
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

    /// Updates the stop flag from `state`, and wakes the other thread.
    fn publish(&self, state: MutexGuard<'_, State>) {
        if state.search_must_stop() {
            self.stop.store(true, Ordering::Relaxed);
        }
        drop(state);
        self.changed.notify_all();
    }
}
