//! Reviews a game on its own thread, so that the page can show each move as it is judged.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::api::Engine;
use crate::api::appraisal::Scope;
use crate::formats::{self, Record};
use crate::play::advice;
use crate::play::session::{NodeId, Session};
use crate::review::{Judgement, turning_point};
use crate::search::parallel::stack::STACK_BYTES;
use crate::search::{Limits, Task};

const TIME_PER_SEARCH: Duration = Duration::from_millis(100);
const HASH_MIB: usize = 16;

/// A review in progress, or finished. Dropping it stops the search.
pub struct Reviewing {
    pub record: Record,
    /// The positions of the game under review.
    pub line: Vec<NodeId>,
    shared: Arc<Shared>,
    /// Whether the board is to go to the turning point once that is known.
    moves_cursor: bool,
}

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    judgements: Mutex<Vec<Judgement>>,
}

impl Reviewing {
    pub fn begin(session: &Session) -> Result<Self, String> {
        let game = session.whole_game();
        let record =
            formats::position(game.start(), &game.to_string()).map_err(|it| it.to_string())?;
        if record.moves.is_empty() {
            return Err("There are no moves to review yet.".to_owned());
        }
        let (engine, shared) = (advice::engine(game.start(), HASH_MIB)?, Arc::<Shared>::default());
        let work = {
            let (record, shared) = (record.clone(), Arc::clone(&shared));
            move || shared.judge(&record, engine)
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(|it| it.to_string())?;
        Ok(Self { record, line: session.main_line(), shared, moves_cursor: true })
    }

    /// The judgements so far, from the first move on.
    pub fn judgements(&self) -> MutexGuard<'_, Vec<Judgement>> {
        self.shared.judgements()
    }

    pub fn updates(&self) -> usize {
        self.judgements().len()
    }

    pub fn is_finished(&self) -> bool {
        self.updates() == self.record.moves.len()
    }

    /// The position after the move that lost the game. It is given once, when the review finishes.
    pub fn take_turning_point(&mut self) -> Option<NodeId> {
        if !self.is_finished() || !std::mem::take(&mut self.moves_cursor) {
            return None;
        }
        turning_point(&self.judgements()).map(|index| self.line[index + 1])
    }

    /// Stops the review from moving the board to the turning point, because the user has chosen a
    /// position to look at.
    pub fn leave_cursor_alone(&mut self) {
        self.moves_cursor = false;
    }
}

impl Shared {
    fn judgements(&self) -> MutexGuard<'_, Vec<Judgement>> {
        self.judgements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn judge(&self, record: &Record, mut engine: Engine) {
        for (board, played) in record.steps() {
            let task = Task { stop: &self.stop, ..Task::new(Limits::movetime(TIME_PER_SEARCH)) };
            let scope = Scope { played: Some(played), ..Scope::default() };
            let found = engine.appraise(&board, scope, &task);
            let (Some(found), false) = (found, self.stop.load(Ordering::Relaxed)) else { return };
            self.judgements().push(Judgement::new(board, played, found));
        }
    }
}

impl Drop for Reviewing {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}
