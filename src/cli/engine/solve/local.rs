//! Solving on this machine. A second thread shows the progress of long proofs, and saves them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use super::Prover;
use super::progress::Running;
use super::saved::Saved;
use crate::api::{Attempt, Board, Narrowed, Question, Solver, Valuation};
use crate::cli::engine::failure::Failure;
use crate::cli::engine::interrupt::{self, lock};
use crate::rules::Move;
use crate::search::Stopped;
use crate::search::proof::table::Bounds;
use crate::search::proof::threats::Threats;
use crate::search::{Limits, Task};

/// How often the second thread looks at the proof.
const TICK: Duration = Duration::from_millis(250);

pub struct Local {
    /// Searches and the second thread take the read lock. The write lock is taken only to empty the
    /// solver's table.
    solver: RwLock<Solver>,
    saved: Option<Mutex<Saved>>,
    running: Mutex<Option<Arc<Running>>>,
    /// The input line whose position the table's entries belong to.
    table_line: Mutex<Option<usize>>,
    stop: AtomicBool,
    limits: Limits,
    threads: usize,
    proof_book: bool,
}

impl Local {
    pub fn new(
        solver: Solver,
        saved: Option<Saved>,
        limits: Limits,
        threads: usize,
        proof_book: bool,
    ) -> Self {
        let (running, table_line, stop) = Default::default();
        Self {
            solver: RwLock::new(solver),
            saved: saved.map(Mutex::new),
            running,
            table_line,
            stop,
            limits,
            threads,
            proof_book,
        }
    }

    /// Runs `work` beside the second thread, and saves the checkpoint however it ends. Ctrl-C stops
    /// the proof that is running, and every later one.
    pub fn run<Done>(
        &self,
        work: impl FnOnce(&Self) -> Result<Done, Failure>,
    ) -> Result<Done, Failure> {
        let watched = || {
            std::thread::scope(|scope| {
                let (_alive, ended) = mpsc::channel::<()>();
                scope.spawn(move || {
                    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                        self.look();
                    }
                });
                work(self)
            })
        };
        let finish = || {
            let done = watched();
            self.saved.as_ref().map_or(Ok(()), |saved| lock(saved).write()).and(done)
        };
        interrupt::on_signal(|| self.stop.store(true, Relaxed), finish)?
    }

    fn look(&self) {
        let running = lock(&self.running).clone();
        if let Some(running) = &running {
            running.show();
        }
        if let Some(mut saved) = self.saved.as_ref().map(lock)
            && saved.is_due()
        {
            // Check again under the lock, since the position may have been solved in the meantime.
            let running = lock(&self.running).clone();
            if let Some(running) = running {
                saved.keep_table(&running.board, &self.solver());
            }
            saved.write_or_warn();
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.stop.load(Relaxed)
    }

    fn solver(&self) -> RwLockReadGuard<'_, Solver> {
        self.solver.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `search` on `board`, which belongs to `line`. Each line starts with an empty table, apart
    /// from what the checkpoint has for it.
    fn search<Found>(
        &self,
        line: usize,
        board: &Board,
        question: Question,
        search: impl FnOnce(&Solver, &Task) -> Found,
    ) -> Found {
        if lock(&self.table_line).replace(line) != Some(line) {
            self.solver.write().unwrap_or_else(PoisonError::into_inner).forget();
        }
        if let Some(saved) = self.saved.as_ref().map(lock) {
            saved.restore_table(board, &self.solver());
        }
        let solver = self.solver();
        let valuation = solver.valuation(board);
        let running = Arc::new(Running::new(line, board.clone(), question, valuation));
        *lock(&self.running) = Some(Arc::clone(&running));
        let Self { threads, proof_book, .. } = *self;
        let task = Task {
            stop: &self.stop,
            threads,
            proof_book,
            watch: Some(&running.watch),
            ..Task::new(self.limits.clone())
        };
        let found = search(&solver, &task);
        *lock(&self.running) = None;
        running.finish();
        found
    }

    /// See [`Solver::forced_win`].
    pub fn forced_win(
        &self,
        line: usize,
        board: &Board,
        threats: Threats,
    ) -> (Result<Option<Vec<Move>>, Stopped>, u64) {
        self.search(line, board, Question::default(), |solver, task| {
            solver.forced_win(board, threats, task)
        })
    }

    /// See [`Solver::narrow`].
    pub fn narrow(&self, line: usize, board: &Board, goal: Bounds) -> Narrowed {
        let narrowed = self.search(line, board, Question::default(), |solver, task| {
            solver.narrow(board, goal, task)
        });
        if let Some(mut saved) = self.saved.as_ref().map(lock)
            && !narrowed.bounds.settle(goal)
        {
            saved.keep_table(board, &self.solver());
        }
        narrowed
    }
}

impl Prover for &Local {
    fn valuation(&self, board: &Board) -> Valuation {
        self.solver().valuation(board)
    }

    fn attempt(
        &mut self,
        line: usize,
        board: &Board,
        question: Question,
    ) -> Result<(Attempt, Duration), Failure> {
        let (started, saved) = (Instant::now(), || self.saved.as_ref().map(lock));
        let valuation = self.valuation(board);
        if let Some(attempt) = saved().and_then(|saved| saved.answer(board, &valuation, question)) {
            return Ok((attempt, started.elapsed()));
        }
        let attempt = self
            .search(line, board, question, |solver, task| solver.attempt(board, question, task));
        match (saved(), &attempt.answer) {
            (Some(mut saved), Some(_)) => saved.keep_answer(board, question, &attempt),
            (Some(mut saved), None) => saved.keep_table(board, &self.solver()),
            (None, _) => {}
        }
        Ok((attempt, started.elapsed()))
    }
}
