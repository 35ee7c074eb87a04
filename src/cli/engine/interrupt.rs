//! Lets a long command save its work when Ctrl-C or SIGTERM ends it.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::failure::Failure;

/// The exit code of a command that a signal ended.
pub const EXIT_CODE: u8 = 130;

/// Locks the work that [`saving`] is to save.
pub fn lock<State>(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`. If a signal comes first, this calls `save` and exits with [`EXIT_CODE`].
///
/// It does not wait for `work`, which may be in a long search or be waiting for input. It does
/// wait for the lock on `state`, so a file that is written under that lock is never left half done.
pub fn saving<State: Send, Done>(
    state: &Mutex<State>,
    save: impl FnOnce(&mut State) -> Result<(), Failure> + Send,
    work: impl FnOnce() -> Result<Done, Failure>,
) -> Result<Done, Failure> {
    let save_and_exit = || {
        let mut state = lock(state);
        if let Err(error) = save(&mut state) {
            let _ = writeln!(io::stderr(), "error: {error}");
        }
        std::process::exit(EXIT_CODE.into())
    };
    on_signal(save_and_exit, work)?
}

/// Runs `work`. The first SIGINT or SIGTERM calls `handler` on another thread, instead of ending
/// the process.
#[cfg(unix)]
pub fn on_signal<Done>(
    handler: impl FnOnce() + Send,
    work: impl FnOnce() -> Done,
) -> io::Result<Done> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::iterator::{Handle, Signals};

    /// Ends the listening thread, even if `work` panics.
    struct Listener(Handle);

    impl Drop for Listener {
        fn drop(&mut self) {
            self.0.close();
        }
    }

    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    Ok(std::thread::scope(|scope| {
        let _listener = Listener(signals.handle());
        scope.spawn(move || {
            if signals.forever().next().is_some() {
                handler();
            }
        });
        work()
    }))
}

/// Runs `work`. The first Ctrl-C or Ctrl-Break calls `handler` on another thread, instead of ending
/// the process.
#[cfg(windows)]
pub fn on_signal<Done>(
    handler: impl FnOnce() + Send,
    work: impl FnOnce() -> Done,
) -> io::Result<Done> {
    use std::sync::{Arc, mpsc};

    let (sender, presses) = mpsc::channel();
    let sender = Arc::new(sender);
    let while_working = Arc::downgrade(&sender);
    crate::platform::ctrl_c::listen(move || {
        let _ = while_working.upgrade().map(|sender| sender.send(()));
    })?;
    Ok(std::thread::scope(|scope| {
        // Dropping the sender ends the listening thread, even if `work` panics.
        let _sender = sender;
        scope.spawn(move || presses.recv().map(|()| handler()));
        work()
    }))
}
