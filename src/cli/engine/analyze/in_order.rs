//! Runs a stream of jobs on several threads, and delivers the results in the order of the jobs.
//!
//! There is no coordinating thread: each worker fetches its own jobs and delivers any results that
//! are next in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

use crate::search::parallel::stack::STACK_BYTES;

/// The most finished results that may be held back while an earlier job is still running.
const MAX_WAITING: usize = 4096;

struct Delivery<'a, Done, Error> {
    deliver: &'a mut (dyn FnMut(Done) -> Result<(), Error> + Send),
    /// The index of the next result to deliver.
    due: usize,
    waiting: BTreeMap<usize, Done>,
    failure: Option<Error>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs the jobs on one thread per element of `tools`, each with a stack large enough for a search.
/// Stops early if delivering a result fails.
pub fn map<Tool: Send, Job, Done: Send, Error: From<io::Error> + Send>(
    jobs: &mut (dyn Iterator<Item = Job> + Send),
    tools: Vec<Tool>,
    work: &(dyn Fn(&mut Tool, Job) -> Done + Sync),
    deliver: &mut (dyn FnMut(Done) -> Result<(), Error> + Send),
) -> Result<(), Error> {
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let delivery =
        Mutex::new(Delivery { deliver, due: 0, waiting: BTreeMap::new(), failure: None });
    let has_room = Condvar::new();
    let next_job = || lock(&jobs).next();
    let serve = |mut tool: Tool| {
        while let Some((number, job)) = next_job() {
            let done = work(&mut tool, job);
            let is_early =
                |it: &mut Delivery<_, _>| it.failure.is_none() && number > it.due + MAX_WAITING;
            let waited = has_room.wait_while(lock(&delivery), is_early);
            let Delivery { deliver, due, waiting, failure } =
                &mut *waited.unwrap_or_else(PoisonError::into_inner);
            waiting.insert(number, done);
            while let Some(done) = waiting.remove(due)
                && failure.is_none()
            {
                (*failure, *due) = (deliver(done).err(), *due + 1);
            }
            has_room.notify_all();
            if failure.is_some() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let spawn = |tool| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || serve(tool))
        };
        tools.into_iter().map(spawn).try_for_each(|thread| thread.map(drop))
    })?;
    lock(&delivery).failure.take().map_or(Ok(()), Err)
}
