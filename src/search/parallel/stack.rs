//! Searches recurse once for each move of a game, so they run on threads with a large stack.

use std::cell::Cell;
use std::{io, panic, thread};

/// The stack that a searching thread needs for the longest game.
pub const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static HAS_SEARCH_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on a stack of [`STACK_BYTES`]: on a new thread, unless this thread already has such
/// a stack.
pub fn on_search_stack<R: Send>(work: impl FnOnce() -> R + Send) -> io::Result<R> {
    if HAS_SEARCH_STACK.get() {
        return Ok(work());
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("search".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || {
            HAS_SEARCH_STACK.set(true);
            work()
        })?;
        Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
