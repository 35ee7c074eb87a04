//! Runs the search for a hint or for move values on its own thread, so that the interface stays
//! responsive.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::advice;
use crate::api::Board;
use crate::api::appraisal::{Appraisal, Scope};

/// A background search. Dropping this handle stops it.
pub struct Inquiry(Arc<Shared>);

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    answer: OnceLock<Result<Appraisal, String>>,
}

impl Inquiry {
    pub fn begin(board: &Board, scope: Scope) -> Self {
        let inquiry = Self(Arc::default());
        let (shared, board) = (Arc::clone(&inquiry.0), board.clone());
        let work = move || drop(shared.answer.set(advice::seek(&board, scope, &shared.stop)));
        if let Err(error) = thread::Builder::new().spawn(work) {
            inquiry.0.answer.get_or_init(|| Err(format!("No advice: {error}")));
        }
        inquiry
    }

    /// The search's result, or `None` if it is still running.
    pub fn answer(&self) -> Option<&Result<Appraisal, String>> {
        self.0.answer.get()
    }
}

impl Drop for Inquiry {
    fn drop(&mut self) {
        self.0.stop.store(true, Ordering::Relaxed);
    }
}
