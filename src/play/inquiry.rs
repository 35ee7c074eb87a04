//! Runs the search for a hint or for move values on its own thread, so that the interface stays
//! responsive.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::advice::{self, HINT};
use crate::api::Board;
use crate::api::appraisal::Appraisal;
use crate::search::parallel::stack::STACK_BYTES;

/// A background search. Dropping this handle stops it.
pub struct Inquiry(Arc<Shared>);

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    progress: Mutex<Progress>,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// The latest result, or a message for the user. `None` until there is one.
    pub answer: Option<Arc<Result<Appraisal, String>>>,
    /// How often this has changed.
    pub updates: usize,
    pub is_finished: bool,
}

impl Inquiry {
    /// Looks for a hint, and answers once.
    pub fn hint(board: &Board) -> Self {
        Self::begin(board, |board, shared| shared.tell(advice::seek(board, HINT, &shared.stop)))
    }

    /// Values the moves ever more deeply, until they are proven.
    pub fn values(board: &Board) -> Self {
        Self::begin(board, |board, shared| {
            if let Err(cause) = advice::deepen(board, &shared.stop, &|it| shared.tell(Ok(it))) {
                shared.tell(Err(cause));
            }
        })
    }

    fn begin(board: &Board, search: fn(&Board, &Shared)) -> Self {
        let inquiry = Self(Arc::default());
        let (shared, board) = (Arc::clone(&inquiry.0), board.clone());
        let work = move || {
            search(&board, &shared);
            let mut progress = shared.progress();
            (progress.is_finished, progress.updates) = (true, progress.updates + 1);
        };
        if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
            inquiry.0.tell(Err(advice::refusal(error)));
        }
        inquiry
    }

    pub fn progress(&self) -> Progress {
        self.0.progress().clone()
    }
}

impl Shared {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, answer: Result<Appraisal, String>) {
        let mut progress = self.progress();
        (progress.answer, progress.updates) = (Some(Arc::new(answer)), progress.updates + 1);
    }
}

impl Drop for Inquiry {
    fn drop(&mut self) {
        self.0.stop.store(true, Ordering::Relaxed);
    }
}
