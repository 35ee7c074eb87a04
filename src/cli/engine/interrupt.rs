//! Keeps what a long command has done when Ctrl-C ends it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::failure::Failure;

/// Locks the work that [`saving`] is to save.
pub fn lock<State>(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`. If SIGINT or SIGTERM comes first, this calls `save` and exits with code 130.
///
/// It does not wait for `work`, which may be in a long search or be waiting for input. It does
/// wait for the lock on `state`, so a file that is written under that lock is never left half done.
#[cfg(unix)]
pub fn saving<State: Send, Done>(
    state: &Mutex<State>,
    save: impl FnOnce(&mut State) -> Result<(), Failure> + Send,
    work: impl FnOnce() -> Result<Done, Failure>,
) -> Result<Done, Failure> {
    use std::io::{self, Write};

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
    std::thread::scope(|scope| {
        let _listener = Listener(signals.handle());
        scope.spawn(move || {
            if signals.forever().next().is_some() {
                let mut state = lock(state);
                if let Err(error) = save(&mut state) {
                    let _ = writeln!(io::stderr(), "error: {error}");
                }
                std::process::exit(130);
            }
        });
        work()
    })
}

/// Runs `work`. There are no signals to listen for here.
#[cfg(not(unix))]
pub fn saving<State: Send, Done>(
    _state: &Mutex<State>,
    _save: impl FnOnce(&mut State) -> Result<(), Failure> + Send,
    work: impl FnOnce() -> Result<Done, Failure>,
) -> Result<Done, Failure> {
    work()
}
